"""Settings: what a bank is to hold, from a preset or a TOML file, with overrides on top."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files
from numbers import Integral
from pathlib import Path
from typing import Any

from minebank.engine.board import Logic, Square, Technique, check_square, neighbours
from minebank.engine.errors import BadInputError
from minebank.pipeline.files import decode, read_bytes
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.parse import Needs, Span

PRESETS = ("easy", "normal", "expert", "evil")
DEFAULT_PRESET = "expert"
SIDES = Span(3, 64)  # the largest plane is 64 x 64

_FILE_LIMIT = 2**20


class Method(StrEnum):
    """How layouts are drawn."""

    AUTO = "auto"
    UNIFORM = "uniform"
    WALK = "walk"


@dataclass(frozen=True)
class Settings:
    """Checked settings. Make them with `load_settings`; vary them with `dataclasses.replace`."""

    name: str
    size: tuple[int, int]
    mines: int
    logic: Logic
    per_start: Span
    starts: tuple[Square, ...] = ()  # none means every square
    bbbv: Span | None = None
    needs: Needs | None = None
    method: Method = Method.AUTO
    seed: int | None = None
    max_seconds: float | None = None
    workers: int | None = None  # none means every core
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not SIDES.low <= min(self.size) <= max(self.size) <= SIDES.high:
            raise BadInputError(
                f"the size is {self.size_text}, but sides go from {SIDES.low} to {SIDES.high}"
            )
        for start in self.starts:
            check_square("the start", start, *self.size)
        self._check_mines()
        self._check_bbbv()
        if self.needs and self.needs.low > self.logic.hardest:
            raise BadInputError(
                f"logic {self.logic} stops at {self.logic.hardest}, so no board needs "
                f"{self.needs.low}; add --logic {list(Logic)[self.needs.low]}"
            )

    @property
    def width(self) -> int:
        return self.size[0]

    @property
    def height(self) -> int:
        return self.size[1]

    @property
    def size_text(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def start_squares(self) -> list[Square]:
        """The starts that the bank covers, in the bank's order."""
        if self.starts:
            return sorted(set(self.starts), key=lambda square: square[::-1])
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    @property
    def band(self) -> Span:
        """The 3BV that a board may have. One that the first click wins must be asked for."""
        return self.bbbv or Span(2, parse.MAX_BBBV)

    @property
    def techniques(self) -> Needs:
        """The techniques that a board may have."""
        low, high = self.needs or (Technique.SINGLE, Technique.COUNT)
        return Needs(low, min(high, self.logic.hardest))

    def as_table(self) -> dict[str, Any]:
        """Return the settings that decide what boards a bank holds, as a settings file has them."""
        table = {
            "size": self.size_text,
            "mines": self.mines,
            "logic": str(self.logic),
            "per_start": str(self.per_start),
            "start": [list(start) for start in self.start_squares] if self.starts else None,
            "3bv": self.bbbv and str(self.bbbv),
            "needs": self.needs and str(self.needs),
            "method": str(self.method),
        }
        return {key: value for key, value in table.items() if value is not None}

    def as_flags(self) -> list[str]:
        """Return the flags that give `as_table`'s settings and the seed."""
        table = self.as_table()
        if self.seed is not None:
            table["seed"] = self.seed
        flags = [("start", f"{x},{y}") for x, y in table.pop("start", [])] + list(table.items())
        return [word for key, value in flags for word in (f"--{key.replace('_', '-')}", str(value))]

    def _block_sizes(self) -> dict[int, Square]:
        """Map each number of squares that a start keeps clear to a start that does."""
        starts = self.starts or [(1, 1), (0, 0)]
        return {1 + len(list(neighbours(start, *self.size))): start for start in starts}

    def _check_mines(self) -> None:
        block, (x, y) = max(self._block_sizes().items())
        room = self.width * self.height - block
        if self.mines > room:
            cure = f"use --mines {room} or fewer" if room else "choose others with --start"
            raise BadInputError(
                f"too many mines: {self.size_text} has room for {room}, not {self.mines}, since "
                f"the start {x},{y} and its neighbours stay clear; {cure}"
            )

    def _check_bbbv(self) -> None:
        # The start's block is one click. Any other click is within two squares of a mine.
        by_squares = self.width * self.height - self.mines - min(self._block_sizes()) + 1
        most = min(by_squares, 16 * self.mines)
        if self.bbbv and self.bbbv.high < 1:
            raise BadInputError("3bv 0 is impossible: every board takes a click")
        if self.bbbv and self.bbbv.low > most:
            raise BadInputError(
                f"3bv {self.bbbv} is impossible: {self.size_text} with {self.mines} mines "
                f"cannot have a 3BV above {most}"
            )


