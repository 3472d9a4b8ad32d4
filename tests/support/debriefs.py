"""What the page must tell at the end of a game, whichever back end it has."""

import json
import re
from pathlib import Path

import minebank
from minebank.formats.programs.tatham import parse_id

GUESSED_AT = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4


def saved_file(player):
    with player.page.expect_download() as download:
        player.press("Save game")
    return Path(download.value.path())


def marked(player, look):
    cells = player.page.locator(f"[data-proof={look}]")
    places = cells.evaluate_all("all => all.map(({dataset}) => [+dataset.x, +dataset.y])")
    return set(map(tuple, places))


def check_debrief_of_a_loss(player):
    assert player.button("Save game").is_hidden()  # the file shows the mines
    player.click(3, 3)
    before = player.rows
    player.click(3, 4)
    ended, found = player.rows, minebank.hint(before, mines=5, odds=True)
    # The 2 needs one more mine among five squares.
    assert re.match(r"You lost.* A was a guess.* 20%", player.status), player.status
    assert player.cell(3, 4).get_attribute("data-letter") == "A"
    assert marked(player, "sure") == set(found.safe) == {(3, 1), (1, 3), (2, 3)}
    assert player.sees(player.page.locator("#status"), "#message")

    pages = int(re.search(r"1/(\d)", player.status)[1])
    for _ in range(1, pages):
        player.press("Next step")
        assert player.rows == before and player.page.locator(".clue").count()
        assert player.sees(player.page.locator("#status"), "#message")
    (safe,) = marked(player, "safe")
    assert safe in found.safe
    assert f" {player.cell(*safe).get_attribute('data-letter')} is safe" in player.status
    for _ in range(1, pages):
        player.press("Previous step")
    assert player.rows == ended

    told = player.status
    player.reload()
    assert player.status == told
    reviewed = minebank.review(path := saved_file(player))
    assert [(move.square, move.verdict) for move in reviewed.moves] == [
        ((3, 3), "sure"),
        ((3, 4), "guess"),
    ]
    assert minebank.Game.restore(json.loads(path.read_text())).board == parse_id(GUESSED_AT)
    player.press("New game")
    assert not player.page.locator("[data-proof]").count()
    assert player.button("Save game").is_hidden() and player.button("Next step").is_hidden()


def check_debrief_of_a_win(player):
    player.click(3, 3)
    player.click(4, 3)
    player.hint_until_the_end()
    assert re.match(r"You won.* 1 guess\b", player.status), player.status
    reviewed = minebank.review(saved_file(player))
    assert reviewed.result == "won"
    assert [move.square for move in reviewed.moves if move.verdict == "guess"] == [(4, 3)]
