"""Killed, short of space or run twice at once, a writer leaves the old set of files or the new."""

import errno
import logging
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from disks import before_each_change, full_after
from players import write_results

import minebank
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.pipeline.outputs import whole
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.outputs.switch import OUTBOX, locked

BOARDS = None, "9x9:2,2,ue88000200d88c00008000", "4x3:0,0,u001"
SMALL = 'size = "8x8"\nmines = 10\n'


def plain(out, version):
    """A file changes, one stays, and a file and a folder come as others go."""
    files = {"page": b"%d" % version, "same": b"", f"{version}.json": b"x", f"{version}/a": b"y"}
    with write_folder(out, files, command="plain") as new:
        put_files(new, files)


def report(out, version):
    bank = Path(f"{version}.parquet")
    if not bank.exists():
        minebank.generate(
            "small.toml", starts=[(0, 0)], per_start=3, seed=version, out=bank
        ).close()
    minebank.report(bank, out=out)


def feedback(out, version):
    """The first run names no board, and the second names one."""
    if not Path("season").exists():
        Path("long.toml").write_text(f"[[chapter]]\nlevels = 8\n{SMALL}")
        minebank.campaign("long.toml", seed=1, out="season")
    rows = [
        (n, p, 20 + p + 200 * (n == 3) * (version - 1), "won", 0)
        for p in range(20)
        for n in range(1, 9)
    ]
    minebank.feedback(write_results(Path("results.csv"), rows), bank="season", out=out)


def export(out, version):
    (board := Path(f"{version}.txt")).write_text(BOARDS[version])
    minebank.export(board, format="mine", split="start", out=out)


WRITERS = {
    "plain": plain,
    "campaign": lambda out, n: minebank.campaign("plan.toml", seed=n, out=out),
    "daily": lambda out, n: minebank.daily(
        "small.toml", first="2031-01-01", days=n, seed=1, out=out
    ),
    "puzzles": lambda out, n: minebank.puzzles(
        size="5x5", tier=1, count=3 - n, svg=True, seed=n, out=out
    ),
    "print": lambda out, n: minebank.print_kit(BOARDS[n], seed=n, out=out),
    "web": lambda out, n: minebank.write_site(out=out, packs=["board.txt"] * (n - 1)),
    "report": report,
    "feedback": feedback,
    "tune": lambda out, n: minebank.tune("easy", mines=n + 5, logic="simple", seed=n, out=out),
    "export": export,
}
TIMED = "report", "tune"  # no two runs write the same bytes


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # no power is cut here
    Path("small.toml").write_text(SMALL)
    Path("plan.toml").write_text(f'[[chapter]]\nname = "One"\nlevels = 2\n{SMALL}')
    Path("board.txt").write_text(BOARDS[1])


def seen(folder):
    """Return each file that a reader can open, less the hidden ones."""
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*")}
    return {
        name: p.read_bytes()
        for name, p in paths.items()
        if name[0] != "." and "/." not in name and p.is_file()
    }


def entries(folder):
    """Name all that is in a folder, hidden or not, and say whether it is a link."""
    return {path.relative_to(folder): path.is_symlink() for path in Path(folder).rglob("*")}


def copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, Path(target), symlinks=True)


class Writer:
    """A command, with the folders `old` and `new` as its first and second runs leave them."""

    def __init__(self, name):
        self.name, self.write = name, WRITERS[name]
        self.write("old", 1)
        if name != "export":  # which refuses a folder that holds anything else
            Path("old/notes.txt").write_text("mine")
        self.write(copy("old", "new"), 2)
        self.old, self.new = seen("old"), seen("new")
        assert self.old != self.new
        assert self.old.get("notes.txt") == self.new.get("notes.txt")

    def holds(self, folder):
        files = seen(folder)
        if files == self.old:
            return "old"
        changed = {name for name in files if files[name] not in (self.old.get(name), b"")}
        if self.name in TIMED and changed == files.keys() - {"notes.txt"}:
            files = {name: self.new[name] for name in files}
        return "new" if files == self.new else "a mix"

    def kills(self):
        """Run once, and return a copy of what a kill would leave before each change."""
        left = []
        copy("old", "out")
        with before_each_change(lambda _: left.append(copy("out", f"killed/{len(left)}"))):
            self.write("out", 2)
        return left

    def check_rerun(self, folder):
        self.write(folder, 2)
        assert (self.holds(folder), entries(folder)) == ("new", entries("new"))


@pytest.fixture(
    params=[
        "plain",
        *(pytest.param(name, marks=pytest.mark.thorough) for name in list(WRITERS)[1:]),
    ]
)
def writer(request):
    return Writer(request.param)


def test_a_kill_before_any_change(writer):
    left = writer.kills()
    states = [writer.holds(folder) for folder in left]
    switched = states.index("new")
    assert switched > 0
    assert states == ["old"] * switched + ["new"] * (len(left) - switched)
    for number, folder in enumerate(left):
        if writer.name == "plain" or number in (switched - 1, switched):
            writer.check_rerun(folder)
            continue
        with locked(folder):  # as every rerun begins
            pass
        assert (writer.holds(folder), entries(folder)) == (states[number], entries(states[number]))


