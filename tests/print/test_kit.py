"""The kit is tested as a host meets it: by the text of its PDFs."""

import json
import re
from itertools import combinations

import numpy as np
import oracle
import pytest
from plain import score
from pypdf import PdfReader

import minebank
from minebank.engine.board import Board, Technique
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.player import solve
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import board_of
from minebank.print import kit as printing
from minebank.print.maps import Choice, choose_maps
from minebank.print.page import page_for
from minebank.print.unlike import twins

OWN_MAP = ("--size", "4x4", "--hazards", "B2,D3,A4", "--start", "A1")
LABEL = r"[A-Z]{1,2}\d+"


def texts(path):
    """Return each map's text without its footers, by code."""
    maps = {}
    for page in PdfReader(path).pages:
        text = " ".join(page.extract_text().split())
        code, body = re.search(r"code (\w+) · page \d+ (.*)", text).groups()
        maps[code] = f"{maps.get(code, '')} {body}".replace(" Step Why Then ", " ")
    return maps


def square_of(label, height):
    letters, row = re.fullmatch(r"([A-Z]+)(\d+)", label).groups()
    return 26 * (len(letters) - 1) + ord(letters[-1]) - ord("A"), height - int(row)


def board_in(key):
    width, height = map(int, re.search(r"(\d+) × (\d+) grid", key).groups())
    hazards = re.findall(LABEL, re.search(r"Hazards \(H\):(.*?)\.", key)[1])
    start = square_of(re.search(f"Start at ({LABEL})", key)[1], height)
    return Board.from_mines(width, height, [square_of(name, height) for name in hazards], start)


def replay(key):
    """Play a key's walk-through, where nothing spreads. Return the steps that were hints."""
    board, hints = board_in(key), []
    truth, total = set(board.mines), board.mine_count
    undecided = {(x, y) for x in range(board.width) for y in range(board.height)}
    numbers, flags = {}, set()
    pattern = rf"(\d+) (.*?) (?:Open ({LABEL}): (\d)|Flag ({LABEL}))"
    steps = re.findall(pattern, key.partition("Walk-through")[2])
    assert [int(step[0]) for step in steps] == list(range(1, board.layout.size + 1))
    for number, why, opened, count, flagged in steps:
        square = square_of(opened or flagged, board.height)
        if number == "1":
            assert square == board.start
        elif "as the hint" in why:
            assert oracle.next_round(numbers, undecided, flags, total) == (oracle.GUESS, {})
            hints.append(int(number))
        else:
            assert f"so {opened or flagged} is {'safe' if opened else 'a hazard'}." in why
            # The clues that the sentence names must do, and the total only if it speaks of it.
            named = {square_of(name, board.height) for name in re.findall(LABEL, why)}
            clues = {clue: numbers[clue] for clue in named & numbers.keys()}
            rules = oracle.rules_of(clues, undecided, flags)
            if "hazard count" in why:
                forced = oracle.by_count(rules, undecided, total - len(flags))
            else:
                forced = oracle.agreed(rules)
            assert forced[square] == bool(flagged), why
        undecided.remove(square)
        assert (square in truth) == bool(flagged)
        if flagged:
            flags.add(square)
        else:
            numbers[square] = int(count)
            assert int(count) == len(oracle.around(square, truth))
    assert ("is not guess-free" in key, "is guess-free" in key) == (bool(hints), not hints)
    assert not hints or f"The guess comes at step {hints[0]}," in key
    return hints


@pytest.fixture
def kit(tmp_path):
    def kit(boards, paper="a4", seed=None):
        files = [tmp_path / name for name in ("players.pdf", "host-key.pdf", "teacher-key.pdf")]
        how = printing.Printing(paper, all_steps=True)
        return printing.write_kit(Choice(boards, seed), how, files), *files[:2]

    return kit


def choose(source=None, **flags):
    return choose_maps(source, **flags).boards


