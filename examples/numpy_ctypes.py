"""Calls tenon on NumPy arrays through ctypes: numpy_ctypes.py path/to/libtenon.so"""

import ctypes
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

DTYPES = {"uint8": 2, "int32": 5, "uint32": 6, "int64": 7, "float16": 11, "float32": 13}


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("device", ctypes.c_int32),
        ("device_index", ctypes.c_int32),
    ]


class Error(ctypes.Structure):
    _fields_ = [("code", ctypes.c_int32), ("message", ctypes.c_char * 1020)]


def tensor_of(array: NDArray[Any]) -> Tensor:
    """Borrows the array. NumPy's strides count bytes, and tenon's count elements."""
    if not array.dtype.isnative or any(step % array.itemsize for step in array.strides):
        raise ValueError("the array must have native byte order, and strides of whole elements")
    numbers = ctypes.c_int64 * array.ndim
    strides = numbers(*(step // array.itemsize for step in array.strides))
    dtype = DTYPES[array.dtype.name]
    return Tensor(array.ctypes.data, dtype, array.ndim, numbers(*array.shape), strides)


def call(function: Any, *tensors: Tensor) -> None:
    """Calls an operator that takes only tensors, on the calling thread."""
    error = Error()
    if function(*map(ctypes.byref, tensors), None, ctypes.byref(error)) != 0:
        raise ValueError(error.message.decode())


if __name__ == "__main__":
    tenon = ctypes.CDLL(sys.argv[1])
    pixels = np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    scale = np.array([1, 0.5, 0.25], np.float32).reshape(3, 1, 1)
    shift = np.array(-1, np.float32)
    planes = np.empty((3, 2, 2), np.float16)
    crc = np.empty((), np.uint32)

    arrays: list[NDArray[Any]] = [planes, pixels.transpose(2, 0, 1), scale, shift]
    call(tenon.tenon_convert_scaled_into, *map(tensor_of, arrays))
    call(tenon.tenon_crc32c_into, tensor_of(crc), tensor_of(planes))
    print(planes.reshape(3, 4).tolist())
    print(f"{crc:08x}")
