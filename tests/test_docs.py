"""The manual's links lead somewhere, and it names every category and setting."""

import re
from pathlib import Path

import pytest

from rationales import CATEGORIES

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)', page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_every_category_is_listed():
    listed = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs" / "law.md").read_text("utf-8"))
    assert sorted(listed) == sorted(CATEGORIES)


def test_every_setting_is_listed():
    def settings(paths):
        return {
            name
            for path in paths
            for name in re.findall(r"CLAUDETTE_[A-Z_]*[A-Z]\b", path.read_text("utf-8"))
        }

    source = [
        path for package in ("claudette", "memnet", "rationales") for path in ROOT.glob(f"{package}/**/*.py")
    ]
    assert settings(ROOT.glob("docs/*.md")) >= settings(source)
