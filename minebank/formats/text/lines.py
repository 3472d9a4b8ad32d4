"""A text as numbered lines, which can be gone through again without being held."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from minebank.engine.errors import BadInputError

LINE_LIMIT = 2**20  # characters, which the largest board stays under; JSON has no limit
# Only so much is searched for the format, so that a huge file of something else is refused quickly.
HEAD_LINES, HEAD_WIDTH = 1000, 2000

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\xad]")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around what was copied from a chat


class Line(NamedTuple):
    """A line of a file. `text` is `raw` without the space around it."""

    number: int
    text: str
    source: str  # empty for a row of a JSON matrix
    raw: str
    gap: int = 0  # empty lines above it

    @property
    def origin(self) -> str:
        return f"{self.source}, line {self.number}" if self.source else f"row {self.number}"

    @property
    def is_blank(self) -> bool:
        """Whether it holds only spaces and a spreadsheet's empty cells."""
        return not self.text.strip(',;"\t ')


class Lines:
    """The lines that are not empty. One of spaces or empty cells may be a grid's row."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = tidy(text), source

    def __iter__(self) -> Iterator[Line]:
        number, end = 0, -1
        for match in re.finditer(".+", self.text):
            gap, end = match.start() - end - 1, match.end()
            number += gap + 1
            line = Line(number, match[0].strip(), self.source, match[0], gap)
            if len(line.raw) > LINE_LIMIT:
                raise BadInputError(
                    f"{line.origin}: this is past the limit of {LINE_LIMIT:,} characters"
                )
            yield line

    @cached_property
    def head(self) -> list[Line]:
        """The lines that tell the format."""
        top = islice((line for line in self if not line.is_blank), HEAD_LINES)
        return [one._replace(text=one.text[:HEAD_WIDTH], raw=one.raw[:HEAD_WIDTH]) for one in top]


def tidy(text: str) -> str:
    """Undo a word processor's ellipses and no-break spaces, and a chat's fences."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return _FENCE.sub("", text) if "```" in text else text
