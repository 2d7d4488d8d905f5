"""Everything that storing could refuse, checked first, so that an import never stops half done."""

from collections.abc import Callable, Collection, Iterator

from annotations.answers.validation import (
    NEIGHBOURS,
    clean_comment,
    clean_detection,
    clean_ratings,
    clean_spans,
)
from annotations.interchange.contents import rating_content, span_content
from annotations.interchange.offsets import checked_fragments
from annotations.interchange.records import (
    DetectionRecord,
    Document,
    Judgement,
    LinkRecord,
    RatedClaim,
    Task,
)
from annotations.models import Answer, FlagKind, Verdict
from annotations.review.verdicts import OUTCOMES
from corpus.drafts import Link
from corpus.files.problems import FieldError, quoted
from corpus.limits import MAX_LINKS, MAX_SENTENCE_CHARACTERS, MAX_URL_CHARACTERS
from corpus.models import Citation, Scope, Sentence
from jobs.errors import UserError
from ml.records import LABELS, STANCE

MAX_NAME = 200
MAX_REFERENCE = MAX_SENTENCE_CHARACTERS + MAX_URL_CHARACTERS + 1
# Django builds these lists anew on each use.
SENTENCE_KINDS, SCOPES, FLAG_KINDS = Sentence.Kind.values, Scope.values, FlagKind.values
ORIGINS = Citation.Origin.values
ANSWER_KINDS, ANSWER_OUTCOMES = Answer.Kind.values, ["", *Answer.Outcome.values]
VERDICTS, REASONS = ["", *Verdict.Label.values], ["", *Verdict.Reason.values]


def checked(document: Document) -> Document:
    """Raises FieldError, with the path of the field in the project's own format."""
    if not document.sentences:
        raise FieldError("sentences", "It is empty. Give at least one sentence.")
    check_count(len(document.links), "links")
    for name, limit in (("digest", 64), ("replaces", 64), ("story", 320)):
        _check_length(getattr(document, name), limit, name)
    _check_address(document.url, "url")
    for n, sentence in enumerate(document.sentences):
        _check_choice(sentence.kind, SENTENCE_KINDS, f"sentences[{n}].kind")
        if n and sentence.kind == Sentence.Kind.TITLE:
            raise FieldError(f"sentences[{n}].kind", "Only the first sentence can be the title.")
        for other in sentence.links:
            _check_anchor(sentence.text, other, f"sentences[{n}].links")
    for n, link in enumerate(document.links):
        _check_link(document, link, f"links[{n}]")
    for n, rated in enumerate(document.uncited):
        _check_rated(document, rated, bool(rated.evidence and not rated.abstract), f"uncited[{n}]")
    _check_choice(document.claims, SCOPES, "claims")
    for position in document.placed:
        _sentence(document, position, "placed")
    for n, detection in enumerate(document.detections):
        _check_detection(document, detection, f"detections[{n}]")
    for n, ruling in enumerate(document.rulings):
        _sentence(document, ruling.claim.sentence, f"rulings[{n}].claim")
        _check_length(ruling.author, MAX_NAME, f"rulings[{n}].author")
        if (ruling.verdict, ruling.reason) not in [each[:2] for each in OUTCOMES.values()]:
            raise FieldError(
                f"rulings[{n}]", "Its verdict and reason are not ones that go together."
            )
        if ruling.rested_on not in ("", *Verdict.RestedOn.values):
            raise FieldError(f"rulings[{n}].rested_on", "It is neither “nothing” nor “earlier”.")
    return document


def check_count(count: int, path: str) -> None:
    if count > MAX_LINKS:
        raise FieldError(path, f"Its text has more than the limit of {MAX_LINKS:,} links or spans.")


def _check_link(document: Document, link: LinkRecord, path: str) -> None:
    text = _sentence(document, link.sentence, path)
    _check_anchor(text, link, path)
    if document.sentences[link.sentence].kind == Sentence.Kind.REFERENCE and (
        link.spans or link.rated
    ):
        raise FieldError(path, "A link in a reference list has no claims.")
    _check_choice(link.origin, ORIGINS, f"{path}.origin")
    if link.origin == Citation.Origin.ABOUT and (link.spans or link.rated):
        raise FieldError(path, "A paper that the story is about has no claims of its own.")
    if link.is_withdrawn and link.origin in (Citation.Origin.LINK, Citation.Origin.ABOUT):
        raise FieldError(path, "A link, or a paper that the story is about, cannot be withdrawn.")
    for name, limit in (("reference", MAX_REFERENCE), ("chosen_by", MAX_NAME)):
        if len(getattr(link, name)) > limit:
            raise FieldError(f"{path}.{name}", f"It is longer than {limit:,} characters.")
    if link.spans:
        first = max(link.sentence - NEIGHBOURS, 0)
        near = document.sentences[first : link.sentence + NEIGHBOURS + 1]
        texts = {position: each.text for position, each in enumerate(near, start=first)}
        _check_task(link.spans, lambda said, _: clean_spans(span_content(said, int), texts), path)
    if link.paper:
        _check_length(link.paper.source, 40, f"{path}.paper.source")
    for n, rated in enumerate(link.rated):
        _check_rated(document, rated, bool(rated.abstract), f"{path}.rated[{n}]")


