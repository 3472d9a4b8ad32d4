"""The game's page: a server for it in this process, and a player who uses it."""

import threading
import time
from contextlib import contextmanager

from minebank.formats.programs.tatham import parse_id
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.play.server import listen, make_app

PATIENCE = 280  # seconds; a first run compiles

# The marks as the board has them, however the screen turns it.
READ_ROWS = """
const rows = [];
for (const { dataset } of document.querySelectorAll("[role=gridcell]")) {
  (rows[dataset.y] ??= [])[dataset.x] = dataset.mark;
}
return rows.map((row) => row.join(""));
"""

# The page's time stands still until a test lets it pass, so a busy machine turns no tap into a long
# press, and a quick one turns no two clicks into a double click. Playwright's own clock stamps an
# event when the page first reads its time, which may be much later.
STILL_CLOCK = """{
  let [now, ids] = [0, 0];
  const [timers, stamps] = [new Map(), new WeakMap()];
  const add = (run, wait, every) => (timers.set(++ids, { run, due: now + wait, every }), ids);
  performance.now = () => now;
  window.setTimeout = (run, wait = 0, ...given) => add(() => run(...given), wait);
  window.setInterval = (run, wait) => add(run, wait, wait);
  window.clearTimeout = window.clearInterval = (id) => timers.delete(id);
  for (const type of ["pointerdown", "pointerup", "click", "keydown"]) {
    addEventListener(type, (event) => stamps.set(event, now), true);
  }
  Object.defineProperty(Event.prototype, "timeStamp", { get() { return stamps.get(this); } });
  window.letPass = (milliseconds) => {
    now += milliseconds;
    for (const [id, timer] of [...timers].filter(([, { due }]) => due <= now)) {
      if (timer.every) timer.due = now + timer.every;
      else timers.delete(id);
      timer.run();
    }
  };
  window.settled = () => new Promise((resolve, reject) => {
    const look = () => document.body.dataset.busy === "0" && resolve(watch.disconnect());
    const watch = new MutationObserver(look);
    watch.observe(document.body, { attributes: true });
    AbortSignal.timeout(PATIENCE * 1000).onabort = () => reject(new Error("the page stays busy"));
    look();
  });
}""".replace("PATIENCE", str(PATIENCE))
PAUSE = 600  # milliseconds between a player's moves: too long for a double click

HINT_UNTIL_THE_END = """async () => {
  const hint = document.getElementById("hint");
  for (let left = 2000; left && !hint.disabled; left--) {
    hint.click();
    await settled();
  }
}"""


class Server:
    """One address, at which `minebank play` can be run again with other arguments."""

    address = None

    def run(self, source=None, **options):
        self.app = make_app(make_menu(Preferences(max_wait=0), source, **options))

    def __call__(self, environ, respond):
        return self.app(environ, respond)


@contextmanager
def game_server():
    server = Server()
    listener = listen(server, 0)
    server.address = f"http://127.0.0.1:{listener.effective_port}/"
    stopped = threading.Event()

    def serve():
        while not stopped.is_set():
            listener.asyncore.loop(0.1, map=listener._map, count=1)
        listener.task_dispatcher.shutdown()
        listener.asyncore.close_all(listener._map)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield server
    finally:
        stopped.set()
        thread.join()


def new_context(browser, width, height, touch):
    context = browser.new_context(
        viewport={"width": width, "height": height},
        has_touch=touch,
        is_mobile=touch,
        reduced_motion="reduce",
    )
    context.set_default_timeout(PATIENCE * 1000)
    context.add_init_script(STILL_CLOCK)
    return context


def box_of(locator):
    # One round trip, where bounding_box takes three.
    [box] = locator.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert box["width"], f"{locator} is not shown"
    return box


