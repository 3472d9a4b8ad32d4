"""A seed gives the boards that it gave in each release."""

import pytest

from .driving import RELEASES, read_json
from .seeds import CASES

RECORDED = [
    pytest.param(release, case, boards, id=f"{release.name} {case}")
    for release in RELEASES
    for case, boards in read_json(release / "seeds.json").items()
]


@pytest.mark.parametrize(("release", "case", "boards"), RECORDED)
def test_a_seed_gives_the_same_boards(release, case, boards):
    assert CASES[case]() == boards
