import numpy as np
import pytest
from playwright.sync_api import expect

from course_lib import shrink
from tests.book.student import SLOW, paste

NAMES = ["<img src=x>", "=SUM(A1)", "Süd", "Old Town", "Docks"]
Y, SD = [4.5, -2, 12, 0.25, 7], [3, 1.5, 6, 2, 0.5]


def test_a_pasted_table_is_shrunk_by_the_library_and_copied_out(visit):
    page = visit("your-numbers", 320, permissions=["clipboard-read", "clipboard-write"])
    sent = []
    page.context.on("request", lambda request: sent.append(request))
    rows = [f"{name}\t{y}\t{se}" for name, y, se in zip(NAMES, Y, SD, strict=True)]
    paste(
        page.get_by_label("Your table"),
        "\r\n".join(["Shop\tChange\tNoise", *rows]).replace(".", ","),
    )
    expect(page.locator(".verdict")).to_contain_text("Choose the columns", **SLOW)
    page.get_by_label("Their errors").select_option("Noise")
    page.locator("select[name=estimate]").select_option("Change")
    expect(page.locator(".verdict")).to_contain_text("Your 5 groups")
    expect(page.locator(".rows tbody th")).to_have_text(NAMES)
    expect(page.locator(".dots .dot.shrunk")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.get_by_role("button", name="Copy the table").click()
    expect(page.locator(".copied")).to_contain_text("Copied")
    copied = [
        row.split("\t") for row in page.evaluate("navigator.clipboard.readText()").splitlines()
    ]
    assert copied[2][0] == "'=SUM(A1)"
    fit = shrink(Y, se=SD)
    found = [[float(cell.replace(",", ".")) for cell in row[3:6]] for row in copied[1:]]
    assert found == pytest.approx(np.transpose([fit.estimate, *fit.interval()]), rel=1e-6)
    assert {(r.method, "?" in r.url) for r in sent} == {("GET", False)}

    page.get_by_label("Your table").press_sequentially("1")
    expect(page.locator(".results")).to_be_hidden()  # it no longer describes the table
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".rows tbody tr").first).to_contain_text("14.96")
