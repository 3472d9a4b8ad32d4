"""The lines that are not a board. Each must be plain prose, and what it states must be true."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import check_mine_count, shorten
from minebank.formats.stated_grid import UNSTATED, StatedGrid
from minebank.formats.tables.geometry import is_about_geometry, stated_in
from minebank.formats.tables.names import FIELDS, meaning_of
from minebank.formats.text.lines import Line
from minebank.formats.text.rows import row_of

DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?(?:[ T][\d:.]+Z?)?|\d\d?([-/.])\d\d?\2\d{4}")
SIZES = re.compile(
    r"(\d{1,9})(?: ?[x×] ?|[\s,;]+)(\d{1,9})(?:(?: ?[x×/] ?|[\s,;]+)(\d{1,9}))?[\s,;]*", re.I
)
NUMBERING = re.compile(r"(?:# ?|[(\[])?[1-9]\d{0,3}[.):\]]?")
NUMBERED_RULE = re.compile(r"([#_-]{3,}) \d+ \1")
BROKEN_ID = re.compile(
    r"\d,[um][0-9a-f]{3}|\dx\d{1,9}\S?\d{1,9},\d+,\w|\d[:#]\d+,\d+,[um]"
    r"|[\dx:][um](?=[a-f]*\d)[0-9a-f]{5}|\d:[um]\d[0-9a-f]|\bb\W\d+\Wm\W?\w|&m=\w|\?b=\d",
    re.I,
)

_DATA = {
    "an ID or a link": re.compile(rf"{BROKEN_ID.pattern}|\b\d+x\d+:[um]?[0-9a-f]{{3,}}\b", re.I),
    "JSON": re.compile(r'\{\s*"|"\s*:\s*[\[{\d"]|\[\s*\[\s*-?\d|^[\[\]{},\s]+$'),
    "a row of a grid": re.compile(r"\.\*\.|\.\.\*(?!\*)|(?<!\*)\*\.\.|\|\|:\w+:|:\w+:\|\|"),
    "a board in hex": re.compile(
        r"(?:\b(?:0x)?[0-9a-f]{2}[ ,]+){5}|\b(?!\w{16}\b)[0-9a-f]{4}0[01][0-9a-f]{6}", re.I
    ),
    "a row of a table": re.compile(
        r"^\W*+(?:\w*+[,;\t]\d++|\w++(?<=\d))[,;\t]\d+[,;\t].*(?:\[\d+, ?\d|x[0-9a-f]{4})"
    ),
}
# Runs that adjoin are bounded, or a long line would take hours to match.
_SQUARE = r"(?:[(\[]\s*)?\d{1,9}\s{0,9}[, ]\s*\d{1,9}\s{0,9}[)\]]?"
_VALUE = rf"{_SQUARE}(?![\w.]*\s*[a-z])|\d{{1,9}} ?[x×] ?\d{{1,9}}|[a-z]?\d{{1,9}}\b(?![-:./]\d)"
_PAIRS = re.compile(rf"\b([a-z_]{{1,20}}(?: [a-z]{{1,8}})?)\s*[:=]\s*({_VALUE})", re.I)
_ANY_PAIR = re.compile(r"\b((?:[a-z_]{1,20} )?[a-z_-]{3,24})\"? ?[:=] *\"?([^\s\",;]+)", re.I)
_LONE_PAIR = re.compile(
    rf"[\W_]*([a-z_]{{3,20}}(?: [a-z]{{1,8}})?)[\s,;]++({_VALUE})[\s,;.]*", re.I
)
_START_IN_PROSE = re.compile(rf"\b(?:start\w*|first click)\D{{1,12}}{_SQUARE}", re.I)
_SIZE_IN_PROSE = re.compile(r"(?<![\w.])(\d{1,3}) ?[x×] ?(\d{1,3})(?![\w.]\w)", re.I)
_MINES_IN_PROSE = re.compile(r"(?<![\w,.#-])(\d{1,5}) (?:mine|bomb)s?\b(?! (?:left|rem))", re.I)


class Statement(NamedTuple):
    """What a line says of a board. `field` is one of FIELDS, `size`, `grid` or `prose_start`."""

    line: Line
    field: str
    value: str

    @property
    def numbers(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", self.value)]


def check_remarks(lines: Iterable[Line], others: str) -> None:
    """Refuse a line among boards that carry their own size and start. `others` names those."""
    for line in lines:
        if line.is_blank:
            continue
        check_prose(line, others)
        check_plain(line, others)
        if any(each.field.startswith("start") for each in keys_in(line)):
            raise line.fault(
                f"{shorten(line.text)!r} gives a start, which cannot stand apart "
                f"from {others}; remove the line"
            )


def check_prose(line: Line, others: str) -> None:
    """Refuse a line that is a board or a part of one, perhaps with a slip: it is no title."""
    kind = next((kind for kind, form in _DATA.items() if form.search(line.text)), None)
    if kind := kind or _kind_by_share(line):
        raise line.fault(
            f"{shorten(line.text)!r} looks like {kind}, but cannot be read with "
            f"{others}; correct it, or give each format a file of its own"
        )


def _kind_by_share(line: Line) -> str | None:
    if DATE.fullmatch(line.text.strip(',;"\t')) or SIZES.fullmatch(line.text):
        return None
    row = row_of(line)
    marks = row.marks.replace(" ", "")
    if not row.stray() and len(marks) > 2 and len(set(marks)) > 1:
        if re.fullmatch(r"[.*XMS]+|[01]{5,}|[0-8]*[*X][0-8*X]*", marks) and marks.strip("XMS"):
            return "a row of a grid"
        if re.fullmatch("[XM]{4,}", marks):
            return "a row of a grid"
    digits = re.sub(r"0x|[\s,]", "", line.text.lower())
    strays, numerals = len(re.sub("[0-9a-f]", "", digits)), len(re.sub(r"\D", "", digits))
    long_enough = len(digits) > 10 or re.fullmatch(r"(?:\S\S ){2,}\S+", line.text)
    if long_enough and strays <= 1 and numerals > len(digits) / 2 and len(digits) != 16:
        return "a board in hex"
    return None


def grid_in(line: Line) -> StatedGrid:
    """Return what a line such as `wrap: true` says of the grid."""
    stated = UNSTATED
    for words, value in _ANY_PAIR.findall(line.text):
        with line.blamed():
            key = words if is_about_geometry(words) else words.split()[-1]
            if (found := stated_in({key: value})) is not UNSTATED:
                stated = stated.joined(found)
    return stated


def check_plain(line: Line, others: str) -> None:
    """Refuse a line that states a grid where nothing would take it up."""
    if not grid_in(line).plain:
        raise line.fault(
            f"{shorten(line.text)!r} gives a grid, which cannot stand apart from {others}"
        )


def keys_in(line: Line) -> Iterator[Statement]:
    """Yield what a line states as `key: value`. A key that is nearly one of ours is an error."""
    if grid_in(line) is not UNSTATED:
        yield Statement(line, "grid", "")
    lone = _LONE_PAIR.fullmatch(line.text)
    for key, value in [lone.groups()] if lone else _PAIRS.findall(line.text):
        field = meaning_of(key) or (None if lone else meaning_of(key.split()[-1]))
        is_number, is_square = value.isdigit(), bool(re.fullmatch(_SQUARE, value))
        if field == "start":
            if not is_number:
                yield Statement(line, field, value)
        elif field == "size":
            if not value[0].isalpha() and not is_number:
                yield Statement(line, field, value)
        elif field and is_number:
            yield Statement(line, "mine_count" if field == "mines" else field, value)
        elif field and is_square:
            raise line.fault(f"{key} must be one number, not {value!r}")
        elif not field and (is_square or (is_number and not lone)):
            names = ["start"] if is_square else [name for name in FIELDS if name != "start"]
            for near in get_close_matches(key.lower(), names, 1, 0.8):
                raise line.fault(f"unknown key {key!r}; did you mean {near}?")


def statements_in(lines: Iterable[Line]) -> list[Statement]:
    """Return what the titles and keys beside a grid say of it."""
    found: list[Statement] = []
    numbers: list[Line] = []
    for line in lines:
        if line.is_blank:
            continue
        if sizes := SIZES.fullmatch(line.text):
            if line.text.split() != ["0", "0"]:  # 0 0 ends a list of grids
                found.append(Statement(line, "size", f"{sizes[1]}x{sizes[2]}"))
                found += [Statement(line, "mine_count", sizes[3])] if sizes[3] else []
            continue
        check_prose(line, "the grids in this file")
        numbers += [line] * line.text.isdecimal()
        found += (keys := list(keys_in(line)))
        if len(sizes_named := _SIZE_IN_PROSE.findall(line.text)) == 1:
            found.append(Statement(line, "size", "x".join(sizes_named[0])))
        if len(counts := _MINES_IN_PROSE.findall(line.text)) == 1 and not keys:
            found.append(Statement(line, "mine_count", counts[0]))
        if _START_IN_PROSE.search(line.text) and not any(key.field == "start" for key in keys):
            found.append(Statement(line, "prose_start", ""))
    if len(numbers) > 1 and numbers[1].number == numbers[0].number + 1:
        found.append(Statement(numbers[0], "size", f"{numbers[0].text[:9]}x{numbers[1].text[:9]}"))
    return found


def check_stated_grid(stated: Iterable[Statement], grid: Grid) -> None:
    """Refuse a grid that is not as stated. Two bare numbers for a size may come in either order."""
    width, height = grid.size
    for each in stated:
        if each.field == "grid":
            with each.line.blamed():
                grid_in(each.line).joined(StatedGrid.of(grid), "the rest of the file")
        if each.field == "size":
            fits = sorted(each.numbers) == sorted((width, height))
        else:
            side = {"width": width, "height": height}.get(each.field)
            fits = side is None or each.numbers == [side]
        if not fits:
            raise each.line.fault(
                f"the {each.field} is given as {each.value}, but the grid is {width}x{height}"
            )


def as_stated(board: Board, stated: list[Statement]) -> Board:
    """Hold a board against what is said of it, and return it with any start that is given."""
    check_stated_grid(stated, board.grid)
    halves = {each.field: each for each in stated if each.field in ("start_x", "start_y")}
    if len(halves) == 1:
        (half,) = halves.values()
        raise half.line.fault("a start needs both start_x and start_y")
    if halves:
        x, y = halves["start_x"], halves["start_y"]
        stated = [Statement(x.line, "start", f"{x.value},{y.value}"), *stated]
    for each in sorted(stated, key=lambda each: each.field == "prose_start"):
        with each.line.blamed():
            if each.field == "mine_count":
                check_mine_count(each.numbers[0], board)
            elif each.field == "start":
                board = _with_start(board, each)
            elif each.field == "prose_start" and board.start is None:
                raise BadInputError(
                    "this names a start; put an S on that square, or write a line such as "
                    "start: 3,4, with x and y counted from 0"
                )
    return board


def _with_start(board: Board, stated: Statement) -> Board:
    text = stated.value if stated.value[0].isalpha() else ",".join(map(str, stated.numbers))
    start = parse_start(text, board.width, board.height)
    if board.start not in (None, start):
        raise BadInputError(
            "the start is given as {},{}, but the grid has it at {},{}".format(
                *start, *board.start or ()
            )
        )
    return Board(board.layout, start, grid=board.grid)
