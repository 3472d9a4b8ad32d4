"""A seed gives the boards that it gave in each release."""

import pytest

from .driving import RELEASES, read_json
from .seeds import CASES, DEFAULT_PACKS, PRINT, printed


def recorded():
    """Yield every release's cases. One that repeats an earlier release's can wait for CI."""
    earlier = {}
    for release in RELEASES:
        for case, boards in read_json(release / "seeds.json").items():
            can_wait = earlier.get(case) == boards or case in DEFAULT_PACKS
            marks = [pytest.mark.thorough] if can_wait else []
            yield pytest.param(release, case, boards, id=f"{release.name} {case}", marks=marks)
            earlier[case] = boards


@pytest.mark.parametrize(("release", "case", "boards"), list(recorded()))
def test_a_seed_gives_the_same_boards(release, case, boards):
    assert CASES[case]() == boards


@pytest.mark.parametrize("release", RELEASES[:1], ids=lambda release: release.name)
@pytest.mark.parametrize("flags", PRINT)
def test_a_kit_without_as_drawn_replaces_only_maps_that_were_alike(release, flags):
    before = set(read_json(release / "seeds.json")[f"print {flags}"])
    hazards = {one: set(one.split(", ")) for one in before}
    alike = {
        one
        for one, mines in hazards.items()
        if any(2 * len(mines & hazards[other]) > len(mines) for other in before - {one})
    }
    now = set(printed(flags))
    assert len(now) == len(before) and before - now <= alike