def test_a_hosts_own_map(run, tmp_path):
    assert "not guess-free" in run("print", *OWN_MAP, "--out", "kit").stdout
    ((code, key),) = texts(tmp_path / "kit/host-key.pdf").items()
    for fact in ("A1 = 1", "C2 = 2", "C4 = 1", "13 safe squares", "Worked example", "the back of"):
        assert fact in key
    assert len(re.findall(rf"{LABEL} = \d", key)) == 13
    assert board_in(key) == Board.from_mines(4, 4, [(1, 2), (3, 1), (0, 0)], (0, 3))
    assert replay(key) == [2]

    sheet = texts(tmp_path / "kit/players.pdf")[code]
    for fact in ("3 hazards", "Start at A1", "Request Count Reason Hint?", "flag is not proof"):
        assert fact in sheet
    assert set(re.findall(rf"\b{LABEL}\b", sheet)) == {"A1"}


def test_a_class_gets_different_guess_free_maps(run, tmp_path):
    flags = "--count 12 --seed 1 --out k --json"
    result = json.loads(run("print", *flags.split()).stdout)
    keys = texts(tmp_path / result["host_key"])
    codes = [entry["code"] for entry in result["maps"]]
    assert list(keys) == list(texts(tmp_path / result["players"])) == codes
    boards = [board_in(key) for key in keys.values()]
    assert len(set(boards)) == 12
    assert {(board.width, board.height, board.mine_count, board.start) for board in boards} == {
        (4, 4, 3, (0, 3))
    }
    assert not any(map(replay, keys.values()))
    assert set(boards) == set(choose(count="12", seed="1")) != set(choose(count="12", seed="2"))
    assert all(len({*one.mines} & {*other.mines}) < 2 for one, other in combinations(boards, 2))
    ratings = [entry["rating"] for entry in result["maps"]]
    assert ratings == sorted(ratings) and ratings[0] < ratings[-1]


def test_walk_throughs_hold_and_agree_with_the_solver(kit):
    boards = [
        *oracle.random_boards(1, 30, 5, 5, range(3, 8)),
        next(
            b for b in oracle.random_boards(1, 999, 6, 6, 8) if oracle.grade(*b)[0] == oracle.SEARCH
        ),
        *oracle.random_boards(2, 6, 4, 3, range(12), zero_start=False),
        *oracle.random_boards(3, 1, 28, 3, 12),
        *oracle.random_boards(4, 1, 1, 1, 0),
        *oracle.random_boards(5, 1, 2, 2, 3, zero_start=False),
    ]
    boards = [Board(*board) for board in boards]
    keys, _, host_key = kit(boards)
    techniques = [solve(board).technique for board in boards]
    assert [key.technique for key in keys] == techniques
    assert set(techniques) == set(Technique)
    for board, technique, key in zip(boards, techniques, texts(host_key).values(), strict=True):
        assert board_in(key) == board
        assert bool(replay(key)) == (technique == Technique.GUESS)


def test_the_players_file_depends_on_nothing_but_chance_and_what_they_may_know(kit, monkeypatch):
    easy = Board.from_mines(4, 4, [(3, 0), (3, 1), (2, 0)], (0, 3))
    stuck = Board.from_mines(4, 4, [(1, 2), (3, 1), (0, 0)], (0, 3))
    assert len({kit([easy])[0][0].sheet.code for _ in range(3)}) > 1
    monkeypatch.setattr("reportlab.rl_config.invariant", 1)  # stops the clock
    assert kit([easy], seed=1)[1].read_bytes() == kit([stuck], seed=1)[1].read_bytes()


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
@pytest.mark.parametrize(("side", "hazards"), [(4, 3), (5, 5)])
def test_a_small_map_takes_one_page_with_a_row_for_each_safe_square(
    kit, paper, size, side, hazards
):
    board = Board(*next(oracle.random_boards(1, 1, side, side, hazards)))
    (page,) = PdfReader(kit([board], paper)[1]).pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    lines = re.findall(rb"n 0 ([\d.]+) m [\d.]+ \1 l S", page.get_contents().get_data())
    # One rule lies under each blank row, two around the column names, and one under the title.
    assert len(set(lines)) == side * side - hazards + 3


