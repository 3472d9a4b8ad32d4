"""Where the time of an expert run goes."""

import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from measure import Run, generate, print_table
from numba import njit, types

from minebank.engine.filter.floods import bbbv_and_openings
from minebank.engine.filter.rules import by_pair, by_single
from minebank.engine.filter.search import by_search
from minebank.engine.filter.solver import SEARCH, Solver, is_doomed
from minebank.engine.native.intrinsics import instruction, keep_apart
from minebank.engine.native.planes import Plane, from_words, some
from minebank.engine.sampling.acceptance import Acceptor, scratch_for, set_start
from minebank.engine.sampling.layouts import Sampler, allow_squares, draw_layout, stream
from minebank.engine.sampling.rejection import draw_uniform
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.generation.tasks import make_task
from minebank.pipeline.settings.loading import load_settings

STAGES = ["sampling", "early rejection", "single", "pair", "search", "scoring"]
PER_START = 2000


def _read_cycles(builder: Any) -> Any:
    shape = ir.FunctionType(ir.IntType(64), [])
    return builder.call(builder.module.declare_intrinsic("llvm.readcyclecounter", (), shape), [])


cycles = instruction(types.int64, _read_cycles)


@njit(_nrt=False)
def _charge(spent: Any, stage: int) -> None:
    now = cycles()
    spent[stage] += now - spent[-1]
    spent[-1] = now


@njit(_nrt=False)
def _pair_apart(seen: Plane, mine: Plane, safe: Plane, spent: Any) -> Plane:
    keep_apart()
    spent[-2] = 0  # with this, the compiler cannot move the call past a look at the counter
    return by_pair(seen, mine, safe)


@njit(_nrt=False)
def _timed_solve(solver: Solver, mines: Plane, spent: Any) -> tuple[bool, bool]:
    """The filter's loop, with a look at the cycle counter between techniques."""
    clear, undecided, searched = solver.board & ~mines, solver.board & ~solver.start, False
    while some(undecided & clear):
        seen, mine, safe = clear & ~undecided, mines & undecided, clear & undecided
        settled = by_single(seen, mine, safe)
        if not some(settled):
            _charge(spent, 2)
            settled = _pair_apart(seen, mine, safe, spent)
            _charge(spent, 3)
            if not some(settled):
                settled, searched = by_search(solver.search, seen, mine, safe), True
                _charge(spent, 4)
                if not some(settled):
                    return False, searched
        undecided ^= settled
    _charge(spent, 2)
    return True, searched


@njit(_nrt=False)
def _timed_run(acceptor: Acceptor, sampler: Sampler, only_sample: bool, spent: Any) -> int:
    solver, total = acceptor.solver, 0
    solver.search.steps_left, spent[-1] = 1 << 60, cycles()
    for start in range(acceptor.width * acceptor.height):
        y, x = divmod(start, acceptor.width)
        set_start(acceptor, x, y)
        allow_squares(sampler, acceptor.width, acceptor.height, x, y)
        for index in range(PER_START):
            draw_layout(sampler, stream(1, x, y, index))
            if only_sample:
                continue
            _charge(spent, 0)
            mines = from_words(solver.board, sampler.layout)
            hopeless = spent[-2] = is_doomed(solver, mines, SEARCH)
            _charge(spent, 1)
            if hopeless:
                continue
            solved, searched = _timed_solve(solver, mines, spent)
            if solved and searched:
                solver.search.whole = True
                _timed_solve(solver, mines, spent)
                solver.search.whole = False
            if solved:
                total += bbbv_and_openings(solver.board, mines)[0]
                _charge(spent, 5)
    return total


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
    floor = (
        _cpu_seconds(lambda: _timed_run(acceptor, sampler, True, spent)) / PER_START / len(starts)
    )
    _timed_run(acceptor, sampler, False, spent)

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
