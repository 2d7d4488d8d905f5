"""Placing each sentence of a story with the paper that it reports, if it reports one.

`following` says which study a sentence would report. Its words and its context are then weighed,
to say whether it does.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ml.story import wording as cues
from ml.story.context import Context
from ml.story.following import Reader
from ml.story.records import Line, Source
from ml.story.subjects import LEAD
from ml.story.weights import Features, Weights, chance_of, fitted_weights, log_odds
from ml.story.wording import Wording, read_wording

# The chance from which a sentence is taken to report a study.
ENOUGH = 0.55


class Candidate(NamedTuple):
    source: int
    chance: float
    features: Features


def place(lines: Sequence[Line], sources: Sequence[Source]) -> list[int | None]:
    """For each line, the source that it reports without citing it, or None."""
    if not sources:
        return [None] * len(lines)
    reader = Reader(read_wording(lines), sources)
    return decide(reader, weigh(reader, fitted_weights()))


def weigh(reader: Reader, weights: Weights) -> dict[int, Candidate]:
    """By position, the sentences that could report a paper."""
    context = Context(reader, [log_odds(weights.wording, it.features) for it in reader.wordings])
    candidates: dict[int, Candidate] = {}
    for at in range(len(reader.wordings)):
        source = reader.read(at)
        if source is None:
            continue
        before = candidates.get(at - 1)
        previous = before.chance if before and before.source == source else 0
        if at and source in reader.wordings[at - 1].line.cites:
            previous = max(context.prose.get(at - 1, 0), 0.75)
        features = context.features(at, source, previous)
        candidates[at] = Candidate(source, chance_of(log_odds(weights.context, features)), features)
        if candidates[at].chance > 0.5:
            reader.note_report(at, source)
    return candidates


def decide(
    reader: Reader, candidates: dict[int, Candidate], enough: float = ENOUGH
) -> list[int | None]:
    places: list[int | None] = [None] * len(reader.wordings)
    for at, candidate in candidates.items():
        if candidate.chance >= enough:
            places[at] = candidate.source
    for at, wording in enumerate(reader.wordings):
        if wording.line.is_headline and not wording.line.cites:
            # Above it stand the site's menu and the date.
            places[:at] = [None] * at
            places[at] = _place_headline(reader, wording, places)
    return places


def _place_headline(reader: Reader, headline: Wording, places: Sequence[int | None]) -> int | None:
    """A headline is a claim if it states something, and is about what the story reports."""
    if any(map(headline.has, (cues.ASKS, cues.TEASES, cues.LISTS))) or len(headline.content) < 2:
        return None
    source = reader.headlined
    topic = reader.topics[source]
    if source not in reader.subjects:
        return source if topic.is_echoed(headline.content) else None
    lead = [it for it in zip(reader.wordings, places, strict=True) if it[0].is_prose][:LEAD]
    is_news = any(it.credits_study or source in (placed, *it.line.cites) for it, placed in lead)
    told = topic.heard | topic.abstract | topic.names
    if is_news:
        told = told.union(*(it.content for it, _ in lead))
    is_alike = len(headline.content & told) >= (1 if is_news else 3)
    return source if is_alike or headline.credits_study else None
