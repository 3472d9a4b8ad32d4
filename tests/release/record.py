"""Pin the installed minebank: write its files, its surface and its seeds' boards under data/."""

import json
import shutil
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import minebank

from .driving import DATA, metadata_of, observe, playing, run
from .seeds import CASES, GRID_LEVEL, LEVELS
from .surface import PARTS
from .web import INTERFACES, VISITS, progress

BANKS = {
    "uniform": "easy --start 0,0 --start 4,4 --start 7,2 --per-start 20",
    "walk": "--size 9x9 --mines 24 --start 0,0 --start 4,4 --per-start 4 --method walk",
    "cut-short": "--size 16x16 --mines 66 --start 0,0 --start 8,8 --per-start 2-100000 "
    "--method uniform --max-seconds 0.1 --workers 1",
}
RATED_BANKS = {
    "rated": "--size 9x9 --mines 15 --start 0,0 --start 4,4 --per-start 30 --rated",
    "lessons": "--size 9x9 --mines 14 --start 4,4 --per-start 4 --teaches 1-2-1 --stalls 1-3",
    "rated-walk": "--size 9x9 --mines 22 --start 4,4 --per-start 3 --method walk --tier 3-4 "
    "--rating 30-70.5",
}
GRID_BANKS = {
    "hex": "--grid hex --size 8x8 --mines 12 --start 0,0 --start 4,4 --per-start 6",
    "hex-rated": "--grid hex --wrap --size 8x8 --mines 16 --start 4,4 --per-start 4 --tier 2-3",
    "shape": "--shape ring.txt --mines 7 --start 1,1 --per-start 4 --opened 10-60",
    "drawn": "--grid bricks.toml --size 8x8 --mines 14 --start 4,4 --per-start 3 --method walk",
}
RING = ".######.\n########\n########\n###..###\n########\n########\n.######.\n"
BRICKS = """\
repeat = [2, 2]
rows = [
  [ [[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [0, 1]] ],
  [ [[1, 1], [2, 1], [3, 1], [3, 2], [2, 2], [1, 2]] ],
]
"""
# Two mine counts, and techniques from single to count.
IMPORTED = [
    "9x9:2,2,ue88000200d88c00008000",
    "9x9:3,6,u040401141700200100130",
    "9x9:3,5,u101014084860000501440",
    "9x9:0,3,m60377baf7cf46316c7e40",
]
_FEW = "uniform.parquet --per-start 1 --seed 1"
EXPORTS = {
    "split": "uniform.parquet --per-start 2 --seed 1 --format json --split start",
    "pack.json": _FEW,
    "compact.json": f"{_FEW} --compact",
    "pack.jsonl": _FEW,
    "pack.csv": _FEW,
    "pack.sqlite": _FEW,
    **{f"{name}.txt": f"{_FEW} --format {name}" for name in ("text", "tatham", "url")},
    **{name: f"{_FEW} --format {name}" for name in ("mbf", "mine")},
}
RATED_EXPORTS = {
    f"rated.{suffix}": "rated.parquet --limit 3 --seed 1" for suffix in ("json", "csv", "sqlite")
}
GRID_EXPORTS = {
    **{f"drawn.{suffix}": "drawn.parquet --seed 1" for suffix in ("json", "csv", "sqlite")},
    "shape.txt": "shape.parquet --limit 3 --seed 1 --format text",
    "svg": "hex.parquet --limit 3 --seed 1 --format svg",
}
# So few layouts exist that the second night meets some of the first's.
NIGHTLY = 'size = "5x5"\nmines = 3\nstart = [[0, 0], [2, 0]]\nper_start = 25\n'
RATED_LEVEL = 'size = "7x7"\nmines = 8\nstart = [[3, 3]]\nper_start = 12\ntier = "1-2"\n'
BASE_SEED = 2**100 + 12
PLAN = """\
name = "Season 1"
seed = 2031
size = "7x7"

[[chapter]]
name = "First clicks"
levels = 2
size = "6x6"
mines = 5
teaches = "single"
taught_only = true
max_opened = "70%"

[[chapter]]
name = "Walls"
levels = 1
mines = 8
teaches = "1-2"
max_before_stall = "70%"

[[chapter]]
name = "Meadow"
levels = 3
mines = "8-10"
offers = "1-1"
rating = "27-35"
seed = 5
"""
# The weekdays have few layouts, so they are dealt from decks. Each Sunday draws its own.
WEEK = 'size = "6x6"\nmines = "5-6"\n\n[sunday]\nsize = "16x16"\nmines = 40\ntier = "2-3"\n'
GRID_PLAN = """\
seed = 2032
climb = "24-32"
mines = 8

[[chapter]]
levels = 2
shape = "ring.txt"

[[chapter]]
levels = 2
grid = "hex"
size = "7x7"

[[replace]]
level = 4
shift = -1
"""
# Each of these folders has a marker of the files that minebank wrote there.
FOLDERS = {
    "campaign": "campaign plan.toml",
    "paced": "campaign plan.toml --pace pace.toml --compact",
    "calendar": "daily week.toml --from 2021-03-06 --days 2 --seed 12",
    "mended": "campaign grid-plan.toml",
    "booklet": "puzzles --size 5x5 --count 2 --tier 1-2 --svg --seed 1",
}


