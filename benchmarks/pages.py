"""Weigh each chapter of the built book, and time its sliders and dots from key press to paint."""

import gzip
from statistics import mean, median, quantiles

from playwright.sync_api import Browser, Response

from scripts.browser import chromium, pages, serve, settle

# A message posted from an animation frame arrives once that frame has been painted.
WATCH = """
window.shift = 0; window.delays = [];
new PerformanceObserver((list) => list.getEntries().forEach((e) => (shift += e.value)))
  .observe({ type: "layout-shift", buffered: true });
addEventListener("keydown", (event) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => delays.push(performance.now() - event.timeStamp);
  channel.port2.postMessage(0);
}), true);
"""


def in_a_frame(delays: list[float]) -> str:
    return f"{mean(delay <= 1000 / 60 for delay in delays):10.1%}"


def measure(browser: Browser, url: str, all_delays: list[float]) -> str:
    responses: list[Response] = []
    with browser.new_page(viewport={"width": 375, "height": 800}) as page:
        page.add_init_script(WATCH)
        page.on("response", lambda response: responses.append(response))
        page.goto(url)
        settle(page)
        drawn = page.evaluate("performance.now()")
        page.wait_for_load_state("networkidle")
        shift = page.evaluate("shift")
        prose = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        size = sum(len(gzip.compress(response.body())) for response in responses)
        for button in page.get_by_role("button", name="Just show me").all()[::-1]:
            button.click()
        moving = ".noUi-handle, .stein-handles:not([inert]) > :first-child"
        for handle in page.locator(moving).all():
            handle.focus()
            page.wait_for_timeout(800)  # let the page finish scrolling to it
            for key in ["ArrowRight", "ArrowLeft"] * 10:
                page.keyboard.press(key)
                page.wait_for_timeout(50)
        delays = page.evaluate("delays")
    all_delays += delays
    return (
        f"{size / 1e6:10.2f} {prose:9.0f} {drawn:11.0f} {shift:6.3f} "
        f"{median(delays):11.1f} {quantiles(delays, n=20)[-1]:8.1f} "
        f"{in_a_frame(delays)}"
    )


if __name__ == "__main__":
    print(f"{'page':30} MB gzipped  prose ms  figures ms  shift  key ms 50%      95%  in a frame")
    delays: list[float] = []
    with serve() as site, chromium() as browser:
        for name in pages():
            if name.startswith(("index", "chapters/")):
                print(f"{name:30}", measure(browser, f"{site}{name}.html", delays))
    print(f"All {len(delays):,} key presses: {in_a_frame(delays)} in a frame")
