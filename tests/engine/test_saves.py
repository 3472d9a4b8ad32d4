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


def test_a_restored_game_is_the_same_and_goes_on_the_same():
    met = set()
    for seed in range(25):
        twin = None
        for game, move in played_at_random(seed):
            if twin:
                move(twin)
                assert all_of(twin) == all_of(game)
            saved = json.loads(json.dumps(game.save()))
            twin = Game.restore(saved)
            assert all_of(twin) == all_of(game) and twin.save() == saved
            met |= {game.state, game.loss, *saved, "thumb" * game.thumb_down}
    assert met >= {"won", "given_up", "mine", "wild_click", "logic", "hints", "thumb"}


@pytest.mark.parametrize(("change", "named"), DAMAGED)
def test_a_damaged_save_is_refused_by_name(change, named):
    with pytest.raises(BadInputError, match=named):
        Game.restore(SAVED | change)
