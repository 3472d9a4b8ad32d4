"""Filling a page's template, and writing the page with its numbers."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from minebank.pipeline import number_text
from minebank.pipeline.version import VERSION


def fill(template: str, **values: Any) -> str:
    """Fill a template, named from the pipeline's folder. Every value is escaped."""
    environment = Environment(
        loader=PackageLoader("minebank.pipeline", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "commas": "{:,}".format,
        "counted": number_text.counted,
        "figure": number_text.figure,
        "level_list": number_text.level_list,
        "percent": number_text.percent,
        "duration": number_text.duration,
        "sentence": lambda words: words[:1].upper() + words[1:],
    }
    shared = {"amount": number_text.amount, "methods": number_text.METHODS, "this_version": VERSION}
    return environment.get_template(template).render(shared | values)


def publish(page_path: Path, page: str, numbers_path: Path, numbers: dict[str, Any]) -> None:
    """Write both files, in a folder that is still aside."""
    page_path.write_bytes(page.encode(errors="replace"))  # a file's name need not be valid Unicode
    numbers_path.write_bytes(json.dumps(numbers, allow_nan=False).encode() + b"\n")
