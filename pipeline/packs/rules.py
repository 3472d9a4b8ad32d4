"""What a chapter or a weekday asks of its boards, read from one table of a plan."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from minebank.engine.difficulty.patterns import RUNS, Pattern
from minebank.engine.errors import BadInputError, MinebankError
from minebank.engine.options import options_spelt
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.flags import as_key
from minebank.pipeline.settings.loading import load_settings, parse_table, setting_keys
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import Span

_SHARES = {"max_opened": Fraction(60, 100), "max_before_stall": Fraction(80, 100)}
RULE_KEYS = (*setting_keys(), *_SHARES, "offers")


@dataclass(frozen=True)
class Rules:
    """The two shares are of the safe squares, and keep dull boards out."""

    title: str  # how a message names the table, such as `chapter 3 ("Walls")`
    settings: Settings  # with the fewest mines
    mines: Span
    max_opened: Fraction
    max_before_stall: Fraction
    offers: Pattern | None

    @property
    def lesson(self) -> str | None:
        """The pattern that its boards teach, as a level's label."""
        return None if (pattern := self.settings.filters.teaches) is None else str(pattern)

    def with_mines(self, mines: int) -> Settings:
        return replace(self.settings, mines=mines)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Begin the message of any error with where it arose. Its options are the keys of a plan."""
    try:
        with options_spelt(as_key):
            yield
    except MinebankError as error:
        raise type(error)(f"{place}: {error}") from None


def read_rules(title: str, table: Mapping[str, Any]) -> Rules:
    """Read a table of plain RULE_KEYS. As in a settings file, the default preset fills the gaps."""
    values = read_values(table)
    given = {key: value for key, value in table.items() if key not in (*_SHARES, "offers")}
    default = values["like"]["like"] if "like" in values else load_settings()
    mines = values.get("mines") or Span(default.mines, default.mines)
    if (offers := values.get("offers")) is not None and "logic" not in given:
        given["logic"] = "count" if offers == Pattern.COUNT else None
    # The most mines come first, so that a message about too many shows the number as written.
    settings = replace(load_settings(None, **given | {"mines": mines.high}), mines=mines.low)
    if offers is not None:
        _check_offers(offers, settings)
    shares = {key: values.get(key, default) for key, default in _SHARES.items()}
    if (opened := settings.filters.opened) and opened.low > 100 * shares["max_opened"]:
        raise BadInputError(
            f"key opened: max_opened keeps out all that open over {float(shares['max_opened']):.0%}"
            f'; write max_opened = "{min(opened.high, 100):g}%"'
        )
    return Rules(title, settings, mines, offers=offers, **shares)


def read_values(table: Mapping[str, Any]) -> dict[str, Any]:
    """Read each value, or refuse it. The table need not be whole."""
    values: dict[str, Any] = {}
    for key, value in table.items():
        with naming(f"key {key}"):
            values[key] = _read_value(key, value)
    return values


def _read_value(key: str, value: object) -> object:
    if key in _SHARES:
        return _parse_share(value)
    if key == "offers":
        return parse.parse_pattern(value)
    if key == "mines":
        return parse.parse_span(key, value, 1, parse.MAX_MINES)
    return parse_table({key: value})


def _parse_share(value: object) -> Fraction:
    """Read `"60%"`, `60` or `0.6`."""
    if match := re.fullmatch(r"\s*([0-9]{0,3}\.?[0-9]{1,9})\s*(%?)\s*", str(value)):
        number = Fraction(match[1])
        share = number / 100 if match[2] or number > 1 else number
        if 0 < share <= 1:
            return share
    raise BadInputError(f'write a share up to 100%, such as "60%", not {str(value)[:40]!r}')


def _check_offers(pattern: Pattern, settings: Settings) -> None:
    if pattern == Pattern.SINGLE:
        raise BadInputError("key offers: no stall offers single; write tier = 1")
    if pattern in RUNS and (kind := settings.grid.kind) != "square":
        raise BadInputError(f"key offers: {pattern} exists on the square grid alone, not on {kind}")
    if pattern.tier > settings.filters.tiers.high or pattern.technique > settings.techniques.high:
        raise BadInputError(
            f"key offers: {pattern} is of tier {pattern.tier} and needs {pattern.technique}, "
            "which the filters or the logic rule out"
        )
