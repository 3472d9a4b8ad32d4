"""What seeds give. Each case runs in a folder that holds a release's files."""

import json
import re
from functools import partial

from pypdf import PdfReader

import minebank

from .driving import digest_of, read_json, run, run_json

# The solvers keep a board in a plane of 32x16, 32x32 or 64x64 squares.
PLANES = [
    "--size 30x16 --mines 99 --start 0,0 --start 15,8 --per-start 40",
    "--size 30x20 --mines 120 --start 29,19 --start 7,3 --per-start 15",
    "--size 40x34 --mines 275 --start 39,0 --start 20,17 --per-start 25",
]
WALK = "--size 16x16 --mines 70 --start 0,0 --start 8,8 --per-start 4 --method walk"
GENERATE = [
    *(f"{plane} --logic {to}" for plane in PLANES for to in ("simple", "pair", "both", "count")),
    "easy --per-start 3",
    "normal --per-start 1 --workers 1",
    "--size 4x4 --mines 3 --start 0,0 --start 3,3 --per-start 12",  # meets repeats
    "expert --start 15,8 --per-start 20 --3bv 150-165",
    "expert --start 15,8 --per-start 20 --needs search",
    "normal --start 3,3 --per-start 20 --needs pair-pair --3bv 50-70",
    "easy --start 3,3 --per-start 10 --logic count --needs count",
    "--size 16x16 --mines 90 --start 8,8 --per-start 3",  # auto chooses the walk
    WALK,
    f"{WALK} --logic simple",
    f"{WALK} --logic count",
    f"{WALK} --3bv 110-125",
    f"{WALK} --needs search",
]
DEAL = [
    {"start": (15, 8)},
    {"start": (0, 0), "settings": "easy", "logic": "simple"},
    {"start": (29, 19), "settings": "evil"},
    {"start": (4, 4), "size": (9, 9), "mines": 14, "logic": "count", "needs": "count"},
    {"start": (3, 3), "settings": "normal", "bbbv": (50, 60), "needs": "pair"},
    {"start": (8, 8), "size": (16, 16), "mines": 90},
    {"start": (0, 0), "settings": "easy", "max_wait": 0, "bank": "uniform.parquet"},
]
PICK = ["", "--start 4,4", "--3bv 10-20", "--start 0,0 --needs pair"]
BANK_PICK = [{"start": (4, 4)}, {"start": (0, 0), "bbbv": (10, 25), "needs": "pair"}]
EXPORT = [
    "uniform.parquet --limit 7",
    "uniform.parquet --per-start 2",
    "uniform.parquet --limit 6 --sort difficulty",
    "uniform.parquet --limit 6 --sort 3bv --3bv 10-20",
    "uniform.parquet --limit 4 --needs pair --exclude exports/pack.json",
    "walk.parquet imported.parquet --sort random",
    "uniform.parquet walk.parquet --limit 9 --sort difficulty",
]
PRINT = [
    "--count 3",
    "--size 5x5 --mines 5 --start C3 --count 2 --needs pair",
    "easy --count 2",
    "uniform.parquet --count 3",
]


def generated(flags):
    made = run_json(f"generate {flags} --seed 12 --out seeded.parquet")
    return f"{made['method']}, {digest_of('seeded.parquet')}"


def generated_by_api():
    options = {"starts": [(0, 0), (8, 8)], "per_start": 5, "needs": "pair", "seed": 12}
    minebank.generate("normal", out="seeded.parquet", **options).close()
    return digest_of("seeded.parquet")


def dealt(options):
    options = {"max_wait": 280, "bank": None} | options  # time enough to compile
    return [minebank.deal(**options, seed=seed).board.id for seed in (1, 2)]


def picked(flags):
    lines = [run(f"pick uniform.parquet {flags} --seed {seed}") for seed in (1, 2, 3)]
    return [json.loads(line)["id"] for line in lines]


def picked_by_api(options):
    with minebank.open_bank("uniform.parquet") as bank:
        served = set()
        return [bank.pick(**options, seed=1, served=served).id for _ in range(3)]


def exported(flags):
    run(f"export {flags} --seed 12 --out seeded.json")
    return [board["id"] for board in read_json("seeded.json")]


def printed(flags):
    """Return each map's hazards, as the host's key lists them."""
    run(f"print {flags} --seed 12 --out kit")
    text = " ".join(page.extract_text() for page in PdfReader("kit/host-key.pdf").pages)
    return [" ".join(found.split()) for found in re.findall(r"Hazards \(H\):([^.]+)\.", text)]


def tuned():
    run("generate tuned.toml --out seeded.parquet")
    return digest_of("seeded.parquet")


def third_night():
    run("nightly nightly.toml --dir site --date 2031-03-03 --export csv")
    return digest_of("site/current.parquet")


CASES = {
    **{f"generate {flags}": partial(generated, flags) for flags in GENERATE},
    "generate()": generated_by_api,
    "generate tuned.toml": tuned,
    **{f"deal({options})": partial(dealt, options) for options in DEAL},
    **{f"pick {flags}".strip(): partial(picked, flags) for flags in PICK},
    **{f"Bank.pick({options})": partial(picked_by_api, options) for options in BANK_PICK},
    **{f"export {flags}": partial(exported, flags) for flags in EXPORT},
    **{f"print {flags}": partial(printed, f"{flags} --as-drawn") for flags in PRINT},
    "nightly, a third night": third_night,
}
