"""The package's odds and saves are Python's, and a save crosses between the languages."""

import json
import re
from dataclasses import asdict

from node import in_node
from oracle import random_boards
from saved_games import DAMAGED, SAVED, played_at_random

from minebank import Board, Game

RESTORE = """return data.map((saved) => {
    const game = minebank.Game.restore(saved);
    const hint = game.currentHint;
    const told = hint && [hint.square, hint.reason];
    const seen = [game.rows, game.state, game.loss, game.thumbDown, told];
    const [odds, again] = [game.odds(), game.save()];
    for (const move of "hint check hint hint undo undo hint hint".split(" ")) game[move]();
    return { seen, odds, again, later: game.save() };
});"""


def seen_in(game):
    hint = game.current_hint and asdict(game.current_hint)
    seen = game.rows, game.state, game.loss, game.thumb_down
    return json.loads(json.dumps([*seen, hint and [hint["square"], hint["reason"]]]))


def untimed(saved):
    return saved | {"moves": [move[:3] for move in saved["moves"]]}


def test_saves_and_odds_cross_between_the_languages():
    saves = [SAVED, Game(Board(*next(random_boards(5, 1, 64, 64, 700)))).save()]
    saves += [game.save() for seed in range(12) for game, _ in played_at_random(seed)]
    saves += [game.save() for seed in range(6) for game, _ in played_at_random(seed, undo=15)]
    assert {"hints", "given_up", "logic", "undos"} <= {key for saved in saves for key in saved}
    for saved, theirs in zip(saves, in_node(RESTORE, saves), strict=True):
        game = Game.restore(saved)
        assert (theirs["seen"], theirs["odds"], theirs["again"]) == (
            seen_in(game),
            game.odds(),
            saved,
        )
        for move in (
            game.hint,
            game.check,
            game.hint,
            game.hint,
            *[game.undo] * 2,
            *[game.hint] * 2,
        ):
            move()
        assert untimed(theirs["later"]) == untimed(game.save())
        assert seen_in(Game.restore(theirs["later"])) == seen_in(game)


def test_a_damaged_save_is_refused_by_name():
    body = """return data.map((saved) => {
        try { minebank.Game.restore(saved); } catch (error) { return `${error}`; }
    });"""
    messages = in_node(body, [SAVED | change for change, _ in DAMAGED])
    for (_, named), message in zip(DAMAGED, messages, strict=True):
        assert re.match(f"BadInputError: .*{named}", message)
