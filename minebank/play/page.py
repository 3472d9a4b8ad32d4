"""The game's one HTML page, which `play` serves and the static game holds."""

from pathlib import Path


def render_page(*, static: bool) -> str:
    from jinja2 import Environment  # only here, since it is slow to load

    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    jinja = Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    return jinja.from_string(source).render(static=static)
