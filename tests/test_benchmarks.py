"""The benchmarks reach into the source, and nothing else runs them after a change."""

import importlib
import re
import sys
from pathlib import Path
from unittest import mock

from manual import DOCS

BENCHMARKS = DOCS.parent / "benchmarks"


def test_each_benchmark_imports_and_the_manual_names_real_ones(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    monkeypatch.setitem(sys.modules, "ms_toollib", mock.Mock())  # only `make bench` installs it
    modules = {path.name: importlib.import_module(path.stem) for path in BENCHMARKS.glob("*.py")}
    assert all(Path(module.__file__).parent == BENCHMARKS for module in modules.values())
    page = (DOCS / "performance.md").read_text("utf-8")
    scripts, parts = re.findall(r"[\w/]+\.py", page), re.findall(r"run\.py (\w+)", page)
    assert scripts and all(name in modules or (DOCS.parent / name).exists() for name in scripts)
    assert parts and set(parts) <= modules["run.py"].BENCHMARKS.keys()
