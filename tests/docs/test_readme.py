"""The README's examples, taken from the file itself."""

import doctest
import json
import os
import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path
from urllib.request import urlopen

import pytest
from programs import MINEBANK

import minebank

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", README, re.MULTILINE | re.DOTALL)
PYTHON = [(language, code) for language, code in BLOCKS if language in ("python", "pycon")]
SCRIPTS = [
    lines
    for _, code in BLOCKS
    if (lines := re.findall(r"^(?:\$ )?(minebank .*)", code.replace("\\\n", ""), re.MULTILINE))
]


def arguments(line):
    words = shlex.split(line, comments=True)[1:]
    return list(takewhile(lambda word: word not in ("|", ">", "<", "&&"), words))


def test_examples_are_found():
    assert PYTHON and SCRIPTS


@pytest.mark.parametrize(("language", "code"), PYTHON, ids=range(len(PYTHON)))
def test_python_runs(language, code, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if language == "python":
        exec(code, {})
    else:
        example = doctest.DocTestParser().get_doctest(code, {}, "README", None, 0)
        assert not doctest.DocTestRunner().run(example).failed


@pytest.mark.thorough
@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_commands_run_in_order(script, tmp_path):
    env = os.environ | {
        "PATH": f"{Path(MINEBANK).parent}{os.pathsep}{os.environ['PATH']}",
        "BROWSER": "true",
        "MINEBANK_CONFIG_DIR": str(tmp_path / "config"),
    }
    game = minebank.Game(minebank.deal((0, 0), seed=1).board)
    (tmp_path / "game.json").write_text(json.dumps(game.save()))
    for line in script:
        if arguments(line)[0] == "play":
            check_serves(arguments(line), cwd=tmp_path, env=env)
            continue
        done = subprocess.run(
            line, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=280
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"


def check_serves(words, **options):
    with subprocess.Popen([MINEBANK, *words], stdout=subprocess.PIPE, text=True, **options) as game:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", game.stdout.readline())[0]
            with urlopen(address, timeout=60) as page:
                assert b"<html" in page.read()
        finally:
            game.kill()
