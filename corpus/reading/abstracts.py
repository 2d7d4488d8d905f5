import re
from collections.abc import Iterable

from corpus import limits
from corpus.drafts import PassageDraft
from corpus.reading.sentences import split_sentences
from corpus.text import one_line, plain_line_ends, visible
from jobs.errors import UserError

_LABEL_WORD = (
    r"(?:abstract|summary|background|introduction|context|importance|rationale|objectives?|aims?"
    r"|purpose|hypothesis|study|design|settings?|participants|patients|subjects|materials?|methods?"
    r"|methodology|interventions?|exposures?|main|outcomes?|measures?|measurements?|results?"
    r"|findings|principal|key|discussion|conclusions?|relevance|interpretation|significance"
    r"|implications|limitations?|funding|trial|registration|data|sources|selection|extraction"
    r"|synthesis)"
)
_LABEL = rf"{_LABEL_WORD}(?:(?:,? and |, | & |/| ){_LABEL_WORD}){{0,5}}"
_LABEL_LINE = re.compile(rf"^[ \t]*({_LABEL})[ \t]*:?[ \t]*$", re.IGNORECASE | re.MULTILINE)
_LABEL_PREFIX = re.compile(
    rf"(?=[A-Z])((?i:{_LABEL}))(?: ?:\s*|\.$|(?<=[A-Z]{{3}}) (?=[A-Z][a-z ]))"
)
_LABEL_NUMBER = re.compile(rf"\(\d\) (?={_LABEL}:)", re.IGNORECASE)


def abstract_passages(text: str) -> tuple[PassageDraft, ...]:
    """The sentences of an abstract given as plain text. `RESULTS:` becomes their section."""
    check_abstract_length(len(text))
    return section_passages([("", text)])


def check_abstract_length(characters: int) -> None:
    if characters > limits.MAX_ABSTRACT_CHARACTERS:
        raise UserError(
            f"The abstract is longer than the limit of {limits.MAX_ABSTRACT_CHARACTERS:,} "
            "characters. Give the abstract alone, not the whole paper."
        )


def section_passages(sections: Iterable[tuple[str, str]]) -> tuple[PassageDraft, ...]:
    """The sentences of an abstract given as (label, text) pairs."""
    passages = []
    for section, raw in sections:
        text = _LABEL_LINE.sub(_as_prefix, _LABEL_NUMBER.sub("", plain_line_ends(visible(raw))))
        for start, end in split_sentences(text):
            sentence = one_line(text[start:end])
            while label := _LABEL_PREFIX.match(sentence):
                section, sentence = label[1], sentence[label.end() :]
            if sentence:
                is_title = section.lower() in ("abstract", "unlabelled")
                passages.append(PassageDraft(sentence, "" if is_title else one_line(section)))
    return tuple(passages)


def _as_prefix(line: re.Match[str]) -> str:
    return f"\n\n{line[1]}:" if line[1][0].isupper() else line[0]
