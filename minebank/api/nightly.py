"""Replace a folder's live bank with a new, proved one, or go back to the one before."""

import datetime
import os
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

from minebank.api.arguments import PathLike, Progress
from minebank.cli.flags import remake_command
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats import Format, export_bank, find_format
from minebank.pipeline.files import user_path
from minebank.pipeline.nightly import KEEP, run
from minebank.pipeline.nightly.generate import Export, Order
from minebank.pipeline.nightly.manifest import Outcome
from minebank.pipeline.nightly.nights import parse_date
from minebank.pipeline.nightly.seeds import parse_base_seed
from minebank.pipeline.settings.keywords import BankOptions, given
from minebank.pipeline.settings.loading import DEFAULT_PRESET, load_settings
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import BadSeedError, parse_whole

_MOST_NIGHTS = 100_000


@dataclass(frozen=True, kw_only=True)
class NightlyRun:
    """How a run ended, and what is live after it."""

    outcome: str  # published, unchanged, repaired, rolled_back or failed
    reason: str
    live: datetime.date | None
    _json: dict[str, Any] = field(repr=False)

    @property
    def ok(self) -> bool:
        return self.outcome != Outcome.FAILED

    def as_json(self) -> dict[str, Any]:
        """Return the manifest, the outcome and the reason, as `minebank nightly --json` does."""
        return deepcopy(self._json)


def nightly(
    settings: PathLike = DEFAULT_PRESET,
    *,
    folder: PathLike,
    date: datetime.date | str | None = None,
    keep: int = KEEP,
    exports: Sequence[str] = (),
    progress: Progress | None = None,
    **options: Unpack[BankOptions],
) -> NightlyRun:
    """Generate a night's bank, by default today's in UTC, prove it, and only then make it live.

    `seed` is the secret base seed. A night that fails raises nothing: the bank before it stays
    live, the manifest records why, and the result is not `ok`.
    """
    site = _site(folder)
    asked = _settings(os.fspath(settings), given(options, BankOptions.__annotations__))
    forms = dict.fromkeys(map(find_format, [exports] if isinstance(exports, str) else exports))
    day = datetime.datetime.now(datetime.UTC).date() if date is None else parse_date(str(date))
    nights = parse_whole("keep", keep, 1, _MOST_NIGHTS)
    wanted = [_export(form, asked) for form in forms]
    order = Order(str(day), asked, remake_command, wanted, progress)
    return _result(run.run_night(order, site, nights, dated=date is not None))


def roll_back(folder: PathLike) -> NightlyRun:
    """Withdraw the live night, and make the one before it live again, or raise `JobFailedError`."""
    return _result(run.roll_back(_site(folder)))


def _site(folder: PathLike) -> Path:
    if isinstance(folder, str) and not folder.strip():
        raise BadInputError(f"{option('folder')} is empty; name a folder, or . for this one")
    return user_path(folder)


def _settings(source: str, options: dict[str, Any]) -> Settings:
    """Return settings whose seed is the base seed, which is longer than others, and secret."""
    try:
        settings = load_settings(source, **options | {"seed": None})
    except BadInputError as error:
        if not isinstance(error.__cause__, BadSeedError):
            raise
        raise BadInputError(
            f"{source}: seed must be a whole number below 2^53; "
            f"give a longer one with the option {option('seed')}"
        ) from None
    if "seed" not in options:
        return settings
    return replace(settings, seed=parse_base_seed(str(options["seed"])))


def _export(form: Format, settings: Settings) -> Export:
    form.check_size(*settings.size)
    name = f"boards{form.suffix}"
    if form.folder:
        name = form.name
    elif form.suffix != f".{form.name}":  # three formats are .txt
        name = f"boards.{form.name}{form.suffix}"
    return Export(form.name, name, lambda bank, out: export_bank(bank, form.name, out))


def _result(ending: run.Ending) -> NightlyRun:
    last, manifest = ending
    outcome, stored = str(last.outcome), manifest.as_json() if manifest else {}
    live = None
    with suppress(ValueError):  # a damaged manifest names no night
        live = datetime.date.fromisoformat(stored.get("date") or "")
    return NightlyRun(
        outcome=outcome,
        reason=last.reason,
        live=live,
        _json=stored | {"outcome": outcome, "reason": last.reason},
    )
