"""The manual's links lead somewhere, and its table of settings is whole."""

import re
from pathlib import Path

import pytest

from earlylook_app.kit.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and anchor of each relative link or picture."""
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {file for file, _ in links(PAGES[0])}
    assert {page.resolve() for page in PAGES[1:]} - listed == set()


def test_the_table_of_settings_has_every_setting_and_no_other():
    variable = re.compile(r"EARLYLOOK_\w+")
    table = prose(ROOT / "docs/install.md").partition("## Settings")[2]
    listed = set(variable.findall(" ".join(re.findall(r"^\|[^|]+", table, re.MULTILINE))))

    read = {f"EARLYLOOK_{name.upper()}" for name in Settings.model_fields}
    for file in [ROOT / "docker-compose.yml", *(ROOT / "app").rglob("*.py")]:
        read |= {name for name in variable.findall(file.read_text()) if not name.endswith("_")}
    assert listed == read
