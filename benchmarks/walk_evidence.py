"""Hold the walk against enumeration, exact rejection, and longer chains."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from measure import print_table
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.grading import grade_packed
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.packing import pack, unpack
from minebank.engine.sampling.acceptance import room_for
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.walk import walk
from minebank.pipeline.bank.rows import Rows, make_rows, rated
from minebank.pipeline.generation import loop
from minebank.pipeline.generation.plan import make_plan
from minebank.pipeline.generation.workers import workers_for
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings

EXACT = 0
# Settings, the boards to draw, and the reference: exact rejection, or chains so many times as long.
CASES = [
    ({"size": "9x9", "mines": 25, "start": "4,4"}, 4000, EXACT),
    ({"size": "16x16", "mines": 60, "logic": "simple", "start": "7,7"}, 4000, EXACT),
    ({"mines": 99, "start": "0,0"}, 12000, EXACT),
    ({"mines": 120}, 4000, EXACT),
    ({"needs": "search"}, 4000, EXACT),
    ({"logic": "count", "needs": "count"}, 4000, EXACT),
    ({"bbbv": "220-240"}, 4000, EXACT),
    ({"tier": "2"}, 1000, EXACT),
    ({"tier": "4-5", "stalls": "10-40"}, 1000, EXACT),
    ({"mines": 170}, 3000, 10),
    ({"mines": 200}, 2000, 5),
    ({"mines": 150, "logic": "simple"}, 3000, 10),
    ({"bbbv": "260-280"}, 2000, 10),
    ({"size": "30x30", "mines": 240}, 1000, 5),
    ({"size": "64x64", "mines": 819}, 100, 5),
]
FILTERS = {"logic": "logic", "needs": "needs", "bbbv": "3BV", "tier": "tier", "stalls": "stalls"}
# The close look at 170 mines: chains of the usual length, against boards along far longer ones.
USUAL_CHAINS, LONG_CHAINS = 40_000, 800
LONG, SKIPPED = 30, 5  # in usual lengths


def draw(settings: Settings, recipe: Recipe, boards: int) -> Rows:
    """Return independent rated boards, repeats and all."""
    with workers_for(settings) as workers:
        return rated(loop.draw(recipe, settings.starts[:1], boards, 10**15, workers)[0])


def moved_share(settings: Settings, recipe: Recipe) -> float:
    results, layouts = room_for(1, recipe)
    unmoved = []
    for index in range(30):
        *_, chain = walk(recipe, settings.starts[0], index, results, layouts[0])
        unmoved += [] if chain.distance else [chain.unmoved_count]
    return 1 - float(np.mean(unmoved)) / recipe.mines


def square_score(ours: Rows, theirs: Rows, size: tuple[int, int]) -> float:
    """Return the mean squared z-score of the squares' mine frequencies; near 1 by chance."""
    first, second = (unpack(rows["mines"], *size).mean(axis=0) for rows in (ours, theirs))
    pooled = (first + second) / 2
    variance = pooled * (1 - pooled) * (1 / len(ours) + 1 / len(theirs))
    return float(np.mean((first - second)[variance > 0] ** 2 / variance[variance > 0]))


def standard_error(ours: NDArray, theirs: NDArray) -> float:
    """Return the standard error of the difference between two means."""
    return float(ours.var() / len(ours) + theirs.var() / len(theirs)) ** 0.5


def means(ours: NDArray, theirs: NDArray, digits: int) -> str:
    error = standard_error(ours, theirs)
    return f"{ours.mean():.{digits}f} : {theirs.mean():.{digits}f} ± {error:.{digits}f}"


def shares(ours: NDArray, theirs: NDArray) -> str:
    """Write the percentage of each whole number, from 0 to the highest that was met."""
    kinds = max(ours.max(), theirs.max()) + 1
    mixes = (np.bincount(values, minlength=kinds) / len(values) for values in (ours, theirs))
    return " : ".join("/".join(f"{100 * share:.0f}" for share in mix) for mix in mixes)


def comparisons() -> Iterator[list[str]]:
    for flags, boards, times in CASES:
        settings = load_settings(**{"start": "15,8"} | flags, method="walk", seed=1)
        recipe = make_plan(settings).recipe
        length = None if times == EXACT else times * (recipe.proposals or 0)
        ours = draw(settings, recipe, boards)
        theirs = draw(settings, recipe._replace(seed=2, proposals=length), boards)
        filters = [f"{name} {flags[key]}" for key, name in FILTERS.items() if key in flags]
        yield [
            ", ".join([settings.size_text, str(settings.mines), *filters]),
            f"{recipe.proposals:,}",
            f"{moved_share(settings, recipe):.0%}",
            f"{boards:,} exact" if times == EXACT else f"{boards:,}, {times} times as long",
            means(ours["bbbv"], theirs["bbbv"], 1),
            shares(ours["technique"], theirs["technique"]),
            shares(ours["tier"] - 1, theirs["tier"] - 1),
            means(ours["stalls"], theirs["stalls"], 2),
            f"{square_score(ours, theirs, settings.size):.2f}",
        ]


