from collections import deque
from contextlib import closing

import pytest

from minebank.pipeline.bank.metadata import Budget
from minebank.pipeline.generation import tasks
from minebank.pipeline.generation.builder import BankBuilder
from minebank.pipeline.generation.loop import End, Exclusions
from minebank.pipeline.generation.plan import Plan, recipe_for
from minebank.pipeline.pool import THIS_THREAD, thread_pool
from minebank.pipeline.settings.loading import load_settings

FEW_STARTS = {"start": [(0, 0), (2, 1), (4, 3)]}


class Ahead:
    """Two workers that always keep some tasks ahead of the results they hand back."""

    count, task_scale = 2, 1

    def __init__(self, ahead):
        self.ahead, self.candidates, self.waits = ahead, 0, 0

    def map(self, task, calls):
        self.waits += 1
        outputs = deque()
        for call in calls:
            outputs.append(task(*call))
            self.candidates += outputs[-1].candidates
            if len(outputs) > self.ahead:
                yield outputs.popleft()
        yield from outputs


def build(workers, **asked):
    """Return how a run ended with all that it kept, and its loop."""
    settings = load_settings(**asked, seed=3)
    plan = Plan(settings, recipe_for(settings, 3), Budget(per_start=50_000, give_up_after=600))
    builder = BankBuilder(plan, Exclusions(), None)
    with closing(builder.row_buffer):
        end = builder.fill(workers, settings.per_start.high)
        rows = b"".join(rows.tobytes() for rows in builder.row_buffer.by_start())
    return (end, rows, builder.loop.counters.tobytes(), builder.loop.milestone), builder.loop


@pytest.mark.parametrize("ahead", [1, 6, 200])
@pytest.mark.parametrize("task", [3, 50])
@pytest.mark.parametrize(
    ("asked", "end"),
    [
        ({"size": "6x5", "mines": 4, "per_start": 400, **FEW_STARTS}, End.FULL),  # with repeats
        ({"size": "9x9", "mines": 4, "per_start": 700, **FEW_STARTS}, End.FULL),
        ({"size": "9x9", "mines": 20, "per_start": 6}, End.FULL),  # more starts than a wave takes
        ({"size": "5x4", "mines": 2, "per_start": "1-900", **FEW_STARTS}, End.HOPELESS),
    ],
)
def test_working_ahead_changes_no_row_count_or_ending(asked, end, task, ahead, monkeypatch):
    expected, _ = build(THIS_THREAD, **asked)
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", task)
    assert build(Ahead(ahead), **asked)[0] == expected
    assert expected[0] == end


@pytest.mark.parametrize(("size", "each"), [("6x5", 400), ("9x9", 700)])  # with repeats, and few
def test_real_threads_on_tiny_tasks_keep_the_same_rows(size, each, monkeypatch):
    asked = {"size": size, "mines": 4, "per_start": each, **FEW_STARTS}
    expected, _ = build(THIS_THREAD, **asked)
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 3)
    with thread_pool(3) as pool:
        assert build(pool, **asked)[0] == expected


def test_workers_wait_at_no_milestone_and_try_little_in_vain(monkeypatch):
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 2000)
    _, loop = build(workers := Ahead(6), size="9x9", mines=20, per_start=300)
    assert loop.milestone == 4 * 2**11
    assert workers.waits == 1
    assert workers.candidates < 1.02 * loop.counters["scanned"].sum()
