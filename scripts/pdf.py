"""Print each chapter of the built book to a PDF, and the whole book to one more."""

import io
import sys
from collections.abc import Sequence
from html import escape
from pathlib import Path

from playwright.sync_api import Browser, Page
from pypdf import PdfReader, PdfWriter

from scripts.browser import ROOT, chromium, pages, serve, settle

# A4 less its margins, in CSS pixels. Figures draw for the window, so it must match the paper.
WIDTH = round((210 - 2 * 18) / 25.4 * 96)
#: Pages that are nothing without their scripts.
SCREEN_ONLY = {"progress", "review", "your-numbers", "homework"}
# On paper, folds lie open, figures show their point, and links to this server go.
PREPARE = """() => {
  const all = (selector) => document.querySelectorAll(selector);
  for (const fold of all("details.hide")) fold.open = true;
  for (const a of all("a[href]")) {
    if (a.host === location.host && a.pathname !== location.pathname) a.removeAttribute("href");
  }
  dispatchEvent(new Event("beforeprint"));
}"""
STYLE = """<style>body { margin: 0; font: 12pt/1.9 sans-serif }
h1 { margin: 15mm 0 0; font-size: 30pt }
p { display: flex; gap: 1em; margin: 0 } p span { flex: 1 }
footer { position: relative; height: 296mm; break-inside: avoid; font-size: 8pt }
footer p { position: absolute; inset: auto 18mm 8mm }</style>"""


def _pdf(page: Page, margin: str = "18mm") -> PdfReader:
    sides = page.pdf(
        format="A4", margin={"left": margin, "right": margin, "top": margin, "bottom": margin}
    )
    return PdfReader(io.BytesIO(sides))


def print_page(browser: Browser, url: str) -> tuple[str, PdfReader]:
    """A page's title and its PDF."""
    with browser.new_page(viewport={"width": WIDTH, "height": 1000}, color_scheme="light") as page:
        page.emulate_media(media="print")
        page.goto(url)
        settle(page)
        page.evaluate(PREPARE)
        settle(page)
        return page.title().split(" — ")[0], _pdf(page)


def bind(browser: Browser, parts: Sequence[tuple[str, PdfReader]]) -> PdfWriter:
    """Join the parts, with running titles and page numbers. Several get a contents page."""

    def typeset(html: str, margin: str) -> PdfReader:
        with browser.new_page() as page:
            page.set_content(STYLE + html)
            return _pdf(page, margin)

    def entry(title: str, number: int) -> str:
        return f"<p><span>{escape(title)}</span>{number}</p>"

    book, titles, entries = PdfWriter(), list[str](), ""
    for title, pdf in parts:
        entries += entry(title, len(titles) + 1)
        titles += [title] * len(pdf.pages)
        book.append(pdf, outline_item=title)
    footers = "".join(f"<footer>{entry(title, n)}</footer>" for n, title in enumerate(titles, 1))
    for page, footer in zip(book.pages, typeset(footers, "0").pages, strict=True):
        page.merge_page(footer)
        page.compress_content_streams()
    if len(parts) > 1:
        contents = typeset(f"<h1>{escape(titles[0])}</h1><h2>Contents</h2>{entries}", "18mm")
        book.merge(0, contents)
        book.set_page_label(0, len(contents.pages) - 1, style="/r")  # type: ignore[arg-type]
        book.set_page_label(len(contents.pages), len(book.pages) - 1, style="/D")  # type: ignore[arg-type]
    return book


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with serve() as site, chromium() as browser:
        names = [name for name in pages() if name not in SCREEN_ONLY]
        parts = [print_page(browser, f"{site}{name}.html") for name in names]
        for name, part in zip(names, parts, strict=True):
            if name.startswith("chapters/"):
                bind(browser, [part]).write(out / f"{Path(name).name}.pdf")
        book = bind(browser, parts)
    book.write(out / "book.pdf")
    print(f"Wrote {len(book.pages)} pages to {out / 'book.pdf'}, and each chapter beside it.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "_build" / "pdf")
