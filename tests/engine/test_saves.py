import json

import pytest
from saved_games import DAMAGED, SAVED, played_at_random

from minebank import BadInputError, Game


def all_of(game):
    return game.rows, game.state, game.loss, game.thumb_down, game.current_hint, game.rules


def test_a_save_restores_as_it_was_written():
    game = Game.restore(SAVED)
    assert (game.state, game.loss, game.seconds) == ("lost", "mine", pytest.approx(3))
    assert game.rows[1][6] == "!" and game.rows[2][3] == "F"
    assert game.save() == SAVED


def test_rules_and_times_may_be_left_out():
    bare = {key: SAVED[key] for key in ("kind", "format", "board")} | {"moves": [["reveal", 6, 4]]}
    assert Game.restore(bare).save() == bare | {"rules": "classic"}
    assert Game.restore(bare).state == "playing"
    assert Game.restore(bare | {"rules": "strict", "logic": "both"}).loss == "wild_click"


def test_classic_rules_forgive_wrong_flags():
    flags = [["flag", 6, y] for y in range(5)]
    assert Game.restore(SAVED | {"moves": flags, "rules": "strict"}).loss == "flags"
    game = Game.restore(SAVED | {"moves": [*flags, ["flag", 5, 0]]})
    assert (game.state, game.mines_left, game.wild_clicks_lose) == ("playing", -1, False)


@pytest.mark.parametrize("undo", [0, 3])
def test_a_restored_game_is_the_same_and_goes_on_the_same(undo):
    met = set()
    for seed in range(25):
        twin = None
        for game, move in played_at_random(seed, undo):
            if twin:
                move(twin)
                assert all_of(twin) == all_of(game)
            saved = json.loads(json.dumps(game.save()))
            twin = Game.restore(saved)
            assert all_of(twin) == all_of(game) and twin.save() == saved
            met |= {game.state, game.loss, *saved, "thumb" * game.thumb_down}
    assert met >= {"won", "given_up", "mine", "wild_click", "logic", "hints", "thumb"}
    assert ("undos" in met) == bool(undo)


def test_undo_gives_the_game_that_never_had_the_move():
    losses = set()
    for seed in range(25):
        for game, _ in played_at_random(seed):
            saved = game.save()
            saved.pop("hints", None)
            twin, moves = Game.restore(saved), saved["moves"]
            twin.undo()
            if not game.can_undo:
                assert twin.save() == saved
                continue
            losses.add(game.loss)
            left = moves[: twin.move_count]
            never, once = (Game.restore(saved | {"moves": moves[: len(left) + n]}) for n in (0, 1))
            assert all_of(twin) == all_of(never) and twin.rows != game.rows == once.rows
            assert twin.save() == saved | {"moves": left, "undos": 1}
            assert (twin.hint(), twin.hint()) == (never.hint(), never.hint())
    assert losses >= {None, "mine", "wild_click"}


@pytest.mark.parametrize(("change", "named"), DAMAGED)
def test_a_damaged_save_is_refused_by_name(change, named):
    with pytest.raises(BadInputError, match=named):
        Game.restore(SAVED | change)
