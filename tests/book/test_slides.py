import gzip
import zipfile

import pytest
from playwright.sync_api import expect

from course_lib.classroom import book, problems
from scripts.browser import SITE


@pytest.mark.parametrize("chapter", book.chapters())
def test_slides_work_offline_and_fit_the_screen(browser, chapter):
    with browser.new_context(offline=True, viewport={"width": 1024, "height": 768}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((SITE / "slides" / f"{chapter}.html").as_uri())
        page.wait_for_function("!document.querySelector('.stein-sketch')")
        count, moved = page.locator(".slide").count(), 0
        for number in range(1, count + 1):
            expect(page.locator("nav span")).to_have_text(f"{number} of {count}")
            slide = page.locator(".slide:visible")
            expect(slide).to_be_in_viewport(ratio=0.99)
            for button in slide.get_by_role("button", name="Just show me").all():
                button.click()
                expect(slide).to_be_in_viewport(ratio=0.99)
            for handle in slide.locator(".stein-controls").get_by_role("slider").all()[:1]:
                pictures = []
                expect(slide.locator(".stein-panel > svg").first).to_be_visible()
                for key in ("Home", "End"):
                    handle.press(key)
                    pictures.append(slide.locator(".stein-panels").inner_html())
                moved += pictures[0] != pictures[1]
            page.keyboard.press("PageDown")
        assert moved >= 2
        assert errors == []


def test_no_assessment_problem_or_key_is_published(site):
    assert not list(SITE.rglob("assignment.json"))
    with (
        gzip.open(SITE / "_static/python/course.zip.bin") as file,
        zipfile.ZipFile(file) as archive,
    ):
        assert "course_lib/homework.py" in archive.namelist()
        assert not [name for name in archive.namelist() if "classroom" in name]
    files = [*SITE.rglob("*.html"), *SITE.rglob("*.ipynb"), SITE / "_static/passages.js"]
    published = " ".join(path.read_text(encoding="utf-8") for path in files)
    for chapter in book.chapters():
        assert not [p.name for p in problems.of_chapter(chapter) if p.variable in published]
