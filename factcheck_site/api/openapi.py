"""What the schema says of every operation: who may call it, and how it refuses."""

import re
from typing import Any

from drf_spectacular import openapi
from rest_framework import serializers


class ErrorSerializer(serializers.Serializer[Any]):
    error = serializers.CharField(help_text="The cause and the remedy, for a person.")
    code = serializers.CharField(help_text="The kind of fault, for a program.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="The messages about each faulty field.",
    )


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            error = self.resolve_serializer(ErrorSerializer(), "response").ref
            operation["responses"]["4XX"] = {
                "description": "The request was refused.",
                "content": {"application/json": {"schema": error}},
            }
        return operation

    def get_summary(self) -> str:
        """The first sentence of the docstring."""
        return re.split(r"\.(?:\s|$)", super().get_description(), maxsplit=1)[0]

    def get_description(self) -> str:  # type: ignore[override]
        view: Any = self.view
        return f"{super().get_description()}\n\n{view.who_may()}".strip()

    def get_tags(self) -> list[str]:
        return self._tokenize_path()[:1]

    def _tokenize_path(self) -> list[str]:
        """Name an operation for its resource, and not for the project that holds it."""
        words: list[str] = super()._tokenize_path()
        return words[1:] if words[0] == "projects" and len(words) > 1 else words
