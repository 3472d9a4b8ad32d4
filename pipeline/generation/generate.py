"""From settings to a bank."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import option
from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import Metadata, StartRecord
from minebank.pipeline.bank.naming import default_bank_path
from minebank.pipeline.bank.rows import Rows, join
from minebank.pipeline.generation.advice import HOPELESS, advice, crowded_advice
from minebank.pipeline.generation.budget import original_budget
from minebank.pipeline.generation.builder import BankBuilder
from minebank.pipeline.generation.checkpoint import Checkpoint
from minebank.pipeline.generation.cluster import ClusterLostError
from minebank.pipeline.generation.loop import End, Exclusions, load_kernels
from minebank.pipeline.generation.plan import Plan, make_plan, recipe_for
from minebank.pipeline.generation.repeats import Repeats
from minebank.pipeline.generation.workers import workers_for
from minebank.pipeline.outputs.whole import check_writable, nearest_folder
from minebank.pipeline.settings.model import Settings, default_path
from minebank.pipeline.settings.parse import seed_or_drawn

Progress: TypeAlias = Callable[[int, int], None]  # takes the boards so far, and the goal


class ExcludedError(JobFailedError):
    """A bank fell short, and some layouts that it found were among those to avoid."""


def generate(
    settings: Settings,
    out: Path | None = None,
    progress: Progress | None = None,
    *,
    avoid: MirrorKeys | None = None,
) -> Metadata:
    """Write a bank to `out`, or else to its `default_bank_path`.

    Layouts whose mirror keys are in `avoid` are skipped. A long run keeps a checkpoint beside the
    bank, and the next run with the same arguments carries on from it.
    """
    target = out or default_path(settings)
    check_writable(target)
    exclusions = Exclusions() if avoid is None else Exclusions(np.sort(avoid))
    avoided = hashlib.sha256(exclusions.keys.data).hexdigest()
    identity = settings.as_table(), settings.seed, settings.max_seconds is None, avoided
    with closing(Checkpoint(target.parent, identity)) as checkpoint:
        if settings.seed is None:
            settings = replace(settings, seed=seed_or_drawn(checkpoint.seed()))
        try:
            with _built(settings, exclusions, target, progress, checkpoint) as (builder, end):
                metadata = _describe(builder, cut_short=end == End.STOPPED)
                path = out or default_bank_path(metadata)
                write_bank(path, metadata, builder.row_buffer.by_start())
        except ClusterLostError:
            raise
        except JobFailedError:
            checkpoint.discard()
            raise
        checkpoint.discard()
    return metadata


def generate_rows(settings: Settings) -> Rows:
    """Return the rows of a small bank, with no file."""
    settings = replace(settings, seed=seed_or_drawn(settings.seed))
    with _built(settings, Exclusions()) as (builder, _):
        return join(list(builder.row_buffer.by_start()))


def remake(
    original: Metadata,
    out: Path,
    progress: Progress | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Metadata:
    """Make a bank's rows again, even if a time limit cut it short or it skipped candidates."""
    if original.settings is None or original.settings.seed is None:
        raise BadInputError("an imported bank was not generated, so it cannot be made again")
    if original.unknown_settings:
        raise BadInputError(
            f"this bank was made by minebank {original.version} with settings that this version "
            f"does not know ({', '.join(map(repr, original.unknown_settings))}); upgrade minebank "
            "to make it again"
        )
    check_writable(out)
    settings = replace(original.settings, workers=workers, scheduler=scheduler)
    recipe = recipe_for(settings, original.settings.seed, original.proposals)
    plan = Plan(settings, recipe, original.budget or original_budget(settings, recipe))
    numbers = {start: number for number, start in enumerate(settings.start_squares)}
    exclusions = Exclusions(candidates=tuple((numbers[x, y], i) for x, y, i in original.skipped))
    cutoffs = [start.cutoff for start in original.starts] if original.cut_short else None
    builder = BankBuilder(plan, exclusions, nearest_folder(out), cutoffs)
    with closing(builder.row_buffer), workers_for(settings) as pool:
        end = builder.fill(pool, settings.per_start.high, on_progress=_shown(progress, settings))
        _check_minimum(builder, end)
        metadata = _describe(builder, original.cut_short)
        write_bank(out, metadata, builder.row_buffer.by_start())
    return metadata


