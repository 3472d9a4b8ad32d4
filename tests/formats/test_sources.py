import shutil

import pytest

from minebank.formats.sources import SourceKind, bank_path, source_kind


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (" Expert", "preset"),
        ("exprt", "preset"),
        ("missing.toml", "settings"),
        ("~/rules", "settings"),
        ("builtin", "bank"),
        ("~/boards.bin", "bank"),
        ("~/grid", "board"),
        ("~", "board"),
        ("-", "board"),
        ("9x9:2,2,ue88000200d88c00008000", "board"),
        pytest.param("a" * 5000, "board", id="too long for a file's name"),
    ],
)
def test_the_kind_of_a_source(source, kind, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "rules").write_text("mines = 50\n")
    (tmp_path / "grid").write_text("..*\n...\n")
    shutil.copy(bank_path("builtin"), tmp_path / "boards.bin")
    assert source_kind(source) is SourceKind(kind)
