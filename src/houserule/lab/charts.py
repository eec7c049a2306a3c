"""Charts as SVG documents, with no script and nothing to fetch."""

import re
from math import ceil

import pygal
from pygal.style import Style

from houserule.lab.findings import Chart, Findings

# Okabe and Ito's colors, which stay apart for the color-blind.
_COLORS = ("#0072b2", "#e69f00", "#222222", "#009e73")
_WIDTH, _HEIGHT, _BAR_HEIGHT, _MOST_LABELS = 560, 330, 26, 16


def svgs(findings: Findings) -> list[str]:
    return [svg(chart) for chart in findings.charts]


def svg(chart: Chart) -> str:
    sizes = dict.fromkeys(("label_font_size", "major_label_font_size", "legend_font_size"), 14)
    style = Style(
        background="#ffffff",
        plot_background="#ffffff",
        foreground="#333333",
        font_family="system-ui, sans-serif",
        title_font_size=16,
        opacity=1,
        stroke_opacity=1,
        stroke_width=2,
        guide_stroke_color="#cccccc",
        major_guide_stroke_color="#cccccc",
        colors=_COLORS,
        **sizes,
    )
    is_bars = chart.kind == "bars"
    plot = {"bars": pygal.HorizontalBar, "columns": pygal.Bar, "lines": pygal.Line}[chart.kind](
        js=[],
        style=style,
        title=chart.title,
        x_title=chart.axis or None,
        width=_WIDTH,
        height=100 + _BAR_HEIGHT * len(chart.labels) if is_bars else _HEIGHT,
        show_legend=len(chart.series) > 1,
        legend_at_bottom=True,
        legend_at_bottom_columns=len(chart.series),
        truncate_label=28,
        truncate_legend=-1,
        include_x_axis=True,
        max_scale=6,
        value_formatter=lambda value: f"{value:.3g}%",
        dots_size=4,
    )
    # Horizontal bars are drawn from the bottom up.
    order = slice(None, None, -1 if is_bars else 1)
    every = 1 if is_bars else ceil(len(chart.labels) / _MOST_LABELS)
    plot.x_labels = [label if place % every == 0 else "" for place, label in enumerate(chart.labels)][order]
    for name, values in chart.series.items():
        plot.add(name, [round(100 * value, 2) for value in values][order])
    # Even with no library to run, pygal embeds its settings in a script.
    return re.sub(r"<script.*?</script>", "", plot.render(is_unicode=True), flags=re.DOTALL)
