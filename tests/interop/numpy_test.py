"""Exchanges tensors with NumPy through DLPack: numpy_test.py MODULE dltensor[_versioned]."""

import ctypes
import sys
import unittest
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

SKIPPED = 77
INT32, TENSOR_BYTES = 5, 40  # Of c_api.h.
VERSIONED_HEADER = 32  # The bytes before the DLTensor.
TENON = ctypes.PyDLL(sys.argv[1])
FORM = sys.argv[2]
VERSIONED = FORM == "dltensor_versioned"

# A capsule keeps the pointer to its name, so both must stay alive.
FRESH, USED = FORM.encode(), f"used_{FORM}".encode()

SIGNED = ["i1", "i2", "i4", "i8", "f2", "f4", "f8", "c8", "c16"]
UNSIGNED = ["u1", "u2", "u4", "u8"]

Address = ctypes.c_void_p


def c_function(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, library))


PYTHON = ctypes.pythonapi
Name, Capsule = ctypes.c_char_p, ctypes.py_object
new_capsule = c_function(PYTHON, "PyCapsule_New", Capsule, Address, Name, Address)
open_capsule = c_function(PYTHON, "PyCapsule_GetPointer", Address, Capsule, Name)
rename_capsule = c_function(PYTHON, "PyCapsule_SetName", ctypes.c_int, Capsule, Name)


def capsule_of(array: NDArray[Any]) -> Any:
    options: dict[str, Any] = {"max_version": (1, 0)} if VERSIONED else {}
    return array.__dlpack__(**options)


def dl_tensor_in(capsule: Any) -> Address:
    return Address(open_capsule(capsule, FRESH) + (VERSIONED_HEADER if VERSIONED else 0))


class FromTenon:
    """A managed tensor from tenon, which NumPy must release."""

    def __init__(self, address: int) -> None:
        self.address = address

    def __dlpack__(self, **_: Any) -> Any:
        return new_capsule(self.address, FRESH, None)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (1, 0)


def copy(array: NDArray[Any]) -> NDArray[Any]:
    capsule = capsule_of(array)
    function = c_function(TENON, f"copy_{FORM}", Address, Address)
    return np.from_dlpack(FromTenon(function(dl_tensor_in(capsule))))


class Integer(ctypes.Structure):
    """A tenon_scalar that holds an int32."""

    _fields_ = [("bytes", ctypes.c_int32 * 4), ("dtype", ctypes.c_int32)]


def fill(array: NDArray[Any], value: int) -> bool:
    capsule = capsule_of(array)
    out = ctypes.create_string_buffer(TENSOR_BYTES)
    assert TENON.tenon_from_dlpack(out, dl_tensor_in(capsule), None) == 0
    return bool(TENON.tenon_fill(out, Integer((value,), INT32), None, None) == 0)


class EitherForm(unittest.TestCase):
    def test_every_dtype_and_layout_comes_back(self) -> None:
        for dtype in SIGNED + UNSIGNED:
            cube = np.arange(24).astype(dtype).reshape(2, 3, 4)
            for array in cube, cube.T, cube[::-1, 1:, ::-2], cube[:, :0], cube[1, 2, 3, ...]:
                np.testing.assert_array_equal(copy(array), array, strict=True)

    def test_tenon_writes_numpys_memory_as_numpys_dtype(self) -> None:
        for dtype in SIGNED:
            array = np.zeros(4, dtype)
            self.assertTrue(fill(array[::-2], -7))
            self.assertEqual(array.tolist(), [0, -7, 0, -7])
        for dtype in UNSIGNED:
            self.assertFalse(fill(np.zeros(4, dtype), -7))

    def test_tenon_releases_what_it_is_given(self) -> None:
        array = np.zeros(4)
        watcher = weakref.ref(array)
        capsule = capsule_of(array)
        address = open_capsule(capsule, FRESH)
        rename_capsule(capsule, USED)
        del array, capsule
        self.assertIsNotNone(watcher())
        c_function(TENON, f"release_{FORM}", None, Address)(address)
        self.assertIsNone(watcher())


class VersionedForm(EitherForm):
    def test_bool(self) -> None:
        array = np.array([True, False, True])
        np.testing.assert_array_equal(copy(array), array, strict=True)

    def test_tenon_reads_but_does_not_write_read_only_data(self) -> None:
        array = np.arange(3)
        is_writable = c_function(TENON, "is_writable", ctypes.c_bool, Address)
        for writable in True, False:
            array.flags.writeable = writable
            capsule = capsule_of(array)
            self.assertEqual(is_writable(open_capsule(capsule, FRESH)), writable)
        self.assertEqual(copy(np.broadcast_to(array, (2, 3))).tolist(), [[0, 1, 2], [0, 1, 2]])

    def test_numpy_sees_a_view_as_read_only(self) -> None:
        lend = c_function(TENON, "lend_reversed_constants", Address)
        array = np.from_dlpack(FromTenon(lend()))
        self.assertEqual(array.tolist(), [3, 2, 1])
        self.assertFalse(array.flags.writeable)
        self.assertTrue(copy(array).flags.writeable)


if __name__ == "__main__":
    old_numpy = np.lib.NumpyVersion(np.__version__) < "2.3.0"
    if VERSIONED and (old_numpy or not hasattr(TENON, f"copy_{FORM}")):
        print("The versioned form needs NumPy 2.3 and dlpack.h 1.0")
        sys.exit(SKIPPED)
    unittest.main(argv=[sys.argv[0], "VersionedForm" if VERSIONED else "EitherForm"])
