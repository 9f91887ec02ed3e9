"""Runs all of ONNX's own tests of the operators that tenon has: node_tests.py LIBRARY [FOLDER].

The tests are those in the folder, or else those that the installed onnx package generates.
"""

import importlib
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper
from op_table import OPS, OpTable, type_of

SKIPPED = 77

Arrays = list[NDArray[Any]]
Case = tuple[str, onnx.ModelProto, Arrays, Arrays]


def cases_in_folder(folder: Path) -> Iterator[Case]:
    def load(data: Path, kind: str) -> Arrays:
        files = [data / f"{kind}_{i}.pb" for i in range(len(list(data.glob(f"{kind}_*.pb"))))]
        return [numpy_helper.to_array(onnx.load_tensor(str(file))) for file in files]

    for test in sorted(folder.iterdir()):
        model = onnx.load(str(test / "model.onnx"))
        if len(model.graph.node) == 1 and model.graph.node[0].op_type in OPS:
            for data in test.glob("test_data_set_*"):
                yield test.name, model, load(data, "input"), load(data, "output")


def cases_in_package() -> Iterator[Case]:
    # Importing a module generates its tests. collect_testcases would generate every operator's.
    package = importlib.import_module("onnx.backend.test.case.node")
    for op in OPS:
        importlib.import_module(f"{package.__name__}.{op.lower()}")
    for case in package._NodeTestCases:
        for inputs, outputs in case.data_sets:
            yield case.name, case.model, list(map(np.asarray, inputs)), list(outputs)


def check(table: OpTable, node: onnx.NodeProto, inputs: Arrays, expected: Arrays) -> None:
    inferred = table.validate(node, list(map(type_of, inputs)))
    for known, got, wanted in zip(inferred, table.run(node, inputs), expected, strict=True):
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), (got, wanted)
        assert (known.dtype, known.shape) == (wanted.dtype.name, list(wanted.shape)), known
        claims = zip(known.values, wanted.ravel(), strict=bool(known.values))
        assert all(claim in (None, value) for claim, value in claims), known
        if node.op_type == "Pow" and wanted.dtype.kind == "f":
            # The expected powers are NumPy's, which are not always the nearest either.
            np.testing.assert_array_equal(np.isnan(got), np.isnan(wanted))
            np.testing.assert_array_max_ulp(np.nan_to_num(got), np.nan_to_num(wanted), 4)
        else:
            np.testing.assert_array_equal(got, wanted)


def main(library: str, folder: str | None = None) -> int:
    if folder is not None and not Path(folder).is_dir():
        print(f"Skipped: there is no {folder}")
        return SKIPPED
    if folder is None and onnx.defs.onnx_opset_version() < 18:
        print(f"Skipped: onnx {onnx.__version__} has no opset 18")
        return SKIPPED
    table = OpTable(library)
    passed: Counter[str] = Counter()
    failures = 0
    for name, model, inputs, outputs in (
        cases_in_folder(Path(folder)) if folder else cases_in_package()
    ):
        (node,) = model.graph.node
        try:
            check(table, node, inputs, outputs)
            passed[node.op_type] += 1
        except (AssertionError, ValueError) as error:
            print(f"{name} failed: {error}")
            failures += 1
    print(f"{folder or 'onnx ' + onnx.__version__}: passed {dict(passed)}, failed {failures}")
    return 0 if failures == 0 and passed.keys() == OPS.keys() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
