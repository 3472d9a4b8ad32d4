"""`minebank audit`: grade boards that were made elsewhere."""

import json
from collections import Counter
from collections.abc import Iterator

import click

from minebank.api.arguments import parsed_boards
from minebank.api.audit import Audit, audit_each
from minebank.api.grades import Grade
from minebank.cli.exchange import board_sources, id_bank_option, read_as_option
from minebank.cli.options import json_option, pace_option
from minebank.cli.output import progress_bar
from minebank.engine.board import Square, Technique
from minebank.engine.drawing import Drawing
from minebank.formats import ParsedBoard, labels
from minebank.formats.parsed_board import shorten
from minebank.pipeline.number_text import counted
from minebank.pipeline.pace.file import load_pace

_KEY = "F is a proved mine, ? is undecided, and . is a zero"


@click.command("audit", short_help="Grade boards from files, IDs and links.")
@click.argument("boards", metavar="[BOARD]...", nargs=-1)
@click.option("--start", metavar="X,Y", help="Grade from this square, as 3,4 or A1.")
@click.option("--size", metavar="WxH", help="The size of the map that --hazards gives.")
@click.option("--hazards", metavar="B2,D3", help="A map's mines; A1 is the bottom-left square.")
@read_as_option
@id_bank_option
@pace_option
@json_option
def command(
    boards: tuple[str, ...],
    start: str | None,
    size: str | None,
    hazards: str | None,
    read_as: tuple[str, ...],
    bank: str | None,
    pace: str | None,
    as_json: bool,
) -> None:
    """Tell whether each BOARD needs a guess, and give its technique, tier, 3BV, par and rating.

    BOARD is a file, a folder, a bank, a Tatham ID, a link, or - for standard input.

    \b
    minebank audit 9x9:0,3,m60377baf7cf46316c7e40
    minebank audit --size 4x4 --hazards B2,D3,A4 --start A1
    """
    if (size is None) != (hazards is None) or (boards and hazards is not None):
        raise click.UsageError("Give either BOARD, or both --size and --hazards.")
    par = load_pace(pace)
    if size is not None and hazards is not None:
        found = [ParsedBoard(labels.board_from_hazards(size, hazards, start), "the map")]
    else:
        found = list(parsed_boards(board_sources(boards), read_as, bank))
    if as_json:
        with progress_bar() as progress:
            # As text at once: millions of small lists would keep the garbage collector busy.
            results = [json.dumps(one.as_json()) for one in audit_each(found, start, par, progress)]
        click.echo(f"[{', '.join(results)}]")
        return
    tally: Counter[str | None] = Counter()
    for one in audit_each(found, start, par):
        click.echo("\n" * bool(tally) + "\n".join(_describe(one, hazards is not None)))
        tally[one.grade.technique] += 1
    if len(found) > 1:
        names = [*map(str, Technique), None]
        parts = [f"{tally[name]:,} {name or 'with no start'}" for name in names if tally[name]]
        click.echo(f"\n{len(found):,} boards: {', '.join(parts)}")


def _describe(found: Audit, lettered: bool) -> Iterator[str]:
    board, result = found.board, found.grade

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
    elif found._stuck is not None:
        yield f"  Needs a guess. Logic ends here, where {_KEY}:"
        yield _with_rulers(found._stuck, lettered)
    else:
        yield f"  No guess needed. Technique: {result.technique}{_rounds_text(result)}"
        yield f"  {_stalls_text(result)}"
        yield f"  Par {result.par_seconds:.1f} s, rating {result.rating:.2f}"


def _stalls_text(result: Grade) -> str:
    if not (result.stalls and result.patterns):
        return f"Tier {result.tier}: single clues are enough"
    offered = (f"{name} at {count}" for name, count in result.patterns.items())
    patterns = ", ".join(offered if result.stalls > 1 else result.patterns)
    return f"Tier {result.tier}: {counted(result.stalls, 'stall')}, offering {patterns}"


def _rounds_text(result: Grade) -> str:
    counts = {name: getattr(result, f"{name}_rounds") for name in ("pair", "search", "count")}
    parts = [counted(count, f"{name} round") for name, count in counts.items() if count]
    return f" ({', '.join(parts)})" if parts else ""


def _with_rulers(drawing: Drawing, lettered: bool) -> str:
    height, width = drawing.shown.shape
    columns = [labels.column_label(x) if lettered else str(x) for x in range(width)]
    rows = [str(height - y if lettered else y) for y in range(height)]
    return drawing.text_with_rulers(columns, rows)
