"""The steps of a run, done once on made-up input so that they can be timed."""

import tempfile
import time
from pathlib import Path

import numpy as np

from minebank.engine.grades import GRADE_FIELDS
from minebank.engine.packing import mirror_keys, packed_size
from minebank.engine.sampling.verdict import PASSED, RESULT
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord
from minebank.pipeline.bank.rows import make_rows
from minebank.pipeline.generation import generate  # noqa: F401 - for the time that importing it takes
from minebank.pipeline.generation.loop import load_kernels
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.generation.repeats import Deduplicator, Repeats
from minebank.pipeline.settings.model import Settings

_REHEARSED_BOARDS, _REHEARSED_SQUARES = 8000, 4_000_000


def warm_up(settings: Settings) -> None:

    load_kernels(recipe_for(settings, 0), settings.start_squares[0])


def seconds_per_board(settings: Settings) -> float:
    """Enter and write some made-up rows."""

    count = min(_REHEARSED_BOARDS, _REHEARSED_SQUARES // (settings.width * settings.height))
    mines = np.random.default_rng(0).integers(
        256, size=(count, packed_size(*settings.size)), dtype="u1"
    )
    zeros = dict.fromkeys(["start_x", "start_y", "mine_count", *dict(GRADE_FIELDS)], 0)
    rows, keys = make_rows(*settings.size, mines, **zeros), mirror_keys(mines, *settings.size)
    results = np.zeros(count, RESULT)
    results["index"], results["verdict"] = np.arange(count), PASSED
    metadata = Metadata(settings.size, settings.logic, IMPORTED, (StartRecord((0, 0), count),))
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):  # the first time pays for what is done only once
            began = time.perf_counter()
            Deduplicator(1).enter(results, keys, np.array([count]), count, Repeats.REJECT)
            write_bank(Path(folder) / "rehearsal.parquet", metadata, [rows])
            times.append(time.perf_counter() - began)
    return min(times) / count
