"""One whole game in Firefox, driven by Marionette since Playwright needs a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from game_page import PATIENCE, READ_ROWS, game_server

from minebank.engine.grids.grid import Grid
from minebank.formats.programs.tatham import parse_id, tatham_id

LEFT, RIGHT = 0, 2

# Marionette turns updates and reports off by itself. These stop the rest of the background traffic.
QUIET = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,",
}


def until(condition):
    due = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < due
        time.sleep(0.02)
    return found


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("firefox-esr is not on PATH")
    marionette = pytest.importorskip("marionette_driver.marionette")
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in QUIET.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = until(lambda: port_file.exists() and port_file.read_text())
            driver = marionette.Marionette("127.0.0.1", int(port))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


@pytest.mark.thorough
def test_a_whole_game_is_won_in_firefox(tmp_path):
    with game_server() as server, firefox(tmp_path) as driver:

        def find(selector):
            return driver.find_element("css selector", selector)

        def rows():
            until(lambda: find("body").get_attribute("data-busy") == "0")
            return driver.execute_script(READ_ROWS)

        def click(x, y, *buttons):
            mouse = driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            mouse.pointer_move(0, 0, origin=find(f"[data-x='{x}'][data-y='{y}']"))
            for step in mouse.pointer_down, mouse.pointer_up:
                for button in buttons:
                    step(button)
            mouse.perform()
            return rows()

        board = parse_id("9x9:3,5,ua06240408008210810010")
        server.run("expert")
        driver.navigate(server.address)
        assert len(rows()) == 16
        find("#menu").click()
        find("#paste").send_keys(tatham_id(board) + "\ue007")  # Enter
        until(lambda: "shared" in find("#source").text)
        for _ in range(2):
            find("#hint").click()
            seen = rows()
        assert find("#status").text.startswith(("Revealed", "Flagged"))

        # Work outwards: flag each mine, and open the rest by a two-button chord or else a click.
        chords = 0
        while hidden := [(x, y) for y in range(9) for x in range(9) if seen[y][x] == "#"]:
            edges = {
                square: numbers
                for square in hidden
                if (
                    numbers := [
                        (x, y) for x, y in Grid(9, 9).neighbours(square) if seen[y][x].isdigit()
                    ]
                )
            }
            x, y = square = max(edges, key=lambda square: board.layout[square[::-1]])
            if board.layout[y, x]:
                seen = click(x, y, RIGHT)
            elif chords < 2:
                seen, chords = click(*edges[square][0], LEFT, RIGHT), chords + 1
            else:
                seen = click(x, y, LEFT)
            assert seen[y][x] == ("F" if board.layout[y, x] else str(board.numbers[y, x]))
        assert find("#status").text.startswith("You won") and chords == 2
        assert parse_id(find("#board-id").get_property("value")) == board
