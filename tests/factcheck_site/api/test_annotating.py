"""The queue, answers, review and the team."""

from tests.support.builders import CLAIM, make_span_item, spans


def test_two_annotators_disagree_and_a_reviewer_decides(api, api_of, project, annotator, teammate):
    api.patch("settings/", {"overlap": 2})
    project.refresh_from_db()
    item = make_span_item(project, suggested=CLAIM)
    first, second, task = api_of(annotator), api_of(teammate), f"tasks/{item.pk}/"

    [given] = first.post("queue/next/").json()["tasks"]
    accepted = {"content": given["suggestion"]["content"]}
    assert first.post(f"{task}answer/", accepted).json()["revision"] == 1
    assert first.post("queue/next/").json()["outlook"]["awaiting_others"] == 1
    second.put(f"{task}draft/", {"content": spans(item, "Coffee"), "comment": "Unsure"})
    draft = second.post(f"{task}open/").json()["draft"]
    second.post(f"{task}answer/", draft)

    [disputed] = api.get("items/?state=review").json()["results"]
    assert [each["outcome"] for each in disputed["answers"]] == ["accepted", "edited"]
    assert (
        api.get("agreement/").json()["figures"]["agreement"]["people"]["all"]["exact"]["all"][
            "value"
        ]
        == 0
    )
    seen = api.get(f"items/{item.pk}/").json()["seen"]
    change = {"content": spans(item, "gout"), "revision": 1}
    assert second.put(f"{task}answer/", change).json()["revision"] == 2
    assert api.post(f"items/{item.pk}/review/", accepted | {"seen": seen}).json()["code"] == "stale"
    decided = api.post(f"items/{item.pk}/review/", accepted).json()["item"]
    assert (decided["state"], decided["resolution"]) == ("settled", spans(item, CLAIM))
    assert first.get("queue/previous/").json()["task"]["closed"]


def test_an_annotation_error_keeps_its_status_and_code(api, project):
    item = make_span_item(project)
    path = f"tasks/{item.pk}/answer/"
    outside = {"claims": [{"sentence": item.sentence_id, "fragments": [[0, 999]]}]}
    assert "not inside its sentence" in api.post(path, {"content": outside}).json()["error"]
    assert [api.post(path, {"content": spans(item, CLAIM)}).status_code for _ in "12"] == [201, 201]
    other = api.post(path, {"content": spans(item, "gout")})
    assert (other.status_code, other.json()["code"]) == (409, "stale")


def test_a_skipped_item_comes_back_on_request(api, project):
    item = make_span_item(project)
    assert api.post("queue/next/").json()["in_hand"] == [item.pk]
    api.post(f"tasks/{item.pk}/skip/", {"comment": "Hard"})
    assert api.post("queue/next/").json()["tasks"] == []
    assert api.get(f"items/{item.pk}/").json()["skips"] == [{"user": "owner", "comment": "Hard"}]
    assert api.post("queue/unskip/").json() == {"restored": 1}
    assert api.post("queue/next/").json()["in_hand"] == [item.pk]


def test_an_annotator_cannot_filter_by_what_they_may_not_know(api_of, project, annotator):
    make_span_item(project)
    api = api_of(annotator)
    assert api.get("items/?q=coffee&state=open").json()["count"] == 1
    assert [api.get(f"items/?{q}").status_code for q in ("blind=true", "state=review")] == [
        403,
        400,
    ]


def test_the_team_is_run_by_the_pages_rules(api, client_of, outsider):
    made = api.post("invitations/", {"role": "reviewer", "days": 7}).json()
    assert api.get("invitations/").json()["results"] == [made["invitation"]]
    client_of(outsider).post(made["link"])
    admin, joined = api.get("members/").json()["results"]
    assert (joined["username"], joined["role"]) == ("outsider", "reviewer")
    assert "without an admin" in api.delete(f"members/{admin['id']}/").json()["error"]
    assert api.patch(f"members/{joined['id']}/", {"role": "admin"}).json()["role"] == "admin"
    assert api.delete(f"members/{admin['id']}/").status_code == 204
    assert api.get("/projects/").json()["results"] == []
