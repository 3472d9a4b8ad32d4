"""The flags that several commands share."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings

Command = TypeVar("Command", bound=Callable[..., Any])

# Values stay text here: `load_settings` parses them, just as it parses a settings file.
_SETTINGS_FLAGS = {
    "size": ("--size", "WxH", "Across, then down; sides go from 3 to 64."),
    "mines": ("--mines", "N", "The number of mines."),
    "logic": ("--logic", "LOGIC", "What a board may need: simple, pair, both or count."),
    "per_start": ("--per-start", "N|MIN-MAX", "Boards for each start square."),
    "start": ("--start", "X,Y", "Only this start square, from 0,0 at the top-left. Repeatable."),
    "bbbv": ("--3bv", "LO-HI", "Only boards with this 3BV."),
    "needs": ("--needs", "T|T-T", "Only boards that need at least single, pair, search or count."),
    "method": ("--method", "METHOD", "uniform (exact), walk (dense and rare boards) or auto."),
    "seed": ("--seed", "N", "The same seed gives the same boards."),
    "max_seconds": ("--max-seconds", "S", "Stop after this long."),
    "workers": ("--workers", "N", "Cores to use; all of them by default."),
    "scheduler": ("--scheduler", "ADDRESS", "Run on this Dask cluster."),
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def settings_options(*names: str, **helps: str) -> Callable[[Command], Command]:
    """Add the named SETTINGS flags, or all of them. `helps` rewords a flag for one command."""

    def add(command: Command) -> Command:
        for name in reversed(names or list(_SETTINGS_FLAGS)):
            flag, metavar, text = _SETTINGS_FLAGS[name]
            command = click.option(
                flag, name, metavar=metavar, help=helps.get(name, text), multiple=name == "start"
            )(command)
        return command

    return add


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Return the flags that the user typed."""
    return {name: value for name, value in flags.items() if value not in (None, ())}


def settings_from(source: str | None, flags: Mapping[str, Any]) -> Settings:
    """Return a preset's or file's settings, with the flags on top."""
    return load_settings(source, **given(flags))
