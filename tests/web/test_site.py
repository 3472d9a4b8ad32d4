"""What `minebank web` writes, and the package as a user installs it."""

import json
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from node import in_node
from static_site import LESSONS, lesson, write_calendar

import minebank
from minebank.cli import cli
from minebank.formats.programs.tatham import parse_id

ROOT = Path(__file__).parents[2]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def published(out):
    months = sorted(out.glob("boards/*/*.json"))
    return [board["date"] for path in months for board in json.loads(path.read_text())]


@pytest.fixture
def days():
    today = datetime.now(UTC).date()
    return [str(today + timedelta(ahead)) for ahead in (-1, 0, 2)]


def test_no_day_is_published_before_its_date_unless_asked(tmp_path, days):
    daily, out = write_calendar(tmp_path / "daily", days), tmp_path / "site"
    arguments = ["web", "--pack", str(daily), "--out", str(out), "--json"]
    assert json.loads(CliRunner().invoke(cli, [*arguments, "--future"]).stdout)["held_back"] == 0
    assert published(out) == days
    assert json.loads(CliRunner().invoke(cli, arguments).stdout)["held_back"] == 1
    assert published(out) == days[:2]
    assert days[2] not in (out / "site.json").read_text()
    with pytest.raises(minebank.BadInputError, match="published before their dates"):
        minebank.write_site(packs=write_calendar(out / "daily", days), out=out)


def test_a_calendar_has_a_file_for_each_month(tmp_path):
    days = ["2021-03-31", "20210228", "2021-03-01"]
    minebank.write_site(packs=write_calendar(tmp_path / "daily", days), out=tmp_path / "site")
    assert {path.stem for path in tmp_path.glob("site/boards/*/*")} == {"2021-02", "2021-03"}
    assert published(tmp_path / "site") == ["2021-02-28", "2021-03-01", "2021-03-31"]


@pytest.mark.parametrize("given", [{"name": " "}, {"name": "n" * 101}, {"rules": "lax"}])
def test_a_bad_name_or_rules_are_refused(tmp_path, given):
    with pytest.raises(minebank.BadInputError, match=next(iter(given))):
        minebank.write_site(out=tmp_path / "site", **given)
    assert not (tmp_path / "site").exists()


def test_a_users_page_is_kept_unless_forced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(minebank.BadInputError, match="was not written by"):
        minebank.write_site(out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    assert "minebank" in minebank.write_site(out=tmp_path, force=True).page.read_text()


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        ([{"width": 3, "height": 2, "start": [0, 0], "mines": [[2, 0]]}], "cannot be proved"),
        ([lesson("1-1", date="soon")], "the date 'soon'"),
        ([lesson(name, date="2021-01-01") for name in LESSONS], "two boards for 2021-01-01"),
    ],
)
def test_a_bad_pack_is_refused(tmp_path, boards, cause):
    (tmp_path / "pack.json").write_text(json.dumps(boards))
    with pytest.raises(minebank.BadInputError, match=cause):
        minebank.write_site(packs=tmp_path / "pack.json", out=tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_plain_pack_gets_par_and_every_expert_start_a_backup(tmp_path):
    (tmp_path / "easy.json").write_text(json.dumps([lesson(name) for name in LESSONS]))
    site = minebank.write_site(packs=tmp_path / "easy.json", out=tmp_path / "site")
    assert site.packs == ("easy 2",)
    pars = [
        one["par_seconds"] for one in json.loads((tmp_path / "site/boards/pack-1.json").read_text())
    ]
    assert pars == [minebank.grade(parse_id(text)).par_seconds for text in LESSONS.values()]
    body = """
        const bank = await exported.loadPack(data);
        const starts = Array.from({ length: 480 }, (_, at) => [at % 30, Math.floor(at / 30)]);
        return starts.map((start) => minebank.deal(start, { maxWait: 0, bank }).fresh);
    """
    assert in_node(body, str(tmp_path / "site/boards/backup.json")) == [False] * 480


def test_a_level_deals_the_very_board_that_python_deals(tmp_path):
    texts = {
        "walked": 'size = "9x9"\nmines = 20\nmethod = "walk"\n3bv = "20-50"\nneeds = "pair"',
        "lesson": 'size = "9x9"\nmines = 14\nteaches = "1-2-1"\nstalls = "1-3"\nrating = "1-90"',
    }
    files = {name: tmp_path / f"{name}.toml" for name in texts}
    for name, path in files.items():
        path.write_text(texts[name])
    site = minebank.write_site(files.values(), out=tmp_path / "site")
    body = """return data.map((name) => [
        minebank.levels[name].proposals > 0,
        [0, 1, 2].map((seed) => minebank.deal([seed, 4], name, { seed }).id),
    ]);"""
    assert in_node(body, list(texts), site.package) == [
        [
            name == "walked",
            [minebank.deal((n, 4), path, seed=n, max_wait=280).board.id for n in range(3)],
        ]
        for name, path in files.items()
    ]


def test_two_levels_of_one_name_are_refused(tmp_path):
    (tmp_path / "evil.toml").write_text("mines = 50")
    with pytest.raises(minebank.BadInputError, match="both be the level evil"):
        minebank.write_site(["evil", tmp_path / "evil.toml"], out=tmp_path / "site")


@pytest.mark.thorough
def test_the_wheel_ships_the_package_and_the_page(tmp_path):
    for name in ("minebank", "engine", "pipeline", "configs", "datasets"):
        unwanted = shutil.ignore_patterns("__pycache__", "*-*.parquet")
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True, ignore=unwanted)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    call(sys.executable, "-c", build, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        shipped = set(wheel.namelist())
    folders = ["minebank/web/package", "minebank/web/static", "minebank/play/static"]
    wanted = {f"{name}/{path.name}" for name in folders for path in (ROOT / name).iterdir()}
    wanted.add("minebank/play/page.html")
    assert "minebank/web/package/minebank.wasm" in wanted
    assert not wanted - shipped
