"""Asking the services in turn about many papers at once. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

from corpus.bulk import batches
from corpus.drafts import PaperDraft
from corpus.http import FetchError
from corpus.links import Ids, id_keys
from corpus.papers import gravest_notice, ids_of, keys_of
from corpus.services import SERVICES
from corpus.services.base import Service


@dataclass(eq=False)
class Lookup:
    """The search for one paper. Each record may add identifiers that another service knows."""

    ids: Ids
    record: PaperDraft | None = None
    # Why the answer may be incomplete, by the name of what failed.
    outages: dict[str, str] = field(default_factory=dict)
    _asked: set[tuple[str, str]] = field(default_factory=set)
    _answered: set[str] = field(default_factory=set)

    @property
    def has_abstract(self) -> bool:
        return bool(self.record and self.record.passages)

    def question_for(self, service: Service) -> str | None:
        """The kind of identifier to ask this service by, if there is anything left to ask."""
        if self.has_abstract or service.name in self._answered or service.name in self.outages:
            return None
        known = (scheme for scheme in service.schemes if scheme in self.ids)
        return next((scheme for scheme in known if self._is_new(service, scheme)), None)

    def take(self, service: Service, scheme: str, records: Sequence[PaperDraft]) -> None:
        """Searches match loosely, so only a record with the very identifier counts."""
        key = self._key(scheme)
        self._asked.add((service.name, key))
        if matching := [record for record in records if key in keys_of(record)]:
            self._answered.add(service.name)
            self.add(max(matching, key=lambda record: bool(record.passages)))

    def add(self, record: PaperDraft) -> None:
        self.record = merged(self.record, record) if self.record else record
        self.ids = self.ids | ids_of(self.record)

    def _is_new(self, service: Service, scheme: str) -> bool:
        return (service.name, self._key(scheme)) not in self._asked

    def _key(self, scheme: str) -> str:
        return id_keys({scheme: self.ids[scheme]})[0]


def ask_services(lookups: Sequence[Lookup]) -> Iterator[list[Lookup]]:
    """Work through the services, and after each request yield those that just got an abstract."""
    # A second pass takes what a later service taught us, such as a PII's DOI, to the earlier ones.
    for service in SERVICES * 2:
        for scheme in service.schemes:
            by_value = defaultdict(list)
            for lookup in lookups:
                if lookup.question_for(service) == scheme:
                    by_value[lookup.ids[scheme]].append(lookup)
            for values in batches(by_value, service.batch_size):
                asking = [lookup for value in values for lookup in by_value[value]]
                _ask(service, scheme, values, asking)
                yield [lookup for lookup in asking if lookup.has_abstract]


def _ask(service: Service, scheme: str, values: list[str], lookups: list[Lookup]) -> None:
    try:
        records = service.fetch(scheme, values)
    except FetchError as error:
        for lookup in lookups:
            lookup.outages[service.name] = str(error)
    else:
        for lookup in lookups:
            lookup.take(service, scheme, records)


def merged(first: PaperDraft, second: PaperDraft) -> PaperDraft:
    """The first record, with its gaps filled from the second."""
    names = [each.name for each in fields(first) if not getattr(first, each.name)]
    return replace(
        replace(first, **{name: getattr(second, name) for name in names}),
        notice=gravest_notice([first.notice, second.notice]),
        aliases=(*first.aliases, *second.aliases),
        source=first.source if first.passages else second.source,
    )
