"""What a bank says of itself: the JSON under the file's `minebank` key."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from minebank.engine.board import Logic
from minebank.engine.grids.grid import Grid, check_square, grid_field
from minebank.engine.grids.squares import Square
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.grids import GRID_KEYS
from minebank.pipeline.settings.like import with_stored_like
from minebank.pipeline.settings.loading import is_setting, make_settings, parse_table
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.version import VERSION

FORMAT = 1
IMPORTED = "imported"  # the method of a bank whose boards were made elsewhere


_METHODS = Method.UNIFORM, Method.WALK, IMPORTED
_REASONS = {str(why): why for why in Rejection}


class Budget(NamedTuple):
    """All that decides where a start stops short of its goal, in candidates."""

    per_start: int  # the most that one start may try
    give_up_after: int  # the fewest, over all starts, after which settings can be called hopeless


@dataclass(frozen=True)
class StartRecord:
    """One start's rows, and how they came about. An imported bank tried no candidates."""

    square: Square
    count: int
    candidates: int = 0  # up to the last one kept
    rejected: dict[Rejection, int] = field(default_factory=dict)
    cutoff: int | None = None  # the first candidate that a time limit left untried
    other_rejected: int = 0  # for reasons that only a later version knows


@dataclass(frozen=True)
class Metadata:
    """A bank's grid and logic, its starts in row order, and how to make it again."""

    grid: Grid
    logic: Logic
    method: str  # uniform, walk or imported
    starts: tuple[StartRecord, ...]
    settings: Settings | None = None  # with their seed; an imported bank has none
    proposals: int | None = None  # the length of each chain of a walk
    skipped: tuple[tuple[int, int, int], ...] = ()  # (x, y, index) of each excluded candidate
    version: str = VERSION
    budget: Budget | None = None  # the first banks, and imported ones, store none
    unknown_settings: tuple[str, ...] = ()  # keys that only a later version knows
    origin: dict[str, Any] | None = None  # of an exported bank: its sources, and what was chosen

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.size

    @property
    def boards(self) -> int:
        return sum(start.count for start in self.starts)

    @property
    def candidates(self) -> int:
        return sum(start.candidates for start in self.starts)

    @property
    def cut_short(self) -> bool:
        """Whether a time limit ended the run."""
        return any(start.cutoff is not None for start in self.starts)

    @property
    def filters(self) -> Filters:
        """What every board is said to pass: the settings' filters, or those of an export."""
        if self.settings:
            return self.settings.filters
        return Filters.from_table(self.origin["filters"] if self.origin else {})

    def span_of(self, start: Square) -> tuple[int, int]:
        """Return a start's first row and its number of rows."""
        return self._spans.get(start, (0, 0))

    @cached_property
    def _spans(self) -> dict[Square, tuple[int, int]]:
        spans, row = {}, 0
        for start in self.starts:
            spans[start.square] = row, start.count
            row += start.count
        return spans

    def first_rows(self) -> list[int]:
        """List the number of each start's first row."""
        return [first for first, _ in self._spans.values()]

    def as_json(self) -> dict[str, Any]:
        # A list for each field, not an object for each start, keeps the footer small.
        starts: dict[str, Any] = {
            "x": [start.square[0] for start in self.starts],
            "y": [start.square[1] for start in self.starts],
            "first_row": self.first_rows(),
            "count": [start.count for start in self.starts],
            "candidates": [start.candidates for start in self.starts],
            "rejected": {
                str(why): [start.rejected.get(why, 0) for start in self.starts]
                for why in Rejection
                if any(start.rejected.get(why) for start in self.starts)
            },
        }
        if self.cut_short:
            starts["cutoff"] = [start.cutoff for start in self.starts]
        table = {"size": "{}x{}".format(*self.size), "logic": str(self.logic)}
        if self.settings:
            table = {k: v for k, v in self.settings.as_table().items() if k not in GRID_KEYS}
        return {
            "format": FORMAT,
            "version": self.version,
            "name": self.settings.name if self.settings else IMPORTED,
            "settings": table,
            **grid_field(self.grid),
            "seed": self.settings.seed if self.settings else None,
            "method": self.method,
            "proposals": self.proposals,
            "boards": self.boards,
            "starts": starts,
            "skipped": self.skipped,
            **({"budget": self.budget._asdict()} if self.budget else {}),
            **({"origin": self.origin} if self.origin else {}),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Pass over unknown keys. Damage raises ValueError, LookupError or TypeError."""
        table = with_stored_like(data["settings"])
        # The grid has a key of its own. Among the settings, it could name a file to open.
        known = {k: v for k, v in table.items() if is_setting(k) and k not in GRID_KEYS}
        fields = parse_table(known)
        width, height = fields["size"]
        fields["grid"] = Grid.from_json(width, height, data.get("grid"))
        method = parse.parse_choice("method", data["method"], _METHODS)
        settings = None
        if method != IMPORTED:
            settings = make_settings(str(data["name"]), fields | {"seed": _whole(data["seed"])})
        metadata = cls(
            grid=fields["grid"],
            logic=fields["logic"],
            method=method,
            starts=tuple(_start_record(data["starts"], i) for i in range(len(data["starts"]["x"]))),
            settings=settings,
            proposals=None if data["proposals"] is None else _whole(data["proposals"]),
            skipped=tuple((_whole(x), _whole(y), _whole(i)) for x, y, i in data["skipped"]),
            version=str(data["version"]),
            budget=None if data.get("budget") is None else _budget(data["budget"]),
            unknown_settings=tuple(key for key in table if key not in known),
            origin=None if data.get("origin") is None else _origin(data["origin"]),
        )
        for start in metadata.starts:
            check_square("the start", start.square, metadata.grid)
        if metadata.first_rows() != data["starts"]["first_row"]:
            raise ValueError("the starts' first rows disagree with their counts")
        if metadata.boards != data["boards"]:
            raise ValueError("the number of boards disagrees with the starts' counts")
        return metadata


def _budget(data: dict[str, Any]) -> Budget:
    return Budget(*(_whole(data[name]) for name in Budget._fields))


def _origin(data: dict[str, Any]) -> dict[str, Any]:
    """Check the parts that minebank reads, and keep the rest as it is."""
    for source in data["sources"]:
        if not isinstance(source["name"], str) or _whole(source["taken"]) > source["boards"]:
            raise ValueError("its origin names an impossible source")
    Filters.from_table(data["filters"])
    return data


def _start_record(starts: dict[str, Any], i: int) -> StartRecord:
    cutoff = starts["cutoff"][i] if "cutoff" in starts else None
    rejected = {why: _whole(counts[i]) for why, counts in starts["rejected"].items()}
    return StartRecord(
        square=(_whole(starts["x"][i]), _whole(starts["y"][i])),
        count=_whole(starts["count"][i]),
        candidates=_whole(starts["candidates"][i]),
        rejected={_REASONS[why]: n for why, n in rejected.items() if n and why in _REASONS},
        other_rejected=sum(n for why, n in rejected.items() if why not in _REASONS),
        cutoff=None if cutoff is None else _whole(cutoff),
    )


def _whole(value: object) -> int:
    if type(value) is not int or not 0 <= value < parse.SEED_LIMIT:
        raise ValueError(f"{value!r} is not a count")
    return value
