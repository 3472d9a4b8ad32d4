"""`pick`, `export` and the choice of a level pack."""

import json
import re
from collections import Counter
from contextlib import ExitStack

import numpy as np
import pytest
from made_up import made_up_bank

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.programs.tatham import tatham_id
from minebank.formats.reading import read_boards
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.packs import level_pack
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.packs.level_pack import Request, choose_pack
from minebank.pipeline.settings.parse import Span

STARTS = [(0, 0), (5, 0), (2, 3), (8, 6)]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    """The paths and rows of a bank of three row groups, and of a small one of another size."""
    folder = tmp_path_factory.mktemp("banks")
    big = made_up_bank(folder / "big", 12, 9, STARTS, 1100)
    small = made_up_bank(folder / "small", 9, 9, STARTS[:2], 5, seed=1)
    return {"big": (folder / "big", big), "small": (folder / "small", small)}


@pytest.fixture
def choose(banks):
    """Return a pack's rows, one by one."""

    def choose(*names, **asked):
        with ExitStack() as stack:
            files = [stack.enter_context(BankFile(banks[name][0])) for name in names]
            pack = choose_pack(
                list(map(BoardSet.of, files)), Request(**asked), np.empty(0, np.uint64)
            )
            return [row for rows in pack.batches() for row in rows]

    return choose


def ids(rows):
    return [row["id"].decode() for row in rows]


def by_start(rows):
    return Counter((int(row["width"]), int(row["start_x"]), int(row["start_y"])) for row in rows)


def test_banks_are_joined_in_order_without_repeats(choose, banks):
    assert ids(choose("small", "big", "small")) == ids(banks["small"][1]) + ids(banks["big"][1])


def test_filters(choose, banks):
    rows = choose("big", wanted=Query.parse(["5,0", "8,6"], bbbv="20-30", needs="pair-search"))
    expected = [
        row
        for row in banks["big"][1]
        if row["start_x"] in (5, 8) and 20 <= row["bbbv"] <= 30 and row["technique"] in (1, 2)
    ]
    assert ids(rows) == ids(expected)


def test_a_limit_is_spread_over_the_starts_and_follows_the_seed(choose):
    rows = choose("small", "big", limit=Span(52, 52), seed=1)
    assert sorted(by_start(rows).values()) == [5, 5, 10, 10, 11, 11]
    assert ids(rows) == ids(choose("small", "big", limit=Span(52, 52), seed=1))
    assert ids(rows) != ids(choose("small", "big", limit=Span(52, 52), seed=2))


def test_every_board_is_as_likely_to_be_sampled(choose):
    draws = [
        name for seed in range(300) for name in ids(choose("small", limit=Span(3, 3), seed=seed))
    ]
    counts = Counter(draws).values()
    assert len(counts) == 10
    assert min(counts) > 60 and max(counts) < 120  # 90 each, and 8 is one deviation


def test_per_start(choose):
    assert list(by_start(choose("small", "big", per_start=Span(4, 4))).values()) == [4] * 6
    assert list(by_start(choose("small", "big", per_start=Span(1, 7))).values()) == [5, 5] + [7] * 4


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"limit": Span(11, 11)}, "10, not 11.*limit=10"),
        ({"per_start": Span(6, 6)}, "0,0.* 5, not 6.*per_start='5-6'"),
        ({"per_start": Span(1, 1), "wanted": Query(((0, 0), (1, 1)))}, "the start 1,1 has 0"),
        ({"wanted": Query.parse(bbbv=900)}, "no board matches"),
    ],
)
def test_too_few_boards(choose, asked, message):
    with pytest.raises(NoMatchError, match=message):
        choose("small", **asked)


def test_a_start_must_lie_on_some_banks_board(choose):
    with pytest.raises(BadInputError, match="the start 12,0 is off"):
        choose("small", "big", wanted=Query(((12, 0),)))


def test_sorting_holds_across_banks_and_pieces(choose, banks, monkeypatch):
    def difficulty(row):
        hard = row["pair_rounds"] + row["search_rounds"] + row["count_rounds"]
        return row["technique"], hard, row["bbbv"]

    monkeypatch.setattr(level_pack, "_BYTES_HELD", 50_000)
    every = [*banks["small"][1], *banks["big"][1]]
    assert ids(choose("small", "big", sort="difficulty")) == ids(sorted(every, key=difficulty))
    assert ids(choose("small", "big", sort="3bv")) == ids(sorted(every, key=lambda r: r["bbbv"]))
    shuffled = ids(choose("small", "big", sort="random"))
    assert shuffled != ids(every) and sorted(shuffled) == sorted(ids(every))


def test_exclude_leaves_out_mirrored_and_turned_layouts(run, banks, tmp_path):
    path, rows = banks["small"]
    layouts = [board_of(row).layout for row in rows]
    earlier = [layouts[0][::-1], layouts[1].T, layouts[2][:, ::-1]]
    (tmp_path / "old.txt").write_text("\n".join(tatham_id(Board(one)) for one in earlier))
    run("export", path, "--start", "5,0", "--out", "old.sqlite")
    done = run("export", path, "--exclude", "old.txt", "--exclude", "old.sqlite", "--out", "a.json")
    assert re.fullmatch(r"\D*2 boards.*a\.json.*json\D* 8 .*earlier\D*", done.stdout)
    assert [one["id"] for one in json.loads((tmp_path / "a.json").read_text())] == ids(rows[3:5])


def test_the_printed_seed_makes_the_pack_again(run, banks, tmp_path):
    flags = [banks["big"][0], "--limit", "9", "--sort", "random", "--format", "jsonl"]
    seed = json.loads(run("export", *flags, "--out", "first", "--json").stdout)["seed"]
    again = run("export", *flags, "--out", "-", "--seed", seed).stdout
    assert again == (tmp_path / "first").read_text() and again.count("\n") == 9


def test_split_writes_a_sorted_file_for_each_start(run, banks, tmp_path):
    flags = ["--split", "start", "--sort", "3bv", "--compact", "--format", "json", "--out", "web"]
    run("export", banks["big"][0], *flags)
    names = sorted(path.name for path in (tmp_path / "web").iterdir())
    assert names == ["0-0.json", "2-3.json", "5-0.json", "8-6.json"]
    boards = json.loads((tmp_path / "web" / "2-3.json").read_text())
    expected = sorted(banks["big"][1][2200:3300], key=lambda row: row["bbbv"])
    assert [one["mines"] for one in boards] == [row["mines"].tobytes().hex() for row in expected]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--format", "jsn", "--out", "a"], "did you mean json?"),
        (["--out", "a"], "does not tell the format"),
        (["--format", "text", "--compact", "--out", "a"], "--compact is for"),
        (["--format", "mbf", "--out", "-"], "cannot print a folder"),
        (["--limit", "0", "--out", "a.csv"], "limit must be 1 or more"),
    ],
)
def test_export_refuses_bad_flags(run, banks, tmp_path, flags, message):
    assert message in run("export", banks["small"][0], *flags, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_pick_prints_one_board_of_the_start(run, banks):
    path, rows = banks["small"]
    picked = json.loads(run("pick", path, "--start", "5,0", "--seed", "3").stdout)
    link = run("pick", path, "--start", "5,0", "--seed", "3", "--format", "url").stdout
    [found] = read_boards([link.strip()])
    assert picked["id"] == found.board.id and picked["id"] in ids(rows[5:])
    assert picked["start"] == list(found.board.start) == [5, 0]
    assert "its starts are 0,0 5,0" in run("pick", path, "--start", "1,1", code=1).stderr
