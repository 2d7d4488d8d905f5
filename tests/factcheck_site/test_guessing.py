from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

PASSWORD = "slow-green-kettle"
HOME, ELSEWHERE = "192.0.2.1", "198.51.100.2"


@pytest.fixture
def ada(db, django_user_model):
    return django_user_model.objects.create_superuser("ada", password=PASSWORD)


def sign_in(password, name="ada", **origin):
    form = {"username": name, "password": password, "next": "/join/an-invitation/"}
    return Client().post("/sign-in/", form, **{"REMOTE_ADDR": HOME} | origin)


def guess(times=5, **origin):
    return [sign_in("wrong", HTTP_USER_AGENT=str(n), **origin).status_code for n in range(times)]


def wait(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


def test_five_wrong_passwords_lock_that_name_at_that_address_only(ada):
    assert guess() == [200, 200, 200, 200, 429]
    locked = sign_in(PASSWORD)
    assert (locked.status_code, locked["Retry-After"]) == (429, "900")
    assert "for 15 minutes" in locked.text
    assert sign_in("wrong", name="colleague").status_code == 200
    assert sign_in(PASSWORD, REMOTE_ADDR=ELSEWHERE).status_code == 302


def test_a_lock_ends_although_the_guessing_goes_on(ada):
    guess()
    wait(14)
    assert guess(2) == [429, 429]
    wait(2)
    assert sign_in(PASSWORD).status_code == 302


def test_signing_in_clears_the_count(ada):
    guess(4)
    sign_in(PASSWORD)
    assert guess(4) == [200] * 4


def test_an_admin_unlocks_a_name_whichever_of_its_rows_they_choose(ada, client_of):
    guess()
    chosen = {"action": "unlock", "_selected_action": AccessAttempt.objects.first().pk}
    client_of(ada).post("/admin/axes/accessattempt/", chosen)
    assert guess(4) == [200] * 4
    assert sign_in(PASSWORD).status_code == 302


@pytest.mark.parametrize(
    ("has_proxy", "guesser", "next_visitor", "status"),
    [
        (True, HOME, ELSEWHERE, 302),
        (True, HOME, f"{ELSEWHERE}, {HOME}", 429),
        (True, "2001:db8::1", "2001:db8::2", 429),
        (True, f"::ffff:{HOME}", f"::ffff:{ELSEWHERE}", 302),
        (True, "unknown", "no address", 429),
        (False, HOME, ELSEWHERE, 429),
    ],
)
def test_only_the_address_that_our_own_proxy_gives_is_believed(
    ada, settings, has_proxy, guesser, next_visitor, status
):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if has_proxy else None
    guess(HTTP_X_FORWARDED_FOR=guesser)
    assert sign_in(PASSWORD, HTTP_X_FORWARDED_FOR=next_visitor).status_code == status


def test_changing_a_password_counts_guesses_too_and_keeps_none(ada, client_of, caplog):
    def change(old):
        new = dict.fromkeys(["new_password1", "new_password2"], "quick-red-kettle")
        return browser.post("/account/", {"old_password": old} | new).status_code

    browser = client_of(ada)
    assert [change("old-kettle") for _ in range(5)] + [change(PASSWORD)] == [200] * 4 + [429] * 2
    ada.refresh_from_db()
    assert ada.check_password(PASSWORD)
    sign_in("old-kettle")
    kept = str(list(AccessAttempt.objects.values())) + caplog.text
    assert "kettle" not in kept
    assert "an-invitation" not in kept
    wait(16)
    assert change(PASSWORD) == 302


def test_admin_has_no_password_form_of_its_own(ada, client, client_of):
    form = {"username": "ada", "password": PASSWORD}
    assert client.post("/admin/login/", form).url.startswith("/sign-in/")
    assert client_of(ada).post("/admin/password_change/").url == "/account/"


def test_an_ordinary_request_does_not_look_for_locks(ada, client_of):
    browser = client_of(ada)
    with CaptureQueriesContext(connection) as queries:
        assert browser.get("/").status_code == 200
    assert [query for query in queries if "axes" in query["sql"]] == []
