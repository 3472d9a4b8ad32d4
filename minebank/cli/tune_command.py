"""minebank tune"""

import shlex
from typing import Any

import click

import minebank
from minebank.cli import ANSWER_IS_NO
from minebank.cli.options import (
    Parsed,
    as_keywords,
    force_option,
    grid_options,
    json_option,
    pace_option,
    settings_options,
)
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import JobFailedError
from minebank.pipeline.files import user_path
from minebank.pipeline.settings.loading import DEFAULT_PRESET
from minebank.pipeline.tune import PAGE, table
from minebank.pipeline.tune.request import parse_sweep
from minebank.pipeline.tune.target import target_of


@click.command("tune", short_help="Measure what settings feel like and cost.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@settings_options(
    types={"mines": Parsed(parse_sweep), "logic": Parsed(lambda text: text.split(","))},
    mines="The number of mines, or a sweep as LO-HI[:STEP], such as 80-120:10.",
    logic="simple, pair, both or count, or several with commas, such as simple,both.",
    seed="The same seed gives the same figures, but for the times.",
    max_seconds="Begin no more settings after this long.",
)
@grid_options
@click.option(
    "--target-3bv",
    "target_bbbv",
    type=int,
    metavar="N",
    help="Find the mine count with this mean 3BV.",
)
@click.option("--target-par", type=float, metavar="S", help="Or with this mean par, in seconds.")
@click.option("--target-rating", type=float, metavar="R", help="Or with this mean rating.")
@pace_option
@click.option(
    "--save",
    type=Parsed(user_path),
    metavar="FILE.toml",
    help="Write the setting found, or the only one measured, for generate.",
)
@click.option(
    "--out",
    type=Parsed(user_path),
    metavar="DIR",
    help="Write tune.html, a page of curves, and tune.json in this folder.",
)
@force_option
@json_option
def command(source: str | None, as_json: bool, **flags: Any) -> None:
    """Measure mine counts and logics: acceptance, 3BV, tiers, par, rating, and a bank's time.

    \b
    minebank tune --size 30x16 --mines 80-120:10 --logic simple,both
    minebank tune --size 16x16 --target-3bv 50 --save level.toml
    minebank tune --size 16x16 --tier 2-3 --target-par 60
    """
    with progress_bar("settings") as progress:
        tuning = minebank.tune(source or DEFAULT_PRESET, progress=progress, **as_keywords(flags))
    result, save, out = tuning.as_json(), flags["save"], flags["out"]
    written = [f"Page: {out / PAGE}"] if out else []
    if save and tuning.best:
        written.append(f"Saved. Make its bank with: minebank generate {shlex.quote(str(save))}")
    if as_json:
        echo_json(result)
    else:
        click.echo(_for_people(result, written))
    if save and not tuning.best:
        raise JobFailedError(f"no setting fits, so {save} was not written")
    if target_of(result) and not tuning.best:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _aligned(cells: list[dict[str, str]]) -> list[str]:
    rows = [{column: column for column in cells[0]}, *cells]
    widths = {column: max(len(row[column]) for row in rows) for column in rows[0]}
    return [
        "  ".join(
            text.ljust(widths[column])
            if column in table.TEXT_COLUMNS
            else text.rjust(widths[column])
            for column, text in row.items()
        )
        for row in rows
    ]


def _for_people(result: dict[str, Any], written: list[str]) -> str:
    parts = (
        [f"{table.heading(result)}, seed {result['seed']}"],
        _aligned(table.cells(result)),
        table.notes(result),
        _aligned(table.difficulty_cells(result)),
        table.difficulty_notes(result),
        list(filter(None, [table.conclusion(result), *written])),
    )
    return "\n\n".join("\n".join(part) for part in parts if part)
