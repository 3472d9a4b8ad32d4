"""Hold the walk against enumeration, exact rejection, and chains ten times as long."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from measure import print_table

from minebank.engine.board import Technique
from minebank.engine.packing import pack, unpack
from minebank.engine.player import solve_many
from minebank.engine.sampling.acceptance import room_for
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.walk import walk
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.generation import loop
from minebank.pipeline.generation.plan import make_plan
from minebank.pipeline.generation.workers import workers_for
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Settings

# Settings, the boards to draw, and what to hold the walk against.
CASES = [
    ({"size": "9x9", "mines": 25, "start": "4,4"}, 4000, "exact"),
    ({"size": "16x16", "mines": 60, "logic": "simple", "start": "7,7"}, 4000, "exact"),
    ({"mines": 99, "start": "0,0"}, 12000, "exact"),
    ({"mines": 120}, 4000, "exact"),
    ({"needs": "search"}, 4000, "exact"),
    ({"logic": "count", "needs": "count"}, 4000, "exact"),
    ({"bbbv": "220-240"}, 4000, "exact"),
    ({"mines": 170}, 3000, "longer"),
    ({"mines": 200}, 2000, "longer"),
    ({"mines": 150, "logic": "simple"}, 3000, "longer"),
    ({"bbbv": "260-280"}, 2000, "longer"),
    ({"size": "30x30", "mines": 240}, 1000, "longer"),
    ({"size": "64x64", "mines": 819}, 100, "longer"),
]


def draw(settings: Settings, recipe: Recipe, boards: int) -> Rows:
    """Return independent boards, repeats and all."""
    with workers_for(settings) as workers:
        return loop.draw(recipe, settings.starts[:1], boards, 10**15, workers)[0]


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


def comparisons() -> Iterator[list[str]]:
    for flags, boards, against in CASES:
        settings = load_settings(**{"start": "15,8"} | flags, method="walk", seed=1)
        recipe = make_plan(settings).recipe
        length = 10 * (recipe.proposals or 0) if against == "longer" else None
        ours = draw(settings, recipe, boards)
        theirs = draw(settings, recipe._replace(seed=2, proposals=length), boards)
        error = (ours["bbbv"].var() / boards + theirs["bbbv"].var() / boards) ** 0.5
        mixes = (np.bincount(rows["technique"]) / boards for rows in (ours, theirs))
        names = {"logic": "logic", "needs": "needs", "bbbv": "3BV"}
        filters = [f"{name} {flags[key]}" for key, name in names.items() if key in flags]
        yield [
            ", ".join([settings.size_text, str(settings.mines), *filters]),
            f"{recipe.proposals:,}",
            f"{moved_share(settings, recipe):.0%}",
            f"{boards:,} {against}",
            f"{ours['bbbv'].mean():.1f} : {theirs['bbbv'].mean():.1f} ± {error:.1f}",
            " : ".join("/".join(f"{100 * share:.0f}" for share in mix) for mix in mixes),
            f"{square_score(ours, theirs, settings.size):.2f}",
        ]


def enumerations() -> Iterator[list[str]]:
    free, boards = [y * 5 + x for y in range(4) for x in range(5) if x > 1 or y > 1], 50_000
    for mines, logic in (4, "both"), (4, "count"), (6, "both"), (6, "count"):
        flags = {"size": "5x4", "mines": mines, "logic": logic, "start": "0,0", "bbbv": "1-20"}
        settings = load_settings(**flags, method="walk", seed=1)
        layouts = np.array([np.isin(range(20), chosen) for chosen in combinations(free, mines)])
        layouts, corner = layouts.reshape(-1, 4, 5), np.zeros(len(layouts), int)
        techniques = solve_many(layouts, corner, corner, settings.logic.hardest)["technique"]
        solvable = pack(layouts[techniques != Technique.GUESS])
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
    header = ["board", "proposals", "moved", "held against", "mean 3BV", "techniques, %", "squares"]
    print_table("The walk : its reference", header, comparisons())
