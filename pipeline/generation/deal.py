"""Dealing one board for a clicked square: a fresh one if it comes in time, or else a bank's."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from minebank.engine.background import delaying_forks, in_background
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.grids.squares import Square
from minebank.engine.sampling.recipe import Recipe
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.bank.sample import Choice, at_random, every, sample
from minebank.pipeline.generation.advice import HOPELESS, advice
from minebank.pipeline.generation.first_try import FirstTry
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.settings.parse import seed_or_drawn

if TYPE_CHECKING:
    from minebank.pipeline.generation.plan import Plan

_POLL_SECONDS = 0.1


class Dealt(NamedTuple):
    row: np.void
    fresh: bool  # false when it came from the bank


def deal(
    settings: Settings,
    start: Square,
    max_wait: float,
    backup: Callable[[], AnyBank | None],
    abandoned: Callable[[], bool] = lambda: False,
) -> Dealt:
    """Deal a board that fits the settings. `backup` is asked for its bank only if it is needed.

    The wait holds even while kernels load or compile, since that happens on another thread.
    Once `abandoned` says so, the work stops and CancelledError is raised.
    """
    settings = replace(settings, starts=(start,))
    seed = seed_or_drawn(settings.seed)
    failure = None
    if max_wait > 0:
        stop = threading.Event()
        try:
            work = in_background(lambda: _fresh_row(replace(settings, seed=seed), stop, stop))
            return Dealt(_await(work, max_wait, abandoned), fresh=True)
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
            f"{settings.grid}, {settings.mines} mines, logic {settings.logic}, from "
            f"{start[0]},{start[1]}. Wait longer, or give such a bank."
        )
    return Dealt(rows[0], fresh=False)


def first_try_for(settings: Settings) -> FirstTry | None:
    """Return the quick way to deal again, for settings that have just given a fresh board."""
    from minebank.pipeline.generation.plan import make_plan

    plan = make_plan(replace(_for_any_click(settings), seed=0))
    return (
        FirstTry(plan.recipe)
        if plan.method == Method.UNIFORM and not plan.settings.starts
        else None
    )


def warm_up(settings: Settings) -> "Future[np.void]":
    """Load or compile the kernels in the background, so that a later deal is quick."""
    stopped = threading.Event()
    stopped.set()
    first = replace(settings, starts=tuple(settings.start_squares[:1]), seed=0)
    return in_background(lambda: _fresh_row(first, stopped, threading.Event()))


def fitting_rows(bank: AnyBank, settings: Settings, start: Square) -> Rows:
    """Return the bank's boards for a start that the settings allow."""
    return _sample(bank, settings, start, every)


def _await(work: "Future[np.void]", seconds: float, abandoned: Callable[[], bool]) -> np.void:
    due = time.monotonic() + seconds
    while (left := due - time.monotonic()) > 0 and not wait([work], min(left, _POLL_SECONDS)).done:
        if abandoned():
            raise CancelledError
    return work.result(0)


def _sample(bank: AnyBank, settings: Settings, start: Square, choose: Choice) -> Rows:
    if bank.metadata.grid != settings.grid:
        return bank.read(0, 0)
    return sample(bank, Query((start,), settings.allowed, settings.mines), choose)


def _for_any_click(settings: Settings) -> Settings:
    """Return the settings for every start, so that one plan, and one pilot, serves all deals."""
    with suppress(BadInputError):  # so many mines that only some starts leave room
        return replace(settings, starts=())
    return settings


@lru_cache(maxsize=64)
def _pilot_lock(settings: Settings) -> threading.Lock:
    return threading.Lock()


if hasattr(os, "register_at_fork"):  # a child lacks the threads that hold them
    os.register_at_fork(after_in_child=_pilot_lock.cache_clear)


def _plan(settings: Settings, leave_queue: threading.Event) -> "Plan":
    """Plan one deal at a time. A pilot runs to its end, since later deals reuse its result."""
    lock = _pilot_lock(replace(settings, seed=None))
    while not lock.acquire(timeout=_POLL_SECONDS):
        if leave_queue.is_set():
            raise TimeoutError
    try:
        with delaying_forks():
            # This imports LLVM, which must happen on this thread for the wait to hold.
            from minebank.pipeline.generation.plan import make_plan

            plan = make_plan(settings)
            _load_kernels(plan.recipe._replace(seed=0), settings.start_squares[0])
            return plan
    finally:
        lock.release()


@lru_cache(maxsize=64)
def _load_kernels(recipe: Recipe, start: Square) -> None:
    from minebank.pipeline.generation.loop import load_kernels

    load_kernels(recipe, start)


def _fresh_row(settings: Settings, stop: threading.Event, leave_queue: threading.Event) -> np.void:
    """Return the first board of the one start. If told to stop, load the kernels at least."""
    plan = _plan(_for_any_click(settings), leave_queue)
    from minebank.pipeline.generation.loop import draw

    limit = plan.budget.give_up_after + plan.work_unit
    rows, loop = draw(plan.recipe, settings.starts, 1, limit, stop=stop.is_set)
    if len(rows):
        row: np.void = rows[0]
        return row
    if stop.is_set():
        raise TimeoutError
    cure = advice(settings, loop.rejections())
    raise JobFailedError(f"{HOPELESS}: none of {limit:,} candidates passed. {cure}")
