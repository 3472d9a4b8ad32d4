"""The bank file: rows and metadata to Parquet, and back. Nothing here imports LLVM."""

import hashlib
import json
import os
import sys
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.resources import files
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from minebank.engine.background import in_background
from minebank.engine.errors import BadInputError
from minebank.engine.packing import layout_id
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.rows import Rows, bytes_of, is_rated, join, row_type_on
from minebank.pipeline.bank.schema import FORMATS, Arrow, Format, format_for
from minebank.pipeline.files import reason
from minebank.pipeline.outputs.behind import WrittenBehind
from minebank.pipeline.outputs.whole import write_whole

GROUP_ROWS = 2000  # small enough that a browser fetches one start cheaply
MAGIC = b"PAR1"

_BLOCK_BYTES = 2 << 20  # of rows that go to the writer at once
_KEPT_BYTES = 32 << 20  # of decoded rows, for picks
_KEY = b"minebank"
_BOARD_COLUMNS = {"width", "height", "mines"}
_START_COLUMNS = ["start_x", "start_y"]
_BLANK_DIGEST = "0" * 64
# Windows cannot replace a file that is open, so there a file below this size is read and closed.
_COPIED_BYTES = 64 * 2**20 if sys.platform == "win32" else 0


class DamagedBankError(BadInputError):
    """A bank that is cut off, or whose bytes have changed."""


class NotABankError(BadInputError):
    """A Parquet file without a bank's metadata. Its rows may still hold boards."""


class RewrittenBankError(DamagedBankError):
    """A bank whose rows no longer fit its metadata, as after a dataframe has sorted them."""


def open_local(path: Path) -> Arrow:
    """Open a file for pyarrow, which would take a name such as `s3:x` for a URI."""
    if path.stat().st_size < _COPIED_BYTES:
        return pa.BufferReader(path.read_bytes())
    return pa.OSFile(os.fsencode(path))


def builtin_path() -> Path:
    """Return where the built-in expert bank lies."""
    return Path(str(files("minebank.datasets") / "expert.parquet"))


def write_bank(path: Path, metadata: Metadata, batches: Iterable[Rows]) -> None:
    """Write a bank whole or not at all. The batches come in row order, in any sizes.

    On a plain grid, rated rows make a bank of format 2, and others one of format 1.
    """
    first = list(islice(batches := iter(batches), 1))
    digest, version = hashlib.sha256(), format_for(metadata.grid, any(map(is_rated, first)))
    schema = version.schema(*metadata.size, coded=True)
    options = {
        "compression": "snappy",
        "use_dictionary": [name for name in schema.names if name not in ("id", "mines")],
        "write_statistics": ["start_x", "start_y"],
        "write_page_checksum": True,
        "store_schema": False,
    }
    with (
        write_whole(path) as file,
        WrittenBehind(file) as behind,
        # Without a buffer, the encoder would wait for Python's lock at each small write.
        pa.output_stream(behind, buffer_size=_BLOCK_BYTES) as sink,
        pq.ParquetWriter(sink, schema, **options) as writer,
        ExitStack() as before_closing,
    ):
        # One block is encoded while the next is made ready. An executor would refuse the work once
        # the main thread has ended.
        encoding = in_background(lambda: None)
        before_closing.callback(lambda: wait([encoding]))
        for rows in _blocks(chain(first, batches)):
            digest.update(version.digested(rows))
            table = version.to_table(rows, *metadata.size, coded=True)
            encoding.result()
            encoding = in_background(partial(writer.write_table, table, GROUP_ROWS))
        encoding.result()
        about = {"digest": _BLANK_DIGEST} | metadata.as_json() | {"format": version.number}
        text = json.dumps(about, separators=(",", ":"))
        digest.update(text.encode())
        writer.add_key_value_metadata({_KEY: text.replace(_BLANK_DIGEST, digest.hexdigest(), 1)})


