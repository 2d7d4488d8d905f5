from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from corpus.access import ProjectRequest, project_view
from corpus.fulltext.showing import papers_of, paragraphs_of
from corpus.fulltext.storing import full_texts_for, full_texts_of
from corpus.models import Paper, Passage, Role
from corpus.papers import current_abstracts


@require_safe
@project_view(Role.ANNOTATOR)
def paper_page(request: ProjectRequest, paper_id: int) -> HttpResponse:
    return _page(request, get_object_or_404(papers_of(request.project), pk=paper_id), Passage())


@require_safe
@project_view(Role.ANNOTATOR)
def passage_page(request: ProjectRequest, passage_id: int) -> HttpResponse:
    passage = get_object_or_404(Passage, pk=passage_id)
    if passage.full_text_id:
        get_object_or_404(full_texts_for(request.project), pk=passage.full_text_id)
    if not (whole := passage.full_text or passage.abstract):
        raise Http404("This passage is part of no paper.")
    return _page(request, get_object_or_404(papers_of(request.project), pk=whole.paper_id), passage)


def _page(request: ProjectRequest, paper: Paper, passage: Passage) -> HttpResponse:
    """The versions that hold the passage, and else the newest."""
    newest = full_texts_of([paper], request.project).get(paper.pk)
    full_text = passage.full_text or newest
    abstract = passage.abstract or current_abstracts([paper]).get(paper.pk)
    context = {
        "paper": paper,
        "chosen": passage,
        "full_text": full_text,
        "is_replaced": full_text != newest,
        "abstract": list(paragraphs_of(abstract.passages.all(), rank=3)) if abstract else [],
        "body": list(paragraphs_of(full_text.passages.all())) if full_text else [],
    }
    return render(request, "fulltext/paper.html", context)
