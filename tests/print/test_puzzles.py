import hashlib
import io
import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from oracle import around
from pypdf import PdfReader
from pysat.solvers import Solver
from tier_twin import TIERS, next_step

import minebank
from minebank import BadInputError, JobFailedError
from minebank.cli import cli
from minebank.pipeline.outputs.rule import MARKER
from minebank.print.page import MARGIN, PAPERS
from minebank.print.puzzle_page import arrange
from minebank.print.puzzles import Sheet, puzzles_pdf

SITE = "https://puzz.link/p?mines/"


def numbers_of(puzzle):
    return {(x, y): number for x, y, number in puzzle.clues}


def empty_squares(puzzle, numbers):
    return {(x, y) for x in range(puzzle.width) for y in range(puzzle.height)} - numbers.keys()


def sat_solutions(puzzle):
    """Return up to two solutions, from the numbers alone."""
    numbers, found = numbers_of(puzzle), []
    variable = {square: n for n, square in enumerate(sorted(empty_squares(puzzle, numbers)), 1)}
    with Solver(name="minicard") as solver:
        for each in variable.values():
            solver.add_clause([each, len(variable) + 1])  # so that every square is in the model
        for clue, number in numbers.items():
            group = [variable[square] for square in around(clue, set(variable))]
            if number > len(group):
                return []
            solver.add_atmost(group, number)
            solver.add_atmost([-each for each in group], len(group) - number)
        while len(found) < 2 and solver.solve():
            model = solver.get_model()[: len(variable)]
            found.append({square for square, n in variable.items() if model[n - 1] > 0})
            solver.add_clause([-each for each in model])
    return found


def twin_stalls(puzzle, numbers, top_tier=5):
    """Return each stall's patterns, or None if patterns up to that tier leave a square open."""
    undecided, mines, stalls = empty_squares(puzzle, numbers), set(), []
    while undecided:
        offered, found = next_step(numbers, undecided, mines)
        if not found or max(map(TIERS.get, offered)) > top_tier:
            return None
        stalls += [offered] * (offered != {"single"})
        undecided -= found.keys()
        mines |= {square for square, mine in found.items() if mine}
    return stalls


def check(puzzle, tier):
    assert sat_solutions(puzzle) == [set(puzzle.mines)]
    stalls = twin_stalls(puzzle, numbers_of(puzzle))
    names = [name for stall in stalls for name in stall]
    assert puzzle.tier == tier == max(map(TIERS.get, names), default=1)
    assert (puzzle.stalls, puzzle.patterns) == (len(stalls), {n: names.count(n) for n in names})
    return stalls


def check_none_is_spare(puzzle):
    for spared in (numbers := numbers_of(puzzle)):
        fewer = {clue: number for clue, number in numbers.items() if clue != spared}
        assert twin_stalls(puzzle, fewer, puzzle.tier) is None, (puzzle.url, spared)


def texts(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def invoke(*words, **options):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **options).stdout


@pytest.mark.parametrize(("tier", "count"), [(1, 60), (2, 60), (3, 60), (4, 50), (5, 30)])
def test_sat_finds_one_solution_and_the_twin_agrees_on_the_tier(tier, count):
    made = minebank.puzzles(count=count, tier=tier, seed=tier).puzzles
    assert [(p.width, p.height, len(p.mines)) for p in made] == [(7, 7, 12)] * count
    for puzzle in made:
        check(puzzle, tier)
    for puzzle in made[: 20 if tier <= 2 else 3]:
        check_none_is_spare(puzzle)


@pytest.mark.parametrize(("size", "mines"), [((3, 9), 6), ((11, 4), 20), ((12, 10), 25)])
def test_other_sizes(size, mines):
    for puzzle in minebank.puzzles(count=4, tier=(1, 4), size=size, mines=mines, seed=1).puzzles:
        assert (puzzle.width, puzzle.height, len(puzzle.mines)) == (*size, mines)
        check(puzzle, puzzle.number)


