"""Mouse events become the moves that the player made, in text and through ms-toollib."""

import os
import random
import signal
import tempfile

import numpy as np
import pytest

import minebank
from minebank import BadInputError, Board, Game
from minebank.formats.games import read_game
from minebank.formats.programs import toollib
from minebank.formats.programs.mouse import Event, Replay

BOARD = Board.from_mines(7, 5, [(4, 0), (6, 1), (3, 2), (1, 4), (5, 4)], (0, 0))
ROWS = "".join("".join("0*"[mine] for mine in row) + "\n" for row in BOARD.layout.tolist())
OPENING = "lc 0 0, lr 0 0, "
FLAG = ("flag", (3, 2))

# How each program writes the square x,y.
STYLES = {
    "Arbiter": ("", lambda x, y: f"{x + 1} {y + 1} ({16 * x + 8} {16 * y + 8})"),
    "Viennasweeper": ("SquareSize: 24\n", lambda x, y: f"{x + 1} {y + 1} ({16 * x} {16 * y})"),
    "LlamaSweeper": ("SquareSize: 64\n", lambda x, y: f"{x} {y} ({64 * x + 9} {64 * y + 9})"),
    "pixels alone": ("SquareSize: 20\n", lambda x, y: f"({20 * x + 3} {20 * y + 3})"),
}


def events_of(script):
    return [(what, (int(x), int(y))) for what, x, y in map(str.split, script.split(","))]


def rawvf(script, header="", style="Arbiter"):
    """Return a replay with an event each tenth of a second."""
    size, place = STYLES[style]
    events = [
        f"{at / 10:.3f} {what} {place(*square)}\n"
        for at, (what, square) in enumerate(events_of(script))
    ]
    return f"RawVF_Version: Rev6\n{size}{header}Board:\n{ROWS}Events:\n{''.join(events)}"


def moves_of(text):
    return [move[:2] for move in read_game(text.encode(), "game.rawvf").moves]


@pytest.mark.parametrize("style", STYLES)
def test_each_program_gives_the_same_moves_and_times(style):
    script = OPENING + "rc 3 2, rr 3 2, lc 5 2, mv 4 2, lr 4 2, lc 2 2, rc 2 2, lr 2 2, rr 2 2"
    save = read_game(rawvf(script, style=style).encode(), "game.rawvf")
    assert save.board == BOARD
    assert save.moves == [(*FLAG, 100), ("reveal", (4, 2), 500), ("chord", (2, 2), 800)]


@pytest.mark.parametrize(
    ("script", "header", "moves"),
    [
        ("rc 3 2, lc 2 2, lr 2 2, rr 2 2", "", [FLAG, ("chord", (2, 2))]),  # the 1.5 click
        ("rc 3 2, rr 3 2, mc 2 2, mr 2 2", "", [FLAG, ("chord", (2, 2))]),
        ("rc 3 2, rr 3 2, sc 2 2, lr 2 2", "", [FLAG, ("chord", (2, 2))]),
        ("rc 3 2, rr 3 2, lc 2 2, lr 2 2", "SuperClick: On\n", [FLAG, ("chord", (2, 2))]),
        ("rc 3 2, rr 3 2, lc 2 2, lr 2 2", "", [FLAG]),
        ("rc 3 2, rr 3 2, lc 3 2, lr 3 2", "", [FLAG]),
        ("lc 4 2, rc 4 2, rr 4 2, lr 4 2", "", []),  # both buttons neither flag nor reveal
        ("lc 4 2, lr 7 2, lc 4 2, lr 4 -1", "", []),  # let go off the board
        ("lc 3 2, lr 3 2, lc 4 2, lr 4 2", "", [("reveal", (3, 2))]),  # the game is over
        ("rc 3 2, rr 3 2, " * 2 + "rc 3 2", "", [FLAG] * 3),
        ("rc 3 2, rr 3 2, " * 2 + "rc 3 2", "Marks: On\n", [FLAG] * 2),
        ("mt 0 0, " + "rc 3 2, rr 3 2, " * 2 + "rc 3 2", "Marks: On\n", [FLAG] * 3),
    ],
)
def test_the_buttons(script, header, moves):
    assert moves_of(rawvf(OPENING + script, header)) == moves


def test_a_record_may_begin_with_flags_or_with_the_button_down_and_may_note_the_board():
    text = rawvf("rc 3 2, rr 3 2, lr 0 0, lc 4 2, lr 4 2")
    text = text.replace("Events:\n", "Events:\n0.000 start\n")
    text += "number1 5 3\n0.5 reduced 1 15\nlost\n"
    assert moves_of(text) == [FLAG, ("reveal", (4, 2))]


def test_a_flag_that_a_zero_opens_is_mentioned(caplog):
    moves_of(rawvf(OPENING + "rc 4 4, rr 4 4, lc 3 4, lr 3 4, lc 4 2, lr 4 2"))
    assert "4,4" in caplog.text


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (rawvf(OPENING + "lc 4 2") + "0.3 lr 5", "line 12"),
        (rawvf(OPENING + "lc 4 2") + "0.3 lx 5 3", "line 12"),
        (rawvf(OPENING + "lc 4 2") + "0.3.1 lr 5 3 (72 40)", "line 12"),
        (rawvf(OPENING + "lc 4 2") * 2, "line 12: a second replay"),
        (rawvf(OPENING + "lc 4 2", "Nono: On\n"), "Nono"),
        (rawvf("rc 3 2"), "no square is opened"),
    ],
)
def test_a_replay_that_cannot_be_followed_is_refused(text, named):
    with pytest.raises(BadInputError, match=named):
        moves_of(text)


