import os
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from command import run_here
from programs import MINEBANK

SHARED_BOARDS = Path(__file__).parents[2] / "shared" / "boards"


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the long tests, as CI does")


def pytest_collection_modifyitems(config, items):
    if not (config.getoption("thorough") or os.environ.get("CI")):
        config.hook.pytest_deselected(items=[t for t in items if t.get_closest_marker("thorough")])
        items[:] = [test for test in items if not test.get_closest_marker("thorough")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def run(tmp_path):
    """Run the command in a scratch folder, and check its exit code."""

    def run(*args, code=0, input=None):
        with chdir(tmp_path):
            return _checked(run_here(list(map(str, args)), input), code)

    return run


@pytest.fixture
def run_apart(tmp_path):
    """The same in a new process, for a test of its imports, environment or limits."""

    def run(*args, code=0, env=None, **options):
        done = subprocess.run(
            [MINEBANK, *map(str, args)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            timeout=280,
            **options,
        )
        return _checked(done, code)

    return run


def _checked(done, code):
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture(scope="session")
def shared_boards():
    """The folder of boards that other programs recorded."""
    if not SHARED_BOARDS.is_dir():
        pytest.skip("the recorded boards are not beside this checkout")
    return SHARED_BOARDS
