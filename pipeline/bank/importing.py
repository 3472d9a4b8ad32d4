"""Make a bank of the boards from elsewhere that need no guess."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from minebank.engine.board import Board, Logic, Square, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grades import SOLVING
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.player import solve
from minebank.engine.player.openings import easiest_start
from minebank.engine.scores import score_many
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.origin import imported_metadata
from minebank.pipeline.bank.query import start_keys
from minebank.pipeline.bank.rows import Rows, make_rows, rated


@dataclass(frozen=True)
class LeftOut:
    """A board that the bank did not take, and why."""

    origin: str
    reason: str  # size, start, guess, logic, too_hard or repeat
    message: str


@dataclass
class Selection:
    """The boards that a bank can take, and the rest."""

    size: tuple[int, int]
    kept: list[tuple[Board, dict[str, int]]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    starts_chosen: int = 0


class _UnfitError(Exception):
    """Carries a `LeftOut`'s reason and message."""


def select_boards(
    boards: Sequence[tuple[str, Board]],
    size: tuple[int, int],
    start: Square | None,
    logic: Logic,
    progress: Callable[[int, int], None] | None,
) -> Selection:
    """Grade each board, which comes with its origin. One with no start gets the easiest."""
    selection = Selection(size)
    fitting = [board.layout for _, board in boards if board.layout.shape == size[::-1]]
    keys = iter(mirror_keys(pack(np.stack(fitting)), *size).tolist())
    firsts: dict[int, str] = {}
    for done, (origin, board) in enumerate(boards, 1):
        try:
            if (board.width, board.height) != size:
                raise _UnfitError("size", f"it is {board.width}x{board.height}")
            if (key := next(keys)) in firsts:
                raise _UnfitError("repeat", f"it repeats {firsts[key]}, perhaps mirrored")
            selection.kept.append(_prove(board, start or board.start, logic))
        except _UnfitError as unfit:
            selection.left_out.append(LeftOut(origin, *unfit.args))
        except TooHardError as error:
            selection.left_out.append(LeftOut(origin, "too_hard", str(error)))
        else:
            firsts[key] = origin
            selection.starts_chosen += not (start or board.start)
        if progress:
            progress(done, len(boards))
    return selection


def write_imported(path: Path, selection: Selection, rate: bool = False) -> Metadata:
    """Write the kept boards as a bank, whose logic is the weakest that solves them all."""
    rows = _rows_of(selection)
    rows = rows[np.argsort(start_keys(rows), kind="stable")]
    metadata = imported_metadata(selection.size, start_keys(rows), rows["technique"])
    write_bank(path, metadata, [rated(rows) if rate else rows])
    return metadata


def _prove(board: Board, start: Square | None, logic: Logic) -> tuple[Board, dict[str, int]]:
    start = start or easiest_start(board.layout)
    if start is None:
        raise _UnfitError("guess", "it has no start, and needs a guess from every opening")
    try:
        board = Board(board.layout, start)
    except BadInputError as error:
        raise _UnfitError("start", str(error)) from error
    solution = solve(board)
    if solution.technique == Technique.GUESS:
        raise _UnfitError("guess", "it needs a guess from {},{}".format(*start))
    if solution.technique > logic.hardest:
        raise _UnfitError("logic", f"it needs {solution.technique}, which is beyond logic {logic}")
    return board, {fact.name: getattr(solution, fact.name) for fact in SOLVING}


def _rows_of(selection: Selection) -> Rows:
    boards, grades = zip(*selection.kept, strict=True)
    layouts = np.stack([board.layout for board in boards])
    start_x, start_y = np.array([board.start for board in boards]).T
    width, height = selection.size
    scores = score_many(layouts)
    return make_rows(
        width,
        height,
        pack(layouts),
        start_x=start_x,
        start_y=start_y,
        mine_count=layouts.sum(axis=(1, 2)),
        bbbv=scores["bbbv"],
        openings=scores["openings"],
        **{fact.name: [grade[fact.name] for grade in grades] for fact in SOLVING},
    )
