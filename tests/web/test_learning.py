"""What the page teaches a newcomer on a phone, and what it says where it cannot start."""

import json
import re
import runpy
from pathlib import Path

import pytest
from game_page import middle
from static_site import LESSONS, pick, win_by_hints

import minebank
from minebank.engine.difficulty.patterns import PATTERNS
from minebank.formats.programs.tatham import parse_id, tatham_id

ROOT = Path(__file__).parents[2]
SMALL = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4
SMALLEST_TEXT = """() => Math.min(...[...document.body.querySelectorAll("*")].flatMap((one) => {
    if (!one.checkVisibility() || one.closest("svg")) return [];
    const hasText = [...one.childNodes].some((node) => node.data?.trim());
    const styles = [hasText && getComputedStyle(one)];
    if (one.dataset.letter) styles.push(getComputedStyle(one, "::after"));
    return styles.filter(Boolean).map((style) => parseFloat(style.fontSize));
}))"""

slow = pytest.mark.thorough


@pytest.fixture(scope="module")
def first_levels(games):
    """Levels 1, 2 and 4, which single clues solve, and in which 4,4 is safe and far off."""
    board = {"width": 5, "height": 5, "mines": [[0, 4], [1, 4], [2, 1]], "start": [0, 0]}
    levels = [board | {"level": 1, "teaches": "single"}]
    levels += [board | {"level": n, "start": start} for n, start in [(2, [0, 1]), (4, [0, 2])]]
    (path := games / "campaign.json").write_text(json.dumps(levels))
    minebank.write_site(packs=path, out=games / "first")
    return "first/"


def fits(player):
    return player.sees(player.page.locator("#status"), "#message")


def test_level_1_is_won_by_doing_as_it_says(visit, first_levels):
    player = visit(first_levels)
    assert all(words in player.status for words in ("no mine", "number counts", "flag"))
    player.hold(4, 4)
    assert "take its flag off" in player.status
    player.hold(4, 4)
    while step := re.search(r"so (\w) is (safe|a mine)", player.status):
        assert fits(player)
        cell = player.page.locator(f"[data-letter={step[1]}]")
        square = [int(cell.get_attribute(f"data-{axis}")) for axis in "xy"]
        player.hit(*middle(cell)) if step[2] == "safe" else player.hold(*square)
    assert re.match("You won! Level 1 .*no guess", player.status)


@slow
def test_level_1_heeds_flag_mode_and_says_how_to_go_on_after_a_loss(visit, first_levels):
    player = visit(first_levels)
    player.click(2, 1)
    assert all(words in player.status for words in ("You lost", "Undo", "hold")) and fits(player)
    player.press("Undo")
    while "is a mine" in player.status:
        cell = player.page.locator("[data-letter=B][data-proof]")
        player.hold(*(int(cell.get_attribute(f"data-{axis}")) for axis in "xy"))
    for is_on in True, False:
        player.press("Flag mode")
        assert ("Flag mode off" in player.status) == is_on


@slow
def test_the_first_levels_warn_of_a_wild_tap_and_later_ones_lose(visit, first_levels):
    player = visit(first_levels)
    for _ in range(2):
        rows = player.rows
        player.hit(*middle(player.cell(4, 4)))
        assert player.rows == rows and "wild click loses" in player.status and fits(player)
        win_by_hints(player)
        player.press("Next level")
    assert "away from it loses" in player.status
    player.hit(*middle(player.cell(4, 4)))
    assert player.status.startswith("You lost")


@slow
def test_classic_rules_are_in_the_menu_and_undo_takes_back_a_loss(visit):
    player = visit("packs/")
    player.press("Rules")
    assert player.page.get_by_text("make a wild click").is_visible()
    player.press("Close")
    player.press("Menu")
    player.page.get_by_role("radio", name="Classic").check()
    player.press("Close")
    player.press("Rules")
    assert player.page.get_by_text("make a wild click").is_hidden()
    player.press("Close")
    board = parse_id(LESSONS["1-2-1"])
    assert player.button("Undo").is_disabled() and "classic" in player.text("#source")
    player.click(8, 0)
    rows = player.rows
    assert player.label(8, 0) != "hidden"
    for mine in board.mines[0], board.mines[-1]:
        player.click(*mine)
        assert player.status.startswith("You lost")
        assert player.cell(*mine).get_attribute("data-letter") == "A"  # this loss, not the last
        player.press("Undo")
        assert player.rows == rows and not player.page.locator("[data-proof]").count()
    win_by_hints(player)
    assert "2 undos" in player.status.replace("\xa0", " ")


