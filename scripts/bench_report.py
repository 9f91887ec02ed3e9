"""Writes the results of scripts/bench between the markers of a page.

A chart, and a page with every row, go beside it.

Usage: bench_report.py RESULTS_FOLDER PAGE.md
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bench_chart import Row, draw_chart, ratio_text

# The rows that a user would ask for, in plain words. They are chosen for that, not for their results.
HEADLINES = {
    "pow/f32/tensor": "pow, float32",
    "pow/f64/tensor": "pow, float64",
    "pow/f16/tensor": "pow, float16",
    "pow/i32/tensor": "pow, int32",
    "pow/f32/cube": "Cubes, float32",
    "crc/4KiB": "CRC32C of 4 KiB",
    "crc/1MiB": "CRC32C of 1 MiB",
    "copy_crc/256MiB": "Copy 256 MiB and checksum it",
    "convert/images": "64 uint8 images to normalised float32 planes",
    "convert/f32_to_bf16/64KiB": "float32 to bfloat16, in cache",
    "convert/f32_to_bf16/256MiB": "float32 to bfloat16, 256 MiB",
    "fill/1MiB": "Fill 1 MiB",
    "fill/256MiB": "Fill 256 MiB",
    "pack/2x4": "Pack two vectors of 4",
    "pack/16x16MiB": "Pack 16 tensors of 16 MiB",
    "large/pack": "Pack 64 MiB into new memory",
    "pack/3_planes_u8": "Three uint8 planes to pixels",
    "concat/4x8192x3": "Concat four [8192, 3] side by side",
    "transpose/f16_2048": "Transpose 2048 x 2048 float16",
    "ragged/pad_64x48_i32": "Pad 64 token sequences, with a mask",
    "shift/kv_cache": "Slide a KV cache of 8 MiB by one token",
}

FULL_PAGE = """# Every benchmark

`scripts/bench` writes this page. [Performance](performance.md) has the machine and the method.

A ratio is the other library's time divided by tenon's, so above 1 tenon is faster. In a call,
`3x[4,5]:(1,4)+8` is three tensors of shape [4, 5] with strides (1, 4), each starting 8 bytes past a
cache line.
"""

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
        ]

    header = ["Case", "Call", "tenon", "Fastest peer", "Ratio"]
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


def headlines_text(rows: dict[str, Row], chart: Path) -> str:
    lines = [
        [label, row["tenon"], f"{row['fastest peer']} {row['peer']}", ratio_text(row["peer_ratio"])]
        for label, row in rows.items()
    ]
    picture = f"![How many times as fast tenon is as the fastest peer]({chart.name})"
    return f"{picture}\n\n{table(['Work', 'tenon', 'Fastest peer', 'Times as fast'], lines)}"


def replace_between_markers(page: str, name: str, text: str) -> str:
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    return f"{page[: page.index(begin)]}{begin}\n{text}\n{page[page.index(end) :]}"


def main(results: Path, page_path: Path) -> None:
    runs = {path.stem: json.loads(path.read_text()) for path in results.glob("*.json")}
    native, frameworks = runs["native"], runs["frameworks"]
    sections = sections_of(native, runs.get("avx2"))
    chart = page_path.with_suffix(".svg")
    full_page = page_path.with_name("benchmarks.md")
    by_case = {row["case"]: row for row in native["rows"] if row["peer_ratio"]}
    headlines = {label: by_case[case] for case, label in HEADLINES.items() if case in by_case}
    page = page_path.read_text()
    for name, text in {
        "setup": setup_table(native, frameworks),
        "results": headlines_text(headlines, chart),
        "frameworks": frameworks_table(native["rows"], frameworks),
    }.items():
        page = replace_between_markers(page, name, text)
    if headlines:
        draw_chart(headlines, [chart, results / "chart.png"])
    tables = [f"\n## {title}\n\n{rows_table(rows)}\n" for title, rows in sections.items()]
    full_page.write_text(FULL_PAGE + "".join(tables))
    page_path.write_text(page)
    print(f"Wrote {page_path}, {full_page} and {chart}; {results / 'chart.png'} is a preview.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
