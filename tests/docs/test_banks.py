"""What the manual says of making, publishing and reading banks."""

import json
import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from forks import SMALL
from manual import DOCS, examples
from processes import contents, names
from programs import MINEBANK
from sites import BASE_SEED, FIRST, STAMPED, Site

import minebank
from minebank.pipeline.bank.schema import FORMATS

RATED_BANK = Path(__file__).parents[1] / "pipeline" / "bank" / "data" / "format-2.parquet"


def test_the_settings_file_makes_a_bank(tmp_path):
    (tmp_path / "own.toml").write_text(examples("banks.md", "toml")[0])
    with minebank.generate(tmp_path / "own.toml", out=tmp_path / "own.parquet") as bank:
        assert len(bank) == 160
        assert {board.tier for board in bank} == {2, 3}


def test_a_night_by_the_manuals_cron_line(tmp_path):
    days = {str(datetime.now(UTC).date())}
    flags = " ".join([*SMALL, f"--seed {BASE_SEED} --date {FIRST}"])
    line = examples("nightly.md", "crontab")[0].splitlines()[-1].split(maxsplit=5)[5]
    line = line.replace("/opt/minebank/bin/minebank", MINEBANK).replace("expert", flags)
    subprocess.run(line.replace("/srv/minebank", str(tmp_path)), shell=True, check=True)
    site, log = Site(None, tmp_path / "boards"), (tmp_path / "nightly.log").read_text()
    assert all(map(STAMPED.fullmatch, log.splitlines()))
    assert re.search(f"Published: {FIRST} .* 40 boards", log.splitlines()[-1])
    assert site.live == FIRST
    assert names(site.folder) == [FIRST, "current.parquet", "index.html", "manifest.json"]
    assert names(site / FIRST) == [
        *("bank.parquet", "boards.csv", "night.json", "report.html", "report.json")
    ]
    manifest, documented = site.manifest, json.loads(examples("nightly.md", "json")[0])
    assert (manifest.keys(), manifest["last_run"].keys()) == (
        documented.keys(),
        documented["last_run"].keys(),
    )
    assert manifest.pop("last_run")["time"][:10] in days | {str(datetime.now(UTC).date())}
    assert manifest == {
        "format": 1,
        "date": FIRST,
        "bank": f"{FIRST}/bank.parquet",
        "sha256": manifest["sha256"],
        "boards": 40,
        "bytes": (site / "current.parquet").stat().st_size,
        "size": contents(site / "current.parquet")[1]["settings"]["size"],
        "previous_size": None,
        "report": f"{FIRST}/report.html",
        "starter": None,
        "exports": {"csv": f"{FIRST}/boards.csv"},
        "withdrawn": [],
    }
    published = b"".join(filter(None, site.files().values()))
    assert str(BASE_SEED) not in log
    assert str(BASE_SEED).encode() not in published
    assert str(tmp_path).encode() not in published


def test_the_docs_give_each_fact_its_declared_meaning():
    page = (DOCS / "bank-format.md").read_text(encoding="utf-8")
    for version in FORMATS.values():
        for fact in version.facts:
            assert f" | {fact.meaning} |" in page


def test_the_digest_passes_over_a_new_column_and_notices_moved_rows(tmp_path):
    code = {}
    for example in examples("bank-format.md", "python"):
        exec(example, code)

    def matches(table):
        table = table.replace_schema_metadata()
        with pq.ParquetWriter(tmp_path / "b.parquet", table.schema, store_schema=False) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata(pq.read_metadata(RATED_BANK).metadata)
        return code["digest_matches"](tmp_path / "b.parquet")

    table = pq.read_table(RATED_BANK)
    assert code["digest_matches"](RATED_BANK)
    assert matches(table.add_column(3, "charm", pa.array(range(len(table)), pa.int32())))
    assert not matches(table.take([1, 0, *range(2, len(table))]))


def test_duckdb_finds_the_lessons_of_a_rated_bank(tmp_path, monkeypatch):
    shutil.copy(RATED_BANK, tmp_path / "rated.parquet")
    monkeypatch.chdir(tmp_path)
    found = duckdb.connect().sql(examples("front-ends.md", "sql", "DuckDB")[1]).fetchall()
    rows = pq.read_table(RATED_BANK).sort_by([("rating", "ascending"), ("id", "ascending")])
    lessons = [row["id"] for row in rows.to_pylist() if row["lessons"] >> 7 & 1]
    assert lessons and [row[0] for row in found] == lessons
