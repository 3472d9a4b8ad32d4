"""What every static game has: the page of `play`, its second back end, and the package."""

import re
from pathlib import Path

_HERE = Path(__file__).parent
_PLAY = _HERE.parent / "play" / "static"
_SUFFIXES = (".js", ".css", ".svg", ".ts", ".json", ".wasm")
_COMMENTS = re.compile(r"/\*\*.*?\*/\s*|^ *//[^\n]*\n+", re.M | re.S)

# A browser loads no module from a file, so only a script in the page itself can say so.
_NEEDS_A_SERVER = """<script>
      if (location.protocol === "file:") document.getElementById("status").textContent =
        "This game needs a web server. Run python -m http.server in its folder.";
    </script>
    """
_CHANGES = {
    '<script type="module"': (
        '<link rel="stylesheet" href="static/picker.css">\n  <script type="module"'
    ),
    "<noscript>": f"{_NEEDS_A_SERVER}<noscript>",
    "<legend>Size</legend>": "<legend>Level</legend>",
    ">Board ID<": ">Link<",
    "Others can paste it into their menu": "Whoever opens it plays this board",
    "Paste its ID": "Paste its link or ID",
}


def code_files() -> dict[str, bytes]:
    """Return the package and the page's scripts, by their names in the game's folder."""
    package = {f"minebank/{name}": data for name, data in package_files().items()}
    scripts = _files_in(_PLAY) | _files_in(_HERE / "static")
    return package | {f"static/{name}": data for name, data in scripts.items()}


def package_files() -> dict[str, bytes]:
    """Return the package as games get it. Its scripts leave the comments to index.d.ts."""
    return {
        name: _COMMENTS.sub("", data.decode()).encode() if name.endswith(".js") else data
        for name, data in _files_in(_HERE / "package").items()
    }


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(folder.iterdir())
    return {path.name: path.read_bytes() for path in paths if path.suffix in _SUFFIXES}


def index_page() -> bytes:
    page = (_PLAY / "index.html").read_text(encoding="utf-8")
    for old, new in _CHANGES.items():
        assert old in page, old
        page = page.replace(old, new)
    return page.encode()
