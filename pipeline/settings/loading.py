"""Loading settings from a preset or a TOML file, with overrides on top."""

import os
import re
import tomllib
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from numbers import Integral
from pathlib import Path
from typing import Any

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, id_text
from minebank.engine.grids.squares import Square
from minebank.engine.grids.tiling import DRAWN
from minebank.pipeline.files import read_bytes, user_path
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import FILTERS, Filters
from minebank.pipeline.settings.grids import (
    GRID_KEYS,
    grid_files,
    grid_from,
    grid_table,
    parse_grid,
)
from minebank.pipeline.settings.model import Method, Settings, check_sides
from minebank.pipeline.settings.shape import parse_shape
from minebank.pipeline.settings.toml_file import FILE_LIMIT, read_toml

PRESETS = ("easy", "normal", "expert", "evil")
DEFAULT_PRESET = "expert"
MOST_STARTS = 10_000  # the largest board has 4,096 squares


def load_settings(source: str | Path | None = None, **overrides: object) -> Settings:
    """Read a preset or a TOML file, and apply the overrides that are not None.

    What a file leaves out comes from the default preset. Unless the file or an override names a
    logic, the filters raise it as far as they must. `like` gives the grid and the mines.
    """
    fields, from_file = _read_preset(DEFAULT_PRESET), {}
    name = str(source or DEFAULT_PRESET).strip().lower()
    if name in PRESETS:
        fields |= _read_preset(name)
    else:
        from_file = _read_file(user_path(str(source)))
        fields |= _implied(from_file) | from_file
        name = Path(str(source)).stem
    given = from_file | parse_table({k: v for k, v in overrides.items() if v is not None})
    filters = _filters(fields | given).narrowed()
    changed = fields | _implied(given) | given | vars(filters)
    changed["grid_files"] = from_file.get("grid_files", ()) + grid_files(overrides)
    least = filters.techniques.low
    if "logic" not in given and least > changed["logic"].hardest:
        changed["logic"] = Logic.allowing(least)
    if _named_by(changed) != _named_by(fields):
        name = _name(_grid(changed), changed["mines"])
    return make_settings(name, changed)


def _named_by(fields: Mapping[str, Any]) -> list[object]:
    values = (fields.get(key) for key in ("size", "mines", *GRID_KEYS))
    return [None if value in (False, "square") else value for value in values]


def _name(grid: Grid, mines: int) -> str:
    """Return such as `30x16-99` or `10x10-20-hex-wrapped`. Digits tell drawings apart."""
    words = [f"{grid.width}x{grid.height}-{mines}"]
    words += [grid.kind] * (grid.kind != "square") + ["wrapped"] * grid.wrap
    words += ["shape"] * bool(grid.gaps)
    if grid.gaps or grid.kind == DRAWN:
        words.append(f"{zlib.crc32(id_text(grid).encode()):08x}")
    return "-".join(words)


def content_of(source: str) -> str | bytes | None:
    """Return what changes whenever a preset's or a file's settings do, or None if it is unread."""
    if source.strip().lower() in PRESETS:
        return source
    with suppress(BadInputError):
        if os.path.isfile(path := user_path(source)):  # noqa: PTH113 - a pipe can be read once
            return read_bytes(path, FILE_LIMIT)
    return None


