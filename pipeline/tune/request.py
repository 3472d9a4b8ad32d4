"""What `tune` is asked to measure. Nothing here imports numba, so bad input is refused at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from minebank.engine.board import Logic, Square
from minebank.engine.errors import BadInputError
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.keywords import SharedOptions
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


def make_request(
    source: str | None = None,
    mines: int | tuple[int, int] | range | None = None,
    logic: str | Sequence[str] | None = None,
    target: int | None = None,
    starts: Sequence[Square] | None = None,
    **options: Unpack[SharedOptions],
) -> Request:
    """Check what is asked, with each of its mine counts and logics."""
    named = [logic] if isinstance(logic, str) else logic or ()
    logics = tuple(dict.fromkeys(map(parse.parse_logic, named)))
    wanted = None if target is None else parse.parse_whole("target-3bv", target, 1, parse.MAX_BBBV)
    span, counts = (None, range(0)) if mines is None else _mine_counts(mines)
    most = counts[-1] if counts else None
    if not span and wanted and (size := options.get("size")):
        width, height = parse.parse_size(size)
        most = min(max(round(_USUAL_DENSITY * width * height), 1), _MOST_MINES)
    first = logics[0] if logics else None
    settings = load_settings(source, mines=most, logic=first, starts=starts, **options)
    if not wanted:
        counts = counts or range(settings.mines, settings.mines + 1)
    request = Request(settings, counts, logics or (settings.logic,), wanted)
    for each in request.logics:
        for count in counts or [settings.mines]:
            request.settings_for(count, each)
    if not wanted:
        return request
    if not span or span.low == span.high:
        peak = round(_PEAK_DENSITY * settings.width * settings.height)
        span = parse.Span(1, max(peak, settings.mines))
    # With no step, the range only bounds the search.
    return replace(request, bounds=span, mines=counts if counts.step > 1 else range(0))


def parse_sweep(text: str) -> range:
    """Return the mine counts that `99`, `80-120` or `80-120:10` names."""
    ends, colon, step = text.partition(":")
    try:
        span = parse.parse_span("mines", ends, 1, _MOST_MINES)
        stride = parse.parse_whole("the step of mines", step, 1, _MOST_MINES) if colon else 1
    except BadInputError as error:
        raise BadInputError(f"{error}; a sweep looks like 80-120:10") from error
    return range(span.low, span.high + 1, stride)


def _mine_counts(mines: int | tuple[int, int] | range) -> tuple[parse.Span, range]:
    """Return the bounds of a search, and the counts of a sweep."""
    ends, step = (
        ((mines.start, mines.stop - 1), mines.step) if isinstance(mines, range) else (mines, 1)
    )
    stride = parse.parse_whole("the step of mines", step, 1, _MOST_MINES)
    span = parse.parse_span("mines", ends, 1, _MOST_MINES)
    return span, range(span.low, span.high + 1, stride)
