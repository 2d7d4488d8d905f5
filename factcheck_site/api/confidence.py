from typing import TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, shaped
from verification.reports.confidence import MIN_CLAIMS, project_curves, starter_curves


class Point(TypedDict):
    share: float
    threshold: float
    accuracy: float


class CurveSerializer(Serializer):
    title = serializers.CharField()
    claims = serializers.IntegerField()
    points = shaped(
        list[Point], help_text="For the surest `share`: its lowest confidence, and its accuracy."
    )


class ConfidenceSerializer(Serializer):
    project = CurveSerializer(
        many=True, help_text=f"Each needs {MIN_CLAIMS} claims that people decided after a model."
    )
    starters = CurveSerializer(many=True, help_text="On public test data.")


class Confidence(ProjectEndpoint):
    needs = Role.REVIEWER
    serializer_class = ConfidenceSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        """How often the model is right at each confidence, for choosing `review_threshold`."""
        return self.show({"project": project_curves(self.project), "starters": starter_curves()})
