"""Whether a bank is what its settings should give."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import TooHardError
from minebank.engine.packing import unpack
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.rows import Rows, join
from minebank.pipeline.number_text import amount
from minebank.pipeline.report import geometry, measures
from minebank.pipeline.report.chance import gap, limit_for, rough_gaps, widest_possible
from minebank.pipeline.report.checks import Check, Skipped
from minebank.pipeline.report.fresh import Groups, fresh_groups
from minebank.pipeline.report.tally import Tally

SYMMETRY = "fairness_symmetry"
PATTERNS, SQUARES, DIFFICULTY = AGAINST_FRESH = (
    "fairness_patterns",
    "fairness_squares",
    "fairness_difficulty",
)
FALSE_ALARMS = 0.0002  # for each of the four, so under 1 in 1,000 together

_MOST_REPLACED = 0.25  # of the boards; beyond it, repeats could explain nearly any gap
_SHORTLIST = 4  # of the squares, by their rough gaps


def fairness_checks(
    tally: Tally, workers: int | None
) -> tuple[list[Check | Skipped], Groups | None]:
    """Return the checks, and the fresh boards that they used."""
    settings = tally.metadata.settings
    if settings is None:
        return skip_fairness("an imported bank has no settings to say what is fair"), None
    if tally.metadata.unknown_settings:
        return skip_fairness("the bank has settings that only a later minebank knows"), None
    if (share := _replaced(tally)[tally.sample_starts].mean()) > _MOST_REPLACED:
        why = f"these settings have so few layouts that {share:.0%} of the boards replace a repeat"
        return skip_fairness(why), None
    symmetry = _symmetry(tally)
    try:
        groups = fresh_groups(tally, settings, workers)
    except TooHardError:
        why = "a fresh candidate is past the solver's limits"
        return [symmetry, *(Skipped(name, why) for name in AGAINST_FRESH)], None
    if not groups.fresh.size:
        why = "these settings give too few fresh boards"
        return [symmetry, *(Skipped(name, why) for name in AGAINST_FRESH)], None
    return [symmetry, *_against_fresh(tally, groups)], groups


def skip_fairness(why: str) -> list[Check | Skipped]:
    return [Skipped(name, why) for name in (SYMMETRY, *AGAINST_FRESH)]


def _replaced(tally: Tally) -> NDArray[np.float64]:
    """Return the share of each start's boards that may stand in for a layout already taken.

    The rest are independent draws. These are not, and on a tiny board they bend the distribution.
    """
    reasons = Rejection.REPEAT, Rejection.EXCLUDED
    starts = tally.metadata.starts
    taken = np.array([sum(start.rejected.get(why, 0) for why in reasons) for start in starts])
    shares: NDArray[np.float64] = np.minimum(taken / [max(start.count, 1) for start in starts], 1)
    return shares


def _symmetry(tally: Tally) -> Check | Skipped:
    """Compare each board with the mirror image of one from the mirrored start."""
    grid = tally.metadata.grid
    mirrors = [geometry.reversal(grid, axis) for axis in (0, 1)]
    if all(mirror is None for mirror in mirrors):
        return Skipped(SYMMETRY, "no mirror or half turn swaps this grid's opposite sides")
    leans = measures.leans(unpack(tally.sample["mines"], *grid.size), grid)
    limit, shares = limit_for(len(leans), FALSE_ALARMS), _replaced(tally)[tally.sample_starts]
    found, most_pairs = [], 0
    for axis, sides in enumerate((("left", "right"), ("top", "bottom"))):
        if (mirror := mirrors[axis]) is None:
            continue
        pairs = _mirrored_pairs(tally, mirror)
        most_pairs = max(most_pairs, pairs.shape[1])
        if widest_possible(pairs.shape[1], 2) > limit:
            values = leans[measures.LEANS[axis]][pairs]
            z = gap(values * [[1], [-1]], shares[pairs].sum())
            lean = float(values.mean()) / max(tally.mine_counts.mean, 1)
            found.append((abs(z), f"{abs(lean):.3f} squares to the {sides[lean > 0]}"))
    if not found:
        why = "too few boards have" if most_pairs else "no start has"
        return Skipped(SYMMETRY, f"{why} a mirror image among the starts")
    z, where = max(found)
    return Check(SYMMETRY, z, limit, "sigma", f"over mirrored starts, mines lean {where}")


def _mirrored_pairs(tally: Tally, mirror: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return places in the sample, as [member, pair]. A start on the axis is its own mirror."""
    starts = tally.metadata.starts
    bounds = np.searchsorted(tally.sample_starts, np.arange(len(starts) + 1))
    squares = (y * tally.metadata.grid.width + x for x, y in (start.square for start in starts))
    places = {square: np.arange(*bounds[i : i + 2]) for i, square in enumerate(squares)}
    pairs = [np.empty((2, 0), np.int64)]
    for square, own in places.items():
        if (image := mirror[square]) in places and square <= image:
            pairs.append(np.stack([own[: len(places[image])], places[image][: len(own)]]))
    return np.concatenate(pairs, axis=1)