def _blocks(batches: Iterable[Rows]) -> Iterator[Rows]:
    """Gather rows into blocks, each of whole row groups but for the last.

    All lie in the same memory, since fresh pages would cost more than the copy.
    """
    block, count = None, 0
    for rows in batches:
        if block is None:
            size = GROUP_ROWS * max(_BLOCK_BYTES // (GROUP_ROWS * rows.itemsize), 1)
            block = np.empty(size, rows.dtype)
        while taken := min(len(rows), len(block) - count):
            bytes_of(block)[count : count + taken] = bytes_of(rows[:taken])
            rows, count = rows[taken:], (count + taken) % len(block)
            if not count:
                yield block
    if block is not None and count:
        yield block[:count]


class BankFile:
    """An open bank. It reads only the row groups that are asked for, and checks each page.

    It keeps the file open, so a bank that replaces it on disk is never mixed in. Rows that are
    not where the index of starts puts them are refused, unless `check_index` is off.
    """

    def __init__(self, path: Path | str, *, check_index: bool = True) -> None:
        self.path = Path(path)
        self._lock = threading.Lock()
        self._kept: dict[int, Rows] = {}
        self._check_index = check_index
        self.rewritten = False  # by a program other than minebank
        self._check_ends()
        with ExitStack() as on_failure:
            with self._reading("its footer"):
                self._source = on_failure.enter_context(open_local(self.path))
            self._read_footer()
            if check_index and self.rewritten:
                self._check_all_starts()
            on_failure.pop_all()

    def _read_footer(self) -> None:
        with self._reading("its footer"):
            self._file = pq.ParquetFile(self._source, page_checksum_verification=True)
            keys = self._file.metadata.metadata or {}
            self._text: bytes = keys.get(_KEY, b"")
            groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
            self._group_starts = [0, *accumulate(group.num_rows for group in groups)]
            columns = self._file.schema_arrow
            by_arrow = "parquet-cpp" in self._file.metadata.created_by
        self.rewritten = set(columns.names) >= _BOARD_COLUMNS and not (
            by_arrow and set(keys) == {_KEY}
        )
        self.format, self.metadata, self.digest = self._parse_metadata(columns.names)
        if missing := self.format.missing_column(columns, *self.metadata.size):
            raise self._misfit(f"its column {missing} is missing, or of another type")
        self._row_type = row_type_on(self.metadata.grid, self.format.rated)
        self._columns = self.format.stored(columns, *self.metadata.size)
        if not self.metadata.boards == self._group_starts[-1] == self._file.metadata.num_rows:
            raise self._misfit(
                f"it should have {self.metadata.boards:,} rows, but has {self._group_starts[-1]:,}"
            )
        self._index_ends = np.cumsum([start.count for start in self.metadata.starts])
        self._index_squares = np.array([start.square for start in self.metadata.starts])

    def __len__(self) -> int:
        return self._group_starts[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._source.close()
            self._kept.clear()

    def batches(self) -> Iterator[Rows]:
        """Yield all the rows in order, a row group at a time."""
        return map(self._group, range(len(self._group_starts) - 1))

    def with_ids(self, ids: Collection[str]) -> Iterator[Rows]:
        """Yield the rows that have one of the ids, a row group at a time."""
        wanted = {each.encode() for each in ids}
        for rows in self.batches():
            yield rows[[each in wanted for each in rows["id"].tolist()]]

    def read(self, first: int, count: int) -> Rows:
        """Return `count` rows from row number `first` on."""
        begin = bisect_right(self._group_starts, first) - 1
        end = bisect_left(self._group_starts, min(first + count, len(self)))
        parts = [
            self._kept_group(number)[max(first - at, 0) : first + count - at]
            for number, at in enumerate(self._group_starts[begin:end], begin)
        ]
        return join(parts) if parts else np.empty(0, self._row_type)

    def check_digest(self) -> None:
        """Read everything, and refuse a bank whose rows or metadata have changed."""
        digest = hashlib.sha256()
        for rows in self.batches():
            digest.update(self.format.digested(rows))
        self.finish_digest(digest)

    def finish_digest(self, digest: "hashlib._Hash") -> None:
        """Do the same for a reader that has put all the rows' digested bytes through SHA-256."""
        digest.update(self._text.replace(self.digest.encode(), _BLANK_DIGEST.encode(), 1))
        if digest.hexdigest() != self.digest:
            raise self._misfit("its rows or metadata do not match its digest")

    def _kept_group(self, number: int) -> Rows:
        """Return a row group, which is decoded again only once later ones have pushed it out."""
        if (rows := self._kept.get(number)) is None:
            rows = self._group(number)
            with self._lock:
                self._kept[number] = rows
                while sum(each.nbytes for each in self._kept.values()) > _KEPT_BYTES:
                    del self._kept[next(iter(self._kept))]
        return rows

    def _group(self, number: int) -> Rows:
        first, end = self._group_starts[number : number + 2]
        with self._lock, self._reading(f"rows {first:,} to {end - 1:,}"):
            table = self._file.read_row_group(number, self._columns, use_threads=False)
            if len(table) != end - first:
                raise ValueError("some are missing")
            rows = self.format.from_table(table, self.metadata.grid)
        if self._check_index:
            self._check_starts(first, rows["start_x"], rows["start_y"])
            self._check_grid(first, rows)
        return rows

    def _check_grid(self, first: int, rows: Rows) -> None:
        """On an altered grid, a board may need a guess. Any one id shows that."""
        grid = self.metadata.grid
        for row in () if grid.plain else rows[:1]:
            if row["id"] != layout_id(row["mines"].tobytes(), grid).encode():
                raise self._misfit(f"the id of row {first:,} is not that of a board on {grid}")

    def _check_all_starts(self) -> None:
        with self._reading("its starts"):
            table = self._file.read(_START_COLUMNS, use_threads=False)
            x, y = (
                np.frombuffer(column.buffers()[1], f"u{column.type.byte_width}", len(column))
                for column in map(pa.ChunkedArray.combine_chunks, table.columns)
            )
        self._check_starts(0, x, y)

    def _check_starts(self, first: int, x: NDArray[Any], y: NDArray[Any]) -> None:
        """Refuse rows, from number `first` on, that the index gives to other starts."""
        counts = np.diff(np.clip(self._index_ends, first, first + len(x)), prepend=first)
        indexed = np.repeat(self._index_squares.reshape(-1, 2), counts.astype(np.intp), axis=0)
        if (wrong := (indexed[:, 0] != x) | (indexed[:, 1] != y)).any():
            row = first + int(wrong.argmax())
            raise self._misfit(f"row {row:,} is not where its index of starts says")

    def _check_ends(self) -> None:
        try:
            with self.path.open("rb") as file:
                head = file.read(len(MAGIC))
                file.seek(max(file.seek(0, 2) - len(MAGIC), len(head)))
                tail = file.read()
        except OSError as error:
            raise BadInputError(f"cannot read {self.path}: {reason(error)}") from error
        if head == tail == MAGIC:
            return
        if MAGIC.startswith(head):
            raise DamagedBankError(
                f"{self.path} is cut off: the end of the file is missing; copy or make it again"
            )
        if tail == MAGIC:
            raise self._damaged("its first bytes have changed")
        raise BadInputError(f"{self.path} is not a bank: it is not a Parquet file")

    def _parse_metadata(self, columns: list[str]) -> tuple[Format, Metadata, str]:
        if not self._text:
            raise NotABankError(
                f"{self.path} is a Parquet file, but not a bank: it has no minebank metadata"
                + (f"; {self._import_advice()}" if self.rewritten else "")
            )
        with self._reading("its metadata"):
            data: dict[str, Any] = json.loads(self._text)
            if data["format"] in FORMATS:
                version, metadata = FORMATS[data["format"]], Metadata.from_json(data)
                if metadata.grid.plain == (version.number == 3):
                    raise ValueError(f"format {version.number} is not for the grid {metadata.grid}")
                rated = version.rated if metadata.grid.plain else "tier" in columns
                return format_for(metadata.grid, rated), metadata, str(data["digest"])
            if data["format"] < max(FORMATS):
                raise ValueError(f"there is no format {data['format']}")
        raise BadInputError(
            f"{self.path} is in bank format {data['format']}, which is newer than this minebank "
            f"reads (up to {max(FORMATS)}); upgrade minebank"
        )

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except (
            pa.ArrowException,
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
        ) as error:
            detail = "".join(filter(str.isprintable, str(error).partition("\n")[0]))[:120]
            cause = "a page fails its checksum" if "checksum" in detail else detail
            raise self._damaged(f"cannot read {part} ({cause})") from error

    def _damaged(self, how: str) -> DamagedBankError:
        return DamagedBankError(f"{self.path} is damaged: {how}; copy or make it again")

    def _misfit(self, how: str) -> DamagedBankError:
        """Return the error for rows that can be read, but are not what the metadata describes."""
        if not self.rewritten:
            return self._damaged(how)
        return RewrittenBankError(
            f"{self.path} was rewritten by another program, and is no longer a bank: {how}; "
            + self._import_advice()
        )

    def _import_advice(self) -> str:
        return f"minebank import {self.path} --out NEW.parquet makes it a bank again"
