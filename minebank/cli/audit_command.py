"""`minebank audit`: grade boards that were made elsewhere."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from minebank.api.audit import Audit, audit_in_order, json_texts, read_for_audit, stuck_drawing
from minebank.api.grades import Grade
from minebank.api.puzzle_audit import PuzzleAudit
from minebank.cli.exchange import board_sources, id_bank_option, read_as_option
from minebank.cli.options import grid_options, json_option, pace_option
from minebank.cli.output import progress_bar
from minebank.engine.board import Board, Technique
from minebank.engine.drawing import Drawing
from minebank.engine.grids.squares import Square
from minebank.formats import labels
from minebank.formats.choices import parse_choices
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.programs.puzz_link import ParsedPuzzle
from minebank.pipeline.number_text import counted
from minebank.pipeline.pace.file import load_pace

_KEY = "F is a proved mine, ? is undecided, and . is a zero"
_WITH = {"several": "with several solutions", "none": "with no solution"}
_MOST_NAMED = 8  # squares


@click.command("audit", short_help="Grade boards from files, IDs and links.")
@click.argument("boards", metavar="[BOARD]...", nargs=-1)
@click.option("--start", metavar="X,Y", help="Grade from this square, as 3,4 or A1.")
@click.option("--size", metavar="WxH", help="The size of the map that --hazards gives.")
@click.option("--hazards", metavar="B2,D3", help="A map's mines; A1 is the bottom-left square.")
@click.option("--mines", metavar="N", help="The total of mines that a puzzle is solved with.")
@grid_options
@read_as_option
@id_bank_option
@pace_option
@json_option
def command(
    boards: tuple[str, ...],
    start: str | None,
    size: str | None,
    hazards: str | None,
    mines: str | None,
    read_as: tuple[str, ...],
    bank: str | None,
    pace: str | None,
    as_json: bool,
    **on: Any,
) -> None:
    """Tell whether each BOARD needs a guess, and give its technique, tier, 3BV, par and rating.

    BOARD is a file, a folder, a bank, a Tatham ID, a link, or - for standard input. Of a
    puzzle, in a puzz.link link, puzzles.json or a grid of numbers, it tells the tier, or that
    there are several solutions or none.

    \b
    minebank audit 9x9:0,3,m60377baf7cf46316c7e40
    minebank audit --size 4x4 --hazards B2,D3,A4 --start A1
    """
    if (size is None) != (hazards is None) or (boards and hazards is not None):
        raise click.UsageError("Give either BOARD, or both --size and --hazards.")
    par, choices = load_pace(pace), parse_choices(read_as, bank, **on)
    found: Sequence[ParsedBoard | ParsedPuzzle]
    if size is not None and hazards is not None:
        own = labels.board_from_hazards(size, hazards, start)
        grid = choices.grid.on(own.width, own.height)
        found = [ParsedBoard(Board(own.layout, own.start, grid=grid), "the map")]
    else:
        found = read_for_audit(board_sources(boards), choices, mines)
    if as_json:
        with progress_bar() as progress:
            # As text at once: millions of small lists would keep the garbage collector busy.
            results = list(json_texts(audit_in_order(found, start, par, progress)))
        click.echo("[", nl=False)
        for at, text in enumerate(results):  # `color` spares a search for colours
            click.echo(", " * bool(at) + text, nl=False, color=True)
        click.echo("]")
        return
    tally: Counter[str | None] = Counter()
    puzzles: Counter[str] = Counter()
    for one in audit_in_order(found, start, par):
        gap = "\n" * bool(tally or puzzles)
        if isinstance(one, PuzzleAudit):
            click.echo(gap + "\n".join(_describe_puzzle(one)))
            puzzles[f"of tier {one.tier}" if one.tier else _WITH[one.solutions]] += 1
        else:
            click.echo(gap + "\n".join(_describe(one, hazards is not None)))
            tally[one.grade.technique] += 1
    if tally.total() > 1:
        names = [*map(str, Technique), None]
        parts = [f"{tally[name]:,} {name or 'with no start'}" for name in names if tally[name]]
        click.echo(f"\n{tally.total():,} boards: {', '.join(parts)}")
    if puzzles.total() > 1:
        parts = [f"{count:,} {kind}" for kind, count in sorted(puzzles.items())]
        click.echo(f"\n{puzzles.total():,} puzzles: {', '.join(parts)}")


def _describe_puzzle(found: PuzzleAudit) -> Iterator[str]:
    numbers = counted(len(found.clues), "number")
    if found.mine_count is not None:
        numbers += f" and a total of {counted(found.mine_count, 'mine')}"
    gaps = f" with {counted(len(found.grid.gaps), 'gap')}" if found.grid else ""
    yield f"{shorten(found.origin, 200)}: a {found.width}x{found.height} puzzle{gaps}, {numbers}"
    if found.mines is not None:
        yield f"  One solution, with {counted(len(found.mines), 'mine')}"
        yield f"  {_stalls_text(found.tier, found.stalls, found.patterns)}"
        yield from (f'  The file\'s "{key}" does not agree with this' for key in found.misstated)
    elif found.undecided:
        squares = ["{},{}".format(*square) for square in found.undecided[:_MOST_NAMED]]
        more = len(found.undecided) - len(squares)
        rest = f" and {more:,} more" if more else ""
        yield f"  Several solutions. They differ at {'; '.join(squares)}{rest}"
        if found.mine_count is None:
            yield "  If it comes with a total of mines, give that with --mines"
    else:
        yield f"  No solution: no layout fits {numbers}"


def _describe(found: Audit, lettered: bool) -> Iterator[str]:
    board, result = found.board, found.grade

    def name(square: Square) -> str:
        return labels.label(square, board.height) if lettered else "{},{}".format(*square)

    start = "no start" if board.start is None else f"start {name(board.start)}"
    mines = counted(board.mine_count, "hazard" if lettered else "mine")
    yield f"{shorten(found.origin, 200)}: {board.grid}, {mines}, {start}"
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
    elif stuck := stuck_drawing(found):
        yield f"  Needs a guess. Logic ends here, where {_KEY}:"
        yield _with_rulers(stuck, lettered)
    else:
        yield f"  No guess needed. Technique: {result.technique}{_rounds_text(result)}"
        yield f"  {_stalls_text(result.tier, result.stalls, result.patterns)}"
        opened = f"The start opens {result.opened}%"
        yield f"  Par {result.par_seconds:.1f} s, rating {result.rating:.2f}. {opened}"


def _stalls_text(tier: int | None, stalls: int | None, patterns: Mapping[str, int] | None) -> str:
    if not (stalls and patterns):
        return f"Tier {tier}: single clues are enough"
    offered = (f"{name} at {count}" for name, count in patterns.items())
    names = ", ".join(offered if stalls > 1 else patterns)
    return f"Tier {tier}: {counted(stalls, 'stall')}, offering {names}"


def _rounds_text(result: Grade) -> str:
    counts = {name: getattr(result, f"{name}_rounds") for name in ("pair", "search", "count")}
    parts = [counted(count, f"{name} round") for name, count in counts.items() if count]
    return f" ({', '.join(parts)})" if parts else ""


def _with_rulers(drawing: Drawing, lettered: bool) -> str:
    height, width = drawing.shown.shape
    columns = [labels.column_label(x) if lettered else str(x) for x in range(width)]
    rows = [str(height - y if lettered else y) for y in range(height)]
    return drawing.text_with_rulers(columns, rows)
