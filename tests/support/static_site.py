"""Small packs for the static game, and a plain file server."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from minebank.formats.programs.tatham import parse_id

DAYS = ["2021-02-28", "2021-03-01", "2021-03-02"]
MARKUP = "<img src=x onerror=alert(1)> & </script>"
LESSONS = {
    "1-2-1": "9x9:3,5,ua06240408008210810010",
    "1-1": "9x9:8,1,u044818004206900110040",
    "hole": "9x9:2,4,u01101000481401001a058",
}


def lesson(pattern, **labels):
    board = parse_id(LESSONS[pattern])
    mines = [[int(x), int(y)] for y, x in zip(*board.layout.nonzero(), strict=True)]
    return {"width": 9, "height": 9, "start": board.start, "mines": mines, **labels}


def write_campaign(folder):
    levels = [
        lesson(pattern, level=level, chapter=MARKUP, teaches=pattern)
        for level, pattern in enumerate(LESSONS, 1)
    ]
    folder.mkdir()
    (folder / "levels.json").write_text(json.dumps(levels))
    return folder


def write_calendar(folder, days):
    folder.mkdir()
    for day, pattern in zip(days, LESSONS, strict=True):
        (folder / f"{day}.json").write_text(json.dumps(lesson(pattern, date=str(day))))
    return folder


def set_date(context, day):
    context.add_init_script(
        f"""Date = class extends Date {{
            constructor(...given) {{ super(...(given.length ? given : ["{day}T12:00"])); }}
        }}"""
    )


def win_by_hints(player):
    player.hint_until_the_end()
    assert player.status.startswith("You won!")


def link_of(player):
    return player.page.get_by_label("Link", exact=True).input_value()


def pick(player, pack, tile=None):
    """Choose a pack in the menu, and play the tile whose name begins so, or else its next."""
    player.press("Menu")
    player.page.get_by_role("radio", name=pack).check()
    if tile:
        player.page.locator(f"button.tile[aria-label^='{tile}']").tap()
        player.settle()
    else:
        player.button("Play").tap()  # it moves when the pack has loaded, and this waits for that
        player.settle()


class _Quiet(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")  # both as GitHub Pages does
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def file_server(folder):
    """Yield the address at which a folder is served."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()