def _check_detection(document: Document, detection: DetectionRecord, path: str) -> None:
    text = _sentence(document, detection.sentence, path)
    _check_task(
        detection.task,
        lambda said, _: clean_detection(span_content(said, int), detection.sentence, text),
        path,
    )


def _check_rated(document: Document, rated: RatedClaim, has_passages: bool, path: str) -> None:
    text = _sentence(document, rated.claim.sentence, f"{path}.claim")
    checked_fragments(text, rated.claim.fragments, f"{path}.claim")
    if not has_passages:
        raise FieldError(path, "A cited claim needs an “abstract”, and an uncited one “evidence”.")
    for each in rated.evidence:
        _check_address(each.source_url, f"{path}.evidence")
    count = len(rated.passages)

    def check(said: Judgement, is_a_models: bool) -> None:
        _check_choice(said.verdict or "", VERDICTS, f"{path}.verdict")
        _check_choice(said.reason or "", REASONS, f"{path}.reason")
        for flag in said.flags or ():
            _check_choice(flag.kind, FLAG_KINDS, f"{path}.flags")
        if len(said.ratings) != count or (said.deciding or 0) >= count:
            raise FieldError(path, f"Give one rating for each of its {count} passages.")
        if len(said.stances) not in (0, count):
            raise FieldError(path, f"Give one stance for each of its {count} passages, or none.")
        for stance in said.stances:
            _check_choice(stance, LABELS[STANCE], f"{path}.stances")
        if not is_a_models:
            clean_ratings(rating_content(said), count, whole=False)

    _check_task(rated.task, check, path)


def _check_task(task: Task, check: Callable[[Judgement, bool], object], path: str) -> None:
    try:
        # People mostly agree, and the same words need only one check.
        for said, comment in dict.fromkeys(_peoples_words(task)):
            check(said, False)
            clean_comment(comment)
        for suggestion in task.suggestions:
            check(suggestion.content, True)
            _check_length(suggestion.model_version, MAX_NAME, f"{path}.model_version")
    except UserError as error:
        raise FieldError(path, str(error)) from error
    for answer in task.answers:
        _check_length(answer.author, MAX_NAME - len(" (1000000)"), f"{path}.author")
        _check_choice(answer.kind, ANSWER_KINDS, f"{path}.kind")
        _check_choice(answer.outcome, ANSWER_OUTCOMES, f"{path}.outcome")
        if answer.suggestion is not None and answer.suggestion >= len(task.suggestions):
            raise FieldError(f"{path}.suggestion", "The task has no suggestion of that number.")


def _peoples_words(task: Task) -> Iterator[tuple[Judgement, str]]:
    for answer in task.answers:
        yield answer.content, answer.comment
        yield from ((earlier.content, earlier.comment) for earlier in answer.history)


def _sentence(document: Document, position: int, path: str) -> str:
    if position >= len(document.sentences):
        raise FieldError(f"{path}.sentence", f"There is no sentence {position}; they count from 0.")
    return document.sentences[position].text


def _check_anchor(text: str, link: Link | LinkRecord, path: str) -> None:
    if not link.start < link.end <= len(text):
        raise FieldError(path, f"The offsets {link.start}-{link.end} are not inside the sentence.")
    _check_address(link.url, f"{path}.url")


def _check_address(url: str, path: str) -> None:
    """Refuse an address that is not a web link, since pages show it as one."""
    if url and not url.lower().startswith(("http://", "https://")):
        raise FieldError(path, f"{quoted(url)} must start with https:// or http://.")


def _check_length(text: str, limit: int, path: str) -> None:
    if len(text) > limit:
        raise FieldError(path, f"{quoted(text)} is longer than {limit} characters.")


def _check_choice(value: str, choices: Collection[str], path: str) -> None:
    if value not in choices:
        raise FieldError(path, f"{quoted(value)} is not one of {', '.join(filter(None, choices))}.")
