"""What --help shows, and what a command that cannot be loaded says."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from minebank.cli import COMMANDS, cli


def shown(*words):
    return CliRunner().invoke(cli, [*words, "--help"]).output


@pytest.mark.parametrize("name", COMMANDS)
def test_help_lists_each_flag_once(name):
    command = cli.get_command(click.Context(cli), name)
    flags = [p.opts[0] for p in command.params if isinstance(p, click.Option) and not p.hidden]
    listed = [line.split()[0] for line in shown(name).splitlines() if line.startswith("  --")]
    assert sorted(listed) == sorted(flags)


def test_flags_are_grouped_and_idle_ones_are_hidden_but_accepted():
    assert "\nFilters:\n  --3bv" in shown("generate")
    assert "--workers" not in shown("play")
    play = cli.get_command(click.Context(cli), "play")
    assert play.make_context("play", ["--workers", "2"]).params["workers"] == 2


def python(code, *words):
    return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)


def test_a_command_whose_import_fails_says_so():
    code = "import sys; sys.modules['webbrowser'] = None; from minebank.cli import main; main()"
    done = python(code, "play", "--port", "0")
    assert done.returncode == 1
    assert "cannot be loaded" in done.stderr and "webbrowser" in done.stderr
    assert "Write a bank" in python(code, "--help").stdout


def test_numpy_waits_until_its_threads_are_limited():
    assert python("import sys, minebank.cli; print('numpy' in sys.modules)").stdout == "False\n"
