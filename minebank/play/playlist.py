"""A pack or a campaign that is played in order: winning a board brings the next."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.packs import open_boards
from minebank.formats.reading import read_boards
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.packs.stated import labels_of, level_numbers
from minebank.pipeline.settings.filters import Filters


class Stage(NamedTuple):
    board: Board
    labels: Mapping[str, Any]


def read_stages(source: str, filters: Filters) -> list[Stage]:
    """Return a pack's boards that pass. Only filtering proves them all before the page opens."""
    if not filters:
        return [Stage(one.board, labels_of(one.fields)) for one in read_boards([source])]
    with open_boards(source) as pack:
        levels = pack.levels(Query(filters=filters))
        stages = [Stage(board_of(row), labels) for row, labels in levels]
    if not stages:
        raise NoMatchError(f"{pack.path} has no board with {filters}")
    return stages


class Playlist:
    """A board's level is the one that its pack gives it, or else its place from 1."""

    def __init__(self, stages: Sequence[Stage], first_level: int | None = None) -> None:
        self._stages = stages
        self._levels = level_numbers([stage.labels for stage in stages])
        if first_level is not None and first_level not in self._levels:
            raise BadInputError(
                f"no board is at {option('level', first_level)}; "
                f"the levels go from {min(self._levels)} to {max(self._levels)}"
            )
        self._place = 0 if first_level is None else self._levels.index(first_level)

    def __len__(self) -> int:
        return len(self._stages)

    @property
    def board(self) -> Board:
        return self._stages[self._place].board

    def move_on(self) -> None:
        """Go to the next board, or after the last, to the first."""
        self._place = (self._place + 1) % len(self._stages)

    def as_json(self) -> dict[str, Any]:
        labels = self._stages[self._place].labels
        return {
            "level": self._levels[self._place],
            "left": len(self._stages) - self._place - 1,
            **{name: labels.get(name) for name in ("chapter", "teaches", "date")},
        }
