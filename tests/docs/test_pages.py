"""What holds of every page: its links lead somewhere, and its commands are real."""

import re
import shlex

import click
import pytest
from manual import DOCS

import minebank
from minebank.cli import cli

ROOT = DOCS.parent
READMES = [ROOT / name / "README.md" for name in ("", "datasets", "reports", "tests/release")]
PAGES = {path: path.read_text("utf-8") for path in [*READMES, *sorted(DOCS.glob("*.md"))]}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", PAGES[page])


def anchors(page):
    """Return the anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Yield the file and the anchor of each link within the repository."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        yield ((page.parent / name).resolve() if name else page), anchor


@every_page
def test_each_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(DOCS.glob("*.md")) <= {target for target, _ in links(ROOT / "README.md")}


def test_each_command_takes_its_flags():
    scripts = re.findall(r"(?ms)^```(?:sh|console)\n(.*?)^```$", "".join(PAGES.values()))
    lines = re.findall(r"(?m)^(?:\$ )?minebank (.+)", "".join(scripts))
    assert len(lines) > 50
    for line in lines:
        name, *words = shlex.split(line, comments=True)
        with cli.get_command(click.Context(cli), name).make_context(name, words) as parsed:
            assert parsed.params and not parsed.args, line


def test_the_api_page_has_every_public_name():
    named = set(re.findall(r"\w+", PAGES[DOCS / "api.md"]))
    assert set(minebank.__all__) <= named
