"""Make new boards: one for a game, or a whole bank. numba loads only when that work begins."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from minebank.api.banks import Bank, ProvedBoard, open_bank, proved_boards
from minebank.engine.board import Square
from minebank.formats.reading import BUILTIN, home_expanded
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation import deal as dealing
from minebank.pipeline.settings.loading import DEFAULT_PRESET, load_settings
from minebank.pipeline.settings.parse import parse_seconds, parse_square


@dataclass(frozen=True, kw_only=True)
class Deal:
    """A new game's board. It is `fresh` if it was made just now, and not taken from the bank."""

    board: ProvedBoard
    fresh: bool


def deal(
    start: Square,
    settings: str | os.PathLike[str] = DEFAULT_PRESET,
    *,
    size: tuple[int, int] | None = None,
    mines: int | None = None,
    logic: str | None = None,
    bbbv: int | tuple[int, int] | None = None,
    needs: str | tuple[str, str] | None = None,
    max_wait: float = 60.0,
    bank: Bank | str | os.PathLike[str] | None = BUILTIN,
    seed: int | None = None,
) -> Deal:
    """Make a board for a clicked square, by a preset or settings file and the options on top.

    After `max_wait` seconds, even while kernels compile, take a random board for that square from
    `bank`. If it has none that fits, raise `JobFailedError`.
    """
    square, wait = parse_square(start), parse_seconds("max_wait", max_wait)
    options = {"size": size, "mines": mines, "logic": logic, "bbbv": bbbv, "needs": needs}
    asked = load_settings(os.fspath(settings), start=[square], seed=seed, **options)
    with ExitStack() as stack:
        if not (bank is None or isinstance(bank, Bank) or bank == BUILTIN):
            bank = stack.enter_context(open_bank(bank))  # a wrong path fails now, not some day

        def backup() -> BankFile | None:
            if bank is None:
                return None
            source = bank if isinstance(bank, Bank) else stack.enter_context(open_bank())
            return source._open_file()

        row, fresh = dealing.deal(asked, square, wait, backup)
    return Deal(board=next(proved_boards(np.frombuffer(row.tobytes(), row.dtype))), fresh=fresh)


def generate(
    settings: str | os.PathLike[str] = DEFAULT_PRESET,
    *,
    out: str | os.PathLike[str],
    size: tuple[int, int] | None = None,
    mines: int | None = None,
    logic: str | None = None,
    per_start: int | tuple[int, int] | None = None,
    starts: Sequence[Square] | None = None,
    bbbv: int | tuple[int, int] | None = None,
    needs: str | tuple[str, str] | None = None,
    method: str | None = None,
    seed: int | None = None,
    max_seconds: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Bank:
    """Write a bank to `out`, as `minebank generate` does, and return it open.

    `progress` is called with the boards so far and the boards wanted. If a start falls short,
    nothing is written and `JobFailedError` is raised.
    """
    asked = load_settings(
        os.fspath(settings),
        size=size,
        mines=mines,
        logic=logic,
        per_start=per_start,
        start=starts,
        bbbv=bbbv,
        needs=needs,
        method=method,
        seed=seed,
        max_seconds=max_seconds,
        workers=workers,
        scheduler=scheduler,
    )
    from minebank.pipeline.generation import generate as generating

    path = home_expanded(out)
    generating.generate(asked, path, progress)
    return open_bank(path)
