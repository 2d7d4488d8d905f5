"""Which study a reader has in mind at each sentence: the story's own, until another comes in."""

from collections import deque
from collections.abc import Sequence

from ml.story import wording as cues
from ml.story.records import Source
from ml.story.subjects import OPENING, subjects_of
from ml.story.topics import topics_of
from ml.story.wording import Wording

# A study's link may come so many sentences after the one that brings it in.
LOOK_AHEAD = 3
# The story may come back to so many of the papers that it cited last.
REMEMBERED = 6
# A sentence must fit another paper better by so many terms to be taken from the one in mind.
CLEAR_LEAD = 2


class Reader:
    """It is given each sentence once, in order."""

    def __init__(self, wordings: Sequence[Wording], sources: Sequence[Source]) -> None:
        self.wordings = wordings
        self.headline = frozenset[str]().union(*(w.content for w in wordings if w.line.is_headline))
        self.topics = topics_of([each.line for each in wordings], sources)
        self.subjects = subjects_of(wordings, sources, self.topics)
        # The paper that the headline is about, if it is about any.
        self.headlined = max(
            self.subjects or range(len(sources)),
            key=lambda source: self.topics[source].shared(self.headline),
        )
        if len(self.subjects) == 1:
            self.topics[self.headlined].told |= self.headline
        # It may be one that the story does not cite.
        self.has_own_study = bool(self.subjects) or any(
            each.has(cues.IS_NEW) and not each.line.cites for each in self.wordings[:OPENING]
        )
        self.cited: deque[int] = deque(maxlen=REMEMBERED)
        # The story's own study, or the one of them that was reported last.
        self.subject = self.headlined if self.subjects else None
        # Once it has been presented, "a study" is another one.
        self.is_subject_told = False
        # None is a study that the story does not cite, or no study at all.
        self.in_mind = self.subject
        # It was cited in passing, and is forgotten when the paragraph ends.
        self.is_aside = False
        # Where the study in mind was last reported.
        self.last = -OPENING

    def read(self, at: int) -> int | None:
        """The paper that the sentence reports without citing it, if it reports any."""
        wording = self.wordings[at]
        line = wording.line
        if line.is_headline and not line.cites:
            return None
        if wording.is_label:
            self._return_to_subject()
            return None
        self._forget(at, wording)
        if line.cites:
            self._follow_link(at, wording)
            return None
        self._follow_wording(at, wording)
        return self._best_fit(wording.content) if wording.is_prose else None

    def note_report(self, at: int, source: int) -> None:
        """A sentence that reports a study keeps it in mind."""
        wording = self.wordings[at]
        self._turn_to(source, at, is_aside=self.is_in_passing(source))
        self.topics[source].hear(wording.content, wording.names)
        if source in self.subjects:
            self.is_subject_told |= wording.has(cues.NAMES_VENUE) or at >= OPENING

    def is_in_passing(self, source: int) -> bool:
        return source not in self.subjects and (self.is_aside or source != self.in_mind)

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
        self.topics[source].hear(wording.content, wording.names)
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
