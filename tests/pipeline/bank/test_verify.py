import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import oracle
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from plain import score

from minebank.engine.board import Logic, Technique
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.engine.player import diagram
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank import checks
from minebank.pipeline.bank import file as bank_module
from minebank.pipeline.bank import verify as verify_module
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord
from minebank.pipeline.bank.rows import board_of, make_rows
from minebank.pipeline.bank.verify import verify
from minebank.pipeline.settings.filters import FILTERS, Filters
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.parse import Needs, Span

STARTS = [(6, 0), (0, 5)]
SETTINGS = load_settings(size="7x6", mines=7, per_start=6, start=STARTS, seed=1)
METADATA = Metadata(
    grid=SETTINGS.grid,
    logic=Logic.BOTH,
    method="uniform",
    starts=tuple(StartRecord(start, 6, 10, {Rejection.UNSOLVED: 4}) for start in STARTS),
    settings=SETTINGS,
)


def row_of(layout, start):
    """Make a true row, graded by the oracle. One that needs a guess claims to need `single`."""
    technique, *rounds = oracle.grade(layout, start)
    scores = score(layout)
    return make_rows(
        *(Grid(7, 6), pack(layout[None])),
        **dict(zip(("start_x", "start_y"), start, strict=True)),
        **dict(zip(("pair_rounds", "search_rounds", "count_rounds"), rounds, strict=True)),
        mine_count=layout.sum(),
        technique=technique % oracle.GUESS,
        bbbv=scores.bbbv,
        openings=scores.openings,
    )


class Naming:
    """Equal to a message that holds these facts as whole words, in this order."""

    def __init__(self, *facts):
        self.pattern = ".*".join(rf"\b{re.escape(str(fact))}\b" for fact in facts)

    def __eq__(self, message):
        return bool(re.search(self.pattern, message))

    def __repr__(self):
        return self.pattern


@cache
def rows_that_need(technique, start=STARTS[0], count=1, mines=7, zero_start=True):
    rows = []
    for layout, drawn in oracle.random_boards(mines, 10**6, 7, 6, mines, zero_start):
        if drawn == start and oracle.grade(layout, start)[0] == technique:
            rows.append(row_of(layout, start))
        if len(rows) == count:
            return np.concatenate(rows)


@pytest.fixture
def rows():
    """Each start has three `single` boards, and then three `pair` ones."""
    return np.concatenate([rows_that_need(t, start, 3) for start in STARTS for t in (0, 1)])


@pytest.fixture
def path(tmp_path, rows):
    write_bank(tmp_path / "bank.parquet", METADATA, [rows])
    return tmp_path / "bank.parquet"


@pytest.fixture
def faults(path):
    """Write a bank with a true digest, and list what `verify` says of it."""

    def faults(rows, **changes):
        write_bank(path, replace(METADATA, **changes), [rows])
        found = verify(path, workers=1)
        assert found.ok == (not found.problems)
        assert sum(found.counts.values()) == len(found.problems)
        for problem in found.problems:
            assert problem.id == (None if problem.row is None else rows["id"][problem.row].decode())
        return [(problem.promise, problem.row, problem.message) for problem in found.problems]

    return faults


@pytest.fixture
def small_groups(monkeypatch):
    monkeypatch.setattr(bank_module, "GROUP_ROWS", 5)
    monkeypatch.setattr(verify_module, "GROUP_ROWS", 5)
    monkeypatch.setattr(checks, "_SQUARES_AT_ONCE", 2 * 7 * 6)


def test_a_sound_bank_passes(run, path):
    assert "12 boards, every promise kept" in run("verify", path, "--workers", 2).stdout
    result = json.loads(run("verify", path, "--json").stdout)
    assert (result["ok"], result["boards"], result["problems"]) == (True, 12, [])


def test_the_built_in_bank_is_sound(run):
    result = json.loads(run("verify", "builtin", "--json").stdout)
    assert (result["ok"], result["boards"], result["checked"]) == (True, 38_400, 38_400)


