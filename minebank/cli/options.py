"""The flags that several commands share, and how a command's help lists its flags."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Self, TypeVar

import click

from minebank.engine.grids.tiling import KINDS
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.flags import as_flag
from minebank.pipeline.settings.loading import parse_table
from minebank.print.page import PAPERS

Command = TypeVar("Command", bound=Callable[..., Any])


class Parsed(click.ParamType):  # type: ignore[type-arg]  # generic only in newer clicks
    """A value that one of minebank's parsers reads, so that a flag and a file fail alike."""

    name = "value"

    def __init__(self, read: Callable[[str], object]) -> None:
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._read(value)


def _setting(name: str) -> Parsed:
    return Parsed(lambda text: parse_table({name: text})[name])


class _Flag(NamedTuple):
    metavar: str
    help: str
    type: "click.ParamType[Any]" = click.STRING  # for words, which the API takes as they are


_SETTINGS_FLAGS = {
    "size": _Flag("WxH", "Across, then down; sides go from 3 to 64.", _setting("size")),
    "mines": _Flag("N", "The number of mines.", _setting("mines")),
    "logic": _Flag("LOGIC", "What a board may need: simple, pair, both or count."),
    "per_start": _Flag(
        "N|MIN-MAX",
        "Boards for each start square.",
        # export allows 0
        Parsed(lambda text: parse.parse_span("per-start", text, 0, parse.MOST_PER_START)),
    ),
    "starts": _Flag("X,Y", "Only this start square, from 0,0 at the top-left. Repeatable."),
    **{
        name: _Flag(each.metavar, f"Only boards {each.keeps}.", Parsed(each.parse))
        for name, each in FILTERS.items()
    },
    "method": _Flag("METHOD", "uniform (exact), walk (dense and rare boards) or auto."),
    "seed": _Flag("N", "The same seed gives the same boards.", _setting("seed")),
    "max_seconds": _Flag("S", "Stop after this long.", _setting("max_seconds")),
    "workers": _Flag("N", "Cores to use; all of them by default.", _setting("workers")),
    "scheduler": _Flag("ADDRESS", "Run on this Dask cluster."),
}
SETTINGS = tuple(_SETTINGS_FLAGS)

# A flag that is not listed here comes first, under Options.
_HEADINGS = {
    "Boards": ("--size", "--mines", "--logic", "--per-start", "--start", "--method", "--seed"),
    "Grid": ("--grid", "--wrap", "--shape"),
    "Filters": tuple(map(as_flag, FILTERS)),
    "Running": ("--max-seconds", "--workers", "--scheduler"),
    "Output": (
        "--out",
        "--format",
        "--rated",
        "--pace",
        "--compact",
        "--split",
        "--save",
        "--report",
        "--force",
        "--json",
    ),
}
_MOST_UNGROUPED = 5

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
force_option = click.option(
    "--force", is_flag=True, help="Replace even an input, a bank or a file of your own."
)
stated_pace_option = click.option(
    "--pace", metavar="PACE.toml", help="The pace at which a pack states its par."
)
pace_option = click.option(
    "--pace", metavar="PACE.toml", help="Give par at this pace, from minebank calibrate."
)
paper_option = click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    help="The paper size; a4 by default.",
)
rated_option = click.option(
    "--rated",
    is_flag=True,
    default=None,
    help="Also store each board's tier, patterns, par and rating.",
)


def settings_options(
    *names: str,
    hidden: Collection[str] = (),
    types: "Mapping[str, click.ParamType[Any]] | None" = None,
    **helps: str,
) -> Callable[[Command], Command]:
    """Add the named SETTINGS flags, or all of them.

    For one command, `helps` rewords a flag and `types` reads it another way. A `hidden` flag does
    nothing for the command: it is accepted, and left out of the help.
    """

    def add(command: Command) -> Command:
        for name in reversed(names or SETTINGS):
            flag = _SETTINGS_FLAGS[name]
            command = click.option(
                as_flag(name),
                name,
                type=(types or {}).get(name, flag.type),
                metavar=flag.metavar,
                help=helps.get(name, flag.help),
                multiple=name == "starts",
                hidden=name in hidden,
            )(command)
        return command

    return add


def grid_options(command: Command) -> Command:
    """Add --grid, --wrap and --shape. The API takes their values as they are."""
    for add in (
        click.option("--shape", metavar="FILE", help="A text drawing: # is a cell, and . a gap."),
        click.option("--wrap", is_flag=True, default=None, help="Join opposite edges."),
        click.option("--grid", metavar="GRID", help=f"{', '.join(KINDS)} or a tiling's FILE.toml."),
    ):
        command = add(command)
    return command


def as_keywords(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Return the flags that the user typed, as the API's keyword arguments."""
    return {name: value for name, value in flags.items() if value not in (None, ())}


class GroupedCommand(click.Command):
    """A command whose help lists its flags under headings, unless they are few."""

    @classmethod
    def of(cls, command: click.Command) -> Self:
        names = inspect.signature(click.Command).parameters
        return cls(**{name: getattr(command, name) for name in names})

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        lines = {one.opts[0]: line for one in options if (line := one.get_help_record(ctx))}
        width = max(len(flag) for flag, _ in lines.values())
        lines = {name: (flag.ljust(width), text) for name, (flag, text) in lines.items()}
        groups = {
            heading: [lines.pop(flag) for flag in flags if flag in lines]
            for heading, flags in (_HEADINGS if len(lines) > _MOST_UNGROUPED else {}).items()
        }
        for heading, group in ({"Options": list(lines.values())} | groups).items():
            if group:
                with formatter.section(heading):
                    formatter.write_dl(group)
