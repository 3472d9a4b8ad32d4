"""Make one board for a game. LLVM loads only when that work begins."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Unpack

from minebank.api.arguments import PathLike
from minebank.api.banks import Bank, ProvedBoard, file_of, open_bank, proved_board
from minebank.engine.errors import text_of
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.formats.sources import BUILTIN
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation import deal as dealing
from minebank.pipeline.generation.first_try import FirstTry
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.keywords import FilterOptions, given
from minebank.pipeline.settings.loading import DEFAULT_PRESET, content_of, load_settings
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import parse_seconds, parse_square, seed_or_drawn

_MOST_READY = 256

# By the arguments of a deal that went well: its first try, and any seed that its file states.
_ready: dict[object, tuple[FirstTry, int | None]] = {}


@dataclass(frozen=True, kw_only=True)
class Deal:
    """A new game's board. It is `fresh` if it was made just now, and not taken from the bank."""

    board: ProvedBoard
    fresh: bool


def deal(
    start: Square,
    settings: PathLike = DEFAULT_PRESET,
    *,
    size: tuple[int, int] | None = None,
    grid: PathLike | Mapping[str, Any] | Grid | None = None,
    wrap: bool | None = None,
    shape: PathLike | None = None,
    mines: int | None = None,
    logic: str | None = None,
    max_wait: float = 60.0,
    bank: Bank | PathLike | None = BUILTIN,
    seed: int | None = None,
    **filters: Unpack[FilterOptions],
) -> Deal:
    """Make a board for a clicked square, by a preset or settings file and the options on top.

    After `max_wait` seconds, even while kernels compile, take a random board for that square from
    `bank`. If it has none that fits, raise `JobFailedError`.
    """
    options = {"size": size, "mines": mines, "logic": logic, **given(filters, FILTERS)}
    whole = None  # a `Grid`'s text does not tell it from every other
    if grid is not None or wrap is not None or shape is not None:
        options |= {"grid": grid, "wrap": wrap, "shape": shape}
        whole = grid if isinstance(grid, Grid) else None
    square, wait = parse_square(start), parse_seconds("max_wait", max_wait)
    source, bank_name = os.fspath(settings), None if isinstance(bank, Bank) else bank
    content = content_of(source)
    key = content, whole, text_of((options, bank_name, seed is None))
    if ready := _ready.get(key):
        first_try, stated_seed = ready
        row = first_try.row(square, seed_or_drawn(stated_seed if seed is None else seed), wait)
        if row is not None:
            return Deal(board=proved_board(row), fresh=True)
    asked = load_settings(source, start=[square], seed=seed, **options)
    with ExitStack() as stack:
        if not (bank is None or isinstance(bank, Bank) or bank == BUILTIN):
            bank = stack.enter_context(open_bank(bank))  # a wrong path fails now, not some day

        def backup() -> BankFile | None:
            if bank is None:
                return None
            return file_of(bank if isinstance(bank, Bank) else stack.enter_context(open_bank()))

        row, fresh = dealing.deal(asked, square, wait, backup)
    # The file may have changed meanwhile, and so may any other that the settings name.
    if fresh and content and content == content_of(source) and not asked.files:
        _remember(key, asked, square)
    return Deal(board=proved_board(row), fresh=fresh)


def _remember(key: object, asked: Settings, start: Square) -> None:
    first_try = ready[0] if (ready := _ready.get(key)) else dealing.first_try_for(asked)
    if first_try:
        if len(_ready) >= _MOST_READY:
            _ready.clear()
        first_try.allow(start)
        _ready[key] = first_try, asked.seed