def _implied(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that others give, and which replace those of a preset."""
    implied: dict[str, Any] = {}
    if like := fields.get("like"):
        implied = dict.fromkeys(GRID_KEYS) | parse_table(grid_table(like.board.grid))
        implied |= {"size": like.size, "mines": like.mines}
    if isinstance(grid := fields.get("grid"), Grid):
        return implied | {"size": grid.size, "wrap": None, "shape": None}
    return implied | ({"size": shape.size} if (shape := fields.get("shape")) else {})


def stated_fields(source: str) -> dict[str, Any]:
    """Return just what a preset or a file states, as `parse_table` does."""
    name = source.strip().lower()
    return _read_preset(name) if name in PRESETS else _read_file(user_path(source))


def make_settings(name: str, fields: Mapping[str, Any]) -> Settings:
    """Make settings from what `parse_table` returns."""
    others = {k: v for k, v in fields.items() if k not in (*FILTERS, "size", *GRID_KEYS)}
    return Settings(name=name, grid=_grid(fields), filters=_filters(fields), **others)


def _grid(fields: Mapping[str, Any]) -> Grid:
    check_sides(fields["size"])  # a grid would name its own limits, which are wider
    return grid_from(fields["size"], *map(fields.get, GRID_KEYS))


def _filters(fields: Mapping[str, Any]) -> Filters:
    return Filters(**{key: value for key, value in fields.items() if key in FILTERS})


def is_setting(key: str) -> bool:
    """Return whether this version knows a key, as a bank's metadata spells it."""
    return key in _KEYS


def setting_keys() -> list[str]:
    """Return the keys of a settings file in every spelling, as `read_toml` takes them."""
    return [*_KEYS, *(f"{alias}={key}" for alias, key in _ALIASES.items())]


def parse_table(table: Mapping[str, object]) -> dict[str, Any]:
    """Turn the keys and values of a settings file into fields of `Settings` and of `Filters`."""
    fields = {}
    for key, value in plain_keys(table, setting_keys(), "setting").items():
        field, read = _KEYS[key]
        fields[field] = read(value)
    return fields


def plain_keys(table: Mapping[str, Any], known: Iterable[str], what: str = "key") -> dict[str, Any]:
    """Return a table with each key in its one spelling. `known` is as `read_toml` takes it."""
    spellings = {key.partition("=")[0]: key.rpartition("=")[2] for key in known}
    names, plain = dict.fromkeys(spellings.values()), {}
    for key, value in table.items():
        word = re.sub(r"[\s-]", "_", key.strip().lower())
        name = spellings.get(word) or parse.parse_choice(what, word, names)
        if name in plain:
            raise BadInputError(f"{name} is given twice, in two spellings")
        plain[name] = value
    return plain


def _parse_starts(value: object) -> tuple[Square, ...]:
    several = isinstance(value, list | tuple) and all(
        not isinstance(item, Integral) for item in value
    )
    items = value if several and isinstance(value, list | tuple) else [value]
    if not items:
        raise BadInputError("start lists no square; leave it out for every square")
    if len(items) > MOST_STARTS:
        raise BadInputError(f"start lists {len(items):,} squares, but the limit is {MOST_STARTS:,}")
    return tuple(parse.parse_square(item) for item in items)


def _parse_scheduler(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise BadInputError("scheduler must be an address, such as tcp://127.0.0.1:8786")
    return value.strip()


_ALIASES = {"starts": "start"} | {name: each.key for name, each in FILTERS.items()}
_KEYS: dict[str, tuple[str, Callable[[object], object]]] = {
    "size": ("size", parse.parse_size),
    "grid": ("grid", parse_grid),
    "wrap": ("wrap", lambda value: parse.parse_switch("wrap", value)),
    "shape": ("shape", parse_shape),
    "mines": ("mines", lambda value: parse.parse_whole("mines", value, 1, parse.MAX_MINES)),
    "logic": ("logic", parse.parse_logic),
    "per_start": (
        "per_start",
        lambda value: parse.parse_span("per-start", value, 1, parse.MOST_PER_START),
    ),
    "start": ("starts", _parse_starts),
    **{each.key: (name, each.parse) for name, each in FILTERS.items()},
    "method": ("method", lambda value: Method(parse.parse_choice("method", value, Method))),
    "rated": ("rated", lambda value: parse.parse_switch("rated", value)),
    "seed": ("seed", parse.parse_seed),
    "max_seconds": ("max_seconds", lambda value: parse.parse_seconds("max-seconds", value)),
    "workers": ("workers", parse.parse_workers),
    "scheduler": ("scheduler", _parse_scheduler),
}


def _read_preset(name: str) -> dict[str, Any]:
    return dict(_preset(name))


@cache  # each chapter of a plan begins with one
def _preset(name: str) -> Mapping[str, Any]:
    text = (files("minebank.configs") / f"{name}.toml").read_text(encoding="utf-8")
    return parse_table(tomllib.loads(text))


def _read_file(path: Path) -> dict[str, Any]:
    if not path.suffix and len(path.parts) == 1 and not path.is_file():
        advice = parse.suggest(path.name, PRESETS)
        raise BadInputError(f"{path} is neither a preset nor a settings file; {advice}")
    table = read_toml(path, setting_keys())
    try:
        return parse_table(table) | ({"grid_files": named} if (named := grid_files(table)) else {})
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error
