"""The rated facts through the API and the commands: the same from a bank of either format."""

import csv
import io
import json
import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest
from click.testing import CliRunner

import minebank
from minebank.cli import audit_command, pick_command
from minebank.engine.difficulty.facts import RATED

FACTS = ("tier", "stalls", "patterns", "par_seconds", "rating")
HOLE = "9x9:2,4,u01101000481401001a058"
FILTERS = [
    ({"tier": (3, 4)}, lambda board: board["tier"] in (3, 4)),
    ({"stalls": 2}, lambda board: board["stalls"] == 2),
    ({"teaches": "single"}, lambda board: board["tier"] == 1),
    ({"teaches": "1-2", "bbbv": (1, 25)}, lambda b: "1-2" in b["lessons"] and b["bbbv"] <= 25),
]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    """The same boards as a plain bank and as a rated one."""
    plain, rated = (tmp_path_factory.mktemp("banks") / f"{n}.parquet" for n in ("plain", "rated"))
    minebank.generate("easy", out=plain, starts=[(0, 0), (4, 4)], per_start=60, seed=1).close()
    minebank.export(plain, out=rated, rated=True)
    with minebank.open_bank(plain) as one, minebank.open_bank(rated) as other:
        assert (one.rated, other.rated) == (False, True)
        yield one, other


@pytest.fixture(scope="module")
def boards(banks):
    return [board.as_json() for board in banks[1]]


def exported(bank, format="json", **options):
    minebank.export(bank, out=(out := io.BytesIO()), format=format, **options)
    return json.loads(out.getvalue()) if format == "json" else out.getvalue().decode()


def test_a_board_gives_its_facts_whether_or_not_they_are_stored(banks, boards):
    for plain, stored in zip(banks[0], boards, strict=True):
        grade = minebank.grade(plain)
        for name in FACTS:
            assert getattr(plain, name) == getattr(grade, name) == stored[name]
        assert "tier" not in plain.as_json()
    assert len({board["tier"] for board in boards}) > 2


@pytest.mark.parametrize(("asked", "passes"), FILTERS)
def test_the_filters(banks, boards, asked, passes):
    wanted = list(filter(passes, boards))
    assert 0 < len(wanted) < len(boards)
    for bank in banks:
        assert [board.as_json() for board in bank.boards(**asked)] == wanted
        assert exported(bank, **asked) == wanted
        served = set()
        for _ in wanted:
            assert bank.pick(served=served, **asked).as_json() in wanted
        with pytest.raises(minebank.NoMatchError, match="has been served"):
            bank.pick(served=served, **asked)
    assert banks[0].pick(seed=3, **asked) == banks[1].pick(seed=3, **asked)


def test_a_rating_filter_includes_both_ends(banks, boards):
    ratings = sorted(board["rating"] for board in boards)
    low, high = ratings[30], ratings[60]
    found = sorted(board.rating for board in banks[0].boards(rating=(low, high)))
    assert found == [rating for rating in ratings if low <= rating <= high]


def test_each_match_is_as_likely_to_be_picked(banks):
    wanted = [board.id for board in banks[1].boards((4, 4), tier=3)]
    picks = Counter(banks[1].pick((4, 4), tier=3, seed=n).id for n in range(40 * len(wanted)))
    assert set(picks) == set(wanted)
    assert 15 < min(picks.values()) <= max(picks.values()) < 70


def test_no_match_says_what_there_is(banks):
    with pytest.raises(minebank.NoMatchError, match=r"with tier 1-\d, stalls 0-\d and rating"):
        banks[0].pick(stalls=30)


def test_a_deal_falls_back_on_a_board_that_passes(banks):
    for bank in banks:
        dealt = minebank.deal((4, 4), "easy", tier=3, max_wait=0, bank=bank)
        assert (dealt.fresh, dealt.board.tier, dealt.board.start) == (False, 3, (4, 4))
    with pytest.raises(minebank.JobFailedError):
        minebank.deal((4, 4), "easy", stalls=30, max_wait=0, bank=banks[0])


def test_sorting_by_rating(banks, boards):
    for bank in banks:
        assert exported(bank, sort="rating") == sorted(boards, key=lambda board: board["rating"])