def facts_of(rows: Rows) -> dict[str, NDArray]:
    return {
        "search boards, %": 100.0 * (rows["technique"] == Technique.SEARCH),
        "pair rounds": rows["pair_rounds"],
        "search rounds": rows["search_rounds"],
        **{f"tier {tier}, %": 100.0 * (rows["tier"] == tier) for tier in (3, 4, 5)},
        "stalls": rows["stalls"],
        "3BV": rows["bbbv"],
        "openings": rows["openings"],
    }


def boards_along(usual: Recipe, start: Square, index: int) -> Rows:
    """Return two boards for each usual length of one long chain, but for those that are skipped."""
    length, size = usual.proposals or 0, (usual.width, usual.height)
    result, layout = room_for(1, usual)
    long = usual._replace(proposals=LONG * length)
    layouts = []
    for chain in walk(long, start, index, result, layout[0], stride=length // 2):
        if 0 < chain.proposals <= (LONG - SKIPPED) * length:
            layouts.append(np.zeros(size[::-1], bool))
            layouts[-1][divmod(chain.sampler.squares[: usual.mines], chain.sampler.row_bits)] = True
    layouts, (x, y) = np.array(layouts), np.transpose([start] * len(layouts))
    facts = grade_packed(pack(layouts), Grid(*size), x, y, hardest=usual.hardest).facts
    grades = {name: facts[name] for name in facts.dtype.names}
    rows = make_rows(Grid(*size), pack(layouts), start_x=x, start_y=y, **grades)
    return rated(rows)


def close_look() -> Iterator[list[str]]:
    settings = load_settings(mines=170, start="15,8", method="walk", seed=3)
    usual = make_plan(settings).recipe
    ours = facts_of(draw(settings, usual, USUAL_CHAINS))
    chains = [
        facts_of(boards_along(usual._replace(seed=4), settings.starts[0], index))
        for index in range(LONG_CHAINS)
    ]
    # The boards of one chain are not independent, so each chain counts once, by its mean.
    theirs = {name: np.array([chain[name].mean() for chain in chains]) for name in ours}
    for name in ours:
        first, second = ours[name].mean(), theirs[name].mean()
        error = standard_error(ours[name], theirs[name])
        gap = f"{first - second:+.3f} ± {error:.3f}"
        yield [name, f"{first:.3f}", f"{second:.3f}", gap, f"{(first - second) / error:+.1f}"]


def enumerations() -> Iterator[list[str]]:
    free, boards = [y * 5 + x for y in range(4) for x in range(5) if x > 1 or y > 1], 50_000
    for mines, logic in (4, "both"), (4, "count"), (6, "both"), (6, "count"):
        flags = {"size": "5x4", "mines": mines, "logic": logic, "start": "0,0", "bbbv": "1-20"}
        settings = load_settings(**flags, method="walk", seed=1)
        layouts = np.array([np.isin(range(20), chosen) for chosen in combinations(free, mines)])
        layouts, corner = layouts.reshape(-1, 4, 5), np.zeros(len(layouts), int)
        found = grade_packed(
            pack(layouts), Grid(5, 4), corner, corner, hardest=settings.logic.hardest
        )
        solvable = pack(layouts[found.facts["technique"] != Technique.GUESS])
        rows = draw(settings, make_plan(settings).recipe, boards)
        drawn = Counter(layout.tobytes() for layout in rows["mines"])
        counts = np.array([drawn[layout.tobytes()] for layout in solvable])
        chi_square = ((counts - counts.mean()) ** 2).sum() / counts.mean() / (len(counts) - 1)
        spread = (2 / len(counts)) ** 0.5
        reached = f"{np.count_nonzero(counts):,} of {len(counts):,}"
        yield [f"5x4, {mines}, {logic}", reached, f"{chi_square:.2f} (1 ± {spread:.2f} by chance)"]


if __name__ == "__main__":
    header = ["board", "layouts reached", "chi-square for each degree of freedom"]
    print_table("50,000 chains against full enumeration", header, enumerations())
    header = ["board", "proposals", "moved", "held against", "mean 3BV", "techniques, %"]
    header += ["tiers, %", "mean stalls", "squares"]
    print_table("The walk : its reference", header, comparisons())
    header = ["mean", f"{USUAL_CHAINS:,} chains", f"along {LONG_CHAINS:,} long ones"]
    print_table("30x16, 170 mines", [*header, "difference", "in standard errors"], close_look())
