"""What all endpoints share: reading input, paging output, and the caller's role."""

from collections.abc import Collection, Iterable
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from corpus.access import is_admin, project_for
from corpus.models import Project, Role
from factcheck_site.api.fields import Serializer
from factcheck_site.api.parsing import JSONParser, check_request

JSON_OR_FILES = [JSONParser, MultiPartParser]


class Endpoint(GenericViewSet[Any]):
    lookup_value_converter = "int"
    # The actions that read a whole file or project, and so have a lower rate limit.
    costly: Collection[str] = ()
    # The fields that a form may send several times.
    repeatable: Collection[str] = ()

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        check_request(request._request)
        super().initial(request, *args, **kwargs)

    def who_may(self) -> str:
        """For the schema."""
        return "Open to every account."

    def body(self, shape: type[Serializer], **options: Any) -> dict[str, Any]:
        """The request's fields. A misspelt one is refused, where DRF would ignore it."""
        # A plain dict, since DRF reads a field that a form leaves out as false or empty.
        sent = dict(self.request.data.items())
        if isinstance(form := self.request.data, QueryDict):
            sent |= {name: values for name, values in form.lists() if name in self.repeatable}
        sent_files = self.request.FILES.lists()
        if any(len(files) > 1 for name, files in sent_files if name not in self.repeatable):
            raise ValidationError("Send one file in each field. Put several in one zip.")
        given = shape(data=sent, **options)
        if unknown := sent.keys() - given.fields.keys():
            known = f"There is no such field. The fields are: {', '.join(given.fields)}."
            raise ValidationError({name: [known] for name in sorted(unknown)})
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def query(self, shape: type[Serializer]) -> dict[str, Any]:
        given = shape(data={key: text for key, text in self.request.GET.dict().items() if text})
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def show(self, thing: object, status: int = 200) -> Response:
        return Response(self.get_serializer(thing).data, status)

    def show_page(self, rows: Iterable[Any]) -> Response:
        page = self.paginate_queryset(cast(Any, rows))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ProjectEndpoint(Endpoint):
    """Turns the route's `slug` into `project` and `role`, as `project_view` does for a page."""

    needs = Role.ADMIN
    project: Project
    role: Role

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.project, self.role = project_for(self.user, self.kwargs["slug"], self.needs)

    def who_may(self) -> str:
        return f"Needs the {self.needs} role."


class AdminEndpoint(Endpoint):
    """`get_queryset` decides which rows each admin sees."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not is_admin(self.user):
            raise PermissionDenied("This needs the admin role in some project.")

    def who_may(self) -> str:
        return "Needs the admin role in some project."
