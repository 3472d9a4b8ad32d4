"""index.html says how the folder is, and never more than is true."""

import shutil

import pytest
from pages import opened, out_of_sight
from sites import FIRST, FOURTH, SECOND, THIRD, page_of

import minebank

LEVEL = 'size = "8x8"\nmines = 10\nper_start = 3\nstart = [0, 0]\n'
ODD = "<i>a&b #1: 50%"


@pytest.fixture(autouse=True)
def short_reports(monkeypatch):
    monkeypatch.setattr("minebank.pipeline.report.page.report_page", lambda *_: "<p>No charts")


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def settings(tmp_path):
    folder = tmp_path / "my secret plans"
    folder.mkdir()
    for name in "calm", ODD:
        (folder / f"{name}.toml").write_text(LEVEL)
    return folder / "calm.toml", folder / f"{ODD}.toml"


@pytest.fixture
def night(site, settings):
    def run(day, levels=1, **options):
        asked = {"folder": site, "date": day, "seed": 2**70, "workers": 1}
        return minebank.nightly(settings[:levels], **asked | options)

    return run


def test_a_setback_heads_the_page_and_then_stays_in_its_list(night, site):
    night(FIRST), night(SECOND)
    assert page_of(site)[0] == "good"
    minebank.roll_back(site)
    (site / "current.parquet").unlink()
    assert night(SECOND).outcome == "repaired"
    colour, text = page_of(site)
    assert colour == "bad" and text.startswith(f"{SECOND} was withdrawn")
    night(THIRD, max_seconds=0), night(FOURTH)
    colour, text = page_of(site)
    assert colour == "good" and text.startswith(f"{FOURTH} is live")
    assert f"{THIRD} failed Cause: the time ran out" in text and f"{SECOND} withdrawn" in text
    night(FOURTH, keep=1)
    assert SECOND not in page_of(site)[1]


def test_a_damaged_night_is_named_and_not_linked(night, site):
    night(FIRST), night(SECOND)
    (site / "current.parquet").unlink()
    (site / SECOND / "bank.parquet").unlink()
    (site / FIRST / "report.json").write_text('{"rating": {"mean": "x"}, "bbbv": []}')
    (site / FIRST / "report.html").unlink()
    night(FIRST)
    colour, text = page_of(site)
    assert colour == "bad" and text.startswith(f"{SECOND} is damaged")


def test_a_failure_under_a_mistaken_date_does_not_last(night, site):
    night("2999-01-01", max_seconds=0)
    assert "No night is live" in page_of(site)[1]
    night(FIRST)
    assert page_of(site)[0] == "good"


@pytest.mark.parametrize("levels", [1, 2])
def test_broken_settings_show_with_no_path_markup_or_seed(night, site, settings, levels):
    night(FIRST, levels)
    settings[0].write_text(f"seed: 8765432187654321 <script>\n{LEVEL}")
    with pytest.raises(minebank.BadInputError):
        night(FIRST, levels)
    assert page_of(site)[0] == "good", "that night is made"
    with pytest.raises(minebank.BadInputError):
        night(SECOND, levels)
    colour, text = page_of(site)
    assert colour == "bad" and "calm.toml, line 1" in text and "&lt;script" in text
    page = (site / "index.html").read_text()
    for hidden in "secret", "plans", site.parent.name, "87654321", "<script", "<i>":
        assert hidden not in page
    settings[0].write_text(LEVEL)
    night(SECOND, levels)
    assert page_of(site)[0] == "good"


def test_a_timers_bad_option_shows(night, site):
    night("2001-01-01")
    with pytest.raises(minebank.BadInputError):
        night(None, keep=0)
    assert "failed Cause: keep must be" in page_of(site)[1]


@pytest.mark.parametrize("how", ["written", "empty", "edited", "linked"])
def test_the_users_page_stays_and_fails_no_night(night, site, tmp_path, caplog, how):
    night(FIRST)
    page = site / "index.html"
    own = page.read_text()
    text = {"written": "mine", "empty": "", "edited": own.replace("live", "on"), "linked": own}[how]
    page.write_text(text)
    if how == "linked":
        page.symlink_to(page.rename(tmp_path / "elsewhere.html"))
    assert night(SECOND, keep=1).outcome == "published"
    assert (page.read_text(), (site / FIRST).exists()) == (text, False)
    assert caplog.text.count("index.html was not written by") == 1
    page.unlink()
    night(SECOND)
    assert page_of(site)[0] == "good"


@pytest.mark.thorough
def test_a_copy_of_a_games_page_works_on_a_phone(night, site, tmp_path):
    night(FIRST, 2), night(SECOND, 2, starter=1)
    assert night(SECOND, 2).as_json()["levels"][0]["starter"] == f"calm/{SECOND}/starter.json"
    minebank.roll_back(site, "calm")
    with opened(shutil.copytree(site, tmp_path / "copy") / "index.html", (390, 800)) as page:
        assert page.inner_text("h1").startswith("1 of 2 levels")
        assert page.locator("svg.chart").count() == 4
        assert not out_of_sight(page, "h1, h2, p, table, svg")
        assert ODD in page.inner_text("#level2 h2")
        page.click("#level2 nav a")
        assert page.inner_text("p") == "No charts"
