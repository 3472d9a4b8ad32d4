"""The rule on what an output may replace, as each command keeps it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import minebank
from minebank.cli import cli
from minebank.engine.errors import BadInputError
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.outputs.rule import MARKER, check_file

BOARD = "9x9:2,2,ue88000200d88c00008000"
SMALL = {"per_start": 1, "seed": 1}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    path = tmp_path_factory.mktemp("outputs") / "easy.parquet"
    minebank.generate("easy", out=path, **SMALL).close()
    return path


@pytest.fixture(autouse=True)
def folder(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(made, "easy.parquet")


def put(name, text="mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def write(out, command, files, **options):
    with write_folder(out, files, command=command, **options) as new:
        put_files(new, files)


def run(command):
    return CliRunner().invoke(cli, command.split(), catch_exceptions=False)


def refused(command, match):
    before = files()
    with pytest.raises(BadInputError, match=match):
        run(command)
    assert files() == before


def sql(script, query="SELECT 1"):
    with closing(sqlite3.connect("app.sqlite")) as database:
        database.executescript(script)
        return database.execute(query).fetchall()


@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2024-01.csv", "x"),
        ("1-2.csv", "id,width,height,weight\n1,2,3,4\n"),
        ("1-2.txt", BOARD),
        ("1-2/3-4", "x"),
        ("000001-0123456789abcdef-start-2-2.mine", BOARD),
    ],
)
def test_a_file_is_never_deleted_for_its_name(name, text, force):
    put(f"sales/{name}", text)
    refused(f"export easy.parquet --limit 2 --format mbf --out sales {force}", "no export wrote")


@pytest.mark.parametrize("split", ["", "--split start"])
def test_each_export_can_replace_the_one_before(split):
    for form in [
        "mbf",
        "mine",
        *(["json", "jsonl", "csv", "sqlite", "text", "tatham", "url"] * bool(split)),
    ]:
        run(f"export easy.parquet --limit 3 --format {form} --out pack {split}")
    run("export easy.parquet --limit 2 --format mine --out pack")
    assert [path.suffix for path in Path("pack").iterdir()] == [".mine"] * 2


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_an_export_replaces_its_own_table_alone(journal):
    sql(f"PRAGMA journal_mode={journal}; CREATE TABLE users (name); INSERT INTO users VALUES ('a')")
    run("export easy.parquet --limit 5 --out app.sqlite")
    sql("CREATE INDEX hard ON boards (bbbv); CREATE VIEW ids AS SELECT id FROM boards")
    run("export easy.parquet --limit 3 --out app.sqlite")
    assert sql("", "SELECT name, (SELECT count(*) FROM ids) FROM users") == [("a", 3)]
    indexes = sql("", "SELECT name FROM sqlite_master WHERE type = 'index' ORDER BY name")
    assert indexes == [("boards_by_start",), ("hard",)]
    assert len(list(minebank.read_boards("app.sqlite"))) == 3


def test_a_failed_update_leaves_the_table():
    run("export easy.parquet --limit 1 --out app.sqlite")
    sql("CREATE UNIQUE INDEX one_of_a_size ON boards (width)")
    refused("export easy.parquet --limit 2 --out app.sqlite", "nothing has changed")


def test_a_users_own_table_of_boards_needs_force():
    sql("CREATE TABLE boards (title); CREATE TABLE users (name); INSERT INTO users VALUES ('a')")
    refused("export easy.parquet --out app.sqlite", "columns no export wrote.*--force")
    run("export easy.parquet --out app.sqlite --force")
    assert sql("", "SELECT name, (SELECT count(*) FROM boards) FROM users") == [("a", 64)]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("export builtin --limit 1 --format json --out easy.parquet", "is a bank"),
        ("export builtin --limit 1 --format sqlite --out easy.parquet", "is a bank"),
        ("export easy.parquet --format csv --out app.db", "is a database"),
        ("generate easy --per-start 1 --out app.db", "is a database"),
        (f"import {BOARD} --out app.db", "is a database"),
        ("import col --out col/level.dat", "is an input"),
        ("import col/level.dat --out col/../col/level.dat", "is an input"),
        ("export easy.parquet --exclude col --format csv --out col/level.dat", "is an input"),
        ("generate small.toml --out small.toml", "is an input"),
        ("report easy.parquet --out notes", "not written by minebank"),
        ("tune easy --mines 10 --logic both --out notes", "not written by minebank"),
        ("tune easy --mines 10 --logic both --save easy.parquet", "is a bank"),
        ("print --out kit", "not written by minebank"),
    ],
)
def test_only_force_replaces(command, fault):
    sql("CREATE TABLE users (name)")
    Path("app.sqlite").rename("app.db")
    put("col/level.dat", BOARD)
    put("small.toml", 'size = "8x8"\nmines = 10\nper_start = 1\n')
    put("kit/players.pdf")
    put("notes/report.html")
    put("notes/tune.json")
    refused(command, f"{fault}.*--force")
    before = files()
    assert run(f"{command} --force").exit_code == 0
    assert sum(files()[path] != data for path, data in before.items()) == 1
    if fault.startswith("not written"):
        assert run(command).exit_code == 0


def test_any_other_named_file_is_replaced():
    put("pack.json")
    run("export easy.parquet --out pack.json")
    assert len(list(minebank.read_boards("pack.json"))) == 64


def test_an_import_into_its_own_folder_can_be_rerun_while_no_board_is_lost():
    put("col/level.txt", BOARD)
    for _ in range(2):
        assert minebank.import_boards("col", out="col/all.parquet").boards == 1
    shutil.copy("easy.parquet", "col")
    refused("import col --size 8x8 --out col/all.parquet", "is an input")
    refused("import col --size 8x8 --out col/easy.parquet", "is an input")


def test_a_default_name_never_replaces_a_different_bank():
    def name(**options):
        with minebank.generate("easy", **SMALL, **options) as bank:
            return bank.path.name

    names = [name(), name(logic="simple"), name(), name(logic="simple")]
    assert names == ["easy-1.parquet", "easy-1-2.parquet"] * 2
    with minebank.remake("datasets/easy-1-2.parquet") as again:
        assert again.path.name == "easy-1-2.parquet"
    assert Path("datasets/easy-1.parquet").read_bytes() == Path("easy.parquet").read_bytes()


@pytest.mark.parametrize("there", [True, False])
def test_a_link_stays_a_link(there):
    put("real/pack.json" if there else "real/other")
    Path("link.json").symlink_to("real/pack.json")
    run("export easy.parquet --out link.json")
    assert Path("link.json").is_symlink()
    assert len(list(minebank.read_boards("real/pack.json"))) == 64


def test_a_link_hides_no_input_and_no_circle():
    put("col/level.txt", BOARD)
    Path("link").symlink_to("col/level.txt")
    Path("circle").symlink_to("circle")
    with pytest.raises(BadInputError, match="is an input"):
        check_file(Path("link"), inputs=["col"])
    with pytest.raises(BadInputError, match="in a circle"):
        check_file(Path("circle"))


def test_a_marked_folder_loses_only_what_its_command_wrote():
    write("out", "daily", {"1.json": b"1", "2.json": b"2", "deep/3.json": b"3"})
    write("out", "web", {"index.html": b"page"})
    put("out/2.json", "edited")
    put("out/4.json")
    for name in "2.json", "4.json", "index.html":
        with pytest.raises(BadInputError, match="not written by minebank daily"):
            write("out", "daily", {"1.json": b"lost", name: b"new"})
    write("out", "daily", {"1.json": b"one"})
    write("out", "daily", {"5.json": b"5"}, keep_earlier=True)
    left = {path.name: data for path, data in files().items() if path.parts[0] == "out"}
    assert left.pop(MARKER)
    assert left == {
        "1.json": b"one",
        "2.json": b"edited",
        "4.json": b"mine",
        "5.json": b"5",
        "index.html": b"page",
    }


@pytest.mark.parametrize("out", ["", "-", "circle", "circle/new"])
def test_what_names_no_folder_is_refused_before_any_work(out):
    Path("circle").symlink_to("circle")
    before = sorted(Path().iterdir())
    for write in (
        lambda: minebank.campaign(out=out),
        lambda: minebank.daily(first="2030-01-01", days=1, out=out),
        lambda: minebank.puzzles(out=out),
        lambda: minebank.write_site(out=out),
    ):
        with pytest.raises(BadInputError, match=r"takes a folder|in a circle"):
            write()
    assert sorted(Path().iterdir()) == before


def test_no_file_of_a_folder_is_dropped_for_the_name_of_another(caplog):
    put("own/more.txt", BOARD)
    put("own/levels.json", '["4x3:0,0,u001"]')
    put("own/puzzles.json", '["4x3:0,0,u002"]')
    assert len(minebank.audit("own")) == 3
    put("own/levels.json", '[{"game": "4x3:0,0,u001", "level": 1, "chapter": "One"}]')
    assert len(minebank.audit("own")) == 1
    assert "Passed over: more.txt, puzzles.json." in caplog.text


def test_a_nightly_folder_is_named_as_such():
    minebank.nightly("easy", folder="site", per_start=1)
    with pytest.raises(BadInputError, match=r"nightly folder.*site.current\.parquet"):
        minebank.verify("site")


def test_an_output_in_an_input_folder_is_refused_at_once_or_can_be_rerun():
    put("days/one.txt", BOARD)
    with pytest.raises(BadInputError, match=r"add to days\b.* input"):
        minebank.write_site(out="days/site", packs="days")
    level = b'[{"game": "%s", "level": 1, "chapter": "One"}]' % BOARD.encode()
    write("game", "campaign", {"levels.json": level})
    for _ in range(2):
        assert minebank.write_site(out="game/site", packs="game").packs == ("game",)
        assert minebank.export("game", out="game/levels.csv").boards == 1
    with pytest.raises(BadInputError, match="is an input"):
        minebank.export("game", out="game/levels.json")
