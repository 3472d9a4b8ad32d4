"""The package deals the very boards that Python deals."""

import random
import shutil
from pathlib import Path

import pytest
from node import in_node

import minebank
from minebank.pipeline.settings.filters import FILTERS

DEAL_EACH = "return data.map(([start, options]) => minebank.deal(start, options));"
thorough = pytest.mark.thorough


def clicks(options, count):
    width, height = options.get("size", (30, 16))
    draw = random.Random(str(options))
    seeds = [0, 2**53 - 1, *(draw.randrange(2**53) for _ in range(count - 2))]
    return [
        ((draw.randrange(width), draw.randrange(height)), options | {"seed": seed})
        for seed in seeds
    ]


def in_python(start, options):
    return minebank.deal(start, **options, bank=None, max_wait=280).board.as_json()


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({}, 200),
        ({"settings": "easy", "size": (8, 8)}, 100),
        ({"size": (3, 5), "mines": 2, "bbbv": (1, 9)}, 50),
        ({"size": (16, 16), "mines": 40, "logic": "simple"}, 100),
        ({"size": (9, 9), "mines": 16, "logic": "pair", "bbbv": (20, 30)}, 100),
        ({"size": (9, 9), "mines": 16, "needs": "count"}, 100),
        ({"size": (9, 9), "mines": 14, "teaches": "1-2-2-1"}, 50),
        ({"size": (9, 9), "mines": 14, "tier": (3, 4), "stalls": (2, 9)}, 100),
        ({"size": (9, 9), "mines": 14, "rating": (40.5, 44)}, 50),
        ({"size": (9, 9), "mines": 14, "tier": 1}, 50),
        ({"size": (9, 9), "mines": 14, "opened": (20, 40.3), "par": (8, 9.25)}, 30),
        pytest.param({"opened": (45, 55), "par": (60, 61)}, 3, marks=thorough),
        ({"mines": 170}, 30),
        ({"size": (12, 12), "mines": 56, "logic": "count"}, 30),
        pytest.param({"size": (10, 10), "mines": 38, "tier": 2}, 30, marks=thorough),
        pytest.param({"size": (30, 20), "mines": 130}, 100, marks=thorough),
        pytest.param({"size": (20, 20), "mines": 135}, 10, marks=thorough),
        pytest.param({"size": (64, 12), "mines": 120}, 50, marks=thorough),
        pytest.param({"size": (34, 6), "mines": 76}, 5, marks=thorough),
    ],
    ids=str,
)
def test_node_and_python_deal_the_same_boards(options, count):
    asked = clicks(options, count)
    assert in_node(DEAL_EACH, asked) == [in_python(*click) for click in asked]


def test_a_worker_deals_the_same_board_and_can_be_stopped():
    boards, stopped = in_node(
        """
        const stop = new AbortController();
        const slow = { size: [64, 64], mines: 1900, signal: stop.signal };
        const never = minebank.dealInWorker([0, 0], slow);
        const deals = [7, 8].map((seed) => minebank.dealInWorker([15, 8], { seed }));
        const boards = await Promise.all(deals);
        stop.abort();
        return [boards.map((b) => [b, b.fresh]), await never.catch((error) => error.name)];
        """
    )
    assert boards == [[in_python((15, 8), {"seed": seed}), True] for seed in (7, 8)]
    assert stopped == "AbortError"


