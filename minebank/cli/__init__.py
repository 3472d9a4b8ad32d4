"""The command line. Private: its commands, flags and JSON keys are the contract.

Each command is `command` in the module `<name>_command`. It parses its flags, calls a function of
`minebank`, and prints. Those functions load at their first use, so --help waits for none of them.
"""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

import click

from minebank.cli.output import prepare_streams
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import spell_options_with
from minebank.pipeline.files import reason
from minebank.pipeline.version import VERSION

COMMANDS = sorted(
    module.name.removesuffix("_command")
    for module in iter_modules(__path__)
    if module.name.endswith("_command")
)
ANSWER_IS_NO, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    """Its own imports load numpy, which must wait until `main` has limited the threads."""

    def invoke(self, ctx: click.Context) -> object:
        from minebank.pipeline.settings.flags import as_flag

        previous = spell_options_with(as_flag)
        try:
            return super().invoke(ctx)
        finally:
            spell_options_with(previous)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from minebank.cli.options import GroupedCommand
        from minebank.pipeline.settings.parse import parse_choice

        name = parse_choice("command", cmd_name, COMMANDS)
        try:
            module = import_module(f"{__name__}.{name}_command")
        except ImportError as error:
            return _broken(name, error)
        return GroupedCommand.of(module.command)


def _broken(name: str, error: ImportError) -> click.Command:
    """Return a stand-in that says why a command cannot run, so that the others are still listed."""

    def fail(**_: object) -> NoReturn:
        raise error

    return click.Command(
        name,
        context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
        callback=fail,
        short_help=f"Cannot be loaded: {error}",
        add_help_option=False,
    )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="minebank")
def cli() -> None:
    """Make Minesweeper boards that never need a guess.

    \b
    Start with:  minebank generate expert
    """


def main() -> None:
    """Run the command line, and turn each expected failure into a message and an exit code."""
    # Nothing here multiplies matrices, and each idle BLAS thread spins while numpy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make half a million objects that live to the end, and need no collecting.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    prepare_streams()
    log = logging.getLogger("minebank")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        sys.exit(cli.main(prog_name="minebank", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "minebank"
        message = error.format_message()
        stop = "" if message.endswith((".", "?", "?)")) else "."
        _fail(f"{message}{stop} See {command} --help.", BAD_INPUT)
    except BadInputError as error:
        _fail(str(error), BAD_INPUT)
    except JobFailedError as error:
        _fail(str(error), ANSWER_IS_NO)
    except ImportError as error:
        _fail(f"this command cannot be loaded: {error}; install minebank again", ANSWER_IS_NO)
    except OSError as error:
        _fail(f"{error.filename or 'the job failed'}: {reason(error)}", ANSWER_IS_NO)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped.", err=True)
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # a plain exit would wait for threads that are still compiling


def _fail(message: str, code: int) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(code)
