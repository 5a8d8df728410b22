from io import BytesIO

import pytest
from PIL import Image

from analysis.charts.mood import mood_chart
from analysis.charts.pulse import pulse_chart
from analysis.drift import WindowSize
from analysis.reports.mood import mood_report
from analysis.reports.pulse import pulse_report
from tests.stored import reading


def check(chart):
    """A chart is narrow, opaque so that a dark theme cannot show through, and described."""
    picture = Image.open(BytesIO(chart.png)).convert("RGBA")
    assert picture.width <= 800
    assert picture.getextrema()[3] == (255, 255)
    assert 20 < len(chart.alt) <= 1024


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("gap", [0, 3600])
def test_a_mood_chart_draws_a_burst_or_a_week(gap):
    readings = [reading(age=gap * n) for n in range(200, 0, -1)]
    check(mood_chart(mood_report(readings, None, WindowSize())))


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_channels_name_is_only_text_in_a_chart():
    names = {1: r"$\frac{$", 2: "日本語\n\u202e" + "W" * 100}
    pulse = pulse_report([(500_000, 40, 0)], [(1, True, 20, 0), (2, True, 20, 0)], {})
    chart = pulse_chart(pulse, names)
    check(chart)
    assert names[1] in chart.alt
    assert "\u202e" not in chart.alt
