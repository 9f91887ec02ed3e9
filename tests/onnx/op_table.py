"""Takes ONNX nodes through tenon's op table, by way of the library built from bridge.cc."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

OPS = {"Concat": "Concat", "ConstantOfShape": "Fill", "Pow": "Pow", "Split": "Split"}
MAX_RANK, MAX_VALUES = 8, 16
NOTHING, NUMBER, SYMBOL = range(3)

# A number, the name of a symbol, or None if nothing is known.
Item = int | str | None


@dataclass
class Type:
    """What is known of a tensor. A shape of None has an unknown rank."""

    dtype: str
    shape: list[Item] | None
    values: list[Item] = field(default_factory=list)


def type_of(array: NDArray[Any]) -> Type:
    has_values = array.dtype.kind in "iu" and array.size <= MAX_VALUES
    return Type(array.dtype.name, list(array.shape), array.ravel().tolist() if has_values else [])


def attributes_of(node: onnx.NodeProto) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}


def implied_inputs(node: onnx.NodeProto) -> list[NDArray[Any]]:
    """ConstantOfShape has as an attribute the value that Fill has as an input."""
    if node.op_type != "ConstantOfShape":
        return []
    value = attributes_of(node).get("value")
    return [np.zeros((), np.float32) if value is None else numpy_helper.to_array(value)]


class Entry(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int64), ("number", ctypes.c_int64))


class Operand(ctypes.Structure):
    _fields_ = (
        ("dtype", ctypes.c_char_p),
        ("data", ctypes.c_void_p),
        ("rank", ctypes.c_int64),
        ("dims", Entry * MAX_RANK),
        ("value_count", ctypes.c_size_t),
        ("values", Entry * MAX_VALUES),
    )


class Node(ctypes.Structure):
    _fields_ = (
        ("op", ctypes.c_char_p),
        ("axis", ctypes.c_int64),
        ("sizes", ctypes.POINTER(ctypes.c_int64)),
        ("size_count", ctypes.c_size_t),
        ("inputs", ctypes.POINTER(Operand)),
        ("input_count", ctypes.c_size_t),
        ("results", ctypes.POINTER(Operand)),
        ("result_count", ctypes.c_size_t),
    )


class OpTable:
    """Each step raises ValueError, with tenon's message, if tenon refuses it."""

    def __init__(self, bridge: str) -> None:
        self.bridge = ctypes.CDLL(bridge)
        self.symbols: list[str] = []

    def validate(self, node: onnx.NodeProto, inputs: list[Type]) -> list[Type]:
        return self.time_validation(node, inputs, 1)[0]

    def time_validation(
        self, node: onnx.NodeProto, inputs: list[Type], repeats: int
    ) -> tuple[list[Type], float]:
        """The results' types, and the seconds that one validation takes."""
        call = self.describe(node, inputs + [type_of(each) for each in implied_inputs(node)])
        seconds = self.timed_step("validate_node", call, repeats)
        return self.results_of(call), seconds

    def run(self, node: onnx.NodeProto, inputs: list[NDArray[Any]]) -> list[NDArray[Any]]:
        return self.time_run(node, inputs, 1)[0]

    def time_run(
        self, node: onnx.NodeProto, inputs: list[NDArray[Any]], repeats: int
    ) -> tuple[list[NDArray[Any]], float]:
        """The results, and the seconds that the quickest execution takes."""
        dense = [np.array(each, order="C") for each in inputs + implied_inputs(node)]
        call = self.describe(node, [type_of(each) for each in dense])
        for i, array in enumerate(dense):
            call.inputs[i].data = array.ctypes.data
        self.step("prepare_node", call)
        outs = [np.empty(each.shape, each.dtype) for each in self.results_of(call)]
        for i, array in enumerate(outs):
            call.results[i].data = array.ctypes.data
        return outs, min(self.timed_step("execute_node", call, 1) for _ in range(repeats))

    def timed_step(self, name: str, call: Node, repeats: int) -> float:
        seconds = ctypes.c_double()
        self.step(name, call, repeats, ctypes.byref(seconds))
        return seconds.value / repeats

    def step(self, name: str, call: Node, *more: Any) -> None:
        function = self.bridge[name]
        function.restype = ctypes.c_char_p
        if message := function(ctypes.byref(call), *more):
            raise ValueError(message.decode())

    def describe(self, node: onnx.NodeProto, inputs: list[Type]) -> Node:
        attributes = attributes_of(node)
        sizes = attributes.get("split", [])
        return Node(
            OPS[node.op_type].encode(),
            attributes.get("axis", 0),
            (ctypes.c_int64 * len(sizes))(*sizes),
            len(sizes),
            (Operand * len(inputs))(*map(self.operand, inputs)),
            len(inputs),
            (Operand * len(node.output))(),
            len(node.output),
        )

    def operand(self, known: Type) -> Operand:
        return Operand(
            dtype=known.dtype.encode(),
            rank=-1 if known.shape is None else len(known.shape),
            dims=tuple(map(self.entry, known.shape or [])),
            value_count=len(known.values),
            values=tuple(map(self.entry, known.values)),
        )

    def entry(self, item: Item) -> Entry:
        if not isinstance(item, str):
            return Entry(NOTHING) if item is None else Entry(NUMBER, item)
        if item not in self.symbols:
            self.symbols.append(item)
        return Entry(SYMBOL, self.symbols.index(item))

    def item(self, entry: Entry) -> Item:
        if entry.kind == SYMBOL:
            return self.symbols[entry.number]
        return entry.number if entry.kind == NUMBER else None

    def results_of(self, call: Node) -> list[Type]:
        return [
            Type(
                each.dtype.decode(),
                None if each.rank < 0 else list(map(self.item, each.dims[: each.rank])),
                list(map(self.item, each.values[: each.value_count])),
            )
            for each in call.results[: call.result_count]
        ]
