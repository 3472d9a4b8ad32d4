"""The layouts of past nights, which outlast their banks.

Each night has a file in the workspace: a mirror key of 8 bytes for each board, and then their hash.
"""

import hashlib
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.nightly.site import Site

MOST_NIGHTS, MOST_LAYOUTS = 1000, 50_000_000

_KEY, _HASH_BYTES = "<u8", 32

_log = logging.getLogger("minebank")


def keys_of(banks: Iterable[Path]) -> MirrorKeys:
    keys = [np.empty(0, np.uint64)]
    for path in banks:
        with BankFile(path) as bank:
            keys += [mirror_keys(rows["mines"], bank.metadata.grid) for rows in bank.batches()]
    return np.concatenate(keys)


def memorise(site: Site, tonight: str, nights: int) -> None:
    """Make the memory hold so many nights before tonight, and those from tonight on."""
    if not nights:
        return
    folder = site.workspace.layouts
    # The hash is in the name because a date may be made twice, and players may have seen both.
    banks = {
        folder / f"{night.date}.{night.sha256[:16]}.keys": site.bank_of(night)
        for night in site.nights.values()
        if site.is_sound(night)
    }
    files = {*_files(site), *banks}
    earlier = sorted({day for day in map(_date, files) if day < tonight})
    for path in sorted(files):
        if _date(path) < min(earlier[-nights:], default=tonight):
            path.unlink(missing_ok=True)
        elif _read(path) is not None:
            continue
        elif path in banks:
            data = keys_of([banks[path]]).astype(_KEY).tobytes()
            folder.mkdir(exist_ok=True)
            site.workspace.write(path, data + hashlib.sha256(data).digest())
        else:
            _log.warning(f"Warning: {path} was damaged, so that night's layouts may come again.")
            path.unlink()


def recall(site: Site, tonight: str) -> dict[str, MirrorKeys]:
    """Return each night's keys. Tonight's are left out, so that it can be made again as it was."""
    nights: dict[str, MirrorKeys] = {}
    for path in _files(site):
        if (day := _date(path)) != tonight and (keys := _read(path)) is not None:
            nights[day] = np.concatenate([nights[day], keys]) if day in nights else keys
    return nights


def _files(site: Site) -> list[Path]:
    return sorted(site.workspace.layouts.glob("????-??-??.*.keys"))


def _date(path: Path) -> str:
    return path.name.partition(".")[0]


def _read(path: Path) -> MirrorKeys | None:
    with suppress(FileNotFoundError):
        data = path.read_bytes()
        if hashlib.sha256(keys := data[:-_HASH_BYTES]).digest() == data[-_HASH_BYTES:]:
            return np.frombuffer(keys, _KEY)
    return None
