"""Keeps the Verdict rows, and their history, in step with items."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace

from django.contrib.auth.models import User
from django.db.models import prefetch_related_objects
from django.utils import timezone

from annotations.bulk import save_fields
from annotations.models import Basis, Item, Verdict, VerdictChange, passage_lookups
from annotations.settlement import Finding, verdict_from_ratings


@dataclass(frozen=True)
class Standing:
    """What a Verdict row should say."""

    label: str = Verdict.Label.UNCHECKED
    reason: str = Verdict.Reason.PENDING
    basis: str = ""
    model_version: str = ""
    item_id: int | None = None
    passage_id: int | None = None
    score: float | None = None
    is_current: bool = True

    @classmethod
    def of(cls, verdict: Verdict) -> "Standing":
        return cls(**{field.name: getattr(verdict, field.name) for field in fields(cls)})


HISTORY_FIELDS = ("label", "reason", "basis", "model_version", "is_current")


def load_scores(items: Iterable[Item]) -> None:
    """Fetch what `standing_of` reads, for all these rating items at once."""
    scored = [item for item in items if item.resolution or item.suggestion_id]
    prefetch_related_objects([item for item in scored if not item.resolution], "suggestion")
    prefetch_related_objects(scored, *passage_lookups())


def standing_of(item: Item) -> Standing:
    """A rating item's verdict: people's word if there is one, and else the model's."""
    if item.resolution:
        ratings, basis, version = item.resolution["ratings"], item.basis, ""
        finding = verdict_from_ratings(ratings)
        in_doubt = item.dispute in {Item.Dispute.VERDICTS, Item.Dispute.UNCERTAIN}
        if in_doubt and finding.label != Verdict.Label.UNCERTAIN:
            finding = Finding(Verdict.Label.UNCERTAIN, "", finding.deciding)
    elif item.suggestion:
        content = item.suggestion.content
        ratings, basis, version = content["ratings"], Basis.MODEL, item.suggestion.model_version
        finding = verdict_from_ratings(ratings)
        if "verdict" in content:
            deciding = content.get("deciding", finding.deciding)
            finding = Finding(content["verdict"], content.get("reason") or "", deciding)
    else:
        return Standing(item_id=item.pk)
    standing = Standing(finding.label, finding.reason, basis, version, item.pk)
    if finding.deciding is None:
        return standing
    passage, rating = item.passages[finding.deciding], ratings[finding.deciding]
    return replace(standing, passage_id=passage.pk, score=rating["score"])


def withdrawn(verdict: Verdict) -> Standing:
    return replace(Standing.of(verdict), is_current=False)


def write_verdicts(wanted: Sequence[tuple[Verdict, Standing]], by: User | None) -> None:
    """Store new and changed verdicts, and note each change that a reader would see."""
    new: list[Verdict] = []
    changed: list[Verdict] = []
    history = []
    now = timezone.now()
    for verdict, standing in wanted:
        before = Standing.of(verdict)
        if verdict.pk and before == standing:
            continue
        values = asdict(standing)
        noted = {name: values[name] for name in HISTORY_FIELDS}
        is_news = any(getattr(before, name) != value for name, value in noted.items())
        # A verdict's first wait for the model is no part of its story.
        never_checked = before.reason == Verdict.Reason.PENDING or not verdict.pk
        if is_news and not (never_checked and standing.reason == Verdict.Reason.PENDING):
            history.append(VerdictChange(verdict=verdict, changed_by=by, changed_at=now, **noted))
        for name, value in values.items():
            setattr(verdict, name, value)
        verdict.updated_at = now
        (changed if verdict.pk else new).append(verdict)
    Verdict.objects.bulk_create(new)
    save_fields(changed, [*HISTORY_FIELDS, "item", "passage", "score", "updated_at"])
    VerdictChange.objects.bulk_create(history)


def sync_uncited(items: Sequence[Item], by: User | None = None) -> None:
    """Bring up to date the verdicts of locked rating items whose claims cite nothing."""
    stored = Verdict.objects.filter(claim__in=[item.claim_id for item in items])
    verdicts = {verdict.claim_id: verdict for verdict in stored}
    load_scores(items)
    wanted = []
    for item in items:
        verdict = verdicts.get(item.claim_id) or Verdict(
            project_id=item.project_id, sentence_id=item.sentence_id, claim_id=item.claim_id
        )
        is_current = item.state != Item.State.RETIRED
        wanted.append((verdict, replace(standing_of(item), is_current=is_current)))
    write_verdicts(wanted, by)
