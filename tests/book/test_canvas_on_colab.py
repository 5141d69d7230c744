"""A figure's canvas, in a page that behaves as a cell's output does on Colab."""

from playwright.sync_api import expect

from course_lib.live import Axis, Frame, LiveFigure, Panel, Slider, Stat, points
from course_lib.plots import PALETTE

PAGE = """<html theme="dark"><div class="stein-figure">
  <div class="stein-controls"><div class="widget-slider">
    <label class="widget-label">x</label><div class="noUi-handle"></div>
    <div class="widget-readout"></div>
  </div></div>
  <div id="canvas"></div>
</div></html>"""
RENDER = """async ([script, state]) => {
  const canvas = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const model = { get: (name) => state[name], on() {} };
  canvas.default.render({ model, el: document.querySelector("#canvas") });
}"""


def test_a_nearly_whole_position_is_drawn_and_read_out_in_the_dark_theme(browser):
    def draw(x):
        return Frame([[points(x, 0, "shrunk")]], [Stat(f"{x}", "chosen")])

    panel = Panel(Axis("x", 10, 30), Axis("y", 0, 1))
    figure = LiveFigure(draw, [panel], alt="A dot", x=Slider("x", range(10, 31), start=10))
    state = figure.widget().children[0].get_state() | {"choice_0": 6.999999999999999}
    with browser.new_page() as page:
        page.set_content(PAGE)
        page.add_style_tag(content=state["_css"])
        page.evaluate(RENDER, [state["_esm"], state])
        expect(page.locator(".stein-stats")).to_have_text("17 chosen")
        readout = page.locator(".widget-readout")
        assert readout.evaluate("(node) => getComputedStyle(node, '::after').content") == '"17"'
        ink = readout.evaluate("(node) => getComputedStyle(node).getPropertyValue('--stein-ink')")
        assert ink == PALETTE["dark"]["ink"]