def write_files():
    """Fill the current folder."""
    write_banks()
    write_nights()
    write_packs()
    write_games()
    run("tune --size 9x9 --start 4,4 --per-start 10 --target-3bv 20 --seed 1 --save tuned.toml")
    run(
        "tune --size 9x9 --start 4,4 --per-start 5 --tier 2 --target-par 6 --seed 1 --save par.toml"
    )
    with playing(".") as ask:
        ask("PUT", "/api/settings", {"level": "normal", "logic": "simple", "max_wait": 2.5})


def write_banks():
    Path("ring.txt").write_text(RING)
    Path("bricks.toml").write_text(BRICKS)
    for name, flags in (BANKS | RATED_BANKS | GRID_BANKS).items():
        run(f"generate {flags} --seed 1 --out {name}.parquet")
    assert "cutoff" in metadata_of("cut-short.parquet")["starts"]
    run(f"import {' '.join(IMPORTED)} --out imported.parquet")
    run(f"import {' '.join(IMPORTED)} --rated --out imported-rated.parquet")
    run("export uniform.parquet --limit 9 --rated --seed 1 --out exported.parquet")
    for name, flags in (EXPORTS | RATED_EXPORTS | GRID_EXPORTS).items():
        run(f"export {flags} --out exports/{name}")


def write_nights():
    Path("nightly.toml").write_text(NIGHTLY)
    Path("rated.toml").write_text(RATED_LEVEL)
    for name in ("site", "hexes"):
        Path(f".{name}.minebank").mkdir()
        Path(f".{name}.minebank/seed").write_text(f"{BASE_SEED}\n")
    for date in ("2031-03-01", "2031-03-02"):
        run(f"nightly nightly.toml --dir site --date {date} --export csv")
    assert metadata_of("site/current.parquet")["skipped"]
    for level in ("nightly", "rated"):
        Path(".levels.minebank/levels", level).mkdir(parents=True)
        Path(".levels.minebank/levels", level, "seed").write_text(f"{BASE_SEED + len(level)}\n")
    run(f"{LEVELS} --date 2031-03-01")
    run(f"{GRID_LEVEL} --date 2031-03-01")
    for name in ("site", "levels", "hexes"):
        for spare in Path(f".{name}.minebank").rglob("spare"):
            spare.unlink()  # random bytes, which each run writes again
        Path(f".{name}.minebank").rename(f"{name}-private")


def write_packs():
    with minebank.open_bank("uniform.parquet") as bank:
        times = [f"{b.id},{'AB'[n % 2]},{b.bbbv + n % 7}\n" for n, b in enumerate(bank)]
    Path("times.csv").write_text("".join(["id,player,seconds\n", *times]))
    run("calibrate times.csv --bank uniform.parquet --out pace.toml")
    Path("plan.toml").write_text(PLAN)
    Path("grid-plan.toml").write_text(GRID_PLAN)
    Path("week.toml").write_text(WEEK)
    Path("default-plan.toml").write_text(run("campaign --print-plan"))
    Path("default-week.toml").write_text(run("daily --print-plan"))
    for folder, line in FOLDERS.items():
        run(f"{line} --out {folder}")


def write_games():
    """Save a game that is lost, and results from which `feedback` can judge the campaign."""
    with minebank.open_bank("hex.parquet") as bank:
        game = minebank.Game(bank.pick(seed=1), rules="classic")
    for _ in range(4):
        game.hint()
    hidden = [(x, y) for x, y in game.board.mines if game.rows[y][x] == "#"]
    game.toggle_flag(hidden[0])
    game.undo()
    game.reveal(hidden[0])
    Path("game.json").write_text(json.dumps(game.save()))
    attempts = [
        f"{level},P{player},{level + 3 + player * level % 5},{'won' if player % 7 else 'lost'}\n"
        for player in range(40)
        for level in range(1, 7)
    ]
    Path("results.csv").write_text("".join(["level,player,seconds,result\n", *attempts]))


def main():
    """Write each part that the release's folder lacks. A part that is there never changes."""
    release = DATA.resolve() / minebank.__version__
    print(f"Recording {Path(minebank.__file__).parent} in {release}")
    if not (release / "files").exists():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_files()
            shutil.copytree(folder, release / "files")
    visits = {visit: partial(progress, visit) for visit in VISITS}
    parts = {"seeds": CASES, "surface": PARTS, "interfaces": INTERFACES, "progress": visits}
    for part, functions in parts.items():
        if not (release / f"{part}.json").exists():
            found = {name: observe(release, function) for name, function in functions.items()}
            assert all(found.values()), found
            (release / f"{part}.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
