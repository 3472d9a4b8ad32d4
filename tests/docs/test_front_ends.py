"""Other programs read a bank, by the examples in the docs, and find the same mines as Python."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager

import duckdb
import flask
import pytest
from browser import chromium
from made_up import made_up_bank
from manual import DOCS, examples
from programs import NODE_MODULES, hyparquet, program
from werkzeug.serving import make_server

import minebank
from minebank.engine.board import Logic
from minebank.engine.sampling.verdict import Rejection
from minebank.formats.writing import FORMATS, write_pack
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.metadata import Budget, Metadata, StartRecord
from minebank.pipeline.bank.schema import FORMATS as BANK_FORMATS
from minebank.pipeline.settings.loading import load_settings

PAGE = "front-ends.md"
START = (15, 8)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with an expert-sized bank, in which START's rows lie in two row groups."""
    folder = tmp_path_factory.mktemp("site")
    made_up_bank(
        folder / "bank.parquet", 30, 16, [(x, y) for y in range(16) for x in range(30)], 86
    )
    manifest = {"bank": "bank.parquet", "bytes": (folder / "bank.parquet").stat().st_size}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "node_modules").symlink_to(NODE_MODULES)
    return folder


@pytest.fixture(scope="module")
def expected(site):
    with minebank.open_bank(site / "bank.parquet") as bank:
        boards = {board.id: board.as_json()["mines"] for board in bank.boards(START)}
    assert len(boards) == 86
    return boards


@contextmanager
def serving(folder):
    """Yield a file server's address, and a list of the bytes in each answer for the bank."""
    app, sent = flask.Flask(__name__, static_folder=folder, static_url_path=""), []

    @app.after_request
    def count(response):
        if flask.request.path == "/bank.parquet" and flask.request.method == "GET":
            sent.append(response.content_length)
        if flask.request.method == "HEAD":
            response.content_length //= 2  # as a host that compresses answers
        return response

    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", sent
    finally:
        server.shutdown()
        thread.join()


def test_node(site, expected):
    hyparquet()
    (site / "boards.mjs").write_text(examples(PAGE, "js", "Node")[0])
    command = [program("node"), "boards.mjs", *map(str, START)]
    lines = subprocess.check_output(command, cwd=site, text=True).splitlines()
    assert {board["id"]: board["mines"] for board in map(json.loads, lines)} == expected


def test_duckdb(site, expected, monkeypatch):
    monkeypatch.chdir(site)
    rows = duckdb.connect().sql(examples(PAGE, "sql", "DuckDB")[0]).fetchall()
    assert {row[0]: row[-1] for row in rows} == expected


@pytest.mark.parametrize("number", [0, 1], ids=["pandas", "polars"])
def test_a_dataframe_is_widened(site, monkeypatch, number):
    monkeypatch.chdir(site)
    exec(examples(PAGE, "python", "pandas and Polars")[number], names := {})
    assert set(names["boards"]["squares"]) == {480}
    assert len(list(minebank.read_boards("hardest.parquet"))) == 100


def test_a_page_fetches_one_start_and_not_the_whole_bank(site, expected):
    hyparquet()
    (site / "index.html").write_text(examples(PAGE, "html", "A bank in the browser")[0])
    (site / "bank.js").write_text(examples(PAGE, "js", "A bank in the browser")[0])
    (site / "split.js").write_text(examples(PAGE, "js", "A JSON file for each start")[0])
    with BankFile(site / "bank.parquet") as bank:
        write_pack(
            [bank.read(*bank.metadata.span_of(START))], FORMATS["json"], site / "boards", split=True
        )
    script = """async ([startX, startY]) => {
        const { boardsFor, isMine } = await import("./bank.js");
        const squares = Array.from({ length: 480 }, (_, i) => [i % 30, Math.floor(i / 30)]);
        const boards = await boardsFor(startX, startY);
        return boards.map((board) => [board.id, squares.filter(([x, y]) => isMine(board, x, y))]);
    }"""
    with serving(site) as (address, sent), chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}/index.html")
        assert dict(page.evaluate(script, START)) == expected
        picked = page.evaluate("async (at) => (await import('./split.js')).pickBoard(...at)", START)
    assert picked["mines"] == expected[picked["id"]]
    assert 0 < sum(sent) < (site / "bank.parquet").stat().st_size / 5


def test_the_id_and_the_digest_are_as_described(site):
    code = {}
    for example in examples("bank-format.md", "python"):
        exec(example, code)
    rows = made_up_bank(site / "small.parquet", 7, 5, [(0, 0)], 3)
    assert code["board_id"](7, 5, rows[0]["mines"].tobytes()) == rows[0]["id"].decode()
    assert code["digest_matches"](site / "small.parquet")


def test_every_column_and_metadata_key_is_described():
    filters = {"bbbv": "5-9", "needs": "pair", "tier": 2, "stalls": 1, "rating": "1-99"}
    settings = load_settings("easy", wrap=True, start="0,0", seed=1, teaches="1-1", **filters)
    start = StartRecord((0, 0), 1, 9, dict.fromkeys(Rejection, 1), cutoff=9)
    data = Metadata(
        settings.grid, Logic.BOTH, "walk", (start,), settings, budget=Budget(9, 9)
    ).as_json()
    names = [
        *BANK_FORMATS[2].schema(8, 8).names,
        "digest",
        "origin",
        *data,
        *data["settings"],
        *("opened", "par", "like"),  # which would contradict the filters above
        "rated",  # a filter implies it, and it is then left out
        *data["starts"],
    ]
    names += data["starts"]["rejected"]
    first_cells = re.findall(r"(?m)^\| (`.+?) \|", (DOCS / "bank-format.md").read_text("utf-8"))
    described = re.findall(r"`(\w+)`", " ".join(first_cells))
    assert sorted(described) == sorted(names)