def middle(locator):
    box = box_of(locator)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Player:
    """Does what a player does, and waits each time until the page has its answer."""

    def __init__(self, page, touch=False):
        self.page, self.touch = page, touch
        self._devtools = page.context.new_cdp_session(page)

    def settle(self):
        self.page.evaluate(f"settled().then(() => letPass({PAUSE}))")

    def wait(self, milliseconds):
        self.page.evaluate(f"letPass({milliseconds})")

    def hint_until_the_end(self):
        self.page.evaluate(HINT_UNTIL_THE_END)

    def cell(self, x, y):
        return self.page.locator(f"[role=gridcell][data-x='{x}'][data-y='{y}']")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, x, y, button="left"):
        cell = self.cell(x, y)
        cell.evaluate_all("([cell]) => cell.scrollIntoView({block: 'nearest', inline: 'nearest'})")
        self.page.mouse.click(*middle(cell), button=button)
        self.settle()

    def flag(self, *squares):
        for square in squares:
            self.click(*square, button="right")

    def hold(self, x, y):
        """Flag a square with a finger."""
        self.fingers("touchStart", middle(self.cell(x, y)))
        self.wait(400)
        self.fingers("touchEnd")
        self.settle()

    def flick(self, start, end, then_tap):
        """Flick and tap. The events bear their own times, so a busy machine changes nothing."""
        (x, y), (to_x, to_y) = start, end
        path = [(x + (to_x - x) * n / 8, y + (to_y - y) * n / 8) for n in range(1, 9)]
        events = [("touchStart", start), *(("touchMove", at) for at in path), ("touchEnd", None)]
        events += [("touchStart", then_tap), ("touchEnd", None)]
        now = time.time()
        for step, (event, at) in enumerate(events):
            points = [{"x": at[0], "y": at[1]}] if at else []
            sent = {"type": event, "touchPoints": points, "timestamp": now + step / 100}
            self._devtools.send("Input.dispatchTouchEvent", sent)
        self.settle()

    def press(self, name):
        self.hit(*middle(self.button(name)))

    def agree(self):
        """Say yes to "End this game?"."""
        assert self.is_asked
        self.type("y")

    def hit(self, x, y, times=1):
        """Tap or click a point of the window, whatever lies there."""
        if self.touch:
            for _ in range(times):
                self.page.touchscreen.tap(x, y)
        else:
            self.page.mouse.click(x, y, click_count=times)
        self.settle()

    def fingers(self, event, *points):
        """Send touchStart, touchMove or touchEnd, with the fingers that are down after it."""
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(points)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})

    def drag(self, *stops):
        """Put fingers down at the first stop, move them through the others, and lift them."""
        for index, points in enumerate(stops):
            self.fingers("touchMove" if index else "touchStart", *points)
        self.fingers("touchEnd")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def box(self, selector):
        return box_of(self.page.locator(selector))

    def sees(self, locator, within="body"):
        """Whether all of it lies inside another element."""
        inner, outer = box_of(locator), self.box(within)
        return all(
            outer[at] - 1 <= inner[at] <= outer[at] + outer[size] - inner[size] + 1
            for at, size in [("x", "width"), ("y", "height")]
        )

    @property
    def side(self):
        """From one square to the next, in pixels."""
        return box_of(self.page.locator("[role=row]").first)["height"]

    @property
    def is_asked(self):
        return self.page.get_by_role("alertdialog").is_visible()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def choose(self, *choices, wait, then="Play"):
        self.press("Menu")
        for choice in choices:
            self.page.get_by_role("radio", name=choice).check()
        self.page.get_by_label("Maximum Wait").fill(str(wait))
        self.press(then)

    def text(self, selector):
        return self.page.locator(selector).text_content().strip().replace("\xa0", " ")

    def label(self, x, y):
        return self.cell(x, y).get_attribute("aria-label")

    def colour(self, x, y):
        return self.cell(x, y).evaluate("cell => getComputedStyle(cell).backgroundColor")

    @property
    def status(self):
        return self.text("[role=status]")

    @property
    def rows(self):
        return self.page.evaluate(f"() => {{ {READ_ROWS} }}")

    @property
    def board(self):
        return parse_id(self.page.get_by_label("Board ID").input_value())
