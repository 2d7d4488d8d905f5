"""Serializers made from the pages' forms and from typed dictionaries, which stay the one source."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.choices import flatten_choices
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

Form = TypeVar("Form", bound=forms.BaseForm)
Serializer = serializers.Serializer[Any]


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class AboutField(serializers.Field[Any, Any, Any, Any]):
    """Texts and files, in any mix. A single one need not be in a list."""

    def __init__(self, *, required: bool) -> None:
        super().__init__(
            required=required,
            help_text="The papers that the story is about. Each is a DOI, a URL or a paper's text. "
            "In a form it may also be a PDF, JATS or text file: repeat the field for each.",
        )

    def to_internal_value(self, data: object) -> list[object]:
        given = data if isinstance(data, list) else [data]
        if not all(isinstance(each, str | UploadedFile) for each in given):
            raise serializers.ValidationError("Give each paper as a string or a file.")
        return given


def valid(form: Form) -> Form:
    if not form.is_valid():
        raise serializers.ValidationError({name: [*said] for name, said in form.errors.items()})
    return form


def serializer_of(name: str, fields: Mapping[str, forms.Field], **others: Any) -> type[Serializer]:
    """Checks and documents the types that a form takes. The form's own rules come after it."""
    mirrored = {key: _mirror(field) for key, field in fields.items() if key not in others}
    return type(f"{name}Serializer", (Serializer,), mirrored | others)


def serializer_of_filters(name: str, filter_set: Any) -> type[Serializer]:
    fields = {key: each.field for key, each in filter_set.base_filters.items()}
    return serializer_of(name, fields)


def shaped(hint: Any, **options: Any) -> Any:
    """A field of plain JSON, which the schema describes by a type hint."""
    field = type("ShapedField", (serializers.JSONField,), {})
    schema = resolve_type_hint(hint)  # type: ignore[no-untyped-call]
    return extend_schema_field(schema)(field)(**options)


def _mirror(field: forms.Field) -> Any:
    is_optional = not field.required
    options: dict[str, Any] = {"required": field.required, "help_text": field.help_text or None}
    if field.initial is not None:
        options |= {"required": False, "default": field.initial}
    match field:
        case forms.BooleanField():
            return serializers.BooleanField(**options)
        case forms.IntegerField():
            bounds: dict[str, Any] = {"min_value": field.min_value, "max_value": field.max_value}
            return serializers.IntegerField(allow_null=is_optional, **bounds, **options)
        case forms.DateField():
            return serializers.DateField(**options)
        case forms.DateTimeField():
            return serializers.DateTimeField(**options)
        case forms.ChoiceField():
            offered: Any = field.choices
            choices = [value for value, _ in flatten_choices(offered) if value != ""]
            return serializers.ChoiceField(choices, **options)
        case forms.FileField():
            return serializers.FileField(allow_empty_file=True, **options)
        case forms.CharField():
            options["max_length"] = field.max_length
            return serializers.CharField(allow_blank=is_optional, **options)
    raise TypeError(f"No serializer field mirrors {type(field).__name__}.")
