"""The manual's way from a shipped season to a mended one."""

import json
import shlex
import subprocess

from manual import examples
from players import racers, season, write_results


def test_the_manual_goes_from_a_shipped_season_to_a_mended_one(run, tmp_path):
    def levels(folder):
        return json.loads((tmp_path / folder / "levels.json").read_text())

    def follow(script):
        for line in script.splitlines():
            if line.startswith("minebank "):
                run(*shlex.split(line, comments=True)[1:])
            else:
                subprocess.run(line, shell=True, cwd=tmp_path, check=True)

    ship, judge, mend = examples("feedback.md", "sh")
    (tmp_path / "plan.toml").write_text(examples("campaigns.md", "toml")[0].rstrip())
    follow(ship)
    (tmp_path / "results.csv").write_text(examples("feedback.md", "csv")[0])
    follow(judge)
    assert "Too few" in (tmp_path / "feedback" / "report.html").read_text()

    rows, _, planted = season(racers, levels("season-1"), seed=1, planted=2)
    write_results(tmp_path / "results.csv", rows)
    follow(judge + mend)
    pairs = zip(levels("shipped"), levels("season-1"), strict=True)
    changed = [(old, new) for old, new in pairs if old != new]
    assert {new["level"] for _, new in changed} == planted
    for old, new in changed:
        assert new["replaces"] == [old["id"]] and new["rating"] < old["rating"]
        assert new["id"] in (tmp_path / "changes" / "report.json").read_text()