@pytest.mark.parametrize(
    ("column", "promise"),
    [
        *((column, "file") for column in ("width", "height", "mine_count")),
        *((column, "scores") for column in ("bbbv", "openings")),
        *((f"{technique}_rounds", "scores") for technique in ("pair", "search", "count")),
    ],
)
def test_a_wrong_number_is_named(small_groups, faults, rows, column, promise):
    truth = rows[column][8]
    rows[column][8] += 1
    assert faults(rows) == [(promise, 8, Naming(column, truth + 1, truth))]


def test_a_wrong_id_technique_or_spare_bit_is_named(faults, rows):
    truth, rows["id"][1] = rows["id"][1].decode(), b"0" * 16
    rows["mines"][2, -1] |= 1
    rows["technique"][3] = Technique.SINGLE
    assert faults(rows) == [
        ("file", 1, Naming("id", truth)),
        ("file", 2, Naming("mines", "bits")),
        ("scores", 3, Naming("technique", "single", "pair")),
    ]


def test_a_board_beyond_the_logic_is_named(faults, rows):
    rows[:2] = np.concatenate([rows_that_need(oracle.GUESS), rows_that_need(oracle.COUNT)])
    assert faults(rows) == [
        ("solvability", 0, Naming("guess")),
        ("solvability", 1, Naming("count", "both")),
    ]


def test_a_bad_start_is_named(faults, rows):
    board = board_of(rows[0])
    number_y, number_x = np.argwhere(board.numbers == 1)[0]
    for (x, y), words in [
        (board.mines[0], "mine"),
        ((7, 0), "off"),
        ((0, 255), "off"),
        ((number_x, number_y), "shows 1"),
    ]:
        rows["start_x"][0], rows["start_y"][0] = x, y
        assert ("solvability", 0, Naming(f"{x},{y}", words)) in faults(rows)


def test_repeats_are_found_across_groups_and_starts(small_groups, faults, rows):
    rows[5] = rows[0]
    rows[11:] = row_of(board_of(rows[1]).layout[::-1, ::-1], STARTS[1])
    assert faults(rows) == [
        ("repeats", 5, Naming("row 0")),
        ("repeats", 11, Naming("row 1", "mirrored")),
    ]
    assert "mirrored" not in faults(rows)[0][2]


def test_rows_out_of_order_are_named(faults, rows):
    rows[[5, 6]] = rows[[6, 5]]
    assert faults(rows) == [
        ("coverage", 5, Naming("0,5", "6,0")),
        ("coverage", 6, Naming("6,0", "0,5")),
    ]


def test_the_starts_are_held_against_the_settings(faults, rows):
    def messages(rows, **changes):
        return [message for promise, _, message in faults(rows, **changes) if promise == "coverage"]

    first, second = METADATA.starts
    assert messages(rows[:6], starts=(first,)) == [Naming("0,5", "0 boards", 6)]
    assert messages(np.roll(rows, 6), starts=(second, first)) == [Naming("6,0", "0,5", "order")]
    assert messages(rows, starts=(first, replace(second, candidates=11))) == [
        Naming("0,5", 11, 6, 4)
    ]
    assert messages(
        rows, settings=replace(SETTINGS, starts=(STARTS[0],), per_start=Span(2, 5))
    ) == [
        Naming("0,5", "not", "settings"),
        Naming("6,0", "6 boards", "2-5"),
    ]


def test_the_filters_are_held_against_each_board(faults, rows):
    def rejected(**changes):
        found = faults(rows, settings=replace(SETTINGS, **changes))
        assert {promise for promise, _, _ in found} == {"filters"}
        return [row for _, row, _ in found]

    assert rejected(mines=8) == list(range(12))
    assert rejected(filters=Filters(needs=Needs(Technique.PAIR, Technique.COUNT))) == [
        0,
        1,
        2,
        6,
        7,
        8,
    ]
    assert rejected(filters=Filters(needs=Needs(Technique.SINGLE, Technique.SINGLE))) == [
        3,
        4,
        5,
        9,
        10,
        11,
    ]
    low, high = int(rows["bbbv"].min()), int(rows["bbbv"].max())
    extremes = np.flatnonzero(np.isin(rows["bbbv"], (low, high))).tolist()
    assert rejected(filters=Filters(bbbv=Span(low + 1, high - 1))) == extremes


