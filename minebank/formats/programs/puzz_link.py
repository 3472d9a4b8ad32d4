"""Puzzles as puzz.link links, and as the objects of puzzles.json."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import MAX_SIDE, Square, check_size, check_within
from minebank.engine.puzzles.givens import EMPTY, UNTOLD, Givens
from minebank.formats.parsed_board import located, shorten, tidy
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.tables.fields import whole_number
from minebank.formats.tables.geometry import stated_in
from minebank.formats.tables.json_reading import JSON_START, values_of
from minebank.formats.text.lines import without_fences

PUZZLES_FILE = "puzzles.json"

_SITE = "https://puzz.link/p?mines/"
_RUNS = "ghijklmnopqrstuvwxyz"  # of 1 to 20 empty squares
_LINK = re.compile(
    r"""(?:[?&](?:amp;)?|(?<!\S)(?=\w+/\d))mines(?:_edit|_play)?/([^\s"'<>)\]#&,;]*)""",
    re.IGNORECASE,
)
_BARE = re.compile(r"\s*+(\d{1,3}/\d{1,3}/[0-9g-z.]+)\s*")
_PARTS = re.compile(r"(?:v:[^/]*/)?(\d{1,9})/(\d{1,9})/([^/]*)/?")
_CLUES_KEY = re.compile(r'"clues"\s*:\s*\[', re.IGNORECASE)

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class ParsedPuzzle:
    """A puzzle, where it was read, and what its JSON states of the answer."""

    givens: Givens
    origin: str
    mines: frozenset[Square] | None = None
    tier: int | None = None
    mine_count: int | None = None  # the total, if the puzzle is to be solved with it
    grid: Grid | None = None  # if it has gaps, which are UNTOLD among the givens

    def on(self, stated: StatedGrid) -> "ParsedPuzzle":
        """Put it on a grid, which may have gaps, but must be of squares that do not wrap."""
        with located(self.origin):
            if self.grid:
                stated = StatedGrid.of(self.grid).under(stated)
            grid = stated.on(*self.givens.shape[::-1])
            if not stated.has_squares or grid.wrap:
                raise BadInputError(
                    f"this is a puzzle on the grid {grid}, but minebank grades puzzles only on "
                    "squares that do not wrap; minebank hint reads it as a position"
                )
            for x, y in grid.gaps:
                if self.givens[y, x] not in (EMPTY, UNTOLD):
                    raise BadInputError(f"the clue {x},{y} is in a gap")
        givens = np.where(grid.cells, self.givens, np.int8(UNTOLD))
        return replace(self, givens=givens, grid=None if grid.plain else grid)


def puzzle_link(givens: Givens) -> str:
    """Return the link that plays a puzzle online."""
    marks = {EMPTY: " ", UNTOLD: "."}
    squares = "".join(marks.get(given, str(given)) for given in givens.ravel().tolist())
    body = re.sub(f" {{1,{len(_RUNS)}}}", lambda run: _RUNS[len(run[0]) - 1], squares)
    return f"{_SITE}{givens.shape[1]}/{givens.shape[0]}/{body}"


def read_puzzles(text: str, source: str, is_file: bool = True) -> list[ParsedPuzzle]:
    """Return the puzzles of JSON, or of lines with links. Any other text has none."""
    if _CLUES_KEY.search(text) and (start := JSON_START.search(text := without_fences(tidy(text)))):
        values = list(values_of(text, start.start(), source))
        if any(_is_puzzle(value) for _, value in values):
            return [_from_json(value, origin) for origin, value in values]
    if bare := _BARE.fullmatch(text):
        with located(origin := source if is_file else shorten(bare[1], 200)):
            return [ParsedPuzzle(_parse_link(bare[1]), origin)]
    # The search for a whole link would take a third of the time of reading a pack.
    if "/" not in text or "mines" not in text.lower() or not _LINK.search(text):
        return []
    return list(_from_lines(text, source, is_file))


def _from_lines(text: str, source: str, is_file: bool) -> Iterator[ParsedPuzzle]:
    for number, line in enumerate(text.splitlines(), 1):
        origin = f"{source}, line {number}" if is_file else shorten(line.strip(), 200)
        links = _LINK.findall(line)
        if not links and re.search(r"\w", line) and not line.lstrip().startswith("#"):
            _log.warning("Passed over %s, which holds no puzzle's link.", origin)
        for link in links:
            with located(origin):
                givens = _parse_link(link)
            yield ParsedPuzzle(givens, origin)


def _parse_link(text: str) -> Givens:
    """Read what follows `mines/`."""
    if not (parts := _PARTS.fullmatch(text)):
        raise BadInputError("a puzzle's link ends in mines/WIDTH/HEIGHT/SQUARES")
    width, height, body = int(parts[1]), int(parts[2]), parts[3]
    check_size(width, height)
    if stray := re.search("[^0-8g-z.]", body):
        raise BadInputError(
            f"the puzzle has {shorten(stray[0])!r}, but its numbers are 0 to 8, and its runs of "
            "empty squares are g to z"
        )
    squares: list[int] = []
    for letter in body:
        if letter in _RUNS:
            squares += [EMPTY] * (_RUNS.index(letter) + 1)
        else:
            squares.append(UNTOLD if letter == "." else int(letter))
    if len(squares) != width * height:
        raise BadInputError(
            f"a {width}x{height} puzzle has {width * height} squares, but this link has "
            f"{len(squares):,}; copy it again, whole"
        )
    return np.array(squares, np.int8).reshape(height, width)


def _is_puzzle(value: object) -> bool:
    """Whether this is a puzzle, and not a board that calls its grid of numbers `clues`."""
    if not (isinstance(value, dict) and {"width", "height", "clues"} <= value.keys()):
        return False
    clues = value["clues"]
    if not isinstance(clues, list) or not all(isinstance(row, list) for row in clues):
        return False
    is_grid = len(clues) == value["height"] and all(len(row) == value["width"] for row in clues)
    return "url" in value or not (is_grid or value.get("start"))


def _from_json(fields: Any, origin: str) -> ParsedPuzzle:
    with located(origin):
        if not _is_puzzle(fields):
            raise BadInputError(
                "among puzzles, each entry needs a width, a height and a list of clues; "
                "keep boards in a file of their own"
            )
        stated = stated_in(fields)
        width, height = _whole("width", fields["width"]), _whole("height", fields["height"])
        check_size(width, height)
        givens = np.full((height, width), EMPTY, np.int8)
        for x, y, number in _lists(fields, "clues", "x", "y", "number"):
            check_within("the clue", (x, y), width, height)
            if not 0 <= number <= 8:
                raise BadInputError(f"the clue {x},{y} shows {number}, but numbers are 0 to 8")
            if givens[y, x] != EMPTY:
                raise BadInputError(f"the clue {x},{y} is given twice")
            givens[y, x] = number
        mines = None
        if fields.get("mines") is not None:
            pairs = _lists(fields, "mines", "x", "y")
            mines = frozenset(check_within("the mine", (x, y), width, height) for x, y in pairs)
        tier = None if fields.get("tier") is None else _whole("tier", fields["tier"])
    puzzle = ParsedPuzzle(givens, origin, mines, tier).on(stated)
    link = _LINK.search(str(fields.get("url")))
    with located(origin):
        if link and not np.array_equal(_parse_link(link[1]), puzzle.givens):
            raise BadInputError("its url and its clues are different puzzles")
    return puzzle


def _lists(fields: Mapping[str, Any], key: str, *names: str) -> list[list[int]]:
    """Return a list of short lists of whole numbers, each with an entry for each name."""
    for item in fields[key] if isinstance(fields[key], list) else [None]:
        if not isinstance(item, list) or len(item) != len(names):
            shown = shorten(repr(fields[key] if item is None else item))
            raise BadInputError(f"{key} must be a list of [{', '.join(names)}], but has {shown}")
    return [[_whole(f"a number in {key}", each) for each in item] for item in fields[key]]


def _whole(name: str, value: object) -> int:
    return whole_number(name, value, 0, MAX_SIDE**2)
