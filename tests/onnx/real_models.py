"""Compares tenon with ONNX on whole models: real_models.py LIBRARY.

For each node that tenon has an operator for, it gives tenon what ONNX's inference knows of the
inputs, and compares what the two know of the outputs. It then runs the model in ONNX Runtime, and
holds both tenon's inference and its results to that run. The models are downloaded.
"""

import sys
from collections import Counter
from typing import Any

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper, shape_inference, version_converter
from op_table import MAX_VALUES, OPS, Item, OpTable, Type, attributes_of, type_of

Arrays = dict[str, NDArray[Any]]

TOKENS = np.arange(1000, 1014).reshape(2, 7)
MODELS: dict[tuple[str, str], Arrays] = {
    ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"): {
        "input_ids": TOKENS,
        "attention_mask": np.ones_like(TOKENS),
        "token_type_ids": np.zeros_like(TOKENS),
    },
    ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"): {
        "input": np.arange(10, 33).reshape(1, 23),
        "input_lengths": np.array([23]),
        "scales": np.array([0.667, 1, 0.8], np.float32),
    },
}

# ONNX propagates no values through the operators of older sets.
LEAST_OPSET = 15


def inferred_types(model: onnx.ModelProto) -> dict[str, Type]:
    graph = shape_inference.infer_shapes(model, data_prop=True).graph
    types = {}
    for value in [*graph.input, *graph.value_info, *graph.output]:
        tensor = value.type.tensor_type
        if tensor.elem_type == onnx.TensorProto.UNDEFINED:
            continue
        shape = [d.dim_value if d.HasField("dim_value") else d.dim_param for d in tensor.shape.dim]
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type).name
        types[value.name] = Type(dtype, shape if tensor.HasField("shape") else None)
    return types


def known_to_onnx(model: onnx.ModelProto, names: set[str]) -> dict[str, Type]:
    """ONNX shows a vector's values only as a shape, so a scalar is expanded to each one."""
    plain = inferred_types(model)
    vectors = [n for n in names if plain.get(n) and plain[n].dtype == "int64"]
    vectors = sorted(n for n in vectors if len(plain[n].shape or []) == 1)
    probed = onnx.ModelProto()
    probed.CopyFrom(model)
    probed.graph.initializer.append(numpy_helper.from_array(np.float32(0), "probe"))
    probed.graph.node.extend(
        helper.make_node("Expand", ["probe", n], [f"probe:{n}"]) for n in vectors
    )
    types = inferred_types(probed)

    # ONNX makes up a name for each unknown size. One that only a probe has says nothing.
    named = {d for n, t in types.items() if not n.startswith("probe:") for d in t.shape or []}
    for name in vectors:
        shown = types[f"probe:{name}"].shape or []
        values = [d if isinstance(d, int) or d in named else None for d in shown]
        types[name].values = values if len(values) <= MAX_VALUES else []
    for tensor in model.graph.initializer:
        types[tensor.name] = type_of(numpy_helper.to_array(tensor))
    for node in model.graph.node:
        if node.op_type == "Constant":
            types[node.output[0]] = type_of(numpy_helper.to_array(attributes_of(node)["value"]))
    return types


def run(model: onnx.ModelProto, names: set[str], feeds: Arrays) -> Arrays:
    shown = onnx.ModelProto()
    shown.CopyFrom(model)
    wanted = sorted(names - feeds.keys())
    missing = set(wanted) - {each.name for each in model.graph.output}
    shown.graph.output.extend(onnx.ValueInfoProto(name=name) for name in missing)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(shown.SerializeToString(), options)
    return feeds | dict(zip(wanted, session.run(wanted, feeds), strict=True))


def facts(known: Type, symbols: set[Item]) -> dict[tuple[str, int], Item]:
    """The rank, sizes and values that are numbers or among `symbols`."""
    found: dict[tuple[str, int], Item] = {}
    if known.shape is not None:
        found["rank", 0] = len(known.shape)
    for kind, items in (("size", known.shape or []), ("value", known.values)):
        for i, item in enumerate(items):
            if isinstance(item, int) or (item is not None and item in symbols):
                found[kind, i] = item
    return found


def compare(table: OpTable, model: onnx.ModelProto, feeds: Arrays) -> Counter[tuple[str, str]]:
    nodes = [node for node in model.graph.node if node.op_type in OPS]
    names = {name for node in nodes for name in [*node.input, *node.output]}
    types = known_to_onnx(model, names)
    real = run(model, names, feeds)
    tally: Counter[tuple[str, str]] = Counter()
    for node in nodes:
        inputs = [types.get(name, Type(real[name].dtype.name, None)) for name in node.input]
        meanings: dict[Item, Item] = {}
        for name, known in zip(node.input, inputs, strict=True):
            truth = type_of(real[name])
            meanings |= zip(known.shape or [], truth.shape or [], strict=False)
            meanings |= zip(known.values, truth.values, strict=False)
        symbols = {item for item in meanings if isinstance(item, str)}

        less = more = unsound = differs = False
        results = table.run(node, [real[name] for name in node.input])
        for name, known, got in zip(
            node.output, table.validate(node, inputs), results, strict=True
        ):
            ours = facts(known, symbols)
            theirs = facts(types.get(name, Type(known.dtype, None)), symbols)
            less |= any(
                key not in ours or (isinstance(item, int) and ours[key] != item)
                for key, item in theirs.items()
            )
            more |= any(
                key not in theirs or isinstance(item, int) > isinstance(theirs[key], int)
                for key, item in ours.items()
            )
            truth = facts(type_of(real[name]), set())
            unsound |= any(
                truth.get(key) != (meanings[item] if item in symbols else item)
                for key, item in ours.items()
            )
            differs |= type_of(got) != type_of(real[name]) or got.tobytes() != real[name].tobytes()
        has_values = any(
            value is not None
            for name in node.output
            if name in types
            for value in types[name].values
        )
        outcomes = {
            "nodes": True,
            "values": has_values,
            "more": more,
            "less": less,
            "false": unsound,
            "differ": differs,
        }
        tally.update((node.op_type, outcome) for outcome, holds in outcomes.items() if holds)
        if less or unsound or differs:
            print(node.name, outcomes, inputs, [types.get(name) for name in node.output])
    return tally


def main(library: str) -> int:
    table = OpTable(library)
    print(f"onnx {onnx.__version__}, onnxruntime {onnxruntime.__version__}")
    print("| Model | Operator | Nodes | With values | More | Less | False claims | Other bits |")
    failures = 0
    for (repository, file), feeds in MODELS.items():
        model = onnx.load(hf_hub_download(repository, file))
        if model.opset_import[0].version < LEAST_OPSET:
            model = version_converter.convert_version(model, LEAST_OPSET)
        del model.graph.value_info[:]
        tally = compare(table, model, feeds)
        for op in sorted({op for op, _ in tally}):
            counts = [
                tally[op, column]
                for column in ("nodes", "values", "more", "less", "false", "differ")
            ]
            print("|", " | ".join(map(str, [repository, op, *counts])), "|")
            failures += sum(counts[3:])
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
