"""Make a bank of the boards from elsewhere that need no guess."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from minebank.engine.board import Board, Logic, Square, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.player import solve
from minebank.engine.player.openings import solvable_openings
from minebank.engine.scores import score_many
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import ParsedBoard
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord
from minebank.pipeline.bank.query import start_keys
from minebank.pipeline.bank.rows import Rows, make_rows

_SOLVED = ("technique", "pair_rounds", "search_rounds", "count_rounds")


@dataclass(frozen=True)
class LeftOut:
    origin: str
    reason: str  # size, start, guess, logic, too_hard or repeat
    message: str


@dataclass
class Sifted:
    """The boards that a bank can take, and the rest."""

    size: tuple[int, int]
    kept: list[tuple[Board, dict[str, int]]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    starts_chosen: int = 0


class _UnfitError(Exception):
    """Carries a `LeftOut`'s reason and message."""


def sift(
    boards: Sequence[ParsedBoard],
    size: tuple[int, int],
    start: str | None,
    logic: Logic,
    progress: Callable[[int, int], None],
) -> Sifted:
    """Grade each board. One with no start gets the opening from which it is easiest."""
    sifted = Sifted(size)
    square = None if start is None else parse_start(start, *size)
    fitting = [found.board.layout for found in boards if found.board.layout.shape == size[::-1]]
    keys = iter(mirror_keys(pack(np.stack(fitting)), *size).tolist())
    firsts: dict[int, str] = {}
    for done, found in enumerate(boards):
        progress(done, len(boards))
        board = found.board
        try:
            if (board.width, board.height) != size:
                raise _UnfitError("size", f"it is {board.width}x{board.height}")
            if (key := next(keys)) in firsts:
                raise _UnfitError("repeat", f"it repeats {firsts[key]}, perhaps mirrored")
            sifted.kept.append(_prove(board, square or board.start, logic))
        except _UnfitError as unfit:
            sifted.left_out.append(LeftOut(found.origin, *unfit.args))
        except TooHardError as error:
            sifted.left_out.append(LeftOut(found.origin, "too_hard", str(error)))
        else:
            firsts[key] = found.origin
            sifted.starts_chosen += not (square or board.start)
    return sifted


def write_imported(path: Path, sifted: Sifted) -> Metadata:
    """Write the kept boards as a bank, whose logic is the weakest that solves them all."""
    rows = _rows_of(sifted)
    rows = rows[np.argsort(start_keys(rows), kind="stable")]
    counts = Counter(zip(rows["start_x"].tolist(), rows["start_y"].tolist(), strict=True))
    starts = tuple(StartRecord(square, count) for square, count in counts.items())
    metadata = Metadata(sifted.size, list(Logic)[rows["technique"].max()], IMPORTED, starts)
    write_bank(path, metadata, [rows])
    return metadata


def _prove(board: Board, start: Square | None, logic: Logic) -> tuple[Board, dict[str, int]]:
    if start is None:
        ways = solvable_openings(board.layout)
        easiest = min(ways, key=lambda way: way[1].technique, default=None)
        if easiest is None:
            raise _UnfitError("guess", "it has no start, and no opening that spares a guess")
        start = easiest[0]
    try:
        board = Board(board.layout, start)
    except BadInputError as error:
        raise _UnfitError("start", str(error)) from error
    solution = solve(board)
    if solution.technique == Technique.GUESS:
        raise _UnfitError("guess", "it needs a guess from {},{}".format(*start))
    if solution.technique > logic.hardest:
        raise _UnfitError("logic", f"it needs {solution.technique}, which is beyond logic {logic}")
    return board, {name: getattr(solution, name) for name in _SOLVED}


def _rows_of(sifted: Sifted) -> Rows:
    boards, grades = zip(*sifted.kept, strict=True)
    layouts = np.stack([board.layout for board in boards])
    start_x, start_y = np.array([board.start for board in boards]).T
    width, height = sifted.size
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
        **{name: [grade[name] for grade in grades] for name in _SOLVED},
    )