def test_an_imported_bank_may_have_what_a_generated_one_may_not(faults, rows):
    one_click, numbered = np.zeros((2, 6, 7), bool)
    one_click[5, 0] = True
    numbered[1, 6] = True  # the start shows 1, and the total clears all else
    rows[:2] = np.concatenate([row_of(one_click, STARTS[0]), row_of(numbered, STARTS[0])])
    starts = tuple(StartRecord(start, 6) for start in STARTS)
    assert faults(rows, method=IMPORTED, settings=None, starts=starts, logic=Logic.COUNT) == []
    assert ("filters", 0, Naming("3BV", 1, 2)) in faults(rows)


def test_a_filter_may_look_at_any_fact(faults, rows, monkeypatch):
    monkeypatch.setitem(FILTERS, "bbbv", replace(FILTERS["bbbv"], fact="openings"))
    found = faults(rows, settings=replace(SETTINGS, filters=Filters(bbbv=Span(2, 40))))
    assert [row for _, row, _ in found] == np.flatnonzero(rows["openings"] < 2).tolist() != []


def test_a_board_past_the_step_limit_is_named_and_the_rest_are_checked(faults, rows, monkeypatch):
    rows[4] = rows_that_need(Technique.SEARCH)[0]
    monkeypatch.setattr(diagram, "FIRST_ROOM", 2)
    monkeypatch.setattr(diagram, "MOST_ROOM", 2)
    rows["search_rounds"][7] = 1
    assert faults(rows) == [
        ("solvability", 4, Naming("too tangled")),
        ("scores", 7, Naming("search_rounds", 1, 0)),
    ]


def test_workers_agree_and_progress_is_told(small_groups, path, rows):
    rows["bbbv"] += 1
    write_bank(path, METADATA, [rows])
    told = []
    assert verify(path, 2, lambda *news: told.append(news)) == verify(path, 1)
    assert told == [(5, 12), (10, 12), (12, 12)]


def test_problems_past_the_limit_are_still_counted(path, rows, monkeypatch):
    monkeypatch.setattr(verify_module, "MOST_LISTED", 3)
    rows["bbbv"] += 1
    write_bank(path, METADATA, [rows])
    found = verify(path)
    assert (len(found.problems), found.counts["scores"]) == (3, 12)


def test_a_flipped_bit_spoils_only_its_group(small_groups, path):
    data = bytearray(path.read_bytes())
    column = pq.read_metadata(path).row_group(1).column(0)
    data[column.data_page_offset + column.total_compressed_size - 1] ^= 1
    path.write_bytes(data)
    found = verify(path)
    assert (found.ok, found.boards, found.checked) == (False, 12, 7)
    (problem,) = found.problems
    assert problem.message == Naming("rows 5", 9, "checksum")


def test_an_edited_row_fails_the_digest_and_is_named(run, path, rows):
    table = pq.read_table(path)
    rows["bbbv"][3] += 1
    index = table.column_names.index("bbbv")
    pq.write_table(table.set_column(index, table.field(index), pa.array(rows["bbbv"])), path)
    output = run("verify", path, code=1).stdout
    assert "do not match its digest" in output
    assert f"row 3 ({rows['id'][3].decode()}): its bbbv is" in output


def test_a_cut_off_file_is_a_failed_check(run, path):
    path.write_bytes(path.read_bytes()[:-100])
    assert "cut off" in run("verify", path, code=1).stdout
    result = json.loads(run("verify", path, "--json", code=1).stdout)
    assert (result["ok"], result["problems"][0]["promise"]) == (False, "file")


def test_what_is_no_bank_of_ours_is_bad_input(run, path):
    assert "workers must be" in run("verify", path, "--workers", 0, code=2).stderr
    assert "no such file" in run("verify", "missing.parquet", code=2).stderr
    path.write_bytes(path.read_bytes().replace(b'"format":1', b'"format":4'))
    assert "upgrade minebank" in run("verify", path, code=2).stderr
    pq.write_table(pa.table({"a": [1]}), path)
    assert "not a bank" in run("verify", path, code=2).stderr
