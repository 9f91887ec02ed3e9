"""Times PyTorch on the cases that tenon_cuda_bench printed, and prints the tables for cuda.md.

    python3 report.py CASES.jsonl

Without PyTorch, or where it sees no GPU, its cells are left empty.
"""

import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

try:
    import torch  # type: ignore[import-not-found, unused-ignore]

    HAS_TORCH = torch.cuda.is_available()
except ImportError:
    HAS_TORCH = False

Json = dict[str, Any]
Call = Callable[[], object]

CALLS = 10
REPLAYS = 9
TOLERANCE = 1.05


def tensor(layout: Json, bases: str = "positive") -> Any:
    values = 0.5 + 1.5 * torch.rand(layout["storage"])
    if bases != "positive":
        values *= torch.where(torch.rand_like(values) < 0.5, -1 if bases == "signed" else 0, 1)
    storage = values.to(getattr(torch, layout["dtype"]))
    return storage.as_strided(layout["shape"], layout["strides"], layout["offset"])


def torch_call(case: Json) -> Call | None:
    """Writes to results that already exist, as tenon's cases do, wherever PyTorch can."""
    if "crc32c" in case["op"] or "ragged" in case["op"]:
        return None
    axis = case["axis"]
    inputs = [
        tensor(layout, case["bases"] if i == 0 else "positive")
        for i, layout in enumerate(case["inputs"])
    ]
    outs = [tensor(layout) for layout in case["outputs"]]
    calls: dict[str, Call] = {
        "fill": lambda: outs[0].fill_(1),
        "copy": lambda: outs[0].copy_(inputs[0]),
        "pow": lambda: torch.pow(inputs[0], case.get("exponent", inputs[-1]), out=outs[0]),
        "pack": lambda: torch.stack(inputs, axis, out=outs[0]),
        "concat": lambda: torch.cat(inputs, axis, out=outs[0]),
        "split": lambda: torch.split_with_sizes_copy(
            inputs[0], [out.shape[axis] for out in outs], axis, out=outs
        ),
        "pack_padded": lambda: torch.nn.utils.rnn.pad_sequence(inputs, batch_first=True),
        "convert": lambda: (
            outs[0].copy_(inputs[0])
            if len(inputs) == 1
            else torch.addcmul(inputs[2], inputs[0], inputs[1], out=outs[0])
        ),
        "shift": lambda: (
            outs[0]
            .narrow(axis, 0, outs[0].shape[axis] - 1)
            .copy_(outs[0].narrow(axis, 1, outs[0].shape[axis] - 1).clone())
        ),
    }
    return calls[case["op"]]


def microseconds(call: Call) -> float:
    """The median of graph replays, which leave out Python's own time."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            call()
    start = torch.cuda.Event(enable_timing=True)
    stop = torch.cuda.Event(enable_timing=True)

    def replay() -> float:
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e3 / CALLS

    return statistics.median(replay() for _ in range(REPLAYS))


def torch_microseconds(case: Json) -> float | None:
    if not HAS_TORCH:
        return None
    try:
        with torch.device("cuda"):
            call = torch_call(case)
        return None if call is None else microseconds(call)
    except RuntimeError as error:  # One case must not cost the whole table.
        print(f"PyTorch failed on {case['name']}: {error}", file=sys.stderr)
        return None


def row(case: Json, theirs: float | None) -> str:
    """A figure is bold if it misses its target."""
    share = 100 * case["copy"] / case["tenon"]
    ours = f"{case['tenon']:.1f}"
    cells = [
        case["name"],
        f"**{ours}**" if theirs is not None and case["tenon"] > TOLERANCE * theirs else ours,
        "" if theirs is None else f"{theirs:.1f}",
        f"**{share:.0f}%**" if share < case["target"] else f"{share:.0f}%",
        f"{case['target']}%" if case["target"] else "",
    ]
    return f"| {' | '.join(cells)} |"


def main(path: Path) -> None:
    records = [json.loads(line) for line in path.read_text().splitlines()]
    if HAS_TORCH:
        print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}.")
    print("Microseconds, as the median of graph replays. Bold misses a target.")
    print("The peer is PyTorch, or for CRC32C nvCOMP.\n")
    print("| Case | tenon | Peer | Of copy bandwidth | Target |\n|---|---|---|---|---|")
    for case in records:
        if "tenon" in case:
            print(row(case, case.get("nvcomp") or torch_microseconds(case)), flush=True)
    print("\n| On the host, with 64 floats | Microseconds |\n|---|---|")
    for call in records:
        if "host" in call:
            print(f"| {call['name']} | {call['host']:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
