"""Time the Check button of each code exercise in the page, from the click to the verdict."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from threading import Lock
from typing import Any

from playwright.sync_api import Browser, Page

from course_lib.classroom.book import chapters
from course_lib.exercises import Code, find
from scripts.browser import Handler, chromium, serve, settle

TIME_A_CHECK = """(box) => new Promise((resolve) => {
  const [verdict, start] = [box.querySelector(".verdict"), performance.now()];
  const watch = () => verdict.dataset.status !== "busy" && resolve(performance.now() - start);
  new MutationObserver(watch).observe(verdict, { childList: true });
  box.querySelector("[name=Check]").click();
})"""


class TenMegabits(Handler):
    """All requests share one link. Chromium's own throttle would not reach the worker."""

    link = Lock()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        while chunk := source.read(25_000):
            with self.link:
                time.sleep(8 * len(chunk) / 10e6)
            outputfile.write(chunk)


@contextmanager
def opened(browser: Browser, site: str, chapter: str) -> Iterator[Page]:
    with browser.new_page() as page:
        page.goto(f"{site}chapters/{chapter}.html")
        settle(page)
        yield page


def time_check(page: Page, exercise: Code, source: str, *, seconds_typing: float = 0) -> float:
    box = page.locator(f"#{exercise.name}.exercise")
    box.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    page.wait_for_timeout(1000 * seconds_typing)
    return box.evaluate(TIME_A_CHECK)


def unexplained(exercise: Code) -> str:
    """A wrong answer that fits no account is the slowest, since every account is tried."""
    name = exercise.variable
    return f"""{exercise.cell(solved=True)}
def spoil(value):
    return tuple(map(spoil, value)) if isinstance(value, tuple) else np.sin(value) + 2 * value + 3
def {name}(*arguments, right={name}):
    return spoil(right(*arguments))"""


if __name__ == "__main__":
    with chromium() as browser:
        print(f"{'ms to a verdict':24} first  right: median  slowest  wrong: median  slowest")
        with serve() as site:
            for chapter in chapters().values():
                code = [e for e in chapter.exercises if isinstance(e, Code)]
                with opened(browser, site, chapter.name) as page:
                    first, *right = (time_check(page, e, e.cell(solved=True)) for e in code)
                    wrong = [time_check(page, e, unexplained(e)) for e in code]
                times = "".join(f"{median(t):15.0f}{max(t):9.0f}" for t in (right, wrong))
                print(f"{chapter.name:24} {first:5.0f}{times}")

        rule = find("stein-rule")
        assert isinstance(rule, Code)
        for seconds in (0, 20):
            with serve(TenMegabits) as site, opened(browser, site, "steins-paradox") as page:
                ms = time_check(page, rule, rule.cell(solved=True), seconds_typing=seconds)
            print(f"First check at 10 Mbit/s, after {seconds} s of typing: {ms:.0f} ms")
