"""Placing each sentence of a story with the paper that it reports, if it reports one.

A reader keeps one study in mind: the story's own, until a sentence brings in another. A sentence
reports that study if its words, its neighbours and what it shares with the paper add up to enough.
"""

from collections import deque
from collections.abc import Sequence

from ml.story import wording as cues
from ml.story.records import Line, Source
from ml.story.subjects import OPENING, subjects_of
from ml.story.topics import content_of, topics_of
from ml.story.wording import Wording, read_wording

# The weight at which a sentence is taken to report a study.
ENOUGH = 2
# So many later sentences bear on one: they may hold its study's link, or show it to be background.
LOOK_AHEAD = 3
# The story may come back to so many of the papers that it cited last.
REMEMBERED = 6
# A sentence must fit another paper better by so many terms to be taken from the one in mind.
CLEAR_LEAD = 2
# A longer heading is a standfirst, and is read like any sentence.
LONGEST_LABEL = 7


def place(lines: Sequence[Line], sources: Sequence[Source]) -> list[int | None]:
    """For each line, the source that it reports without citing it, or None."""
    return _Reader(lines, sources).read() if sources else [None] * len(lines)


class _Reader:
    def __init__(self, lines: Sequence[Line], sources: Sequence[Source]) -> None:
        self.wordings = read_wording(lines)
        self.topics = topics_of(lines, sources)
        self.subjects = subjects_of(self.wordings, sources, self.topics)
        self.headline = content_of(" ".join(line.text for line in lines if line.is_headline))
        if len(self.subjects) == 1:
            self.topics[self.subjects[0]].told |= self.headline
        # It may be one that the story does not cite.
        self.has_own_study = bool(self.subjects) or any(
            each.has(cues.IS_NEW) and not each.line.cites for each in self.wordings[:OPENING]
        )
        self.cited: deque[int] = deque(maxlen=REMEMBERED)
        # The story's own study, or the one of them that was reported last.
        self.subject = next(iter(self.subjects), None)
        # Once it has been presented, "a study" is another one.
        self.is_subject_told = False
        # None is a study that the story does not cite, or no study at all.
        self.in_mind = self.subject
        # It was cited in passing, and is forgotten when the paragraph ends.
        self.is_aside = False
        # Where the study in mind was last reported.
        self.last = -OPENING

    def read(self) -> list[int | None]:
        return [self._place(at, wording) for at, wording in enumerate(self.wordings)]

    def _place(self, at: int, wording: Wording) -> int | None:
        line = wording.line
        if line.is_headline and not line.cites:
            return self._place_headline(wording)
        if line.is_heading and len(line.text.split()) <= LONGEST_LABEL:
            self._return_to_subject()
            return None
        self._forget(at, wording)
        if line.cites:
            self._follow_link(at, wording)
            return None
        self._follow_wording(at, wording)
        if wording.is_left_out:
            return None
        content = content_of(line.text)
        source = self._best_fit(content)
        if source is None:
            return None
        if wording.weight + self._flow(at, source) + self._fit(at, content, source) < ENOUGH:
            return None
        self._turn_to(source, at, is_aside=self.is_aside or source != self.in_mind)
        self.topics[source].hear(line.text)
        if source in self.subjects:
            self.is_subject_told |= wording.has(cues.NAMES_VENUE) or at >= OPENING
        return source

    def _place_headline(self, wording: Wording) -> int | None:
        text = wording.line.text
        if wording.has(cues.ASKS) or wording.has(cues.LISTS) or len(text.split()) < 3:
            return None
        candidates = self.subjects or range(len(self.topics))
        best = max(candidates, key=lambda source: self.topics[source].shared(self.headline))
        if self.subjects:
            self.subject = self.in_mind = best
            return best
        return best if self.topics[best].is_echoed(self.headline) else None

    def _turn_to(self, source: int | None, at: int, *, is_aside: bool = False) -> None:
        self.in_mind, self.last = source, at
        self.is_aside = is_aside and source not in self.subjects
        if source in self.subjects:
            self.subject = source

    def _return_to_subject(self) -> None:
        if self.in_mind != self.subject or self.subject is None:
            self._turn_to(self.subject, -OPENING)

    def _forget(self, at: int, wording: Wording) -> None:
        """Another study lapses after a paragraph that does not report it, and an aside sooner."""
        if self.last < 0:
            return
        gap = wording.line.paragraph - self.wordings[self.last].line.paragraph
        # With nothing else to refer to, "the researchers" are still those of the aside.
        is_over = self.is_aside and (self.has_own_study or not wording.credits_study)
        if gap > (0 if is_over else 1):
            self._return_to_subject()

    def _follow_link(self, at: int, wording: Wording) -> None:
        cites = wording.line.cites
        source = next((each for each in cites if each in self.subjects), cites[-1])
        self.topics[source].hear(wording.line.text)
        self.cited.extend(each for each in cites if each not in self.cited)
        self.is_subject_told |= source in self.subjects
        is_presented = wording.has(cues.INTRODUCES) or wording.has(cues.NAMES_VENUE)
        is_presented |= wording.credits_study and (not self.has_own_study or source == self.in_mind)
        self._turn_to(source, at, is_aside=not is_presented)

    def _follow_wording(self, at: int, wording: Wording) -> None:
        """Turn to the study that the sentence brings in or goes back to, if it does either."""
        introduces = wording.has(cues.INTRODUCES) and not wording.has(cues.SAME_PEOPLE)
        if not (introduces or wording.is_other_work):
            if wording.has(cues.IS_NEW) and self.subjects:
                self._return_to_subject()
            return
        ahead = self._link_ahead(at)
        if ahead is not None and not (wording.is_other_work and ahead in self.subjects):
            self._turn_to(ahead, at)
        elif wording.is_other_work or not self._presents_subject(at, wording):
            self._turn_to(None, at, is_aside=not introduces)
        else:
            self._return_to_subject()

    def _presents_subject(self, at: int, wording: Wording) -> bool:
        """Whether "a study" is the story's own. An opening may call it that several times."""
        if not self.subjects or wording.has(cues.IS_NEW):
            return bool(self.subjects)
        if not wording.has(cues.NAMES_VENUE):
            return at < OPENING or not self.is_subject_told
        return not self.is_subject_told and not any(
            self.subject in later.line.cites and later.has(cues.INTRODUCES)
            for later in self.wordings[at + 1 : at + 1 + OPENING]
        )

    def _link_ahead(self, at: int) -> int | None:
        """The paper of a sentence just ahead that goes on about this one's study."""
        for wording in self.wordings[at + 1 : at + 1 + LOOK_AHEAD]:
            if wording.has(cues.INTRODUCES) or wording.is_other_work:
                return None
            if cites := wording.line.cites:
                goes_on = wording.credits_study or wording.has(cues.NAMES_VENUE)
                return cites[0] if goes_on and cites[0] not in self.cited else None
        return None

    def _best_fit(self, content: frozenset[str]) -> int | None:
        """The study in mind, unless the sentence clearly fits another of the story's."""
        if self.in_mind is None:
            # While a study that is not cited is being told, a likeness to these proves nothing.
            known = [each for each in self.cited if self.last < 0 and self.topics[each].abstract]
            return next((it for it in reversed(known) if self.topics[it].is_echoed(content)), None)
        held = self.topics[self.in_mind]

        def margin(source: int) -> int:
            are_peers = source in self.subjects and self.in_mind in self.subjects
            return self.topics[source].lead_over(held, content) - (1 if are_peers else CLEAR_LEAD)

        best = max([*self.subjects, *self.cited, self.in_mind], key=margin)
        return best if margin(best) >= 0 else self.in_mind

    def _flow(self, at: int, source: int) -> float:
        """What its neighbours say. A paragraph tends to be all report or all background."""
        wording = self.wordings[at]
        paragraph = wording.line.paragraph
        is_within = at > 0 and self.wordings[at - 1].line.paragraph == paragraph
        if self.last == at - 1 and source == self.in_mind:
            weight = (3.0 if is_within else 1.0) + wording.has(cues.CONTINUES)
        else:
            weight = -1.5 * is_within
        ahead = self.wordings[at + 1 : at + 1 + LOOK_AHEAD]
        weight -= 3 * any(it.is_background for it in ahead if it.line.paragraph == paragraph)
        # A story ends on outlook and comment.
        return weight - 1.5 * (at > max(OPENING, 0.75 * len(self.wordings)))

    def _fit(self, at: int, content: frozenset[str], source: int) -> float:
        """What its subject matter says, beside the paper's and the headline's."""
        topic, wording = self.topics[source], self.wordings[at]
        weight = 3 * topic.is_echoed(content) - 1.5 * topic.is_far_from_abstract(content)
        if not wording.credits_study:
            weight -= 1.5 * topic.has_stranger(wording.line.text)
        if source not in self.subjects:
            # A paper that is cited in passing seldom has more than its one sentence.
            return weight - (3 if self.is_aside or source != self.in_mind else 2)
        if not (self.is_subject_told or wording.credits_study):
            # Until the story has come to its study, past events are an anecdote or history.
            weight -= 1.5 * wording.has(cues.PAST)
        # A lead says what the headline says.
        is_lead = at < OPENING and not topic.heard
        return weight + min(len(content & self.headline), 3) * (1.5 if is_lead else 0.25)
