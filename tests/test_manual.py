import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from docs import make_reference
from docs.make_reference import catalogue
from docs.make_reference.declarations import SECTIONS
from docs.make_reference.markdown import prose
from sim.analysis.metrics import MEANINGS
from sim.files.rule_files import read_rule_file, shipped_rules
from sim.model.house import Number, declared
from sim.model.settings import FILES, Points, Rules, Season
from sim.model.tables import TABLES
from tests.places import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("columns", ["40", "200"])
def test_the_reference_is_what_the_code_gives(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    made = set(make_reference.FOLDER.glob("*.md")) - {catalogue.PAGE}
    stored = {file.name: file.read_text("utf-8") for file in made}
    assert stored == make_reference.pages(), "run `make reference`"


def test_the_catalogue_has_every_shipped_rule_as_it_is():
    page = catalogue.PAGE.read_text("utf-8")
    assert re.findall(r"(?m)^## (.*)\.py$", page) == shipped_rules(), "run `make catalogue`"
    for file in (read_rule_file(Path(name), trusted=False) for name in shipped_rules()):
        assert all(prose(paragraph) in page for paragraph in file.about.split("\n\n")), file.name
        assert all(f"`house.{name}` is {number.default}" in page for _, name, number in declared([file], Number))


def test_every_setting_says_what_it_does_and_names_a_rule_that_exists():
    rulebook = (PROJECT / "docs/rules.md").read_text("utf-8")
    rules = set(re.findall(r"^(?:\*\*|## )(\d+(?:\.\d+)?)", rulebook, re.M))
    for _, section in SECTIONS.values():
        for name, field in section.model_fields.items():
            if field.default_factory:
                continue
            assert field.description, name
            cited = re.findall(r"\d+(?:\.\d+)?", " ".join(re.findall(r"\(rules? .*?\)", field.description)))
            assert set(cited) <= rules, name
            assert cited or section not in (Rules, Season, Points) or name in FILES, name


def test_every_table_and_column_has_a_meaning():
    assert [name for name, table in TABLES.items() if not table.meaning] == []
    assert [column.name for table in TABLES.values() for column in table.columns if not column.meaning] == []


def test_no_meaning_is_left_over_from_a_metric_that_is_gone():
    page = (make_reference.FOLDER / "metrics.md").read_text("utf-8")
    assert set(MEANINGS) <= set(re.findall(r"^\| `(\w+)", page, re.M))


def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    tokens = parsed(page)
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    inline = [child for token in parsed(page) for child in token.children or []]
    return [unquote(target) for child in inline if (target := child.attrGet("href") or child.attrGet("src"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(PROJECT).as_posix())
def test_links_and_their_anchors_hold(page):
    for link in links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {PROJECT / link for link in links(PAGES[0])}
