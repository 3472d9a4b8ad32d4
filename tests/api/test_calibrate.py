"""`calibrate`, its CSV and the pace file."""

import json
from itertools import islice

import numpy as np
import pytest
from click.testing import CliRunner

import minebank
from minebank import BadInputError
from minebank.cli import cli
from minebank.engine.difficulty.par import PAR_MILLISECONDS, Weights
from minebank.formats.tables.times import read_times
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.pace.fit import features

TRUE = Pace(Weights(base=2000, bbbv=50, zini=200, openings=2500, span=29))
ID = "00e1234567890123"


@pytest.fixture(scope="module")
def boards():
    with minebank.open_bank() as bank:
        return [(board, features(board)) for board in islice(bank, 80)]


def rows_of(boards, paces=(0.5, 1, 3), noise=0.02):
    rng = np.random.default_rng(1)
    return [
        f"{board.id},p{player},{pace * TRUE.seconds(*counts) * rng.lognormal(0, noise):.2f}"
        for player, pace in enumerate(paces)
        for board, counts in boards
    ]


def write(tmp_path, rows, header="id,player,seconds"):
    path = tmp_path / "times.csv"
    path.write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return path


def test_the_command_finds_the_median_players_pace(tmp_path, boards):
    words = ["calibrate", str(write(tmp_path, rows_of(boards))), "--bank", "builtin", "--out"]
    done = json.loads(CliRunner().invoke(cli, [*words, str(tmp_path / "p.toml"), "--json"]).stdout)
    assert (done["games"], done["players"], done["skipped"]) == (240, 3, {})
    assert done["correlation"] > 0.95 > done["correlation_3bv"] + done["margin"]
    pace = load_pace(tmp_path / "p.toml")
    assert pace.weights._asdict() == done["weights"]
    for _, counts in boards:
        assert pace.seconds(*counts) == pytest.approx(TRUE.seconds(*counts), rel=0.04)
    assert "It is better than 3BV" in (tmp_path / "p.toml").read_text()


def test_slow_players_on_easy_boards_do_not_turn_the_fit_round(tmp_path, boards):
    ordered = sorted(boards, key=lambda each: TRUE.seconds(*each[1]))
    rows = rows_of(ordered[:40], [4]) + rows_of(ordered[40:], [1, 1])[40:]
    done = minebank.calibrate(write(tmp_path, rows), bank=[board for board, _ in boards])
    assert done.correlation > 0.8
    assert done == minebank.calibrate(write(tmp_path, rows[::-1]), bank="builtin")


def test_noise_is_not_called_better(tmp_path, boards):
    rng = np.random.default_rng(1)
    rows = [f"{board.id},Ann,{rng.uniform(60, 200):.1f}" for board, _ in boards]
    done = minebank.calibrate(write(tmp_path, rows), bank="builtin")
    assert done.correlation < 0.2 and "Too few rows to tell" in str(done)


@pytest.mark.parametrize("count", [1, 30])
def test_too_few_rows_only_scale_the_default(tmp_path, boards, count):
    rows = [f"{board.id},Ann,{2 * Pace().seconds(*counts)}" for board, counts in boards[:count]]
    done = minebank.calibrate(write(tmp_path, rows), bank="builtin")
    assert done.correlation is done.correlation_3bv is None and "Too few rows" in str(done)
    assert list(done.weights.values()) == [*(2 * w for w in PAR_MILLISECONDS[:-1]), 29]


def test_every_row_is_used_or_named(tmp_path, boards, caplog):
    known = boards[0][0].id
    rows = [f"{row},won" for row in rows_of(boards[:5], [1])]
    rows += [f"{ID},p0,9,won", "Total,,99,", f"{known},p0,,won", f"{known},,9,won"]
    rows += [f"{known},p0,9,lost", f"{known},p0,0,won", f"{known},p0,90000,won"]
    done = minebank.calibrate(write(tmp_path, rows, "id,player,seconds,result"), bank="builtin")
    assert done.games == 5
    assert sorted(done.skipped.values()) == [[line] for line in range(7, 14)]
    assert all(f"(line {line})" in caplog.text for line in range(7, 14))