@pytest.mark.thorough
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_largest_sizes_that_the_refusal_names_do_print(kit, paper):
    with pytest.raises(BadInputError, match="no room to write") as refusal:
        page_for(64, 64, paper)
    sizes = [tuple(map(int, size)) for size in re.findall(r"(\d+)x(\d+)", str(refusal.value))[1:]]
    for width, height in sizes:
        for larger in ((width + 1, height), (width, height + 1)):
            with pytest.raises(BadInputError):
                page_for(*larger, paper)
    _, players, _ = kit([Board.from_mines(*size, [(2, 2)], (0, 0)) for size in sizes], paper)
    wide, _ = texts(players).values()
    assert " Y Z AA AB " in wide
    assert len(PdfReader(players).pages) == 4


def test_every_small_map_can_be_had_and_one_more_is_refused():
    free = sorted({(x, y) for x in range(4) for y in range(4)} - {(0, 2), (0, 3), (1, 2), (1, 3)})
    classes = set()
    for mines in combinations(free, 3):
        board = Board.from_mines(4, 4, mines, (0, 3))
        first_click_wins = score(board.layout).bbbv == 1
        if oracle.grade(board.layout, board.start)[0] != oracle.GUESS and not first_click_wins:
            turns = [np.rot90(side, n) for side in (board.layout, board.layout.T) for n in range(4)]
            classes.add(min(turn.tobytes() for turn in turns))
    assert len(set(choose(count=str(len(classes)), seed="1"))) == len(classes)
    with pytest.raises(JobFailedError, match=f"only {len(classes)} guess-free maps; .*count="):
        choose(count=str(len(classes) + 1))


def test_the_usual_settings_make_other_maps(tmp_path):
    (board,) = choose(size="6x5", needs="pair-pair", starts=("c2",), seed="1")
    assert (board.width, board.height, board.mine_count, board.start) == (6, 5, 6, (2, 3))
    assert solve(board).technique == Technique.PAIR
    assert [(board.mine_count, board.start) for board in choose("Easy", seed="1")] == [(10, (0, 7))]
    (tmp_path / "club.toml").write_text('size = "5x5"\nmines = 4\nstart = [[0, 0], [2, 2]]\n')
    assert len(choose(tmp_path / "club.toml", count="3", seed="1")) == 3
    assert len(choose(tmp_path / "club.toml", per_start="2", seed="1")) == 4


def test_maps_come_from_a_bank(run, tmp_path):
    run("generate", "easy", "--per-start", 3, "--seed", 1, "--out", "bank.parquet")
    path = tmp_path / "bank.parquet"
    with BankFile(path) as bank:
        corner = set(map(board_of, bank.read(*bank.metadata.span_of((0, 7)))))
    assert set(choose(path, starts=("A1",), count="3")) == corner
    assert choose(path, count="5", seed="1") == choose(path, count="5", seed="1")
    boards = choose(path, count="9", needs="single-single", seed="1")
    assert {solve(board).technique for board in boards} == {Technique.SINGLE}
    with pytest.raises(JobFailedError, match="only 3 maps"):
        choose(path, starts=("0,7",), count="4")
    with pytest.raises(BadInputError, match=r"mines .* a bank"):
        choose(path, mines="3")


