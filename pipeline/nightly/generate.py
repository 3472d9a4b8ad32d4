"""Making a night's folder: its bank, the report that proves it, and the exports."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import option
from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation.fingerprint import fingerprint
from minebank.pipeline.nightly.nights import BANK, Night, seal
from minebank.pipeline.nightly.site import Site, copy_file
from minebank.pipeline.number_text import counted
from minebank.pipeline.report.writing import write_report
from minebank.pipeline.settings.model import Settings

_log = logging.getLogger("minebank")


@dataclass(frozen=True)
class Export:
    format: str
    name: str  # of the file or folder
    write: Callable[[Path, Path], None]  # takes the bank, and where to write


@dataclass(frozen=True)
class Order:
    """What a night is to hold. The settings' seed is the night's own."""

    date: str
    settings: Settings
    exports: Sequence[Export] = ()
    progress: Callable[[int, int], None] | None = None  # of generating, and then of proving


def make_bank(order: Order, site: Site, keep: int) -> Path:
    """Return a bank with no layout of the site's nights, or at least of those that will be kept."""
    from minebank.pipeline.generation.generate import ExcludedError  # loads numba

    every = [night for night in site.nights.values() if site.is_sound(night)]
    staying = site.staying(order.date, keep)
    if staying != every:
        with suppress(ExcludedError):
            return _bank_unlike(every, order, site)
        _log.info("Layouts are scarce, so those of the nights about to be pruned may come again.")
    try:
        return _bank_unlike(staying, order, site)
    except ExcludedError as error:
        raise JobFailedError(
            f"the layouts are running out, since tonight may repeat none of the "
            f"{counted(len(staying), 'earlier night')} to be kept; a lower {option('keep')} "
            f"frees some. In detail, {error}"
        ) from error


def _bank_unlike(nights: list[Night], order: Order, site: Site) -> Path:
    """Return a bank with no layout of these nights. It may be a killed run's finished work."""
    from minebank.pipeline.generation.generate import generate  # loads numba

    avoid, settings = _keys_of([site.bank_of(night) for night in nights]), order.settings
    identity = fingerprint(), settings.name, settings.as_table(), settings.seed
    name = hashlib.sha256(json.dumps(identity).encode())
    name.update(avoid.data)
    bank = site.workspace.work_on(name.hexdigest()[:16]) / BANK
    with suppress(BadInputError), BankFile(bank) as finished:
        finished.check_digest()
        _log.info("Carrying on with the bank that an earlier run generated.")
        return bank
    made = generate(settings, bank, order.progress, avoid=avoid)
    skipped = f", and skipped {len(made.skipped):,} that kept nights have" if made.skipped else ""
    _log.info(f"Generated {made.boards:,} boards{skipped}.")
    return bank


def make_night(order: Order, bank: Path, site: Site, outbox: Path) -> Night:
    """Fill the night's folder in the outbox. A failed check raises JobFailedError."""
    folder, live = outbox / order.date, site.live
    folder.mkdir()
    copy = copy_file(bank, folder / BANK)  # what is proved is the very file that is published
    report = write_report(
        copy,
        folder,
        site.bank_of(live) if live else None,
        order.settings.workers,
        order.progress,
        name=f"{order.date}/{BANK}",
        old_name=f"{live.date}/{BANK}" if live else None,
    )
    if not report["ok"]:
        site.workspace.drop_work()
        failed = [f"{c['name']} ({c['detail']})" for c in report["checks"] if not c["ok"]]
        raise JobFailedError(f"the new bank failed its checks: {'; '.join(failed)}")
    _log.info(f"All {len(report['checks'])} checks passed.")
    _log_changes(report)
    for export in order.exports:
        export.write(copy, folder / export.name)
        _log.info(f"Exported {export.name}.")
    return seal(folder, report["boards"], {export.format: export.name for export in order.exports})


def _log_changes(report: dict[str, Any]) -> None:
    for change in (report.get("against") or {}).get("settings", []):
        _log.info("Changed since the live bank: {name}, from {old} to {new}.".format_map(change))


def _keys_of(banks: list[Path]) -> MirrorKeys:
    keys = [np.empty(0, np.uint64)]
    for path in banks:
        with BankFile(path) as bank:
            keys += [mirror_keys(rows["mines"], *bank.metadata.size) for rows in bank.batches()]
    return np.concatenate(keys)
