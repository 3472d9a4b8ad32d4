"""Small plans, and making a campaign in the current folder."""

import json
from pathlib import Path

import numpy as np

import minebank

CALM = '[[chapter]]\nname = "Calm"\nlevels = 6\nsize = "7x7"\nmines = "7-9"\ntier = 1\n'
WALLS = '[[chapter]]\nname = "Walls"\nlevels = 10\nsize = "9x9"\nmines = "10-14"\ntier = 2\n'
EXPERT = '[[chapter]]\nname = "Expert"\nlevels = 3\n'


def make(plan, out="out", **options):
    Path("plan.toml").write_text(plan, encoding="utf-8")
    made = minebank.campaign("plan.toml", out=out, **{"seed": 1, "workers": 1} | options)
    return made, json.loads(made.file.read_text())


def layout_of(level):
    layout = np.zeros((level["height"], level["width"]), bool)
    layout[tuple(np.array(level["mines"]).T[::-1])] = True
    return layout


def alike(one, other):
    one, other = layout_of(one), layout_of(other)
    copies = [np.rot90(side, turns) for side in (other, other.T) for turns in range(4)]
    return any(
        copy.shape == one.shape and 4 * (one & ~copy).sum() <= one.sum() == copy.sum()
        for copy in copies
    )
