"""Print each chapter of the built book to a PDF, and the whole book to one more."""

import io
import sys
from pathlib import Path

from playwright.sync_api import Browser
from pypdf import PdfWriter

from scripts.browser import ROOT, chromium, pages, serve, settle

# A4 less its margins, in CSS pixels. Figures draw for the window, so it must match the paper.
WIDTH = round((210 - 2 * 18) / 25.4 * 96)
FOOTER = """<div style="width: 100%; margin: 0 18mm; display: flex; font: 8pt sans-serif">
<span class="title" style="flex: 1"></span><span class="pageNumber"></span></div>"""
# On paper, derivations lie open, figures show their point, and links to this server go.
PREPARE = """() => {
  const all = (selector) => document.querySelectorAll(selector);
  for (const fold of all("details.sd-dropdown, details.hide")) fold.open = true;
  for (const a of all("a[href]")) {
    if (a.host === location.host && a.pathname !== location.pathname) a.removeAttribute("href");
  }
  dispatchEvent(new Event("beforeprint"));
}"""


def print_page(browser: Browser, url: str) -> tuple[str, bytes]:
    """A page's title and its PDF."""
    with browser.new_page(viewport={"width": WIDTH, "height": 1000}, color_scheme="light") as page:
        page.emulate_media(media="print")
        page.goto(url)
        settle(page)
        page.evaluate(PREPARE)
        return page.title().split(" — ")[0], page.pdf(
            format="A4",
            margin={"left": "18mm", "right": "18mm", "top": "16mm", "bottom": "18mm"},
            display_header_footer=True,
            header_template="<span></span>",
            footer_template=FOOTER,
        )


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    book = PdfWriter()
    with serve() as site, chromium() as browser:
        for name in pages():
            title, pdf = print_page(browser, f"{site}{name}.html")
            book.append(io.BytesIO(pdf), outline_item=title)
            if name.startswith("chapters/"):
                (out / f"{Path(name).name}.pdf").write_bytes(pdf)
    book.write(out / "book.pdf")
    print(f"Wrote {len(book.pages)} pages to {out / 'book.pdf'}, and each chapter beside it.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "_build" / "pdf")
