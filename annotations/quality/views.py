from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotations.models import Item
from annotations.quality import plots
from annotations.quality.figures import ProjectFigures
from annotations.quality.filters import item_filter
from annotations.quality.listing import around_link, attach_answers, item_page
from annotations.quality.qualifying import round_results
from annotations.quality.snapshots import current_figures
from annotations.quality.tables import GROUP_NAMES, agreement_table
from annotations.quality.tasks import count_figures
from corpus.access import ProjectRequest, project_view
from corpus.models import Role

PAIRS_PER_PAGE = 20


@project_view(Role.ANNOTATOR)
def items(request: ProjectRequest) -> HttpResponse:
    search = item_filter(request.project, request.user, request.role, request.GET)
    matching = search.qs if search.is_valid() else search.qs.none()
    page = item_page(matching, after=_id(request, "after"), before=_id(request, "before"))
    context = {
        "form": search.form,
        "is_narrowed": any(request.GET.values()),
        "page": page,
        "rows": [(item, *around_link(item)) for item in page.items],
    }
    if request.role.includes(Role.REVIEWER):
        attach_answers(page.items)
        context["members"] = request.project.memberships.values_list("user__username", flat=True)
    return render(request, "quality/items.html", context)


@project_view(Role.REVIEWER)
def dashboard(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        count_figures.enqueue(project_id=request.project.pk)
        return redirect("quality:dashboard", request.project.slug)
    figures, job = current_figures(request.project)
    context: dict[str, Any] = {"figures": figures, "job": job}
    if request.project.pass_percent is not None:
        context["round_results"] = round_results(request.project)
    if figures:
        pairs = Paginator(figures["agreement"]["pairs"], PAIRS_PER_PAGE)
        context |= _laid_out(figures) | {"page": pairs.get_page(request.GET.get("page"))}
    return render(request, "quality/dashboard.html", context)


@project_view(Role.REVIEWER)
def pair(request: ProjectRequest) -> HttpResponse:
    figures = current_figures(request.project).figures
    for found in figures["agreement"]["pairs"] if figures else []:
        if found["keys"] == request.GET.getlist("person"):
            context = {"pair": found, "table": agreement_table(found["groups"])}
            return render(request, "quality/pair.html", context)
    raise Http404("These two people have answered no item in common.")


def _laid_out(figures: ProjectFigures) -> dict[str, Any]:
    activity = figures["activity"]
    return {
        "counted_at": datetime.fromisoformat(figures["counted_at"]),
        "tasks": [
            {
                "name": name,
                "progress": figures["progress"][kind],
                "medians": {
                    label: activity["seconds"][kind][group] for group, label in GROUP_NAMES.items()
                },
                "time_plot": plots.time_plot(name, activity["seconds"][kind], GROUP_NAMES),
            }
            for kind, name in Item.Kind.choices
        ],
        "progress_plot": plots.progress_plot(figures["days"]),
        "passage_plot": plots.score_plot("Each passage", activity["scores"]["passages"]),
        "best_plot": plots.score_plot("Each claim’s best passage", activity["scores"]["best"]),
        "between_people": agreement_table(figures["agreement"]["people"]),
        "with_model": agreement_table(figures["agreement"]["model"]),
    }


def _id(request: ProjectRequest, name: str) -> int:
    try:
        return max(int(request.GET.get(name, "")), 0)
    except ValueError:
        return 0
