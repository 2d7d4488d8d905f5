"""Who may see a project. Outsiders get 404, so that they cannot learn that it exists."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from corpus.models import Membership, Project, Role

View = Callable[..., HttpResponseBase]


class ProjectRequest(HttpRequest):
    """A request that has passed `project_view`."""

    user: User
    project: Project
    role: Role


def projects_for(user: User | AnonymousUser) -> QuerySet[Project]:
    projects = Project.objects.filter(is_scratch=False)
    if not isinstance(user, User):
        return projects.none()
    return projects if user.is_superuser else projects.filter(memberships__user=user)


def projects_managed_by(user: User | AnonymousUser) -> QuerySet[Project]:
    if not isinstance(user, User) or user.is_superuser:
        return projects_for(user)
    return Project.objects.filter(memberships__user=user, memberships__role=Role.ADMIN)


def is_admin(user: User | AnonymousUser) -> bool:
    """An admin of the site or of any project. They may create projects and train models."""
    return user.is_superuser or projects_managed_by(user).exists()


def check_may_create_projects(user: User) -> None:
    if not is_admin(user):
        raise PermissionDenied("Only an admin can create a project.")


def role_of(user: User, project: Project) -> Role:
    return Role.ADMIN if user.is_superuser else Role(project.memberships.get(user=user).role)


def project_for(user: User, slug: str, needs: Role = Role.ANNOTATOR) -> tuple[Project, Role]:
    if user.is_superuser:
        project, role = get_object_or_404(projects_for(user), slug=slug), Role.ADMIN
    else:
        members = _memberships(user.pk, slug).all()
        if not members:
            raise Http404("No Project matches the given query.")
        project, role = members[0].project, Role(members[0].role)
    if not role.includes(needs):
        raise PermissionDenied(f"This needs the {needs} role. Ask an admin of the project for it.")
    return project, role


@lru_cache(maxsize=1000)
def _memberships(user_id: int, slug: str) -> QuerySet[Membership]:
    """Only the query is kept, since every request asks it. Run a copy: `.all()`."""
    own = Membership.objects.filter(user=user_id, project__slug=slug, project__is_scratch=False)
    return own.select_related("project").order_by()


def project_view(needs: Role) -> Callable[[View], View]:
    """Turn a route's `slug` into `request.project` and `request.role`, checking the role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: ProjectRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            request.project, request.role = project_for(request.user, slug, needs)
            return view(request, **kwargs)

        return checked

    return decorate


def current_project(request: HttpRequest) -> dict[str, Any]:
    """Context processor: the project of a `project_view`, and what this user may do in it."""
    role: Role | None = getattr(request, "role", None)
    context = {"is_admin": partial(is_admin, request.user)} if hasattr(request, "user") else {}
    if role is None:
        return context
    return context | {
        "project": getattr(request, "project", None),
        "can_review": role.includes(Role.REVIEWER),
        "can_manage": role.includes(Role.ADMIN),
    }
