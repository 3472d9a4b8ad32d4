"""Packs and campaigns where a bank is taken, and subsets and mergers written as banks."""

import csv
import json
import re
from dataclasses import replace

import pandas as pd
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import minebank
from minebank.cli import cli
from minebank.formats.packs import open_boards
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.play.server import make_app
from minebank.print.maps import choose_maps

COIN_TOSS = {"width": 3, "height": 2, "start": [0, 0], "mines": [[2, 0]]}


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("banks"), []
    for seed, size in enumerate([(8, 8), (9, 7), (8, 8)]):
        options = {"size": size, "starts": [(0, 0), (3, 3)], "per_start": 15, "seed": seed}
        minebank.generate("easy", out=folder / f"{seed}.parquet", **options).close()
        made.append(folder / f"{seed}.parquet")
    return made


@pytest.fixture
def levels(banks, tmp_path):
    """Twenty rated boards, in which two sizes take turns."""
    minebank.export(banks[:2], out=tmp_path / "all.json", limit=20, sort="rating", seed=1)
    boards = json.loads((tmp_path / "all.json").read_text())
    for level, board in enumerate(boards, 1):
        chapter = "First <steps>" if level <= 8 else "=Walls @ home"
        teaches = board["lessons"][0] if level % 2 and board["lessons"] else None
        board |= {"level": level, "chapter": chapter, "teaches": teaches}
    return boards


@pytest.fixture
def campaign(levels, tmp_path):
    (folder := tmp_path / "campaign").mkdir()
    (folder / "levels.json").write_text(json.dumps(levels))
    (folder / "spare.txt").write_text("9x9:2,4,u01101000481401001a058\n")
    return folder


def problems(tmp_path, boards):
    (tmp_path / "pack.json").write_text(json.dumps(boards))
    return [(one.promise, one.row) for one in minebank.verify(tmp_path / "pack.json").problems]


def origin_of(path):
    return json.loads(pq.read_metadata(path).metadata[b"minebank"])["origin"]


def test_a_campaign_is_its_folder_or_its_file(campaign, levels):
    for source in (campaign, campaign / "levels.json"):
        found = minebank.verify(source)
        assert (found.ok, found.checked) == (True, 20)
        with open_boards(source) as boards:
            assert len(boards.banks) == 2
            read = [(level.row["id"].decode(), level.labels["level"]) for level in boards.levels()]
        assert read == [(board["id"], board["level"]) for board in levels]


@pytest.mark.parametrize("split", [None, "start"])
@pytest.mark.parametrize("format", ["json", "jsonl", "csv", "sqlite", "text", "mbf", "url"])
def test_every_export_of_it_verifies(campaign, tmp_path, format, split):
    minebank.export(campaign, out=tmp_path / "out", format=format, split=split)
    found = minebank.verify(tmp_path / "out")
    assert (found.problems, found.checked) == ([], 20)


@pytest.mark.parametrize(
    ("check", "name", "value"),
    [
        *(("scores", name, 77) for name in ("bbbv", "openings", "pair_rounds", "zini", "islands")),
        *(("scores", name, 77) for name in ("tier", "stalls", "stalls_hole", "lessons")),
        ("scores", "par_seconds", 0.01),
        ("scores", "rating", "high"),
        ("scores", "rating", float("nan")),
        ("scores", "technique", "count"),
        ("scores", "patterns", {"chain": 1}),
        ("scores", "patterns", ["1-1"]),
        ("scores", "lessons", ["chain"]),
        ("file", "id", "0" * 16),
        ("filters", "teaches", "chain"),
        ("filters", "teaches", "nothing\x1b[2J"),
        ("coverage", "level", 3),
        ("coverage", "level", "last"),
        ("coverage", "date", "Monday"),
        ("solvability", "start", None),
    ],
)
def test_verify_proves_each_stated_fact(levels, tmp_path, check, name, value):
    levels[14][name] = value
    assert problems(tmp_path, levels) == [(check, 14)]


def test_verify_proves_a_tables_facts(campaign, tmp_path):
    minebank.export(campaign, out=(path := tmp_path / "pack.csv"))
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert rows[10]["chapter"] == "'=Walls @ home"
    rows[4]["rating"] = rows[4]["rating"].replace(".", ",")
    rows[6]["stalls"] = "9"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    [problem] = minebank.verify(path).problems
    assert problem.message.startswith("its stalls is 9") and "(pack.csv, line 8)" in problem.message


