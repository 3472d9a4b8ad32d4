"""What a file may say that is easily lost, and what a user may say of a file."""

import itertools
import json
import random
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from plain import count_around
from typed import offers, read, read_shown

import minebank
from minebank import BadInputError, Board
from minebank.engine.grids.squares import squares_of
from minebank.formats.reading import read_boards

DATA = Path(__file__).parent / "data"
A = Board.from_mines(7, 5, [(4, 0), (6, 1), (3, 2), (1, 4), (5, 4)])
P = read_shown((DATA / "position-x.txt").read_text()).shown.tolist()
SMALL = {"width": 4, "height": 3, "mines": [[3, 2]]}


def text_of(name):
    return (DATA / name).read_text()


def offered(reader, text):
    with pytest.raises(BadInputError) as refusal:
        reader(text)
    return offers(refusal.value)


@pytest.mark.parametrize(
    ("name", "board"),
    {
        "one-column.txt": Board.from_mines(1, 6, [(0, 1), (0, 4)]),
        "counted-from-zero.rawvf": Board(A.layout, (1, 1)),
        "opened-by-id.sav": Board(A.layout, (0, 0)),
        "tatham-percent.txt": Board(A.layout, (0, 0)),
        "count-and-positions.json": Board(A.layout, (0, 0)),
        "dashed-start.json": Board.from_mines(4, 3, [(3, 2)], (1, 1)),
    }.items(),
)
def test_a_board_is_read_whole(name, board):
    assert read(text_of(name)) == [board]


def test_rows_of_hidden_squares_are_no_remarks():
    found = minebank.hint(DATA / "position-hash-rows.txt")
    assert (found.height, found.mines, found.safe) == (3, ((1, 1),), ((0, 1), (2, 1)))


@pytest.mark.parametrize("between", ", ")
def test_a_row_of_one_long_mark_is_no_title(between):
    text = "-2,-2,-2\n1,1,1\n0,0,0\n".replace(",", between)
    with pytest.raises(BadInputError, match=r"line 1.*hidden=-2"):
        read_shown(text)
    assert read_shown(text, "hidden=-2").shown.shape == (3, 3)


def test_a_lost_game_is_the_position_before_its_last_click():
    assert read_shown(text_of("lost-screen.txt")).shown.tolist() == P
    game = minebank.Game(Board(A.layout, (0, 0)))
    game.toggle_flag((4, 2)), game.toggle_flag((4, 0)), game.reveal((3, 2))
    found = read_shown("\n".join(game.rows))
    assert (found.shown.tolist(), squares_of(found.flags)) == (P, [(4, 0), (4, 2)])


@pytest.mark.parametrize(
    ("name", "words"),
    {
        "size-then-start.txt": ["skip=2"],
        "x-size-coords.json": ["width=x_size", "height=y_size"],
    }.items(),
)
def test_a_refused_board_offers_the_way_on(name, words):
    assert offered(read, text_of(name)) == [words]
    assert read(text_of(name), *words) == [A]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (text_of("position-bang-flags.txt"), "flag=!"),
        (text_of("position-blank-hidden.txt"), "hidden=blank"),
        (text_of("position-x.txt").replace("x", "~"), "hidden=~"),
        (text_of("position-x.txt").replace("x", "?", 3), "hidden=?"),
        ("7 7\n" + text_of("position-x.txt"), "skip=1"),
    ],
)
def test_a_refused_position_offers_the_way_on(text, word):
    assert [word] in offered(read_shown, text)
    assert read_shown(text, word).shown.tolist() == P
    assert minebank.hint(text, read_as=word).mines == ((3, 2),)


def test_rows_with_a_strange_mark_are_no_remarks():
    text = "..%..%.\n.......\n.......\n"
    assert offered(read, text) == [["mine=%"], ["safe=%"]]
    assert read(text, "mine=%") == [Board.from_mines(7, 3, [(2, 0), (5, 0)])]


def test_any_field_may_have_another_name(tmp_path):
    words = ["width=a", "height=b", "mines=c", "start=d", "ignore=strat"]
    fields = {"a": 4, "b": 3, "c": "[[3,2]]", "d": "1,0", "strat": "2,2"}
    with sqlite3.connect(tmp_path / "pack") as database:
        database.execute(f"CREATE TABLE boards ({', '.join(fields)})")
        database.execute("INSERT INTO boards VALUES (?, ?, ?, ?, ?)", list(fields.values()))
    table = ";".join(fields) + "\n" + ";".join(map(str, fields.values()))
    found = read(json.dumps(fields), *words) + read(table, *words)
    found += minebank.read_boards(tmp_path / "pack", read_as=words)
    assert found == [Board.from_mines(4, 3, [(3, 2)], (1, 0))] * 3


@pytest.mark.parametrize(
    "words", [["hidden=x", "flag=x"], ["width=a", "height=a"], ["width=a", "width=b"]]
)
def test_words_that_clash_are_refused(words):
    with pytest.raises(BadInputError, match="not both"):
        read("*.\n..\n", *words)


@pytest.mark.parametrize(
    ("key", "plain", "other"),
    [
        ("geometry", "square", "honeycomb"),
        ("wrapX", False, True),
        ("Topology", "plane", "cylinder"),
        ("gridShape", "rectangle", "triangle"),
        ("mode", "classic", "hexagonal"),
        ("neighbours", 8, 4),
        ("per_cell", 1, 3),
        ("one_based", False, True),
    ],
)
def test_a_key_that_changes_a_board_is_refused(key, plain, other):
    def texts(value):
        yield json.dumps(SMALL | {key: value})
        yield json.dumps({key: value, "levels": [SMALL]})
        yield json.dumps(SMALL | {"settings": {key: value}})
        yield f'width,height,mines,{key}\n4,3,"[[3,2]]",{value}\n'
        yield f"{key}: {value}\n....\n....\n...*\n"
        yield f"{key} = {value}\n4x3:u001\n"

    assert [read(text)[0].mines for text in texts(plain)] == [[(3, 2)]] * 6
    for text in texts(other):
        with pytest.raises(BadInputError, match=f"(?i){key} is {other}"):
            read(text)