@pytest.mark.parametrize("column", ["level", "date"])
def test_a_level_or_a_date_may_stand_for_the_id(tmp_path, boards, column):
    names = {"level": range(1, 29), "date": [f"2031-01-{day:02}" for day in range(1, 29)]}[column]
    named = {board.id: name for (board, _), name in zip(boards, names, strict=False)}
    pack = [board.as_json() | {column: named[board.id]} for board, _ in boards[:28]]
    (bank := tmp_path / "pack.json").write_text(json.dumps(pack))
    rows = rows_of(boards[:28])
    by_id = minebank.calibrate(write(tmp_path, rows), bank=bank)
    rows = [f"{named[row[:16]]}{row[16:]}" for row in rows]
    assert minebank.calibrate(write(tmp_path, rows, f"{column},player,seconds"), bank=bank) == by_id
    assert by_id.games == 84


def test_nothing_is_written_over_an_input_or_without_games(tmp_path):
    path = write(tmp_path, [f"{ID},Ann,9"])
    with pytest.raises(BadInputError, match="which is an input"):
        minebank.calibrate(path, bank="builtin", out=path)
    with pytest.raises(BadInputError, match=r"\b1 row .* bank .*line 2\b"):
        minebank.calibrate(path, bank="builtin", out=tmp_path / "pace.toml")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Our times\n\nBoard ID;Player;Time (s)", f"x{ID};Ann;1.083,5"),
        ("sep=;\nid;player;seconds;", f"{ID.upper()};Ann;1083,500;\n;;;\nid;player;seconds;"),
        ("id\tboard_id\tuser\ttime\tduration_ms", f"7\t{ID}\tAnn\t12:00\t1083500"),
        ("\ufeffplayer, seconds, id", f'"Ann" , "1,083.5" , ="{ID}"'),
        ("board,name,time", f"{ID},Ann,18:03.5"),
        ("board,name,time", f"{ID},Ann,0:18:03.5"),
        ("board|name|duration", f"{ID}|Ann|1083.5 s"),
    ],
)
def test_times_as_people_save_them(tmp_path, header, row):
    times = read_times(write(tmp_path, [row], header))
    [(_, board, *rest)] = times.games
    assert (id_in(board.id), *rest) == (ID, "Ann", 1083.5) and not times.left_out


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("id,player,seconds", f"{ID},Ann,fast", "line 2: 'fast'"),
        ("id,player,seconds", f"{ID},Ann,-3", "'-3' is not a time"),
        ("id,player,seconds", f"{ID},Ann,1e999", "too long"),
        ("id,player,seconds", f"{ID},Ann,12,5", "4 cells"),
        ("id,player,seconds", f'{ID},Ann,"1,250"', "decimals or thousands"),
        ("id,player,seconds", f'{ID},"Ann,9\n{ID},Bo,8', "line 2: this is not valid CSV"),
        ("id,player,ms", f"{ID},Ann,72.150", "decimals or thousands"),
        ("id,player,seconds,won", f"{ID},Ann,9,perhaps", "is a win"),
        ("id,player,score", f"{ID},Ann,9", "no seconds column"),
        ("id,player,seconds,seconds", f"{ID},Ann,9,9", "more than one"),
        (f"{ID},Ann,9", "id,player,seconds", "line 1: no header"),
    ],
)
def test_faulty_times(tmp_path, header, row, message):
    with pytest.raises(BadInputError, match=message):
        read_times(write(tmp_path, [row], header))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("zini = 200", "", "needs zini too"),
        ("zini =", "zinni =", "did you mean zini"),
        ("zini = 200", "zini = -1", "zini must be from 0"),
        ("zini = 200", "zini = 0.2", "whole number"),
        ("base = 2000", "base = 0", "base must be from 10"),
        ("zini = 200", "3bv = 200", "twice"),
    ],
)
def test_faulty_pace_files(tmp_path, old, new, message):
    (tmp_path / "p.toml").write_text(TRUE.as_toml([]).replace(old, new))
    with pytest.raises(BadInputError, match=rf"p\.toml.*{message}"):
        load_pace(tmp_path / "p.toml")