@pytest.mark.parametrize("pattern", [name for name in TIERS if name != "count"])
def test_teaches(pattern):
    for puzzle in minebank.puzzles(count=2, teaches=pattern, seed=2).puzzles:
        stalls = check(puzzle, TIERS[pattern]) or [{"single"}]
        assert {pattern} in [s - {"1-2"} if pattern.startswith("1-2-") else s for s in stalls]
        if puzzle.tier == 2:
            check_none_is_spare(puzzle)


def test_a_seed_gives_the_same_puzzles_for_ever():
    asked = [{"tier": (1, 5), "count": 15}, {"teaches": "1-2-2-1"}, {"size": (9, 5), "mines": 9}]
    urls = [p.url for each in asked for p in minebank.puzzles(seed=2**52, **each).puzzles]
    assert hashlib.sha256(" ".join(urls).encode()).hexdigest()[:16] == "d41f2e2440c0da15"


@pytest.mark.parametrize(
    ("count", "tier", "tiers"), [(7, (2, 4), "2223344"), (3, (1, 5), "135"), (1, (2, 3), "2")]
)
def test_a_range_of_tiers_gets_harder(count, tier, tiers):
    made = minebank.puzzles(count=count, tier=tier, seed=1).puzzles
    assert "".join(str(puzzle.tier) for puzzle in made) == tiers


def test_no_two_are_alike_even_where_few_exist():
    made = minebank.puzzles(count=14, size=(4, 4), mines=4, tier=(1, 2), seed=1).puzzles
    layouts = [minebank.Board.from_mines(4, 4, p.mines, None).layout for p in made]
    for one, other in combinations(layouts, 2):
        copies = [np.rot90(side, turns) for side in (other, other.T) for turns in range(4)]
        assert min((one & ~copy).sum() for copy in copies) > 1


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"size": (3, 3), "mines": 1, "tier": 5}, JobFailedError, "no puzzles of tier 5.*mines=2"),
        ({"mines": 46}, JobFailedError, "no puzzles of tier 3.*mines=12"),
        ({"size": (3, 3), "tier": 1}, JobFailedError, "only . of the 12.*too like.*count"),
        ({"tier": 5, "max_seconds": 0}, JobFailedError, "time ran out"),
        ({"mines": 49}, BadInputError, "too many mines"),
        ({"teaches": "count"}, BadInputError, "none teaches count"),
        ({"teaches": "hole", "tier": 2}, BadInputError, "has tier 3"),
        ({"per_page": 13}, BadInputError, "1 to 12"),
        ({"size": (16, 16), "per_page": 12}, BadInputError, "per_page=4 or fewer"),
        ({"size": (60, 60)}, BadInputError, "most that fits"),
        ({"count": 0}, BadInputError, "count"),
    ],
)
def test_settings_that_give_no_booklet(tmp_path, options, error, words):
    with pytest.raises(error, match=words):
        minebank.puzzles(out=tmp_path / "out", seed=1, **options)
    assert not list(tmp_path.glob("out/*"))


def test_settings_from_a_preset_or_a_file(tmp_path, caplog):
    (puzzle,) = minebank.puzzles("easy", count=1, seed=1).puzzles
    assert (puzzle.width, len(puzzle.mines), caplog.text) == (8, 10, "")
    (path := tmp_path / "my.toml").write_text('size = "6x5"\ntier = 2\nseed = 4\nlogic = "pair"')
    assert minebank.puzzles(path) == minebank.puzzles(size=(6, 5), mines=7, tier=2, seed=4)
    assert "no use for logic" in caplog.text
    path.write_text('3bv = "5-9"')
    with pytest.raises(BadInputError, match="cannot be chosen by 3bv"):
        minebank.puzzles(path)


