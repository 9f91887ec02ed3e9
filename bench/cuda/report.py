"""Times PyTorch on tenon_bench's GPU cases, and prints the two side by side.

    python3 torch_cases.py RESULTS.json

RESULTS.json is tenon_bench's --benchmark_out.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch  # type: ignore[import-not-found, unused-ignore]

Call = Callable[[], object]

BYTES = 256 << 20
FLOATS = BYTES // 4
ROWS = FLOATS // 16
ROUNDS = 7
CALLS = 20


def tensors(count: int, *shape: int, dtype: torch.dtype = torch.float32) -> list[torch.Tensor]:
    return [(0.5 + 1.5 * torch.rand(shape)).to(dtype) for _ in range(count)]


def into(function: Callable[..., torch.Tensor], *arguments: object) -> Call:
    """Writes to a result that already exists, as tenon's cases do."""
    return partial(function, *arguments, out=function(*arguments))


def power(dtype: torch.dtype) -> Call:
    return into(torch.pow, *tensors(2, BYTES // dtype.itemsize, dtype=dtype))


def transpose() -> Call:
    out, matrix = tensors(2, 8192, 8192)
    return partial(out.copy_, matrix.t())


def pad() -> Call:
    """pad_sequence has no form that takes its result."""
    sequences = [torch.arange(8 * i) for i in range(1, 65)]
    return partial(torch.nn.utils.rnn.pad_sequence, sequences, batch_first=True)


# PyTorch has no CRC.
CASES: dict[str, Callable[[], Call]] = {
    "fill/f32/256MiB": lambda: partial(torch.empty(FLOATS).fill_, 1),
    "pow/f16/256MiB": lambda: power(torch.float16),
    "pow/f32/256MiB": lambda: power(torch.float32),
    "pow/f64/256MiB": lambda: power(torch.float64),
    "pow/f32/256MiB_to_2.2": lambda: into(torch.pow, *tensors(1, FLOATS), 2.2),
    "pow/f32/256MiB_squared": lambda: into(torch.pow, *tensors(1, FLOATS), 2),
    "pack/f32/16x16MiB": lambda: into(torch.stack, tensors(16, ROWS)),
    "pack/f32/1000x16": lambda: into(torch.stack, tensors(1000, 16)),
    "pack/u8/3_planes": lambda: into(torch.stack, tensors(3, BYTES // 4, dtype=torch.uint8), -1),
    "pack/f32/2_planes": lambda: into(torch.stack, tensors(2, FLOATS // 2), -1),
    "pack/f32/16_planes": lambda: into(torch.stack, tensors(16, ROWS), -1),
    "concat/f32/4_narrow": lambda: into(torch.cat, tensors(4, ROWS, 3), 1),
    "concat/u8/4_misaligned": lambda: into(
        torch.cat, tensors(4, BYTES // 4 + 1, dtype=torch.uint8)
    ),
    "copy/f32/transposed": transpose,
    "pack_padded/i64/64_ragged": pad,
}


def microseconds(call: Call) -> float:
    start = torch.cuda.Event(enable_timing=True)
    stop = torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(CALLS):
        call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1e3 / CALLS


def main(results: Path) -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    print(f"{'case':28}{'tenon, us':>12}{'PyTorch, us':>14}{'ratio':>8}")
    for run in json.loads(results.read_text())["benchmarks"]:
        name = run["name"].removeprefix("cuda/").partition("/iterations")[0]
        if name in CASES:
            with torch.device("cuda"):
                call = CASES[name]()
            ours = run["real_time"]
            theirs = min(microseconds(call) for _ in range(ROUNDS))
            print(f"{name:28}{ours:12.1f}{theirs:14.1f}{theirs / ours:7.2f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
