"""Replace a folder's live bank with a new, proved one, or go back to the one before."""

import datetime
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Unpack

from minebank.api.arguments import PathLike, Progress, names_of
from minebank.engine.errors import BadInputError, text_of
from minebank.engine.options import option
from minebank.formats.programs.own_links import shared_id
from minebank.formats.writing import Format, export_bank, find_format, write_pack
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.files import user_path
from minebank.pipeline.nightly import KEEP, memory
from minebank.pipeline.nightly.game import ALONE, roll_back_levels, run_levels, showing_refusals
from minebank.pipeline.nightly.generate import Export, Order
from minebank.pipeline.nightly.index import describe, is_level_name, listed_levels
from minebank.pipeline.nightly.manifest import Outcome
from minebank.pipeline.nightly.nights import parse_date
from minebank.pipeline.nightly.run import Ending
from minebank.pipeline.nightly.seeds import parse_base_seed
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings.grids import grid_files
from minebank.pipeline.settings.keywords import BankOptions, given
from minebank.pipeline.settings.loading import DEFAULT_PRESET, PRESETS, load_settings
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import BadSeedError, parse_choice, parse_whole

_MOST_NIGHTS = 100_000
_MOST_STARTERS = 100
# Of several levels' outcomes, the first of these stands for the run.
_NEWS = (
    Outcome.FAILED,
    Outcome.PUBLISHED,
    Outcome.ROLLED_BACK,
    Outcome.REPAIRED,
    Outcome.UNCHANGED,
)

_log = logging.getLogger("minebank")


@dataclass(frozen=True, kw_only=True)
class NightlyRun:
    """How a run ended, and what is live after it."""

    outcome: str  # published, unchanged, repaired, rolled_back or failed
    reason: str
    live: datetime.date | None  # with several levels, the oldest; None if any has no night
    levels: Mapping[str, "NightlyRun"] = field(default_factory=dict)  # if there are several
    _json: dict[str, Any] = field(repr=False)

    @property
    def ok(self) -> bool:
        return self.outcome != Outcome.FAILED

    def as_json(self) -> dict[str, Any]:
        """Return the manifest or index, the outcome and the reason, as `--json` does."""
        return deepcopy(self._json)


def nightly(
    settings: PathLike | Sequence[PathLike] = DEFAULT_PRESET,
    *,
    folder: PathLike,
    date: datetime.date | str | None = None,
    keep: int = KEEP,
    remember: int | None = None,
    starter: int | None = None,
    exports: Sequence[str] = (),
    compact: bool = False,
    split: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[BankOptions],
) -> NightlyRun:
    """Generate a night's bank, by default today's in UTC, prove it, and only then make it live.

    `seed` is the secret base seed. A night that fails raises nothing: the bank before it stays
    live, the manifest records why, and the result is not `ok`. With several settings, each is a
    level with a folder of its own, and one that fails does not stop the others.

    No layout of the last `remember` nights comes again, however few are kept. `starter` is how
    many boards a start to publish as one small file.
    """
    site, sources = _site(folder), names_of(settings)
    if not sources:
        raise BadInputError("the list of settings is empty; name a preset or a file")
    chosen = given(options, BankOptions.__annotations__)
    day = datetime.datetime.now(datetime.UTC).date() if date is None else parse_date(text_of(date))
    named = [user_path(str(path)) for path in (*sources, *grid_files(chosen))]
    shown = partial(showing_refusals, site, str(day), named)
    with shown():
        names = _level_names(sources)
        asked = [_settings(source, chosen) for source in sources]
    # Whoever gives a date is there to see a slip in the options. A timer's user has only the page.
    with shown() if date is None else nullcontext():
        forms = dict.fromkeys(map(find_format, [exports] if isinstance(exports, str) else exports))
        by_start = split is not None and bool(parse_choice("split", split, ["start"]))
        _check_shapes(list(forms), compact, by_start)
        nights = parse_whole("keep", keep, 1, _MOST_NIGHTS)
        orders = {}
        for name, level in zip(names, asked, strict=True):
            wanted = [_export(form, level, compact, by_start) for form in forms]
            extras = _remembered(remember, level), _starter(starter, level)
            orders[name] = Order(str(day), level, wanted, progress, *extras, shared_id)
        return _result(site, run_levels(orders, site, nights, date is not None))