def test_each_format_with_fields_is_rated(banks, boards, tmp_path):
    plain, rated = banks
    assert exported(plain, rated=True) == exported(rated) == boards
    assert exported(rated, rated=False) == exported(plain) == [b.as_json() for b in plain]
    assert list(map(json.loads, exported(plain, "jsonl", rated=True).splitlines())) == boards
    names = [fact.name for fact in RATED]
    columns = [tuple(row.values()) for row in rated.to_arrow().select(names).to_pylist()]
    table = csv.DictReader(io.StringIO(exported(plain, "csv", rated=True)))
    assert [tuple(float(row[name]) for name in names) for row in table] == columns
    minebank.export(plain, out=tmp_path / "a.sqlite", rated=True)
    with closing(sqlite3.connect(tmp_path / "a.sqlite")) as database:
        assert database.execute(f"SELECT {', '.join(names)} FROM boards").fetchall() == columns
    with pytest.raises(minebank.BadInputError, match="no fields"):
        exported(plain, "tatham", rated=True)


def test_the_pick_command(banks, boards):
    def pick(bank, *flags):
        done = CliRunner().invoke(pick_command.command, [str(bank.path), "--seed", "1", *flags])
        return json.loads(done.stdout)

    assert pick(banks[0], "--rated") == pick(banks[1]) in boards
    assert pick(banks[1], "--no-rated") == pick(banks[0]) not in boards
    assert pick(banks[0], "--tier", "3")["tier"] == 3


def test_import_rated(banks, boards, tmp_path):
    minebank.import_boards(banks[0].path, out=tmp_path / "a.parquet", rated=True)
    assert exported(tmp_path / "a.parquet") == boards


def test_audit_rates_only_a_board_that_has_a_start_and_needs_no_guess():
    [hole] = minebank.read_boards(HOLE)
    coin_toss = minebank.Board.from_mines(3, 2, [(2, 0)], (0, 0))
    mixed = [hole, coin_toss, minebank.Board(hole.layout), hole]
    first, guess, no_start, last = (one.as_json() for one in minebank.audit(mixed))
    assert (first["tier"], first["stalls"], first["patterns"]) == (3, 2, {"1-1r": 1, "hole": 1})
    assert first | {"origin": "board 4"} == last
    assert [guess[name] for name in FACTS] == [no_start[name] for name in FACTS] == [None] * 5
    assert [one["id"] for one in (first, guess, no_start)] == [board.id for board in mixed[:3]]
    text = CliRunner().invoke(audit_command.command, [HOLE]).stdout
    assert re.search("Tier 3.*2 stalls.*1-1r at 1.*hole at 1", text)
    assert f"Par {first['par_seconds']:.1f} s, rating {first['rating']:.2f}" in text


def test_a_pace_changes_par_alone(banks, boards, tmp_path):
    pace = tmp_path / "pace.toml"
    pace.write_text("base = 5000\nbbbv = 1000\nzini = 0\nopenings = 0\nspan = 0\n")
    paced = exported(banks[0], pace=pace)
    assert paced == [board | {"par_seconds": 5 + board["bbbv"]} for board in boards]
    audited = minebank.audit(banks[0].path, pace=pace)
    assert [one.grade.par_seconds for one in audited] == [board["par_seconds"] for board in paced]
    (pack := tmp_path / "pack.json").write_text(json.dumps(paced))
    assert minebank.verify(pack, pace=pace).ok and not minebank.verify(pack).ok
    with pytest.raises(minebank.BadInputError, match=r"pace .* bank"):
        minebank.export(banks[0], out=tmp_path / "a.parquet", pace=pace)


def test_llvm_loads_only_to_work_the_facts_out(banks):
    script = """if True:
        import io, sys, minebank
        plain, rated = map(minebank.open_bank, sys.argv[1:])
        plain.pick(bbbv=(1, 99)).as_json(), rated.pick(tier=3).rating
        minebank.export(rated, out=io.BytesIO(), format="csv", sort="rating", teaches="1-1")
        sys.exit("llvmlite" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", script, *(bank.path for bank in banks)], check=True)
