"""What a run costs beside its candidates, measured on this machine."""

import time
from dataclasses import dataclass

from minebank.pipeline.settings.model import Settings


@dataclass(frozen=True)
class Overheads:
    start_up: float  # seconds to load the libraries and kernels; compiling is done only once
    per_board: float  # seconds to look for a repeat, and to write a row


def measure_overheads(settings: Settings) -> Overheads:
    """Call this before numba is imported, or the start-up will not count it."""
    compiling: list[float] = []
    began = time.perf_counter()
    from numba.core.event import install_timer

    with install_timer("numba:compile", compiling.append):
        from minebank.pipeline.tune import rehearsal

        rehearsal.warm_up(settings)
    start_up = max(time.perf_counter() - began - sum(compiling), 0)
    return Overheads(start_up, rehearsal.seconds_per_board(settings))
