"""What holds for every page in the contents, in a real browser."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from scripts import pdf
from scripts.browser import ROOT, SITE, pages

each_page = pytest.mark.parametrize("name", [*pages(), "search"])
UNFOLD = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"


def serious_findings(page):
    page.add_script_tag(path=ROOT / "theme/node_modules/axe-core/axe.min.js")
    # A formula is hundreds of nodes, in the colours of its paragraph and of the figures.
    run = (
        "axe.run({ exclude: '.katex' }, { resultTypes: ['violations'] }).then((r) => r.violations)"
    )
    findings = page.evaluate(run)
    return [
        (finding["id"], node["html"][:120])
        for finding in findings
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"][:3]
    ]


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@each_page
def test_links_lead_somewhere(name):
    path = SITE / f"{name}.html"
    links = [urlsplit(link["href"]) for link in parsed(path).select("a[href]")]
    inside = [link for link in links if not link.scheme]
    assert inside
    for link in inside:
        target = (path.parent / unquote(link.path)).resolve() if link.path else path
        assert target.is_file(), link.geturl()
        assert not link.fragment or parsed(target).find(id=unquote(link.fragment)), link.geturl()


CUT_OFF = """[document.documentElement, ...document.querySelectorAll("main *")]
  .filter((node) => node.scrollWidth > node.clientWidth + 1 && node.clientWidth > 1)
  .filter((node) => !node.parentElement || getComputedStyle(node).overflowX !== "visible")
  .filter((node) => node.checkVisibility() && !node.closest("svg, .katex"))
  .map((node) => `${node.className} ${node.scrollWidth}: ${node.textContent.slice(0, 60)}`)"""


@each_page
@pytest.mark.parametrize(("scheme", "width"), [("dark", 320), ("light", 1280)])
def test_page_is_accessible_and_nothing_is_cut_off(visit, name, scheme, width):
    page = visit(name, width, color_scheme=scheme)
    assert page.locator("html").get_attribute("data-theme") == scheme
    page.evaluate(UNFOLD)
    assert serious_findings(page) == []
    assert page.evaluate(CUT_OFF) == []
    pictures = "article .cell_output :is(img, svg):not([role=img] *, .copybtn *)"
    assert page.locator(pictures).count() == 0
    for figure in page.locator("article [role=img]:not(svg)").all():
        assert len(figure.get_attribute("aria-label").split()) >= 15


@each_page
def test_no_markup_shows(name):
    article = BeautifulSoup(str(parsed(SITE / f"{name}.html").find("main")), "html.parser")
    for node in article.select("pre, code, script, textarea"):
        node.decompose()
    assert (
        re.findall(r"\\[a-zA-Z(\[]+|\$[^$\s][^$]*\$|\{\w+(?::\w+)?\}`|:::", article.get_text())
        == []
    )


def test_the_contents_menu_opens_on_a_phone(visit):
    page = visit("index", 375, has_touch=True)
    link = page.get_by_role("link", name="The big picture").first
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Contents of the book").tap()
    link.tap()
    expect(page.locator("article h1")).to_contain_text("The big picture")


def test_the_printed_book_has_contents_page_numbers_and_everything_unfolded(browser, site):
    names = ["steins-paradox", "big-picture"]
    parts = [pdf.print_page(browser, f"{site}chapters/{name}.html") for name in names]
    contents, *rest = (" ".join(p.extract_text().split()) for p in pdf.bind(browser, parts).pages)
    start = len(parts[0][1].pages) + 1
    assert contents.endswith(f"3. The big picture {start}")
    assert rest[start - 1].startswith("3. The big picture")
    assert [int(text.split()[-1]) for text in rest] == list(range(1, len(rest) + 1))
    for wanted in [
        *("(3.3)", "45 of 45", "Drop the subscript", "Exercise: Shrink one player"),
        *("Clemente went on hitting", "0.0213", "Each player bats 45 times", "is its risk"),
    ]:
        assert wanted in " ".join(rest)
