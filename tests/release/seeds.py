"""What seeds give. Each case runs in a folder that holds a release's files."""

import hashlib
import json
import re
from functools import partial

from pypdf import PdfReader

import minebank

from .driving import RATED, digest_of, read_json, run, run_json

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
    "normal --start 3,3 --per-start 5 --tier 3-4 --stalls 2-6",
    "normal --start 3,3 --per-start 5 --rating 50-55.5",
    "easy --start 3,3 --per-start 3 --teaches count",
    "expert --start 15,8 --per-start 3 --teaches triangle",
    f"{WALK} --tier 4",
    "easy --start 3,3 --per-start 5 --par 3-4 --opened 20-60",
    "--like 9x9:8,1,u044818004206900110040 --start 4,4 --per-start 3",
    "expert --grid hex --mines 85 --start 0,0 --start 15,8 --per-start 20",
    "expert --wrap --start 0,0 --per-start 20 --logic count",
    "--grid triangle --size 16x20 --mines 50 --start 8,8 --per-start 10",
    "--grid hex --wrap --size 10x10 --mines 35 --start 4,4 --per-start 3 --method walk",
    "--shape ring.txt --grid bricks.toml --mines 7 --per-start 1",
]
DEAL = [
    {"start": (15, 8)},
    {"start": (0, 0), "settings": "easy", "logic": "simple"},
    {"start": (29, 19), "settings": "evil"},
    {"start": (4, 4), "size": (9, 9), "mines": 14, "logic": "count", "needs": "count"},
    {"start": (3, 3), "settings": "normal", "bbbv": (50, 60), "needs": "pair"},
    {"start": (8, 8), "size": (16, 16), "mines": 90},
    {"start": (0, 0), "settings": "easy", "max_wait": 0, "bank": "uniform.parquet"},
    {"start": (3, 3), "settings": "easy", "tier": (2, 3), "stalls": 2, "rating": (25, 45.5)},
    {"start": (3, 3), "settings": "normal", "teaches": "1-2-1"},
    {"start": (3, 3), "settings": "easy", "grid": "hex", "tier": (2, 3)},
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
    "rated.parquet --limit 5 --sort rating --tier 2-4",
    "uniform.parquet --limit 3 --stalls 1-2 --rating 20-40",
    "campaign --limit 3",
]
PRINT = [
    "--count 3",
    "--size 5x5 --mines 5 --start C3 --count 2 --needs pair",
    "easy --count 2",
    "uniform.parquet --count 3",
]
# Each option of a filter, which every function that takes filters must still obey.
FILTERS = {
    "bbbv": (15, 25),
    "needs": ("pair", "pair"),
    "tier": (3, 4),
    "stalls": 2,
    "rating": (35, 42.5),
    "teaches": "1-2",
}
PACKS = [
    "campaign plan.toml --seed 12 --exclude campaign",
    "daily week.toml --from 2031-01-04 --days 2 --seed 13",
    "campaign grid-plan.toml --seed 12",
]
DEFAULT_PACKS = [
    "campaign tour --seed 12",
    "campaign default-plan.toml --seed 12",
    "daily default-week.toml --from 2031-01-06 --days 7 --seed 12",
]
PUZZLES = ["--count 5 --tier 1-5", "--count 2 --teaches 1-2-1 --size 8x6 --mines 11"]
LEVELS = "nightly nightly.toml rated.toml --dir levels --export json --compact --split start"
GRID_LEVEL = "nightly nightly.toml --grid hex --per-start 8 --dir hexes --export json"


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


def filtered(name):
    """Give one filter to each function that takes it."""
    only = {name: FILTERS[name], "seed": 12}
    level = {"size": (9, 9), "mines": 15, **only}
    with minebank.open_bank("rated.parquet") as bank:
        picked = bank.pick(**only).id
        listed = [board.id for board in bank.boards(**{name: FILTERS[name]})]
    with minebank.generate(out="seeded.parquet", starts=[(4, 4)], per_start=2, **level) as bank:
        made = [board.id for board in bank]
    minebank.export("rated.parquet", out="seeded.json", limit=2, **only)
    return {
        "pick": picked,
        "boards": " ".join(listed),
        "generate": made,
        "export": [board["id"] for board in read_json("seeded.json")],
        "deal": minebank.deal((4, 4), max_wait=280, bank=None, **level).board.id,
        "print_kit": minebank.print_kit(out="kit", count=1, **level).maps[0].board.id,
    }


def packed(line):
    run(f"{line} --out seeded")
    ids = [f"{board.id} {board.start}" for board in minebank.read_boards("seeded")]
    return f"{len(ids)} boards, {hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:16]}"


def puzzled(flags):
    return [one["url"] for one in run_json(f"puzzles {flags} --seed 12 --out seeded")["puzzles"]]


def rated_at_a_pace():
    boards = run_json("audit exports/pack.json --pace pace.toml")
    return [{fact: board[fact] for fact in RATED} for board in boards]


def second_night_of_levels(flags):
    run(f"{LEVELS} --date 2031-03-02 {flags}")
    return [digest_of(f"levels/{name}/current.parquet") for name in ("nightly", "rated")]


def tuned(file):
    run(f"generate {file} --out seeded.parquet")
    return digest_of("seeded.parquet")


def third_night():
    run("nightly nightly.toml --dir site --date 2031-03-03 --export csv")
    return digest_of("site/current.parquet")


def second_night_of_hexes():
    run(f"{GRID_LEVEL} --date 2031-03-02")
    return digest_of("hexes/current.parquet")


CASES = {
    **{f"generate {flags}": partial(generated, flags) for flags in GENERATE},
    "generate()": generated_by_api,
    **{f"generate {file}": partial(tuned, file) for file in ("tuned.toml", "par.toml")},
    **{f"deal({options})": partial(dealt, options) for options in DEAL},
    **{f"pick {flags}".strip(): partial(picked, flags) for flags in PICK},
    **{f"Bank.pick({options})": partial(picked_by_api, options) for options in BANK_PICK},
    **{f"export {flags}": partial(exported, flags) for flags in EXPORT},
    **{f"print {flags}": partial(printed, f"{flags} --as-drawn") for flags in PRINT},
    "nightly, a third night": third_night,
    "nightly, a second night of levels": partial(second_night_of_levels, ""),
    "nightly, levels with --seed": partial(second_night_of_levels, "--seed 12"),
    **{f"print {flags}, sorted": partial(printed, flags) for flags in PRINT[:2]},
    **{f"the filter {name}": partial(filtered, name) for name in FILTERS},
    **{line: partial(packed, line) for line in PACKS + DEFAULT_PACKS},
    **{f"puzzles {flags}": partial(puzzled, flags) for flags in PUZZLES},
    "nightly, a second night of hexagons": second_night_of_hexes,
    "audit --pace": rated_at_a_pace,
}
