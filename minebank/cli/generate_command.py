"""minebank generate"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minebank.cli import ANSWER_IS_NO
from minebank.cli.exchange import bank_out
from minebank.cli.options import given, json_option, settings_from, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.cli.report_command import for_people as report_for_people
from minebank.engine.errors import BadInputError
from minebank.formats.reading import bank_path
from minebank.pipeline.files import check_writable
from minebank.pipeline.report import PAGE, default_folder, write_report
from minebank.pipeline.settings.model import Method, Settings, default_path

if TYPE_CHECKING:
    from minebank.pipeline.bank.metadata import Metadata


@click.command("generate", short_help="Write a bank of boards that need no guess.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@settings_options()
@click.option(
    "--out",
    "target",
    metavar="FILE",
    help="The bank to write; datasets/<name>-<seed>.parquet by default.",
)
@click.option("--remake", metavar="BANK", help="Make this bank's rows again, from its metadata.")
@click.option(
    "--report", is_flag=True, help="Also check the bank, and write its report in reports/."
)
@json_option
def command(
    source: str | None,
    target: str | None,
    remake: str | None,
    report: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a bank of boards that need no guess.

    The presets are easy, normal, expert (the default) and evil. Flags override a preset or file.
    """
    began = time.monotonic()
    settings = settings_from(source, flags)
    original = _original(remake, source, flags) if remake else None
    out = None if target is None else bank_out(target, [source] if source else [])
    check_writable(out or default_path(settings))
    if report:
        check_writable(default_folder(out or default_path(settings)) / PAGE)

    from minebank.pipeline.generation import generate

    with progress_bar() as progress:
        if original:
            out = out or default_path(original.settings or settings)
            metadata = generate.remake(
                original, out, progress, settings.workers, settings.scheduler
            )
        else:
            metadata = generate.generate(settings, out, progress)
    assert metadata.settings
    summary = _summary(metadata, metadata.settings, out, time.monotonic() - began)
    if not as_json:
        click.echo(_for_people(metadata, metadata.settings, summary))
    if report:
        summary |= _report(Path(summary["file"]), settings.workers, quiet=as_json)
    if as_json:
        echo_json(summary)
    if report and not summary["ok"]:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _report(bank: Path, workers: int | None, quiet: bool) -> dict[str, Any]:
    folder = default_folder(bank)
    with progress_bar() as progress:
        report = write_report(bank, folder, workers=workers, progress=progress)
    if not quiet:
        click.echo(f"\n{report_for_people(report, folder)}")
    return {"ok": report["ok"], "report": str(folder / PAGE)}


def _original(bank: str, source: str | None, flags: dict[str, Any]) -> "Metadata":
    from minebank.pipeline.bank.file import BankFile

    if source or given(flags).keys() - {"workers", "scheduler"}:
        raise BadInputError("--remake takes its settings from the bank; leave the others out")
    with BankFile(bank_path(bank)) as file:
        return file.metadata


def _summary(
    metadata: "Metadata", settings: Settings, out: Path | None, seconds: float
) -> dict[str, Any]:
    counts = [start.count for start in metadata.starts]
    return {
        "file": str(out or default_path(settings)),
        "boards": metadata.boards,
        "candidates": metadata.candidates,
        "acceptance": metadata.boards / metadata.candidates,
        "starts": len(counts),
        "short_starts": sum(count < settings.per_start.high for count in counts),
        "cut_short": metadata.cut_short,
        "seed": settings.seed,
        "method": metadata.method,
        "proposals": metadata.proposals,
        "seconds": round(seconds, 3),
    }


def _for_people(metadata: "Metadata", settings: Settings, summary: dict[str, Any]) -> str:
    fewest, most = (pick(start.count for start in metadata.starts) for pick in (min, max))
    each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    starts = f"{each} for each of {summary['starts']:,} starts"
    if summary["starts"] == 1:
        starts = "all from {},{}".format(*metadata.starts[0].square)
    walked = metadata.method == Method.WALK
    lines = {
        "Settings": f"{settings.size_text}, {settings.mines} mines, logic {settings.logic}",
        "Boards": f"{metadata.boards:,} ({starts})",
        "Method": f"walk, approximately uniform ({metadata.proposals:,} proposals a board)"
        if walked
        else "uniform, exact",
        "Acceptance": f"{100 * summary['acceptance']:.3g}% of {metadata.candidates:,} "
        + ("chains" if walked else "candidates"),
        "Time": f"{summary['seconds']:.1f} s",
        "Seed": summary["seed"],
        "File": summary["file"],
    }
    if summary["short_starts"]:
        lines["Note"] = (
            f"the {'time' if metadata.cut_short else 'budget'} ran out with "
            f"{summary['short_starts']:,} starts below {settings.per_start.high:,} boards; "
            f"each has at least {settings.per_start.low:,}"
        )
    return "\n".join(f"{name:12}{text}" for name, text in lines.items())