@contextmanager
def _built(
    settings: Settings,
    exclusions: Exclusions,
    beside: Path | None = None,
    progress: Progress | None = None,
    checkpoint: Checkpoint | None = None,
) -> Iterator[tuple[BankBuilder, End]]:
    """Yield a builder in which every start has its minimum, and why it ended."""
    with ExitStack() as stack:
        workers = stack.enter_context(workers_for(settings))
        plan = make_plan(settings)

        def begin() -> BankBuilder:
            builder = BankBuilder(plan, exclusions, beside and nearest_folder(beside))
            stack.callback(builder.row_buffer.close)
            return builder

        def save() -> None:
            if checkpoint:
                checkpoint.save_if_due(builder)

        builder, shown, (low, high) = begin(), _shown(progress, settings), settings.per_start
        if checkpoint:
            checkpoint.restore(builder)
        limited, deadline = False, np.inf
        if settings.max_seconds is not None:
            load_kernels(plan.recipe, builder.loop.starts[0])
            limited, deadline = True, time.monotonic() + settings.max_seconds
        end = builder.fill(workers, low if limited else high, deadline, shown, save)
        if limited and end == End.FULL:
            end = builder.fill(workers, high, deadline, shown, save, Repeats.HALT)
        if end == End.REPEAT:
            # The repeat may belong to a start that paused at its minimum. Only a run that never
            # pauses can tell, so try one, and fall back on what there is.
            unpaused = begin()
            end = unpaused.fill(workers, high, deadline)
            if end != End.STOPPED or not unpaused.short.any():
                builder = unpaused
        _check_minimum(builder, end)
        yield builder, end


def _shown(progress: Progress | None, settings: Settings) -> Callable[[int], None] | None:
    goal = settings.per_start.high * len(settings.start_squares)
    return (lambda boards: progress(boards, goal)) if progress else None


def _check_minimum(builder: BankBuilder, end: End) -> None:
    """Raise JobFailedError if a start has too few boards, and say what to change."""
    short, plan = builder.short, builder.plan
    if not short.any():
        return
    counts, tried = (
        builder.loop.counters["count"][short],
        builder.loop.counters["scanned"][short].sum(),
    )
    starts = [builder.loop.starts[number] for number in np.flatnonzero(short).tolist()]
    named = [f"{x},{y} has {n}" for (x, y), n in zip(starts[:4], counts, strict=False)]
    why = {End.STOPPED: "the time ran out", End.HOPELESS: HOPELESS}
    cure = advice(plan.settings, builder.loop.rejections(short))
    low = plan.settings.per_start.low
    if end == End.STOPPED:
        fewer = f" or a lower {option('per_start')}" * (low > 1)
        crowded = None if counts.any() else crowded_advice(plan.settings)
        cure = crowded or f"Try a larger {option('max_seconds')}{fewer}."
    examples = "; ".join(named + ["..."] * (len(starts) > len(named)))
    lack = f"fewer than {low:,} boards" if low > 1 else "no board"
    excluded = end != End.STOPPED and builder.loop.rejections(short).get(Rejection.EXCLUDED)
    raise (ExcludedError if excluded else JobFailedError)(
        f"{why.get(end, 'the budget ran out')}: {len(starts):,} of {len(short):,} starts have "
        f"{lack} ({examples}). They kept {counts.sum():,} of {tried:,} candidates, and nothing "
        f"was written.\n{cure}"
    )


def _describe(builder: BankBuilder, cut_short: bool) -> Metadata:
    settings = builder.plan.settings
    fulls = builder.loop.counters["count"] == settings.per_start.high
    starts = tuple(
        StartRecord(
            square=square,
            count=int(counter["count"]),
            candidates=int(counter["candidates"]),
            rejected={why: int(n) for why in Rejection if (n := counter["rejected"][why])},
            cutoff=int(counter["scanned"]) if cut_short and not full else None,
        )
        for square, counter, full in zip(
            builder.loop.starts, builder.loop.counters, fulls, strict=True
        )
    )
    skipped = sorted(builder.loop.skipped[["start", "index"]].tolist())
    return Metadata(
        grid=settings.grid,
        logic=settings.logic,
        method=str(builder.plan.method),
        starts=starts,
        settings=settings,
        proposals=builder.plan.recipe.proposals,
        budget=builder.budget,
        skipped=tuple((*builder.loop.starts[start], index) for start, index in skipped),
    )
