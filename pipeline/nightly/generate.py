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
from minebank.engine.packing import MirrorKeys
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation.fingerprint import fingerprint
from minebank.pipeline.nightly.memory import keys_of, memorise, recall
from minebank.pipeline.nightly.nights import BANK, STARTER, Night, seal
from minebank.pipeline.nightly.site import Site, copy_file
from minebank.pipeline.number_text import counted
from minebank.pipeline.report.summary import IdWriter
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
    remember: int = 0  # nights
    starter: Callable[[Path, Path], None] | None = None  # as an export's `write`
    id_of: IdWriter = None


def make_bank(order: Order, site: Site, keep: int) -> Path:
    """Return a bank with no layout of a remembered night or a kept one.

    If layouts are scarce, it may have those of a night that is only about to be pruned.
    """
    from minebank.pipeline.generation.generate import ExcludedError  # loads LLVM

    memorise(site, order.date, order.remember)
    past = recall(site, order.date) if order.remember else {}
    if order.remember:
        _log.info(f"Remembering the layouts of {counted(len(past), 'night')}.")
    every = [night for night in site.nights.values() if site.is_sound(night)]
    staying = site.staying(order.date, keep)
    if any(night not in staying and night.date not in past for night in every):
        with suppress(ExcludedError):
            return _bank_unlike(every, past, order, site)
        _log.info("Layouts are scarce, so those of the nights about to be pruned may come again.")
    try:
        return _bank_unlike(staying, past, order, site)
    except ExcludedError as error:
        kept = {night.date for night in staying}
        limits = ["remember"] * bool(past) + ["keep"] * (not past.keys() - kept)
        raise JobFailedError(
            f"the layouts are running out, since tonight may repeat none of "
            f"{counted(len(kept | past.keys()), 'earlier night')}; a lower "
            f"{' and '.join(map(option, limits))} frees some. In detail, {error}"
        ) from error


def _bank_unlike(
    nights: list[Night], past: dict[str, MirrorKeys], order: Order, site: Site
) -> Path:
    """Return a bank with no layout of these nights. It may be a killed run's finished work."""
    from minebank.pipeline.generation.generate import generate  # loads LLVM

    avoid = np.concatenate([keys_of(map(site.bank_of, nights)), *past.values()])
    settings = order.settings
    identity = fingerprint(), settings.name, settings.as_table(), settings.seed
    name = hashlib.sha256(json.dumps(identity).encode())
    name.update(avoid.data)
    bank = site.workspace.work_on(name.hexdigest()[:16]) / BANK
    with suppress(BadInputError), BankFile(bank) as finished:
        finished.check_digest()
        _log.info("Carrying on with the bank that an earlier run generated.")
        return bank
    made = generate(settings, bank, order.progress, avoid=avoid)
    skipped = f", and skipped {len(made.skipped):,} that earlier nights had" if made.skipped else ""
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
        id_of=order.id_of,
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
    if order.starter:
        order.starter(copy, folder / STARTER)
        _log.info(f"Wrote {STARTER}, of {(folder / STARTER).stat().st_size:,} bytes.")
    return seal(folder, report["boards"], {export.format: export.name for export in order.exports})


def _log_changes(report: dict[str, Any]) -> None:
    for change in (report.get("against") or {}).get("settings", []):
        _log.info("Changed since the live bank: {name}, from {old} to {new}.".format_map(change))
