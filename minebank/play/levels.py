"""From the command's arguments to what the menu offers."""

import logging
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Unpack

from minebank.engine.board import Board, Logic
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import grid_field
from minebank.engine.options import option
from minebank.formats.labels import parse_start
from minebank.formats.packs import is_pack, open_boards
from minebank.formats.parsed_board import located, shorten
from minebank.formats.reading import read_boards
from minebank.formats.sources import source_kind
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.settings.filters import FILTERS, Filters
from minebank.pipeline.settings.grids import GRID_KEYS
from minebank.pipeline.settings.keywords import SettingsOptions
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings
from minebank.play.playlist import Playlist, read_stages
from minebank.play.preferences import LOGICS, SIZES, Preferences

CUSTOM, SHARED = "custom", "shared"
FREE_LOGIC = ("easy", "normal")  # every other level has a logic of its own
_SHAPING = ("size", *GRID_KEYS, "mines", "logic", *FILTERS, "method")  # these make a level

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Menu:
    """The levels, the preferences to open with, and the backup banks in the order to try them."""

    levels: dict[str, Settings | Board]
    preferences: Preferences
    banks: list[AnyBank]
    seed: int | None = None
    playlist: Playlist | None = None  # the boards of the shared level, if a pack gave them

    def level_for(self, preferences: Preferences) -> Settings | Board:
        level = self.levels[preferences.level]
        if isinstance(level, Settings) and preferences.level in FREE_LOGIC:
            return replace(level, logic=preferences.logic)
        return level


def level_as_json(key: str, level: Settings | Board, logic_is_free: bool) -> dict[str, Any]:
    """Return a level as either game's menu lists it."""
    return {
        "level": key,
        "name": level.name if isinstance(level, Settings) else SHARED,
        "width": level.width,
        "height": level.height,
        **grid_field(level.grid),
        "mine_count": mine_count_of(level),
        "logic": None if logic_is_free else getattr(level, "logic", Logic.COUNT),
    }


def mine_count_of(level: Settings | Board) -> int:
    return level.mines if isinstance(level, Settings) else level.mine_count


def make_menu(
    saved: Preferences,
    source: str | None = None,
    bank: str | None = None,
    level: int | None = None,
    rules: str | None = None,
    **options: Unpack[SettingsOptions],
) -> Menu:
    """Add what was asked for to the three sizes. Give only the options that the player chose."""
    sizes = {name: load_settings(name) for name in SIZES}
    saved = saved.updated({"rules": rules}) if rules else saved
    menu = Menu({**sizes}, saved, [BankFile(builtin_path())])
    is_boards = source is not None and not source_kind(source).is_settings
    if source and is_boards and "starts" not in options and is_pack(source):
        playlist = _playlist(source, level, options)
        menu = _with_level(menu, SHARED, playlist.board)
        menu = replace(menu, playlist=playlist if len(playlist) > 1 else None)
    elif level is not None:
        raise BadInputError(f"{option('level')} is for a pack or a campaign, played as it is")
    elif source is not None and is_boards:
        menu = _with_level(menu, SHARED, _shared_board(source, options))
    else:
        settings = load_settings(source, **options)
        menu = replace(menu, seed=settings.seed)
        if source is not None or options.keys() & _SHAPING:
            menu = _with_settings(menu, settings, logic_typed="logic" in options)
    if bank is not None:
        menu = _with_bank(menu, open_boards(bank), opens=source is None)
    if "max_seconds" in options:
        waiting = menu.preferences.updated({"max_wait": options["max_seconds"]}, menu.levels)
        menu = replace(menu, preferences=waiting)
    return menu


def check_playable(board: Board) -> None:
    if board.mine_count == board.grid.cell_count:
        raise BadInputError("every square is a mine, so there is nothing to play")


