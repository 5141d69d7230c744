"""What holds for every page in the contents, in a real browser."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from scripts import pdf
from scripts.browser import ROOT, SITE, pages

each_page = pytest.mark.parametrize("name", [*pages(), "search"])
UNFOLD = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"


def serious_findings(page):
    page.add_script_tag(path=ROOT / "theme/node_modules/axe-core/axe.min.js")
    findings = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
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


@each_page
@pytest.mark.parametrize(
    ("scheme", "width"), [("light", 375), ("dark", 375), ("light", 1280), ("dark", 1280)]
)
def test_page_is_accessible_and_fits_the_screen(visit, name, scheme, width):
    page = visit(name, width, color_scheme=scheme)
    assert page.locator("html").get_attribute("data-theme") == scheme
    page.evaluate(UNFOLD)
    assert serious_findings(page) == []
    sideways = """[document.documentElement, document.querySelector(".bd-article-container")]
        .map((node) => node.scrollWidth - node.clientWidth)"""
    assert page.evaluate(sideways) == [0, 0]


@each_page
def test_no_markup_shows(name):
    article = BeautifulSoup(str(parsed(SITE / f"{name}.html").find("main")), "html.parser")
    for node in article.select("pre, code, script, textarea"):
        node.decompose()
    assert (
        re.findall(r"\\[a-zA-Z(\[]+|\$[^$\s][^$]*\$|\{\w+(?::\w+)?\}`|:::", article.get_text())
        == []
    )


@pytest.mark.parametrize("name", pages())
def test_every_figure_says_what_it_shows(visit, name):
    page = visit(name)
    pictures = "article .cell_output :is(img, svg):not([role=img] *, .copybtn *)"
    assert page.locator(pictures).count() == 0
    for figure in page.locator("article [role=img]:not(svg)").all():
        assert len(figure.get_attribute("aria-label").split()) >= 15


def test_the_contents_menu_opens_on_a_phone(visit):
    page = visit("index", 375, has_touch=True)
    link = page.get_by_role("link", name="The big picture").first
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Contents of the book").tap()
    link.tap()
    expect(page.locator("article h1")).to_contain_text("The big picture")


def test_search_finds_a_chapter(visit):
    page = visit("search")
    page.locator("main input[name=q]").fill("toxoplasmosis")
    page.keyboard.press("Enter")
    expect(page.locator("main #search-results")).to_contain_text("Unequal variances")


def test_a_printed_chapter_has_its_maths_figures_and_derivations(browser, site, tmp_path):
    _, content = pdf.print_page(browser, f"{site}chapters/big-picture.html")
    (tmp_path / "out.pdf").write_bytes(content)
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "out.pdf").pages)
    for wanted in ["The big picture", "(3.3)", "45 of 45", "Drop the subscript"]:
        assert wanted in text
