"""The JavaScript package in Node, beside Tatham's Mines in the same run."""

import gzip
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import print_table, run
from peers import LEVELS, by_tatham

import minebank

PACKAGE = Path(minebank.__file__).with_name("web") / "package"

# One call for each board, from clicks all over it. The first boards are checked against Python's.
_SCRIPT = """
const [address, options, count] = JSON.parse(process.argv[1]);
const minebank = await (await import(address)).load();
const [width, height] = options.size, ids = [];
let board;
for (let seed = 0; seed < count; seed++) {
  board = minebank.deal([seed % width, Math.floor(seed / width) % height], { ...options, seed });
  if (seed < 3) ids.push(board.id);
}
const game = new minebank.Game(board);
while (game.hint());
console.log(JSON.stringify({ ids, state: game.state, memory: minebank.memoryBytes }));
"""
_DEALS = {"expert": 100_000, "evil": 4000, "30x16, 170": 400}


def _rows() -> Iterator[list[object]]:
    for level in LEVELS:
        if count := _DEALS.get(level.name):
            options = {"size": (level.width, level.height), "mines": level.mines}
            given = json.dumps([(PACKAGE / "index.js").as_uri(), options, count])
            runs = [run("node", "--input-type=module", "-e", _SCRIPT, given) for _ in range(3)]
            ids = [minebank.deal((seed, 0), **options, seed=seed).board.id for seed in range(3)]
            assert (runs[0].json["ids"], runs[0].json["state"]) == (ids, "won")
            rate, peer = count / median(one.cpu_seconds for one in runs), by_tatham(level).rate
            memory = runs[0].json["memory"] / 1e6
            yield [
                level.name,
                f"{rate:,.0f}",
                f"{peer:,.0f}",
                f"{rate / peer:.1f}",
                f"{memory:.1f}",
            ]


def webassembly(folder: Path) -> None:
    header = ["board", "Node, boards per CPU s", "Tatham's Mines", "ratio", "module memory, MB"]
    print_table("WebAssembly, as a whole process", header, _rows())
    package = minebank.write_site(out=folder / "site").package
    archive = Path(shutil.make_archive(str(folder / "package"), "gztar", package)).stat().st_size
    apart = sum(len(gzip.compress(file.read_bytes())) for file in package.iterdir())
    print(f"\nThe package is {archive:,} bytes gzipped as one archive, and {apart:,} file by file.")
