"""Where a kit's maps come from: made fresh, drawn from a bank, or read."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import option
from minebank.formats.labels import board_from_hazards, label, parse_start, parse_starts
from minebank.formats.packs import is_pack, open_boards
from minebank.formats.parsed_board import located
from minebank.formats.reading import read_boards
from minebank.formats.sources import SourceKind, bank_path, source_kind
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.bank.sample import at_random, sample
from minebank.pipeline.puzzles.plain import check_plain, check_plain_settings
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import FILTERS, Filters
from minebank.pipeline.settings.grids import GRID_KEYS
from minebank.pipeline.settings.keywords import SettingsOptions
from minebank.pipeline.settings.loading import load_settings, parse_table, stated_fields
from minebank.pipeline.settings.model import Settings
from minebank.print.page import page_for
from minebank.print.words import too_few

MOST_MAPS = 500
DEFAULT_SIZE = "4x4"

_HAZARD_SHARE = 3 / 16


@dataclass(frozen=True)
class Choice:
    """The maps of a kit, and the seed that gives them and their codes again.

    `request` is what chose them besides the seed. Codes are made from it, so it holds no layout.
    """

    boards: list[Board]
    seed: int | None = None
    request: Mapping[str, object] = field(default_factory=dict)
    easiest_first: bool = False


def choose_maps(
    source: Board | str | os.PathLike[str] | None = None,
    *,
    count: int | None = None,
    hazards: str | Sequence[str] | None = None,
    paper: str = "a4",
    as_drawn: bool = False,
    **options: Unpack[SettingsOptions],
) -> Choice:
    """Return a kit's maps. Options that do not apply to the source are refused."""
    check_plain_settings(parse_table({k: v for k, v in options.items() if k in GRID_KEYS}))
    if count is not None:
        count = parse.parse_whole("count", count, 1, MOST_MAPS)
    if hazards is not None:
        if source is not None or count not in (None, 1):
            raise BadInputError(
                f"{option('hazards')} gives one whole map; "
                f"add only {option('size')} and {option('starts')} to it"
            )
        return _own_map(hazards, options)
    if isinstance(source, Board):
        _allow_only(options, "a board", "starts", "seed")
        if count not in (None, 1):
            raise JobFailedError(too_few("the source holds", 1))
        return Choice([_started(source, _one_start(options))], _given_seed(options))
    if source is None or (kind := source_kind(source)).is_settings:
        count = count or (None if "per_start" in options else 1)
        name = None if source is None else os.fspath(source)
        return _fresh(_settings(name, options, count), count, paper, as_drawn)
    if kind is SourceKind.BANK:
        return _from_bank(bank_path(source), options, count or 1, as_drawn)
    if options.keys() & {"seed", *FILTERS} and is_pack(source):
        return _from_pack(source, options, count)
    return _read(os.fspath(source), options, count)


def _allow_only(options: SettingsOptions, what: str, *names: str) -> None:
    for name in options:
        if name not in names:
            raise BadInputError(f"{option(name)} does not apply to {what}; leave it out")


def _given_seed(options: SettingsOptions) -> int | None:
    return parse.seed_or_drawn(options["seed"]) if "seed" in options else None


def _filters(options: SettingsOptions) -> Filters:
    return Filters.parse(**{name: options.get(name) for name in FILTERS})


def _request(wanted: Query) -> dict[str, object]:
    return {"start": wanted.starts, **wanted.filters.as_table()}


def _starts(options: SettingsOptions) -> list[str]:
    """Return each start as a label or X,Y, to be read once the map's size is known."""
    starts = options.get("starts") or ()
    return [
        start if isinstance(start, str) else "{},{}".format(*parse.parse_square(start))
        for start in ([starts] if isinstance(starts, str) else starts)
    ]


def _one_start(options: SettingsOptions) -> str | None:
    if len(starts := _starts(options)) > 1:
        raise BadInputError(f"a map has one start; give {option('starts')} only one square")
    return next(iter(starts), None)


def _own_map(hazards: str | Sequence[str], options: SettingsOptions) -> Choice:
    _allow_only(options, f"a map given by {option('hazards')}", "size", "starts", "seed")
    size = "{}x{}".format(*parse.parse_size(options.get("size", DEFAULT_SIZE)))
    labels = hazards if isinstance(hazards, str) else ",".join(map(str, hazards))
    board = board_from_hazards(size, labels, _one_start(options) or "A1")
    return Choice([board], _given_seed(options))


def _read(source: str, options: SettingsOptions, count: int | None) -> Choice:
    _allow_only(options, "boards that are read from a file, ID or link", "starts", "seed")
    found = list(islice(read_boards([source]), count or MOST_MAPS + 1))
    _check_count(len(found), count, "the source holds")
    start, boards = _one_start(options), []
    for each in found:
        with located(each.origin):
            boards.append(_started(each.board, start))
    return Choice(boards, _given_seed(options))


