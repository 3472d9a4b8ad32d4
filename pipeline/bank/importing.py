"""Make a bank of the boards from elsewhere that need no guess."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from minebank.engine.board import Board, Logic, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grids.grid import Grid, other_grid
from minebank.engine.grids.squares import Square
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.player.openings import check_openings, easiest_start
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.origin import imported_metadata
from minebank.pipeline.bank.query import start_keys
from minebank.pipeline.bank.rows import Rows, graded_rows, join, rated

_SQUARES_AT_ONCE = 250_000


@dataclass(frozen=True)
class LeftOut:
    """A board that the bank did not take, and why."""

    origin: str
    reason: str  # size, start, guess, logic, too_hard or repeat
    message: str


@dataclass
class Selection:
    """The boards that a bank can take, and the rest."""

    grid: Grid
    kept: list[Rows] = field(default_factory=list)  # one for each board
    left_out: list[LeftOut] = field(default_factory=list)
    starts_chosen: int = 0


Unfit: TypeAlias = tuple[str, str]  # a `LeftOut`'s reason and message


def select_boards(
    boards: Sequence[tuple[str, Board]],
    size: tuple[int, int],
    start: Square | None,
    logic: Logic,
    progress: Callable[[int, int], None] | None,
) -> Selection:
    """Grade each board, which comes with its origin. One with no start gets the easiest."""
    fitting = {at: b.layout for at, (_, b) in enumerate(boards) if b.layout.shape == size[::-1]}
    selection = Selection(_one_grid([boards[at] for at in fitting]))
    step = _SQUARES_AT_ONCE // (size[0] * size[1])
    if start is None:
        check_openings(boards[at] for at in fitting)
    packed = pack(np.array(list(fitting.values())))
    keys = dict(zip(fitting, mirror_keys(packed, selection.grid).tolist(), strict=True))
    firsts: dict[int, str] = {}
    for first in range(0, len(boards), step):
        batch = range(first, min(first + step, len(boards)))
        new = {at: boards[at][1] for at in batch if at in keys and keys[at] not in firsts}
        rows, unfit = _prove(new, start, logic)
        for at in batch:
            origin, board = boards[at]
            if at not in keys:
                unfit[at] = "size", f"it is {board.width}x{board.height}"
            elif keys[at] in firsts:
                unfit[at] = "repeat", f"it repeats {firsts[keys[at]]}, perhaps mirrored"
            if at in unfit:
                selection.left_out.append(LeftOut(origin, *unfit[at]))
            else:
                firsts[keys[at]] = origin
                selection.starts_chosen += not (start or board.start)
                selection.kept.append(rows[at])
            if progress:
                progress(at + 1, len(boards))
    return selection


def write_imported(path: Path, selection: Selection, rate: bool = False) -> Metadata:
    """Write the kept boards as a bank, whose logic is the weakest that solves them all."""
    rows = join(selection.kept)
    rows = rows[np.argsort(start_keys(rows), kind="stable")]
    metadata = imported_metadata(selection.grid, start_keys(rows), rows["technique"])
    write_bank(path, metadata, [rated(rows) if rate else rows])
    return metadata


def _one_grid(boards: Sequence[tuple[str, Board]]) -> Grid:
    (first, grid), *others = ((origin, board.grid) for origin, board in boards)
    for origin, other in others:
        if other != grid:
            raise BadInputError(
                f"a bank has one grid, but {first} is on {grid}, and {origin} is on "
                f"{other_grid(other, grid)}; make a bank for each grid"
            )
    return grid


def _prove(
    boards: dict[int, Board], start: Square | None, logic: Logic
) -> tuple[dict[int, Rows], dict[int, Unfit]]:
    """Return the row of each board that was played, and the fault of each that has one."""
    tried = {at: _started(board, start) for at, board in boards.items()}
    started = {at: one for at, one in tried.items() if isinstance(one, Board)}
    unfit = {at: one for at, one in tried.items() if not isinstance(one, Board)}
    if not started:
        return {}, unfit
    places, (rows, grading) = list(started), graded_rows(list(started.values()))
    for row in np.flatnonzero(rows["technique"] > logic.hardest).tolist():
        at, technique = places[row], Technique(rows["technique"][row])
        if row in grading.unplayed:
            unfit[at] = "too_hard", grading.unplayed[row]
        elif technique == Technique.GUESS:
            unfit[at] = "guess", "it needs a guess from {},{}".format(*started[at].start or ())
        else:
            unfit[at] = "logic", f"it needs {technique}, which is beyond logic {logic}"
    return dict(zip(places, rows[:, None], strict=True)), unfit


def _started(board: Board, start: Square | None) -> Board | Unfit:
    if board.start and not start:
        return board
    try:
        if start := start or easiest_start(board.layout, board.grid):
            return Board(board.layout, start, grid=board.grid)
    except BadInputError as error:
        return "start", str(error)
    except TooHardError as error:
        return "too_hard", str(error)
    return "guess", "it has no start, and needs a guess from every opening"
