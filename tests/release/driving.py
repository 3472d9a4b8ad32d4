"""Using minebank as an outside program does: its command, its game's routes and its files."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pyarrow.parquet as pq
from command import run_here

DATA = Path(__file__).with_name("data")
RELEASES = sorted(folder.parent for folder in DATA.glob("*/surface.json"))
COLUMNS = [
    *("id", "width", "height", "start_x", "start_y", "mine_count", "mines", "technique"),
    *("bbbv", "openings", "pair_rounds", "search_rounds", "count_rounds"),
]
RATED = ["tier", "stalls", "patterns", "par_seconds", "rating"]


def run(line, expect=0):
    """Run a command, check its exit code, and return what it prints."""
    done = run_here(shlex.split(line))
    assert done.returncode == expect, done
    return done.stdout


def run_json(line, expect=0):
    return json.loads(run(f"{line} --json", expect))


@contextmanager
def playing(config, *arguments):
    """Start the game, and yield a function that gives a request's status and answer."""
    command = [sys.executable, "-m", "minebank", "play", "--no-browser", *arguments]
    env = os.environ | {"MINEBANK_CONFIG_DIR": str(config)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())
            assert address, "the game did not start"
            yield lambda method, path, body=None: _ask(address[0], method, path, body)
        finally:
            server.kill()


def _ask(address, method, path, body):
    with closing(HTTPConnection(address, timeout=280)) as connection:
        text = None if body is None else json.dumps(body)
        connection.request(method, path, text, {"Content-Type": "application/json"})
        answer = connection.getresponse()
        is_json = answer.headers.get_content_type() == "application/json"
        return answer.status, json.load(answer) if is_json else answer.read().decode()


def releases_with(path):
    return [release for release in RELEASES if (release / path).exists()]


def unpack(release, folder):
    """Copy a release's files into a folder, as the release left them."""
    shutil.copytree(release / "files", folder, dirs_exist_ok=True)
    for private in folder.glob("*-private"):  # git ignores a private folder's real name
        private.rename(folder / f".{private.name.removesuffix('-private')}.minebank").chmod(0o700)


def observe(release, function):
    """Call a function in a fresh copy of a release's files."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        unpack(release, Path(folder))
        return function()


def holds(new, old):
    """Whether two values are equal, but for keys that were added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def read_json(path):
    return json.loads(Path(path).read_text())


def metadata_of(bank):
    return json.loads(pq.read_metadata(bank).metadata[b"minebank"])


def rows_of(bank):
    """Return a bank's values in the columns of format 1, read without minebank."""
    return pq.read_table(bank, columns=COLUMNS).to_pylist()


def digest_of(bank):
    rows = [[*(row | {"mines": row["mines"].hex()}).values()] for row in rows_of(bank)]
    return f"{len(rows)} rows, {hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]}"
