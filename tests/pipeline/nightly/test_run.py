import hashlib
import json
import os
import re
import shutil
import stat
from datetime import UTC, datetime

import pytest
from forks import SMALL
from processes import contents, names
from sites import BASE_SEED, FIRST, FOURTH, SECOND, STAMPED, THIRD, Site

from minebank.engine.packing import unpack
from minebank.formats.reading import read_boards
from minebank.formats.writing import FORMATS
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation.generate import remake

pytest_plugins = ["sites"]

CROWDED = ["--size", "5x5", "--mines", "3", "--start", "0,0", "--per-start", "60"]


def seed_of(bank):
    return contents(bank)[1]["seed"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_date_is_today_in_utc(site):
    patch = """
import time
from minebank.pipeline.report import examine
time.tzset()
examine.fairness_checks = lambda *_: ([], None)  # on some day's seed, these would fail by chance
"""
    for zone in "AAA-14", "BBB+12":  # at any moment, one of the two has another date
        before = str(datetime.now(UTC).date())
        site.run(*SMALL, env={"TZ": zone}, patch=patch)
        assert site.live in (before, str(datetime.now(UTC).date()))
        shutil.rmtree(site.folder)


def test_a_nights_seed_is_the_documented_hash(site):
    site.nights(FIRST, SECOND)
    for day in FIRST, SECOND:
        hashed = hashlib.blake2b(day.encode(), key=BASE_SEED.to_bytes(16), digest_size=8)
        assert seed_of(site / day / "bank.parquet") == int(hashed.hexdigest(), 16) // 2**11


@pytest.mark.parametrize("flags", [[], ["--mines", "11", "--export", "json"]])
def test_a_finished_night_is_never_written_again(site, flags):
    site.nights(FIRST, SECOND)
    before = site.stamps()
    for day in SECOND, FIRST:
        assert json.loads(site.night(day, "--json", *flags).stdout)["outcome"] == "unchanged"
    assert site.stamps() == before


def test_a_drawn_base_seed_is_private_and_used_again(site, fork, tmp_path):
    log = site.run(*SMALL, "--date", FIRST, umask=0)
    base = (site.private / "seed").read_text().strip()
    assert 2**120 < int(base) < 2**128
    assert (mode(site.private), mode(site.private / "seed")) == (0o700, 0o600)
    site.run(*SMALL, "--date", SECOND, patch="import secrets; del secrets.randbits")
    assert base not in log.stdout + log.stderr + str(site.files())
    twin = Site(fork, tmp_path / "twin")
    for day in FIRST, SECOND:
        twin.run(*SMALL, "--date", day, "--seed", base)
    assert twin.manifest["sha256"] == site.manifest["sha256"]


def test_a_damaged_base_seed_is_not_replaced(site):
    site.night(FIRST)
    (site.private / "seed").write_text("1234567890x")
    log = site.run(*SMALL, "--date", SECOND, code=1).stderr
    assert str(site.private / "seed") in log and "delete" in log
    assert "1234567890" not in log
    assert (site.private / "seed").read_text() == "1234567890x"
    assert str(site.folder.parent) not in site.manifest["last_run"]["reason"]


@pytest.mark.parametrize(
    ("seed", "code"),
    [("8765432187654321", 0), ("8765432187654321" * 3, 2), ('"8765432187654321x"', 2)],
)
@pytest.mark.parametrize("in_file", [False, True])
def test_a_given_base_seed_is_shown_nowhere(site, tmp_path, seed, code, in_file):
    (tmp_path / "my.toml").write_text('size = "8x8"\nmines = 10\n' + f"seed = {seed}" * in_file)
    flags = [] if in_file else ["--seed", seed]
    done = site.run("my.toml", *SMALL[1:], "--date", FIRST, "--json", *flags, code=code)
    assert "8765432187654321" not in done.stdout + done.stderr + str(site.files())
    assert code or "can be guessed" in done.stderr


def test_every_name_for_the_folder_has_one_seed_and_it_is_outside(site, fork, tmp_path):
    site.folder.mkdir()
    (tmp_path / "link").symlink_to(site.folder)
    for day, name, cwd in (FIRST, ".", site.folder), (SECOND, "link/", tmp_path):
        assert fork(["nightly", *SMALL, "--dir", name, "--date", day], cwd).code == 0
    assert names(tmp_path) == [".site.minebank", "link", "site"]
    assert names(site.folder) == [FIRST, SECOND, "current.parquet", "index.html", "manifest.json"]


@pytest.mark.parametrize("umask", [0o022, 0o027])
@pytest.mark.parametrize("setgid", [0, stat.S_ISGID])
def test_files_follow_the_umask_and_the_folders_group(site, umask, setgid):
    site.folder.mkdir()
    site.folder.chmod(0o755 | setgid)
    site.night(FIRST, "--export", "mbf", "--export", "sqlite", umask=umask)
    assert names(site.folder) == [FIRST, "current.parquet", "index.html", "manifest.json"]
    for path in site.folder.rglob("*"):
        assert not path.is_symlink()
        assert mode(path) == (0o777 | setgid if path.is_dir() else 0o666) & ~umask, path


def test_every_format_can_be_exported_at_once(site):
    site.night(FIRST, *(word for name in [*FORMATS, "JSON"] for word in ("--export", name)))
    exports = site.manifest["exports"]
    assert len(set(exports.values())) == len(FORMATS)
    for name in exports.values():
        path = site / name
        assert len(list(read_boards(map(str, path.iterdir() if path.is_dir() else [path])))) == 40


def layouts_of(bank):
    """Return each layout in all its turns and mirrors."""
    with BankFile(bank) as file:
        layouts = unpack(file.read(0, len(file))["mines"], *file.metadata.size)
    flips = [(down, across) for down in (1, -1) for across in (1, -1)]
    return {g[::y, ::x].tobytes() for one in layouts for g in (one, one.T) for y, x in flips}


def test_no_layout_repeats_and_a_night_can_be_remade_alone(site, tmp_path):
    for day in FIRST, SECOND, THIRD:
        site.run(*CROWDED, "--seed", BASE_SEED, "--date", day)
    nights = [layouts_of(site / day / "bank.parquet") for day in (FIRST, SECOND, THIRD)]
    assert len(set.union(*nights)) == sum(map(len, nights))
    with BankFile(site / "current.parquet") as bank:
        assert bank.metadata.skipped
        remake(bank.metadata, tmp_path / "again.parquet")
    assert contents(tmp_path / "again.parquet") == contents(site / "current.parquet")


def test_changed_settings_are_reported_and_published(site):
    site.night(FIRST)
    assert re.search("Changed.*mines.* 10 to 14", site.night(SECOND, "--mines", 14).stderr)
    site.night(THIRD, "--size", "9x7")
    assert site.live == THIRD


def test_seven_nights_are_kept_by_default(site):
    days = [f"2031-03-0{day}" for day in range(1, 9)]
    site.nights(*days)
    assert names(site.folder) == [*days[1:], "current.parquet", "index.html", "manifest.json"]


def test_pruning_takes_only_what_the_command_wrote(site, tmp_path):
    site.night(FIRST, "--export", "mbf")
    site.night(SECOND, "--export", "mbf")
    shutil.copytree(site / FIRST, site / "2020-01-01")
    (site / "2020-01-02").symlink_to(shutil.copytree(site / FIRST, tmp_path / "elsewhere"))
    foreign = ["index.html", ".x.partial", f"{FIRST}/notes.txt", f"{FIRST}/mbf/mine.mbf"]
    for name in foreign:
        (site / name).write_text("mine")
    record = json.loads((site / FIRST / "night.json").read_text())
    record["files"] += ["../index.html", str(site / "index.html")]
    (site / FIRST / "night.json").write_text(json.dumps(record))
    copied = {name for name in site.files() if name.startswith("2020")}
    site.night(THIRD, "--keep", 1)
    left = {name for name in site.files() if not name.startswith((THIRD, "current", "manifest"))}
    assert left == {*foreign, *copied, FIRST, f"{FIRST}/mbf"}
    assert (tmp_path / "elsewhere" / "bank.parquet").exists()
    assert site.live == THIRD


@pytest.mark.parametrize("name", ["manifest.json", "current.parquet"])
def test_someone_elses_file_is_not_overwritten(site, name):
    site.folder.mkdir()
    (site / name).write_text('{"name": "My web app"}')
    assert re.search(f"{site / name} .*--dir", site.night(FIRST, code=2).stderr)
    assert site.files() == {name: b'{"name": "My web app"}'}


def test_someone_elses_folder_with_tonights_date_fails_the_night(site):
    site.night(FIRST)
    (site / SECOND).mkdir()
    (site / SECOND / "bank.parquet").write_text("mine")
    site.night(SECOND, code=1)
    assert site.manifest["last_run"]["reason"].startswith(f"{SECOND} is in the way")
    assert (site / SECOND / "bank.parquet").read_text() == "mine"


def test_a_rollback_holds_until_the_next_night(site):
    site.nights(FIRST, SECOND)
    site.run("--rollback")
    assert (site.live, site.manifest["withdrawn"]) == (FIRST, [SECOND])
    assert site.manifest["last_run"]["outcome"] == "rolled_back"
    before = site.stamps()
    assert "was rolled back" in site.night(SECOND, "--keep", 1).stdout
    assert site.stamps() == before
    site.night(THIRD)
    assert site.live == THIRD
    site.run(*SMALL, "--rollback")
    assert site.live == FIRST, "the withdrawn night is passed over"
    site.night(FOURTH, "--keep", 2)
    assert (site.live, site.manifest["withdrawn"]) == (FOURTH, [THIRD])


def test_deleting_a_withdrawn_night_lets_it_be_made_again(site):
    site.nights(FIRST, SECOND)
    site.run("--rollback")
    shutil.rmtree(site / SECOND)
    site.night(SECOND, "--mines", 12)
    assert (site.live, site.manifest["withdrawn"]) == (SECOND, [])


def test_a_rollback_needs_an_earlier_sound_night(site):
    assert "no folder" in site.run("--rollback", code=2).stderr
    site.nights(FIRST, SECOND, THIRD)
    (site / SECOND / "bank.parquet").write_bytes(b"PAR1")
    site.run("--rollback")
    assert site.live == FIRST
    before = site.stamps()
    assert "no earlier night" in site.run("--rollback", code=1).stderr
    assert site.stamps() == before


def test_a_date_before_the_live_night_is_refused(site):
    site.night("2999-01-01")
    before = site.stamps()
    assert re.search(f"{FIRST} .*before.* 2999-01-01", site.night(FIRST, code=2).stderr)
    assert site.stamps() == before
    site.run(*SMALL, code=1)  # from a timer, where only the manifest can tell anyone
    assert "delete its folder" in site.manifest["last_run"]["reason"]
    shutil.rmtree(site / "2999-01-01")
    site.night(FIRST)
    assert site.live == FIRST


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--date", "2031-02-30"], "YYYY-MM-DD"),
        (["--date", "20310301"], "YYYY-MM-DD"),
        (["--date", ""], "YYYY-MM-DD"),
        (["--keep", "0"], "keep must be from 1"),
        (["--remember", "1001"], "remember must be from 1 to 1,000"),
        (["--remember", "1000", "--per-start", "25001"], "50,000,000 layouts"),
        (["--starter", "101"], "starter must be from 1 to 100"),
        (["--starter", "21"], "the 20 boards"),
        (["--export", "cvs"], "did you mean csv"),
        (["--seed", "-1"], "base seed must be"),
        (["--mines", "99"], "too many mines"),
        (["--dir", ""], "--dir is empty"),
        (["--dir", os.devnull], "is a file"),
        (["--rollback"], "leave out --date"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(site, tmp_path, flags, cause):
    (line,) = site.night(FIRST, *flags, code=2).stderr.splitlines()
    assert cause in line
    assert STAMPED.fullmatch(line)
    assert names(tmp_path) == []


def test_a_later_format_is_left_alone(site):
    site.night(FIRST)
    (site / "manifest.json").write_text(json.dumps(site.manifest | {"format": 2}))
    before = site.stamps()
    assert "upgrade minebank" in site.night(SECOND, code=2).stderr
    assert site.stamps() == before


def test_another_users_private_folder_is_refused(site):
    site.night(FIRST)
    patch = "import os; os.geteuid = lambda: os.getuid() + 1"
    assert f"{site.private} belongs" in site.night(SECOND, patch=patch, code=2).stderr
