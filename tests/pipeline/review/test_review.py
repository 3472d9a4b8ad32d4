"""Each way for a game to end gets its sentence, from each kind of input."""

import gzip
import json
import random
import re
from itertools import islice

import pytest
from pages import opened, out_of_sight

import minebank
from minebank import BadInputError, Board, Game
from minebank.engine.saves import Save
from minebank.pipeline.number_text import risk_percent

BOARD = Board.from_mines(7, 5, [(4, 0), (6, 1), (3, 2), (1, 4), (5, 4)], (0, 0))
FIFTY_FIFTY = Board.from_mines(4, 2, [(3, 0)], (0, 0))
GUESSED = [
    ["flag", 3, 2, 900],
    ["reveal", 4, 2, 5400],
    ["chord", 2, 2, 6100],
    ["reveal", 6, 1, 7000],
]


def saved(moves, board=BOARD, **more):
    return Save(board, []).as_json() | {"moves": moves} | more


def reveals(*squares):
    return [["reveal", *square] for square in squares]


def finished(moves):
    """Return the moves, and after them those of the hints, up to the win."""
    game = Game.restore(saved(moves))
    while game.hint():
        game.hint()
    return [move[:3] for move in game.save()["moves"]]


def write_moves(folder, text, board=BOARD):
    (folder / "board.json").write_text(json.dumps(Save(board, []).as_json()["board"]))
    (folder / "moves.csv").write_text(text)
    return "review", "board.json", "--moves", "moves.csv"


def test_the_json_of_a_saved_game_and_of_its_csv(run, tmp_path):
    printed = json.loads(run("review", "-", "--json", input=json.dumps(saved(GUESSED))).stdout)
    risk = Game.restore(saved(GUESSED[:3])).odds()[1][6]
    unjudged = {"verdict": None, "risk": None, "tier": None}
    assert printed == {
        "result": "lost",
        "moves": [
            {"action": "flag", "square": [3, 2]} | unjudged,
            {"action": "reveal", "square": [4, 2], "verdict": "sure", "risk": 0, "tier": 3},
            {"action": "chord", "square": [2, 2], "verdict": "sure", "risk": 0, "tier": 1},
            {"action": "reveal", "square": [6, 1], "verdict": "guess", "risk": risk, "tier": None},
        ],
    }
    assert printed == minebank.review(Game.restore(saved(GUESSED))).as_json()
    rows = "".join(f"{y};{x};{action.title()};{ms / 1000}\n" for action, x, y, ms in GUESSED)
    command = write_moves(tmp_path, "My log\nY;X;Action;Seconds\n" + rows.replace(".", ","))
    assert json.loads(run(*command, "--json").stdout) == printed
    assert "4.5 s before move 2, when 3,3 was safe by a single" in run(*command).stdout


@pytest.mark.parametrize(
    ("game", "result", "facts"),
    [
        (lambda: saved(finished([])), "won", ["no guess"]),
        (lambda: saved(finished(reveals((6, 4)))), "won", ["1 guess", "move 1", "was safe by"]),
        (
            lambda: saved(GUESSED),
            "lost",
            ["Move 4 was a guess", "% risk", "was safe by", "hit the mine at 6,1"],
        ),
        (lambda: saved(reveals((3, 2))), "lost", ["3,2", "sure to be a mine", "3,3 was safe"]),
        (
            lambda: saved([["flag", 3, 3], ["chord", 2, 2]]),
            "lost",
            ["Move 2", "wrong flag at 3,3", "mine at 3,2"],
        ),
        (
            lambda: saved(reveals((3, 0)), FIFTY_FIFTY),
            "lost",
            ["forced", "50%", "this board needs a guess"],
        ),
        (lambda: saved(reveals((3, 1)), FIFTY_FIFTY), "won", ["1 guess", "needs a guess"]),
        (lambda: saved([], FIFTY_FIFTY), "unfinished", ["no square is sure"]),
        (lambda: saved(reveals((3, 3))), "unfinished", ["1 move", "no guess", "is safe by"]),
        (lambda: saved([], given_up=5), "unfinished", ["given up", "3,3 was safe"]),
        (lambda: saved(reveals((6, 4)), rules="strict", logic="both"), "lost", ["away", "strict"]),
        (
            lambda: saved([["flag", 6, y] for y in range(5)], rules="strict"),
            "lost",
            ["Move 5", "wrong flag at 6,0 and 3 more", "strict"],
        ),
    ],
)
def test_each_ending_has_one_sentence(game, result, facts, tmp_path):
    review = minebank.review(game(), out=tmp_path / "page.html")
    assert review.result == result
    assert all(fact in review.summary for fact in facts), review.summary
    assert review.summary.index(".") == len(review.summary) - 1
    assert str(review).startswith(review.summary + "\n")
    assert review.summary in (tmp_path / "page.html").read_text()


