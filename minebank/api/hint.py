"""What can be deduced in a half-played position. The solver loads once it has been read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from minebank.api.arguments import PathLike, ReadAs, file_out
from minebank.describe.position import PositionHints, position_svg, with_odds
from minebank.engine.board import Technique
from minebank.engine.drawing import FLAG, FOUND_MINE, FOUND_SAFE, Drawing
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grids.squares import MAX_SIDE, Square, squares_of
from minebank.engine.hints import Hint, find_hint, square_text
from minebank.engine.options import option
from minebank.formats.choices import parse_choices
from minebank.formats.stated_grid import GridKind, Shape
from minebank.formats.text.positions import ParsedPosition, read_position
from minebank.pipeline.number_text import counted
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.settings.grids import grid_files
from minebank.pipeline.settings.parse import parse_whole

_MOST_NAMED = 20  # clues
_ROUNDING = 1e-11  # odds that differ by less than this share are equal


def hint(
    position: PathLike | Sequence[str],
    *,
    mines: int | None = None,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
    read_as: ReadAs = None,
    odds: bool = False,
    out: PathLike | None = None,
    force: bool = False,
) -> PositionHints:
    """Say what can be deduced in a position, as `minebank hint` does. Flags prove nothing.

    `position` is a file, the text of one, or a list of rows such as `Game.rows`. `mines` is the
    board's total, flagged ones included. `read_as` says what marks and lines mean, as in
    `["hidden=-", "skip=1"]`. `odds` needs the total. `out` names an SVG file to draw in.
    `grid`, `wrap` and `shape` give the position's grid. `grid` may be a board's own.
    """
    on = {"grid": grid, "wrap": wrap, "shape": shape}
    return hints_and_drawing(position, mines, read_as, odds, out, force, **on)[0]


def hints_and_drawing(
    position: PathLike | Sequence[str],
    mines: int | str | None,
    read_as: ReadAs,
    odds: bool,
    out: PathLike | None,
    force: bool,
    **on: Any,
) -> tuple[PositionHints, Drawing]:
    inputs = [position, *grid_files(on)]
    target = None if out is None else file_out(out, "position.svg", inputs, force)
    found = read_position(position, parse_choices(read_as or (), **on))
    total = _total(found, mines)
    if odds and total is None:
        raise BadInputError(
            f"{found.origin}: odds need the board's total of mines; give {option('mines', 99)} "
            "or whatever it is"
        )
    hints, drawing = _deduce(found, total)
    if odds and not hints.may_be_more:
        with suppress(TooHardError):  # as with hints, what is sure is still told
            hints = _weigh(found, hints)
            drawing = with_odds(drawing, hints.odds or [], hints.safest)
    if target:
        with write_whole(target) as file:
            file.write(position_svg(hints, drawing, odds).encode())
    return hints, drawing


def _weigh(found: ParsedPosition, hints: PositionHints) -> PositionHints:
    from minebank.engine.player.odds import odds_as_rows

    rows = odds_as_rows(found.grid, found.shown, hints.mine_count or 0)
    risks = np.nan_to_num(np.array(rows, float), nan=1)
    safest = squares_of((risks <= risks.min() * (1 + _ROUNDING)) & (risks < 1))
    return replace(hints, odds=rows, safest=safest[0] if safest else None)


def _deduce(found: ParsedPosition, total: int | None) -> tuple[PositionHints, Drawing]:
    try:
        (settled, step), may_be_more = _settle(found, total, partly=False), False
    except TooHardError:
        (settled, step), may_be_more = _settle(found, None, partly=True), True
        _check_total(found, total, settled)
    safe = tuple(square for square, is_mine in settled.items() if not is_mine)
    height, width = found.shown.shape
    drawn = Drawing.of_position(found.shown, found.flags, found.grid).shown
    for (x, y), is_mine in settled.items():
        drawn[y, x] = (FLAG if found.flags[y, x] else FOUND_MINE) if is_mine else FOUND_SAFE
    hints = PositionHints(
        width=width,
        height=height,
        mine_count=total,
        safe=safe,
        mines=tuple(square for square, is_mine in settled.items() if is_mine),
        wrong_flags=tuple(square for square in safe if found.flags[square[::-1]]),
        is_guess=not (safe or may_be_more) and len(settled) < len(squares_of(found.shown < 0)),
        next=step,
        may_be_more=may_be_more,
    )
    return hints, Drawing(drawn, highlighted=step.clues if step else (), grid=found.grid)


def _total(found: ParsedPosition, mines: int | str | None) -> int | None:
    total = found.mine_count if mines is None else parse_whole("mines", mines, 0, MAX_SIDE**2)
    if found.mine_count not in (None, total):
        raise BadInputError(
            f"{found.origin}: the position states {counted(found.mine_count or 0, 'mine')}, "
            f"which {option('mines', total)} contradicts; correct one of them"
        )
    if total is not None and total > (hidden := int((found.shown < 0).sum())):
        raise BadInputError(
            f"{found.origin}: {counted(total, 'mine')} cannot lie under "
            f"{counted(hidden, 'hidden square')}"
        )
    return total


def _settle(
    found: ParsedPosition, total: int | None, partly: bool
) -> tuple[dict[Square, bool], Hint | None]:
    """Return the squares that are sure, and the next step."""
    from minebank.engine.player.deductions import forced

    _check_fits(found, total, partly)
    hardest = Technique.SEARCH if total is None else Technique.COUNT  # only `count` uses the total
    proved = np.zeros_like(found.flags)
    step = find_hint(
        found.grid, found.shown, total or 0, found.flags, proved, hardest, (0, 0), partly=partly
    )
    return forced(found.grid, found.shown, total, partly), step


def _check_total(found: ParsedPosition, total: int | None, settled: dict[Square, bool]) -> None:
    least = sum(settled.values())
    most = least + int((found.shown < 0).sum()) - len(settled)
    if total is not None and not least <= total <= most:
        raise BadInputError(
            f"{found.origin}: no layout fits this position: its numbers allow no fewer than "
            f"{counted(least, 'mine')} and no more than {most:,}, but the total is {total:,}"
        )


def _check_fits(found: ParsedPosition, total: int | None, partly: bool) -> None:
    from minebank.engine.player.deductions import clashing_clues

    if (clash := clashing_clues(found.grid, found.shown, total, partly)) is None:
        return
    clues, takes_total = clash
    names = [f"the {found.shown[y, x]} at {square_text((x, y))}" for x, y in clues]
    if len(names) > _MOST_NAMED:  # among tangled clues, few can be ruled out
        names[_MOST_NAMED:] = [counted(len(names) - _MOST_NAMED, "other clue")]
    names += [f"the total of {counted(total or 0, 'mine')}"] * takes_total
    *others, last = names
    fault = f"{', '.join(others)} and {last} clash" if others else f"{last} cannot be met"
    raise BadInputError(f"{found.origin}: no layout fits this position: {fault}")
