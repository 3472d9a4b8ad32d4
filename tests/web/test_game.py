"""The package's game keeps Python's rules, and gives its hints, move by move."""

import json
import random
from collections import Counter
from dataclasses import asdict

import oracle
import pytest
from node import in_node

import minebank
from minebank.engine.difficulty.patterns import PATTERNS

REPLAY = """
    const snake = ([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value];
    const told = (hint) => hint && Object.fromEntries(Object.entries(hint).map(snake));
    return data.map(({ board, logic, moves }) => {
      const game = new minebank.Game(board, { logic });
      return moves.map(([move, argument]) => [
        told(game[move](argument ?? undefined) ?? null),
        told(game.currentHint),
        ...[game.rows, game.state, game.loss, game.minesLeft, game.thumbDown, game.wildClicksLose],
      ]);
    });
"""
NAMES = {"toggle_flag": "toggleFlag", "give_up": "giveUp"}


def as_json(board):
    return {
        "width": board.width,
        "height": board.height,
        "start": board.start,
        "mines": board.mines,
    }


def play(board, logic, draw):
    """Play at random, but mostly well. Return the moves, and what followed each."""
    game, moves, states = minebank.Game(board, logic=logic), [], []
    direct, luck, over = draw.random() < 0.5, draw.choice([0, 0.1, 0.4]), 0
    while over < 2 and len(moves) < 400:
        square = draw.randrange(board.width), draw.randrange(board.height)
        move = "hint"
        if draw.random() < luck:
            sensible = "toggle_flag" if board.layout[square[::-1]] else "reveal"
            move = draw.choice([sensible, "chord"] * 9 + ["check", "reveal", "toggle_flag"])
            move = "give_up" if draw.random() < 0.01 else move
        if move == "hint":
            argument, hint = {"direct": direct}, game.hint(direct=direct)
            over += not (hint or game.thumb_down)
        else:
            argument = None if move in ("check", "give_up") else square
            hint = getattr(game, move)(*filter(None, [argument]))
        moves.append([NAMES.get(move, move), argument])
        hints = [each and asdict(each) for each in (hint, game.current_hint)]
        facts = game.state, game.loss, game.mines_left, game.thumb_down, game.wild_clicks_lose
        states.append([*hints, game.rows, *facts])
    return moves, json.loads(json.dumps(states))


def test_seeded_games_go_alike():
    draw = random.Random(1)
    boards = [minebank.Board(*board) for board in oracle.random_boards(1, 40, 9, 7, range(6, 16))]
    boards += [minebank.Board(*next(oracle.random_boards(2, 1, 70, 3, 30)))]
    boards += [
        minebank.deal((4, 4), size=(9, 9), mines=14, teaches=lesson, seed=seed).board
        for lesson in PATTERNS
        for seed in range(4)
    ]
    logics = [draw.choice([None, None, None, "simple", "pair", "both", "count"]) for _ in boards]
    played = [play(board, logic, draw) for board, logic in zip(boards, logics, strict=True)]
    games = [
        {"board": as_json(board), "logic": logic, "moves": moves}
        for board, logic, (moves, _) in zip(boards, logics, played, strict=True)
    ]
    for theirs, (_, ours) in zip(in_node(REPLAY, games), played, strict=True):
        assert theirs == ours
    states = [state for _, each in played for state in each]
    assert {state[0]["pattern"] for state in states if state[0]} == set(PATTERNS)
    ends = Counter(each[-1][4] or each[-1][3] for _, each in played)
    assert {"won", "mine", "wild_click", "given_up"} <= ends.keys()


def test_any_board_is_graded_as_python_grades_it():
    boards = [minebank.Board(*board) for board in oracle.random_boards(3, 200, 9, 9, range(8, 20))]
    boards += [minebank.Board(*next(oracle.random_boards(6, 1, 255, 255, 1500)))]
    graded = in_node("return data.map(minebank.grade);", list(map(as_json, boards)))
    assert 20 < graded.count(None) < 180
    for board, theirs in zip(boards, graded, strict=True):
        ours = vars(minebank.grade(board)) | {"id": board.id}
        assert (theirs is None) == (ours["technique"] == "guess")
        for key in ("id", "technique", "search_rounds", "zini", "tier", "patterns", "rating"):
            assert theirs is None or theirs[key] == ours[key]


