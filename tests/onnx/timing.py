"""Times inference beside ONNX's, and mixed Pow beside same-dtype Pow: timing.py LIBRARY.

ONNX infers whole graphs, which Python hands over as bytes. So its time is that of a graph of many
such nodes, less that of the same graph with an operator that it does not know.
"""

import ctypes
import sys
import timeit

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.onnx_cpp2py_export import shape_inference
from op_table import OPS, OpTable, Type, counted

COPIES = 2000
# Importing onnx teaches NumPy bfloat16.
POW_DTYPES = ["float16", "bfloat16", "float32", "float64", "int8", "int32", "int64"]

IMAGE = Type("float32", ["batch", 3, 224, None])
STATES = Type("float32", ["batch", "sequence", 384])
NODES = {
    "Pow, rank 3 to a scalar": ("Pow", [STATES, Type("float32", [])], 1, {}),
    "Concat of 2, rank 4": ("Concat", [IMAGE] * 2, 1, {"axis": 1}),
    "Concat of 3, rank 4": ("Concat", [IMAGE] * 3, 1, {"axis": 1}),
    "Concat of 3, with values": (
        "Concat",
        [Type("int64", [1], [-1]), Type("int64", [1], [7]), Type("int64", [2], [12, 32])],
        1,
        {"axis": 0},
    ),
    "Fill, rank 3": ("ConstantOfShape", [Type("int64", [3], [2, 4, 8])], 1, {}),
    "Split in 2, by an input": ("Split", [STATES, Type("int64", [2], [128, 256])], 2, {"axis": 2}),
}


def onnx_seconds(op: str, inputs: list[Type], outputs: int, attributes: dict[str, int]) -> float:
    graph = onnx.GraphProto(name="copies")
    names = [f"x{i}" for i in range(len(inputs))]
    for name, known in zip(names, inputs, strict=True):
        if known.values:
            graph.initializer.append(numpy_helper.from_array(np.array(known.values), name))
        else:
            dtype = helper.np_dtype_to_tensor_dtype(np.dtype(known.dtype))
            graph.input.append(helper.make_tensor_value_info(name, dtype, known.shape))
    for copy in range(COPIES):
        results = [f"y{copy}.{i}" for i in range(outputs)]
        graph.node.append(helper.make_node(op, names, results, **attributes))
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 18)]
    ).SerializeToString()
    runs = timeit.repeat(
        lambda: shape_inference.infer_shapes(model, False, False, True), number=1, repeat=30
    )
    return min(runs) / COPIES


def time_inference(table: OpTable) -> None:
    timer = table.tenon.time_validation
    timer.restype = ctypes.c_double
    print(f"| Node | tenon, ns | onnx {onnx.__version__}, ns |")
    for title, (op, inputs, outputs, attributes) in NODES.items():
        node = helper.make_node(op, [], [""] * outputs, **attributes)
        table.validate(node, inputs)
        call = (OPS[op].encode(), ctypes.c_size_t(outputs), *counted(table.types(node, inputs)))
        ours = min(timer(*call, attributes.get("axis", 0), 2000) for _ in range(1000))
        overhead = onnx_seconds("Unheard", inputs, outputs, attributes)
        theirs = onnx_seconds(op, inputs, outputs, attributes) - overhead
        print(f"| {title} | {ours * 1e9:.0f} | {theirs * 1e9:.0f} |")


def pow_speed(table: OpTable, base: str, exponent: str, count: int, one_exponent: bool) -> float:
    """As a share of the speed that the same numbers get with exponents of the base's dtype."""
    random = np.random.default_rng(0)
    bases = random.uniform(0.5, 2, count).astype(base)
    exponents = random.uniform(4, 9, () if one_exponent else count)
    exponents = np.asarray(exponents).astype("float16").astype(exponent)
    node = helper.make_node("Pow", [], [""])
    inputs = [[bases, exponents.astype(base)], [bases, exponents]]
    repeats = 5 + 2_000_000 // count
    rounds = [[table.time_run(node, each, repeats)[1] for each in inputs] for _ in range(7)]
    same, mixed = np.min(rounds, axis=0)
    return float(same / mixed)


def time_mixed_pow(table: OpTable) -> None:
    print("| Base | Exponent | 64 Ki, one exponent | 64 Ki | 4 Mi |")
    for base in POW_DTYPES[:4]:
        for exponent in POW_DTYPES:
            if exponent != base:
                speeds = [
                    pow_speed(table, base, exponent, count, one_exponent)
                    for count, one_exponent in [(1 << 16, True), (1 << 16, False), (1 << 22, False)]
                ]
                print(f"| {base} | {exponent} |", " | ".join(f"{s:.0%}" for s in speeds), "|")


if __name__ == "__main__":
    for section in (time_inference, time_mixed_pow):
        section(OpTable(sys.argv[1]))