def test_a_first_click_that_is_not_the_start(run, tmp_path):
    command = write_moves(tmp_path, "action,x,y\nreveal,5,2\nreveal,6,1\n")
    assert "--own-start" in run(*command).stderr
    sentence = run(*command, "--own-start").stdout.splitlines()[0]
    assert re.search("Move 2 .* forced .* first click at 5,2; from its start, 0,0", sentence)
    command = write_moves(tmp_path, "action,x,y\nreveal,6,1\n")
    [move] = json.loads(run(*command, "--own-start", "--json", "--out", "a.html").stdout)["moves"]
    assert (move["verdict"], move["risk"]) == ("forced", pytest.approx(5 / 35))


def test_the_players_own_first_click_is_no_idle_move_and_ends_no_pause(run, tmp_path):
    command = write_moves(tmp_path, "action,x,y,ms\nreveal,0,0,9000\nreveal,3,3,9500\n")
    said = run(*command, "--own-start").stdout
    assert "the first click, 1 sure." in said and "0.5 s before move 2" in said


def test_the_moves_of_two_games_are_not_joined(run, tmp_path):
    command = write_moves(tmp_path, "game,action,x,y\na,reveal,3,3\nb,reveal,4,2\n")
    assert "line 3: move 2" in run(*command, code=2).stderr


def test_a_level_of_a_pack(run, tmp_path):
    write_moves(tmp_path, "action,x,y\nreveal,3,1\n")
    boards = [Save(board, []).as_json()["board"] for board in (BOARD, FIFTY_FIFTY)]
    (tmp_path / "pack.json").write_text(json.dumps(boards))
    command = "review", "pack.json", "--moves", "moves.csv", "--json"
    assert "2 boards" in run(*command, code=2).stderr
    for choice in (["--level", 2], ["--id", FIFTY_FIFTY.id]):
        assert json.loads(run(*command, *choice).stdout)["result"] == "won"


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("flag,3,2,1\njump,1,1,2", "line 3: move 2: unknown action 'jump'"),
        ("reveal,7,0,1", "line 2: move 1: the square 7,0 is off"),
        ("reveal,4", "line 2: move 1: y must be"),
        ("reveal,4,2,soon", "line 2: move 1: 'soon'"),
        ("reveal,4,2,5\nreveal,3,3,4", "move 2: its time"),
        ("reveal,3,2,\nreveal,3,3,", "move 2 cannot apply"),
    ],
)
def test_a_move_that_cannot_apply_is_named(run, tmp_path, rows, named):
    command = write_moves(tmp_path, f"action,x,y,time\n{rows}\n")
    error = run(*command, "--out", "page.html", code=2).stderr
    assert "moves.csv" in error and named in error
    assert not (tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (json.dumps(saved([*GUESSED[:2], ["chord", 2]])), "move 3"),
        (json.dumps(saved([*GUESSED, ["flag", 0, 4]])), "move 5"),
        (json.dumps(saved(GUESSED))[:-9], "not valid JSON"),
        (json.dumps(saved(GUESSED)) * 2, "more follows"),
        (
            json.dumps(saved([["flag", 0, 4]] * 4000, Board.from_mines(255, 255, [], (0, 0)))),
            "limit",
        ),
        ("action,x,y\nreveal,4,2\n", "--moves"),
        ("", "--moves"),
    ],
    ids=lambda value: value[:15],
)
def test_a_damaged_save_is_refused(run, tmp_path, text, named):
    (tmp_path / "game.json").write_text(text)
    error = run("review", "game.json", code=2).stderr
    assert "game.json" in error and named in error


