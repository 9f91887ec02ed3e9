"""Draws how many times as fast tenon is as the fastest peer, as bars on a logarithmic axis."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

Row = dict[str, Any]  # As tenon_bench --json writes it.

BLUE, RED = "#1f6fb2", "#d1341f"
TIMES = "\N{MULTIPLICATION SIGN}"
STYLE: Any = {"font.size": 10, "svg.fonttype": "none", "svg.hashsalt": "tenon"}


def ratio_text(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1.2 else 1 if ratio < 10 else 0}f}{TIMES}"


def draw_chart(rows: dict[str, Row], paths: Iterable[Path]) -> None:
    """The keys of `rows` are their labels."""
    ratios = [row["peer_ratio"] for row in rows.values()]
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, 0.9 + 0.28 * len(rows)))
        axes: Any = figure.subplots()
        colours = [BLUE if ratio >= 1 else RED for ratio in ratios]
        axes.barh(list(rows), [ratio - 1 for ratio in ratios], left=1, color=colours)
        for y, (ratio, row) in enumerate(zip(ratios, rows.values(), strict=True)):
            label = f"{ratio_text(ratio)} {row['fastest peer']}"
            axes.text(max(ratio, 1) * 1.05, y, label, va="center")
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_xscale("log")
        axes.set_xlim(min(*ratios, 1) / 1.2, max(ratios) * 3.5)
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.xaxis.set_visible(False)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        figure.suptitle("How many times as fast tenon is as the fastest peer, on one core")
        figure.tight_layout()
        for path in paths:
            figure.savefig(path, metadata={"Date": None})
