"""Pin the installed minebank: write its files, its surface and its seeds' boards under data/."""

import json
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import minebank

from .driving import DATA, PRIVATE, metadata_of, playing, run, unpack
from .seeds import CASES
from .surface import PARTS

BANKS = {
    "uniform": "easy --start 0,0 --start 4,4 --start 7,2 --per-start 20",
    "walk": "--size 9x9 --mines 24 --start 0,0 --start 4,4 --per-start 4 --method walk",
    "cut-short": "--size 16x16 --mines 66 --start 0,0 --start 8,8 --per-start 2-100000 "
    "--method uniform --max-seconds 0.1 --workers 1",
}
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
# So few layouts exist that the second night meets some of the first's.
NIGHTLY = 'size = "5x5"\nmines = 3\nstart = [[0, 0], [2, 0]]\nper_start = 25\n'
BASE_SEED = 2**100 + 12


def write_files():
    """Fill the current folder."""
    for name, flags in BANKS.items():
        run(f"generate {flags} --seed 1 --out {name}.parquet")
    assert "cutoff" in metadata_of("cut-short.parquet")["starts"]
    run(f"import {' '.join(IMPORTED)} --out imported.parquet")
    for name, flags in EXPORTS.items():
        run(f"export {flags} --out exports/{name}")
    run("tune --size 9x9 --start 4,4 --per-start 10 --target-3bv 20 --seed 1 --save tuned.toml")
    with playing(".") as ask:
        ask("PUT", "/api/settings", {"level": "normal", "logic": "simple", "max_wait": 2.5})

    Path("nightly.toml").write_text(NIGHTLY)
    Path(PRIVATE).mkdir()
    Path(PRIVATE, "seed").write_text(f"{BASE_SEED}\n")
    for date in ("2031-03-01", "2031-03-02"):
        run(f"nightly nightly.toml --dir site --date {date} --export csv")
    assert metadata_of("site/current.parquet")["skipped"]
    Path(PRIVATE, "spare").unlink()  # random bytes, which each run writes again
    Path(PRIVATE).rename("site-private")


def observe(release, functions):
    """Call each function in a fresh copy of the release's files."""
    found = {}
    for name, function in functions.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            unpack(release, Path(folder))
            found[name] = function()
        assert found[name], name
    return found


def main():
    release = DATA.resolve() / minebank.__version__
    if release.exists():
        sys.exit(f"{release} exists, and a release's record never changes.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_files()
        shutil.copytree(folder, release / "files")
    for name, functions in {"seeds": CASES, "surface": PARTS}.items():
        found = observe(release, functions)
        (release / f"{name}.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
