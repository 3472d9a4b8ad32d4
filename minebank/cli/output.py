"""What commands show: results on stdout, progress on stderr and only to a terminal."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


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