def _check_count(found: int, count: int | None, source_has: str) -> None:
    if found > MOST_MAPS:
        raise BadInputError(
            f"a kit holds at most {MOST_MAPS} maps; add {option('count')} to take the first"
        )
    if found < (count or 1):
        raise JobFailedError(too_few(source_has, found))


def _from_pack(
    source: str | os.PathLike[str], options: SettingsOptions, count: int | None
) -> Choice:
    """Take a pack's first boards that match, or with a seed, random ones. They keep their order."""
    _allow_only(options, "a pack", "starts", "seed", *FILTERS)
    filters = _filters(options)
    seed = _given_seed(options)
    with open_boards(source) as pack:
        with located(str(pack.path)):
            for bank in pack.banks:
                check_plain(bank.metadata.grid)
        starts = parse_starts(_starts(options), [bank.metadata.size for bank in pack.banks])
        wanted = Query(tuple(dict.fromkeys(starts)), filters)
        levels = list(pack.levels(wanted))
    request = _request(wanted) | {"levels": len(levels)}
    if seed is not None:
        levels = [levels[place] for place in sorted(at_random(count or 1, seed)(len(levels)))]
    levels = levels[:count]
    _check_count(len(levels), count, f"with these options, {pack.path} has")
    return Choice([board_of(level.row) for level in levels], seed, request)


def _started(board: Board, start: str | None) -> Board:
    check_plain(board.grid)
    if start is not None:
        x, y = parse_start(start, board.width, board.height)
        if board.layout[y, x]:
            name = label((x, y), board.height)
            raise BadInputError(f"the start {name} is on a hazard; choose another")
        return Board(board.layout, (x, y))
    if board.start is not None:
        return board

    from minebank.engine.player.openings import easiest_start  # loads LLVM

    if (easiest := easiest_start(board.layout, board.grid)) is None:
        raise BadInputError(
            "the board has no start, and needs a guess from every opening; "
            f"name a safe square with {option('starts')}"
        )
    return Board(board.layout, easiest)


def _from_bank(path: Path, options: SettingsOptions, count: int, as_drawn: bool) -> Choice:
    _allow_only(options, "a bank", "starts", "seed", *FILTERS)
    seed = parse.shown_seed(options.get("seed"))
    with BankFile(path) as bank:
        with located(str(path)):
            check_plain(bank.metadata.grid)
        starts = [parse_start(text, *bank.metadata.size) for text in _starts(options)]
        wanted = Query(tuple(dict.fromkeys(starts)), _filters(options))
        rows = sample(bank, wanted, at_random(count, seed))
        made = bank.metadata.settings
    if len(rows) < count:
        raise JobFailedError(too_few(f"with these options, {path} has", len(rows)))
    origin = {"bank": made and [made.as_table(), made.seed], "as_drawn": as_drawn}
    return Choice([board_of(row) for row in rows], seed, _request(wanted) | origin, not as_drawn)


def _settings(source: str | None, options: SettingsOptions, count: int | None) -> Settings:
    """Return the usual settings, but with the kit's defaults, and starts that may be labels."""
    overrides: dict[str, Any] = dict(options)
    if like := _filters(options).like:
        check_plain(like.board.grid)
        overrides = {"size": like.size, "mines": like.mines} | overrides | {"like": like}
    if source is None:
        width, height = parse.parse_size(overrides.setdefault("size", DEFAULT_SIZE))
        overrides.setdefault("mines", max(round(width * height * _HAZARD_SHARE), 1))
        overrides.setdefault("logic", "count")  # fair, since the solvers are told the total
    else:
        check_plain_settings(stated_fields(source))
    base = load_settings(source) if source else None
    width, height = parse.parse_size(overrides.get("size", base and base.size))
    if starts_given := _starts(options):
        overrides["starts"] = [parse_start(text, width, height) for text in starts_given]
    elif not (base and base.starts):
        overrides["starts"] = [(0, max(height - 1, 0))]
    if count and "per_start" in options:
        raise BadInputError(
            f"{option('count')} and {option('per_start')} both say how many maps; give one of them"
        )
    settings = load_settings(source, **overrides)
    starts = len(settings.start_squares)
    if count:
        each = math.ceil(count / starts)
        settings = replace(settings, per_start=parse.Span(each, each))
    elif settings.per_start.high * starts > MOST_MAPS:
        raise BadInputError(f"a kit holds at most {MOST_MAPS} maps; lower {option('per_start')}")
    return replace(settings, seed=parse.shown_seed(settings.seed))


def _fresh(settings: Settings, count: int | None, paper: str, as_drawn: bool) -> Choice:
    page_for(*settings.size, paper)

    from minebank.print.new_maps import new_maps  # loads LLVM

    request = settings.as_table() | {"as_drawn": as_drawn}
    return Choice(new_maps(settings, count, as_drawn), settings.seed, request, not as_drawn)
