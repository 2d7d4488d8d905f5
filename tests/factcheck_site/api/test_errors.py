import pytest

from tests.support.builders import make_article

HUGE = "9" * 30


def refusal(response):
    assert response.json()["error"]
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize(
    "body",
    [
        b'{"guidelines": ',
        b"\xff\xfe\xfd",
        b"[]",
        b"null",
        rb'{"guidelines": "a\u0000b"}',
        rb'{"guidelines": "\ud83d"}',
        rb'{"\ud83d": 1}',
        b'{"overlap": NaN}',
        b'{"overlap": 1e999}',
        b'{"overlap": %s}' % HUGE.encode(),
        b'{"overlap": %s}' % (b"9" * 5000),
        b'{"overlap": %s}' % (b"[" * 100 + b"]" * 100),
        b"[" * 100_000,
    ],
    ids=lambda body: repr(body[:24]),
)
def test_a_body_that_nothing_could_store_is_refused(api, body):
    response = api.patch("settings/", body, content_type="application/json")
    assert refusal(response) == (400, "parse_error")


def test_a_whole_surrogate_pair_and_a_bom_are_fine(api):
    body = b"\xef\xbb\xbf" + rb'{"guidelines": "\ud83d\ude00"}'
    assert (
        api.patch("settings/", body, content_type="application/json").json()["guidelines"] == "😀"
    )


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/nothing/", 404),
        ("/projects", 404),
        ("/projects/a%00b/", 404),
        (f"articles/{HUGE}/", 404),
        (f"jobs/{HUGE}/", 404),
        (f"claims/{HUGE}/", 404),
        (f"/model-versions/{HUGE}/comparison/", 404),
        (f"articles/?page={HUGE}", 404),
        (f"queue/previous/?before={HUGE}", 400),
        ("articles/?q=%00", 400),
        ("claims/?verdict=true", 400),
        ("report/download/?format=pdf", 400),
        ("export/?what=sentences&format=brat", 400),
        ("articles/?" + "a=1&" * 1001, 400),
        ("checks/", 405),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_address_is_refused_in_json(api, path, status):
    assert refusal(api.get(path, HTTP_ACCEPT="text/html"))[0] == status


def test_an_unknown_path_is_json_for_anyone_and_any_method(client):
    assert refusal(client.post("/api/v1/nothing")) == (404, "not_found")


def test_faults_are_named_by_field_and_a_misspelt_field_is_one(api):
    assert list(api.patch("settings/", {"overlap": 0}).json()["fields"]) == ["overlap"]
    assert "The fields are: name" in api.patch("settings/", {"overlapp": 2}).json()["error"]
    nested = api.post("papers/", {"papers": [{"abstract": "Fine."}, {"abstract": []}]})
    assert list(nested.json()["fields"]) == ["papers.1.abstract"]


def test_a_rules_own_message_is_passed_on(api):
    response = api.post("/projects/", {"name": "Health desk"})
    assert refusal(response) == (400, "invalid")
    assert "exists already" in response.json()["error"]


def test_a_body_that_is_too_large_or_in_the_wrong_form_is_refused(api, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    long = {"text": "word " * 300}
    assert refusal(api.post("checks/", long)) == (413, "too_large")
    assert refusal(api.post("checks/", long, format="multipart")) == (413, "too_large")
    assert refusal(api.post("imports/", CONTENT_LENGTH=str(2**40))) == (413, "too_large")
    assert (
        refusal(api.patch("settings/", CONTENT_LENGTH="", HTTP_TRANSFER_ENCODING="chunked"))[0]
        == 411
    )
    assert refusal(api.post("checks/", "text=a", content_type="text/plain"))[0] == 415
    in_utf7 = api.generic("GET", "articles/?q=%2B2AA-", content_type="a/b; charset=utf-7")
    assert refusal(in_utf7)[0] == 415
    assert refusal(api.post("imports/", "x", content_type="multipart/form-data"))[0] == 400
    assert refusal(api.post("checks/", {"text": "a\0b"}, format="multipart"))[0] == 400


def test_lists_are_paged(api, project):
    ids = [make_article(project).pk for _ in range(3)]
    first = api.get("articles/?page_size=2").json()
    second = api.get(first["next"].partition("/api/v1")[2]).json()
    assert (first["count"], second["next"]) == (3, None)
    assert [each["id"] for each in first["results"] + second["results"]] == ids[::-1]


def test_each_account_is_throttled_and_costly_requests_sooner(api, api_of, reviewer, settings):
    settings.API_RATES = {"requests": "4/hour", "costly": "1/hour"}
    assert [api.get("export/").status_code for _ in range(2)] == [200, 429]
    assert [api.get("articles/").status_code for _ in range(2)] == [200, 200]
    refused = api.get("articles/")
    assert refusal(refused) == (429, "throttled")
    assert int(refused["Retry-After"]) > 0
    assert api_of(reviewer).get("export/").status_code == 200