def test_a_disk_that_fills_at_any_write(writer):
    states = set()
    for writes in count():
        copy("old", "out")
        try:
            with full_after(writes) as failed:
                writer.write("out", 2)
        except OSError as error:
            assert error.errno == errno.ENOSPC
        else:
            assert writer.holds("out") == "new"
        if not failed:
            break
        states.add(state := writer.holds("out"))
        with locked(Path("out")):
            pass
        assert (writer.holds("out"), entries("out")) == (state, entries(state))
    assert states == {"old", "new"}


def overlap(first, second, caplog):
    """Start the second run once the first is writing aside. Return its future."""
    waiting, started = threading.Event(), []
    caplog.set_level(logging.INFO, "minebank")
    caplog.handler.addFilter(lambda record: "Waiting" in record.getMessage() and waiting.set())

    def step_in(_):
        if Path("out", OUTBOX).exists() and not started:
            started.append(pool.submit(second))
            assert waiting.wait(30)

    try:
        with ThreadPoolExecutor() as pool, before_each_change(step_in):
            first()
    finally:
        caplog.handler.filters.pop()
    return started[0]


def test_a_second_run_waits_for_the_first(writer, caplog):
    copy("old", "out")
    overlap(lambda: writer.write("out", 1), lambda: writer.write("out", 2), caplog).result()
    assert (writer.holds("out"), entries("out")) == ("new", entries("new"))


def test_of_two_calendars_at_once_the_second_is_refused(caplog):
    def daily(seed, out="out"):
        return minebank.daily("small.toml", first="2031-01-01", days=2, seed=seed, out=out)

    with pytest.raises(BadInputError, match="another board"):
        overlap(lambda: daily(1), lambda: daily(2), caplog).result()
    assert seen("out") == seen(daily(1, "alone").folder)


def test_a_run_that_has_waited_long_enough_leaves():
    with (
        locked(Path("out")),
        pytest.raises(JobFailedError, match="another run"),
        locked(Path("out"), patience=0.05),
    ):
        pass
    assert not Path("out").exists()


def test_a_kill_while_a_rerun_clears_up():
    writer = Writer("plain")
    left = writer.kills()
    switched = [writer.holds(folder) for folder in left].index("new")
    for folder, state in (left[switched - 1], "old"), (left[switched], "new"):
        states = set()
        with before_each_change(lambda _: states.add(writer.holds(folder))), locked(folder):  # noqa: B023
            pass
        assert states == {state}


def test_without_links_a_mix_is_refused_as_input_until_a_rerun(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "no links here")

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(os, "link", refuse)
    writer, mixes = Writer("plain"), 0
    for folder in writer.kills():
        if writer.holds(folder) == "a mix":
            mixes += 1
            assert seen(folder).items() <= writer.old.items() | writer.new.items()
            with pytest.raises(BadInputError, match="half written"):
                minebank.audit(folder)
        writer.check_rerun(folder)
    assert mixes


def test_a_file_that_the_user_puts_there_after_a_kill_is_kept():
    for folder in Writer("plain").kills():
        (folder / "page").unlink()
        (folder / "page").write_text("mine")
        with pytest.raises(BadInputError, match="not written by"):
            plain(folder, 2)
        assert seen(folder)["page"] == b"mine"


def test_a_users_link_in_the_folder_stays_a_link():
    plain("out", 1)
    Path("out/page").rename("real")
    Path("out/page").symlink_to("../real")
    plain("out", 2)
    assert (Path("out/page").is_symlink(), Path("real").read_text()) == (True, "2")


def test_only_minebanks_own_partial_files_are_cleared():
    plain("out", 1)
    for name in ".page.0123abcd.partial", ".notes.0123abcd.partial", ".page.partial":
        Path("out", name).touch()
    plain("out", 2)
    left = {path.name for path in Path("out").glob(".*.partial")}
    assert left == {".notes.0123abcd.partial", ".page.partial"}


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_a_rerun_clears_what_a_kill_left_beside_one_file(has_unnamed_files, monkeypatch):
    def write(folder, data):
        with whole.write_whole(Path(folder, "file")) as file:
            file.write(data)

    if not has_unnamed_files:
        monkeypatch.setattr(whole, "_open_unnamed", lambda folder: None)
    write("out", b"old")
    left = []
    with before_each_change(lambda _: left.append(copy("out", f"killed/{len(left)}"))):
        write("out", b"new")
    assert {seen(folder)["file"] for folder in left} == {b"old", b"new"}
    for folder in left:
        write(folder, b"new")
        assert list(entries(folder)) == [Path("file")]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: minebank.campaign("plan.toml", out="out"),
        lambda: minebank.daily("small.toml", first="2031-01-01", days=1, out="out"),
        lambda: minebank.puzzles(size="5x5", tier=1, count=1, out="out"),
        lambda: minebank.print_kit(count=1, out="out"),
        lambda: minebank.tune("easy", mines=6, logic="simple", out="out"),
    ],
    ids=["campaign", "daily", "puzzles", "print", "tune"],
)
@pytest.mark.thorough
def test_a_drawn_seed_is_shown_before_any_file_is_written(draw, caplog):
    caplog.set_level(logging.INFO, "minebank")
    logs = []
    with before_each_change(
        lambda _: any(Path("out", OUTBOX).glob("*/*")) and logs.append(caplog.text)
    ):
        made = draw()
    seed = made.as_json()["seed"]
    assert f"seed {seed}" in logs[0]
