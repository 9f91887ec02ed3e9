"""Takes ONNX nodes through tenon's op table, by way of the C API."""

import ctypes
import timeit
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

OPS = {"Concat": "Concat", "ConstantOfShape": "Fill", "Pow": "Pow", "Split": "Split"}
MAX_RANK, MAX_VALUES = 8, 16
NUMBER, SYMBOL, UNKNOWN = range(3)
# In the order of tenon_dtype, up to those that these operators take in ONNX.
DTYPES = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
DTYPES += ["float8_e4m3fn", "float8_e5m2", "float16", "bfloat16", "float32", "float64"]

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
    _fields_ = (("number", ctypes.c_int64), ("kind", ctypes.c_int32))


class CType(ctypes.Structure):
    _fields_ = (
        ("dtype", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("dims", Entry * MAX_RANK),
        ("value_count", ctypes.c_int32),
        ("values", Entry * MAX_VALUES),
    )


class Spec(ctypes.Structure):
    _fields_ = (
        ("dtype", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("shape", ctypes.c_int64 * MAX_RANK),
    )


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("dense_and_on_the_cpu", ctypes.c_int64 * 2),
    )


class Attributes(ctypes.Structure):
    _fields_ = (
        ("axis", ctypes.c_int32),
        ("dtype", ctypes.c_int32),
        ("sizes", ctypes.POINTER(ctypes.c_int64)),
        ("size_count", ctypes.c_size_t),
        ("padding", ctypes.c_void_p),
        ("side", ctypes.c_int32),
    )


class Error(ctypes.Structure):
    _fields_ = (("code", ctypes.c_int32), ("message", ctypes.c_char * 1020))


def numbers(values: Any) -> Any:
    return (ctypes.c_int64 * len(values))(*values)


def tensors(arrays: list[NDArray[Any]]) -> Any:
    described = [
        Tensor(each.ctypes.data, DTYPES.index(each.dtype.name), each.ndim, numbers(each.shape))
        for each in arrays
    ]
    return (Tensor * len(arrays))(*described)


def counted(items: Any) -> tuple[Any, ctypes.c_size_t]:
    return items, ctypes.c_size_t(len(items))


class OpTable:
    """Each step raises ValueError, with tenon's message, if tenon refuses it."""

    def __init__(self, library: str) -> None:
        self.tenon = ctypes.CDLL(library)
        self.tenon.tenon_find_op.restype = ctypes.c_void_p
        self.symbols: list[str] = []

    def validate(self, node: onnx.NodeProto, inputs: list[Type]) -> list[Type]:
        results = (CType * len(node.output))()
        self.step("validate", node, results, self.types(node, inputs))()
        return [
            Type(
                DTYPES[each.dtype],
                None if each.rank < 0 else list(map(self.item, each.dims[: each.rank])),
                list(map(self.item, each.values[: each.value_count])),
            )
            for each in results
        ]

    def run(self, node: onnx.NodeProto, inputs: list[NDArray[Any]]) -> list[NDArray[Any]]:
        return self.time_run(node, inputs, 1)[0]

    def time_run(
        self, node: onnx.NodeProto, inputs: list[NDArray[Any]], repeats: int
    ) -> tuple[list[NDArray[Any]], float]:
        """The results, and the seconds that the quickest execution takes."""
        dense = [np.array(each, order="C") for each in inputs + implied_inputs(node)]
        specs = (Spec * len(node.output))()
        self.step("prepare", node, specs, tensors(dense))()
        outs = [np.empty(each.shape[: each.rank], DTYPES[each.dtype]) for each in specs]
        execute = self.step("execute", node, tensors(outs), tensors(dense), None)
        return outs, min(timeit.repeat(execute, number=1, repeat=repeats))

    def step(
        self, name: str, node: onnx.NodeProto, results: Any, inputs: Any, *context: None
    ) -> Any:
        """A function that takes the step."""
        given = attributes_of(node)
        sizes = given.get("split", [])
        attributes = Attributes(given.get("axis", 0), 0, numbers(sizes), len(sizes))
        op = ctypes.c_void_p(self.tenon.tenon_find_op(OPS[node.op_type].encode()))
        function, error = self.tenon[f"tenon_op_{name}"], Error()
        arguments = (*counted(results), *counted(inputs), ctypes.byref(attributes), *context)

        def take() -> None:
            if function(op, *arguments, ctypes.byref(error)) != 0:
                raise ValueError(error.message.decode())

        return take

    def types(self, node: onnx.NodeProto, inputs: list[Type]) -> Any:
        described = [
            CType(
                DTYPES.index(known.dtype),
                -1 if known.shape is None else len(known.shape),
                tuple(map(self.entry, known.shape or [])),
                len(known.values),
                tuple(map(self.entry, known.values)),
            )
            for known in inputs + [type_of(each) for each in implied_inputs(node)]
        ]
        return (CType * len(described))(*described)

    def entry(self, item: Item) -> Entry:
        if not isinstance(item, str):
            return Entry(0, UNKNOWN) if item is None else Entry(item, NUMBER)
        if item not in self.symbols:
            self.symbols.append(item)
        return Entry(self.symbols.index(item), SYMBOL)

    def item(self, entry: Entry) -> Item:
        if entry.kind == SYMBOL:
            return self.symbols[entry.number]
        return entry.number if entry.kind == NUMBER else None
