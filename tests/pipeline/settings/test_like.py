"""`opened`, and boards that are like another."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from node import PACKAGE, in_node
from processes import contents

import minebank
from minebank import BadInputError, Board
from minebank.engine.difficulty.opened import opened_of
from minebank.engine.difficulty.rater import rate_many
from minebank.engine.packing import pack
from minebank.pipeline.bank.file import BankFile, DamagedBankError, write_bank
from minebank.pipeline.bank.rows import board_of, graded_rows, rated
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.packs.plans import load_week
from minebank.pipeline.settings.like import Like
from minebank.pipeline.settings.loading import load_settings

# So small that its own layout, mirrored or turned, comes up again and again.
TINY = Board.from_mines(5, 5, [(4, 1), (0, 3), (3, 4)], (2, 2))
GUESS = Board.from_mines(4, 4, [(3, 0), (2, 2), (2, 3)], (2, 1))


@pytest.fixture(scope="module")
def board():
    options = {"size": (9, 9), "mines": 14, "tier": 2, "opened": (25, 45), "seed": 1}
    return minebank.deal((4, 4), **options, bank=None, max_wait=280).board


@pytest.fixture(autouse=True)
def _beside_the_board(board, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.json").write_text(json.dumps(board.as_json()))


def is_copy(one, other):
    turned = [np.rot90(side, n) for side in (one.layout, one.layout.T) for n in range(4)]
    return any(np.array_equal(layout, other.layout) for layout in turned)


def is_near(facts, model):
    """The manual's rule, but for the layout."""
    return (
        facts["tier"] == model.tier
        and abs(facts["stalls"] - model.stalls) <= 1
        and abs(facts["rating"] - model.rating) <= 1 + 1e-9
        and abs(facts["par_seconds"] - model.par_seconds) <= 0.03 * model.par_seconds + 1e-9
        and abs(facts["opened"] - model.opened) <= 5 + 1e-9
    )


def test_opened_is_the_share_that_a_game_begins_with(board):
    shown = sum(mark.isdigit() for row in minebank.Game(board).rows for mark in row)
    assert board.opened == minebank.grade(board).opened == round(100 * shown / 67, 1)


@pytest.mark.parametrize(("width", "height"), [(1, 7), (9, 9), (70, 5)])
def test_opened_is_the_same_without_the_rater(width, height):
    dice = np.random.default_rng(1)
    layouts = dice.random((101, height, width)) < dice.random((101, 1, 1)) / 5
    x, y = dice.integers(width, size=101), dice.integers(height, size=101)
    layouts[np.arange(101), y, x] = False
    boards = pack(layouts), minebank.Grid(width, height), x, y
    assert opened_of(*boards).tolist() == rate_many(*boards, top_tier=1)["opened"].tolist()


@pytest.mark.parametrize("tiny", [False, True])
def test_exact_sampling_keeps_just_the_candidates_that_are_like_it(board, tiny):
    board = TINY if tiny else board
    model, settings = minebank.grade(board), load_settings(like=board)

    def first_candidates(settings):
        return draw(recipe_for(settings, 7), [board.start], 10_000, 10_000)[0]

    rows = rated(first_candidates(load_settings(size=settings.size, mines=board.mine_count)))
    near = rows[[is_near(row, model) for row in rows]]
    expected = near[[not is_copy(board_of(row), board) for row in near]]
    assert len(expected) > 5 and (len(expected) < len(near)) == tiny
    assert first_candidates(settings).tobytes() == expected.tobytes()
    assert rows[settings.filters.matches(rows)].tobytes() == expected.tobytes()


def test_both_languages_deal_the_same_boards_like_it(board):
    asked = [
        (one.start, {"like": Like(one).as_json(), "seed": seed})
        for one, seeds in [(board, 5), (TINY, 40)]
        for seed in range(seeds)
    ]
    asked.append(((0, 0), {"size": (9, 9), "mines": 14, "opened": (0, 8), "seed": 1}))
    dealt = [minebank.deal(at, **options, bank=None, max_wait=280).board for at, options in asked]
    in_js = in_node("return data.map(([at, options]) => minebank.deal(at, options));", asked)
    assert in_js == [one.as_json() for one in dealt]
    assert not any(is_copy(one, TINY) for one in dealt)


def test_the_module_narrows_only_until_it_is_configured_again():
    statuses, narrowed, plain, before = in_node(
        """
        const { readFileSync } = await import("node:fs");
        const { exports: m } = (await WebAssembly.instantiate(readFileSync(data))).instance;
        const set = (tier) => m.configure(9, 9, 14, 0, 2, 2, 99, tier, tier, 0, -1, 0, -1, -1, 0);
        const opened = () => {
          m.begin(4, 4, 1, 0), m.work(100000), m.rate(9, 9, 4, 4);
          return new Int32Array(m.memory.buffer, m.results())[25];
        };
        const statuses = [m.narrow(0, -1, 0, -1), set(0), m.narrow(0, -1, 0, -1), set(2)];
        const before = opened();
        statuses.push(m.narrow(-1, -1, 0, -1), m.narrow(0, -1, 800, -1));
        return [statuses, opened(), set(2) && opened(), before];
        """,
        str(PACKAGE / "minebank.wasm"),
    )
    assert statuses == [-1, 1, -1, 1, -1, 1]
    assert plain == before < 800 <= narrowed