@pytest.fixture
def library():
    return pytest.importorskip("ms_toollib")


def test_random_buttons_leave_the_position_that_they_leave_in_ms_toollib(library):
    rng, chords = random.Random(1), 0
    for _ in range(150):
        theirs = library.MinesweeperBoard(BOARD.numbers.tolist())
        events, down = events_of("lc 0 0, lr 0 0"), {"l": False, "r": False, "m": False}
        for button in rng.choices("lrm", [5, 4, 1], k=60):
            down[button] ^= True
            x, y = rng.randrange(7), rng.randrange(5)
            if (button == "r" and down["r"]) and rng.random() < 0.9:
                x, y = rng.choice(BOARD.mines)
            elif button == "l" and not down["l"] and BOARD.layout[y, x] and rng.random() < 0.9:
                x, y = 2, 2
            # A zero opens a flagged square here, and does not there.
            if button == "r" and y > 2 and 1 < x < 5:
                x, y = 3, 2
            events.append((button + "rc"[down[button]], (x, y)))
        for what, (x, y) in events:
            theirs.step(what, (y, x))
        save = Replay(Board(BOARD.layout), [Event(0, *event) for event in events]).game()
        ours = Game.restore(save.as_json())
        seen = np.array(theirs.game_board) < 9
        assert [[mark.isdigit() for mark in row] for row in ours.rows] == seen.tolist()
        assert ours.state == {2: "playing", 3: "won", 4: "lost"}[theirs.game_board_state]
        chords += sum(move.action == "chord" for move in save.moves)
    assert chords > 50


@pytest.fixture
def evf(library, tmp_path):
    """A lost game, as ms-toollib records it."""
    video = library.BaseVideo(BOARD.numbers.tolist(), 20)
    script = OPENING + "rc 3 2, lc 2 2, lr 2 2, rr 2 2, lc 6 1, lr 6 1"
    for what, (x, y) in events_of(script):
        video.step(what, (20 * y + 5, 20 * x + 5))
    video.software, video.country = "test", "XX"
    video.generate_evf_v3_raw_data()
    (path := tmp_path / "folder" / "good.evf").parent.mkdir()
    path.write_bytes(bytes(video.raw_data))
    return path


def test_a_binary_replay_gives_its_moves_and_its_board(evf, run):
    moves = [move[:2] for move in read_game(evf.read_bytes(), "good.evf", evf.name).moves]
    assert moves == [FLAG, ("chord", (2, 2)), ("reveal", (6, 1))]
    assert minebank.review(evf).result == "lost"
    assert [audit.board for audit in minebank.audit(evf)] == [BOARD]
    run("import", evf, "--out", evf.with_name("bank.parquet"))
    with minebank.open_bank(evf.with_name("bank.parquet")) as bank:
        assert bank.pick().mines == BOARD.mines


def test_one_process_reads_a_folder_and_another_follows_an_abort(evf):
    for number in range(5):
        evf.with_name(f"{number}.evf").write_bytes(evf.read_bytes())
    children = {toollib._children[os.getpid()].pid for _ in minebank.read_boards(evf.parent)}
    assert len(children) == 1
    evf.with_name("cut.evf").write_bytes(evf.read_bytes()[:-30])
    with pytest.raises(BadInputError, match=r"cut\.evf .* cannot read"):
        list(minebank.read_boards(evf.parent))
    assert list(minebank.read_boards(evf)) == [BOARD]


def test_an_abort_leaves_no_file_behind(evf, tmp_path, monkeypatch):
    toollib._stop_child()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    evf.write_bytes(evf.read_bytes()[:-30])
    before = set(tmp_path.rglob("*"))
    with pytest.raises(BadInputError, match="cannot read"):
        minebank.review(evf)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="only Unix limits the memory")
@pytest.mark.parametrize(
    ("parsing", "named"),
    [
        ("while True: pass", "within 0.5 seconds"),
        ("bytearray(2**31); exit(open(MARK, 'w'))", "read"),
    ],
)
def test_a_library_that_hangs_or_runs_away_is_stopped(tmp_path, monkeypatch, parsing, named):
    mark = tmp_path / "got-the-memory"
    fake = f"MARK = {str(mark)!r}\ndef AvfVideo(raw_data):\n    {parsing}\n"
    (tmp_path / "ms_toollib.py").write_text(fake)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(toollib, "SECONDS", 0.5)
    toollib._stop_child()
    with pytest.raises(BadInputError, match=rf"game\.avf .*{named}"):
        read_game(bytes(range(200)), "game.avf", "game.avf")
    assert not mark.exists() and not toollib._children


def test_without_the_library_the_error_says_how_to_add_it(tmp_path, monkeypatch, run):
    monkeypatch.setattr(toollib, "find_spec", lambda name: None)
    (tmp_path / "game.avf").write_bytes(bytes(range(200)))
    for command in ("review", "audit"):
        assert "[replays]" in run(command, "game.avf", code=2).stderr
