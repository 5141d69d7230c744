"""Search, previews and folds: what lets a reader find a place and keep it."""

import re

import pytest
from playwright.sync_api import expect

from scripts.browser import SITE, settle
from tests.book.student import FIRST, SLOW, answer
from theme.front import published_at
from theme.maths import coloured


def search(page, words):
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type(f"{words}\n")
    page.wait_for_url("**/search.html?*")
    return page.locator("#search-results")


@pytest.mark.parametrize(
    ("words", "chapter", "marked"),
    [
        ("Morris", "Unequal variances", "Morris"),
        ("stragglers caught", "Stein’s paradox", "stragglers"),  # which waits for a guess
        ("toxoplasmosys", "Unequal variances", "oxoplasmosis"),
        ("scattered settled", "Stein’s paradox", None),  # which is one step of a figure
    ],
)
def test_search_lands_on_the_match(visit, words, chapter, marked):
    page = visit("index", 375)
    results = search(page, words)
    results.locator("section", has=page.get_by_role("heading", name=chapter)).locator(
        "a"
    ).first.click()
    page.wait_for_url("**/chapters/*")
    settle(page)
    found = page.locator("article mark", has_text=marked) if marked else page.locator("li.current")
    expect(found.last if marked else found.filter(has_text="nearly settled")).to_be_in_viewport()


def test_snippets_hold_maths_once_and_no_hidden_code_or_solutions(visit):
    page = visit("index")
    expect(search(page, "arrives at the mean")).to_contain_text("At B=0 nobody moves")
    field = page.locator("article input[name=q]")
    icon = page.locator("article .bd-search i").bounding_box()
    start = field.evaluate(
        "(n) => n.getBoundingClientRect().x + parseFloat(getComputedStyle(n).paddingLeft)"
    )
    assert icon["x"] + icon["width"] <= start
    passages = (SITE / "_static/passages.js").read_text()
    assert "players.early_hits" in passages
    for hidden in ("import steins_paradox as figures", "def stein_rule"):
        assert hidden in re.sub("<.*?>", "", (SITE / f"{FIRST}.html").read_text("utf-8"))
        assert hidden not in passages


def test_terms_equations_and_citations_preview_where_they_stand(visit):
    page = visit(FIRST)
    preview, address = page.get_by_role("tooltip"), page.url
    page.get_by_role("link", name="sampling variance").hover()
    expect(preview).to_contain_text("variance")
    page.locator("article a[href$='#equation-shrunk-estimate']:not(.number)").first.hover()
    expect(preview.locator(".katex .shrunk")).to_be_visible()
    page.keyboard.press("Escape")
    expect(preview).to_have_count(0)
    page.keyboard.press("Tab")
    page.get_by_role("link", name="1975").first.focus()
    expect(preview).to_contain_text("Data analysis using Stein", ignore_case=True)
    expect(preview).to_be_in_viewport(ratio=1)
    assert page.url == address


def test_a_tap_previews_and_the_reference_that_it_leads_to_is_marked(visit):
    page = visit(FIRST, 320, has_touch=True)
    page.get_by_role("link", name="1975").first.tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Go there").tap()
    cited = page.locator(".citation:target")
    expect(cited).to_contain_text("Efron")
    expect(cited).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_on_this_page_closes_and_goes_there(visit):
    page = visit(FIRST, 375, has_touch=True)
    page.get_by_role("button", name="Contents of this page").tap()
    page.get_by_role("dialog").get_by_role("link", name="Choosing the company").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="Choosing the company")).to_be_in_viewport()


def test_exercises_are_a_line_each_and_fetch_their_editor_only_when_opened(visit):
    asked = []
    page = visit(
        FIRST, before=lambda p: p.on("request", lambda r: asked.append(r.url)), unfolded=False
    )
    assert max(box.bounding_box()["height"] for box in page.locator(".exercise").all()) < 70
    assert not [url for url in asked if re.search(r"code\.js|fa-solid|passages", url)]
    page.locator("#stein-rule > summary").press("Enter")
    expect(page.locator("#stein-rule .cm-content")).to_be_visible(**SLOW)
    page.locator("#shrink-one-player > summary").click()
    answer(page.locator("#shrink-one-player"), "1")
    page.goto(f"{page.url}?again#one-stranger")
    expect(page.locator(".exercise[open] h3")).to_have_count(2)
    page.get_by_label("Keep every exercise open").check()
    page.goto(page.url.replace("steins-paradox", "counts"))
    expect(page.locator(".exercise:not([open])")).to_have_count(0)


@pytest.mark.parametrize(
    ("tex", "roles"),
    [
        (r"\hat\theta_i = B\,\bar y + (1 - B)\,y_i", [r"shrunk}{\hat\theta_i", "observed}{y_i"]),
        (r"\sum\theta_{ij}^2 + \infty_1 + \bar\theta + \bar y_j", [r"true}{\theta_{ij}^2"]),
    ],
)
def test_symbols_take_their_figures_colours(tex, roles):
    assert re.findall(r"htmlClass\{(\w+\}\{(?:[^{}]|\{.*?\})*)\}", coloured(tex)) == roles


def test_a_shared_link_has_a_description_and_knows_where_its_picture_is():
    html = (SITE / "index.html").read_text("utf-8")
    assert '<meta property="og:description" content="To forecast one average' in html
    assert published_at("https://github.com/Owner/book") == "https://owner.github.io/book/"
    assert published_at("https://github.com/o/o.github.io") == "https://o.github.io/"
    assert published_at("https://example.org/o/book") == ""
