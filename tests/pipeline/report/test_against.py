"""What `report --against` says of campaigns, calendars and boards that have no settings."""

import json
import re
from pathlib import Path

import pytest
from pages import opened, out_of_sight
from small_plans import CALM, WALLS, make

import minebank


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def against(run, new, old):
    said = run("report", new, "--against", old, "--out", "report").stdout
    numbers = json.loads(Path("report/report.json").read_text())
    return numbers["against"], [said, Path("report/report.html").read_text()]


def daily(out, first, days, seed=2**50, **options):
    Path("week.toml").write_text('size = "12x12"\nmines = 22\n')
    return minebank.daily("week.toml", first=first, days=days, out=out, seed=seed, **options)


def test_the_levels_that_changed_are_listed(run):
    old = make(CALM + WALLS, "old")[1]
    more = '[[chapter]]\nlevels = 1\nsize = "9x9"\nmines = 15\n'
    new = make(f"{CALM}{WALLS}{more}[[replace]]\nlevel = 2\n[[replace]]\nlevel = 9\n", "new")[1]
    numbers, texts = against(run, "new", "old")
    found = [(c["level"], c["old"] and c["old"]["id"], c["new"]["id"]) for c in numbers["changed"]]
    assert found == [
        (n, old[n - 1]["id"] if n < 17 else None, new[n - 1]["id"]) for n in (2, 9, 17)
    ]
    for text in texts:
        assert re.search("2 of the 16 levels.*levels 2, 9; 1 level is new", text)
        assert f"rating {new[8]['rating']:.1f}" in text and "hance" not in text
    assert "1 level is gone" in against(run, "old", "new")[1][0]
    assert against(run, "old", "old")[0]["changed"] == []


def test_the_dates_that_changed_are_listed(run):
    daily("old", "2031-01-30", 3)
    daily("new", "2031-01-30", 3)
    daily("new", "2031-01-31", 1, seed=2**51, force=True)
    numbers, texts = against(run, "new", "old")
    assert [one["date"] for one in numbers["changed"]] == ["2031-01-31"]
    assert all("1 of the 3 dates" in text and "2031-01-31" in text for text in texts)
    assert "February 2031" in texts[1]


def test_a_calendar_page_has_every_date_of_the_folder():
    whole = daily("whole", "2031-01-30", 4).report.read_text()
    assert re.findall(r"<small>(\d+)</small>", whole) == ["30", "31", "1", "2"]
    daily("parts", "2031-02-01", 2)
    assert daily("parts", "2031-01-30", 2).report.read_text() == whole
    guess = {"width": 3, "height": 2, "start": [0, 0], "mines": [[2, 0]]}
    Path("parts/2031-03-01.json").write_text(json.dumps(guess))
    assert "2031-03-01" in daily("parts", "2031-01-30", 1).warnings[0]


def test_boards_with_no_settings_are_compared_by_size_and_mines(run):
    for mines, tier in (10, 1), (14, 4):
        make(f'[[chapter]]\nlevels = 3\nsize = "9x9"\nmines = {mines}\ntier = {tier}', f"c{mines}")
        minebank.export(f"c{mines}", out=f"{mines}.txt")
        run("import", f"{mines}.txt", "--out", f"{mines}.parquet")
    for name in "{}.parquet", "{}.txt", "c{}":
        numbers, texts = against(run, name.format(14), name.format(10))
        assert numbers["settings"] == [{"name": "mines", "old": "10", "new": "14"}]
        assert not any("same settings" in text for text in texts)
    _, texts = against(run, "10.parquet", "10.txt")
    assert all("same size and mines" in text and "same settings" not in text for text in texts)


@pytest.mark.thorough
def test_the_pages_fit_a_phone(run):
    make(CALM, "old")
    make(WALLS + CALM, "new")
    against(run, "new", "old")
    for path in Path("report/report.html"), daily("days", "2031-01-20", 20).report:
        with opened(path.resolve(), (390, 700)) as page:
            assert not out_of_sight(page, "svg, td, li")
