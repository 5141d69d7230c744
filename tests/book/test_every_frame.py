"""Every frame of every live figure can be read, on a phone and on a wide screen."""

import pytest

from scripts.browser import ROOT, pages
from tests.book.student import show_every_result

each_page = pytest.mark.parametrize(
    "name", [name for name in pages() if name.startswith(("index", "chapters/"))]
)
#: What a small phone leaves for the page, under its own bars and the book's.
SCREEN = 620


@each_page
@pytest.mark.parametrize("width", [360, 1280])
def test_a_figure_fits_the_screen_and_its_words_collide_with_nothing(visit, name, width):
    page = visit(name, width, unfolded=False)
    show_every_result(page)
    heights = page.locator(".stein-figure").evaluate_all("(all) => all.map((f) => f.offsetHeight)")
    assert max(heights) <= SCREEN, heights
    script = "\n".join(path.read_text() for path in (ROOT / "course_lib/live/js").glob("*.js"))
    faults = page.evaluate((ROOT / "tests/book/collisions.js").read_text(), script)
    assert not faults, "\n".join(faults)