def test_whole_numbers_may_have_a_point():
    game = saved(GUESSED)
    pointed = json.loads(json.dumps(game), parse_int=float)
    assert json.dumps(minebank.review(pointed).as_json()) == json.dumps(
        minebank.review(game).as_json()
    )


def test_the_page_replaces_no_input(tmp_path):
    (path := tmp_path / "game.html").write_text(text := json.dumps(saved(GUESSED)))
    with pytest.raises(BadInputError, match="input"):
        minebank.review(path, out=path)
    assert path.read_text() == text


def test_a_square_in_doubt_never_reads_as_sure():
    risks = [0, 0.004, 0.31, 0.996, 1]
    assert list(map(risk_percent, risks)) == ["0%", "under 1%", "31%", "over 99%", "100%"]


def test_the_page_shows_each_position_as_the_game_did(tmp_path):
    rng, game = random.Random(4), Game(minebank.open_bank().pick(seed=3), rules="classic")
    positions, safe = [game.rows], [(x, y) for x in range(30) for y in range(16)]
    safe = [square for square in safe if square not in game.board.mines]
    for _ in range(12):
        for move, square in (
            (game.toggle_flag, rng.choice(safe[:40])),
            (game.reveal, rng.choice(safe)),
        ):
            move(square)
            positions.append(game.rows)
    review = minebank.review(game, out=tmp_path / "page.html")
    guesses = [at for at, move in enumerate(review.moves, 1) if move.verdict == "guess"]
    stamps = "all => all.map(use => [use.href.baseVal, use.x.baseVal.value, use.y.baseVal.value])"
    with opened(tmp_path / "page.html", (390, 800)) as page:
        page.get_by_role("button", name="First").click()
        for rows in positions:
            assert page.locator("#covers use").evaluate_all(stamps) == [
                ["#flag" if mark == "F" else "#covered", 10 * x, 10 * y]
                for y, row in enumerate(rows)
                for x, mark in enumerate(row)
                if not mark.isdigit()
            ]
            page.keyboard.press("ArrowRight")
        page.keyboard.press("g")
        assert f"Move {guesses[0]} was a guess" in page.inner_text("#said")
        assert page.locator("#marks [href='#safe']").count() == 1
        assert page.locator(".moment:has-text('was a guess') svg").count() == 2 * len(guesses)
        assert not out_of_sight(page, "h1, h3, button, figure, svg")


def test_real_games_are_won_with_no_forced_move_or_blunder(shared_boards):
    with gzip.open(shared_boards.parent / "players" / "games.jsonl.gz") as file:
        games = list(map(json.loads, islice(file, 0, None, 100)))
    assert {game["width"] for game in games} == {8, 16, 30}
    verdicts = set()
    for real in games:
        board = Board.from_mines(real["width"], real["height"], real["mines"], real["start"])
        game = Game(board, rules="classic")
        for _, click, x, y in real["clicks"]:
            opens = game.chord if game.rows[y][x].isdigit() else game.reveal
            (game.toggle_flag if click == "flag" else opens)((x, y))
        review = minebank.review(game)
        assert review.result == "won"
        verdicts |= {move.verdict for move in review.moves}
    assert verdicts == {None, "sure", "guess"}


def test_moves_that_were_taken_back_are_owned_up_to():
    game = Game.restore(saved(GUESSED))
    assert "took back" not in minebank.review(game).summary
    game.undo()
    reviewed = minebank.review(game)
    assert (reviewed.result, len(reviewed.moves)) == ("unfinished", 3)
    assert "1 move that the player took back" in reviewed.summary
