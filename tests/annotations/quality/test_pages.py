import pytest
from django.urls import reverse

from tests.support.pages import assert_accessible, on_laptop_and_phone

pytestmark = pytest.mark.browser

HEAT = [[[0, 4]]]


@pytest.fixture
def answered(desk, project, annotator, teammate):
    project.pass_percent = 80
    project.save()
    project.qualifications.create(user=teammate, percent=40, passed=False)
    for is_blind in (True, False):
        spans = desk.spans(suggested=HEAT, is_blind=is_blind, is_gold=True, state="settled")
        rating = desk.rating(suggested=[1.5, 4.2], is_blind=is_blind, state="review")
        for person in (annotator, teammate):
            desk.answer(spans, person, HEAT, outcome="accepted", seconds=3, comment="Which study?")
            desk.answer(rating, person, [1, 5], outcome="edited", seconds=25)


@on_laptop_and_phone
def test_pages_are_accessible_and_fit_the_screen(screen, answered, project, page_of, owner):
    page = page_of(owner, **screen)

    for route in ("team:settings", "quality:items", "quality:dashboard"):
        assert page.goto(reverse(route, args=[project.slug])).ok
        assert_accessible(page)
    page.get_by_role("link", name="annotator and teammate").click()
    page.get_by_role("heading", name="annotator and teammate").wait_for()
    assert_accessible(page)
    assert page.locator(".table-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")

    page.goto(reverse("team:members", args=[project.slug]))
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Invitation link").input_value()
    assert_accessible(page)
    page.reload()
    assert project.invitations.count() == 1, "a reload must not make another link"
    page.get_by_label("Remove teammate").click()
    assert_accessible(page)
    page.context.clear_cookies()
    for address in (link, f"{link[:-3]}/"):
        page.goto(address)
        assert_accessible(page)
