"""A text that a release read rightly is still read, and as the same boards or position."""

import json

import pytest

import minebank

from .driving import releases_with
from .texts import reading_of


@pytest.mark.parametrize("release", releases_with("texts.jsonl"), ids=lambda each: each.name)
def test_each_text_is_read_as_it_was(release):
    changed = []
    for line in (release / "texts.jsonl").read_text().splitlines():
        kind, text, before = json.loads(line)
        try:
            now = reading_of(kind, text)
        except minebank.BadInputError as error:
            now = error
        changed += [(text, now)] * (now != before)
    assert changed == []
