import pytest
from axe_playwright_python.sync_playwright import Axe

on_laptop_and_phone = pytest.mark.parametrize(
    "screen",
    [
        {"color_scheme": "light", "viewport": {"width": 1280, "height": 800}},
        {"color_scheme": "dark", "viewport": {"width": 375, "height": 800}},
    ],
    ids=["light laptop", "dark phone"],
)


def assert_accessible(page):
    """Axe finds nothing, and the page does not scroll sideways."""
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
