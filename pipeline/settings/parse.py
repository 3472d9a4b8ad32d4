"""Parsers for the values that users give, whether in a flag, a settings file or a call."""

import logging
import math
import re
import secrets
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import NamedTuple, TypeGuard

import numpy as np

from minebank.engine.board import Logic, Technique
from minebank.engine.difficulty.patterns import PATTERNS, Pattern
from minebank.engine.errors import BadInputError, shown, text_of
from minebank.engine.grids.squares import Square

SEED_LIMIT = 2**53  # above this, JSON readers round
MAX_BBBV = MAX_MINES = 65535
MOST_DIGITS = 60
MOST_PER_START = 10**9
MOST_WORKERS = 1024

# Not `isprintable`, which is false for wide spaces, joiners, direction marks and new emoji.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")  # and line breaks

_TOO_LARGE = 10**MOST_DIGITS
_DASH = r"-|–|—|−|\.\."


class Span(NamedTuple):
    """The whole numbers from `low` to `high`, both included."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


class Interval(NamedTuple):
    """The real numbers from `low` to `high`, both included."""

    low: float
    high: float

    @property
    def hundredths(self) -> Span:
        return self._steps(100)

    @property
    def tenths(self) -> Span:
        return self._steps(10)

    def _steps(self, in_one: int) -> Span:
        """Return the whole numbers of steps that lie within. There may be none."""
        low, high = round(in_one * self.low), round(in_one * self.high)
        return Span(low + (low / in_one < self.low), high - (high / in_one > self.high))

    def __str__(self) -> str:
        ends = self[:1] if self.low == self.high else self
        return "-".join(np.format_float_positional(end, trim="-") for end in ends)


class Needs(NamedTuple):
    """The techniques from `low` to `high`, both included."""

    low: Technique
    high: Technique

    def __str__(self) -> str:
        return str(self.low) if self.high == Technique.COUNT else f"{self.low}-{self.high}"


def suggest(word: str, known: Iterable[str]) -> str:
    """Return advice for an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    close = get_close_matches(word.lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def parse_choice(what: str, value: object, known: Iterable[str]) -> str:
    """Return one of the known words, in either letter case."""
    known = list(known)
    word = text_of(value).strip().lower()
    if word not in known:
        raise BadInputError(f"unknown {what} {shown(text_of(value))}; {suggest(word, known)}")
    return word


def parse_whole(what: str, value: object, low: int, high: int) -> int:
    """Return a whole number from `low` to `high`."""
    number = _whole(value)
    if number is None:
        raise BadInputError(
            f"{what} must be a whole number from {low:,} to {high:,}, not {_shown(value)}"
        )
    if not low <= number <= high:
        raise BadInputError(f"{what} must be from {low:,} to {high:,}, not {number}")
    return number


class BadSeedError(BadInputError):
    """Its message shows the value, which a caller with a secret seed must not pass on."""


def parse_seed(value: object) -> int:
    try:
        return parse_whole("seed", value, 0, SEED_LIMIT - 1)
    except BadInputError as error:
        raise BadSeedError(str(error)) from None


def seed_or_drawn(given: object) -> int:
    """Return the seed that was given, or else a new one."""
    return secrets.randbelow(SEED_LIMIT) if given is None else parse_seed(given)


def show_drawn(seed: int, given: object) -> None:
    """Log a seed unless it was given, so that a run which then fails can be repeated."""
    if given is None:
        logging.getLogger(__name__).info("Drew the seed %d.", seed)


def shown_seed(given: object) -> int:
    """Return the seed that was given, or else draw one and show it."""
    show_drawn(seed := seed_or_drawn(given), given)
    return seed


def parse_workers(value: object) -> int | None:
    """None stands for all the cores."""
    return None if value is None else parse_whole("workers", value, 1, MOST_WORKERS)


def parse_seconds(what: str, value: object) -> float:
    """Return a finite number of seconds, zero or more."""
    try:
        seconds = math.nan if isinstance(value, bool) else float(str(value))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise BadInputError(f"{what} must be a number of seconds, not {_shown(value)}")
    return seconds


def parse_size(value: object) -> tuple[int, int]:
    """Return (width, height) from `30x16` or `[30, 16]`."""
    return _two("size", value, "[xX×*]", "WxH, such as 30x16")


def parse_square(value: object, what: str = "start") -> Square:
    """Return (x, y) from `15,8` or `[15, 8]`."""
    if type(value) is tuple and len(value) == 2:  # as from a game, at each deal
        x, y = value
        if type(x) is type(y) is int and abs(x) + abs(y) < _TOO_LARGE:
            return x, y
    text = value.strip("()[] ") if isinstance(value, str) else value
    return _two(what, text, ",", "X,Y, such as 15,8")


def parse_span(what: str, value: object, low: int, high: int) -> Span:
    """Return a span within `low` to `high`, from `80`, `50-80` or `[50, 80]`."""
    alone = _whole(value)
    ends = (alone, alone) if alone is not None else _two(what, value, _DASH, "N or LOW-HIGH")
    span = Span(*(parse_whole(what, end, low, high) for end in ends))
    if span.low > span.high:
        raise BadInputError(f"{what} {span} runs backwards; write {span.high}-{span.low}")
    return span


def parse_interval(what: str, value: object, low: float, high: float) -> Interval:
    """Return an interval within `low` to `high`, from `40-62.5`, `[40, 62.5]` or `62.5`."""
    parts = re.split(_DASH, value) if isinstance(value, str) else value
    ends = [_real(part) for part in (parts if _is_list(parts) else [parts])]
    if len(ends) not in (1, 2) or not all(low <= end <= high for end in ends):
        raise BadInputError(
            f"{what} must be LOW-HIGH, such as 40-62.5, from {low:,} to {high:,}, "
            f"not {_shown(value)}"
        )
    interval = Interval(ends[0], ends[-1])
    if interval.low > interval.high:
        raise BadInputError(f"{what} {interval} runs backwards; write {Interval(*sorted(ends))}")
    return interval


def parse_pattern(value: object) -> Pattern:
    """Return the pattern of this name, with any kind of dash."""
    name = re.sub(_DASH, "-", text_of(value))
    # Players also write 121 for 1-2-1.
    undashed = {each.replace("-", ""): each for each in PATTERNS}
    return PATTERNS[parse_choice("pattern", undashed.get(name.strip().lower(), name), PATTERNS)]


def parse_switch(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise BadInputError(f"{what} must be true or false, not {_shown(value)}")
    return bool(value)


def parse_logic(value: object) -> Logic:
    """Return the logic of this name, or the one that stops at the technique of this name."""
    known = {str(logic): logic for logic in Logic} | {str(logic.hardest): logic for logic in Logic}
    return known[parse_choice("logic", value, known)]


def parse_needs(value: object) -> Needs:
    """Return the techniques that `pair` (at least that) or `pair-search` names."""
    words = list(value) if isinstance(value, list | tuple) else re.split(_DASH, text_of(value))
    if len(words) not in (1, 2):
        raise BadInputError(
            f"needs must be a technique or two, as in pair-search, not {shown(value)}"
        )
    known = {str(logic.hardest): logic.hardest for logic in Logic}
    known |= {str(logic): logic.hardest for logic in Logic}  # a logic names its hardest technique
    ends = [known[parse_choice("technique", word, known)] for word in words]
    needs = Needs(ends[0], ends[1] if len(ends) == 2 else Technique.COUNT)
    if needs.low > needs.high:
        raise BadInputError(f"needs {needs} runs backwards; write {needs.high}-{needs.low}")
    return needs


def _whole(value: object) -> int | None:
    if isinstance(value, int | Integral) and not isinstance(value, bool):  # int is quicker to tell
        return int(value) if abs(int(value)) < _TOO_LARGE else None
    if isinstance(value, str) and re.fullmatch(rf"\s*[+-]?[0-9]{{1,{MOST_DIGITS}}}\s*", value):
        return int(value)
    return None


def _real(value: object) -> float:
    """Return a number as a float, and anything else as NaN, which is within no bounds."""
    if isinstance(value, bool) or not isinstance(value, Real | str):
        return math.nan
    try:
        return float(str(value)) + 0.0  # which makes -0.0 plain zero
    except ValueError:
        return math.nan


def _two(what: str, value: object, separator: str, form: str) -> tuple[int, int]:
    parts = re.split(separator, value) if isinstance(value, str) else value
    numbers = [_whole(part) for part in parts] if _is_list(parts) else []
    match numbers:
        case [int(first), int(second)]:
            return first, second
    raise BadInputError(f"{what} must be {form}, not {_shown(value)}")


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else shown(value)
