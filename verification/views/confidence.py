from django.http import HttpResponse
from django.shortcuts import render

from annotations.quality.charts import Chart, line_chart
from corpus.access import ProjectRequest, project_view
from corpus.models import Role
from verification.reports.confidence import MIN_CLAIMS, Curve, project_curves, starter_curves


@project_view(Role.REVIEWER)
def confidence(request: ProjectRequest) -> HttpResponse:
    context = {
        "own": [_chart(curve) for curve in project_curves(request.project)],
        "public": [_chart(curve) for curve in starter_curves()],
        "min_claims": MIN_CLAIMS,
    }
    return render(request, "verification/confidence.html", context)


def _chart(curve: Curve) -> Chart:
    return line_chart(
        f"{curve.title} ({curve.claims})",
        "Share of claims decided, surest first",
        [f"{point['share']:.0%}" for point in curve.points],
        {
            "Accuracy": [point["accuracy"] for point in curve.points],
            "Confidence needed": [point["threshold"] for point in curve.points],
        },
        style=".0%",
    )
