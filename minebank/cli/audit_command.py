"""`minebank audit`: grade boards that were made elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import click
import numpy as np

from minebank.api.grades import Grade, grade
from minebank.cli.exchange import board_sources
from minebank.cli.options import json_option
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.board import Board, Square, Technique
from minebank.engine.errors import TooHardError
from minebank.formats import ParsedBoard, labels, read_boards
from minebank.formats.parsed_board import located, shorten
from minebank.pipeline.number_text import counted

_GUESS = str(Technique.GUESS)
_KEY = "F is a proved mine, ? is undecided, and . is a zero"


@click.command("audit", short_help="Grade boards from files, IDs and links.")
@click.argument("boards", metavar="[BOARD]...", nargs=-1)
@click.option("--start", metavar="X,Y", help="Grade from this square, as 3,4 or A1.")
@click.option("--size", metavar="WxH", help="The size of the map that --hazards gives.")
@click.option("--hazards", metavar="B2,D3", help="A map's mines; A1 is the bottom-left square.")
@json_option
def command(
    boards: tuple[str, ...], start: str | None, size: str | None, hazards: str | None, as_json: bool
) -> None:
    """Tell whether each BOARD needs a guess, and give its technique, 3BV and ZiNi.

    BOARD is a file, a folder, a bank, a Tatham ID, a link, or - for standard input.

    \b
    minebank audit 9x9:0,3,m60377baf7cf46316c7e40
    minebank audit --size 4x4 --hazards B2,D3,A4 --start A1
    """
    if (size is None) != (hazards is None) or (boards and hazards is not None):
        raise click.UsageError("Give either BOARD, or both --size and --hazards.")
    if size is not None and hazards is not None:
        found = [ParsedBoard(labels.board_from_hazards(size, hazards, start), "the map")]
    else:
        found = [_started(one, start) for one in read_boards(board_sources(boards))]
    if as_json:
        with progress_bar() as progress:
            results = [_as_json(one, result) for one, result in _graded(found, progress)]
        echo_json(results)
        return
    tally: Counter[str | None] = Counter()
    for one, result in _graded(found, lambda done, total: None):
        click.echo("\n" * bool(tally) + "\n".join(_describe(one, result, hazards is not None)))
        tally[result.technique] += 1
    if len(found) > 1:
        names = [*map(str, Technique), None]
        parts = [f"{tally[name]:,} {name or 'with no start'}" for name in names if tally[name]]
        click.echo(f"\n{len(found):,} boards: {', '.join(parts)}")


def _started(found: ParsedBoard, start: str | None) -> ParsedBoard:
    if start is None:
        return found
    with located(found.origin):
        square = labels.parse_start(start, found.board.width, found.board.height)
        return ParsedBoard(Board(found.board.layout, square), found.origin)


def _graded(
    found: Sequence[ParsedBoard], progress: Callable[[int, int], None]
) -> Iterator[tuple[ParsedBoard, Grade]]:
    for done, one in enumerate(found):
        try:
            yield one, grade(one.board)
        except TooHardError as error:
            raise TooHardError(f"{one.origin}: {error}") from error
        progress(done + 1, len(found))


def _as_json(found: ParsedBoard, result: Grade) -> dict[str, Any]:
    board, ways = found.board, result.solvable_from
    return {
        "origin": found.origin,
        "id": board.id,
        "width": board.width,
        "height": board.height,
        "mine_count": board.mine_count,
        "mines": board.mines,
        "start": board.start,
        **asdict(result),
        "solvable_from": ways and [{"start": at, "technique": needs} for at, needs in ways],
        "stuck": _stuck_rows(board) if result.technique == _GUESS else None,
    }


def _describe(found: ParsedBoard, result: Grade, lettered: bool) -> Iterator[str]:
    board = found.board

    def name(square: Square) -> str:
        return labels.label(square, board.height) if lettered else "{},{}".format(*square)

    start = "no start" if board.start is None else f"start {name(board.start)}"
    mines = counted(board.mine_count, "hazard" if lettered else "mine")
    yield f"{shorten(found.origin, 200)}: {board.width}x{board.height}, {mines}, {start}"
    yield (
        f"  3BV {result.bbbv}, {counted(result.openings, 'opening')}, "
        f"{counted(result.islands, 'island')}, ZiNi {result.zini}"
    )
    if result.solvable_from:
        ways = ", ".join(f"{name(at)} ({needs})" for at, needs in result.solvable_from)
        share = f"{len(result.solvable_from)} of {counted(result.openings, 'opening')}"
        yield f"  Solvable from {share}: {ways}"
    elif result.technique is None:
        verdict = "Needs a guess from every opening" if result.openings else "Has no opening"
        yield f"  {verdict}; --start grades it from any safe square"
    elif result.technique == _GUESS:
        yield f"  Needs a guess. Logic ends here, where {_KEY}:"
        yield from _draw(_stuck_rows(board), lettered)
    else:
        yield f"  No guess needed. Technique: {result.technique}{_rounds_text(result)}"


def _rounds_text(result: Grade) -> str:
    counts = {name: getattr(result, f"{name}_rounds") for name in ("pair", "search", "count")}
    parts = [counted(count, f"{name} round") for name, count in counts.items() if count]
    return f" ({', '.join(parts)})" if parts else ""


def _stuck_rows(board: Board) -> list[str]:
    """Return the position where logic ends, a string a row."""
    from minebank.engine.player import HIDDEN, solve

    solution = solve(board)
    letters = np.array(list(".12345678"))[solution.shown]
    letters[solution.shown == HIDDEN] = "?"
    letters[solution.known_mines] = "F"
    return ["".join(row) for row in letters]


def _draw(rows: list[str], lettered: bool) -> Iterator[str]:
    """Yield the rows under a ruler whose labels read downwards."""
    columns = [labels.column_label(x) if lettered else str(x) for x in range(len(rows[0]))]
    depth = len(columns[-1])
    for level in range(depth):
        yield " " * 7 + " ".join(column.rjust(depth)[level] for column in columns)
    yield " " * 5 + "+" + "--" * len(columns)
    for y, row in enumerate(rows):
        yield f"{len(rows) - y if lettered else y:4} | {' '.join(row)}"
