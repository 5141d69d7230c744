import pytest

from course_lib.live import Axis, Frame, LiveFigure, Panel, Slider, Switch, line, points
from course_lib.live.scene import STEPS

PANEL = Panel(Axis("x", 0, 10), Axis("y", -1, 1))


def figure(height=0.5, xs=(0, 5, 10)):
    def draw(x, up):
        return Frame([[line([0, 10], 0, "muted"), points(x, up * height, "shrunk")]])

    return LiveFigure(draw, [PANEL], alt="<A dot>", x=Slider("x", xs, start=4), up=Switch("up"))


def unpack(packed, frame, mark):
    fields = [packed["pool"][i] for i in packed["pool"][packed["frames"][frame][1][mark]]]
    return dict(zip(fields[::2], fields[1::2], strict=True))


def test_frames_run_with_the_last_control_fastest():
    dots = [unpack(figure().packed, frame, 1) for frame in range(6)]
    expected = [(x, y) for x in (0, 0.5, 1) for y in (0.5, 0.75)]
    assert [(dot["x"][0] / STEPS, dot["y"][0] / STEPS) for dot in dots] == expected


def test_a_mark_that_never_moves_is_stored_once():
    assert len({frame[1][0] for frame in figure().packed["frames"]}) == 1


def test_repr_changes_when_one_point_moves():
    assert repr(figure()) == repr(figure()) != repr(figure(height=0.501))


def test_controls_show_real_values_and_start_with_the_canvas():
    canvas, controls = figure().widget().children
    assert controls.children[0].value == "5"
    assert canvas.choice_0 == 1


def test_the_text_alternative_stays_text():
    assert "&lt;A dot&gt;" in figure()._repr_mimebundle_()[0]["text/html"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"height": 2}, "do not fit the axis 'y'"),
        ({"height": float("nan")}, "missing value"),
        ({"xs": range(3000)}, "limit is 5,000"),
        ({"xs": [1, 1.0000001]}, "look alike"),
    ],
)
def test_a_figure_that_would_mislead_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        figure(**options)