@pytest.mark.parametrize("grid", ["wrapping", "honeycomb"])
def test_another_grid_of_tathams_is_named(grid):
    with pytest.raises(BadInputError, match=grid):
        read(text_of(f"tatham-{grid}.txt"))


def test_two_hidden_marks_are_not_taken_as_one():
    for job in (minebank.hint, minebank.audit):
        with pytest.raises(BadInputError, match="line 2: what is '#'"):
            job(DATA / "puzzle-with-holes.txt")


def test_puzzles_from_elsewhere():
    (linked,) = minebank.audit(DATA / "puzzle-player-link.txt")
    assert set(linked.mines) == {(3, 0), (4, 0), (4, 2), (0, 3)}
    (drawn,) = minebank.audit(DATA / "puzzle-needs-total.txt")
    assert (drawn.mines, drawn.tier) == (((0, 2), (1, 2), (2, 2), (3, 3)), 5)
    assert minebank.audit(drawn.url)[0].solutions == "several"
    assert minebank.audit(drawn.url, mines=4)[0].mines == drawn.mines
    with pytest.raises(BadInputError, match="has 4 mines"):
        minebank.audit(DATA / "puzzle-needs-total.txt", mines=5)
    assert offered(minebank.audit, DATA / "position-x.txt") == [["puzzle"]]
    assert minebank.audit(DATA / "position-x.txt", read_as="puzzle")[0].solutions == "several"


def test_a_puzzle_with_a_total_agrees_with_every_layout():
    rng, seen = random.Random(1), set()
    for _ in range(150):
        board = Board.from_mines(4, 3, rng.sample([*np.ndindex(4, 3)], 4))
        hidden = board.layout | (np.array([rng.random() for _ in range(12)]) < 0.4).reshape(3, 4)
        total = rng.choice([4, 4, 3, 6])
        layouts = np.zeros((2 ** hidden.sum(), 3, 4), bool)
        layouts[:, hidden] = list(itertools.product((False, True), repeat=hidden.sum()))
        fits = (count_around(layouts) == board.numbers)[:, ~hidden].all(axis=1)
        layouts = layouts[fits & (layouts.sum(axis=(1, 2)) == total)]
        text = "\n".join(map("".join, np.where(hidden, "?", board.numbers.astype(str))))
        (found,) = minebank.audit(text, mines=total, read_as="puzzle")
        assert found.solutions == ["none", "one", "several"][min(len(layouts), 2)], text
        assert list(found.undecided) == squares_of(layouts.any(axis=0) & ~layouts.all(axis=0))
        seen.add(found.solutions)
    assert len(seen) == 3


NAMES = [
    *("第一章，始まり", "=1+1 ½", "'=1", "'tis", "＝１", " a ", "👩‍🚀 ﬁn", "می‌خواهم"),  # noqa: RUF001
    *(
        "\u200fשלב",
        "Niveau\u202f: un",
        'a "b", c;d',
        "-",
        "007",
        "4x3:u001",
        "mines/a",
        "a\ufeffb",
    ),
]


@pytest.mark.parametrize("form", ["json", "jsonl", "csv", "sqlite"])
def test_a_name_comes_back_as_it_went_in(tmp_path, form):
    boards = itertools.islice(minebank.open_bank().boards(), len(NAMES))
    pack = [board.as_json() | {"chapter": name} for board, name in zip(boards, NAMES, strict=True)]
    (tmp_path / "pack.json").write_text(json.dumps(pack, ensure_ascii=False), "utf-8")
    minebank.export(tmp_path / "pack.json", out=(out := tmp_path / f"out.{form}"))
    assert [found.fields["chapter"] for found in read_boards([out])] == NAMES
    assert len(minebank.audit(out)) == len(NAMES)
    if form == "csv":
        assert ",'=1+1 ½" in out.read_text("utf-8")


@pytest.mark.parametrize("top", ["PPP", "FPP", "?PP", "P?Q"])
def test_a_top_row_of_strange_marks_is_not_dropped(top):
    with pytest.raises(BadInputError, match="line 1"):
        read_shown(f"{top}\n???\n111\n000\n")


def test_a_row_that_ends_in_a_word_is_not_dropped():
    with pytest.raises(BadInputError, match="line 1"):
        read_shown(text_of("position-x.txt").replace("xxx", "abc", 1))


@pytest.mark.parametrize("mark", ["*", "-1", "-2", "10", "NA"])
@pytest.mark.parametrize("between", [",", " "])
def test_every_offer_for_a_hidden_mark_gives_the_position(mark, between):
    text = "\n".join(between.join(mark if n < 0 else str(n) for n in row) for row in P) + "\n"
    ways = offered(read_shown, text)
    assert ways[0][0].startswith("hidden=")
    for words in [*ways, [f"hidden={mark}"]]:
        assert read_shown(text, *words).shown.tolist() == P


def test_a_long_mark_leaves_remarks_alone():
    with pytest.raises(BadInputError, match="mine count is given as 10"):
        read("mines: 10\n10 1 0\n1 1 0\n", "mine=10")


def test_a_key_that_only_sounds_like_geometry_can_be_put_aside():
    text = json.dumps(SMALL | {"depth": 3})
    assert offered(read, text) == [["ignore=depth"]]
    assert read(text, "ignore=depth")[0].mines == [(3, 2)]
