"""Checks what people and files send, and gives it the one form in which equal answers are equal."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.db.models import Q, QuerySet

from annotations.answers.content import Content, MarkedClaim, Rating, RatingContent, SpanContent
from annotations.errors import InvalidAnswerError
from annotations.models import Item
from annotations.verdicts.ratings import CONTRADICTION_SCORE
from corpus.models import Sentence
from jobs.text import storable, without_nul

NEIGHBOURS = 1  # On each side of a link's sentence.
MAX_CLAIMS = 20
MAX_COMMENT_LENGTH = 5000


def sentences_in_view(item: Item) -> list[Sentence]:
    return list(in_view(item))


def in_view(item: Item) -> QuerySet[Sentence]:
    return Sentence.objects.filter(around(item.sentence.article_id, item.sentence.position))


def around(article_id: int, position: int) -> Q:
    """Selects the sentence at this position, and its neighbours."""
    return Q(article=article_id, position__range=(position - NEIGHBOURS, position + NEIGHBOURS))


def clean_content(item: Item, content: object) -> Content:
    if item.kind == Item.Kind.RATING:
        return clean_ratings(content, item.evidence.count())
    if item.is_detection:
        return clean_detection(content, item.sentence_id, item.sentence.text)
    with suppress(InvalidAnswerError):  # Most claims are in its own sentence, which needs no query.
        return clean_spans(content, {item.sentence_id: item.sentence.text})
    return clean_spans(content, dict(in_view(item).values_list("pk", "text")))


def clean_draft(item: Item, content: object) -> object:
    """As `clean_content`, but null stands for whatever is not answered yet."""
    if content is None:
        return None
    if item.kind == Item.Kind.SPANS:
        return clean_content(item, content)
    ratings = _rating_list(content, len(item.passages))
    return {"ratings": [None if each is None else _clean_rating(each) for each in ratings]}


def clean_detection(content: object, sentence_id: int, text: str) -> SpanContent:
    cleaned = clean_spans(content, {sentence_id: text}, where="the sentence that is asked about")
    if cleaned["no_paper"]:
        raise InvalidAnswerError("This sentence has no link, so “no_paper” must be false.")
    return cleaned


def clean_spans(
    content: object,
    texts: Mapping[int, str],
    where: str = "the link's sentence or in one beside it",
) -> SpanContent:
    """`texts` holds the sentences in which a claim may lie, by id."""
    if not isinstance(content, dict) or not isinstance(content.get("claims"), list):
        raise InvalidAnswerError("Send the spans as an object with a list of “claims”.")
    no_paper = content.get("no_paper", False)
    if not isinstance(no_paper, bool):
        raise InvalidAnswerError("“no_paper” must be true or false.")
    if no_paper and content["claims"]:
        raise InvalidAnswerError(
            "A link that leads to no paper has no claim. Choose one of the two."
        )
    if len(content["claims"]) > MAX_CLAIMS:
        raise InvalidAnswerError(f"Mark at most {MAX_CLAIMS} claims in one answer.")
    claims = (_clean_claim(claim, texts, where) for claim in content["claims"])
    return {"claims": in_order(claims), "no_paper": no_paper}


def in_order(claims: Iterable[MarkedClaim]) -> list[MarkedClaim]:
    keys = {(claim["sentence"], tuple(sorted(map(tuple, claim["fragments"])))) for claim in claims}
    return [
        {"sentence": sentence, "fragments": [list(fragment) for fragment in fragments]}
        for sentence, fragments in sorted(keys)
    ]


def _clean_claim(claim: object, texts: Mapping[int, str], where: str) -> MarkedClaim:
    if not isinstance(claim, dict) or not isinstance(claim.get("fragments"), list):
        raise InvalidAnswerError("Each claim needs a “sentence” id and a list of “fragments”.")
    sentence = claim.get("sentence")
    if type(sentence) is not int or sentence not in texts:
        raise InvalidAnswerError(f"A claim must lie in {where}.")
    if not claim["fragments"]:
        raise InvalidAnswerError("A claim needs at least one fragment. Mark some words.")
    merged: list[list[int]] = []
    for start, end in sorted(_trimmed(each, texts[sentence]) for each in claim["fragments"]):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return {"sentence": sentence, "fragments": merged}


def _trimmed(fragment: object, text: str) -> tuple[int, int]:
    if not isinstance(fragment, list | tuple) or [type(each) for each in fragment] != [int, int]:
        raise InvalidAnswerError("A fragment is a pair of whole numbers, [start, end].")
    start, end = fragment
    if not 0 <= start < end <= len(text):
        raise InvalidAnswerError(
            f"The fragment {start}–{end} is not inside its sentence of {len(text)} characters. "
            "Offsets count code points, and the end is exclusive."
        )
    words = text[start:end]
    if words.isspace():
        raise InvalidAnswerError(f"The fragment {start}–{end} holds only spaces. Mark some words.")
    return end - len(words.lstrip()), start + len(words.rstrip())


def clean_ratings(content: object, passages: int, *, whole: bool = True) -> RatingContent:
    """A data set may give the mean of its raters, so `whole=False` allows fractions."""
    ratings = _rating_list(content, passages)
    if None in ratings:
        raise InvalidAnswerError(f"Passage {ratings.index(None) + 1} has no rating yet.")
    return {"ratings": [_clean_rating(rating, whole=whole) for rating in ratings]}


def _rating_list(content: object, passages: int) -> Sequence[Any]:
    ratings = content.get("ratings") if isinstance(content, dict) else None
    if not isinstance(ratings, list) or len(ratings) != passages:
        raise InvalidAnswerError(f"Send a list of {passages} “ratings”, one for each passage.")
    return ratings


def _clean_rating(rating: object, *, whole: bool = True) -> Rating:
    if not isinstance(rating, dict) or not isinstance(rating.get("contradicts", False), bool):
        raise InvalidAnswerError("A rating has a “score”, and “contradicts” as true or false.")
    if rating.get("contradicts"):
        return {"score": CONTRADICTION_SCORE, "contradicts": True}
    score = rating.get("score")
    if isinstance(score, bool) or not isinstance(score, int | float) or not 1 <= score <= 5:
        raise InvalidAnswerError("A score is a number from 1 to 5.")
    if whole and score != int(score):
        raise InvalidAnswerError("A score is a whole number from 1 to 5.")
    return {"score": int(score) if score == int(score) else score, "contradicts": False}


def clean_comment(comment: object) -> str:
    if not isinstance(comment, str) or len(comment) > MAX_COMMENT_LENGTH:
        raise InvalidAnswerError(f"A comment is text of at most {MAX_COMMENT_LENGTH:,} characters.")
    return storable(without_nul(comment)).strip()
