"""Finding the mine count whose mean 3BV, par or rating comes closest to a target."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from minebank.pipeline.settings.parse import Span

MeanAt: TypeAlias = Callable[[int], float | None]  # none if that many mines gave no board

NEAR_SHARE, _NEAR = 0.02, 0.5  # a target this close beyond every mean counts as reached
_PEAK_STEPS = 2


def search(mean_at: MeanAt, target: float, bounds: Span, first: int) -> None:
    """Measure mine counts, from `first`, until two neighbours enclose the target or none can.

    Each mean rises with the mines up to a peak. Counts that give no board lie on either side.
    """
    found: dict[int, float] = {}
    _narrow(mean_at, found, target, bounds.low - 1, bounds.high + 1, first)
    if not found or max(found.values()) >= target:
        return
    _look_for_peak(mean_at, found)
    if enough := [count for count, mean in found.items() if mean >= target]:
        low = max((count for count in found if count < min(enough)), default=bounds.low - 1)
        _narrow(mean_at, found, target, low, min(enough), (low + min(enough)) // 2)


def _narrow(
    mean_at: MeanAt, found: dict[int, float], target: float, low: int, high: int, guess: int
) -> None:
    """Close in from `low`, which is too few mines, and `high`, which is too many."""
    steps = 0
    while high - low > 1:
        mines, steps = min(max(guess, low + 1), high - 1), steps + 1
        if (mean := mean_at(mines)) is not None:
            found[mines] = mean
        too_few = mean < target if mean is not None else bool(found) and mines < min(found)
        low, high = (mines, high) if too_few else (low, mines)
        # Bisecting now and then bounds the steps.
        along_line = None if mean is None or steps % 4 == 0 else _along_line(found, target)
        guess = (low + high) // 2 if along_line is None else along_line


def _along_line(found: dict[int, float], target: float) -> int | None:
    """Return where the line through the two nearest means meets the target, if it rises."""
    nearest = sorted(found.items(), key=lambda point: abs(point[1] - target))
    (x0, y0), (x1, y1) = [*nearest, (0, 0.0)][:2]
    if (y1 - y0) * (x1 - x0) <= 0:
        return None
    return round(x0 + (target - y0) * (x1 - x0) / (y1 - y0))


def _look_for_peak(mean_at: MeanAt, found: dict[int, float]) -> None:
    """Measure on both sides of the greatest mean, in case the search stepped over the peak."""
    for _ in range(_PEAK_STEPS):
        counts = sorted(found)
        top = counts.index(max(counts, key=found.__getitem__))
        for beside in counts[max(top - 1, 0) : top + 2]:
            between = (beside + counts[top]) // 2
            if between not in found and (mean := mean_at(between)) is not None:
                found[between] = mean


def reaches(means: Iterable[float], target: float, near_share: float = NEAR_SHARE) -> bool:
    """Return whether a target lies among some means, or very near them."""
    means, slack = list(means), max(near_share * target, _NEAR)
    return bool(means) and min(means) - slack <= target <= max(means) + slack
