"""Times NumPy, TensorFlow and LiteRT, on one thread, on the `large/` rows of tenon_bench.

Usage: bench_frameworks.py OUTPUT.json
"""

import importlib
import importlib.util
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
MEBI = 1 << 20
SECONDS_EACH = 0.3
FEWEST_CALLS = 3


@dataclass(frozen=True)
class Case:
    name: str
    inputs: list[Array]
    numpy: Callable[..., Array]
    tensorflow: Callable[..., Any]  # Takes the module, then the inputs.


@dataclass(frozen=True)
class Call:
    run: Callable[[], object]
    result: Callable[[], Array]


def cases() -> Iterator[Case]:
    """Mirrors add_large in bench/cases/targets.cc."""
    random = np.random.default_rng(0)

    def power(name: str, dtype: type, base: Array, exponent: Array) -> Case:
        inputs: list[Array] = [base.astype(dtype), exponent.astype(dtype)]
        return Case(name, inputs, np.power, lambda tf, x, y: tf.pow(x, y))

    def arrays(count: int, shape: tuple[int, ...], dtype: type) -> list[Array]:
        return [random.integers(0, 256, shape).astype(dtype) for _ in range(count)]

    def pack(name: str, inputs: list[Array], axis: int) -> Case:
        return Case(
            name,
            inputs,
            lambda *parts: np.stack(parts, axis),
            lambda tf, *parts: tf.stack(parts, axis),
        )

    base, exponent = random.uniform(0.1, 10, MEBI), random.uniform(-4, 4, MEBI)
    yield power("pow_f32", np.float32, base, exponent)
    yield power("pow_f64", np.float64, base, exponent)
    yield power("pow_i32", np.int32, *random.integers(0, 10, (2, MEBI)))
    yield Case(
        "fill",
        [np.array([16 * MEBI], np.int32), np.array(1.5, np.float32)],
        np.full,
        lambda tf, dims, value: tf.fill(dims, value),
    )
    yield pack("pack", arrays(16, (MEBI,), np.float32), 0)
    yield pack("pack_3_planes_u8", arrays(3, (1080, 1920), np.uint8), 2)
    yield pack("pack_2_planes_f32", arrays(2, (1024, 1024), np.float32), 2)
    yield Case(
        "concat",
        arrays(4, (131072, 3), np.float32),
        lambda *parts: np.concatenate(parts, 1),
        lambda tf, *parts: tf.concat(parts, 1),
    )


class NumPy:
    modules = ("numpy",)

    def __init__(self) -> None:
        self.version = np.__version__

    def bind(self, case: Case) -> Call | None:
        def run() -> Array:
            return case.numpy(*case.inputs)

        return Call(run, run)


class TensorFlow:
    modules = ("tensorflow",)

    def __init__(self) -> None:
        self.tf = importlib.import_module("tensorflow")
        self.version = self.tf.__version__
        self.tf.config.set_visible_devices([], "GPU")
        self.tf.config.threading.set_intra_op_parallelism_threads(1)
        self.tf.config.threading.set_inter_op_parallelism_threads(1)

    def bind(self, case: Case) -> Call | None:
        tensors = [self.tf.constant(array) for array in case.inputs]

        def run() -> Any:
            return case.tensorflow(self.tf, *tensors)

        return Call(run, lambda: run().numpy())


class LiteRT:
    modules = ("ai_edge_litert", "tensorflow")  # TensorFlow makes the models.

    def __init__(self) -> None:
        self.tf = importlib.import_module("tensorflow")
        self.runtime = importlib.import_module("ai_edge_litert.interpreter")
        self.version = importlib.import_module("ai_edge_litert").__version__

    def bind(self, case: Case) -> Call | None:
        if case.inputs[0].dtype == np.float64:
            return None  # Its POW has no float64.
        function = self.tf.function(
            lambda *inputs: case.tensorflow(self.tf, *inputs), autograph=False
        )
        graph = function.get_concrete_function(
            *(self.tf.TensorSpec(array.shape, array.dtype) for array in case.inputs)
        )
        converter = self.tf.lite.TFLiteConverter.from_concrete_functions([graph], function)
        model = self.runtime.Interpreter(model_content=converter.convert(), num_threads=1)
        model.allocate_tensors()
        for slot, array in zip(model.get_input_details(), case.inputs, strict=True):
            model.set_tensor(slot["index"], array)

        def result() -> Array:
            model.invoke()
            return np.asarray(model.get_tensor(model.get_output_details()[0]["index"]))

        return Call(model.invoke, result)


def check(actual: Array, expected: Array, who: str) -> None:
    if expected.dtype.kind == "f":
        tolerance = 8 * np.finfo(expected.dtype).eps
        np.testing.assert_allclose(actual, expected, rtol=tolerance, err_msg=who)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=who)


def best_seconds(run: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < FEWEST_CALLS or sum(times) < SECONDS_EACH:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main(output: Path) -> None:
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "2"
    report: dict[str, Any] = {}
    for kind in (NumPy, TensorFlow, LiteRT):
        name = kind.__name__
        if not all(importlib.util.find_spec(module) for module in kind.modules):
            print(f"{name} is left out: it needs {' and '.join(kind.modules)}")
            report[name] = {"version": "missing", "seconds": {}}
            continue
        framework = kind()
        seconds = {}
        for case in cases():
            if call := framework.bind(case):
                check(call.result(), case.numpy(*case.inputs), f"{name}, {case.name}")
                seconds[f"large/{case.name}"] = best_seconds(call.run)
        report[name] = {"version": framework.version, "seconds": seconds}
    output.write_text(json.dumps(report, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
