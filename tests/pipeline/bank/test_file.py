import hashlib
import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from minebank.engine.board import Board, Logic
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys, pack
from minebank.pipeline.bank.file import BankFile, DamagedBankError, builtin_path, write_bank
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord
from minebank.pipeline.bank.rows import board_of, make_rows


@pytest.fixture
def written(tmp_path):
    """A bank of three row groups with made-up grades, and its rows."""
    rng = np.random.default_rng(1)
    layouts = rng.random((4500, 5, 7)) < 0.3
    layouts[:, 0, :3] = False
    grades = {"technique": rng.integers(0, 4, 4500), "bbbv": rng.integers(1, 999, 4500)}
    grades |= {"openings": 2, "pair_rounds": 3, "search_rounds": 4, "count_rounds": 300}
    rows = make_rows(
        *(Grid(7, 5), pack(layouts)),
        start_x=np.arange(4500) // 1500,
        start_y=0,
        mine_count=layouts.sum(axis=(1, 2)),
        **grades,
    )
    starts = tuple(StartRecord((x, 0), 1500) for x in range(3))
    path = tmp_path / "bank.parquet"
    write_bank(path, Metadata(Grid(7, 5), Logic.COUNT, IMPORTED, starts), np.array_split(rows, 7))
    return path, rows


def test_rows_come_back_as_written(written):
    path, rows = written
    with BankFile(path) as bank:
        bank.check_digest()
        assert np.array_equal(np.concatenate(list(bank.batches())), rows)
        assert np.array_equal(bank.read(*bank.metadata.span_of((1, 0))), rows[1500:3000])
        assert np.array_equal(bank.read(1999, 2), rows[1999:2001])
        assert len(bank.read(*bank.metadata.span_of((5, 0)))) == 0
        assert board_of(rows[4000]).id == rows[4000]["id"].decode()


def test_the_digest_is_as_documented(written):
    table = pq.read_table(written[0])
    digest = hashlib.sha256()
    for row in table.to_pylist():
        digest.update(row.pop("id").encode())
        for name, value in row.items():
            if name == "technique":
                value = ["single", "pair", "search", "count"].index(value)
            size = 2 if table.schema.field(name).type == pa.uint16() else 1
            digest.update(value if name == "mines" else value.to_bytes(size, "little"))
    text = table.schema.metadata[b"minebank"].decode()
    stored = json.loads(text)["digest"]
    digest.update(text.replace(stored, "0" * 64).encode())
    assert digest.hexdigest() == stored


def test_the_id_is_as_documented():
    value = 0xCBF29CE484222325
    for byte in (4, 3, 0x00, 0x10):
        value = (value ^ byte) * 0x100000001B3 % 2**64
    assert Board.from_mines(4, 3, [(3, 2)]).id == f"{value:016x}"


@pytest.mark.parametrize("shape", [(5, 7), (6, 6), (70, 90)])
def test_only_mirrored_and_turned_layouts_share_a_key(shape):
    layouts = np.random.default_rng(2).random((200, *shape)) < 0.4

    def keys(layouts):
        return mirror_keys(pack(layouts), Grid(layouts.shape[2], layouts.shape[1]))

    assert len(set(keys(layouts))) == 200
    for turns in range(4):
        turned = np.rot90(layouts, turns, axes=(1, 2))
        assert np.array_equal(keys(turned), keys(layouts))
        assert np.array_equal(keys(turned[:, ::-1]), keys(layouts))


def test_a_flipped_bit_is_refused_or_changes_nothing(written):
    path, rows = written
    sound, metadata = path.read_bytes(), BankFile(path).metadata
    rng = np.random.default_rng(3)
    places = [*rng.integers(0, len(sound), 100), *rng.integers(len(sound) - 3500, len(sound), 400)]
    refused = 0
    for place in places:
        data = bytearray(sound)
        data[place] ^= 1 << rng.integers(8)
        path.write_bytes(data)
        try:
            with BankFile(path) as bank:
                bank.check_digest()
                assert np.array_equal(bank.read(0, len(bank)), rows)
                assert bank.metadata == metadata
        except BadInputError:
            refused += 1
    assert refused > 200


def test_each_kind_of_bad_file_has_its_own_message(written):
    path, _ = written
    table, sound = pq.read_table(path), path.read_bytes()
    path.write_bytes(sound[:-100])
    with pytest.raises(DamagedBankError, match="cut off"):
        BankFile(path)
    path.write_bytes(sound[:500] + bytes([sound[500] ^ 1]) + sound[501:])
    with pytest.raises(DamagedBankError, match=r"rows 0 to 1,999 .* checksum"):
        BankFile(path).check_digest()
    pq.write_table(pa.table({"a": [1]}), path)
    with pytest.raises(BadInputError, match=r"Parquet.* not a bank"):
        BankFile(path)
    pq.write_table(table.replace_schema_metadata({"minebank": '{"format": 9}'}), path)
    with pytest.raises(BadInputError, match="format 9, which is newer"):
        BankFile(path)
    path.write_text("width,height\n")
    with pytest.raises(BadInputError, match="not a Parquet file"):
        BankFile(path)


def test_a_failed_write_leaves_the_old_bank_and_nothing_else(written):
    path, rows = written
    before = path.read_bytes()

    def batches():
        yield rows
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_bank(path, BankFile(path).metadata, batches())
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9, 0.9999])
def test_a_disk_that_fills_behind_the_encoder_fails_the_write(written, share):
    resource = pytest.importorskip("resource")
    path, _ = written
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    room = int(share * builtin_path().stat().st_size)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with BankFile(builtin_path()) as bank, pytest.raises(OSError, match="too large"):
            write_bank(path, bank.metadata, bank.batches())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
def test_a_kill_while_writing_leaves_nothing(tmp_path):
    script = """if True:
        import os, pathlib
        from minebank.pipeline.outputs.whole import write_whole
        with write_whole(pathlib.Path("bank")) as file:
            file.write(bytes(100_000))
            os.kill(os.getpid(), 9)
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    assert not list(tmp_path.iterdir())


def test_columns_are_taken_by_name_and_unknown_ones_passed_over(written):
    path, rows = written
    table = pq.read_table(path)
    grown = table.select(table.column_names[::-1]).add_column(
        3, "stars", pa.array(range(len(rows)))
    )
    pq.write_table(grown, path)
    with BankFile(path) as bank:
        bank.check_digest()
        assert np.array_equal(bank.read(0, len(bank)), rows)
    pq.write_table(table.drop_columns("bbbv"), path)
    with pytest.raises(BadInputError, match="bbbv"):
        BankFile(path)


def test_reading_keeps_few_row_groups_and_hands_out_copies(monkeypatch):
    monkeypatch.setattr("minebank.pipeline.bank.file._KEPT_BYTES", 400_000)
    with BankFile(builtin_path()) as bank:
        whole = np.concatenate(list(bank.batches()))
        for first in np.random.default_rng(1).integers(len(bank), size=60).tolist() * 2:
            rows = bank.read(first, 900)
            assert rows.tobytes() == whole[first : first + 900].tobytes()
            rows["bbbv"] = 0
        assert len(bank._kept) == 2
