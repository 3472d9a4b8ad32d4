import pytest

from .driving import RELEASES, unpack


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def _among_its_files(release, tmp_path, monkeypatch):
    """Run each test in a copy of the release's files."""
    unpack(release, tmp_path)
    monkeypatch.chdir(tmp_path)
