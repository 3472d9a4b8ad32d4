"""manifest.json, which front ends poll."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, Self

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import PLAIN_JSON, Grid
from minebank.pipeline.nightly.nights import BANK, FORMAT, STARTER, Night, read_object
from minebank.pipeline.report import PAGE
from minebank.pipeline.settings.parse import parse_size

MANIFEST = "manifest.json"
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class Outcome(StrEnum):
    PUBLISHED = auto()
    REPAIRED = auto()
    ROLLED_BACK = auto()
    FAILED = auto()
    UNCHANGED = auto()  # never stored, since such a run writes nothing
    UNFINISHED = auto()  # these two are only in the journal
    DAMAGED = auto()


@dataclass(frozen=True)
class Run:
    """How a run ended."""

    outcome: Outcome
    reason: str
    date: str  # the night that it was about
    time: str = field(default_factory=lambda: datetime.now(UTC).strftime(TIME_FORMAT))


@dataclass(frozen=True)
class Manifest:
    date: str | None = None  # none until a night is live
    bank: str | None = None
    sha256: str | None = None
    boards: int = 0
    # The first release wrote none of these three, and its manifests are not damaged for that.
    bytes: int | None = field(default=None, compare=False)
    size: str | None = field(default=None, compare=False)
    previous_size: str | None = field(default=None, compare=False)  # only if it was another
    # These two are left out where they are None: for a plain grid, and if only the size changed.
    grid: dict[str, Any] | None = field(default=None, compare=False)
    previous_grid: dict[str, Any] | None = field(default=None, compare=False)
    report: str | None = None
    starter: str | None = None
    exports: dict[str, str] = field(default_factory=dict)
    withdrawn: list[str] = field(default_factory=list)
    last_run: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, live: Night | None, withdrawn: list[str]) -> Self:
        if live is None:
            return cls(withdrawn=withdrawn)
        return cls(
            date=live.date,
            bank=f"{live.date}/{BANK}",
            sha256=live.sha256,
            boards=live.boards,
            report=f"{live.date}/{PAGE}",
            starter=f"{live.date}/{STARTER}" if STARTER in live.files else None,
            exports={form: f"{live.date}/{name}" for form, name in live.exports.items()},
            withdrawn=withdrawn,
        )

    @classmethod
    def read(cls, site: Path) -> Self | None:
        """Return a site's manifest, or None if it is missing or damaged."""
        match data := read_object(site / MANIFEST):
            case {"format": int(), "date": str() | None, "withdrawn": list(), "last_run": dict()}:
                return cls(**{key: data[key] for key in asdict(cls()) if key in data})
        return None

    @classmethod
    def if_known(cls, site: Path) -> Self | None:
        """As `read`, but None for a later format too, on which the site's own run reports."""
        with suppress(BadInputError):
            return cls.read(site)
        return None

    @property
    def live_grid(self) -> Grid | None:
        return _grid(self.size, self.grid)

    @property
    def replaced_grid(self) -> Grid | None:
        """The grid of the bank before this one, if it was another."""
        grid = _grid(self.previous_size or self.size, self.previous_grid or self.grid)
        return None if grid == self.live_grid else grid

    def with_grids(self, grid: Grid, before: Grid | None) -> Self:
        """Name the live bank's grid, and what differs in that of the bank before it."""
        (size, keys), (old_size, old_keys) = map(_stated, (grid, before or grid))
        return replace(
            self,
            size=size,
            grid=keys,
            previous_size=None if old_size == size else old_size,
            previous_grid=None if old_keys == keys else old_keys or PLAIN_JSON,
        )

    def as_json(self) -> dict[str, Any]:
        unset = [key for key in ("grid", "previous_grid") if getattr(self, key) is None]
        return {"format": FORMAT} | {k: v for k, v in asdict(self).items() if k not in unset}


def _stated(grid: Grid) -> tuple[str, dict[str, Any] | None]:
    return "{}x{}".format(*grid.size), grid.as_json()


def _grid(size: object, keys: object) -> Grid | None:
    """Return None where a manifest is damaged, or too old to say."""
    with suppress(BadInputError):
        return Grid.from_json(*parse_size(size), keys)
    return None
