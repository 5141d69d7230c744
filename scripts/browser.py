"""Chromium, and a local server for the built book: shared by the PDFs, tests and benchmarks."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parent.parent
SITE = ROOT / "_build" / "html"
CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
HOW_TO_GET_CHROMIUM = (
    "Chromium is not on PATH. Install it (apt-get install chromium), "
    "or set CHROMIUM to the path of Chromium or Chrome."
)
#: The book is served below this, as it would be on GitHub Pages.
SUB_PATH = "/some/sub-path"


def pages() -> list[str]:
    """Every page of the book, in order, without its extension."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    return [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        self.directory = str(SITE)
        inside = path.startswith(SUB_PATH + "/")
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/not-found")

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serve(handler: type[Handler] = Handler) -> Iterator[str]:
    """Serve the built book on loopback, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    if not CHROMIUM:
        raise SystemExit(HOW_TO_GET_CHROMIUM)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def settle(page: Page) -> None:
    """Wait until every live figure is drawn and the fonts are in."""
    page.wait_for_function(
        """!document.querySelector(".stein-sketch") && document.fonts.status === "loaded"
        && ![...document.querySelectorAll(".stein-panel:empty")].some((p) => p.checkVisibility())"""
    )
