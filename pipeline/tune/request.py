"""What `tune` is asked to measure. Nothing here imports numba, so bad input is refused at once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings

_MOST_MINES = 65535
_USUAL_DENSITY = 0.17  # where a search begins
_PEAK_DENSITY = 0.42  # where it ends: by here, more mines no longer raise 3BV


@dataclass(frozen=True)
class Request:
    settings: Settings  # with one of the mine counts, and one of the logics
    mines: range  # to sweep; with a target, empty if none were named
    logics: tuple[Logic, ...]
    target: int | None = None
    bounds: parse.Span | None = None  # of a search's mine counts

    def settings_for(self, mines: int, logic: Logic) -> Settings:
        return replace(self.settings, mines=mines, logic=logic)


def parse_request(source: str | None, flags: Mapping[str, Any], target: str | None) -> Request:
    """Read the flags that were given. `mines` may be a range, and `logic` a list."""
    flags = dict(flags)
    logics: tuple[Logic, ...] = ()
    if "logic" in flags:
        logics = tuple(dict.fromkeys(map(parse.parse_logic, flags["logic"].split(","))))
        flags["logic"] = logics[0]
    wanted = None if target is None else parse.parse_whole("target-3bv", target, 1, parse.MAX_BBBV)
    span, mines = _parse_mines(flags["mines"]) if "mines" in flags else (None, range(0))
    if span:
        flags["mines"] = mines[-1]
    elif wanted and "size" in flags:
        width, height = parse.parse_size(flags["size"])
        flags["mines"] = min(max(round(_USUAL_DENSITY * width * height), 1), _MOST_MINES)
    settings = load_settings(source, **flags)
    if not wanted:
        mines = mines or range(settings.mines, settings.mines + 1)
    request = Request(settings, mines, logics or (settings.logic,), wanted)
    for logic in request.logics:
        for count in mines or [settings.mines]:
            request.settings_for(count, logic)
    if not wanted:
        return request
    if not span or span.low == span.high:
        peak = round(_PEAK_DENSITY * settings.width * settings.height)
        span = parse.Span(1, max(peak, settings.mines))
    # With no step, the range only bounds the search.
    return replace(request, bounds=span, mines=mines if mines.step > 1 else range(0))


def _parse_mines(text: str) -> tuple[parse.Span, range]:
    ends, colon, step = text.partition(":")
    try:
        span = parse.parse_span("mines", ends, 1, _MOST_MINES)
        stride = parse.parse_whole("the step of mines", step, 1, _MOST_MINES) if colon else 1
    except BadInputError as error:
        raise BadInputError(f"{error}; a sweep looks like --mines 80-120:10") from error
    return span, range(span.low, span.high + 1, stride)
