"""Looking at a static page, such as a report, in a browser."""

from contextlib import contextmanager

from browser import chromium

_OUT_OF_SIGHT = """(all, width) => all.filter(one => {
  const {left, right} = one.getBoundingClientRect();
  return left < 0 || right > width || one.scrollWidth > one.clientWidth + 1 && one.tagName != 'svg';
}).map(one => one.textContent)"""


@contextmanager
def opened(path, size):
    """Yield a file's page in a touch screen of this width and height."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, has_touch=True)
        page.goto(path.as_uri())
        yield page


def out_of_sight(page, selector):
    """Return the text of each such element that is cut off, or lies beside the screen."""
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(_OUT_OF_SIGHT, page.viewport_size["width"])
