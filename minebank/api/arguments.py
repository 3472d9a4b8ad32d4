"""Arguments that several functions share: boards to read, and paths to write."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.choices import NO_CHOICES, Choices, parse_choices
from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.stated_grid import GridKind, Shape
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.rule import check_file

PathLike: TypeAlias = str | os.PathLike[str]
Sources: TypeAlias = PathLike | Board | Iterable[PathLike | Board]
ReadAs: TypeAlias = str | Iterable[str] | None
Progress: TypeAlias = Callable[[int, int], None]  # how much is done, and of how much


def read_boards(
    sources: Sources,
    *,
    read_as: ReadAs = None,
    bank: PathLike | None = None,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
) -> Iterator[Board]:
    """Yield the boards of files, folders, banks, Tatham IDs and links, reading as it goes.

    `read_as` chooses where a file has two readings. `bank` is searched for 16-digit ids.
    `grid`, `wrap` and `shape` are for files that do not state their grid.
    """
    choices = parse_choices(read_as, bank, grid=grid, wrap=wrap, shape=shape)
    return (found.board for found in parsed_boards(listed(sources), choices))


def listed(sources: Sources) -> list[PathLike | Board]:
    """Return one source, or several, as a list."""
    if isinstance(sources, str | bytes) or not isinstance(sources, Iterable):
        return [sources]
    return list(sources)


def names_of(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """Return one path or preset, or several, as a list of texts."""
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fspath(path) for path in several]


def parsed_boards(
    sources: Iterable[PathLike | Board], choices: Choices = NO_CHOICES
) -> Iterator[ParsedBoard]:
    """Yield each board with its origin. A `Board` is named by its place among the sources."""
    from minebank.formats import reading  # all the readers, which most commands never need

    return reading.read_boards(sources, choices)


def bank_out(out: PathLike) -> Path:
    """Return the bank that `out` names, unless the name asks for something that a bank is not."""
    path = user_path(out)
    check_names_a_file(out)
    if out == "-":
        raise BadInputError(
            f"a bank cannot be printed; name a file, such as {option('out', 'bank.parquet')}"
        )
    if path.suffix != ".parquet" and _belongs_to_a_format(path.suffix.lower()):
        raise BadInputError(
            f"a bank is a Parquet file, so {out} would mislead; write "
            f"{option('out', path.with_suffix('.parquet'))}, and convert that with minebank export"
        )
    return path


def file_out(out: PathLike, like: str, inputs: list[object], force: bool) -> Path:
    """Return the file that `out` names, if it may be written and is of the kind that `like` is."""
    path, suffix = user_path(out), Path(like).suffix
    check_names_a_file(out)
    if {".htm": ".html"}.get(path.suffix.lower(), path.suffix.lower()) != suffix:
        kind = suffix[1:].upper()
        raise BadInputError(f"the file is {kind}; name it so, as in {option('out', like)}")
    check_file(path, inputs=inputs, force=force)
    return path


def _belongs_to_a_format(suffix: str) -> bool:
    from minebank.formats.writing import FORMATS

    return any(form.suffix == suffix for form in FORMATS.values())


def check_names_a_file(out: PathLike) -> None:
    """Refuse `name/`, which `Path` would turn into a file called `name`."""
    if os.fspath(out).endswith(("/", os.sep)):
        raise BadInputError(f"cannot write {out}: that names a folder; name a file")
