"""What a user says about how to read: marks, keys and lines, the grid, and a bank for ids."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import DIGITS
from minebank.engine.options import option
from minebank.formats.parsed_board import TwoReadingsError, shorten
from minebank.formats.stated_grid import UNSTATED, GridKind, Shape, StatedGrid
from minebank.formats.tables.names import FIELDS, field_name

LONGEST_MARK = 3  # characters
GAP = "~"  # stands for a gap once a row is read, since a space has other meanings

_MEANINGS = {"mine": "*", "safe": ".", "hidden": "?", "flag": "F", "gap": GAP}  # and usual marks
_NAMED = (*FIELDS, "size")
_WORDS = ["one-board", "several-boards", "x-y", "row-column", "padding", "row-ends"]
_WORDS += ["grid", "hex", "puzzle", "dash-rows", "dash-borders"]
_WITH_VALUE = re.compile(
    rf"(?:{'|'.join(_MEANINGS)})=(?!s$)\S{{1,{LONGEST_MARK}}}|(?:safe|hidden|gap)=blank"
    rf"|skip=[1-9][0-9]{{0,8}}|(?:key|ignore|{'|'.join(_NAMED)})=.+"
)
_OPPOSED = [("one-board", "several-boards"), ("x-y", "row-column"), ("grid", "hex")]
_OPPOSED += [("dash-rows", "dash-borders")]
_OPPOSED += [("padding", word) for word in ("safe=blank", "hidden=blank", "gap=blank", "row-ends")]


@dataclass(frozen=True)
class Choices:
    """`read_as` is None for a caller that takes no such option, so that advice stays possible."""

    read_as: frozenset[str] | None = None
    bank: str | os.PathLike[str] | None = None
    is_trial: bool = False  # of advice, which the user has not taken yet
    grid: StatedGrid = UNSTATED
    warned: set[str] | None = field(default=None, compare=False)  # of a text that is read twice

    def __contains__(self, word: str) -> bool:
        return word in (self.read_as or ())

    def values(self, name: str) -> set[str]:
        """Return what follows `name=` in each choice."""
        pairs = (word.partition("=") for word in self.read_as or ())
        return {value for key, _, value in pairs if key == name}

    def marks_for(self, meaning: str) -> set[str]:
        """Return the marks that were given this meaning, in capitals. A blank is a space."""
        marks = (" " if mark == "blank" else mark.upper() for mark in self.values(meaning))
        return {mark if len(mark) == 1 else _MEANINGS[meaning] for mark in marks}

    @cached_property
    def long_marks(self) -> dict[str, str]:
        """The usual mark that stands in for each of several characters, such as -2."""
        return {
            mark: usual
            for meaning, usual in _MEANINGS.items()
            for mark in self.values(meaning)
            if 1 < len(mark) <= LONGEST_MARK
        }

    @cached_property
    def marks(self) -> str:
        """All the marks that were given a meaning."""
        return "".join(mark for meaning in _MEANINGS for mark in self.marks_for(meaning))

    @cached_property
    def digits(self) -> str:
        """The marks of the numbers that the grid can show, in capitals."""
        return DIGITS[: max(self.grid.most_neighbours, 8) + 1].upper()

    def stating(self, grid: StatedGrid) -> Self:
        """Add what a file says of its grid."""
        return self if grid is UNSTATED else replace(self, grid=grid.under(self.grid))

    def field_name(self, key: str) -> str:
        """Return a key or a heading as minebank spells it, or the field that it stands for."""
        name = field_name(key)
        return self._renamed.get(name, name)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        named = {field_name(key): name for name in _NAMED for key in self.values(name)}
        put_aside = {*map(field_name, self.values("ignore")), *named.values()}
        return {name: f"({name})" for name in put_aside} | named

    def trying(self, word: str) -> Self:
        return replace(self, read_as=(self.read_as or frozenset()) | {word}, is_trial=True)

    def warn(self, message: str) -> None:
        warned = set() if self.warned is None else self.warned
        if not (self.is_trial or message in warned):
            warned.add(message)
            logging.getLogger(__name__).warning("Warning: %s.", message)

    def warn_of(self, doubt: TwoReadingsError, reading: str) -> None:
        """Say which of a file's two readings is taken, and how to choose."""
        offers = " or ".join(option("read_as", word) for word in doubt.offers)
        self.warn(f"{doubt}; choose with {offers}. It is read as {reading}")


NO_CHOICES = Choices()


def parse_choices(
    read_as: str | Iterable[str] | None,
    bank: str | os.PathLike[str] | None = None,
    *,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
) -> Choices:
    stated = StatedGrid.by_options(grid, wrap, shape)
    if read_as is None and bank is None:
        return Choices(grid=stated)
    given = [read_as] if isinstance(read_as, str) else read_as or ()
    words = frozenset(str(word).strip().lower() for word in given)
    meant: dict[str, str] = {}  # a mark or a key has one meaning, and a field one key
    clashes = [pair for pair in _OPPOSED if words.issuperset(pair)]
    for word in sorted(words):
        if word not in _WORDS and not _WITH_VALUE.fullmatch(word):
            raise BadInputError(
                f"unknown {option('read_as')} {shorten(word)!r}; choose from "
                f"{', '.join(f'{each}=MARK' for each in _MEANINGS)}, safe=blank, hidden=blank, "
                "gap=blank, skip=LINE, "
                f"{', '.join(f'{each}=KEY' for each in (*_NAMED, 'ignore', 'key'))}, "
                f"{', '.join(_WORDS)}"
            )
        name, _, value = word.partition("=")
        about = (
            [f"mark {value}"] if name in _MEANINGS else [f"key {value}", name] * (name in _NAMED)
        )
        clashes += [(meant[each], word) for each in about if meant.setdefault(each, word) != word]
    for one, other in clashes:
        raise BadInputError(f"{option('read_as')} takes {one} or {other}, not both")
    return Choices(words, bank, grid=stated)
