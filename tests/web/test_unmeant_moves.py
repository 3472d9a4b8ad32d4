"""A finger makes only the moves that it means, and a link opens only its own board."""

import pytest
from game_page import middle
from node import in_node
from static_site import LESSONS, link_of, pick, win_by_hints

import minebank
from minebank.formats.programs.own_links import parse_shared
from minebank.formats.programs.tatham import parse_id, tatham_id

SMALL = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4
OPENED = ["001###", "002###", "111###", "######", "######"]

slow = pytest.mark.thorough


@pytest.fixture
def on_expert(visit):
    with minebank.open_bank() as bank:
        return visit(f"plain/#{tatham_id(bank.pick((27, 13), seed=1))}")


@slow
def test_a_double_tap_on_small_squares_only_zooms(on_expert):
    player, rows, side = on_expert, on_expert.rows, on_expert.side
    while player.button("Zoom out").is_enabled():
        player.press("Zoom out")
    place = middle(player.cell(10, 8))
    player.hit(*place, times=2)
    assert (player.rows, player.side) == (rows, side)
    player.hit(*place)
    assert player.status.startswith("You lost")


@slow
def test_a_button_works_just_after_a_flick(on_expert):
    player, flag_mode = on_expert, on_expert.button("Flag mode")
    (x, y), switch = middle(player.page.locator("#frame")), middle(flag_mode)
    for pressed in "true", "false":
        player.flick((x, y - 100), (x, y + 100), then_tap=switch)
        assert flag_mode.get_attribute("aria-pressed") == pressed


@slow
def test_next_level_and_try_again_ignore_what_the_menu_showed(visit):
    player = visit("packs/")
    board = parse_id(LESSONS["1-2-1"])
    player.hold(*board.mines[0])
    player.press("Show solution")
    player.agree()
    for onwards, level in ("Try again", "Level 1"), ("Next level", "Level 2"):
        player.press("Menu")
        player.page.get_by_role("radio", name="Daily").check()
        player.press("Close")
        player.hit(*middle(player.button(onwards)), times=2)
        assert player.text("#level").startswith(level)
        assert player.button("Flag mode").get_attribute("aria-pressed") == "false"
        win_by_hints(player)


@slow
def test_play_opens_a_pasted_id_and_keys_work_after_copy(visit):
    player = visit("plain/")
    player.press("Menu")
    player.page.get_by_label("Play a shared board").fill(SMALL)
    player.press("Play")
    assert player.rows == OPENED
    player.click(0, 3)
    player.press("Copy")
    player.type("m")
    assert player.page.get_by_role("dialog").is_visible()
    player.type("Escape")
    player.page.locator("#copy").tap()
    player.type("n")
    assert player.status.startswith("Pick any square")


@slow
def test_a_link_is_checked_before_it_may_end_a_game(visit):
    player = visit(f"plain/#{SMALL}")
    player.click(0, 3)
    link = link_of(player)
    assert visit(f"{link}).").rows == OPENED
    assert parse_shared(link) == parse_id(SMALL)
    player = visit("packs/")
    player.hold(*parse_id(LESSONS["1-2-1"]).mines[0])
    rows, tail = player.rows, link.partition("#")[2]
    player.page.evaluate("tail => { location.hash = tail }", tail.replace(":0,0", ":1,0"))
    player.page.get_by_text("link is damaged").wait_for()
    assert not player.is_asked and player.rows == rows
    player.page.evaluate("tail => { location.hash = tail }", tail)
    player.button("Open that board").wait_for()
    player.agree()
    player.page.get_by_text("A shared board", exact=True).wait_for()
    pick(player, "Campaign")
    assert player.rows == rows


def test_no_changed_character_opens_another_board(games):
    board = parse_id(LESSONS["hole"])
    body = """
        const { parseId, withCheck } = await import(data.script);
        const link = withCheck(data.id);
        const changed = [...link].flatMap((_, at) => [..."0159afmux/:,.-"].map(
            (other) => `#${link.slice(0, at)}${other}${link.slice(at + 1)}`));
        const read = (text) => { try { return parseId(text); } catch { return null; } };
        return [read(`#${link}`), changed.map((text) => [text, read(text)])];
    """
    (games / "plain/package.json").write_text('{"type": "module"}')
    script = (games / "plain/static/board-id.js").as_uri()
    whole, changed = in_node(body, {"script": script, "id": tatham_id(board, masked=True)})
    assert list(map(tuple, whole["mines"])) == list(board.mines)
    for text, read in changed:
        if read:
            assert read == whole and parse_shared(text) == board
        else:
            with pytest.raises(minebank.BadInputError):
                parse_shared(text)
