"""What a reader sees of a report that compares two banks, on a phone."""

import hashlib

import pytest
from pages import opened, out_of_sight

import minebank


def compared(folder, **old_settings):
    """Report on one bank.parquet against another."""
    settings = {"size": (9, 8), "mines": 12, "per_start": 5, "seed": 1}
    for name, options in {"new": settings, "old": settings | {"seed": 2} | old_settings}.items():
        minebank.generate("easy", out=folder / name / "bank.parquet", **options).close()
    return minebank.report(
        folder / "new/bank.parquet", against=folder / "old/bank.parquet", out=folder
    )


@pytest.fixture(scope="module", params=[(390, 720), (844, 390)], ids=str)
def page(request, tmp_path_factory):
    with opened(compared(tmp_path_factory.mktemp("page"), per_start=4).page, request.param) as page:
        yield page


def test_changed_settings_are_not_put_down_to_chance(page):
    assert "(per_start) differ" in page.inner_text("header")
    assert "chance" not in page.inner_text("header").lower() + page.inner_text(".changes")


def test_two_banks_with_one_name_are_told_apart(page):
    assert "bank.parquet (seed 1, SHA-256 " in page.inner_text("header b")
    assert "the old bank.parquet (seed 2, SHA-256 " in page.inner_text("#changes h2")


def test_no_verdict_is_clipped(page):
    assert out_of_sight(page, ".changes td, .changes th, .checks td, svg.chart, pre") == []
    assert page.evaluate("document.documentElement.scrollWidth == innerWidth")


def test_the_top_links_to_the_remake_command(page):
    page.locator("header").get_by_role("link", name="Make this bank again").tap()
    assert 0 <= page.locator("#remake pre").bounding_box()["y"] < page.viewport_size["height"]
    assert page.inner_text("#remake pre").startswith("minebank generate ")


def test_figures_have_their_units(page):
    assert all(unit in page.inner_text(".facts") for unit in ("clicks", "seconds", "points"))
    for row in page.locator(".changes tbody tr").all_inner_texts():
        assert "%" in row or "(" in row
    assert "3BV, in clicks" in page.get_by_label("Chart: 3BV").text_content()


def test_the_3bv_chart_has_gridlines_both_ways(page):
    for way in ("across", "up"):
        assert page.get_by_label("Chart: 3BV").locator(f".grid.{way}").count() >= 3


def test_each_word_of_difficulty_is_explained_under_its_chart(page):
    captions = page.locator("#part1 figcaption").all_inner_texts()
    words = ["tier is", "A pattern is", "A stall is", "Par is", "The rating orders"]
    assert all(word in caption for word, caption in zip(words, captions, strict=True))


def test_chance_is_named_only_for_the_same_settings_and_a_label_has_the_files_hash(tmp_path):
    text = compared(tmp_path).page.read_text()
    assert "Chance could" in text
    assert hashlib.sha256((tmp_path / "old/bank.parquet").read_bytes()).hexdigest()[:8] in text
