"""The page on difficulty is true of the product."""

import json
import runpy
import shlex
from itertools import islice

import pytest
from click.testing import CliRunner
from manual import DOCS, examples

import minebank
from minebank.cli import cli
from minebank.engine.difficulty.patterns import PATTERNS
from minebank.pipeline.pace.file import Pace, load_pace

PAGE = "difficulty.md"


def test_the_pictures_are_what_the_product_draws():
    """After a change to the drawing or the sentences, run docs/draw_patterns.py."""
    drawn = runpy.run_path(str(DOCS / "draw_patterns.py"))["pictures"]()
    assert [path.stem for path in drawn] == list(PATTERNS)
    assert drawn == {path: path.read_text("utf-8") for path in (DOCS / "images/patterns").iterdir()}


def test_the_default_pace_is_as_the_page_says(tmp_path):
    (tmp_path / "pace.toml").write_text(examples(PAGE, "toml")[0])
    assert load_pace(tmp_path / "pace.toml") == Pace()


def test_the_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("minebank.describe.overview.MOST_MEASURED", 100)
    (tmp_path / "times.csv").write_text(examples(PAGE, "csv")[0])
    first = [board.as_json() for board in islice(minebank.open_bank(), 2)]
    (tmp_path / "levels.json").write_text(json.dumps(first))
    headings = "Filters", "Par", "The patterns"
    scripts = [examples(PAGE, "sh")[0], *(examples(PAGE, "sh", one)[0] for one in headings)]
    for line in "".join(scripts).splitlines():
        assert CliRunner().invoke(cli, shlex.split(line)[1:], catch_exceptions=False).exit_code == 0
    paced = json.loads((tmp_path / "more.json").read_text())[0]
    assert (
        paced["par_seconds"] == minebank.audit("more.json", pace="pace.toml")[0].grade.par_seconds
    )
    assert paced["par_seconds"] != minebank.audit("more.json")[0].grade.par_seconds


@pytest.mark.thorough
def test_the_ladder_is_what_tune_finds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = examples(PAGE, "sh", "Tune the settings")[1].splitlines()
    shown = examples(PAGE, "text", "Tune the settings")[0].splitlines()[1:]
    assert len(commands) == 5
    for command, line in zip(commands, shown, strict=True):
        words = [*shlex.split(command)[1:], "--seed", "1", "--json"]
        best = json.loads(CliRunner().invoke(cli, words, catch_exceptions=False).stdout)["best"]
        means = [f"{best[key]:.1f}" for key in ("rating_mean", "par_mean")]
        assert line.split()[1:] == [str(best["mines"]), *means]


@pytest.mark.thorough
def test_the_target_par_can_be_met(run, tmp_path):
    line = examples(PAGE, "sh", "Tune the settings")[0].splitlines()[1]
    run(*shlex.split(line)[1:], "--seed", "1")
    assert "mines" in (tmp_path / "minute.toml").read_text()
