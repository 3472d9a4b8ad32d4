"""The manual's Python examples, and its commands that read files of boards."""

import doctest
import shlex
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from manual import examples

import minebank
from minebank.cli import cli

SMALL = {"starts": [(0, 0)], "per_start": 3, "seed": 1}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINEBANK_CONFIG_DIR", str(tmp_path / "config"))


@pytest.mark.parametrize(("page", "grid"), [("api.md", "square"), ("grids.md", "hex")])
def test_the_examples_in_a_page(page, grid):
    # On a busy machine, compiling may outlast the default wait.
    minebank.deal((0, 0), "easy", grid=grid, max_wait=280)
    text = "\n".join(examples(page, "pycon"))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "", "", 0))
    assert result.attempted > 5 and not result.failed


@pytest.mark.thorough
def test_the_examples_in_the_manual_run():
    with minebank.generate("easy", out="easy.parquet", **SMALL) as bank:
        minebank.remake(bank, out="again.parquet").close()
    exec(*examples("api.md", "python", "The commands"), {"minebank": minebank})
    written = "report/report.json", "level.toml", "site/current.parquet", "own/host-key.pdf"
    assert all(Path(name).is_file() for name in written)


def test_the_commands_in_the_formats_page():
    for line in "".join(examples("formats.md", "sh")).splitlines():
        piped, _, command = line.rpartition("| ")
        given = subprocess.run(piped, shell=True, capture_output=True, text=True).stdout
        done = CliRunner().invoke(cli, shlex.split(command)[1:], given, catch_exceptions=False)
        assert done.exit_code == 0 and done.stdout, line


def test_the_game_example(capsys):
    [example] = examples("api.md", "python", "The Game class")
    exec(example, {})
    [output] = examples("api.md", "text", "The Game class")
    assert capsys.readouterr().out == output


def test_the_puzzle_example(capsys):
    exec(examples("paper.md", "python")[0], {})
    assert capsys.readouterr().out == "5 one 5\n"
