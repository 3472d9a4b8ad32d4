"""The public API, which can never change, and the examples that describe it."""

import dataclasses
import inspect
import json
import pickle
import pkgutil
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from made_up import made_up_bank

import minebank
from minebank.formats.writing import export_bank
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import board_of

BOARD = "from_mines grid height id layout mine_count mines numbers start width"
ROUNDS = "pair_rounds search_rounds count_rounds"
RATED = "tier stalls patterns par_seconds rating opened"
MEMBERS = {
    "Game": "board can_undo check chord current_hint give_up hint loss mines_left move_count odds "
    "restore reveal rows rules save seconds state thumb_down toggle_flag undo undos "
    "wild_clicks_lose",
    "Bound": "least most squares",
    "Hint": "clues found_mines known_mines mine mines_to_find own pattern proof reason shared "
    "square technique tier",
    "ProofStep": "clue depth given kind result text",
    "Review": "as_json moves result summary",
    "ReviewedMove": "action risk square tier verdict",
    "Bank": "boards close find grid height logic mine_count path pick rated seed starts to_arrow "
    "width",
    "Grid": "as_json cell_count cells from_json gaps height kind neighbours outline plain size "
    "width wrap",
    "Board": BOARD,
    "ProvedBoard": f"{BOARD} as_json technique bbbv openings {ROUNDS} {RATED}",
    "Deal": "board fresh",
    "Audit": "as_json board grade origin stuck",
    "ExportResult": "as_json boards excluded format out repeats seed",
    "ImportResult": "as_json boards grid left_out logic out read size starts_chosen",
    "Verification": "as_json boards checked counts ok problems",
    "Grade": f"bbbv openings islands zini technique solvable_from {ROUNDS} {RATED}",
}
ERRORS = ["MinebankError", "BadInputError", "JobFailedError", "NoMatchError"]
STARTS = [(0, 0), (5, 0), (2, 3)]


@pytest.fixture(scope="module")
def rows_and_bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "bank.parquet"
    rows = made_up_bank(path, 12, 9, STARTS, 1500)
    with minebank.open_bank(path) as bank:
        yield rows, bank


@pytest.fixture
def bank(rows_and_bank):
    return rows_and_bank[1]


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_type_checkers_and_python_see_the_same_names():
    names = set(minebank.__all__)
    typed = re.findall(r"import (\w+) as \1\b", inspect.getsource(minebank))
    assert names == {*typed, "__version__"}
    assert all(hasattr(minebank, name) for name in names)
    assert all(issubclass(getattr(minebank, name), minebank.MinebankError) for name in ERRORS)
    # Importing a submodule would put it in the place of a function of the same name.
    submodules = {module.name for module in pkgutil.iter_modules(minebank.__path__)}
    assert not names & submodules


@pytest.mark.parametrize("name", MEMBERS)
def test_the_members_are_pinned(name):
    kind = getattr(minebank, name)
    members = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
    assert {member for member in members if member[0] != "_"} == set(MEMBERS[name].split())


def test_importing_loads_no_numpy_and_picking_no_llvm(bank):
    code = f"""if True:
        import sys, minebank
        print("numpy" in sys.modules)
        minebank.open_bank({str(bank.path)!r}).pick((0, 0)).numbers
        minebank.deal((0, 0), max_wait=0), minebank.grade, minebank.generate
        print("llvmlite" in sys.modules)
    """
    assert python(code) == ["False", "False"]


def test_iterating_gives_each_row_with_its_grade(rows_and_bank, tmp_path):
    rows, bank = rows_and_bank
    assert list(bank) == [board_of(row) for row in rows]
    assert (len(bank), bank.starts, bank.mine_count, bank.seed) == (4500, STARTS, None, None)
    export_bank(bank.path, "json", tmp_path / "all.json")
    exported = json.loads((tmp_path / "all.json").read_text())[1500:3000]
    wanted = [one for one in exported if one["bbbv"] == 20 and one["technique"] != "single"]
    assert [one.as_json() for one in bank.boards((5, 0), bbbv=20, needs="pair")] == wanted != []


def test_a_board_is_frozen_and_can_be_pickled(bank):
    board = bank.pick((0, 0))
    assert pickle.loads(pickle.dumps(board)).as_json() == board.as_json()
    with pytest.raises(dataclasses.FrozenInstanceError):
        board.bbbv = 1
    with pytest.raises(ValueError, match="read-only"):
        board.layout[0, 0] = True


@pytest.mark.parametrize("filters", [{}, {"bbbv": (1, 999)}])
def test_every_board_of_the_start_is_as_likely(tmp_path, filters):
    rows = made_up_bank(tmp_path / "bank", 9, 9, STARTS, 4)
    with minebank.open_bank(tmp_path / "bank") as bank:
        counts = Counter(bank.pick((5, 0), seed=seed, **filters) for seed in range(400))
    assert set(counts) == {board_of(row) for row in rows[4:8]}
    assert 70 < min(counts.values()) <= max(counts.values()) < 130  # 100 each, give or take 9


