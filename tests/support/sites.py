"""A site for the nightly tests to run in, and what must always hold of it. PYTEST_DONT_REWRITE"""

import hashlib
import json
import re
from urllib.parse import unquote

import pytest
from forks import SMALL, forker
from processes import contents

BASE_SEED = 271828182845904523536028747135266249775
FIRST, SECOND, THIRD, FOURTH = (f"2031-03-0{day}" for day in range(1, 5))
STAMPED = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ \S.*")


def page_of(folder):
    """Return the colour and the text of a folder's page, once every link is found to resolve."""
    page = (folder / "index.html").read_text()
    for link in re.findall(r'<a href="([^"]*)"', page):
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (folder / unquote(link)).is_file()
    colour = re.search(r'<header class="verdict (\w+)', page)[1]
    return colour, " ".join(re.sub("<[^>]*>", "", page.partition("<main>")[2]).split())


class Site:
    def __init__(self, fork, folder):
        self.fork, self.folder = fork, folder
        self.private = folder.with_name(f".{folder.name}.minebank")

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *flags, code=0, **job):
        done = self.fork(["nightly", "--dir", self.folder, *flags], self.folder.parent, **job)
        assert code is ... or done.code == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def night(self, day, *flags, **job):
        return self.run(*SMALL, "--seed", BASE_SEED, "--date", day, *flags, **job)

    def nights(self, *days):
        for day in days:
            self.night(day)

    @property
    def manifest(self):
        return json.loads((self / "manifest.json").read_text())

    @property
    def live(self):
        """The live date, on which the manifest, the dated bank and current.parquet must agree."""
        manifest, current = self.manifest, (self / "current.parquet").read_bytes()
        assert (self / manifest["bank"]).read_bytes() == current
        assert hashlib.sha256(current).hexdigest() == manifest["sha256"]
        assert contents(self / "current.parquet")[1]["boards"] == manifest["boards"]
        return manifest["date"]

    def files(self):
        """Map each name in the site to its bytes, or a folder's to None."""
        return {
            path.relative_to(self.folder).as_posix(): path.read_bytes() if path.is_file() else None
            for path in self.folder.rglob("*")
        }

    def stamps(self):
        """Return what shows that a file was written again, even with the same bytes."""
        return {
            path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in self.folder.rglob("*")
        }


@pytest.fixture(scope="session")
def fork():
    with forker() as run:
        yield run


@pytest.fixture
def site(fork, tmp_path):
    return Site(fork, tmp_path / "site")
