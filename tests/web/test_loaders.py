"""The package reads what minebank writes, from files and from a server."""

import json

import pytest
from node import in_node
from static_site import file_server, lesson, write_calendar, write_campaign

import minebank

SMALL = {"size": (9, 9), "mines": 10, "per_start": 3, "starts": [(0, 0), (4, 2)], "seed": 1}
CALL_EACH = """return Promise.all(data.map(([name, ...given]) =>
    exported[name](...given).catch((error) => `${error.name}: ${error.message}`)));"""


def loaded(*calls):
    return in_node(CALL_EACH, json.loads(json.dumps(calls, default=str)))


def test_every_json_export_gives_the_same_boards(tmp_path):
    with minebank.generate(out=tmp_path / "bank.parquet", workers=1, **SMALL) as bank:
        minebank.export(bank, out=tmp_path / "plain.json")
        minebank.export(bank, out=tmp_path / "compact.jsonl", compact=True)
        minebank.export(bank, out=tmp_path / "a", format="json", split="start", compact=True)
        minebank.export(bank, out=tmp_path / "b", format="jsonl", split="start")
    boards = json.loads((tmp_path / "plain.json").read_text())
    with file_server(tmp_path) as address:
        for root in (f"{tmp_path}/", address):
            assert loaded(
                ["loadPack", f"{root}plain.json"],
                ["loadPack", f"{root}compact.jsonl"],
                ["loadStart", f"{root}a", [4, 2]],
                ["loadStart", f"{root}b/", [0, 0]],
            ) == [boards, boards, boards[3:], boards[:3]]


def test_a_start_without_a_file_is_said_to_have_no_boards(tmp_path):
    night = {"format": 1, "date": "2031-03-01", "exports": {"json": "starts"}}
    (tmp_path / "manifest.json").write_text(json.dumps(night))
    (tmp_path / "starts").mkdir()
    with file_server(tmp_path) as address:
        for root in (f"{tmp_path}/", address):
            for error in loaded(
                ["loadStart", f"{root}starts", [1, 2]], ["loadNightly", root, {"start": [1, 2]}]
            ):
                assert error.startswith("BadInputError") and "no boards for the start 1,2" in error


def test_campaigns_and_days_keep_their_labels(tmp_path):
    days = ["2031-03-01", "2031-03-02", "2031-03-03"]
    campaign, daily = write_campaign(tmp_path / "c"), write_calendar(tmp_path / "d", days)
    assert loaded(["loadCampaign", campaign], ["loadDaily", daily, days[1]]) == [
        json.loads(path.read_text())
        for path in (campaign / "levels.json", daily / f"{days[1]}.json")
    ]


def test_a_bad_file_is_an_error_that_names_the_cause(tmp_path):
    (tmp_path / "cut.jsonl").write_text(json.dumps(lesson("1-1")) + '\n{"width":')
    (tmp_path / "short.json").write_text(json.dumps([lesson("1-1"), lesson("hole", mines="00")]))
    (tmp_path / "manifest.json").write_text('{"format": 2}')
    causes = {
        "line 2": ["loadPack", tmp_path / "cut.jsonl"],
        "board 2: this board's mines take 22": ["loadPack", tmp_path / "short.json"],
        "1-2.json": ["loadStart", tmp_path, [1, 2]],
        "the date must be": ["loadDaily", tmp_path, "tomorrow"],
        "has format 2": ["loadNightly", tmp_path],
        "an address must be": ["loadCampaign", 3],
    }
    for cause, error in zip(causes, loaded(*causes.values()), strict=True):
        assert error.startswith("BadInputError") and cause in error


@pytest.mark.thorough
def test_a_nightly_folder_is_read_by_its_index_and_manifests(tmp_path, run):
    for name in ("one", "two"):
        (tmp_path / f"{name}.toml").write_text('size = "9x9"\nmines = 10\nper_start = 2')
    flags = ["--date", "2031-03-01", "--workers", 1, "--seed", 2**100]
    run(
        "nightly",
        "one.toml",
        "two.toml",
        "--dir",
        "split",
        "--export",
        "jsonl",
        "--compact",
        "--split",
        "start",
        *flags,
    )
    run("nightly", "one.toml", "--dir", "whole", "--export", "json", "--starter", 1, *flags)
    run("nightly", "one.toml", "--dir", "bare", *flags)
    with file_server(tmp_path) as address:
        split, whole, starter, *errors = loaded(
            ["loadNightly", f"{address}split", {"level": "two", "start": [4, 2]}],
            ["loadNightly", f"{address}whole/manifest.json"],
            ["loadPack", f"{address}whole/2031-03-01/starter.json"],
            ["loadNightly", f"{address}split"],
            ["loadNightly", f"{address}split/one"],
            ["loadNightly", f"{address}bare"],
        )
    wanted = minebank.read_boards(tmp_path / "split/two/current.parquet")
    assert [one["id"] for one in split["boards"]] == [b.id for b in wanted if b.start == (4, 2)]
    assert (whole["date"], len(whole["boards"])) == ("2031-03-01", 162)
    assert starter == whole["boards"][::2]
    for cause, error in zip(["one, two", "give start", "--export json"], errors, strict=True):
        assert cause in error
