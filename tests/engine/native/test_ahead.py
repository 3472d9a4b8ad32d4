"""The child that fills the kernel cache. Most tests give it a script that compiles nothing."""

import os
import subprocess
import sys
import time

import pytest

from minebank.engine.native import ahead
from minebank.engine.native.ahead import compiling_ahead, wait_for_child

FINISHES = """
import os, pathlib, sys
for module in sys.argv[1].split():
    pathlib.Path(os.environ["MINEBANK_CACHE_DIR"], module).touch()
    print(module, flush=True)
"""
HANGS = "import time; time.sleep(60)"


@pytest.fixture
def children(monkeypatch):
    """Return the list of the processes that are started."""
    started, start = [], ahead._start_python

    def noting(*arguments):
        started.append(start(*arguments))
        return started[-1]

    monkeypatch.setattr(ahead, "_children", [])
    monkeypatch.setattr(ahead, "_start_python", noting)
    monkeypatch.setattr(ahead, "cores", lambda: 2)
    monkeypatch.setattr(ahead, "_CHILD", FINISHES)
    return started


def test_the_first_missing_kernel_starts_one_child_for_the_others(children, tmp_path):
    with compiling_ahead("a", "b", "c"), compiling_ahead("c"):
        assert not children
        wait_for_child("a", tmp_path)
        wait_for_child("c", tmp_path)
        assert sorted(file.name for file in tmp_path.iterdir()) == ["b", "c"]
    assert len(children) == 1


@pytest.mark.parametrize(
    ("workers", "change"),
    [
        (1, None),
        (None, (ahead, "cores", lambda: 1)),
        (None, (sys, "frozen", True)),
        (None, (sys, "executable", "/opt/game/server")),
        (None, (sys, "executable", "/nowhere/python")),
    ],
    ids=["one worker", "one core", "frozen", "embedded", "cannot start"],
)
def test_without_a_child_nothing_waits(workers, change, children, tmp_path, monkeypatch):
    if change:
        monkeypatch.setattr(*change, raising=False)
    with compiling_ahead("a", "b", workers=workers):
        wait_for_child("a", tmp_path)
        wait_for_child("b", tmp_path)
    assert not children


@pytest.mark.parametrize(("script", "patience"), [("1 / 0", 600), (HANGS, 0.1)])
def test_a_child_that_fails_or_hangs_is_done_without(
    script, patience, children, tmp_path, monkeypatch, capfd
):
    monkeypatch.setattr(ahead, "_CHILD", script)
    monkeypatch.setattr(ahead, "_LONGEST_WAIT", patience)
    with compiling_ahead("a"):
        wait_for_child("other", tmp_path)
        wait_for_child("a", tmp_path)
        assert children[0].returncode not in (None, 0)
    assert capfd.readouterr() == ("", "")


def test_an_interrupted_job_ends_its_child(children, tmp_path, monkeypatch):
    monkeypatch.setattr(ahead, "_CHILD", HANGS)
    with pytest.raises(KeyboardInterrupt), compiling_ahead("a"):
        wait_for_child("other", tmp_path)
        raise KeyboardInterrupt
    assert children[0].returncode not in (None, 0)


def test_the_child_ends_when_its_parent_does(tmp_path):
    with ahead._start_python(f"{ahead.RATER} {ahead.HINTS}", tmp_path) as child:
        time.sleep(0.1)
        child.stdin.close()  # as the system does for a parent that is killed
        assert child.stdout.read() == b""
    assert child.returncode == 0


@pytest.mark.thorough
def test_a_program_without_a_main_guard_runs_once_and_loads_what_the_child_compiled(tmp_path):
    program = tmp_path / "program.py"
    program.write_text("""if True:
        import sys
        from pathlib import Path
        from minebank.engine.native import ahead
        from minebank.engine.precompile import precompile

        print("began")
        ahead.cores = lambda: 2
        with ahead.compiling_ahead(ahead.PLAYER):
            ahead.wait_for_child("other", Path(__file__).parent)
            precompile(ahead.PLAYER)
        print("numba" in sys.modules)
    """)
    env = os.environ | {"MINEBANK_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, program], env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("began\nFalse\n", "")
