import re

import numpy as np
import pytest

from minebank.engine.board import Logic, Technique
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.errors import BadInputError
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.flags import settings_flags
from minebank.pipeline.settings.loading import load_settings, parse_table
from minebank.pipeline.settings.parse import parse_pattern, parse_rating
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences

SINGLE, PAIR, SEARCH, COUNT, _ = Technique


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"logic": "simple", "tier": 4}, "no board has tier='4'; use logic='pair'"),
        ({"logic": "simple", "stalls": "1-3"}, "no board has stalls='1-3'"),
        ({"logic": "pair", "tier": 5}, "use logic='both'"),
        ({"logic": "pair", "tier": 4, "teaches": "three"}, "no board has teaches='three'"),
        ({"logic": "both", "teaches": "count"}, "use logic='count'"),
        ({"tier": 1, "stalls": 3}, "both tier='1' and stalls='3'"),
        ({"tier": "2-5", "stalls": 0}, "are of tier 1"),
        ({"tier": 2, "teaches": "hole"}, "are of tier 3"),
        ({"tier": "1-3", "needs": "search"}, "are of tier 4-5"),
        ({"needs": "pair", "teaches": "single"}, "both needs='pair' and teaches='single'"),
        ({"tier": 6}, "tier must be from 1 to 5"),
        ({"tier": "4-2"}, "write 2-4"),
        ({"stalls": "500-600"}, "cannot have more than 476"),
        ({"rating": "9.5-3"}, "write 3-9.5"),
        ({"rating": "3.001-3.002"}, "two decimals"),
        ({"rating": 0}, "above 0"),
        *(({"rating": bad}, "LOW-HIGH") for bad in ("nan", "1-inf", "-3", "", True, [1, 2, 3])),
        ({"teaches": "hoel"}, "did you mean hole?"),
        ({"teaches": "1-2-2"}, "did you mean 1-2-2-1?"),
        ({"rated": "yes"}, "true or false"),
    ],
)
def test_what_no_board_can_be_is_refused(options, message):
    with pytest.raises(BadInputError, match=re.escape(message)):
        load_settings(**options)


@pytest.mark.parametrize(
    ("options", "techniques"),
    [
        ({"tier": 1}, (SINGLE, SINGLE)),
        ({"tier": "1-3"}, (SINGLE, PAIR)),
        ({"tier": 4, "logic": "count"}, (PAIR, SEARCH)),
        ({"tier": 5}, (SEARCH, SEARCH)),
        ({"stalls": "1-9"}, (PAIR, SEARCH)),
        ({"teaches": "triangle"}, (PAIR, SEARCH)),
        ({"teaches": "count"}, (COUNT, COUNT)),
        ({"rating": "1-9"}, (SINGLE, SEARCH)),
    ],
)
def test_filters_narrow_the_techniques(options, techniques):
    assert load_settings(**options).techniques == techniques


def test_teaching_count_raises_the_logic():
    assert load_settings(teaches="count").logic == Logic.COUNT


@pytest.mark.parametrize("text", ["1-2-1", "121", " 1–2–1 ", 121])
def test_a_pattern_is_read_as_players_write_it(text):
    assert parse_pattern(text) is Pattern.ONE_TWO_ONE


@pytest.mark.parametrize("text", ["0.07-0.29", "0.57-0.58", "1.005-1.115", "0.00001-2"])
def test_ratings_and_their_hundredths_pass_alike(text):
    hundredths, rating = np.arange(300), parse_rating(text)
    kept = Filters(rating=rating).matches({"bbbv": hundredths, "rating": hundredths / 100})
    assert tuple(hundredths[kept][[0, -1]]) == rating.hundredths
    assert str(rating) == text


def test_settings_come_back_from_their_table():
    settings = load_settings(tier="1-2", stalls=0, rating=(1, 62.5), teaches="single")
    fields = parse_table(settings.as_table())
    assert Filters(**{k: fields[k] for k in ("tier", "stalls", "rating", "teaches")}) == (
        settings.filters
    )


def test_a_filter_on_a_rated_fact_makes_the_settings_rated():
    assert load_settings(teaches="single").rated
    assert not load_settings(bbbv="100-200", needs="pair").rated
    assert settings_flags(load_settings(rated=True))[-1] == "--rated"


@pytest.mark.parametrize("options", [{"stalls": "0-3"}, {"rating": "1-50"}, {"tier": "1-4"}])
def test_a_game_with_a_filter_is_a_level_of_its_own(options):
    menu = make_menu(Preferences(), "expert", **options)
    assert menu.level_for(menu.preferences).filters == Filters.parse(**options)
