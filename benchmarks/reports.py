"""What a report and a tuning sweep cost, beside the jobs that they are about."""

from pathlib import Path

from measure import MINEBANK, generate, print_table, run

SWEEP = ["--size", "30x16", "--mines", "80-120:10", "--logic", "simple,both", "--seed", "1"]


def reports(folder: Path) -> None:
    commands = [["verify", "builtin"], ["report", "builtin", "--out", folder], ["tune", *SWEEP]]
    for command in commands:
        run(MINEBANK, *command)  # fills the caches
    verify, report, tune = (run(MINEBANK, *command, "--json") for command in commands)
    bank = generate("expert", folder / "bank.parquet")
    print_table(
        "Reports and tuning",
        ["job", "seconds", "ratio"],
        (
            [name, f"{ours.seconds:.1f}", f"{ours.seconds / other.seconds:.1f} times {what}"]
            for name, ours, other, what in [
                ("report on the expert bank", report, verify, "verify"),
                ("tune, 10 settings at 30x16", tune, bank, "an expert bank"),
            ]
        ),
    )
    projections = []
    for row in tune.json["rows"]:
        if row["seconds"] and row["seconds"] < 20:
            flags = f"--mines {row['mines']} --logic {row['logic']}"
            real = generate(flags, folder / "bank.parquet").seconds
            projections.append([f"`{flags}`", f"{row['seconds']:.1f}", f"{real:.1f}"])
    print_table("That sweep's projections", ["setting", "projected, s", "real, s"], projections)