def load_settings(source: str | Path | None = None, **overrides: object) -> Settings:
    """Read a preset or a TOML file, and apply the overrides that are not None.

    What a file leaves out comes from the default preset.
    """
    fields = _read_preset(DEFAULT_PRESET)
    name = str(source or DEFAULT_PRESET).strip().lower()
    if name in PRESETS:
        fields |= _read_preset(name)
    else:
        fields |= _read_file(Path(str(source)))
        name = Path(str(source)).stem
    changed = fields | parse_table({k: v for k, v in overrides.items() if v is not None})
    if (changed["size"], changed["mines"]) != (fields["size"], fields["mines"]):
        name = "{}x{}-{}".format(*changed["size"], changed["mines"])
    return Settings(name=name, **changed)


def default_path(settings: Settings) -> Path:
    """Return where a bank goes by default. With the seed in it, that is never the built-in bank."""
    return Path("datasets") / f"{settings.name}-{settings.seed}.parquet"


def parse_table(table: Mapping[str, object]) -> dict[str, Any]:
    """Turn the keys and values of a settings file into fields of `Settings`."""
    fields: dict[str, Any] = {}
    for key, value in table.items():
        plain = key.lower().replace("-", "_")
        field, read = _KEYS[parse.parse_choice("setting", _ALIASES.get(plain, plain), _KEYS)]
        if field in fields:
            raise BadInputError(f"{key} is given twice, in two spellings")
        fields[field] = read(value)
    return fields


def _parse_starts(value: object) -> tuple[Square, ...]:
    several = isinstance(value, list | tuple) and all(
        not isinstance(item, Integral) for item in value
    )
    items = value if several and isinstance(value, list | tuple) else [value]
    if not items:
        raise BadInputError("start lists no square; leave it out for every square")
    return tuple(parse.parse_square(item) for item in items)


def _parse_scheduler(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise BadInputError("scheduler must be an address, such as tcp://127.0.0.1:8786")
    return value.strip()


_ALIASES = {"starts": "start", "bbbv": "3bv"}
_KEYS: dict[str, tuple[str, Callable[[object], object]]] = {
    "size": ("size", parse.parse_size),
    "mines": ("mines", lambda value: parse.parse_whole("mines", value, 1, 65535)),
    "logic": ("logic", parse.parse_logic),
    "per_start": ("per_start", lambda value: parse.parse_span("per-start", value, 1, 10**9)),
    "start": ("starts", _parse_starts),
    "3bv": ("bbbv", parse.parse_bbbv),
    "needs": ("needs", parse.parse_needs),
    "method": ("method", lambda value: Method(parse.parse_choice("method", value, Method))),
    "seed": ("seed", parse.parse_seed),
    "max_seconds": ("max_seconds", lambda value: parse.parse_seconds("max-seconds", value)),
    "workers": ("workers", lambda value: parse.parse_whole("workers", value, 1, 1024)),
    "scheduler": ("scheduler", _parse_scheduler),
}


def _read_preset(name: str) -> dict[str, Any]:
    text = (files("minebank.configs") / f"{name}.toml").read_text(encoding="utf-8")
    return parse_table(tomllib.loads(text))


def _read_file(path: Path) -> dict[str, Any]:
    if not path.suffix and len(path.parts) == 1 and not path.is_file():
        advice = parse.suggest(path.name, PRESETS)
        raise BadInputError(f"{path} is neither a preset nor a settings file; {advice}")
    text = decode(read_bytes(path, _FILE_LIMIT))
    if text is None:
        raise BadInputError(f"{path} is not a text file; settings are written in TOML")
    text = _without_title(text.replace("\xa0", " "))
    try:
        if not (table := tomllib.loads(text)):
            raise BadInputError("it sets nothing; write lines such as mines = 99")
        return parse_table(table)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        unquoted = re.search(r"(?m)^ *\w+ *= *([a-zA-Z\u201c\u2018]|\d+[x×-])", text)
        cure = '; put text in straight quotes, as in size = "30x16"' if unquoted else ""
        raise BadInputError(f"{path} is not valid TOML: {error}{cure}") from error
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def _without_title(text: str) -> str:
    """Blank the lines of prose above the first setting, and any Markdown fence."""
    lines = ["" if line.startswith("```") else line for line in text.split("\n")]
    for number, line in enumerate(lines):
        first_word = re.split(r"[\s:]", line.strip().lower().replace("-", "_"), maxsplit=1)[0]
        is_setting = "=" in line or line.lstrip().startswith("[") or first_word in _KEYS
        if is_setting and not line.lstrip().startswith("#"):
            break
        lines[number] = ""
    return "\n".join(lines)
