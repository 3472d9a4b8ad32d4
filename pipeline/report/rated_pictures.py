"""The pictures of how hard some rated boards are, each with its words explained."""

from collections.abc import Callable, Mapping

from minebank.engine.difficulty.patterns import OFFERED
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.pages import charts, words
from minebank.pipeline.pages.charts import TIER_COLOURS, Picture, Spread
from minebank.pipeline.report.rating import pattern_counts, rated_figures, tier_counts


def rated_pictures(rows: Rows, others: Mapping[str, Rows]) -> list[Picture]:
    """Draw tiers, patterns, stalls, par and rating. `others` may hold FRESH or OLD boards."""
    others = {name: boards for name, boards in others.items() if len(boards)}
    figures = rated_figures(rows)

    def shares(count: Callable[[Rows], dict[str, int]]) -> dict[str, list[float]]:
        return {
            name: [n / len(each) for n in count(each).values()] for name, each in others.items()
        }

    def histogram(title: str, key: str, meaning: str, unit: str) -> Picture:
        spread, lines = figures[key], {name: Spread(each[key]) for name, each in others.items()}
        label = title.lower() + (" in a board" if unit == key else f", in {unit}")
        chart = charts.histogram(Spread(rows[key]), label, lines, [spread["percentiles"]["50"]])
        least, most = (f"{round(spread[end], 1):,}" for end in ("min", "max"))
        found = (
            f"Mean {spread['mean']:,.1f} {unit}, from {least} to {most}. Dashes mark the median."
        )
        return Picture(title, f"{meaning} {found}", chart)

    tiers = {f"tier {tier}": count for tier, count in figures["tiers"].items()}
    colours = [TIER_COLOURS[pattern.tier] for pattern in OFFERED]
    return [
        Picture(
            "Tiers",
            words.TIERS,
            charts.bars(tiers, len(rows), [*TIER_COLOURS.values()], others=shares(tier_counts)),
        ),
        Picture(
            "Patterns",
            f"Boards that offer each pattern at least once, in its tier's colour. {words.PATTERNS}",
            charts.bars(figures["patterns"], len(rows), colours, others=shares(pattern_counts)),
        ),
        histogram("Stalls", "stalls", words.STALLS, "stalls"),
        histogram("Par", "par_seconds", words.PAR, "seconds"),
        histogram("Rating", "rating", words.RATING, "points"),
    ]
