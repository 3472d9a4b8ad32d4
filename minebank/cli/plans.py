"""What the commands that follow a plan share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from minebank.cli.options import Command, force_option, json_option, pace_option, settings_options
from minebank.engine.options import spell_options_with
from minebank.pipeline.packs.plans import default_plan
from minebank.pipeline.settings.flags import as_flag

_FLAGS = ("seed", "workers", "force", "pace", "exclude")


def plan_options(
    name: str, seed_help: str, examples: Sequence[str] = ()
) -> Callable[[Command], Command]:
    def print_plan(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
        if wanted:
            plan = ctx.params["plan"] if ctx.params.get("plan") in examples else name
            click.echo(default_plan(plan).read_text(encoding="utf-8"), nl=False)
            ctx.exit()

    options = [
        click.argument("plan", metavar="[PLAN.toml]", required=False, is_eager=True),
        click.option(
            "--print-plan",
            is_flag=True,
            expose_value=False,
            callback=print_plan,
            help="Print the built-in plan, to begin your own from.",
        ),
        settings_options("seed", "workers", seed=seed_help),
        click.option("--out", metavar="DIR", required=True, help="The folder to write in."),
        pace_option,
        click.option("--compact", is_flag=True, help="Write the mines as hex, not as pairs."),
        force_option,
        json_option,
    ]

    def add(command: Command) -> Command:
        for one in reversed(options):
            command = one(command)
        return command

    return add


@contextmanager
def spelling_plan_keys() -> Iterator[None]:
    """Have messages name a setting as a plan writes it, since these commands have no such flag."""

    def spell(name: str, value: object) -> str:
        if name in _FLAGS:
            return as_flag(name, value)
        key = as_flag(name).removeprefix("--").replace("-", "_")
        if value is None:
            return key
        return f"{key} = {value}" if str(value).isdigit() else f'{key} = "{value}"'

    previous = spell_options_with(spell)
    try:
        yield
    finally:
        spell_options_with(previous)