def test_the_files(tmp_path):
    flags = ["puzzles", "--count", 10, "--tier", "1-5", "--seed", 987654321, "--out", tmp_path]
    printed = json.loads(invoke(*flags, "--per-page", 4, "--steps", "--svg", "--json"))
    made = json.loads((tmp_path / "puzzles.json").read_text())
    assert made == printed["puzzles"] and len(printed["files"]) == 13
    pages = texts(tmp_path / "puzzles.pdf")
    assert len(pages) == 3 and all("Mark every mine" in page for page in pages)
    assert re.findall(r"Tier (\d) · 12 mines", "".join(pages)) == list("1122334455")
    answers = " ".join(" ".join(texts(tmp_path / "answers.pdf")).split())
    assert answers.count("No hard step") == 2 and "Seed 987654321" in answers
    steps = [
        re.findall(r"so ([A-G])([1-7]) is (a mine|safe)\.", reason)[-1]
        for reason in answers.split(" By ")[1:]
    ]
    for puzzle, (column, row, verdict) in zip(made[2:], steps, strict=True):
        square = ["ABCDEFG".index(column), 7 - int(row)]
        assert (square in puzzle["mines"]) == (verdict == "a mine")
    image = ElementTree.parse(tmp_path / "puzzle-010.svg").getroot()
    assert "".join(image.itertext()) == "".join(str(clue[2]) for clue in made[9]["clues"])
    assert not image.findall(".//*[@class='mines']")

    (tmp_path / "notes.svg").write_text("mine")
    assert "--seed 987654321" in invoke(*flags)
    assert [path.name for path in tmp_path.glob("*.svg")] == ["notes.svg"]
    (tmp_path / "answers.pdf").write_text("mine")
    with pytest.raises(BadInputError, match=r"answers\.pdf.* not written"):
        invoke(*flags)


def test_the_puzzles_pdf_holds_no_answer(tmp_path):
    """Its every byte can be made again from what the solver sees."""
    sheets = []
    for puzzle in minebank.puzzles(out=tmp_path, steps=True, seed=987654321).puzzles:
        givens = np.full((7, 7), -1, np.int8)
        for x, y, number in puzzle.clues:
            givens[y, x] = number
        sheets.append(Sheet(puzzle.number, givens, 12, 3))
    data = (tmp_path / "puzzles.pdf").read_bytes()
    assert data == puzzles_pdf(sheets, arrange((7, 7), None, "a4"))
    assert "987654321" not in str([texts(io.BytesIO(data)), PdfReader(io.BytesIO(data)).metadata])


def test_the_answers_are_compact(tmp_path):
    minebank.puzzles(out=tmp_path, count=36, paper="letter", seed=1)
    (page,) = PdfReader(tmp_path / "answers.pdf").pages
    assert page.extract_text().count("Tier 3") == 36
    assert (page.mediabox.width, page.mediabox.height) == (612, 792)


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("per_page", range(1, 13))
def test_every_number_to_a_page_fits(paper, per_page):
    found = arrange((7, 7), per_page, paper)
    assert 7 * found.side * found.columns <= found.page.width - 2 * MARGIN + 1e-6
    assert 7 * found.side < min(found.cell)


def test_links_and_json_are_audited_as_they_were_made(tmp_path):
    made = minebank.puzzles(out=tmp_path / "a", count=8, size=(8, 5), tier=(1, 4), seed=3).puzzles
    (links := tmp_path / "links.txt").write_text("".join(f"{p.number}. {p.url}\n" for p in made))
    for source in [p.url for p in made], links, tmp_path / "a", tmp_path / "a" / "puzzles.json":
        found = [(a.url, a.clues, a.mines, a.tier, a.misstated) for a in minebank.audit(source)]
        assert found == [(p.url, p.clues, p.mines, p.tier, ()) for p in made]
    assert "8 puzzles: 2 of tier 1, 2 of tier 2" in invoke("audit", "-", input=links.read_text())
    wrong = made[0].as_json() | {"tier": 4, "mines": [[0, 0]]}
    assert minebank.audit(json.dumps([wrong]))[0].misstated == ("mines", "tier")