def test_javascript_refuses_what_python_does(board):
    like = board.as_json()
    asked = {
        "needs a guess": {"like": Like(GUESS).as_json()},
        "9x9 with 14 mines": {"like": like, "size": [8, 8]},
        "tier 2-2": {"like": like, "tier": 3},
        "a board has width": {"like": "board.json"},
        "wider opened": {"size": [9, 9], "mines": 14, "opened": [0, 8]},
        "has none that fits": {"like": like, "maxWait": 0, "bank": [like]},
    }
    body = "try { minebank.deal([4, 4], options); } catch (error) { return error.message; }"
    messages = in_node(f"return data.map((options) => {{ {body} }});", list(asked.values()))
    assert all(part in message for part, message in zip(asked, messages, strict=True)), messages


@pytest.mark.parametrize("method", ["uniform", "walk"])
def test_a_bank_is_verified_and_remade_without_the_boards_file(board, method, run):
    flags = f"--like board.json --start 4,4 --per-start 4 --method {method} --seed 1"
    run("generate", *flags.split(), "--out", "a.parquet")
    Path("board.json").unlink()
    with minebank.open_bank("a.parquet") as bank:
        assert [is_near(one.as_json(), board) for one in bank] == [True] * 4
        assert len(list(bank.boards(like=board))) == 4
    assert minebank.verify("a.parquet").ok
    minebank.remake("a.parquet", out="b.parquet").close()
    assert contents(Path("b.parquet")) == contents(Path("a.parquet"))


def test_verify_finds_its_mirror_image_and_trusts_no_stored_range(board):
    minebank.generate(like=board, starts=[(4, 4)], per_start=3, seed=1, out="a.parquet").close()
    with BankFile("a.parquet") as bank:
        metadata, rows = bank.metadata, bank.read(0, 3)
    far = minebank.deal((4, 4), size=(9, 9), mines=14, tier=1, seed=1, bank=None).board
    rows[1:] = graded_rows([Board(board.layout.T, (4, 4)), far], rated=True)[0]
    bare = type(metadata.filters)(like=metadata.filters.like)
    metadata = replace(metadata, settings=replace(metadata.settings, filters=bare))
    write_bank(Path("bad.parquet"), metadata, [rows])
    said = [(one.row, one.message) for one in minebank.verify("bad.parquet").problems]
    assert {row for row, _ in said} == {1, 2}
    assert any(row == 1 and "layout" in message for row, message in said)
    assert any(row == 2 and "its tier is 1" in message for row, message in said)


def test_a_bank_cannot_name_a_file_to_be_like(board, monkeypatch):
    monkeypatch.setattr(Like, "__str__", lambda _: "board.json")
    with pytest.raises(DamagedBankError, match="game ID"):
        minebank.generate(like=board, starts=[(4, 4)], per_start=1, seed=1, out="a.parquet")


def test_files_and_plans_find_the_board_beside_them(board):
    Path("plans").mkdir()
    Path("board.json").rename("plans/final.json")
    Path("plans/level.toml").write_text('like = "final.json"')
    Path("plans/plan.toml").write_text('[[chapter]]\nlevels = 2\nlike = "final.json"')
    Path("plans/week.toml").write_text('like = "final.json"\n[monday]\nopened = "35-100"')
    minebank.campaign("plans/plan.toml", seed=1, out="campaign")
    made = json.loads(Path("campaign/levels.json").read_text())
    made.append(minebank.deal((0, 0), "plans/level.toml", seed=1).board.as_json())
    assert [is_near(one, board) and one["mine_count"] for one in made] == [14] * 3
    assert load_settings("plans/level.toml").name == "level"
    monday, tuesday, *_ = (day.settings for day in load_week("plans/week.toml")[1])
    assert tuesday == load_settings(like=board) and tuesday.filters.opened[0] < 35
    assert monday.filters.opened == (35, tuesday.filters.opened[1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"like": GUESS}, "needs a guess"),
        ({"like": Board(TINY.layout)}, "no start"),
        ({"like": "builtin"}, "holds several"),
        ({"like": "nowhere.json"}, "nowhere.json"),
        ({"like": 7}, "must be a board"),
        ({"size": (8, 8)}, "9x9 with 14 mines.*leave out size"),
        ({"mines": 15}, "leave out mines"),
        ({"tier": 3}, "tier 2.*tier='3'"),
        ({"needs": "search"}, "like sets the tier"),
        ({"logic": "simple"}, "logic='pair'"),
    ],
)
def test_what_cannot_be_matched_is_refused(options, message):
    with pytest.raises(BadInputError, match=message):
        load_settings(**{"like": "board.json"} | options)


def test_each_command_says_why_it_cannot_use_the_board():
    with minebank.open_bank() as bank, pytest.raises(minebank.NoMatchError, match="9x9 with 14"):
        bank.pick((0, 0), like="board.json")
    with pytest.raises(minebank.NoMatchError, match="9x9 with 14"):
        minebank.export("builtin", like="board.json", out="none.json")
    with pytest.raises(BadInputError, match="leave out target_rating"):
        minebank.tune(like="board.json", target_rating=40)
    with pytest.raises(BadInputError, match=r"board\.json"):
        minebank.export("builtin", like="board.json", out="board.json")


def test_par_is_filtered_at_the_default_pace(caplog):
    Path("pace.toml").write_text("base = 420\nbbbv = 184\nzini = 176\nopenings = 614\nspan = 29")
    options = {"starts": [(0, 0)], "par": (60, 70), "pace": "pace.toml"}
    minebank.export("builtin", **options, out="slow.json")
    pars = [one["par_seconds"] for one in json.loads(Path("slow.json").read_text())]
    assert 119.9 < min(pars) < max(pars) < 140.1 and "default pace" in caplog.text
