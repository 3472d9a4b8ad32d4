"""Make a bank. LLVM loads only when that work begins."""

import os
import time
from pathlib import Path
from typing import TypedDict, Unpack

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank, path_of
from minebank.engine.errors import BadInputError
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.naming import default_bank_path
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.rule import Inputs, Kind, check_file
from minebank.pipeline.outputs.whole import check_writable
from minebank.pipeline.settings.keywords import BankOptions, given
from minebank.pipeline.settings.loading import DEFAULT_PRESET, load_settings
from minebank.pipeline.settings.model import Settings, default_path


class GenerationSummary(TypedDict):
    file: str
    boards: int
    candidates: int
    acceptance: float
    starts: int
    short_starts: int
    cut_short: bool
    seed: int
    method: str
    proposals: int | None
    seconds: float


class GeneratedBank(Bank):
    """An open bank that `generate` or `remake` has just written."""

    def __init__(self, _file: BankFile, _seconds: float) -> None:
        super().__init__(_file)
        self._seconds = _seconds

    def summary(self) -> GenerationSummary:
        """Return what the run made and what it took, as `minebank generate --json` prints it."""
        metadata = self._file.metadata
        assert metadata.settings and metadata.settings.seed is not None
        wanted = metadata.settings.per_start.high
        return {
            "file": str(self.path),
            "boards": metadata.boards,
            "candidates": metadata.candidates,
            "acceptance": metadata.boards / metadata.candidates,
            "starts": len(metadata.starts),
            "short_starts": sum(start.count < wanted for start in metadata.starts),
            "cut_short": metadata.cut_short,
            "seed": metadata.settings.seed,
            "method": str(metadata.method),
            "proposals": metadata.proposals,
            "seconds": round(self._seconds, 3),
        }


def generate(
    settings: PathLike = DEFAULT_PRESET,
    *,
    out: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[BankOptions],
) -> GeneratedBank:
    """Write a bank to `out`, as `minebank generate` does, and return it open.

    The `options` are the command's flags, such as `mines=40`, `starts=[(0, 0)]` or `tier=(2, 3)`.
    With `rated`, or a filter on a rated fact, the bank stores the rated facts.

    By default `out` is datasets/<name>-<seed>.parquet, with a number added if a different bank
    has that name. `progress` is called with the boards so far and the boards wanted. If a start
    falls short, nothing is written and `JobFailedError` is raised.
    """
    began = time.monotonic()
    asked = load_settings(os.fspath(settings), **given(options, BankOptions.__annotations__))
    path = _writable(out, asked, [settings, *asked.files], force)

    from minebank.pipeline.generation import generate as generating  # loads LLVM

    made = generating.generate(asked, path, progress)
    file = BankFile(path or default_bank_path(made))
    return GeneratedBank(file, time.monotonic() - began)


def remake(
    bank: Bank | PathLike,
    *,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> GeneratedBank:
    """Make a bank's rows again from its metadata, write them to `out`, and return the new bank."""
    began = time.monotonic()
    running = load_settings(workers=workers, scheduler=scheduler)
    with BankFile(path_of(bank)) as file:
        original = file.metadata
    if original.settings is None:
        raise BadInputError("an imported bank was not generated, so it cannot be made again")
    path = _writable(out, original.settings, [], force) or default_bank_path(original)

    from minebank.pipeline.generation import generate as generating  # loads LLVM

    generating.remake(original, path, progress, running.workers, running.scheduler)
    return GeneratedBank(BankFile(path), time.monotonic() - began)


def _writable(out: PathLike | None, settings: Settings, inputs: Inputs, force: bool) -> Path | None:
    """Return the path that was given, if any. Refuse a bad one before LLVM is waited for."""
    if out is None:
        check_writable(default_path(settings))
        return None
    check_file(path := user_path(out), Kind.BANK, inputs=inputs, force=force)
    return path