def test_a_lesson_draws_its_pattern_and_a_hint_leads_to_the_drawing(visit):
    player = visit("packs/")
    drawing = player.page.get_by_role("img", name="The pattern 1-2-1")
    assert player.sees(drawing, "#message") and fits(player)
    while "1-2-1 pattern" not in player.status:
        player.press("Hint")
    assert drawing.is_hidden()
    player.press("the 1-2-1 pattern")
    assert player.sees(drawing, "#pattern") and player.text("#pattern-title").endswith("1-2-1")


@slow
def test_the_rules_lead_to_every_pattern(visit):
    player = visit("plain/")
    player.press("Rules")
    for name in PATTERNS:
        player.press(name)
        assert player.sees(player.page.get_by_role("img", name=f"The pattern {name}"), "#pattern")
        drawn, named = (
            set(player.page.locator(f"#pattern-{part} .letter").all_text_contents())
            for part in ("drawing", "reason")
        )
        assert drawn == named != set()
        player.type("Escape")


def test_the_drawings_are_what_the_product_draws():
    """After a change to the drawing or the sentences, run docs/draw_patterns.py."""
    drawer = runpy.run_path(str(ROOT / "docs/draw_patterns.py"))
    assert drawer["SCRIPT"].read_text("utf-8") == drawer["script"]()


@slow
def test_a_winning_hint_gives_its_reason(visit):
    player, game = visit(f"plain/#{SMALL}"), minebank.Game(parse_id(SMALL))
    while game.state == "playing":
        hint = game.hint(direct=True)
    win_by_hints(player)
    letter = player.cell(*hint.square).get_attribute("data-letter")
    assert player.status.endswith(f"so {letter} is safe.") and fits(player)


@slow
def test_a_loss_brings_its_cause_into_view(visit):
    board = minebank.Board.from_mines(12, 40, [(1, 1), (3, 2), (10, 38)], (0, 0))
    player = visit(f"plain/#{tatham_id(board)}")
    player.press("Flag mode")
    for square in (11, 39), (1, 1), (3, 2):
        player.click(*square)
    assert player.label(11, 39) == "wrong flag" and player.sees(player.cell(11, 39), "#frame")


@slow
@pytest.mark.parametrize("size", [(360, 640), (844, 390)])
def test_no_text_is_under_12_pixels(visit, size):
    player = visit("packs/")
    player.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    sizes = []
    for name in "Menu", "Close", "Rules", "Close", "Hint", "Hint":
        player.press(name)
        sizes.append(player.page.evaluate(SMALLEST_TEXT))
    pick(player, "Daily")
    player.click(*parse_id(LESSONS["hole"]).mines[0])
    assert min(*sizes, player.page.evaluate(SMALLEST_TEXT)) >= 12


def test_the_styles_need_nothing_that_safari_16_4_lacks():
    """tsconfig.json holds the scripts to ES2022."""
    later = r"light-dark\(|text-wrap|\bsafe (center|start|end)|@starting-style|@scope|&|\(from "
    for path in ROOT.glob("minebank/*/static/*.css"):
        assert not re.search(later, path.read_text("utf-8")), path


@slow
def test_the_board_has_its_colours_in_either_scheme(visit):
    player, colours = visit(f"plain/#{SMALL}"), set()
    for scheme in "light", "dark":
        player.page.emulate_media(color_scheme=scheme)
        colours.add(player.colour(0, 0))
    assert len(colours - {"rgba(0, 0, 0, 0)"}) == 2


@slow
@pytest.mark.parametrize(
    ("files", "answer", "told"),
    [
        ("**/*.js?*", {"content_type": "text/plain"}, "text/javascript"),
        ("**/board.js?*", {"status": 404}, "did not load"),
        ("**/board.js?*", {"body": "newer syntax", "content_type": "text/javascript"}, "16.4"),
        ("**/*.wasm", {"body": "newer instructions"}, "16.4"),
        ("**/site.json", {"status": 500}, "site.json"),
    ],
)
def test_a_page_that_cannot_start_says_why(phone, address, files, answer, told):
    phone.route(files, lambda route: route.fulfill(response=route.fetch(), **answer))
    page = phone.new_page()
    page.goto(f"{address}plain/")
    assert told in page.get_by_text("The game cannot start").locator("..").text_content()
