"""What the commands that print on paper share."""

import click

from minebank.cli.options import Command
from minebank.pipeline.puzzles.plain import check_plain_settings
from minebank.pipeline.settings.grids import GRID_KEYS
from minebank.pipeline.settings.loading import parse_table


def refusing_grids(command: Command) -> Command:
    """Answer --grid, --wrap and --shape with the reason, and not as unknown flags."""
    for key in GRID_KEYS:
        command = click.option(
            f"--{key}", is_flag=key == "wrap", hidden=True, expose_value=False, callback=_check
        )(command)
    return command


def _check(_: click.Context, flag: click.Parameter, value: object) -> None:
    if value:
        check_plain_settings(parse_table({str(flag.name): value}))
        if flag.name == "shape":
            raise click.UsageError("give a rectangle as --size, not as --shape")