@pytest.mark.parametrize(
    ("body", "clues", "solutions", "words"),
    [
        ("3/2/g1i2", [[1, 0, 1], [2, 1, 2]], "none", "No solution"),
        ("3/1/g1g", [[1, 0, 1]], "several", "They differ at 0,0; 2,0"),
        ("3/1/.1g", [[1, 0, 1]], "one", "Tier 1"),
        ("7/7/zzh0l", [[0, 6, 0]], "several", "and 37 more"),
    ],
)
def test_links(body, clues, solutions, words):
    for link in SITE + body, f"http://pzv.jp/p.html?mines/{body}", body:
        (found,) = json.loads(invoke("audit", link, "--json"))
        assert (found["clues"], found["solutions"], found["url"]) == (clues, solutions, SITE + body)
    assert words in invoke("audit", SITE + body)


def test_audit_counts_solutions_as_sat_does():
    random, seen = np.random.default_rng(1), []
    for puzzle in minebank.puzzles(count=50, tier=(1, 4), seed=9).puzzles * 4:
        clues = [list(clue) for clue in puzzle.clues]
        place, change = random.integers(len(clues)), int(random.integers(-1, 2))
        clues[place][2] = abs(clues[place][2] + change)
        clues = clues if change else clues[:place] + clues[place + 1 :]
        (found,) = minebank.audit(json.dumps({"width": 7, "height": 7, "clues": clues}))
        solutions = sat_solutions(found)
        assert found.solutions == ["none", "one", "several"][len(solutions)]
        assert found.mines is None or [set(found.mines)] == solutions
        seen.append(found.solutions)
    assert min(map(seen.count, ["none", "one", "several"])) > 10


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (SITE + "3/2/g1i", r"6 squares.* 5\b"),
        (SITE + "3/2/g9i2", "has '9'"),
        (SITE + "3/2", "ends in mines/WIDTH"),
        ('{"width": 3, "height": 2, "clues": [[3, 0, 1]]}', "the clue 3,0"),
        ('{"width": 3, "height": 2, "clues": [[0, 0, 1], [0, 0, 2], [1, 1, 1]]}', "twice"),
        ('{"width": 3, "height": 2, "clues": [[0, 0]]}', r"list of \[x, y, number\]"),
        (f'{{"width": 3, "height": 2, "clues": [], "url": "{SITE}3/2/g1i2"}}', "different"),
    ],
)
def test_faulty_puzzles(source, words):
    with pytest.raises(BadInputError, match=words):
        minebank.audit(source)


def test_puzzles_as_a_chat_or_a_dataframe_passes_them_on():
    text = '[{"width": 4, "height": 3, "clues": [[0, 0, 3], [3, 2, 2]]}]'
    wanted = [one.as_json() for one in minebank.audit(text)]
    for saved in f"```json\n{text}\n```", re.sub(r"\d", r"\g<0>.0", text):
        assert [one.as_json()["url"] for one in minebank.audit(saved)] == [wanted[0]["url"]]


def test_boards_and_puzzles_are_audited_in_order():
    sources = [SITE + "3/1/g1g", "9x9:2,2,ue88000200d88c00008000", SITE + "3/1/.1g"]
    kinds = [type(found) for found in minebank.audit(sources)]
    assert kinds == [minebank.PuzzleAudit, minebank.Audit, minebank.PuzzleAudit]
    with pytest.raises(BadInputError, match="a puzzle has no start"):
        minebank.audit(sources, start=(0, 0))


def test_images_of_an_earlier_booklet_are_named_if_they_must_stay(tmp_path, caplog):
    options = {"size": (5, 5), "mines": 4, "seed": 1, "svg": True, "out": tmp_path, "force": True}
    minebank.puzzles(count=2, **options)
    assert not caplog.messages
    (tmp_path / MARKER).unlink()
    minebank.puzzles(count=1, **options)
    assert ["puzzle-002.svg" in message for message in caplog.messages] == [True]
    assert (tmp_path / "puzzle-002.svg").exists()