def test_a_pick_reads_only_its_starts_row_groups_and_those_once(bank, monkeypatch):
    read, original = [], BankFile._group
    monkeypatch.setattr(BankFile, "_group", lambda file, n: read.append(n) or original(file, n))
    with minebank.open_bank(bank.path) as anew:
        for _ in range(2):
            anew.pick((0, 0)), anew.pick((2, 3), needs="pair")
    assert read == [0, 1, 2]


def test_threads_are_never_served_the_same_board(bank):
    filters, served = {"bbbv": (20, 29), "needs": ("pair", "pair")}, set()
    matching = {board.id for board in bank.boards((5, 0), **filters)}
    with ThreadPoolExecutor(8) as pool:
        picks = list(pool.map(lambda _: bank.pick((5, 0), served=served, **filters), matching))
    assert {board.id for board in picks} == served == matching
    with pytest.raises(minebank.NoMatchError, match="has been served"):
        bank.pick((5, 0), served=served, **filters)


@pytest.mark.parametrize(
    ("start", "options", "error", "message"),
    [
        ((1, 1), {}, "NoMatchError", "start 1,1.* 0,0 5,0 2,3"),
        ((0, 0), {"bbbv": 99}, "NoMatchError", "3bv 99.*3bv 10-59"),
        ((12, 0), {}, "BadInputError", "off the 12x9 board"),
        ((-1, 0), {}, "BadInputError", "off the 12x9 board"),
        ("here", {}, "BadInputError", "start must be"),
        ((0, 0), {"needs": "pear"}, "BadInputError", "did you mean pair"),
        ((0, 0), {"served": []}, "BadInputError", "must be a set"),
    ],
)
def test_a_pick_that_cannot_be_made(bank, start, options, error, message):
    with pytest.raises(getattr(minebank, error), match=message):
        bank.pick(start, **options)


def test_a_closed_bank_says_so(bank):
    with minebank.open_bank(bank.path) as again:
        boards = iter(again)
    for use in (lambda: again.pick((0, 0)), lambda: next(boards)):
        with pytest.raises(minebank.BadInputError, match="has been closed"):
            use()


def test_deal_falls_back_on_a_fitting_bank_or_raises(tmp_path):
    settings = {"size": (7, 6), "mines": 6, "logic": "pair"}
    path, told = tmp_path / "bank.parquet", []
    options = {"starts": [(3, 2)], "per_start": 4, "progress": lambda *news: told.append(news)}
    with minebank.generate(out=path, workers=1, **settings, **options) as bank:
        assert told[-1] == (4, 4)
        for backup in (bank, path):
            dealt = minebank.deal((3, 2), max_wait=0, bank=backup, **settings)
            assert not dealt.fresh and dealt.board in list(bank)
        for backup in (bank, None, "builtin"):
            with pytest.raises(minebank.JobFailedError, match="no bank has"):
                minebank.deal((0, 0), max_wait=0, bank=backup, **settings)
    with pytest.raises(minebank.BadInputError, match="cannot read"):
        minebank.deal((0, 0), bank=tmp_path / "missing")


def test_a_fresh_deal_has_the_grade_that_the_player_finds():
    dealt = minebank.deal((0, 15), needs="search", seed=5, max_wait=280)
    grade = vars(minebank.grade(dealt.board))
    assert dealt.fresh and dealt == minebank.deal((0, 15), needs="search", seed=5, max_wait=280)
    assert (dealt.board.start, dealt.board.mine_count, grade["technique"]) == (
        (0, 15),
        99,
        "search",
    )
    for name in ("bbbv", "openings", *ROUNDS.split()):
        assert getattr(dealt.board, name) == grade[name]


@pytest.mark.parametrize(
    "make",
    [
        lambda: minebank.Board([[0, 1, -1], [0, 1, 1]]),
        lambda: minebank.Board([list("..*"), list("...")]),
        lambda: minebank.Board([[0, 1], [0]]),
        lambda: minebank.Board([[0, 1]], (0.5, 0)),
        lambda: minebank.Board.from_mines(4, 3, [(1.5, 2)]),
    ],
)
def test_what_is_no_board_is_refused_not_misread(make):
    with pytest.raises(minebank.BadInputError, match=r"a layout is rows|two whole numbers"):
        make()


def test_ones_and_zeros_arrays_and_a_band_from_zero_will_do(bank):
    assert minebank.Board([[0, 0, 1]]).mines == [(2, 0)]
    assert bank.pick(np.array([5, 0]), bbbv=(0, 9999)).start == (5, 0)