def test_a_campaign_that_pandas_saved_as_csv_verifies(levels, tmp_path):
    table = pd.DataFrame(levels)
    table.to_csv(tmp_path / "same.csv")
    assert minebank.verify(tmp_path / "same.csv").ok
    table.assign(patterns="{'hole': 99}").to_csv(tmp_path / "wrong.csv")
    assert not minebank.verify(tmp_path / "wrong.csv").ok


def test_verify_finds_a_guess_and_a_mirrored_repeat(levels, tmp_path):
    first = levels[0]
    (x, y), right = first["start"], first["width"] - 1
    mirrored = {name: first[name] for name in ("width", "height")}
    mirrored |= {"start": [right - x, y], "mines": [[right - x, y] for x, y in first["mines"]]}
    found = problems(tmp_path, [*levels, COIN_TOSS, mirrored])
    assert found == [("solvability", 20), ("repeats", 21)]
    with pytest.raises(minebank.BadInputError, match=r"row 20 .* needs a guess"):
        minebank.export(tmp_path / "pack.json", out=tmp_path / "out.json")


def test_what_holds_no_board_is_bad_input(tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk\n")
    for source in (tmp_path / "notes.txt", tmp_path):
        with pytest.raises(minebank.BadInputError, match="not a bank or a pack"):
            minebank.verify(source)


def test_an_export_keeps_the_order_and_the_labels(campaign, levels, tmp_path):
    def exported(*sources, **options):
        minebank.export(sources, out=tmp_path / "out.json", **options)
        return json.loads((tmp_path / "out.json").read_text())

    assert exported(campaign) == levels
    assert exported(campaign, tier=(2, 5)) == [board for board in levels if board["tier"] > 1]
    assert exported(campaign, size=(9, 7)) == [board for board in levels if board["width"] == 9]
    for name, part in {"a.json": levels[10:], "b.json": levels[:10]}.items():
        (tmp_path / name).write_text(json.dumps([b | {"level": n} for n, b in enumerate(part, 1)]))
    merged = exported(tmp_path / "a.json", tmp_path / "b.json")
    assert [board["id"] for board in merged] == [b["id"] for b in levels[10:] + levels[:10]]
    assert [board["level"] for board in merged] == list(range(1, 21))


def test_an_export_says_what_it_corrects_or_leaves_out(levels, tmp_path, caplog):
    (tmp_path / "pack.json").write_text(json.dumps([levels[0] | {"bbbv": 77, "music": "a.ogg"}]))
    minebank.export(tmp_path / "pack.json", out=tmp_path / "out.parquet")
    assert "states 1 fact that" in caplog.text
    assert "level, chapter, teaches, music" in caplog.text
    assert minebank.verify(tmp_path / "out.parquet").ok


def test_a_subset_is_a_bank_that_says_where_it_came_from(banks, tmp_path):
    options = {"bbbv": (5, 20), "limit": 9, "seed": 4}
    minebank.export(banks[0], out=(out := tmp_path / "some.parquet"), **options)
    minebank.export(banks[0], out=tmp_path / "some.json", **options)
    assert list(minebank.read_boards(out)) == list(minebank.read_boards(tmp_path / "some.json"))
    origin = origin_of(out)
    assert (origin["filters"], origin["limit"], origin["seed"]) == ({"3bv": "5-20"}, "9", 4)
    with BankFile(banks[0]) as bank:
        about = {"name": "0.parquet", "boards": 30, "taken": 9, "seed": 0, "digest": bank.digest}
    assert about.items() <= origin["sources"][0].items()
    report = minebank.report(out, out=tmp_path / "report")
    assert report.ok and report.as_json()["origin"] == origin
    assert "0.parquet" in report.page.read_text()


def test_a_merger_is_a_bank_with_each_layout_once(banks, campaign, tmp_path):
    out = tmp_path / "all.parquet"
    with pytest.raises(minebank.BadInputError, match="one size, and these boards are 8x8, 9x7"):
        minebank.export([banks[2], campaign], out=out)
    assert not out.exists()
    done = minebank.export([banks[2], campaign, banks[0]], out=out, size=(8, 8), sort="rating")
    assert (done.boards, done.repeats) == (60, 10)
    assert [source["taken"] for source in origin_of(out)["sources"]] == [30, 10, 20]
    assert minebank.verify(out).ok
    with minebank.open_bank(out) as bank:
        ratings = [board.rating for board in bank.boards((3, 3))]
        assert (bank.rated, bank.logic, len(ratings)) == (True, "both", 30)
    assert ratings == sorted(ratings)


def test_a_new_digest_never_vouches_for_a_changed_bank(banks, tmp_path):
    (bad := tmp_path / "bad.parquet").write_bytes(
        banks[0].read_bytes().replace(b'"seed":0', b'"seed":7')
    )
    with pytest.raises(minebank.BadInputError, match="digest"):
        minebank.export(bad, out=tmp_path / "out.parquet")


@pytest.mark.parametrize("origin", [{"sources": 1}, {"sources": [], "filters": {"tier": "9"}}])
def test_an_impossible_origin_is_damage(banks, tmp_path, origin):
    with BankFile(banks[0]) as bank:
        write_bank(tmp_path / "a.parquet", replace(bank.metadata, origin=origin), bank.batches())
    assert minebank.verify(tmp_path / "a.parquet").counts["file"] == 1


def test_a_report_on_a_campaign(banks, campaign, levels, tmp_path):
    report = minebank.report(campaign, out=tmp_path / "report", against=banks[1])
    numbers, page = report.as_json(), report.page.read_text()
    assert (report.ok, report.boards, numbers["sizes"]) == (True, 20, {"8x8": 10, "9x7": 10})
    assert [(part["first"], part["boards"]) for part in numbers["parts"]] == [(1, 8), (9, 12)]
    assert numbers["rating"]["max"] == levels[-1]["rating"]
    for name, level in numbers["first_offered"].items():
        assert level == next(board["level"] for board in levels if name in board["patterns"])
    assert numbers["against"]["boards"] == 30
    assert "First &lt;steps&gt;" in page and str(tmp_path) not in page
    against = minebank.report(banks[1], out=tmp_path / "report", against=campaign).as_json()
    assert against["against"]["boards"] == 10


@pytest.mark.parametrize("others", [0, 5])
def test_a_report_fails_a_pack_that_needs_a_guess(levels, tmp_path, others):
    (tmp_path / "pack.json").write_text(json.dumps([*levels[:others], COIN_TOSS]))
    report = minebank.report(tmp_path / "pack.json", out=tmp_path / "report")
    assert (report.failed, report.boards) == (("solvability",), others + 1)
    assert str(tmp_path) not in report.page.read_text()


def test_a_kit_takes_a_campaigns_boards_in_order(campaign, levels):
    def ids(**options):
        return [board.id for board in choose_maps(campaign, **options).boards]

    every = [board["id"] for board in levels]
    assert ids(count=3) == every[:3]
    assert ids(tier=(2, 5)) == [board["id"] for board in levels if board["tier"] > 1]
    drawn = ids(count=5, seed=1)
    assert drawn == ids(count=5, seed=1) == sorted(drawn, key=every.index) != every[:5]
    with pytest.raises(minebank.JobFailedError):
        ids(stalls=30)


def test_a_win_brings_a_campaigns_next_level(campaign, levels):
    client = make_app(make_menu(Preferences(), str(campaign), level=19)).test_client()

    def new_game():
        view = client.post("/api/games", json={}).json
        while view["state"] == "dealing":
            view = client.get(f"/api/games/{view['id']}").json
        return view

    def win(view):
        board = levels[view["pack"]["level"] - 1]
        route = f"/api/games/{view['id']}/moves"
        while view["state"] == "playing":
            for y, row in enumerate(view["rows"]):
                for x, shown in enumerate(row):
                    beside = [
                        line[max(x - 1, 0) : x + 2] for line in view["rows"][max(y - 1, 0) : y + 2]
                    ]
                    if shown == "#" and [x, y] not in board["mines"] and "".join(beside).strip("#"):
                        view = client.post(route, json={"move": "reveal", "square": [x, y]}).json
        assert view["state"] == "won"

    labels = {name: levels[18][name] for name in ("level", "chapter", "teaches")}
    assert new_game()["pack"] == labels | {"left": 1, "date": None}
    for level in (19, 20, 1):
        view = new_game()
        assert (view["pack"]["level"], len(view["rows"])) == (level, levels[level - 1]["height"])
        win(view)


def test_a_game_filters_a_campaign_or_falls_back_on_it(campaign, levels):
    playlist = make_menu(Preferences(), str(campaign), tier=(2, 5)).playlist
    hard = [board for board in levels if board["tier"] > 1]
    assert (len(playlist), playlist.board.id) == (len(hard), hard[0]["id"])
    with pytest.raises(minebank.BadInputError, match="from 1 to 20"):
        make_menu(Preferences(), str(campaign), level=21)
    menu = make_menu(Preferences(), None, str(campaign), size=(9, 7), mines=10)
    assert {bank.metadata.size for bank in menu.banks[:2]} == {(8, 8), (9, 7)}


def test_a_pack_at_its_own_pace(banks, tmp_path, caplog):
    pace, pack = tmp_path / "pace.toml", tmp_path / "paced.json"
    pace.write_text("base = 900\nbbbv = 300\nzini = 300\nopenings = 900\nspan = 29\n")
    minebank.export(banks[0], out=pack, limit=3, pace=pace)
    minebank.export(banks[0], out=tmp_path / "plain.json", limit=3, rated=True)
    assert "give the pace" in minebank.verify(pack).problems[0].message
    assert minebank.verify(pack, pace=pace).ok

    # Nothing is amiss where par is not used, or where another pace is asked for.
    open_boards(pack)
    minebank.export(pack, out=tmp_path / "again.json", pace=pace)
    minebank.show(tmp_path / "plain.json", pace=pace)
    assert not caplog.records
    minebank.export(pack, out=tmp_path / "again.json")
    assert "states 3 facts that minebank finds otherwise" in caplog.text


def test_a_folder_s_own_report_is_passed_over_in_silence(levels, tmp_path, caplog):
    minebank.report(tmp_path / "all.json", out=tmp_path / "report")
    (tmp_path / "report/report.json").unlink()
    assert minebank.verify(tmp_path).boards == 20 and not caplog.records
    (tmp_path / "report/report.html").write_text("<p>Notes of my own</p>")
    assert minebank.verify(tmp_path).boards == 20 and "report.html, which holds no" in caplog.text


def test_a_folder_s_pdfs_hold_no_board(levels, tmp_path, caplog):
    minebank.print_kit(tmp_path / "all.json", count=1, out=tmp_path / "kit")
    assert minebank.verify(tmp_path).boards == 20
    assert "players.pdf, which holds no board" in caplog.text


def test_what_a_command_does_not_take_names_one_that_does(levels, tmp_path):
    with pytest.raises(minebank.BadInputError, match="is a puzzle, not a board; minebank audit"):
        minebank.show("https://puzz.link/p?mines/3/2/g1j")
    refused = CliRunner().invoke(cli, ["pick", str(tmp_path / "all.json")]).exception
    assert isinstance(refused, minebank.BadInputError) and "export with --limit 1" in str(refused)


def test_neither_a_pack_nor_an_exported_bank_is_called_imported(banks, levels, tmp_path):
    minebank.export([banks[0], banks[2]], out=tmp_path / "both.parquet")
    assert "exported from 0.parquet, 2.parquet" in str(minebank.show(tmp_path / "both.parquet"))
    for name, end in ("all.json", r"3BV [\d.]+"), ("both.parquet", "method exported"):
        said = CliRunner().invoke(cli, ["report", str(tmp_path / name), "--out", str(tmp_path)])
        assert re.search(rf"{end}\.$", said.stdout.splitlines()[0])
        assert "made elsewhere" not in (tmp_path / "report.html").read_text("utf-8")


def test_a_booklet_is_no_pack(tmp_path):
    minebank.puzzles(count=1, seed=1, out=tmp_path)
    with pytest.raises(minebank.BadInputError, match="holds puzzles, not boards; minebank audit"):
        minebank.verify(tmp_path)
