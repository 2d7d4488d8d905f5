import pytest
from django.urls import reverse

from corpus import tasks
from corpus.drafts import PaperDraft, PassageDraft
from corpus.models import Abstract, Article, Citation, Paper
from corpus.papers import save_papers


@pytest.fixture
def stored(db, cite):
    save_papers(None, [PaperDraft(pmid="11", passages=(PassageDraft("<b>Tea</b> helps."),))])
    return cite("https://pubmed.gov/11", "https://pubmed.gov/12")


@pytest.mark.parametrize("model", [Article, Citation, Paper, Abstract])
def test_stored_text_can_be_seen_but_not_changed(stored, admin_client, model):
    route = f"admin:corpus_{model._meta.model_name}"
    page = reverse(f"{route}_change", args=[model.objects.first().pk])
    assert admin_client.get(reverse(f"{route}_changelist"), {"q": "1"}).status_code == 200
    shown = admin_client.get(page)
    assert shown.status_code == 200
    assert "<b>Tea" not in shown.text
    assert admin_client.post(page).status_code == 403
    assert admin_client.get(reverse(f"{route}_add")).status_code == 403


def test_an_admin_can_have_things_looked_up_again(stored, admin_client):
    def act(model, action):
        chosen = list(model.objects.values_list("pk", flat=True))
        url = reverse(f"admin:corpus_{model._meta.model_name}_changelist")
        admin_client.post(url, {"action": action, "_selected_action": chosen})

    Citation.objects.filter(state="pending").update(state="not_found")
    act(Citation, "look_up_again")
    act(Paper, "fetch_again")
    assert [citation.state for citation in Citation.objects.all()] == ["resolved", "pending"]
    assert tasks.refresh_paper.latest(paper_id=Paper.objects.get().pk)
