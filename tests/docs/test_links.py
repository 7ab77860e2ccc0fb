"""Every link within the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MANUAL = sorted(ROOT.glob("docs/*/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "results/README.md", ROOT / "docs/index.md", *MANUAL]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_of_a_page(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8"))
    assert links
    for link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_index_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.+?\]\((\w.+?)\)", (ROOT / "docs/index.md").read_text("utf-8"))
    assert sorted(ROOT / "docs" / page for page in listed) == MANUAL
