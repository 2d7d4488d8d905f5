"""What a sentence's place in its story says of whether it reports a study."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ml.story import wording as cues
from ml.story.following import Reader
from ml.story.subjects import LEAD, OPENING
from ml.story.topics import Topic
from ml.story.weights import Features, chance_of

# So many later sentences of its paragraph may show a sentence to be background.
NEAR = 3


class Context:
    """`odds` are the log odds that each sentence is a report, on its own words."""

    def __init__(self, reader: Reader, odds: Sequence[float]) -> None:
        self.reader, self.wordings, self.odds = reader, reader.wordings, odds
        self.prose = {at: chance_of(odds[at]) for at, it in enumerate(self.wordings) if it.is_prose}
        # A short story is taken to be more like any other.
        self.mean = (sum(self.prose.values()) + 2) / (len(self.prose) + 5)
        # For each term: in how many sentences it stands, and how far those lean to being reports.
        self.uses = Counter[str]()
        self.leanings: dict[str, float] = defaultdict(float)
        for at, chance in self.prose.items():
            for term in self.wordings[at].content:
                self.uses[term] += 1
                self.leanings[term] += chance - self.mean
        self.first = min(self.prose, default=0)
        # For each sentence, the last one before it that cites or credits a study.
        self.last_credit: list[int | None] = [None]
        for at, wording in enumerate(self.wordings):
            is_credit = at in self.prose and (wording.credits_study or wording.line.cites)
            self.last_credit.append(at if is_credit else self.last_credit[-1])

    def features(self, at: int, source: int, previous: float) -> Features:
        """`previous` is the chance that the sentence before reports the same paper."""
        return {
            "bias": 1,
            "wording": self.odds[at] / 2,
            **self._neighbours(at, previous),
            **self._standing(at, source),
            **self._subject_matter(at, self.reader.topics[source]),
        }

    def _neighbours(self, at: int, previous: float) -> Features:
        """A paragraph tends to be all report or all background."""
        wording = self.wordings[at]
        paragraph = wording.line.paragraph
        is_within = at > 0 and self.wordings[at - 1].line.paragraph == paragraph
        near = range(at + 1, min(at + 1 + NEAR, len(self.wordings)))
        rest = [it for it in near if self.wordings[it].line.paragraph == paragraph]
        before = 2 * previous - 1 if at - 1 in self.prose else 0
        credit = self.last_credit[at]
        after = 2 * self.prose.get(at + 1, 0.5) - 1
        return {
            "report before, in the paragraph" if is_within else "report before": before,
            "report before, and goes on": before * wording.has(cues.CONTINUES),
            "report before, and tells of the past": before * wording.is_bare_past,
            "report after, in the paragraph" if rest else "report after": after,
            "background before": at > 0 and self._is_background(at - 1),
            "background after, in the paragraph": any(map(self._is_background, rest)),
            "paragraph has named a study": credit is not None
            and self.wordings[credit].line.paragraph == paragraph,
            "no study named yet": self.last_credit[at + 1] is None and at > self.first,
            "reports in the story": 4 * (self.mean - 0.45),
        }

    def _is_background(self, at: int) -> bool:
        return self.odds[at] < 0 and any(map(self.wordings[at].has, cues.OF_THE_WORLD))

    def _standing(self, at: int, source: int) -> Features:
        """A story leads with its study and ends on comment. Other papers get a sentence or two."""
        reader, wording = self.reader, self.wordings[at]
        is_subject = source in reader.subjects
        is_echoed = reader.topics[source].is_echoed(wording.content)
        is_untold = is_subject and not (reader.is_subject_told or is_echoed)
        is_presented = any(
            source in before.line.cites and before.credits_study
            for before in self.wordings[max(at - 1, 0) : at]
        )
        is_lead = is_subject and at < LEAD and bool(reader.headline)
        return {
            "position": at / max(len(self.wordings), 1.5 * OPENING),
            "echoes the paper": is_echoed,
            "brings in the next link": 2 * (reader.last == at),
            "lesser paper": not is_subject,
            "lesser paper, just presented": 2 * (not is_subject and is_presented),
            "cited in passing": reader.is_in_passing(source),
            "study not yet told": is_untold,
            # An anecdote, or history.
            "study not yet told, and tells of the past": is_untold and wording.is_bare_past,
            "lead": is_lead,
            "lead, first sentence": is_lead and at == self.first,
            "lead, echoes the headline": is_lead
            * min(len(wording.content & reader.headline), 3)
            / 2,
        }

    def _subject_matter(self, at: int, topic: Topic) -> Features:
        wording = self.wordings[at]
        content, own = wording.content, self.prose[at] - self.mean
        size = len(content) + 2
        leaning = sum((self.leanings[term] - own) / self.uses[term] for term in sorted(content))
        in_abstract = content & topic.abstract
        likeness = bool(topic.abstract) * 4 * (len(in_abstract) / size - 0.25)
        if wording.credits_study:
            # What is credited to a study and is not in its abstract most needs checking.
            likeness = max(likeness, 0)
        return {
            "terms of other reports": 10 * leaning / size,
            "terms of its own": 2 * sum(self.uses[term] == 1 for term in content) / size,
            "names a stranger": not wording.credits_study and topic.has_stranger(wording.names),
            "terms of the abstract": likeness,
            "restates the abstract": 2 * (len(in_abstract) >= max(3, 0.6 * len(content))),
            "figure of the abstract": any(term[0].isdigit() for term in in_abstract),
        }
