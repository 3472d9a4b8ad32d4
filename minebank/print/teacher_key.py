"""teacher-key.pdf: every map's answer, small, on one page if they can be read there."""

from collections.abc import Sequence

from minebank.pipeline.number_text import counted
from minebank.print.document import TITLE, Flowable, Part, banner, batches, render, tiled
from minebank.print.host_key import Key
from minebank.print.tiles import Tiling

_FOOTER = "For the teacher only. Keep this page out of the players' sight."


def teacher_key_pdf(keys: Sequence[Key], tiling: Tiling) -> bytes:
    pages = (Part(tiling.page, _story(some, tiling)) for some in batches(keys, tiling.per_page))
    return render(f"{TITLE}: teacher's key", _FOOTER, pages)


def _story(keys: Sequence[Key], tiling: Tiling) -> list[Flowable]:
    legend = (
        "A dot is a hazard, and the start is ringed. Tiers run from 1 (one clue at a time) to 5."
    )
    tiles = [(f"{key.sheet.number}: {key.sheet.code}", key.level, key.answer) for key in keys]
    top = banner(tiling.page, "Teacher's key", counted(len(keys), "map"), legend)
    return [top, tiled(tiling, tiles)]
