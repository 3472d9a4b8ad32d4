"""A text as numbered lines, which can be gone through again without being held."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, chain, islice, pairwise, takewhile
from typing import NamedTuple

from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import LONGEST_MARK, NO_CHOICES, Choices
from minebank.formats.parsed_board import ReadingError, tidy

LINE_LIMIT = 2**20  # characters, which the largest board stays under; JSON has no limit
# Only so much is searched for the format, so that a huge file of something else is refused quickly.
HEAD_LINES, HEAD_WIDTH = 1000, 2000

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around what was copied from a chat
# More blank lines than a grid has rows, as a spreadsheet may write a million of, count as empty.
_LINE = re.compile(rf'(?:[ \t\xa0,;"]++\n++){{{2 * MAX_SIDE},}}+|\n++|(.+)')
CELL = re.compile(r"""[^\s,;|"'\[\]]+""")


def without_fences(text: str) -> str:
    return _FENCE.sub("", text) if "```" in text else text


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

    def fault(self, problem: str, mark: str = "") -> ReadingError:
        """Return the refusal of this line, or of one mark in it."""
        line = self.number if self.source else 0
        is_mark = len(mark) <= LONGEST_MARK and " " not in mark
        return ReadingError(f"{self.origin}: {problem}", line=line, mark=mark * is_mark)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Make any bad input a fault of this line."""
        try:
            yield
        except BadInputError as error:
            raise self.fault(str(error)) from error


class Lines:
    """The lines that are not empty, tidied. One of spaces or empty cells may be a grid's row.

    `text` is as it was typed, but for a chat's fences and the lines that the user skips.
    """

    def __init__(self, text: str, source: str, choices: Choices = NO_CHOICES) -> None:
        self.source, self._skipped = source, set(map(int, choices.values("skip")))
        self._lines_above = 0
        self._long_marks = choices.long_marks
        if self._skipped:
            parts = enumerate(text.split("\n", max(self._skipped)), 1)
            text = "\n".join("" if number in self._skipped else part for number, part in parts)
        self.text = without_fences(text)

    def __iter__(self) -> Iterator[Line]:
        number, end = self._lines_above, -1
        for match in _LINE.finditer(self.text):
            if not match[1]:
                continue
            gap, end = self.text.count("\n", end + 1, match.start()), match.end()
            number += gap + 1
            if gap:
                gap -= sum(number - gap <= each < number for each in self._skipped)
            if end - match.start() > LINE_LIMIT:
                problem = f"this is past the limit of {LINE_LIMIT:,} characters"
                raise BadInputError(f"{self.source}, line {number}: {problem}")
            raw = self._with_short_marks(tidy(match[0]))
            yield Line(number, raw.strip(), self.source, raw, gap)

    def cut_before(self, pattern: re.Pattern[str]) -> Iterator["Lines"]:
        """Yield what is above the first match, and then the lines from each match to the next."""
        above = self._lines_above
        cuts = (match.start() for match in pattern.finditer(self.text))
        for begin, end in pairwise(chain([0], cuts, [len(self.text)])):
            yield self if end - begin == len(self.text) else self._part(self.text[begin:end], above)
            above += self.text.count("\n", begin, end)

    def between(self, above: int, last: int | None) -> "Lines":
        """Return the lines after the one of this number, as far as the last."""
        end = None if last is None else last - self._lines_above
        return self._part("\n".join(self.text.split("\n")[above - self._lines_above : end]), above)

    def _part(self, text: str, above: int) -> "Lines":
        part = Lines(text, self.source)
        part._lines_above, part._skipped, part._long_marks = above, self._skipped, self._long_marks
        return part

    def _with_short_marks(self, raw: str) -> str:
        """Put in the usual marks, if that makes the line a row. A remark keeps its words."""
        if not self._long_marks:
            return raw
        short = CELL.sub(lambda cell: self._long_marks.get(cell[0].lower(), cell[0]), raw)
        return short if all(len(mark) == 1 or mark == "-1" for mark in CELL.findall(short)) else raw

    @property
    def has_empty_end(self) -> bool:
        return any(line.gap for line in islice(self, 1)) or self.ends_in_a_gap

    @cached_property
    def ends_in_a_gap(self) -> bool:
        return self.text.count("\n", len(self.text.rstrip())) > 1

    @cached_property
    def blank_numbers(self) -> frozenset[int]:
        """The lines that are blank, but not empty."""
        return frozenset(line.number for line in self if line.is_blank)

    @cached_property
    def top(self) -> list[Line]:
        """The lines that show a file's habits."""
        sizes = accumulate(len(line.raw) for line in self)
        fitting = takewhile(lambda size: size <= LINE_LIMIT, islice(sizes, HEAD_LINES))
        return [line for _, line in zip(fitting, self, strict=False)]

    @cached_property
    def head(self) -> list[Line]:
        """The lines that tell the format."""
        top = islice((line for line in self if not line.is_blank), HEAD_LINES)
        return [one._replace(text=one.text[:HEAD_WIDTH], raw=one.raw[:HEAD_WIDTH]) for one in top]
