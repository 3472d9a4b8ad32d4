import shutil
from pathlib import Path

import pytest

from minebank import engine, pipeline
from minebank.engine.native import source_hash
from minebank.pipeline.generation import fingerprint


@pytest.fixture
def keys_after(tmp_path, monkeypatch):
    """Return a function that edits a file in a copy of the source, and says which keys changed."""
    for package in engine, pipeline:
        folder = Path(package.__path__[0])
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(source_hash, "_ROOT", tmp_path)
    kernels = [
        ".".join(path.relative_to(tmp_path).with_suffix("").parts)
        for path in tmp_path.rglob("*.py")
        if "\n@kernel\n" in path.read_text(encoding="utf-8")
    ]

    def forget():
        for cached in (
            source_hash._read,
            fingerprint.fingerprint,
            fingerprint.checkpoint_fingerprint,
        ):
            cached.cache_clear()

    def keys():
        forget()
        checkpoint = {"checkpoint": fingerprint.checkpoint_fingerprint()}
        return checkpoint | {name: source_hash.hash_of_sources(name) for name in kernels}

    def changed(file):
        before = keys()
        (tmp_path / file).write_bytes((tmp_path / file).read_bytes() + b"# edited\n")
        return {name for name, key in keys().items() if key != before[name]}

    yield changed
    forget()


def test_words_and_other_jobs_change_no_key(keys_after):
    for file in (
        "engine/player/sentences.py",
        "engine/hints.py",
        "pipeline/generation/advice.py",
        "pipeline/generation/cluster.py",
        "pipeline/settings/loading.py",
        "pipeline/bank/verify.py",
    ):
        assert keys_after(file) == set(), file


def test_what_decides_rows_changes_the_keys_that_rest_on_it(keys_after):
    changed = keys_after("engine/filter/rules.py")
    assert changed >= {"checkpoint", "engine.sampling.rejection", "engine.sampling.walk"}
    assert not any(name.startswith("engine.player") for name in changed)
    assert keys_after("engine/sampling/walk.py") == {"checkpoint", "engine.sampling.walk"}
    for name in "loop", "builder", "checkpoint":
        assert keys_after(f"pipeline/generation/{name}.py") == {"checkpoint"}
