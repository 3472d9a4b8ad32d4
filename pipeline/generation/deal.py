"""Dealing one board for a clicked square: a fresh one if it comes in time, or else a bank's."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from minebank.engine.background import in_background
from minebank.engine.board import Square
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.bank.sample import Choice, at_random, every, sample
from minebank.pipeline.generation.advice import advice
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import seed_or_drawn


class Dealt(NamedTuple):
    row: np.void
    fresh: bool  # false when it came from the bank


def deal(
    settings: Settings, start: Square, max_wait: float, backup: Callable[[], BankFile | None]
) -> Dealt:
    """Deal a board that fits the settings. `backup` is asked for its bank only if it is needed.

    The wait holds even while numba loads or compiles, since that happens on another thread.
    """
    settings = replace(settings, starts=(start,))
    seed = seed_or_drawn(settings.seed)
    failure = None
    if max_wait > 0:
        stop = threading.Event()
        try:
            work = in_background(lambda: _fresh_row(replace(settings, seed=seed), stop))
            return Dealt(work.result(min(max_wait, threading.TIMEOUT_MAX)), fresh=True)
        except TimeoutError:
            pass
        except JobFailedError as error:
            failure = error
        finally:
            stop.set()
    bank = backup()
    if bank is None or not len(rows := _sample(bank, settings, start, at_random(1, seed))):
        raise failure or JobFailedError(
            f"no board came within {max_wait:g} s, and no bank has one that fits: "
            f"{settings.size_text}, {settings.mines} mines, logic {settings.logic}, from "
            f"{start[0]},{start[1]}. Wait longer, or give such a bank."
        )
    return Dealt(rows[0], fresh=False)


def warm_up(settings: Settings) -> "Future[np.void]":
    """Load or compile the kernels in the background, so that a later deal is quick."""
    stopped = threading.Event()
    stopped.set()
    first = replace(settings, starts=tuple(settings.start_squares[:1]), seed=0)
    return in_background(lambda: _fresh_row(first, stopped))


def fitting_rows(bank: BankFile, settings: Settings, start: Square) -> Rows:
    """Return the bank's boards for a start that the settings allow."""
    return _sample(bank, settings, start, every)


def _sample(bank: BankFile, settings: Settings, start: Square, choose: Choice) -> Rows:
    if bank.metadata.size != settings.size:
        return bank.read(0, 0)
    return sample(bank, Query((start,), settings.allowed, settings.mines), choose)


def _for_any_click(settings: Settings) -> Settings:
    """Return the settings for every start, so that one plan, and one pilot, serves all deals."""
    with suppress(BadInputError):  # so many mines that only some starts leave room
        return replace(settings, starts=())
    return settings


def _fresh_row(settings: Settings, stop: threading.Event) -> np.void:
    """Return the first board of the one start. If told to stop, load the kernels at least."""
    # These import numba, which must happen on this thread for the wait to hold.
    from minebank.pipeline.generation.loop import draw, load_kernels
    from minebank.pipeline.generation.plan import make_plan

    plan = make_plan(_for_any_click(settings))
    limit = plan.budget.give_up_after + plan.work_unit
    rows, loop = draw(plan.recipe, settings.starts, 1, limit, stop=stop.is_set)
    if len(rows):
        row: np.void = rows[0]
        return row
    if stop.is_set():
        load_kernels(plan.recipe, settings.starts[0])
        raise TimeoutError
    cure = advice(settings, plan.method, loop.rejections())
    raise JobFailedError(
        f"these settings look hopeless: none of {limit:,} candidates passed. {cure}"
    )
