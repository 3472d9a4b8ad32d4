"""Where a kit's maps come from: made fresh, drawn from a bank, or read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations, islice
from pathlib import Path
from typing import Any

import numpy as np

from minebank.engine.board import Board, Technique, neighbours
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.packing import mirror_keys, pack
from minebank.formats import read_boards
from minebank.formats.labels import board_from_hazards, label, parse_start
from minebank.formats.parsed_board import ParsedBoard, located
from minebank.formats.reading import BUILTIN, bank_path, is_settings_file
from minebank.pipeline.bank.file import MAGIC, BankFile
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.loading import PRESETS, load_settings
from minebank.pipeline.settings.model import Settings
from minebank.print.page import page_for

MOST_MAPS = 500
DEFAULT_SIZE = "4x4"

_HAZARD_SHARE = 3 / 16
_MOST_ENUMERATED = 20_000
_FLAG_NAMES = {"bbbv": "3bv"}

Flags = Mapping[str, Any]  # the flags that the user typed, as text


@dataclass(frozen=True)
class Choice:
    """The maps of a kit, and the seed that gives them again if chance had a part."""

    boards: list[Board]
    seed: int | None = None


def choose_maps(source: str | None, flags: Flags, paper: str) -> Choice:
    flags = dict(flags)
    count = None
    if "count" in flags:
        count = parse.parse_whole("count", flags.pop("count"), 1, MOST_MAPS)
    if "hazards" in flags:
        return _own_map(source, flags, count)
    if source is None or _is_settings(source):
        count = count or (None if "per_start" in flags else 1)
        return _fresh(_settings(source, flags, count), count, paper)
    if _is_bank(source):
        return _from_bank(bank_path(source), flags, count or 1)
    return _read(source, flags, count)


def _is_settings(source: str) -> bool:
    word = source.strip().lower()
    misspelt = word.isalpha() and len(word) < 16 and word != BUILTIN and not Path(source).exists()
    return word in PRESETS or is_settings_file(source) or misspelt


def _is_bank(source: str) -> bool:
    try:
        if not Path(source).is_file():
            return source == BUILTIN
        with Path(source).open("rb") as file:
            return file.read(len(MAGIC)) == MAGIC
    except OSError:
        return False  # the reader says what is wrong


def _allow_only(flags: Flags, what: str, *names: str) -> None:
    for name in flags:
        if name not in names:
            flag = _FLAG_NAMES.get(name, name).replace("_", "-")
            raise BadInputError(f"--{flag} does not apply to {what}; leave it out")


def _one_start(flags: Flags) -> str | None:
    if len(flags.get("start", ())) > 1:
        raise BadInputError("a map has one start; give --start once")
    return next(iter(flags.get("start", ())), None)


def _own_map(source: str | None, flags: Flags, count: int | None) -> Choice:
    if source is not None or count not in (None, 1):
        raise BadInputError("--hazards gives one whole map; add only --size and --start to it")
    _allow_only(flags, "a map given by --hazards", "hazards", "size", "start")
    size, start = flags.get("size", DEFAULT_SIZE), _one_start(flags) or "A1"
    return Choice([board_from_hazards(size, flags["hazards"], start)])


def _read(source: str, flags: Flags, count: int | None) -> Choice:
    _allow_only(flags, "boards that are read from a file, ID or link", "start")
    found = list(islice(read_boards([source]), count or MOST_MAPS + 1))
    if len(found) > MOST_MAPS:
        raise BadInputError(f"a kit holds at most {MOST_MAPS} maps; add --count to take the first")
    if count and len(found) < count:
        raise JobFailedError(_too_few("the source holds", len(found)))
    return Choice([_started(each, _one_start(flags)) for each in found])


def _started(found: ParsedBoard, start: str | None) -> Board:
    board = found.board
    with located(found.origin):
        if start is None:
            if board.start is None:
                raise BadInputError("the board has no start; name a safe one, as in --start A1")
            return board
        x, y = parse_start(start, board.width, board.height)
        if board.layout[y, x]:
            name = label((x, y), board.height)
            raise BadInputError(f"the start {name} is on a hazard; choose another")
        return Board(board.layout, (x, y))


def _from_bank(path: Path, flags: Flags, count: int) -> Choice:
    _allow_only(flags, "a bank", "start", "bbbv", "needs", "seed")
    seed = parse.seed_or_drawn(flags.get("seed"))
    with BankFile(path) as bank:
        starts = [parse_start(text, *bank.metadata.size) for text in flags.get("start", ())]
        wanted = Query.parse(starts, flags.get("bbbv"), flags.get("needs"))
        numbers = np.flatnonzero(
            np.concatenate([np.zeros(0, np.bool_), *map(wanted.matches, bank.batches())])
        )
        if len(numbers) < count:
            raise JobFailedError(_too_few(f"with these flags, {path} has", len(numbers)))
        chosen = np.random.default_rng(seed).choice(numbers, count, replace=False)
        return Choice([board_of(bank.read(int(number), 1)[0]) for number in chosen], seed)


def _settings(source: str | None, flags: Flags, count: int | None) -> Settings:
    """Return the usual settings, but with the kit's defaults, and starts that may be labels."""
    overrides = dict(flags)
    if source is None:
        width, height = parse.parse_size(overrides.setdefault("size", DEFAULT_SIZE))
        overrides.setdefault("mines", max(round(width * height * _HAZARD_SHARE), 1))
        overrides.setdefault("logic", "count")  # fair, since the solvers are told the total
    base = load_settings(source) if source else None
    width, height = parse.parse_size(overrides.get("size", base and base.size))
    if "start" in flags:
        overrides["start"] = [parse_start(text, width, height) for text in flags["start"]]
    elif not (base and base.starts):
        overrides["start"] = [(0, max(height - 1, 0))]
    if count and "per_start" in flags:
        raise BadInputError("--count and --per-start both say how many maps; give one of them")
    settings = load_settings(source, **overrides)
    starts = len(settings.start_squares)
    if count:
        each = math.ceil(count / starts)
        settings = replace(settings, per_start=parse.Span(each, each))
    elif settings.per_start.high * starts > MOST_MAPS:
        raise BadInputError(f"a kit holds at most {MOST_MAPS} maps; lower --per-start")
    return replace(settings, seed=parse.seed_or_drawn(settings.seed))