def test_a_game_can_speak_another_language():
    board = {"width": 4, "height": 1, "start": [0, 0], "mines": "20"}
    words = {
        "sentence": "{why}, also ist {square} {verdict}.",
        "no_choice_one": "{clue} zeigt {number}",
        "a_mine": "eine Mine",
        "name": "{x}/{y}",
    }
    body = """
        const game = new minebank.Game(data.board, { words: data.words });
        return [game.hint(), game.hint()].map((hint) => hint.reason);
    """
    reasons = in_node(body, {"board": board, "words": words})
    assert reasons == [None, "1/0 zeigt 1, also ist 2/0 eine Mine."]


HARD_HINTS = """
    return data.boards.map((board) => {
      const game = new minebank.Game(board, { words: data.words });
      const hints = [];
      while (game.state === "playing") hints.push(game.hint({ direct: true }));
      return hints.filter((hint) => hint.reason && hint.clues.length > 2);
    });
"""


def lessons(count, *names):
    return [
        minebank.deal((4, 4), size=(9, 9), mines=18, teaches=name, seed=seed).board
        for name in names
        for seed in range(count)
    ]


@pytest.mark.parametrize("count", [10, pytest.param(300, marks=pytest.mark.thorough)])
def test_proofs_are_the_same_in_both_languages(count):
    boards = lessons(count, "chain", "count")
    theirs = in_node(HARD_HINTS, {"boards": list(map(as_json, boards))})
    assert sum(bool(hint["proof"]) for hints in theirs for hint in hints) > count
    for board, hints in zip(boards, theirs, strict=True):
        game, ours = minebank.Game(board), []
        while game.state == "playing":
            if (hint := game.hint(direct=True)).reason and len(hint.clues) > 2:
                ours.append([hint.reason, asdict(hint)["proof"]])
        assert json.loads(json.dumps(ours)) == [[hint["reason"], hint["proof"]] for hint in hints]


def test_a_translation_without_the_words_of_proofs_gets_no_english():
    keys = "run_121", "search_mine", "search_safe", "count_mine", "count_safe", "count_far"
    words = dict.fromkeys(keys, "darum") | {"sentence": "{why}"}
    boards = list(map(as_json, lessons(3, "1-2-1", "chain", "count")))
    hints = [
        hint for each in in_node(HARD_HINTS, {"boards": boards, "words": words}) for hint in each
    ]
    told = {(hint["pattern"], hint["reason"]) for hint in hints if hint["pattern"] != "1-2-2-1"}
    assert {reason for _, reason in told} == {"darum"} and len(told) >= 3


def test_a_bad_board_or_move_names_its_cause():
    good = {"width": 4, "height": 3, "start": [0, 0], "mines": [[3, 2]]}
    cases = [
        (None, None, "a board has width"),
        (good | {"width": 256}, None, "width must be"),
        (good | {"start": None}, None, "the start must be"),
        (good | {"start": [3, 2]}, None, "on a mine"),
        (good | {"mines": 5}, None, "pairs or hex"),
        (good | {"mines": "001"}, None, "4 hex digits"),
        (good | {"mines": "0001"}, None, "past the board"),
        (good | {"mines": [[3, 2], [3, 2]]}, None, "listed twice"),
        (good, [4, 0], "off the 4x3 board"),
    ]
    body = """return data.map(([board, square]) => {
        try { new minebank.Game(board).reveal(square); } catch (error) { return `${error}`; }
    });"""
    for (*_, cause), message in zip(cases, in_node(body, cases), strict=True):
        assert message.startswith("BadInputError") and cause in message
