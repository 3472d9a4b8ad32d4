"""One row of tuning's result. Importing it loads no kernels."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Estimate:
    """A row of the table. What describes the boards is None if none was found."""

    mines: int
    logic: str
    method: str  # the one that `generate` would use
    acceptance: float  # of uniform layouts; with no hits, the top of the interval
    upper_bound: bool
    acceptance_low: float
    acceptance_high: float
    hits: int
    candidates: int
    proposals: int | None = None
    boards: int = 0  # on which the figures below rest
    bbbv_mean: float | None = None
    bbbv_sd: float | None = None
    bbbv_error: float | None = None  # of the mean
    techniques: dict[str, float] = field(default_factory=dict)  # shares
    hard_rounds_mean: float | None = None
    seconds: float | None = None  # to find a full bank's boards, without start-up or writing
    note: str | None = None
    rated_boards: int = 0  # those of the boards on which the figures below rest
    tiers: dict[str, float] = field(default_factory=dict)  # shares, from "1" to "5"
    stalls_mean: float | None = None
    par_mean: float | None = None  # in seconds
    par_sd: float | None = None
    par_error: float | None = None
    rating_mean: float | None = None
    rating_sd: float | None = None
    rating_error: float | None = None
