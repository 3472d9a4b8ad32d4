"""`minebank hint`: what can be deduced in a half-played position."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

import minebank
from minebank.cli.exchange import read_as_option
from minebank.cli.options import force_option, grid_options, json_option
from minebank.cli.output import echo_json
from minebank.describe.position import findings
from minebank.engine.drawing import Drawing
from minebank.engine.hints import reason_lines

_KEY = "O is safe, X a mine, F a flag, ? undecided and . a zero. < follows the next step's clues."


@click.command("hint", short_help="Say what can be deduced in a half-played game.")
@click.argument("position")
@click.option("--mines", metavar="N", help="The board's mines in all, flagged ones included.")
@click.option("--odds", is_flag=True, help="Give each square's odds of being a mine.")
@click.option("--out", metavar="FILE.svg", help="Draw it in this file, not in the terminal.")
@grid_options
@read_as_option
@force_option
@json_option
def command(position: str, odds: bool, out: str | None, as_json: bool, **options: Any) -> None:
    """Tell whether POSITION needs a guess, and list the squares that can be deduced.

    POSITION is a .mine analysis file, a .board file, a grid of numbers whose hidden squares are
    ?, #, x, . or H, or - for standard input. F is a flag, which is not taken as proof.
    On another grid, a gap is a space, and 10 to 12 are a to c.
    """
    from minebank.api.hint import hints_and_drawing  # loads the readers

    found, drawing = hints_and_drawing(position, odds=odds, out=out, **options)
    if as_json:
        echo_json(found.as_json())
    else:
        last = _drawn(found, drawing) if out is None else f"Wrote {out}."
        click.echo("\n".join([*findings(found, odds), *_describe(found), last]))


def _listed(squares: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{x},{y}" for x, y in squares)


def _describe(found: "minebank.PositionHints") -> Iterator[str]:
    lists = {"Safe": found.safe, "Mines": found.mines, "Wrong flags": found.wrong_flags}
    for name, squares in lists.items():
        if squares:
            yield f"{name}: {_listed(squares)}"
    if found.next:
        yield "Next: " + "\n  ".join(reason_lines(found.next))
        if found.next.technique == "count":
            yield f"Counted as found: {_listed(found.next.found_mines) or 'no mine'}"


def _drawn(found: "minebank.PositionHints", drawing: Drawing) -> str:
    key = _KEY.replace("? undecided", "a percentage the odds of a mine") if found.odds else _KEY
    columns, rows = ([str(at) for at in range(side)] for side in (found.width, found.height))
    return f"\n{drawing.text_with_rulers(columns, rows)}\n{key}"
