"""What a user says about how to read: the choice between two readings, and a bank for ids."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.parsed_board import shorten

_WORDS = ("one-board", "several-boards", "x-y", "row-column", "padding", "row-ends", "grid", "hex")
_WITH_VALUE = re.compile(r"(?:mine|safe)=[^s\s]|safe=blank|key=.+")


class TwoReadingsError(BadInputError):
    """A file that may mean either of two things."""


@dataclass(frozen=True)
class Choices:
    """`read_as` is None for a caller that takes no such option, so that advice stays possible."""

    read_as: frozenset[str] | None = None
    bank: str | os.PathLike[str] | None = None

    def __contains__(self, word: str) -> bool:
        return word in (self.read_as or ())

    def values(self, name: str) -> set[str]:
        """Return what follows `name=` in each choice."""
        pairs = (word.partition("=") for word in self.read_as or ())
        return {value for key, _, value in pairs if key == name}

    def marks_for(self, meaning: str) -> set[str]:
        """Return the marks that were given this meaning, in capitals. A blank is a space."""
        return {" " if mark == "blank" else mark.upper() for mark in self.values(meaning)}

    @property
    def marks(self) -> str:
        """All the marks that were given a meaning."""
        return "".join(self.marks_for("mine") | self.marks_for("safe"))

    def refusal(self, problem: str, *words: str) -> TwoReadingsError:
        """Return the error that offers these choices."""
        offers = " or ".join(option("read_as", word) for word in words)
        where = ", which audit and import take" if self.read_as is None else ""
        return TwoReadingsError(f"{problem}; choose with {offers}{where}")


NO_CHOICES = Choices()


def parse_choices(
    read_as: str | Iterable[str] | None, bank: str | os.PathLike[str] | None = None
) -> Choices:
    if read_as is None and bank is None:
        return NO_CHOICES
    given = [read_as] if isinstance(read_as, str) else read_as or ()
    words = frozenset(str(word).strip().lower() for word in given)
    for word in words:
        if word not in _WORDS and not _WITH_VALUE.fullmatch(word):
            raise BadInputError(
                f"unknown {option('read_as')} {shorten(word)!r}; choose from mine=MARK, "
                f"safe=MARK, safe=blank, key=NAME, {', '.join(_WORDS)}"
            )
    choices = Choices(words, bank)
    opposed = [("one-board", "several-boards"), ("x-y", "row-column"), ("grid", "hex")]
    opposed += [(f"mine={mark}", f"safe={mark}") for mark in choices.values("mine")]
    for one, other in [*opposed, ("padding", "safe=blank"), ("padding", "row-ends")]:
        if one in words and other in words:
            raise BadInputError(f"{option('read_as')} takes {one} or {other}, not both")
    return choices