def _playlist(source: str, level: int | None, options: SettingsOptions) -> Playlist:
    for name in _SHAPING:
        if name in options and name not in FILTERS:
            raise BadInputError(f"a board is played as it is, so give no {option(name)}")
    stages = read_stages(source, Filters.parse(**{name: options.get(name) for name in FILTERS}))
    with located(source):
        for stage in stages:
            check_playable(stage.board)
    return Playlist(stages, level)


def _shared_board(source: str, options: SettingsOptions) -> Board:
    starts = options.get("starts") or ()
    if options.keys() & _SHAPING or len(starts) > 1:
        *some, last = map(option, _SHAPING)
        raise BadInputError(
            f"a board is played as it is: give at most one {option('starts')}, "
            f"and no {', '.join(some)} or {last}"
        )
    first, *others = islice(read_boards([source]), 2)
    if others:
        _log.warning("%s holds several boards; this is the first.", shorten(source, 200))
    board = first.board
    with located(first.origin):
        check_playable(board)
        for start in starts:
            square = (
                parse_start(start, board.width, board.height) if isinstance(start, str) else start
            )
            board = Board(board.layout, square, grid=board.grid)
    return board


def _with_settings(menu: Menu, settings: Settings, logic_typed: bool) -> Menu:
    for name in SIZES:
        for logic in LOGICS:
            chosen = replace(menu.preferences, level=name, logic=logic)
            level = menu.level_for(chosen)
            if isinstance(level, Settings) and _deal_alike(level, settings):
                if name not in FREE_LOGIC or (settings.name in SIZES and not logic_typed):
                    chosen = replace(chosen, logic=menu.preferences.logic)
                return replace(menu, preferences=chosen)
    return _with_level(menu, CUSTOM, settings)


def _with_bank(menu: Menu, boards: BoardSet, opens: bool) -> Menu:
    """Make it the first backup, and the custom level too unless it backs the level asked for."""
    custom, expert = menu.levels.get(CUSTOM), menu.levels["expert"]
    wanted = custom if isinstance(custom, Settings) else None
    bank = boards.bank_like(wanted.grid) if wanted else boards.banks[0]
    with located(str(bank.path)):
        settings = _settings_of(bank, wanted)
    menu = replace(menu, banks=[*boards.banks, *menu.banks])
    assert isinstance(expert, Settings)
    if isinstance(custom, Settings):
        if not any(_can_back(settings, level) for level in (custom, expert)):
            raise BadInputError(
                f"{bank.path} holds {settings.grid} boards with {settings.mines} mines, but "
                f"the settings ask for {custom.grid} with {custom.mines}; give only one"
            )
        return menu
    if _can_back(settings, expert) and settings.logic == expert.logic:
        chosen = replace(menu, preferences=replace(menu.preferences, level="expert"))
    else:
        chosen = _with_level(menu, CUSTOM, settings)
    return chosen if opens else replace(chosen, preferences=menu.preferences)


def _settings_of(bank: AnyBank, wanted: Settings | None) -> Settings:
    if not len(bank):
        raise BadInputError("this bank holds no boards")
    if settings := bank.metadata.settings:
        return replace(settings, name=bank.path.stem)
    mines = int(bank.read(0, 1)["mine_count"][0])
    # These boards may differ in their mines, and back a level if any has its number.
    if wanted and any(wanted.mines in rows["mine_count"] for rows in bank.batches()):
        mines = wanted.mines
    imported = load_settings(grid=bank.metadata.grid, mines=mines, logic=bank.metadata.logic)
    return replace(imported, name=bank.path.stem)


def _with_level(menu: Menu, key: str, level: Settings | Board) -> Menu:
    preferences = replace(menu.preferences, level=key)
    return replace(menu, levels=menu.levels | {key: level}, preferences=preferences)


def _can_back(bank: Settings, level: Settings) -> bool:
    return (bank.grid, bank.mines) == (level.grid, level.mines)


def _deal_alike(one: Settings, other: Settings) -> bool:
    fields = ("grid", "mines", "logic", "allowed", "method")
    return all(getattr(one, field) == getattr(other, field) for field in fields)
