from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from corpus.models import Project, Role, Scope
from jobs.errors import UserError

MAX_NAME_LENGTH = 200
# For projects that users make. A program that calls `create_project` gets what it always did.
NEW_PROJECT_SCOPE = Scope.STORY


@transaction.atomic
def create_project(name: str, owner: User | None = None, **fields: object) -> Project:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"Give the project a name of 1 to {MAX_NAME_LENGTH} characters.")
    if Project.objects.filter(name=name).exists():
        raise UserError(f"A project named “{name}” exists already. Choose another name.")
    project = Project.objects.create(name=name, slug=_free_slug(name), **fields)
    if owner:
        project.memberships.create(user=owner, role=Role.ADMIN)
    return project


def find_project(name: str) -> Project:
    """The project with this name or slug, for commands."""
    projects = Project.objects.filter(is_scratch=False)
    project = projects.filter(name=name.strip()).first() or projects.filter(slug=name).first()
    if project is None:
        names = ", ".join(f"“{other}”" for other in projects) or "none yet"
        raise UserError(f"No project is named “{name}”. The projects are: {names}.")
    return project


def find_or_create_project(name: str) -> Project:
    try:
        return find_project(name)
    except UserError:
        return create_project(name, claims=NEW_PROJECT_SCOPE)


def _free_slug(name: str) -> str:
    stem = slugify(name)[:70] or "project"
    # "new" is the route that creates a project.
    taken = {"new", *Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken)
