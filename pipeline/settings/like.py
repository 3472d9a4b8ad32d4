"""The board that others are to be like, and how near to it they must come."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid, grid_field
from minebank.engine.grids.squares import check_size
from minebank.engine.options import option
from minebank.engine.packing import game_id, mirror_keys, pack, packed_size, unpack
from minebank.pipeline.settings import board_reader
from minebank.pipeline.settings.parse import Interval, Span

# How far each fact may lie from the board's: in percent for par, and otherwise in its own unit.
REACH = {"tier": 0, "stalls": 1, "rating": 1, "par": 3, "opened": 5}


@dataclass(frozen=True)
class Like:
    """As text it is a game ID or JSON, so a bank that stores it needs no other file."""

    board: Board
    source: object = field(default=None, compare=False)  # as the user named it

    @classmethod
    def read(cls, value: object) -> Self:
        """Take a `Board`, its JSON object, or a file, ID or link that holds one board."""
        if isinstance(value, cls):
            return value
        if not isinstance(value, Board | Mapping | str | os.PathLike):
            raise BadInputError(f"like must be a board, or its file or ID, not {shown(value)}")
        source = json.dumps(dict(value), default=str) if isinstance(value, Mapping) else value
        board, *others = islice(board_reader.read_boards(source), 2)
        if others:
            raise BadInputError(
                f"{option('like')} takes one board, but {shown(str(value))} holds several; "
                "take one out with minebank pick, or minebank export with --limit 1"
            )
        if board.start is None:
            raise BadInputError(
                f"the board of {option('like')} has no start, on which its difficulty depends; "
                "minebank import gives it one"
            )
        return cls(Board(board.layout, board.start, grid=board.grid), value)

    @classmethod
    def stored(cls, text: str) -> Self:
        """Read what `str` gave."""
        if text.startswith("{"):
            data = json.loads(text)
            grid = Grid.from_json(data["width"], data["height"], data["grid"])
            return cls(Board.from_mines(*grid.size, data["mines"], data["start"], grid=grid))
        if not (match := re.fullmatch(r"(\d+)x(\d+):(\d+),(\d+),u([0-9a-f]+)", text)):
            raise ValueError("like is not a game ID")
        width, height, x, y = map(int, match.groups()[:4])
        check_size(width, height)
        packed = np.frombuffer(bytes.fromhex(match[5] + "0" * (len(match[5]) % 2)), np.uint8)
        layout = unpack(packed.reshape(1, packed_size(width, height)), width, height)[0]
        return cls(Board(layout, (x, y)))

    def __str__(self) -> str:
        if not self.board.grid.plain:  # which an ID cannot say
            return json.dumps(self.as_json(), separators=(",", ":"))
        return game_id(pack(self.board.layout[None]).tobytes(), *self.size, self.board.start)

    def as_json(self) -> dict[str, Any]:
        width, height = self.size
        start, mines = list(self.board.start or ()), [list(mine) for mine in self.board.mines]
        grid = grid_field(self.board.grid)
        return {"width": width, "height": height, **grid, "start": start, "mines": mines}

    @property
    def size(self) -> tuple[int, int]:
        return self.board.width, self.board.height

    @property
    def mines(self) -> int:
        return self.board.mine_count

    @property
    def shape_text(self) -> str:
        return with_mines(self.board.grid, self.mines)

    @cached_property
    def mirror_key(self) -> int:
        return int(mirror_keys(pack(self.board.layout[None]), self.board.grid)[0])

    def shares_shape(self, rows: NDArray[np.void]) -> NDArray[np.bool_]:
        """Return which rows have its grid and its number of mines."""
        grid = self.board.grid  # the type of a bank's rows names it, unless it is plain
        if rows.dtype.metadata != (None if grid.plain else {"grid": grid}):
            return np.zeros(len(rows), np.bool_)
        sized = (rows["width"] == self.board.width) & (rows["height"] == self.board.height)
        return np.asarray(sized & (rows["mine_count"] == self.mines))

    def rivals(self, rows: NDArray[np.void]) -> NDArray[np.bool_]:
        """Return which rows share its shape, but not its layout, mirrored or turned."""
        if (kept := self.shares_shape(rows)).any():
            kept &= mirror_keys(rows["mines"], self.board.grid) != self.mirror_key
        return kept

    def ranges(self) -> dict[str, Span | Interval]:
        """Return the filters that keep a race with it fair. This loads LLVM."""
        facts = _rating_of(self.board)
        if not facts["tier"]:
            raise BadInputError(
                f"the board of {option('like')} needs a guess, so no board makes a fair race "
                "with it; minebank audit shows where"
            )
        tier, stalls, reach = int(facts["tier"]), int(facts["stalls"]), REACH["stalls"]
        rating, par = round(100 * facts["rating"]), round(100 * facts["par_seconds"])
        return {
            "tier": Span(tier, tier),
            "stalls": Span(max(stalls - reach, 0), stalls + reach),
            "rating": _around(rating, 100 * REACH["rating"], 100),
            "par": _around(par, par * REACH["par"] // 100, 100),
            "opened": _around(round(10 * facts["opened"]), 10 * REACH["opened"], 10),
        }


def with_mines(grid: Grid, mines: int) -> str:
    return f"{grid} {'and' if grid.gaps else 'with'} {mines} mines"


def with_stored_like(table: Mapping[str, Any]) -> Mapping[str, Any]:
    """Read the board in a bank's metadata, which must never make minebank open another file."""
    return {**table, "like": Like.stored(table["like"])} if "like" in table else table


def _around(steps: int, reach: int, steps_in_one: int) -> Interval:
    """Count in whole steps, so that a board at the very end of the range passes."""
    return Interval(max(steps - reach, 0) / steps_in_one, (steps + reach) / steps_in_one)


@lru_cache(maxsize=64)
def _rating_of(board: Board) -> np.void:
    from minebank.engine.difficulty.rater import rate_board  # loads LLVM

    return rate_board(board)
