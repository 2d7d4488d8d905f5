"""The five steps of a build. Each saves batch by batch, and takes only the rows not yet done."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet

from corpus.bulk import batches
from corpus.evidence import retrieve
from corpus.evidence.records import digest
from corpus.models import Sentence
from corpus.text import one_line
from jobs.errors import UserError
from ml.errors import ModelError
from ml.progress import OnProgress, Progress
from ml.records import YES, EvidenceExample, SentenceExample
from verification.models import Task
from verification.models.unlabelled import (
    FilteredArticle,
    Paraphrase,
    ScoredSentence,
    UnlabelledPair,
    UnlabelledSet,
)
from verification.registry.active import ActiveModels
from verification.training.unlabelled import contents

if TYPE_CHECKING:
    from ml.translation import BackTranslator

M = TypeVar("M", bound=Model)

BATCH_SIZE = 64
TRANSLATION_BATCH_SIZE = 16
TRANSLATION_DRAWS = 3
# After this many failed searches in a row, outside services are left for the next build.
PATIENCE = 5


@dataclass
class Build:
    unlabelled: UnlabelledSet
    on_progress: OnProgress
    offline: bool = False
    failures: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.project = self.unlabelled.project
        self.models = ActiveModels(self.project, self.on_progress)

    def run(self) -> list[str]:
        """Returns the messages of the searches that failed, which the next build tries again."""
        self.filter_articles()
        self.detect_claims()
        self.retrieve_passages()
        self.select_evidence()
        self.back_translate()
        return sorted(self.failures)

    def filter_articles(self) -> None:
        has_keyword = keyword_test(self.unlabelled.keywords)
        waiting = contents.articles(self.project).filter(keyword_filter=None)
        for batch in self._batches(waiting, "Filtering articles by keywords"):
            having = Sentence.objects.filter(article__in=batch).values_list("article", "text")
            texts = [*((article.pk, article.title) for article in batch), *having]
            matching = {pk for pk, text in texts if has_keyword(text)}
            rows = [
                FilteredArticle(article=a, unlabelled_set=self.unlabelled, matches=a.pk in matching)
                for a in batch
            ]
            FilteredArticle.objects.bulk_create(rows, ignore_conflicts=True)
        if not contents.matching_articles(self.project).exists():
            raise UserError(
                "No article of this project has any of the keywords. Add articles by a check, a "
                "feed or an import, or change the keywords."
            )

    def detect_claims(self) -> None:
        waiting = contents.sentences(self.project).filter(unlabelled_score=None)
        for batch in self._batches(waiting, "Detecting claims"):
            found = self.models.predict(Task.CHECKWORTHY, [SentenceExample(s.text) for s in batch])
            rows = [
                ScoredSentence(sentence=s, unlabelled_set=self.unlabelled, score=said.chances[YES])
                for s, said in zip(batch, found, strict=True)
            ]
            ScoredSentence.objects.bulk_create(rows, ignore_conflicts=True)

    def retrieve_passages(self) -> None:
        waiting = contents.claims(self.project).filter(is_searched=False)
        failed_in_a_row = 0
        for batch in self._batches(waiting.select_related("sentence__article"), "Searching", 1):
            for claim in batch:
                has_given_up = failed_in_a_row >= PATIENCE
                found = retrieve(
                    self.project,
                    claim.sentence.text,
                    article=claim.sentence.article,
                    offline=self.offline or has_given_up,
                )
                if not has_given_up:
                    failed_in_a_row = failed_in_a_row + 1 if found.failures else 0
                if not (found.searched or failed_in_a_row):
                    raise UserError(
                        "There is nothing to search for evidence. On the project's Evidence "
                        "page, add documents to the library or turn on an outside source."
                    )
                self.failures.update(found.failures)
                pairs = [UnlabelledPair(claim=claim, passage=each) for each in found.passages]
                with transaction.atomic():
                    UnlabelledPair.objects.bulk_create(pairs, ignore_conflicts=True)
                    waiting.filter(pk=claim.pk).update(is_searched=not failed_in_a_row)

    def select_evidence(self) -> None:
        waiting = _with_texts(contents.pairs(self.project).filter(is_selected=None))
        for batch in self._batches(waiting, "Selecting evidence"):
            of_claims = defaultdict(list)
            for pair in batch:
                of_claims[pair.claim.sentence.text].append(pair)
            examples = [
                EvidenceExample(claim, tuple(pair.passage.text for pair in pairs))
                for claim, pairs in of_claims.items()
            ]
            found = self.models.predict(Task.SELECTION, examples)
            for pairs, said in zip(of_claims.values(), found, strict=True):
                for pair, label in zip(pairs, said.labels, strict=True):
                    pair.is_selected = label == YES
            UnlabelledPair.objects.bulk_update(batch, ["is_selected"])

    def back_translate(self) -> None:
        selected = contents.selected_pairs(self.project)
        claims = ScoredSentence.objects.filter(pk__in=selected.values("claim"), paraphrase=None)
        waiting = claims.select_related("sentence")
        for batch in self._batches(waiting, "Back-translating claims", TRANSLATION_BATCH_SIZE):
            self._paraphrase(batch, [claim.sentence.text for claim in batch])
        pairs = _with_texts(selected.filter(paraphrase=None))
        for some in self._batches(pairs, "Back-translating passages", TRANSLATION_BATCH_SIZE):
            self._paraphrase(some, [pair.passage.text for pair in some])

    def _paraphrase(
        self, rows: Sequence[ScoredSentence | UnlabelledPair], texts: Sequence[str]
    ) -> None:
        """A text is translated once, however many rows have it."""
        by_digest = {digest(text): text for text in texts}
        stored = self.unlabelled.paraphrases.filter(digest__in=by_digest)
        known = set(stored.values_list("digest", flat=True))
        if new := {key: text for key, text in by_digest.items() if key not in known}:
            returned = self._translator.paraphrase(list(new.values()), TRANSLATION_DRAWS)
            paraphrases = [
                Paraphrase(unlabelled_set=self.unlabelled, digest=key, text=one_line(text or ""))
                for key, text in zip(new, returned, strict=True)
            ]
            Paraphrase.objects.bulk_create(paraphrases, ignore_conflicts=True)
        found = {paraphrase.digest: paraphrase for paraphrase in stored}
        for row, text in zip(rows, texts, strict=True):
            row.paraphrase = found[digest(text)]
        type(rows[0])._default_manager.bulk_update(rows, ["paraphrase"])  # type: ignore[arg-type]

    @cached_property
    def _translator(self) -> "BackTranslator":
        # Imported here because the web process imports this module, and must stay free of torch.
        from ml.translation import BackTranslator

        try:
            return BackTranslator(
                settings.TO_GERMAN_MODEL,
                settings.TO_ENGLISH_MODEL,
                device=settings.DEVICE,
                encoders=settings.ENCODERS_DIR,
                on_progress=self.on_progress,
            )
        except ModelError as error:
            raise ModelError(
                f"{error} FACTCHECK_TO_GERMAN_MODEL and FACTCHECK_TO_ENGLISH_MODEL choose the "
                "translation models. The steps before this one are kept."
            ) from error

    def _batches(self, rows: QuerySet[M], stage: str, size: int = BATCH_SIZE) -> Iterator[list[M]]:
        ids = list(rows.order_by("pk").values_list("pk", flat=True))
        for number, batch in enumerate(batches(ids, size)):
            self.on_progress(Progress(stage, number * size, len(ids), message=f"{stage}…"))
            if still_waiting := list(rows.filter(pk__in=batch).order_by("pk")):
                yield still_waiting


def keyword_test(keywords: str) -> Callable[[str], object]:
    """Whether a word of a text starts with a keyword. `sea level` also finds `Sea-levels`."""

    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))

    wanted = [f" {each}" for each in map(words, re.split(r"[,;\n]", keywords)) if each]
    pattern = re.compile("|".join(map(re.escape, wanted)))
    return lambda text: pattern.search(f" {words(text)}")


def _with_texts(pairs: QuerySet[UnlabelledPair]) -> QuerySet[UnlabelledPair]:
    return pairs.select_related("claim__sentence", "passage")
