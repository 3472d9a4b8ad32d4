"""A release's front ends keep working, and its players keep their progress."""

import pytest

from .driving import holds, read_json, releases_with
from .web import INTERFACES, found_again


def recorded(part):
    return [
        pytest.param(release, name, value, id=f"{release.name} {name}")
        for release in releases_with(f"{part}.json")
        for name, value in read_json(release / f"{part}.json").items()
    ]


@pytest.mark.parametrize(("release", "name", "before"), recorded("interfaces"))
def test_an_interface_answers_as_it_did(release, name, before):
    now = INTERFACES[name]()
    assert [key for key in before if not holds(now[key], before[key])] == []


@pytest.mark.parametrize(("release", "visit", "before"), recorded("progress"))
def test_the_static_game_finds_what_was_stored(release, visit, before):
    assert holds(found_again(visit, before["stored"]), before["found"])
