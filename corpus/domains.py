"""The research domains in use: the defaults, as admins have edited them."""

from typing import Any

from django.db import connections, transaction
from django.db.models import Model

from corpus.links.journals import DEFAULT_DOMAINS
from corpus.models import OfferedDomain, ResearchDomain


def research_domains() -> frozenset[str]:
    return frozenset(ResearchDomain.objects.values_list("name", flat=True))


def seed_domains(using: str = "default", **_: Any) -> None:
    seed_once(ResearchDomain, "name", DEFAULT_DOMAINS, using)


def seed_once(model: type[Model], field: str, defaults: frozenset[str], using: str) -> None:
    """After each migration, add the defaults never offered before: a removed one stays removed."""
    if OfferedDomain._meta.db_table not in connections[using].introspection.table_names():
        return
    list_name = model.__name__
    with transaction.atomic(using):
        offered = OfferedDomain.objects.using(using).filter(list_name=list_name)
        names = sorted(defaults - set(offered.values_list("name", flat=True)))
        OfferedDomain.objects.using(using).bulk_create(
            [OfferedDomain(list_name=list_name, name=name) for name in names], ignore_conflicts=True
        )
        model._default_manager.using(using).bulk_create(
            [model(**{field: name}) for name in names], ignore_conflicts=True
        )
