"""`minebank hint`: what can be deduced in a half-played position."""

from collections.abc import Iterable, Iterator

import click

import minebank
from minebank.cli.exchange import read_as_option
from minebank.cli.options import json_option
from minebank.cli.output import echo_json
from minebank.engine.drawing import Drawing
from minebank.engine.hints import reason_lines
from minebank.pipeline.number_text import counted

_KEY = "O is safe, X a mine, F a flag, ? undecided and . a zero. < follows the next step's clues."


@click.command("hint", short_help="Say what can be deduced in a half-played game.")
@click.argument("position")
@click.option("--mines", metavar="N", help="The board's mines in all, flagged ones included.")
@read_as_option
@json_option
def command(position: str, mines: str | None, read_as: tuple[str, ...], as_json: bool) -> None:
    """Tell whether POSITION needs a guess, and list the squares that can be deduced.

    POSITION is a .mine analysis file, a .board file, a grid of numbers whose hidden squares are
    ?, #, x, . or H, or - for standard input. F is a flag, which is not taken as proof.
    """
    from minebank.api.hint import hints_and_drawing  # loads the readers

    found, drawing = hints_and_drawing(position, mines, read_as)
    if as_json:
        echo_json(found.as_json())
    else:
        click.echo("\n".join(_describe(found, drawing)))


def _listed(squares: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{x},{y}" for x, y in squares)


def _describe(found: "minebank.PositionHints", drawing: Drawing) -> Iterator[str]:
    if found.safe:
        yield f"No guess needed: {counted(len(found.safe), 'safe square')} can be deduced."
    elif found.may_be_more:
        yield "No safe square was found, but it is not known whether this is a guess."
    elif not found.is_guess:
        yield "Nothing is left to open: every hidden square is a mine."
    elif found.mine_count is None:
        yield "By the numbers alone, this is a guess. Give --mines: the total may settle a square."
    else:
        yield "This is a guess: no square is sure to be safe."
    if found.may_be_more:
        yield "Some clues are too tangled to search, so more squares may be sure than are listed."
    lists = {"Safe": found.safe, "Mines": found.mines, "Wrong flags": found.wrong_flags}
    for name, squares in lists.items():
        if squares:
            yield f"{name}: {_listed(squares)}"
    if found.next:
        yield "Next: " + "\n  ".join(reason_lines(found.next))
        if found.next.technique == "count":
            yield f"Counted as found: {_listed(found.next.found_mines) or 'no mine'}"
    columns, rows = ([str(at) for at in range(side)] for side in (found.width, found.height))
    yield f"\n{drawing.text_with_rulers(columns, rows)}\n{_KEY}"
