"""What a campaign and a year of dailies cost, beside expert banks, and how that grows."""

from pathlib import Path

from measure import MINEBANK, Run, generate, print_table, run

CHAPTERS = [("9x9", "10-14", "2"), ("16x16", "40-48", "3"), ("30x16", "99-105", "4-5")]
YEAR = ["daily", "--from", "2031-01-01", "--days", 365]


def campaigns(folder: Path) -> None:
    def job(name: str, *words: object) -> Run:
        return run(MINEBANK, *words, "--seed", 2**50, "--out", folder / name)

    def plan(levels: int) -> Run:
        table = '[[chapter]]\nlevels = {}\nsize = "{}"\nmines = "{}"\ntier = "{}"\n'
        path = folder / f"{levels}.toml"
        path.write_text("".join(table.format(levels, *chapter) for chapter in CHAPTERS))
        return job(path.stem, "campaign", path)

    plan(1)  # fills the caches
    generate("easy", folder / "bank.parquet")
    bank = generate("expert", folder / "bank.parquet")
    jobs = {
        "an expert bank": bank,
        "the default campaign": job("campaign", "campaign"),
        "a year of dailies": job("daily", *YEAR),
        **{f"3 chapters, {3 * levels:,} levels": plan(levels) for levels in (1, 70, 700)},
    }
    print_table(
        "Campaigns and calendars",
        ["job", "CPU seconds", "in expert banks", "peak MB"],
        (
            [
                name,
                f"{one.cpu_seconds:.1f}",
                f"{one.cpu_seconds / bank.cpu_seconds:.1f}",
                f"{one.peak_mb:.0f}",
            ]
            for name, one in jobs.items()
        ),
    )
