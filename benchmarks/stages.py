"""Where the time of an expert run goes."""

import time
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from measure import Run, generate, print_table

from minebank.engine.filter.batch import BATCH, Batch, begin_batch, pair_sweep, single_sweep
from minebank.engine.filter.floods import bbbv_and_openings
from minebank.engine.filter.solver import GUESS, SEARCH, Solver, technique_from
from minebank.engine.native.intrinsics import instruction, wide
from minebank.engine.native.jit import kernel, subkernel
from minebank.engine.sampling.acceptance import Acceptor, scratch_for, set_start
from minebank.engine.sampling.layouts import Sampler, allow_squares, draw_layouts, layout_at
from minebank.engine.sampling.rejection import draw_uniform
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.generation.tasks import make_task
from minebank.pipeline.settings.loading import load_settings

STAGES = ["sampling", "early rejection", "single", "pair", "search", "scoring"]
PER_START = 10 * BATCH


def _read_cycles(builder: Any) -> Any:
    shape = ir.FunctionType(ir.IntType(64), [])
    return builder.call(builder.module.declare_intrinsic("llvm.readcyclecounter", (), shape), [])


cycles = instruction(int, _read_cycles)


@subkernel
def _charge(spent: Any, stage: int) -> None:
    now = cycles()
    spent[stage] += now - spent[-1]
    spent[-1] = now


@subkernel
def _timed_batch(batch: Batch, solver: Solver, spent: Any) -> None:
    """The filter's steps, with a look at the cycle counter between them."""
    moving = begin_batch(batch, solver, wide(BATCH), wide(SEARCH))
    _charge(spent, 1)
    while moving:
        moving, stalled = single_sweep(batch, solver.table, solver.board, moving)
        _charge(spent, 2)
        moving = pair_sweep(batch, solver.table, solver.board, moving, stalled)
        _charge(spent, 3)
    for place in range(BATCH):
        if not batch.doomed[place]:
            mines, undecided = batch.mines[place], batch.undecided[place]
            technique = technique_from(solver, mines, undecided, wide(0), wide(SEARCH))
            _charge(spent, 4)  # with the rounds that follow a search
            if technique != GUESS:
                spent[-2] = bbbv_and_openings(solver.table, solver.board, mines)[
                    0
                ]  # or it would be left out
                _charge(spent, 5)


@kernel
def _timed_run(
    acceptor: Acceptor, sampler: Sampler, batch: Batch, only_sample: bool, spent: Any
) -> None:
    solver = acceptor.solver
    solver.search.steps_left, spent[-1] = 1 << 60, cycles()
    for start in range(acceptor.links.width * acceptor.links.height):
        y, x = divmod(start, acceptor.links.width)
        set_start(acceptor, x, y)
        allow_squares(sampler, acceptor.links, x, y)
        for first in range(0, PER_START, BATCH):
            draw_layouts(sampler, solver.board, 1, x, y, first, BATCH)
            for place in range(BATCH):
                batch.mines[place] = layout_at(sampler, solver.board, place)
            if not only_sample:
                _charge(spent, 0)
                _timed_batch(batch, solver, spent)


def _cpu_seconds(work: Any) -> float:
    """Take the best of five, since the parts are measured apart and noise only ever adds."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=5))


def _process(flags: str, bank: Path) -> Run:
    runs = (generate(f"expert {flags} --workers 1", bank) for _ in range(5))
    return min(runs, key=lambda run: run.cpu_seconds)


def stages(folder: Path) -> None:
    settings, bank = load_settings("expert"), folder / "bank.parquet"
    recipe, starts = recipe_for(settings, seed=1), settings.start_squares
    acceptor, sampler = scratch_for(Acceptor, recipe), scratch_for(Sampler, recipe)
    acceptor.follow(recipe)
    sampler.follow(recipe)
    chunks = make_task([(i, *xy, 0, PER_START, PER_START) for i, xy in enumerate(starts)])
    filtering = _cpu_seconds(lambda: draw_uniform(recipe, chunks)) / PER_START / len(starts)
    spent = np.zeros(len(STAGES) + 2, np.int64)
    timed_run = partial(_timed_run, acceptor, sampler, scratch_for(Batch, recipe))
    floor = _cpu_seconds(lambda: timed_run(True, spent)) / PER_START / len(starts)
    timed_run(False, spent)

    whole = _process("--per-start 1000", bank)
    candidates = whole.json["candidates"]
    with BankFile(bank) as file:
        batches = list(file.batches())
        writing = _cpu_seconds(lambda: write_bank(folder / "copy.parquet", file.metadata, batches))
    start_up = _process("--start 0,0 --per-start 1", bank).cpu_seconds
    shares = spent[:-2] / spent[:-2].sum()
    seconds = dict(zip(STAGES, shares * filtering * candidates, strict=True))
    seconds |= {"writing": writing, "start-up": start_up}
    seconds["the rest: ids, repeats, row buffer"] = whole.cpu_seconds - sum(seconds.values())
    seconds["the whole process"] = whole.cpu_seconds
    print_table(
        "Where the time goes",
        ["stage", "µs a candidate", "share"],
        (
            [stage, f"{took / candidates * 1e6:.2f}", f"{took / whole.cpu_seconds:.0%}"]
            for stage, took in seconds.items()
        ),
    )
    print(f"\nThe floor, sampling and nothing else: {floor * 1e6:.2f} µs a candidate.")
