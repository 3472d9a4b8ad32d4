"""A night's folder, and the record in it of what this command wrote there."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from minebank.engine.errors import BadInputError

FORMAT = 1
BANK, STARTER, RECORD = "bank.parquet", "starter.json", "night.json"


@dataclass(frozen=True)
class Night:
    date: str
    sha256: str  # of the bank's file
    boards: int
    exports: dict[str, str]  # each format's file or folder
    files: list[str]  # all that pruning may delete, besides the record


def parse_date(text: str) -> date:
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text.strip()):
            return date.fromisoformat(text.strip())
    raise BadInputError(f"the date must be a real day, written YYYY-MM-DD, not {text[:40]!r}")


def sha256_of(path: Path) -> str | None:
    """Return a file's hash, or None if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def read_object(path: Path) -> dict[str, Any]:
    """Return the JSON object in a file, or an empty one. A later format is never guessed at."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(data, dict):
        return {}
    if type(data.get("format")) is int and data["format"] > FORMAT:
        raise BadInputError(
            f"{path} is in format {data['format']}, which is newer than this minebank reads "
            f"(format {FORMAT}); upgrade minebank"
        )
    return data


def write_object(path: Path, data: dict[str, Any]) -> None:
    """Write a file in the outbox."""
    path.write_text(json.dumps({"format": FORMAT} | data, indent=2) + "\n", "ascii", newline="\n")


def seal(folder: Path, boards: int, exports: dict[str, str]) -> Night:
    """Record all that a new night's folder holds."""
    with (folder / BANK).open("rb") as bank:
        sha256 = hashlib.file_digest(bank, "sha256").hexdigest()
    night = Night(folder.name, sha256, boards, exports, sorted(_contents(folder)))
    write_object(folder / RECORD, asdict(night))
    return night


def find_nights(site: Path) -> list[Night]:
    """Return the site's nights, oldest first. A folder without its own record is someone else's."""
    nights = []
    for folder in sorted(site.glob("????-??-??")):
        match {} if folder.is_symlink() else read_object(folder / RECORD):
            case {
                "date": folder.name,
                "sha256": str(sha256),
                "boards": int(boards),
                "exports": dict(exports),
                "files": list(files),
            }:
                nights.append(Night(folder.name, sha256, boards, exports, list(map(str, files))))
    return nights


def remove(site: Path, night: Night, outbox: Path) -> None:
    """Take a night away in one step, or else file by file from among someone else's."""
    folder, written = site / night.date, {*night.files, RECORD}
    contents = _contents(folder)
    if contents.keys() <= written:
        folder.rename(outbox / night.date)
        return
    # The record goes last, so that the next run can finish this.
    for name in [*sorted(contents.keys() & written - {RECORD}, reverse=True), RECORD]:
        if not contents[name].is_dir():
            contents[name].unlink()
            continue
        with suppress(OSError):
            contents[name].rmdir()


def _contents(folder: Path) -> dict[str, Path]:
    """Name all that lies in a folder. Links are not followed, so nothing outside it is named."""
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
