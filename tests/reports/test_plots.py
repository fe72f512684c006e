import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.base.results import Curve
from autograder.reports import plots

losses = st.lists(st.none() | st.floats(), max_size=6).map(tuple)


def points(svg, line):
    path = re.search(f'class="ag-{line}" d="([^"]*)"', svg)[1]
    *drawn, _legend = re.findall(r"[ML]([^ ]+) ([^MLh]+)", path)
    return [(float(x), float(y)) for x, y in drawn]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(losses, losses)
@example((5e-324, 1.0), (5e-324,))
@example((-1e200,), (-1e200,))
def test_any_losses_are_drawn_inside_the_frame(got, expected):
    if svg := plots.curve_svg(Curve(got, expected)):
        for x, y in points(svg, "yours") + points(svg, "right"):
            assert plots.LEFT <= x <= plots.RIGHT
            assert plots.TOP <= y <= plots.BOTTOM


def test_a_runaway_loss_leaves_the_right_curve_readable():
    svg = plots.curve_svg(Curve((10, 1e3, 1e100, 1e200, None), (10, 5, 2, 1, 0.5)))
    (_, first), *_, (_, last) = points(svg, "right")
    assert last - first > 15
    assert points(svg, "yours")[-1][1] == plots.TOP
    assert "overflows" in svg


def test_a_long_curve_is_thinned_and_keeps_its_ends():
    falling = tuple(1 / step for step in range(1, 100_001))
    drawn = points(plots.curve_svg(Curve(falling, falling)), "yours")
    assert len(drawn) < 2 * plots.MOST_POINTS
    assert (drawn[0][0], drawn[-1][0]) == (plots.LEFT, plots.RIGHT)
