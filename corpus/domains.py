"""The research domains in use: the defaults, as admins have edited them."""

from typing import Any

from django.db import connections, transaction

from corpus.links.journals import DEFAULT_DOMAINS
from corpus.models import OfferedDomain, ResearchDomain


def research_domains() -> frozenset[str]:
    return frozenset(ResearchDomain.objects.values_list("name", flat=True))


def seed_domains(using: str = "default", **_: Any) -> None:
    """After each migration, add the defaults never offered before: a removed one stays removed."""
    if OfferedDomain._meta.db_table not in connections[using].introspection.table_names():
        return
    with transaction.atomic(using):
        offered = OfferedDomain.objects.using(using).values_list("name", flat=True)
        names = sorted(DEFAULT_DOMAINS - set(offered))
        OfferedDomain.objects.using(using).bulk_create(
            [OfferedDomain(name=name) for name in names], ignore_conflicts=True
        )
        ResearchDomain.objects.using(using).bulk_create(
            [ResearchDomain(name=name) for name in names], ignore_conflicts=True
        )
