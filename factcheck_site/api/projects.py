from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.forms.models import model_to_dict
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import check_may_create_projects, is_admin, projects_for, role_of
from corpus.models import Project, Role
from corpus.projects import NEW_PROJECT_SCOPE, create_project
from corpus.team.forms import ProjectForm
from factcheck_site.api.base import Endpoint, ProjectEndpoint
from factcheck_site.api.fields import valid


class MeSerializer(serializers.ModelSerializer[User]):
    is_site_admin = serializers.BooleanField(source="is_superuser")
    is_admin = serializers.SerializerMethodField(help_text="Of the site, or of any project.")

    class Meta:
        model = User
        fields = ["username", "is_admin", "is_site_admin"]

    def get_is_admin(self, user: User) -> bool:
        return is_admin(user)


class ProjectSerializer(serializers.ModelSerializer[Project]):
    role = serializers.SerializerMethodField(help_text="The caller's.")

    class Meta:
        model = Project
        fields = ["slug", "name", "guidelines", "claims", "role", "is_demo", "created_at"]
        read_only_fields = ["slug"]
        # `create_project` says what is wrong with a name.
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}

    def get_role(self, project: Project) -> Role:
        return role_of(self.context["request"].user, project)


class SettingsSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ProjectForm.Meta.fields


class Me(Endpoint):
    serializer_class = MeSerializer

    def retrieve(self, request: Request) -> Response:
        """Whose token this is."""
        return self.show(self.user)


class Projects(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoint):
    """The projects of which the caller is a member."""

    serializer_class = ProjectSerializer
    lookup_field = lookup_value_converter = "slug"

    def get_queryset(self) -> QuerySet[Project]:
        return projects_for(self.user)

    def who_may(self) -> str:
        return "Needs the admin role in some project." if self.action == "create" else ""

    def create(self, request: Request) -> Response:
        """Create a project, with the caller as its admin. `claims` is `story` unless given."""
        check_may_create_projects(self.user)
        given = {"claims": NEW_PROJECT_SCOPE} | self.body(ProjectSerializer)
        return self.show(create_project(owner=self.user, **given), 201)


class Settings(ProjectEndpoint):
    serializer_class = SettingsSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        """The project's name, guidelines, which claims it checks, and rules for its queue."""
        return self.show(self.project)

    def partial_update(self, request: Request, slug: str) -> Response:
        """Change some settings. A new `overlap` settles or reopens items at once."""
        changes = self.body(SettingsSerializer, instance=self.project, partial=True)
        form = ProjectForm(model_to_dict(self.project) | changes, instance=self.project)
        return self.show(valid(form).save())
