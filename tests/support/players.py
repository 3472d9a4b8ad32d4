"""Simulated players of a campaign. None follows feedback's model, or shares code with it.

Each crowd yields rows of (level, player, seconds, result, hints), for levels as levels.json has
them. `off` holds the points by which each level truly plays harder than its rating.
"""

import math
from collections import Counter
from itertools import count

import numpy as np

TIERS = {"1-1": 2, "1-2": 2, "1-2-1": 2, "1-2-2-1": 2, "1-1r": 3, "1-2r": 3, "hole": 3}
TIERS |= {"triangle": 4, "three": 4, "chain": 5, "count": 5}


def thinkers(levels, off, rng, player):
    """Play stall by stall, with an error rate for each pattern, and learn each pattern by use.

    They ask for a hint when a stall drags on, and retry a lost board, hurrying through what they
    have seen. The weak leave sooner.
    """
    skill, met = rng.normal(), Counter()
    hand, head = rng.gamma(9, 0.25), math.exp(0.9 - 0.35 * skill)
    for level, points in zip(levels, off, strict=True):
        scale, offered = 2 ** (points / 10), level["patterns"]
        stalls = [*offered] and rng.choice([*Counter(offered).elements()], level["stalls"])
        thought = (2 ** (level["rating"] / 10) - 1 - level["par_seconds"]) / max(len(stalls), 1)
        seen = 0
        for _ in range(6):
            stretch = hand * scale * (1 + level["par_seconds"]) / (len(stalls) + 1)
            seconds, hints, result = stretch * rng.gamma(12, 1 / 12), 0, "won"
            if rng.random() < 0.002 * scale * level["par_seconds"]:  # a slip of the finger
                seconds, result = seconds * rng.random(), "lost"
            for number, pattern in enumerate(stalls if result == "won" else []):
                known, green = number < seen, 1 + 0.6 * 0.85 ** met[pattern]
                pause = rng.exponential(thought * head * scale * green) * (0.2 if known else 1)
                hints += pause > 45
                seconds += pause + stretch * rng.gamma(6, 1 / 6) * (0.7 if known else 1)
                risk = 0.006 * TIERS[pattern] ** 1.5 * head * scale * green
                met[pattern] += 1
                if not known and pause <= 45 and rng.random() < risk:
                    seen, result = number + 1, "lost"
                    break
            yield level["level"], player, seconds, result, int(hints)
            if result == "won":
                break
        if rng.random() < 0.012 / (1 + math.exp(2 * skill)):
            return


def commuters(levels, off, rng, player):
    """Play in a game that forgives, so that hardly any lose. Skill and times have long tails.

    They quit when their patience runs out, which is logged with no time, and then skip the level.
    They get faster for a while, and replay boards that they liked.
    """
    slow, patience = 1.2 + 2 * rng.pareto(2.5), rng.lognormal(6.2, 0.6)
    steep = rng.uniform(0.8, 1.1)
    for played, (level, points) in enumerate(zip(levels, off, strict=True)):
        effort = 10 * (2 ** ((level["rating"] + points) / 10) / 10) ** steep
        seconds = 3 + effort * slow * (1 + 0.7 * math.exp(-played / 25))
        seconds *= math.exp(0.3 * rng.standard_t(3))
        if seconds > patience or rng.random() < 0.01:
            yield level["level"], player, None, "quit", None
            if rng.random() < 0.12:
                return
        elif rng.random() < 0.002:
            yield level["level"], player, None, "lost", None
        else:
            pause = 60 * rng.pareto(1.2) * (rng.random() < 0.08)
            yield level["level"], player, min(seconds + pause, 9e4), "won", None
            for _ in range(rng.integers(1, 8) * (rng.random() < 0.04)):
                yield level["level"], player, seconds * rng.uniform(0.3, 0.5), "won", None
        if rng.random() < 0.002 * slow:
            return


def racers(levels, off, rng, player):
    """Rush, lose often, and retry at once from memory. Each loss in a row brings rage nearer.

    A game is won if the player's form that day beats the board. Losses are logged with no time.
    """
    ability = rng.uniform(45, 85)
    for played, (level, points) in enumerate(zip(levels, off, strict=True)):
        felt, suits = level["rating"] + points, rng.normal(0, 6)
        for tried in count():
            if ability + 0.08 * played + 5 * tried + suits + rng.normal(0, 22) > felt:
                usual = 2 ** (felt / 10) * (100 / ability) * 0.8 ** min(tried, 4)
                yield level["level"], player, usual * (0.4 + rng.weibull(1.5)), "won", None
                break
            if rng.random() < 0.01 * tried**2:
                yield level["level"], player, None, "quit", None
                if rng.random() < 0.5:
                    return
                break
            yield level["level"], player, None, "lost", None


def survivors(levels, off, rng, player):
    """Risk a fatal slip with each bit of effort, in a game that logs 60 seconds for everything.

    So only wins and losses tell. They try a board up to five times, and may leave if all fail.
    """
    care = 0.5 + rng.gamma(2, 0.5)
    for played, (level, points) in enumerate(zip(levels, off, strict=True)):
        slips = 2 ** ((level["rating"] + points - 35) / 10) / care / (1 + played / 30)
        for tried in range(5):
            won = not rng.poisson(slips * 0.85**tried)
            yield level["level"], player, 60, "won" if won else "lost", None
            if won:
                break
        if rng.random() < (0.001 if won else 0.05):
            return


def idlers(levels, off, rng, player):
    """Race, in a game whose clock runs while it is closed. Its times tell nothing."""
    for level, _, _, result, _ in racers(levels, off, rng, player):
        yield level, player, rng.lognormal(5, 1), result, None


CROWDS = (thinkers, commuters, racers, survivors, idlers)


def season(crowd, levels, seed, planted=0, attempts=100, scatter=2.0, points=12):
    """Return about `attempts` rows for each level, and the truth: `off`, and the levels planted."""
    rng = np.random.default_rng(seed)
    off = rng.normal(0, scatter, len(levels))
    chosen = rng.choice(len(levels), planted, replace=False)
    off[chosen] = points
    rows = []
    for player in count():
        rows += crowd(levels, off.tolist(), rng, f"p{player}")
        if len(rows) >= attempts * len(levels):
            return rows, off, {levels[at]["level"] for at in chosen}


def write_results(path, rows, key="level"):
    lines = [
        f"{level},{player},{'' if seconds is None else f'{seconds:.2f}'},{result},"
        f"{'' if hints is None else hints}\n"
        for level, player, seconds, result, hints in rows
    ]
    path.write_text("".join([f"{key},player,seconds,result,hints\n", *lines]))
    return path
