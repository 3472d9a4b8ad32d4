"""Other grids at 30x16, beside Tatham's Mines on expert; and a shape beside its rectangle."""

from collections.abc import Iterator
from pathlib import Path

from measure import generate, median_run, print_table
from peers import LEVELS, by_tatham

# An oval with a hole, and the mines that give it expert's density.
SHAPE = "\n".join(
    "".join(".#"[0.08 < (x / 15) ** 2 + (y / 8) ** 2 < 1] for x in (n - 14.5 for n in range(30)))
    for y in (n - 7.5 for n in range(16))
)
SHAPES_MINES = round(99 * SHAPE.count("#") / 480)


def _rows(folder: Path) -> Iterator[list[str]]:
    bank, shape = folder / "bank.parquet", folder / "shape.txt"
    shape.write_text(SHAPE)
    tatham = by_tatham(next(level for level in LEVELS if level.name == "expert")).rate
    yield ["Tatham's Mines, expert", f"{tatham:,.0f}", "1", "", ""]
    for name, flags in {
        "squares, 99 mines": "expert --per-start 1000",
        f"a shape, {SHAPES_MINES}": f"--shape {shape} --mines {SHAPES_MINES} --per-start 500",
        "wrapped squares, 99": "expert --wrap --per-start 1000",
        "hexagons, 85": "expert --grid hex --mines 85 --per-start 1000",
        "triangles, 99": "expert --grid triangle --per-start 100",
    }.items():
        generate(f"{flags} --start 5,5 --per-start 1", bank)  # fills the kernel cache
        done = median_run(generate(f"{flags} --workers 1", bank) for _ in range(3))
        rate, each = (
            done.json["boards"] / done.cpu_seconds,
            done.cpu_seconds / done.json["candidates"],
        )
        figures = f"{rate / tatham:.3g}", f"{done.json['acceptance']:.1%}", f"{each * 1e6:.2f}"
        yield [name, f"{rate:,.0f}", *figures]


def grids(folder: Path) -> None:
    header = ["grid", "boards per CPU s", "ratio", "kept", "µs a candidate"]
    print_table("Other grids, as whole processes", header, _rows(folder))
