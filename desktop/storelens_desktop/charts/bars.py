"""Ranked, grouped and stacked bars, and the waterfall."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import pyqtgraph as pg
from PySide6.QtGui import QColor

from storelens_desktop.charts.marks import draw_marks
from storelens_desktop.charts.plot import MOST_ABREAST, Plot
from storelens_desktop.charts.scene import LegendEntry

_BAND = 0.7
_MOST_WRITTEN = 32
# Blue and orange, which say nothing of good and bad: a rise in cost is a rise too.
_RISE, _FALL = 0, 5
_DWARFED = 0.75


def draw_bars(plot: Plot) -> None:
    """Draw one series as a ranking, or several side by side."""
    series, count = plot.chart.series, len(plot.chart.labels)
    width = (_BAND if plot.sideways else min(_BAND, 0.1 * count * len(series))) / max(len(series), 1)
    figures = []
    for index, each in enumerate(series):
        spans = {place: (0.0, value) for place, value in enumerate(each.values) if value is not None}
        shift = (index - (len(series) - 1) / 2) * width
        _add_series(plot, index, spans, shift, width * 0.92)
        figures += [(place + shift, max(value, 0), plot.figure(value)) for place, (_, value) in spans.items()]
    values = [0, *(value for each in series for value in each.values if value is not None)]
    _finish(plot, min(values), max(values), figures, width)
    draw_marks(plot, [value or 0 for value in series[0].values] if series else [])


def draw_stacked(plot: Plot) -> None:
    count = len(plot.chart.labels)
    tops, bottoms = [0.0] * count, [0.0] * count
    for index, series in enumerate(plot.chart.series):
        spans = {}
        for place, value in enumerate(series.values):
            if value:
                edge = tops if value > 0 else bottoms
                spans[place] = (edge[place], edge[place] + value)
                edge[place] += value
        _add_series(plot, index, spans, 0, min(_BAND, 0.15 * count))
    _finish(plot, min(bottoms, default=0), max(tops, default=0), [], _BAND)
    draw_marks(plot, tops)


def draw_waterfall(plot: Plot) -> None:
    if len(plot.chart.labels) < 2:
        draw_bars(plot)
        return
    first, *steps, last = [value or 0 for value in plot.chart.series[0].values]
    levels = list(accumulate([first, *steps]))
    low, high = min(*levels, last), max(*levels, last)
    # Beside whole totals the steps would be too small to see.
    floor = low - (high - low) * 0.6 if low > _DWARFED * high > 0 else min(low, 0)
    tops = [max(first, 0), *map(max, pairwise(levels)), max(last, 0)]
    signed = (f"+{plot.figure(step)}" if step > 0 else plot.figure(step) for step in steps)
    texts = [plot.figure(first), *signed, plot.figure(last)]
    start = max(_finish(plot, floor, max(high, 0), list(zip(range(len(tops)), tops, texts, strict=True)), 1), 0)
    total = plot.theme.colour("faint")
    colours = [total, *(plot.theme.series(_RISE if step > 0 else _FALL) for step in steps), total]
    plot.add_bars(range(len(tops)), [(start, first), *pairwise(levels), (start, last)], 0.56, brushes=colours)
    ends = [place + offset for place in range(len(levels)) for offset in (0.28, 0.72)]
    _add_rule(plot, ends, [level for level in levels for _ in range(2)], "faint")
    if start > 0:
        plot.legend.append(LegendEntry(plot.locale.tr("charts.cut_axis")))


def _add_series(plot: Plot, index: int, spans: dict[int, tuple[float, float]], shift: float, width: float) -> None:
    colour = plot.colour_of(index)
    pale = QColor(colour)
    pale.setAlpha(100)
    partial = {mark.index for mark in plot.chart.marks if mark.kind == "partial"}
    style = {"brushes": [pale if place in partial else colour for place in spans]} if partial else {"brush": colour}
    plot.add_bars([place + shift for place in spans], list(spans.values()), width, **style)
    if len(plot.chart.series) > 1:
        plot.legend.append(LegendEntry(plot.chart.series[index].name, colour))


def _add_rule(plot: Plot, places: Sequence[float], values: Sequence[float], colour: str) -> None:
    plot.add(pg.PlotCurveItem(*plot.xy(places, values), connect="pairs", pen=plot.theme.colour(colour)))


def _finish(plot: Plot, low: float, high: float, figures: Sequence[tuple[float, float, str]], pitch: float) -> float:
    """Add the axes, and write the figures at the bars' ends wherever they have room."""
    if len(figures) > _MOST_WRITTEN or (plot.sideways and len(plot.chart.series) > MOST_ABREAST):
        figures = []
    room = plot.widest([text for *_, text in figures])
    start = plot.set_values(low, high, room)
    plot.set_labels()
    _add_rule(plot, [-0.5, len(plot.chart.labels) - 0.5], [max(start, 0)] * 2, "outline")
    gap = 6 if plot.chart.marks else 2
    anchor, shift = ((0, 0.5), (gap + 3, 0)) if plot.sideways else ((0.5, 1), (0, -gap))
    items = [plot.add_text(text, *plot.xy(place, end), anchor, shift) for place, end, text in figures]
    if items:
        apart = pitch if len(plot.chart.series) > 1 else 1
        plot.show_where(items, lambda step: plot.sideways or step * apart >= room + 4)
    return start
