"""The manual's campaign and calendar."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from manual import examples

from minebank.cli import cli


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.thorough
def test_the_manual_goes_from_nothing_to_a_shipped_campaign(capsys):
    plan, replacement, week = examples("campaigns.md", "toml")
    Path("plan.toml").write_text(plan + replacement)
    Path("week.toml").write_text(week)
    for line in "".join(examples("campaigns.md", "sh")).splitlines():
        command, _, target = line.partition(" > ")
        name, *words = shlex.split(command, comments=True)[1:]
        if name == "play" or words[:2] == ["--out", "first"]:  # never ends; is tested above
            cli.get_command(None, name).make_context(name, words)
            continue
        done = CliRunner().invoke(cli, [name, *words], catch_exceptions=False)
        assert done.exit_code == 0, line
        if target:
            assert "[[chapter]]" in done.stdout or "[monday]" in done.stdout
    for code in examples("campaigns.md", "python"):
        exec(code, {})
    assert "1 First clicks single" in capsys.readouterr().out
    assert "warnings" not in Path("season-1/report.html").read_text().split("<header")[1]
