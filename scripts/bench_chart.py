"""Draws each row's ratio beside its target, on a logarithmic axis."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

Row = dict[str, Any]  # As tenon_bench --json writes it.
Line = str | Row  # A heading or a row.

BLUE, RED, GREY = "#1f6fb2", "#d1341f", "#8a8a8a"
MARKS: dict[str, dict[str, Any]] = {
    "met": {"marker": "o", "color": BLUE, "label": "target met"},
    "MISSED": {"marker": "X", "color": RED, "label": "target missed"},
    "no peer": {"marker": "o", "color": GREY, "label": "a peer is missing"},
    "target": {"marker": "|", "color": "black", "markersize": 9, "label": "target"},
    "fastest": {
        "marker": "o",
        "color": GREY,
        "fillstyle": "none",
        "label": "against the fastest peer, where the row names another",
    },
}
STYLE: Any = {"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "tenon"}
INCHES_PER_LINE = 0.155


def two_columns(sections: dict[str, list[Row]]) -> tuple[list[Line], list[Line]]:
    """Splits between sections, as evenly as that allows."""
    left: list[Line] = []
    right: list[Line] = []
    half = sum(len(rows) + 1 for rows in sections.values()) / 2
    for title, rows in sections.items():
        fits = not right and len(left) + len(rows) / 2 <= half
        (left if fits else right).extend([title, *rows])
    return left, right


def label_of(line: Line) -> str:
    if isinstance(line, str):
        return line
    against = line["tightest_against"]
    return f"{line['case']} (vs {against})" if against else str(line["case"])


def points_of(row: Row) -> list[tuple[str, float]]:
    points = [("target", row["tightest_target"]), (row["met"], row["tightest_ratio"])]
    if row["tightest_against"] and row["peer_ratio"] != row["tightest_ratio"]:
        points.append(("fastest", row["peer_ratio"]))
    return [(mark, ratio) for mark, ratio in points if ratio]


def draw_column(axes: Any, lines: list[Line], height: int) -> None:
    rows = [(y, line) for y, line in enumerate(lines) if not isinstance(line, str)]
    points = [(mark, x, y) for y, row in rows for mark, x in points_of(row)]
    for name, style in MARKS.items():
        xs = [x for mark, x, _ in points if mark == name]
        ys = [y for mark, _, y in points if mark == name]
        axes.plot(xs, ys, linestyle="", **{"markersize": 5, **style})
    axes.axvline(1, color=GREY, linewidth=0.8, zorder=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:g}\N{MULTIPLICATION SIGN}")
    axes.minorticks_off()
    axes.set_yticks(range(len(lines)), [label_of(line) for line in lines])
    for label, line in zip(axes.get_yticklabels(), lines, strict=True):
        label.set_fontweight("bold" if isinstance(line, str) else "normal")
    axes.set_ylim(height, -1)
    axes.tick_params(length=0, labeltop=True)
    axes.grid(color="#e8e8e8", linewidth=0.5)
    axes.spines[:].set_visible(False)


def draw_chart(sections: dict[str, list[Row]], paths: Iterable[Path]) -> None:
    columns = two_columns(sections)
    height = max(map(len, columns))
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(11, 1 + height * INCHES_PER_LINE))
        for axes, lines in zip(figure.subplots(1, 2, sharex=True), columns, strict=True):
            draw_column(axes, lines, height)
        handles = [Line2D([], [], linestyle="", **style) for style in MARKS.values()]
        title = "How many times as fast tenon is as the fastest peer, or as what the row names"
        figure.legend(handles=handles, title=title, loc="upper center", ncol=5, frameon=False)
        figure.tight_layout(rect=(0, 0, 1, 1 - 0.45 / figure.get_figheight()))
        for path in paths:
            figure.savefig(path, metadata={"Date": None})