def _against_fresh(tally: Tally, groups: Groups) -> Iterator[Check | Skipped]:
    rows, grid = _members(groups), tally.metadata.grid
    layouts = unpack(rows["mines"], *grid.size)
    patterns = measures.patterns(layouts, rows, grid)
    yield _check(PATTERNS, tally, len(patterns), (groups, patterns))
    names, mines = measures.squares(layouts, grid)
    by_member = _odd_one_first(groups, mines.reshape(-1, len(groups.starts), len(names)))
    ranking = np.argsort(-abs(rough_gaps(by_member)), kind="stable")
    lines = sum(grid.size)  # rows and columns come first; a square has a mine or not
    widest = {names[i]: mines[:, i] if i < lines else mines[:, i] > 0 for i in ranking[:_SHORTLIST]}
    yield _check(SQUARES, tally, len(names), (groups, widest))
    grades, ratings = measures.difficulty(rows), measures.ratings(_members(groups.rated))
    among = len(grades) + len(ratings)
    yield _check(DIFFICULTY, tally, among, (groups, grades), (groups.rated, ratings))


def _members(groups: Groups) -> Rows:
    return join([groups.bank.ravel(), groups.fresh.ravel()])


def _odd_one_first(groups: Groups, by_member: NDArray[Any]) -> NDArray[Any]:
    return by_member if len(groups.bank) == 1 else by_member[::-1]


def _check(
    name: str, tally: Tally, among: int, *tested: tuple[Groups, measures.Measures]
) -> Check | Skipped:
    """Find the widest gap. The limit shares the check's false alarms `among` so many measures."""
    limit, gaps = limit_for(among, FALSE_ALARMS), []
    for groups, found in tested:
        count, members = len(groups.starts), len(groups.bank) + len(groups.fresh)
        if widest_possible(count, members) <= limit:
            continue
        # The odd one out feels each of the others' values by 1 / members, and its own by the rest.
        share = float(_replaced(tally)[groups.starts].mean())
        replaced = share * count * (members - 1) / members
        for measure, values in found.items():
            by_member = values.reshape(members, count)
            z = abs(gap(_odd_one_first(groups, by_member), replaced))
            detail = _detail(measure, by_member, len(groups.bank))
            if not z and replaced:
                detail = f"keeping out repeats ({share:.1%} of the boards) explains any gap"
            gaps.append(Check(name, z, limit, "sigma", detail))
    if not gaps:
        return Skipped(name, "too few boards to tell a fault from chance")
    return max(gaps, key=lambda check: check.figure)


def _detail(measure: str, values: NDArray[Any], from_bank: int) -> str:
    is_share = values.dtype == np.bool_
    bank, fresh = (amount(float(part.mean()), is_share) for part in np.split(values, [from_bank]))
    bank = f"{bank} {measures.unit(measure, is_share)}".rstrip()
    return f"widest gap: {measure}, {bank} against {fresh} in fresh boards"
