"""The short cut for minebank's own JSON never reads a file otherwise than the full reader."""

import json
import random

import pytest

import minebank
from minebank.engine.errors import BadInputError
from minebank.formats.reading import read_data
from minebank.formats.tables import json_reading


def reading(text):
    try:
        found = list(read_data(text.encode(), "file"))
    except BadInputError as error:
        return str(error)
    left_out = ("width", "height", "start", "mines")
    return [
        (one.board, one.origin, {k: v for k, v in one.fields.items() if k not in left_out})
        for one in found
    ]


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.parametrize("options", [{}, {"tier": 2}])
def test_a_changed_file_reads_the_same_both_ways(separators, options, monkeypatch):
    rng = random.Random(1)
    boards = [minebank.deal((1, 2), "easy", seed=n, **options).board.as_json() for n in range(2)]
    text = "[\n" + ",\n".join(json.dumps(one, separators=separators) for one in boards) + "\n]\n"
    slips = ["", *'0159-., []{}":ex٣', "true", ',"wrap":true', ',"mines":[]', "[1,1],", "],[1,2"]
    texts = [text]
    for _ in range(1500):
        at = rng.randrange(len(text))
        texts.append(text[:at] + rng.choice(slips) + text[at + rng.randrange(2) :])
    assert not any("mines" in one.fields for one in read_data(text.encode(), "file"))
    short = list(map(reading, texts))
    monkeypatch.setattr(json_reading, "usual_boards", lambda *_: ({}, 0))
    for changed, found in zip(texts, short, strict=True):
        assert found == reading(changed), changed


def test_a_long_file_of_many_sizes_and_spellings_reads_the_same_both_ways(monkeypatch):
    rng, lines = random.Random(2), []
    for number in range(600):
        width, height = rng.choice([(8, 8), (30, 16), (64, 64), (3, 64)])
        width += 10 * (number == 250)  # too wide for the short cut
        squares = [(x, y) for y in range(height) for x in range(width)]
        start, *mines = rng.sample(squares, rng.randrange(1 if number % 97 == 0 else 2, 60))
        fields = {"width": width, "height": height, "start": start, "mines": mines, "bbbv": number}
        lines.append(json.dumps(fields, separators=rng.choice([(",", ":"), (", ", ": ")])))
    lines[430] = lines[430].replace("]]", " ]]")
    short = reading(text := "\n".join(lines))
    by_short_cut = sum("mines" not in one.fields for one in read_data(text.encode(), "file"))
    assert len(short) == 600 > by_short_cut > 300
    monkeypatch.setattr(json_reading, "usual_boards", lambda *_: ({}, 0))
    assert short == reading(text)
