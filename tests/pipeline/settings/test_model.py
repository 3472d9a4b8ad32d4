import subprocess
import sys

import pytest

from minebank.engine.board import Logic, Technique
from minebank.engine.errors import BadInputError
from minebank.pipeline.settings.loading import load_settings

FILE = 'size = "9x7"\nmines = 12\nlogic = "pair"\nper_start = "3-5"\nstart = [[0, 0], [8, 6]]\n'


@pytest.mark.parametrize(
    ("name", "size", "mines"),
    [
        ("easy", (8, 8), 10),
        ("normal", (16, 16), 40),
        ("Expert", (30, 16), 99),
        ("evil", (30, 20), 130),
    ],
)
def test_presets(name, size, mines):
    settings = load_settings(name)
    assert (settings.size, settings.mines, settings.per_start) == (size, mines, (50, 80))
    assert settings.logic == Logic.BOTH


@pytest.mark.parametrize("size", ["30X16", "30×16", " 30 x 16 ", [30, 16]])
def test_spellings_of_a_size(size):
    assert load_settings("easy", size=size).size == (30, 16)


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        f"My level\n\n```toml\n{FILE}```\n".encode(),
        FILE.encode("utf-16-le"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        ("# café\n" + FILE.upper().replace("PER_START", "per-start")).encode("cp1252"),
    ],
)
def test_files_as_people_save_them(data, tmp_path):
    (tmp_path / "my.toml").write_bytes(data)
    settings = load_settings(tmp_path / "my.toml", mines="11")
    assert settings.as_table() == {
        "size": "9x7",
        "mines": 11,
        "logic": "pair",
        "per_start": "3-5",
        "start": [[0, 0], [8, 6]],
        "method": "auto",
    }


def test_needs_raises_only_a_logic_that_the_user_did_not_give(tmp_path):
    assert load_settings("easy", needs="count").logic == Logic.COUNT
    assert load_settings(needs="single-count").logic == Logic.BOTH
    (tmp_path / "my.toml").write_text('needs = "count"')
    assert load_settings(tmp_path / "my.toml").logic == Logic.COUNT
    (tmp_path / "my.toml").write_text('logic = "both"')
    with pytest.raises(BadInputError, match=r"stops at search.*logic='count'"):
        load_settings(tmp_path / "my.toml", needs="count")


def test_logic_and_needs_take_each_others_words():
    assert load_settings(logic="search", needs="simple-both") == load_settings(
        logic="both", needs="single-search"
    )
    assert load_settings(logic="single").logic == Logic.SIMPLE


def test_needs_is_a_floor_or_a_range():
    assert load_settings(needs="pair").techniques == (Technique.PAIR, Technique.SEARCH)
    assert load_settings(needs="pair-pair").techniques == (Technique.PAIR, Technique.PAIR)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("minse = 9", "my.toml.*'minse'.* mines"),
        ('mines = "many"', "mines.*whole.*'many'"),
        ("mines = 9.5", "mines.*whole.*9.5"),
        ("mines = true", "mines.*whole.*true"),
        ("# size = 30", "it sets nothing"),
        ("mines 9\nseed = 1", "not valid TOML"),
        ("size = 30", "size must be WxH"),
        ("size = 30x16", "line 1, column 10"),
        ("start = [1, 2, 3]", "start must be X,Y"),
        ("start = []", "start lists no square"),
        ("max_seconds = nan", "number of seconds"),
        ("seed = 9007199254740992", "seed.* 0 to 9,007,199,254,740,991"),
        ("per_start = 5\nper-start = 6", "given twice"),
    ],
)
def test_a_bad_file_names_its_fault(text, message, tmp_path):
    (tmp_path / "my.toml").write_text(text)
    with pytest.raises(BadInputError, match=message):
        load_settings(tmp_path / "my.toml")


BAD_FLAGS = [
    ("--mines 472", "room for 471"),
    ("--size 3x3 --mines 1", "choose others with --start"),
    ("--size 65x9", "3 to 64"),
    ("--start 30,0", "off the 30x16 board"),
    ("--3bv 400-500", "above 378"),
    ("--per-start 80-50", "write 50-80"),
    ("--needs count --logic both", "use --logic count"),
    ("--logic simpel", "did you mean simple?"),
    ("exprt", "did you mean expert?"),
    ("missing.toml", "no such file"),
    ("--minse 9", "--mines"),
    ("--out bank/inside.parquet", "cannot write bank/inside.parquet: not a directory"),
    ("--out .", "it is a folder"),
]


@pytest.mark.parametrize(("flags", "message"), BAD_FLAGS)
def test_bad_flags_exit_2_and_touch_nothing(flags, message, run, tmp_path):
    (tmp_path / "bank").write_text("old")
    [said] = run("generate", "--out", "bank", *flags.split(), code=2).stderr.splitlines()
    assert message in said
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_bad_flags_are_refused_before_llvm_loads(tmp_path):
    (tmp_path / "bank").touch()
    script = """if True:
        import sys, pytest
        from minebank.cli import main
        for flags in sys.argv[1:]:
            sys.argv[1:] = "generate", "--out", "bank", *flags.split()
            assert pytest.raises(SystemExit, main).value.code == 2, flags
            assert "llvmlite" not in sys.modules, flags
    """
    subprocess.run([sys.executable, "-c", script, *dict(BAD_FLAGS)], cwd=tmp_path, check=True)
