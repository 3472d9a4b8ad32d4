"""What `tune` is asked to measure. Nothing here imports LLVM, so bad input is refused at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Unpack

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.keywords import SharedOptions
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.shape import parse_shape
from minebank.pipeline.tune.target import AIMS, BBBV, Target

_MOST_MINES = 65535
_HIGHEST_TARGET = 1_000_000
_USUAL_DENSITY = 0.17  # where a search begins
_PEAK_DENSITY = 0.42  # where it ends: by here, more mines no longer raise 3BV


@dataclass(frozen=True)
class Request:
    settings: Settings  # with one of the mine counts, and one of the logics
    mines: range  # to sweep; with a target, empty if none were named
    logics: tuple[Logic, ...]
    target: Target | None = None
    bounds: parse.Span | None = None  # of a search's mine counts
    pace: Pace = field(default_factory=Pace)

    def settings_for(self, mines: int, logic: Logic) -> Settings:
        return replace(self.settings, mines=mines, logic=logic)


def make_request(
    source: str | None = None,
    mines: int | tuple[int, int] | range | None = None,
    logic: str | Sequence[str] | None = None,
    target: Target | None = None,
    starts: Sequence[Square] | None = None,
    **options: Unpack[SharedOptions],
) -> Request:
    """Check what is asked, with each of its mine counts and logics."""
    named = [logic] if isinstance(logic, str) else logic or ()
    logics = tuple(dict.fromkeys(map(parse.parse_logic, named)))
    span, counts = (None, range(0)) if mines is None else _mine_counts(mines)
    most = counts[-1] if counts else None
    if not span and target and not options.get("like") and (cells := _cells_given(options)):
        most = min(max(round(_USUAL_DENSITY * cells), 1), _MOST_MINES)
    first = logics[0] if logics else None
    settings = load_settings(source, mines=most, logic=first, starts=starts, **options)
    if target and settings.filters.like:
        raise BadInputError(
            f"{option('like')} fixes the mines, so there is nothing to search for; "
            f"leave out {option(target.aim.option)}"
        )
    if not target:
        counts = counts or range(settings.mines, settings.mines + 1)
    request = Request(settings, counts, logics or (settings.logic,), target)
    for each in request.logics:
        for count in counts or [settings.mines]:
            request.settings_for(count, each)
    if not target:
        return request
    if not span or span.low == span.high:
        peak = round(_PEAK_DENSITY * settings.grid.cell_count)
        span = parse.Span(1, max(peak, settings.mines))
    # With no step, the range only bounds the search.
    return replace(request, bounds=span, mines=counts if counts.step > 1 else range(0))


def parse_target(**values: object) -> Target | None:
    """Return the one target among values named by their aim's key, if there is any."""
    aims = [aim for aim in AIMS if values.get(aim.key) is not None]
    if len(aims) > 1:
        both = " and ".join(option(aim.option) for aim in aims)
        raise BadInputError(f"a mine count can meet one target, so choose between {both}")
    if not aims:
        return None
    aim, value = aims[0], values[aims[0].key]
    if aim == BBBV:
        return Target(aim, parse.parse_whole("target-3bv", value, 1, parse.MAX_BBBV))
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or value <= 0
        or not value <= _HIGHEST_TARGET
    ):
        raise BadInputError(
            f"{option(aim.option)} must be a number above 0 and up to {_HIGHEST_TARGET:,}, "
            f"not {shown(value)}"
        )
    return Target(aim, float(value))


def parse_sweep(text: str) -> range:
    """Return the mine counts that `99`, `80-120` or `80-120:10` names."""
    ends, colon, step = text.partition(":")
    try:
        span = parse.parse_span("mines", ends, 1, _MOST_MINES)
        stride = parse.parse_whole("the step of mines", step, 1, _MOST_MINES) if colon else 1
    except BadInputError as error:
        raise BadInputError(f"{error}; a sweep looks like 80-120:10") from error
    return range(span.low, span.high + 1, stride)


def _cells_given(options: SharedOptions) -> int:
    """Count the cells, if the options give the size. A preset's mines may not fit in them."""
    if isinstance(grid := options.get("grid"), Grid):
        return grid.cell_count
    if (drawing := options.get("shape")) is not None:
        shape = parse_shape(drawing)
        options["shape"] = str(shape)  # a pipe can be read only once
        return math.prod(shape.size) - len(shape.gaps)
    return math.prod(parse.parse_size(size)) if (size := options.get("size")) else 0


def _mine_counts(mines: int | tuple[int, int] | range) -> tuple[parse.Span, range]:
    """Return the bounds of a search, and the counts of a sweep."""
    ends, step = (
        ((mines.start, mines.stop - 1), mines.step) if isinstance(mines, range) else (mines, 1)
    )
    stride = parse.parse_whole("the step of mines", step, 1, _MOST_MINES)
    span = parse.parse_span("mines", ends, 1, _MOST_MINES)
    return span, range(span.low, span.high + 1, stride)
