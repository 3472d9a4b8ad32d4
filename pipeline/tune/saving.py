"""A tuned setting as a commented settings file."""

import json
from pathlib import Path
from typing import Any

from minebank.engine.board import Logic
from minebank.pipeline.number_text import METHODS, counted, duration, percent
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.tune.request import Request
from minebank.pipeline.tune.table import grid_of
from minebank.pipeline.tune.target import AIMS, target_of
from minebank.pipeline.version import VERSION

_COMMENTS = {
    "size": "across, then down",
    "grid": "square, hex, triangle or a tiling",
    "wrap": "opposite edges are joined",
    "shape": "each . is a gap",
    "logic": "what a board may need: simple, pair, both or count",
    "per_start": "boards for each start square",
    "start": "only these start squares, as [x, y] from the top-left",
    **{each.key: f"only boards {each.keeps}" for each in FILTERS.values()},
    "method": "uniform is exact; walk reaches dense and rare boards",
    "seed": "the same seed gives the same boards; leave it out for new ones",
}


def save_best(path: Path, request: Request, result: dict[str, Any]) -> None:
    best = result["best"]
    settings = request.settings_for(best["mines"], Logic(best["logic"]))
    table = settings.as_table() | ({} if settings.seed is None else {"seed": settings.seed})
    lines = [f"# {line}" for line in _measured(result)] + [""]
    for key, value in table.items():
        line = f"{key} = {_toml(value)}"
        lines.append(f"{line:<20} # {_COMMENTS[key]}" if key in _COMMENTS else line)
    with write_whole(path) as file:
        file.write("".join(f"{line}\n" for line in lines).encode())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, str) and "\n" in value:  # a shape, which stays a drawing
        return f'"""\n{value}"""'
    return json.dumps(value)  # JSON's strings, numbers and lists are TOML's too


def _measured(result: dict[str, Any]) -> list[str]:
    best, target = result["best"], target_of(result)
    mix = ", ".join(f"{name} {percent(n)}" for name, n in best["techniques"].items() if n)
    tiers = ", ".join(f"{percent(n)} tier {tier}" for tier, n in best["tiers"].items() if n)
    bank = counted(result["bank_boards"], "board")
    return [
        f"Settings for minebank generate, measured by minebank tune {VERSION}.",
        *(
            f"{aim.name[0].upper()}{aim.name[1:]}: mean {best[f'{aim.key}_mean']:.1f}{aim.unit}, "
            f"sd {best[f'{aim.key}_sd']:.1f}"
            + (f"; the target was {target}" if target and target.aim == aim else "")
            for aim in AIMS
        ),
        *["On this grid, par and rating are extrapolated"] * (not grid_of(result).plain),
        f"Tiers: {tiers}; {best['stalls_mean']:.1f} stalls a board",
        f"Techniques: {mix}; {best['hard_rounds_mean']:.1f} hard rounds a board",
        f"Acceptance: {'under ' * best['upper_bound']}{percent(best['acceptance'])}",
        f"Method: {METHODS[best['method']]}",
        f"Note: {best['note']}"
        if best["note"]
        else f"Time: about {duration(best['seconds'])} to find {bank}",
    ]