def test_maps_come_from_a_file(tmp_path):
    path = tmp_path / "boards.json"
    path.write_text(json.dumps([{"width": 4, "height": 3, "mines": [[3, y]]} for y in (0, 1)]))
    boards = [Board.from_mines(4, 3, [(3, y)], (0, 2)) for y in (0, 1)]
    assert choose(path, starts=("A1",)) == boards
    assert choose(path, starts=("0,2",), count="1") == boards[:1]
    assert [board.start for board in choose(path)] == [(0, 0), (0, 0)]
    with pytest.raises(BadInputError, match="has no start"):
        choose("2x2:u8")
    with pytest.raises(BadInputError, match="D3 is on a hazard"):
        choose(path, starts=("D3",))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--hazards", "B2,E1"), "E1 is off the 4x4 board"),
        (("--hazards", "A1"), "A1 is on a hazard"),
        (("--hazards", "B2", "--count", 2), "one whole map"),
        (("--hazards", "B2", "--3bv", "2-5"), "--3bv does not apply"),
        (("--hazards", "B2", "--size", "40x40"), "no room to write"),
        (("--size", "40x40"), "no room to write"),
        (("--count", 0), "count must be from 1"),
        (("--count", 2, "--per-start", 2), "give one of them"),
        (("--mines", 13), "too many mines"),
        (("--copies", 0), "must be from 1"),
        (("--count", 3, "--copies", 700), "--copies 666 or fewer"),
        (("--size", "12x12", "--per-page", 12), "use --per-page 2"),
        (("--paper", "a3"), "letter"),
        (("eazy",), "did you mean easy?"),
        (("missing.mbf",), "no such file"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(run, tmp_path, arguments, message):
    assert message in run("print", *arguments, "--out", "kit", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_an_unwritable_folder_is_refused(run, tmp_path):
    (tmp_path / "kit").write_text("a file")
    assert "cannot write" in run("print", "--out", "kit", code=2).stderr


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_twins_are_few_where_the_size_allows_no_better(run):
    drawn, unlike = (choose(count=30, seed=1, as_drawn=each) for each in (True, False))
    assert len(set(unlike)) == 30 and twins(unlike) < twins(drawn) / 2
    assert (
        "differ in only one hazard" in run("print", "--count", 25, "--seed", 1, "--out", "k").stdout
    )
    assert twins(choose(count=30, size="5x5", seed=1)) == 0


def test_a_reprint_has_the_same_codes_and_other_maps_have_others(tmp_path):
    def codes(**options):
        kit = minebank.print_kit(out=tmp_path / "kit", **{"count": 2, "seed": 1} | options)
        return [one.code for one in kit.maps]

    first = codes()
    assert first == codes(paper="letter", per_page=2, copies=2)
    for other in ({"seed": 2}, {"count": 3}, {"mines": 4}, {"as_drawn": True}):
        assert not set(first) & set(codes(**other))
    assert codes(count=1, hazards="B2,D3,A4") == codes(count=1, hazards="C2,D3,B4")


def test_shared_pages_copies_and_the_teachers_page(tmp_path):
    kit = minebank.print_kit(out=tmp_path / "kit", count=10, per_page=6, copies=2, seed=1)
    codes, sheets = [one.code for one in kit.maps], pages(kit.players)
    assert [re.findall(r"code (\w+)", page) for page in sheets] == [codes[:6]] * 2 + [codes[6:]] * 2
    assert all("Name:" in page and "tier" not in page for page in sheets)
    assert re.findall(r"code (\w+)", " ".join(pages(kit.host_key))) == codes
    [page] = pages(kit.teacher_key)
    for one in kit.maps:
        counts = " ".join(map(str, one.board.numbers[~one.board.layout]))
        assert f"{one.code} tier {one.tier} A B C D 1 2 3 4 {counts}" in page


def test_a_long_walk_through_folds_only_steps_of_one_clue(tmp_path):
    def walk(**options):
        kit = minebank.print_kit(out=tmp_path / "kit", size="8x8", tier="3-5", seed=1, **options)
        assert len(pages(kit.players)) == 1
        [key] = texts(kit.host_key).values()
        return key

    whole, short = walk(all_steps=True), walk()
    assert replay(whole) == [] and len(short) < len(whole) * 0.8
    hard = r"\d+ By .*?\."
    assert re.findall(hard, short) == re.findall(hard, whole) != []
    moves = rf"(?i)(open|flag) ({LABEL}(?:, {LABEL})*)"
    folded, full = (
        [
            (verb.lower(), square)
            for verb, squares in re.findall(moves, key.partition("Walk-through")[2])
            for square in squares.split(", ")
        ]
        for key in (short, whole)
    )
    assert folded == full and len(full) == 64
