"""The pages on difficulty and patterns are true of the product."""

import json
import runpy
import shlex
from itertools import islice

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
    for line in "".join(examples(PAGE, "sh") + examples("patterns.md", "sh")).splitlines():
        assert CliRunner().invoke(cli, shlex.split(line)[1:], catch_exceptions=False).exit_code == 0
    paced = json.loads((tmp_path / "more.json").read_text())[0]
    assert (
        paced["par_seconds"] == minebank.audit("more.json", pace="pace.toml")[0].grade.par_seconds
    )
    assert paced["par_seconds"] != minebank.audit("more.json")[0].grade.par_seconds
