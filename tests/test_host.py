"""Hosts that lack what most have: a home folder, room, or the sources of what is installed."""

import compileall
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import pytest

import minebank
from minebank.cli import COMMANDS
from minebank.engine.native import code_cache
from minebank.play.preferences import Preferences, load_preferences, save_preferences

ROOT = Path(__file__).parents[1]


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    """Be a user whom the system does not know, as in a container."""
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("MINEBANK_CACHE_DIR", "MINEBANK_CONFIG_DIR", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def test_with_no_home_the_cache_is_a_temporary_one(homeless, tmp_path):
    assert code_cache._folder.__wrapped__() == tmp_path / f"minebank-{os.getuid()}" / "kernels"


def test_with_no_home_a_path_in_it_is_refused(homeless, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(minebank.BadInputError, match="home folder"):
        minebank.export("builtin", out="~/boards.json", limit=1)
    assert not (tmp_path / "~").exists()


def test_with_no_home_play_has_its_defaults_and_says_why_it_cannot_save(homeless, tmp_path):
    assert load_preferences() == Preferences()
    with pytest.raises(minebank.JobFailedError, match=r"no home folder.*MINEBANK_CONFIG_DIR"):
        save_preferences(Preferences())
    assert not any(tmp_path.iterdir())


@pytest.fixture
def bytecode(tmp_path):
    """Install a copy with no .py file. Return a function that runs Python on it."""
    package, ignore = tmp_path / "minebank", shutil.ignore_patterns("__pycache__", "*.parquet")
    shutil.copytree(ROOT / "minebank", package, ignore=ignore)  # which follows the links
    shutil.copytree(ROOT / "configs", package / "configs", ignore=ignore)
    shutil.copytree(ROOT / "datasets", package / "datasets", ignore=ignore)

    def python(*args):
        compileall.compile_dir(package, quiet=1, legacy=True)
        for source in list(package.rglob("*.py")):
            source.unlink()
        # Without `site`, the checkout's editable install is out of reach.
        env = os.environ | {"PYTHONPATH": str(Path(numba.__file__).parents[1])}
        env["MINEBANK_CACHE_DIR"] = str(tmp_path / "cache")
        command = [sys.executable, "-S", *args]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return python


def test_with_no_sources_commands_are_listed_and_changed_code_has_another_key(bytecode, tmp_path):
    script = """if True:
        from minebank.cli import COMMANDS
        from minebank.engine.native.source_hash import hash_of_sources
        from minebank.pipeline.generation.fingerprint import checkpoint_fingerprint
        print(hash_of_sources("minebank.engine.sampling.rejection"), checkpoint_fingerprint())
        print(hash_of_sources("minebank.engine.player.solving"), *COMMANDS)
    """
    before = bytecode("-c", script).split()
    assert before[3:] == COMMANDS and "generate" in COMMANDS
    rules = (ROOT / "engine/filter/rules.py").read_text(encoding="utf-8")
    (tmp_path / "minebank/engine/filter/rules.py").write_text(rules + "LATER = 1\n", "utf-8")
    after = bytecode("-c", script).split()
    assert [old == new for old, new in zip(before[:3], after, strict=False)] == [False, False, True]


@pytest.mark.thorough
def test_with_no_sources_generate_makes_the_same_bank(bytecode, tmp_path):
    bytecode("-m", "minebank", "generate", "easy", "--per-start=2", "--seed=1", "--out=a.parquet")
    with (
        minebank.generate("easy", per_start=2, seed=1, out=tmp_path / "b.parquet") as usual,
        minebank.open_bank(tmp_path / "a.parquet") as made,
    ):
        assert made.to_arrow().equals(usual.to_arrow())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
@pytest.mark.parametrize("words", ["--version", "export builtin --limit 2 --format json --out -"])
def test_output_to_a_full_disk_is_one_error_and_exit_code_1(words, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [sys.executable, "-m", "minebank", *words.split()]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("no space left on device\n")
