"""The manual's examples of `tune`."""

import json
import shlex

import pytest
from click.testing import CliRunner
from manual import examples

from minebank.cli import cli


def test_the_ladder_is_what_tune_finds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = examples("tuning.md", "sh", "A five-step ladder")[0].splitlines()
    shown = examples("tuning.md", "text", "A five-step ladder")[0].splitlines()[1:]
    assert len(commands) == 5
    for command, line in zip(commands, shown, strict=True):
        words = [*shlex.split(command)[1:], "--seed", "1", "--json"]
        best = json.loads(CliRunner().invoke(cli, words, catch_exceptions=False).stdout)["best"]
        assert line.split()[2:4] == [str(best["mines"]), f"{best['bbbv_mean']:.1f}"]


@pytest.mark.thorough
def test_the_manual_s_target_par_can_be_met(run):
    (line,) = examples("tuning.md", "sh", "Aiming at a 3BV, a par or a rating")
    assert "Saved" in run(*shlex.split(line)[1:], "--seed", "1").stdout