def roll_back(folder: PathLike, levels: PathLike | Sequence[PathLike] = ()) -> NightlyRun:
    """Withdraw the live night, and make the one before it live again, or raise `JobFailedError`.

    In a folder of several levels it is done for `levels`, or else wherever the newest night is
    live. There, a level that cannot go back raises nothing, and the result is not `ok`.
    """
    site = _site(folder)
    names = [_level_name(source) for source in names_of(levels)] if levels else []
    return _result(site, roll_back_levels(site, names))


def _level_name(source: str) -> str:
    preset = source.strip().lower()
    return preset if preset in PRESETS else Path(source).name.removesuffix(".toml")


def _level_names(sources: list[str]) -> list[str]:
    """Name each level's folder after its preset or file."""
    names = [_level_name(source) for source in sources]
    firsts: dict[str, int] = {}
    for place, name in enumerate(names if len(names) > 1 else []):
        if not is_level_name(name):
            raise BadInputError(f"{sources[place]} cannot name a level's folder; rename the file")
        if (first := firsts.setdefault(name.casefold(), place)) != place:
            raise BadInputError(
                f"{sources[first]} and {sources[place]} would share the folder {name}; "
                "give each level a name of its own"
            )
    return names


def _check_shapes(forms: list[Format], compact: bool, by_start: bool) -> None:
    if not forms and (compact or by_start):
        shape = option("compact" if compact else "split")
        raise BadInputError(f"{shape} is for exports; add one, as in {option('exports', 'json')}")
    if compact and not any(form.has_compact for form in forms):
        forms[0].check_compact(compact)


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
    return replace(settings, seed=parse_base_seed(text_of(options["seed"])))


def _export(form: Format, settings: Settings, compact: bool, by_start: bool) -> Export:
    form.check_grid(settings.grid)
    name = f"boards{form.suffix}"
    if form.folder or by_start:
        name = form.name
    elif form.suffix != f".{form.name}":  # three formats are .txt
        name = f"boards.{form.name}{form.suffix}"
    shape = {"compact": compact and form.has_compact, "split": by_start}
    return Export(form.name, name, lambda bank, out: export_bank(bank, form.name, out, **shape))


def _remembered(remember: int | None, settings: Settings) -> int:
    if remember is None:
        return 0
    nights = parse_whole("remember", remember, 1, memory.MOST_NIGHTS)
    boards = settings.per_start.high * len(settings.start_squares)
    if nights * boards > memory.MOST_LAYOUTS:
        raise BadInputError(
            f"{option('remember', nights)} with {boards:,} boards a night is over the limit of "
            f"{memory.MOST_LAYOUTS:,} layouts; lower it, or {option('per_start')}"
        )
    return nights


def _starter(starter: int | None, settings: Settings) -> Callable[[Path, Path], None] | None:
    if starter is None:
        return None
    count = parse_whole("starter", starter, 1, _MOST_STARTERS)
    if count > settings.per_start.high:
        raise BadInputError(
            f"{option('starter', count)} is more than the {settings.per_start.high} boards that a "
            f"start has; lower it, or raise {option('per_start')}"
        )
    return partial(_write_starter, count)


def _write_starter(count: int, bank: Path, out: Path) -> None:
    """Write each start's first boards, which are as random as any."""
    with BankFile(bank) as file:
        counts = [start.count for start in file.metadata.starts]
        if short := sum(held < count for held in counts):
            _log.warning(
                f"Warning: the starter has under {count} boards for {counted(short, 'start')}."
            )
        wanted = chain.from_iterable((place < count for place in range(held)) for held in counts)
        batches = (rows[list(islice(wanted, len(rows)))] for rows in file.batches())
        write_pack(batches, find_format("json"), out, compact=True)


def _result(folder: Path, endings: Mapping[str, Ending]) -> NightlyRun:
    levels = {name: _level_result(ending) for name, ending in endings.items()}
    if ALONE in levels:
        return levels[ALONE]
    outcome = str(min((ending.run.outcome for ending in endings.values()), key=_NEWS.index))
    reason = "; ".join(f"{name}: {level.reason.rstrip('.')}" for name, level in levels.items())
    index = describe(folder, listed_levels(folder) or [])
    for entry in index["levels"]:
        if level := levels.get(entry["name"]):
            entry |= {"outcome": level.outcome, "reason": level.reason}
    dates = [level.live for level in levels.values() if level.live]
    return NightlyRun(
        outcome=outcome,
        reason=reason,
        live=min(dates) if len(dates) == len(levels) else None,
        levels=levels,
        _json=index | {"outcome": outcome, "reason": reason},
    )


def _level_result(ending: Ending) -> NightlyRun:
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
