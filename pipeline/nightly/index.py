"""index.json, which lists the levels of a game's folder. It is made from their manifests."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from minebank.engine.errors import BadInputError
from minebank.pipeline.nightly.manifest import MANIFEST, Manifest
from minebank.pipeline.nightly.nights import FORMAT, read_object
from minebank.pipeline.outputs.switch import aside, move_in
from minebank.pipeline.settings.parse import CONTROL

INDEX = "index.json"
_KIND = "minebank levels"  # tells it from a site's own index.json


def listed_levels(folder: Path) -> list[str] | None:
    """Return the names in a folder's index, or None if it has none that minebank wrote."""
    try:
        data = json.loads((folder / INDEX).read_bytes())
        names = [level["name"] for level in data["levels"]] if data["kind"] == _KIND else None
    except (OSError, ValueError, RecursionError, LookupError, TypeError):
        return None
    return names if names is None else [name for name in names if is_level_name(name)]


def is_level_name(name: object) -> bool:
    """Whether this can name a folder of its own beside the index."""
    return (
        isinstance(name, str)
        and not CONTROL.search(name)
        and name[:1] not in ("", ".")
        and not {"/", os.sep} & set(name)
        and name.lower() != INDEX
    )


def check_index(folder: Path, had_levels: bool) -> None:
    """Refuse an index of a later format, or someone else's. A damaged one is made again."""
    path = folder / INDEX
    damaged = not read_object(path) and had_levels and path.is_file()
    if os.path.lexists(path) and listed_levels(folder) is None and not damaged:
        raise BadInputError(
            f"{path} was not written by minebank nightly; move it away, or name another folder"
        )


def describe(folder: Path, names: Sequence[str]) -> dict[str, Any]:
    return {"format": FORMAT, "kind": _KIND, "levels": [_entry(folder, name) for name in names]}


def write_index(folder: Path, names: Sequence[str]) -> None:
    """Write a locked folder's index, unless it is right as it stands."""
    if (index := describe(folder, names)) != read_object(folder / INDEX):
        with aside(folder) as outbox:
            (outbox / INDEX).write_bytes(json.dumps(index, indent=2).encode() + b"\n")
            move_in(folder, INDEX)


def _entry(folder: Path, name: str) -> dict[str, Any]:
    """Return a level's manifest, with its paths from the game's folder."""
    manifest = Manifest.if_known(folder / name)
    entry = (manifest or Manifest()).as_json()
    del entry["format"]
    entry |= {key: entry[key] and f"{name}/{entry[key]}" for key in ("bank", "report", "starter")}
    exports = entry["exports"] if isinstance(entry["exports"], dict) else {}
    entry["exports"] = {form: f"{name}/{path}" for form, path in exports.items()}
    return {"name": name, "manifest": manifest and f"{name}/{MANIFEST}"} | entry
