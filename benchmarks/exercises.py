"""Time the Check button of each code exercise in the page, from the click to the verdict."""

from statistics import median

from playwright.sync_api import Page

from course_lib.classroom.book import chapters
from course_lib.exercises import Code
from scripts.browser import chromium, serve, settle

TIME_A_CHECK = """(box) => new Promise((resolve) => {
  const [verdict, start] = [box.querySelector(".verdict"), performance.now()];
  const watch = () => verdict.dataset.status === "right" && resolve(performance.now() - start);
  new MutationObserver(watch).observe(verdict, { childList: true });
  box.querySelector("[name=Check]").click();
})"""


def time_check(page: Page, exercise: Code) -> float:
    box = page.locator(f"#{exercise.name}.exercise")
    box.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.insert_text(exercise.cell(solved=True))
    return box.evaluate(TIME_A_CHECK)


if __name__ == "__main__":
    print(f"{'ms to a verdict':24} first  later, median  slowest")
    with serve() as site, chromium() as browser:
        for chapter in chapters().values():
            with browser.new_page() as page:
                page.goto(f"{site}chapters/{chapter.name}.html")
                settle(page)
                first, *later = (
                    time_check(page, e) for e in chapter.exercises if isinstance(e, Code)
                )
            print(f"{chapter.name:24} {first:5.0f} {median(later):14.0f} {max(later):8.0f}")
