"""Writes the results of scripts/bench between the markers of a page, and a chart beside it.

Usage: bench_report.py RESULTS_FOLDER PAGE.md
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bench_chart import Row, draw_chart

SECTIONS = {
    "Pow": ("pow/",),
    "CRC32C": ("crc/",),
    "Fill": ("fill/",),
    "Pack and concat": ("pack/", "concat/", "pack_padded/"),
    "Transposes": ("transpose/",),
    "Checksummed copies and lists": ("copy_crc/", "crc_each/"),
    "Conversion": ("convert/",),
    "Ragged batches and shifts": ("ragged/", "shift/"),
    "Two threads": ("threads/", "pool/"),
    "Ten times the size": ("scale/",),
    "Large inputs": ("large/",),
}


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [header, ["---"] * len(header), *lines]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def with_times_signs(text: str) -> str:
    return re.sub(r"(?<=\d)x", "\N{MULTIPLICATION SIGN}", text)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {k.strip(): v.strip() for k, _, v in (x.partition(":") for x in lines)}
    keys = ("cpu family", "model", "CPU implementer", "CPU part")
    details = [f"{key} {facts[key]}" for key in keys if key in facts]
    name = facts.get("model name", os.uname().machine)
    return f"{name} ({', '.join(details)}), {os.cpu_count()} logical cores"


def setup_table(native: Any, frameworks: Any) -> str:
    versions = {name: results["version"] for name, results in frameworks.items()}
    facts = {"CPU": processor(), **native["setup"], **versions}
    return table(["Part", "Version"], facts.items())


def rows_table(rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        return [
            row["case"],
            f"`{row['call']}`",
            row["tenon"],
            f"{row['fastest peer']} {row['peer']}" if row["peer_ratio"] else "-",
            with_times_signs(row["ratio"]),
            with_times_signs(row["target"]),
            {"met": "yes", "MISSED": "**no**"}.get(row["met"], "no peer"),
        ]

    header = ["Case", "Call", "tenon", "Fastest peer", "Ratio", "Target", "Met"]
    return table(header, map(cells, rows))


def frameworks_table(rows: list[Row], frameworks: Any) -> str:
    def cell(row: Row, seconds: float | None) -> str:
        if seconds is None:
            return "-"
        ratio = seconds / row["seconds"]
        return with_times_signs(f"{seconds * 1e3:.2f} ms ({ratio:.2f}x)")

    lines = [
        [row["case"], f"{row['seconds'] * 1e3:.2f} ms"]
        + [cell(row, peer["seconds"].get(row["case"])) for peer in frameworks.values()]
        for row in rows
        if row["case"].startswith("large/")
    ]
    return table(["Case", "tenon", *frameworks], lines)


def sections_of(native: Any, avx2: Any) -> dict[str, list[Row]]:
    sections = {"Pow, held to AVX2": avx2["rows"]} if avx2 else {}
    for title, prefixes in SECTIONS.items():
        sections[title] = [r for r in native["rows"] if r["case"].startswith(prefixes)]
    return {title: rows for title, rows in sections.items() if rows}


def results_text(sections: dict[str, list[Row]], chart: Path) -> str:
    verdicts = [row["met"] for rows in sections.values() for row in rows]
    parts = [
        f"{verdicts.count('met')} of {len(verdicts)} rows meet their targets.",
        f"![How many times as fast tenon is, for each row]({chart.name})",
    ]
    parts += [f"### {title}\n\n{rows_table(rows)}" for title, rows in sections.items()]
    return "\n\n".join(parts)


def replace_between_markers(page: str, name: str, text: str) -> str:
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    return f"{page[: page.index(begin)]}{begin}\n{text}\n{page[page.index(end) :]}"


def main(results: Path, page_path: Path) -> None:
    runs = {path.stem: json.loads(path.read_text()) for path in results.glob("*.json")}
    native, frameworks = runs["native"], runs["frameworks"]
    sections = sections_of(native, runs.get("avx2"))
    chart = page_path.with_suffix(".svg")
    page = page_path.read_text()
    for name, text in {
        "setup": setup_table(native, frameworks),
        "results": results_text(sections, chart),
        "frameworks": frameworks_table(native["rows"], frameworks),
    }.items():
        page = replace_between_markers(page, name, text)
    draw_chart(sections, [chart, results / "chart.png"])
    page_path.write_text(page)
    print(f"Wrote {page_path} and {chart}; {results / 'chart.png'} is a preview.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
