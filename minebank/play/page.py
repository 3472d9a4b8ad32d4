"""The game's one HTML page, which `play` serves and the static game holds."""

from collections.abc import Iterable
from pathlib import Path


def render_page(build: str = "", scripts: Iterable[str] = ()) -> str:
    """A static game has a `build`. Its files' addresses hold it, so no cache mixes two builds."""
    from jinja2 import Environment  # only here, since it is slow to load

    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    jinja = Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    query = f"?build={build}" if build else ""
    imports = {f"./{name}": f"./{name}{query}" for name in scripts}
    return jinja.from_string(source).render(
        static=bool(build), build=build, query=query, imports=imports
    )
