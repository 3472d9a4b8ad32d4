"""Other people's programs that the tests drive. A test skips when its program is missing."""

import shutil
import sys
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).parents[1] / "node_modules"
MINEBANK = str(Path(sys.executable).with_name("minebank"))


def program(name, also=""):
    found = shutil.which(name) or shutil.which(name, path=also)
    return found or pytest.skip(f"{name} is not installed")


def sgt_mines():
    return program("sgt-mines", also="/usr/games")


def hyparquet():
    if not (NODE_MODULES / "hyparquet").is_dir():
        pytest.skip("hyparquet is not installed: run npm ci --prefix tests")
    return NODE_MODULES / "hyparquet"


def bundler(name):
    """Return a command. Both versions of Vite call theirs `vite`, so `.bin` will not do."""
    script = NODE_MODULES / name / "bin" / ("esbuild" if name == "esbuild" else "vite.js")
    if not script.is_file():
        pytest.skip(f"{name} is not installed: run npm ci --prefix tests")
    return script


def typescript():
    if not (NODE_MODULES / "typescript").is_dir():
        pytest.skip("TypeScript is not installed: run npm ci --prefix tests")
    return NODE_MODULES / ".bin" / "tsc"
