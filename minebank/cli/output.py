"""What commands show: results on stdout, progress on stderr and only to a terminal."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import BinaryIO

import click

from minebank.engine.errors import JobFailedError


def prepare_streams() -> None:
    """Let a command print whatever its console can encode, and even if it has none."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:
            # This takes the closed stream's number too, which a bank's file must not get.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Where a file's name can be printed as its very bytes, a script can use it.
            exact = (stream.encoding, stream.errors) == ("utf-8", "surrogateescape")
            with suppress(OSError):  # a parent may have swapped the stream's file for a pipe
                stream.reconfigure(errors=stream.errors if exact else "backslashreplace")


def stdout_for_data() -> BinaryIO:
    """Return standard output, for a command whose whole result would be lost without it."""
    if sys.__stdout__ is None:
        raise JobFailedError("standard output is closed, so nothing can be printed; name a file")
    return sys.stdout.buffer


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def echo_lines(lines: Mapping[str, object]) -> None:
    click.echo("\n".join(f"{name:12}{text}" for name, text in lines.items()))


@contextmanager
def progress_bar(unit: str = "boards") -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes how much is done, and of how much."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm  # only a terminal needs it

    shape = "{percentage:3.0f}% |{bar}| {n:,} of {total:,} " + unit + ", {remaining} left"
    bar = None

    def show(done: int, total: int) -> None:
        nonlocal bar
        # Made at the first news, so that compiling does not count towards the time left.
        if bar is None:
            bar = tqdm(total=total, initial=done, bar_format=shape, leave=False, smoothing=0.1)
        bar.total = total
        bar.update(done - bar.n)

    def close(_: object = None) -> bool:
        nonlocal bar
        if bar is not None:
            bar.close()
        bar = None
        return True

    # A line of the log ends the bar, and the next news begins a new one.
    handlers = logging.getLogger("minebank").handlers
    for handler in handlers:
        handler.addFilter(close)
    try:
        yield show
    finally:
        close()
        for handler in handlers:
            handler.removeFilter(close)
