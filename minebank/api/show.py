"""Describe a bank or pack, or draw one board and its solution."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress, file_out, parsed_boards
from minebank.api.audit import audit_each, stuck_drawing
from minebank.api.banks import Bank, open_bank
from minebank.describe.board import as_svg, as_text, board_panel
from minebank.describe.overview import overview, overview_lines
from minebank.describe.svg import Panel
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.hints import Hint
from minebank.engine.options import option
from minebank.formats.choices import Choices
from minebank.formats.packs import open_boards
from minebank.formats.parsed_board import ParsedBoard, located, shorten
from minebank.formats.sources import SourceKind, source_kind
from minebank.formats.stated_grid import GridKind, Shape, StatedGrid
from minebank.pipeline.bank.ids import checked_id
from minebank.pipeline.bank.query import NoMatchError
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.packs.stated import MOST_LEVEL, labels_of, places_at
from minebank.pipeline.settings.grids import grid_files
from minebank.pipeline.settings.parse import Span, parse_whole

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Description:
    """What `show` found. `str()` gives its text, and a notebook draws its board.

    `board` is None for a bank or pack. `steps` is the whole solution, if that was asked for.
    """

    board: Board | None = None
    steps: tuple[Hint, ...] | None = field(default=None, repr=False)
    _json: dict[str, Any] = field(repr=False)
    _panels: tuple[Panel, ...] = field(default=(), repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank show --json` prints."""
        return dict(self._json)

    def __str__(self) -> str:
        if self.board is None:
            return "\n".join(overview_lines(self._json))
        return as_text(self.board, self._panels)

    def _repr_svg_(self) -> str | None:
        return as_svg(self._panels) if self._panels else None


def show(
    source: Bank | Board | PathLike,
    *,
    id: str | None = None,
    level: int | None = None,
    steps: bool = False,
    out: PathLike | None = None,
    pace: PathLike | None = None,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Description:
    """Describe a bank or pack, or draw one board by its `id` or `level`, as `minebank show` does.

    A source of one board needs no id. `steps` adds the solution, and `out` names an SVG file.
    `grid`, `wrap` and `shape` are for a file that does not state its grid.
    """
    source = source.path if isinstance(source, Bank) else source
    speed, given = load_pace(pace), StatedGrid.by_options(grid, wrap, shape)
    inputs = [source, pace, *grid_files({"grid": grid, "shape": shape})]
    target = None if out is None else file_out(out, "board.svg", inputs, force)
    if level is not None:
        one, labels = _at_level(source, level, id, given)
        shown = _describe(one, speed, steps, target)
        return replace(shown, _json=shown.as_json() | labels)
    if id is not None:
        found = [_find(source, id, given)]
    elif isinstance(source, Board) or not _is_bank(source):
        found = list(_read(source, given))
    else:
        found = []
    if len(found) != 1 and not isinstance(source, Board):
        if not (steps or target):
            with open_boards(source, progress, found, speed) as boards:
                for bank in boards.banks:
                    check_agrees(bank.metadata.grid, given, str(source))
                return Description(_json=overview(boards, speed, progress))
        found = [_only_board(source, found, "steps" if steps else "out", given)]
    return _describe(found[0], speed, steps, target)


def one_board(
    source: Board | PathLike, id: str | None, level: int | None, asked: str, given: StatedGrid
) -> Board:
    """Return the board with this id or level, or else the only one, which option `asked` needs."""
    if level is not None:
        return _at_level(source, level, id, given)[0].board
    if id is not None:
        return _find(source, id, given).board
    if isinstance(source, Board):
        return next(_read(source, given)).board
    found = [] if _is_bank(source) else list(_read(source, given))
    return _only_board(source, found, asked, given).board


def check_agrees(grid: Grid, given: StatedGrid, origin: str) -> None:
    """Refuse options that give another grid than a bank or a game has."""
    with located(origin):
        StatedGrid.of(grid).under(given)


def _read(source: Board | PathLike, given: StatedGrid) -> Iterator[ParsedBoard]:
    return parsed_boards([source], Choices(grid=given))


def _is_bank(source: PathLike) -> bool:
    """A preset counts too, since opening it as a bank says what to write instead."""
    return source_kind(source) in (SourceKind.BANK, SourceKind.PRESET)


def _find(source: Board | PathLike, id: str, given: StatedGrid) -> ParsedBoard:
    if not isinstance(source, Board) and _is_bank(source):
        with open_bank(source) as bank:
            board = bank.find(id)
        check_agrees(board.grid, given, str(source))
        return ParsedBoard(board, str(source))
    wanted = checked_id(str(id))
    for found in _read(source, given):
        if found.board.id == wanted:
            return found
    raise NoMatchError(f"{shorten(str(source), 200)} has no board with the id {wanted}")


def _at_level(
    source: Board | PathLike, level: int, id: str | None, given: StatedGrid
) -> tuple[ParsedBoard, dict[str, Any]]:
    if id is not None:
        raise BadInputError(f"give {option('id')} or {option('level')}, but not both")
    level = parse_whole("level", level, 1, MOST_LEVEL)
    is_pack = isinstance(source, Board) or not _is_bank(source)
    found = list(_read(source, given)) if is_pack else []
    labels = [labels_of(one.fields) for one in found]
    place = places_at(Span(level, level), labels, shorten(str(source), 200))[0]
    return found[place], labels[place] | {"level": level}


def _only_board(
    source: PathLike, found: list[ParsedBoard], asked: str, given: StatedGrid
) -> ParsedBoard:
    if found:
        count, first = len(found), found[0].board
    else:
        with open_bank(source) as bank:
            count, first = len(bank), bank.pick(seed=0)
        check_agrees(first.grid, given, str(source))
    if count > 1:
        raise BadInputError(
            f"{shorten(str(source), 200)} has {count:,} boards, and {option(asked)} is for one; "
            f"choose it by its id, such as {option('id', first.id)}"
            + f", or by its {option('level')}"
            * bool(found)
        )
    return ParsedBoard(first, str(source))


def _describe(found: ParsedBoard, pace: Pace, steps: bool, target: Path | None) -> Description:
    if steps and found.board.start is None:
        found = _with_easiest_start(found)
    (audit,) = audit_each([found], None, pace)
    board, facts, hints = audit.board, audit.as_json(), None
    first = board_panel(board, facts)
    panels = [first]
    if steps:
        from minebank.describe.solution import Solution  # loads LLVM

        solution = Solution(board)
        panels = [first._replace(caption=[*first.caption, solution.opening_words()])]
        panels += solution.panels()
        if stuck := stuck_drawing(audit):
            panels.append(Panel("Logic ends here", stuck))
        told = [vars(hint) | {"stall": stall} for stall, hint in solution.steps]
        facts["steps"] = json.loads(json.dumps(told, default=vars))  # with lists for tuples
        hints = tuple(hint for _, hint in solution.steps)
    if target:
        with write_whole(target) as file:
            file.write(as_svg(panels).encode())
    return Description(board=board, steps=hints, _json=facts, _panels=tuple(panels))


def _with_easiest_start(found: ParsedBoard) -> ParsedBoard:
    from minebank.engine.player.openings import easiest_start  # loads LLVM

    if (start := easiest_start(found.board.layout, found.board.grid)) is None:
        raise BadInputError(
            f"{found.origin} has no start, and no opening from which it needs no guess"
        )
    _log.info("The board has no start, so this solution begins at %d,%d.", *start)
    return ParsedBoard(replace(found.board, start=start), found.origin)
