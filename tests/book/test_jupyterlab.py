import shutil

from playwright.sync_api import expect

from scripts.browser import ROOT


def test_a_live_figure_moves_in_jupyterlab(lab, tmp_path):
    shutil.copy(ROOT / "index.ipynb", tmp_path)
    page = lab(tmp_path, "index.ipynb")
    slider = page.get_by_role("slider", name="Pull toward the mean")
    slider.press("End", timeout=60_000)
    expect(page.locator(".stein-stats")).to_contain_text("0.0243")
