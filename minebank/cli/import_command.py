"""`minebank import`: a bank of the boards from elsewhere that need no guess."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from minebank.cli.exchange import bank_out, board_sources
from minebank.cli.options import json_option, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.formats import ParsedBoard, read_boards
from minebank.formats.parsed_board import shorten
from minebank.pipeline.files import check_writable
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings.parse import parse_logic, parse_size

if TYPE_CHECKING:
    from minebank.importing import LeftOut

_LISTED = 20  # boards for each reason; --json has them all


@click.command("import", short_help="Make a bank of boards from elsewhere.")
@click.argument("boards", metavar="[BOARD]...", nargs=-1)
@click.option("--out", "target", metavar="FILE", required=True, help="The bank to write.")
@click.option("--start", metavar="X,Y", help="Start every board here, in place of its own start.")
@settings_options(
    "size",
    "logic",
    size="Keep only this size, since a bank holds one.",
    logic="Keep only what simple, pair, both or count solves; count by default.",
)
@json_option
def command(
    boards: tuple[str, ...],
    target: str,
    start: str | None,
    size: str | None,
    logic: str | None,
    as_json: bool,
) -> None:
    """Make a bank of each BOARD that needs no guess, and say why the others were left out.

    BOARD is a file, a folder, a bank, a Tatham ID, a link, or - for standard input. A board with
    no start gets the opening from which it is easiest.
    """
    from minebank.pipeline.bank.file import builtin_path

    out = bank_out(target, [*boards, builtin_path()])
    allowed = parse_logic(logic or "count")
    asked = None if size is None else parse_size(size)
    check_writable(out)
    found = list(read_boards(board_sources(boards)))
    width, height = _one_size(found, asked)
    from minebank.importing import sift, write_imported

    with progress_bar() as progress:
        sifted = sift(found, (width, height), start, allowed, progress)
    metadata = write_imported(out, sifted) if sifted.kept else None
    if as_json:
        echo_json(
            {
                "boards": len(sifted.kept),
                "read": len(found),
                "out": metadata and str(out),
                "logic": metadata and metadata.logic,
                "starts_chosen": sifted.starts_chosen,
                "left_out": [asdict(one) for one in sifted.left_out],
            }
        )
    else:
        _list(sifted.left_out)
    if metadata is None:
        raise JobFailedError(f"every board was left out, so {out} was not written")
    if not as_json:
        kept = f"{metadata.boards:,} of {counted(len(found), 'board')}"
        click.echo(f"Wrote {kept} to {out}: {width}x{height}, logic {metadata.logic}.")
        if sifted.starts_chosen:
            click.echo(f"{sifted.starts_chosen:,} had no start, and got the easiest opening.")


def _one_size(found: Sequence[ParsedBoard], asked: tuple[int, int] | None) -> tuple[int, int]:
    sizes = Counter((one.board.width, one.board.height) for one in found).most_common()
    commonest = sizes[0][0]
    if asked in dict(sizes) or (asked is None and len(sizes) == 1):
        return asked or commonest
    listed = ", ".join(f"{count:,} of {w}x{h}" for (w, h), count in sizes[:_LISTED])
    fault = "no board is {}x{}".format(*asked) if asked else "a bank holds one size"
    raise BadInputError(
        "{}, and these are {}; choose one, as in --size {}x{}".format(fault, listed, *commonest)
    )


def _list(left_out: Sequence["LeftOut"]) -> None:
    counts: Counter[str] = Counter()
    for one in left_out:
        counts[one.reason] += 1
        if counts[one.reason] <= _LISTED:
            click.echo(f"Left out {shorten(f'{one.origin}: {one.message}', 400)}")
    for reason, count in counts.items():
        if count > _LISTED:
            click.echo(f"Left out {count - _LISTED:,} more ({reason}); --json lists them all")