def test_past_the_wait_a_banks_board_is_proved_and_said_to_be_one():
    with minebank.open_bank() as bank:
        boards = [board.as_json() for board in bank.boards((15, 8))]
        hardest = {board.id for board in bank.boards((15, 8), tier=(4, 5))}
    needs_a_guess = boards[0] | {"mines": [[0, 0], [2, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}
    needs_a_guess["mines"] += [[x, y] for x in range(31 - 4, 30) for y in range(16)]
    needs_a_guess["mines"] += [[x, y] for x in range(24, 27) for y in range(15)]
    assert len(needs_a_guess["mines"]) == 99
    taken, in_worker, *refusals = in_node(
        """
        const [bank, bad] = data, options = { maxWait: 0, bank, tier: [4, 5] };
        const take = (seed) => minebank.deal([15, 8], { ...options, seed });
        const refusal = (start, bank) => {
          try { return minebank.deal(start, { maxWait: 0, bank }); } catch (e) { return e.name; }
        };
        const slow = { ...options, method: "uniform", bbbv: [0, 999], maxWait: 1e-9 };
        return [
          [1, 2, 3, 4, 5].map(take).map((board) => [board.id, board.fresh]),
          (await minebank.dealInWorker([15, 8], slow)).fresh,
          refusal([0, 0], bank),
          refusal([15, 8], [bad]),
        ];
        """,
        [boards, needs_a_guess],
    )
    assert len({name for name, _ in taken}) > 1
    assert all(name in hardest and fresh is False for name, fresh in taken)
    assert (in_worker, refusals) == (False, ["JobFailedError"] * 2)


def test_bad_arguments_name_their_cause_and_leave_the_module_sound():
    cases = [
        ([30, 0], {}, "off the 30x16 board"),
        ([1.5, 0], {}, "two whole numbers"),
        (None, {}, "two whole numbers"),
        ([0, 0], {"size": [65, 9]}, "a side must be"),
        ([0, 0], {"size": "9x9"}, "size must be"),
        ([4, 4], {"size": [9, 9], "mines": 73}, "leaves room for 72"),
        ([0, 0], {"mines": -1}, "mines must be"),
        ([0, 0], {"seed": 2**53}, "seed must be"),
        ([0, 0], {"logic": "hard"}, "unknown logic"),
        ([0, 0], {"logic": "simple", "tier": 4}, "no board has all of"),
        ([0, 0], {"tier": [4, 2]}, "tier must be"),
        ([0, 0], {"teaches": "121"}, "unknown pattern"),
        ([0, 0], {"max_wait": 1}, "unknown option"),
        ([0, 0], {"maxWait": "soon"}, "maxWait must be"),
        ([0, 0], {"settings": "toString"}, "unknown level"),
        ([0, 0], {"bank": 5}, "bank must be"),
    ]
    *errors, board = in_node(
        """
        const errors = data.map(([start, options]) => {
          try { return minebank.deal(start, options); }
          catch (error) { return [error instanceof exported.BadInputError, error.message]; }
        });
        return [...errors, minebank.deal([15, 8], "expert", { seed: 7 })];
        """,
        cases,
    )
    for (*_, cause), (is_bad_input, message) in zip(cases, errors, strict=True):
        assert is_bad_input and cause in message
    assert board == in_python((15, 8), {"seed": 7})


def test_no_argument_is_passed_over():
    calls = {
        "minebank.deal([0, 0], 'easy', 7)": "the options must be an object",
        "minebank.deal([0, 0], { mines: 50 }, { seed: 1 })": "unknown level",
        "minebank.dealInWorker([0, 0], 7)": "the options must be an object",
        "minebank.dealInWorker([0, 0], { signal: new AbortController() })": "signal must be",
        "exported.load({ wasm: new TextEncoder().encode('<html>') })": "cannot run wasm",
        "exported.load({ levels: 'easy' })": "levels must be an object",
        "dealOf({ mine: 3 })": 'unknown option "mine"',
        "dealOf({ proposals: 'many' })": "proposals must be",
        "dealOf(null)": "must be an object",
    }
    *errors, board = in_node(
        f"""
        const dealOf = async (own) =>
            (await exported.load({{ levels: {{ own }} }})).deal([0, 0], "own");
        const calls = [{", ".join(f"async () => {call}" for call in calls)}];
        const errors = await Promise.all(calls.map((call) => call().catch(String)));
        return [...errors, minebank.deal([15, 8], undefined, {{ seed: 7 }})];
        """
    )
    for cause, error in zip(calls.values(), errors, strict=True):
        assert error.startswith("BadInputError") and cause in error
    assert board == in_python((15, 8), {"seed": 7})


def test_each_filter_has_pythons_limits():
    cases = [
        {name: [each.limits.low, each.limits.high + past]}
        for name, each in FILTERS.items()
        if each.limits
        for past in (0, 1)
    ]
    errors = in_node(
        """
        return data.map((filters) => {
          try { minebank.deal([0, 0], { ...filters, maxWait: 0 }); } catch (e) { return e.name; }
        });
        """,
        cases,
    )
    assert errors == ["JobFailedError", "BadInputError"] * (len(cases) // 2)


def test_hopeless_settings_end_in_an_error():
    asked = {"size": [4, 4], "mines": 6, "bbbv": 10, "teaches": "chain"}
    body = "try { minebank.deal([0, 0], data); } catch (error) { return error.message; }"
    assert "hopeless" in in_node(body, asked)


def test_the_package_is_small_and_so_is_an_expert_game(tmp_path):
    package = minebank.write_site(out=tmp_path / "site").package
    archive = Path(shutil.make_archive(tmp_path / "package", "gztar", package))
    assert archive.stat().st_size < 200_000
    state, memory = in_node(
        """
        const game = new minebank.Game(minebank.deal([15, 8], { seed: 1, tier: 5 }));
        while (game.state === "playing" && game.hint());
        return [game.state, minebank.memoryBytes];
        """,
        package=package,
    )
    assert state == "won"
    assert memory < 16_000_000