def _fresh(settings: Settings, count: int | None, paper: str) -> Choice:
    page_for(*settings.size, paper)
    _check_enough_exist(settings)
    from minebank.engine.player import solve
    from minebank.pipeline.generation.generate import generate_rows

    boards = [board_of(row) for row in generate_rows(settings)]
    for board in boards:
        if solve(board, settings.logic.hardest).technique == Technique.GUESS:
            raise JobFailedError(f"the two solvers disagree on {board!r}; please report this bug")
    return Choice(boards[:count], settings.seed)


def _check_enough_exist(settings: Settings) -> None:
    """Where every layout can be tried, say exactly how many maps there are to be had."""
    width, height = settings.size
    (x, y), *other_starts = settings.start_squares
    clear = {(x, y), *neighbours((x, y), width, height)}
    free = [at for at in range(width * height) if (at % width, at // width) not in clear]
    if other_starts or math.comb(len(free), settings.mines) > _MOST_ENUMERATED:
        return
    from minebank.engine.player import solve_many
    from minebank.engine.scores import score_many

    mines = np.array(list(combinations(free, settings.mines)))
    layouts = np.zeros((len(mines), height, width), np.bool_)
    np.put_along_axis(layouts.reshape(len(mines), -1), mines, True, axis=1)
    starts = np.full(len(mines), x), np.full(len(mines), y)
    technique = solve_many(layouts, *starts, settings.logic.hardest)["technique"]
    bbbv = score_many(layouts)["bbbv"]
    kept = (technique >= settings.techniques.low) & (technique <= settings.techniques.high)
    kept &= (bbbv >= settings.band.low) & (bbbv <= settings.band.high)
    existing = len(np.unique(mirror_keys(pack(layouts[kept]), width, height)))
    if existing < settings.per_start.low:
        what = (
            f"{settings.size_text} with {counted(settings.mines, 'hazard')}, from "
            f"{label((x, y), height)} and with these settings, has"
        )
        raise JobFailedError(
            f"{_too_few(what, existing, 'guess-free map')}, or use a larger --size"
        )


def _too_few(holder: str, have: int, noun: str = "map") -> str:
    if not have:
        return f"{holder} no {noun}; ask for less"
    return f"{holder} only {counted(have, noun)}; ask for --count {have} or fewer"
