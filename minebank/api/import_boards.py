"""Make a bank of boards from elsewhere. The solver loads once they have all been read."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebank.api.arguments import (
    PathLike,
    Progress,
    ReadAs,
    Sources,
    bank_out,
    listed,
    parsed_boards,
)
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, grid_field
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.formats.choices import parse_choices
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.stated_grid import GridKind, Shape
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.metadata import IMPORTED
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.rule import Kind, check_file, check_not_an_input, kind_of
from minebank.pipeline.settings.grids import grid_files
from minebank.pipeline.settings.parse import parse_logic, parse_size

if TYPE_CHECKING:
    from minebank.pipeline.bank.importing import LeftOut

_SIZES_LISTED = 20


@dataclass(frozen=True, kw_only=True)
class ImportResult:
    """What `import_boards` did. If it kept no board, `out` and `logic` are None."""

    boards: int
    read: int
    out: str | None
    logic: str | None
    starts_chosen: int
    left_out: tuple["LeftOut", ...]
    size: tuple[int, int]
    grid: Grid | None = None  # unless it is plain

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank import --json` prints."""
        fields = {key: value for key, value in vars(self).items() if key != "grid"}
        fields |= {"left_out": list(map(asdict, self.left_out)), "size": list(self.size)}
        return fields | grid_field(self.grid)


def import_boards(
    sources: Sources,
    *,
    out: PathLike,
    start: Square | str | None = None,
    size: tuple[int, int] | None = None,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
    logic: str | None = None,
    rated: bool = False,
    force: bool = False,
    read_as: ReadAs = None,
    bank: PathLike | None = None,
    progress: Progress | None = None,
) -> ImportResult:
    """Write a bank of the boards that need no guess, as `minebank import` does.

    The result says why each of the others was left out. If all were, nothing is written.
    A `rated` bank, of format 2, also stores each board's tier, patterns, par and rating.
    `grid`, `wrap` and `shape` are for files that do not state their grid. A bank has one grid.
    """
    named = listed(sources)
    path = bank_out(out)
    allowed = parse_logic(logic or "count")
    asked = None if size is None else parse_size(size)
    # A rerun finds its own bank in the folder that it reads, and replaces it if no board is lost.
    earlier = set() if force else _imported_ids(path)
    inputs: list[object] = [one for one in named if not (earlier and _is_folder(one))]
    inputs += grid_files({"grid": grid, "shape": shape})
    check_file(
        path, Kind.BANK, inputs=[*inputs, bank or builtin_path(), builtin_path()], force=force
    )

    choices = parse_choices(read_as, bank, grid=grid, wrap=wrap, shape=shape)
    found = list(parsed_boards(named, choices))
    size = _one_size(found, asked)
    square = None if start is None else parse_start(start, *size)
    from minebank.pipeline.bank.importing import select_boards, write_imported

    boards = [(one.origin, one.board) for one in found]
    selection = select_boards(boards, size, square, allowed, progress)
    if earlier and earlier - {row["id"].item().decode() for row in selection.kept}:
        check_not_an_input(path, named)
    metadata = write_imported(path, selection, rated) if selection.kept else None
    return ImportResult(
        boards=len(selection.kept),
        read=len(found),
        out=str(path) if metadata else None,
        logic=str(metadata.logic) if metadata else None,
        starts_chosen=selection.starts_chosen,
        left_out=tuple(selection.left_out),
        size=size,
        grid=None if selection.grid.plain else selection.grid,
    )


def _imported_ids(path: Path) -> set[str]:
    """Return the ids in a bank that an import wrote, and none for any other file."""
    if kind_of(path) is Kind.BANK:
        with suppress(BadInputError), BankFile(path) as bank:
            if bank.metadata.method == IMPORTED and not bank.rewritten:
                return {one.decode() for rows in bank.batches() for one in rows["id"]}
    return set()


def _is_folder(source: object) -> bool:
    # Unlike Path's, this answers False for an ID that is too long to be a file's name.
    return isinstance(source, str | os.PathLike) and os.path.isdir(user_path(source))  # noqa: PTH112


def _one_size(found: Sequence[ParsedBoard], asked: tuple[int, int] | None) -> tuple[int, int]:
    if not found:
        raise BadInputError("there is no board to import; name at least one")
    sizes = Counter((one.board.width, one.board.height) for one in found).most_common()
    commonest = sizes[0][0]
    if asked in dict(sizes) or (asked is None and len(sizes) == 1):
        return asked or commonest
    counts = ", ".join(f"{count:,} of {w}x{h}" for (w, h), count in sizes[:_SIZES_LISTED])
    fault = "no board is {}x{}".format(*asked) if asked else "a bank holds one size"
    example = option("size", "{}x{}".format(*commonest))
    raise BadInputError(f"{fault}, and these are {counts}; choose one, as in {example}")
