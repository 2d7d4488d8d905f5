"""A file's text, read a piece at a time and as often as needed, so that memory stays flat."""

import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from corpus.decoding import decoded_pieces, encoding_of
from corpus.files.archives import Member

START_LENGTH = 20_000


class Text:
    """What `decode_text` would give. A file that is not text is refused at once."""

    def __init__(self, member: Member) -> None:
        self.name, self._member = member.name, member
        self._encoding = encoding_of(member.chunks, member.name)

    def pieces(self) -> Iterator[str]:
        return decoded_pieces(self._member.chunks(), self._encoding, self.name)

    @cached_property
    def start(self) -> str:
        """Enough to tell the format by."""
        return "".join(islice(chain.from_iterable(self.pieces()), START_LENGTH))

    def lines(self, *, whole: bool = True) -> Iterator[str]:
        """Each with its own line end. Unless `whole`, a very long one comes in parts."""
        unfinished: list[str] = []
        for piece in self.pieces():
            unfinished.append(piece)
            if "\n" in piece or "\r" in piece:
                # The last may go on in the next piece, if only with the second half of a CRLF.
                *lines, last = io.StringIO("".join(unfinished), newline="")
                yield from lines
                unfinished = [last]
            elif not whole and len(piece) > START_LENGTH:
                yield from io.StringIO("".join(unfinished), newline="")
                unfinished = []
        yield from io.StringIO("".join(unfinished), newline="")
