"""The shapes of “Find the paper”."""

from rest_framework import serializers

from corpus import limits
from corpus.files.shapes import LARGEST_INTEGER
from corpus.matching.finding import LONGEST_FIELD
from factcheck_site.api.fields import Serializer


class QuerySerializer(Serializer):
    words = serializers.CharField(required=False, max_length=LONGEST_FIELD)
    author = serializers.CharField(required=False, max_length=LONGEST_FIELD)
    journal = serializers.CharField(required=False, max_length=LONGEST_FIELD)
    year = serializers.IntegerField(required=False, allow_null=True, min_value=1500, max_value=2999)


class CandidateSerializer(Serializer):
    paper = serializers.IntegerField(allow_null=True, help_text="Its id, if the project has it.")
    url = serializers.CharField()
    title = serializers.CharField()
    authors = serializers.ListField(child=serializers.CharField())
    journal = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    notice = serializers.CharField()
    opening = serializers.CharField(help_text="The first sentences of its abstract.")


class CandidatesSerializer(Serializer):
    query = QuerySerializer()
    in_project = CandidateSerializer(many=True)
    in_europe_pmc = CandidateSerializer(many=True)
    problem = serializers.CharField(help_text="Why Europe PMC was not asked, or did not answer.")


class ChoiceSerializer(Serializer):
    paper = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_INTEGER, help_text="A candidate's `paper`."
    )
    url = serializers.CharField(
        required=False,
        max_length=limits.MAX_URL_CHARACTERS,
        help_text="Or else a candidate's `url`, or any DOI, PMID or address.",
    )
    seen = serializers.CharField(
        required=False, allow_blank=True, help_text="The citation's `url` as you last saw it."
    )
