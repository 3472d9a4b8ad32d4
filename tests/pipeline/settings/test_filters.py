import re
from functools import partial
from itertools import product

import numpy as np
import pytest
from node import PACKAGE, in_node

import minebank
from minebank.engine.board import Logic, Technique
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.errors import BadInputError
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.settings.filters import FILTERS, Filters
from minebank.pipeline.settings.flags import settings_flags
from minebank.pipeline.settings.keywords import FilterOptions
from minebank.pipeline.settings.loading import load_settings, parse_table
from minebank.pipeline.settings.parse import parse_pattern
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences

SINGLE, PAIR, SEARCH, COUNT, _ = Technique
EXAMPLES = {
    "bbbv": [100, 150],
    "needs": ["pair", "search"],
    "tier": [2, 3],
    "stalls": [1, 5],
    "rating": [40.5, 70],
    "teaches": "single",
    "opened": [0, 30.5],
    "par": [60, 65],
}


def test_both_languages_give_each_filter_a_type():
    assert list(FilterOptions.__annotations__) == list(FILTERS) == [*EXAMPLES, "like"]
    types = (PACKAGE / "index.d.ts").read_text()
    settings = re.search(r"interface Settings {(.*?)\n}", types, re.S)[1]
    others = {"size", "grid", "wrap", "shape", "mines", "logic", "method", "rated"}
    assert set(re.findall(r"(\w+)\?:", settings)) - others == set(FILTERS)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_filter_reaches_the_engine(name):
    asked = {name: EXAMPLES[name]}
    settings = load_settings(**asked)
    assert settings.filters.as_options() == asked
    assert recipe_for(settings, 1) != recipe_for(load_settings(rated=settings.rated), 1)


def test_each_filter_reaches_the_webassembly_module():
    plain, *filtered = in_node(
        """
        const { recipeOf } = await import(data.script);
        const expert = minebank.levels.expert;
        return data.asked.map((filter) => recipeOf({ ...expert, ...filter }, true).numbers);
        """,
        {
            "script": (PACKAGE / "settings.js").as_uri(),
            "asked": [{}, *({name: EXAMPLES[name]} for name in EXAMPLES)],
        },
    )
    assert plain not in filtered


def test_an_unknown_keyword_is_a_type_error(tmp_path):
    out = tmp_path / "bank.parquet"
    with minebank.open_bank() as bank:
        calls = [
            bank.pick,
            bank.boards,
            partial(minebank.deal, (0, 0)),
            partial(minebank.generate, out=out),
            partial(minebank.export, bank, out=out),
        ]
        for call, name in product(calls, ["teir", "3bv"]):
            with pytest.raises(TypeError, match=name):
                call(**{name: None})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"logic": "simple", "tier": 4}, "tier='4'.*logic='pair'"),
        ({"logic": "simple", "stalls": "1-3"}, "stalls='1-3'"),
        ({"logic": "pair", "tier": 5}, "use logic='both'"),
        ({"logic": "pair", "tier": 4, "teaches": "three"}, "teaches='three'"),
        ({"logic": "both", "teaches": "count"}, "use logic='count'"),
        ({"tier": 1, "stalls": 3}, "both tier='1' and stalls='3'"),
        ({"tier": "2-5", "stalls": 0}, "are of tier 1"),
        ({"tier": 2, "teaches": "hole"}, "are of tier 3"),
        ({"tier": "1-3", "needs": "search"}, "are of tier 4-5"),
        ({"needs": "pair", "teaches": "single"}, "both needs='pair' and teaches='single'"),
        ({"tier": 6}, "tier.* 1 to 5"),
        ({"tier": "4-2"}, "write 2-4"),
        ({"stalls": "500-600"}, "stalls.* 476"),
        ({"rating": "9.5-3"}, "write 3-9.5"),
        ({"rating": "3.001-3.002"}, "two decimals"),
        ({"rating": 0}, "above 0"),
        ({"par": "3.001-3.002"}, "two decimals"),
        ({"size": "8x8", "mines": 10, "par": "60-65"}, "lower par.*larger size"),
        ({"opened": "50-101"}, "0 to 100"),
        ({"size": "9x9", "mines": 10, "opened": 20}, "opened='19.7-21.1'"),
        ({"size": "9x9", "mines": 10, "opened": "0-8"}, r"12\.7%.*wider opened.*start='0,0'"),
        *(({"rating": bad}, "LOW-HIGH") for bad in ("nan", "1-inf", "-3", "", True, [1, 2, 3])),
        ({"teaches": "hoel"}, "did you mean hole"),
        ({"teaches": "1-2-2"}, "did you mean 1-2-2-1"),
        ({"rated": "yes"}, "true or false"),
    ],
)
def test_what_no_board_can_be_is_refused(options, message):
    with pytest.raises(BadInputError, match=message):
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


def test_opened_may_have_its_percent_sign():
    assert load_settings(opened="10%-30%") == load_settings(opened=(10, 30))


def test_teaching_count_raises_the_logic():
    assert load_settings(teaches="count").logic == Logic.COUNT


@pytest.mark.parametrize("text", ["1-2-1", "121", " 1–2–1 ", 121])
def test_a_pattern_is_read_as_players_write_it(text):
    assert parse_pattern(text) is Pattern.ONE_TWO_ONE


@pytest.mark.parametrize("text", ["0.07-0.29", "0.57-0.58", "1.005-1.115", "0.00001-2"])
def test_ratings_and_their_hundredths_pass_alike(text):
    hundredths, rating = np.arange(300), FILTERS["rating"].parse(text)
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
