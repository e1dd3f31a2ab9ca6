"""Calls on host memory: NumPy's arrays, what NumPy can convert, and CPU tensors through DLPack."""

import sys
from typing import Any

import numpy as np

from . import _contexts, _core
from ._request import Made, Request
from ._types import I64, NUMBERS, STAND_INS, Axis, DType, Mask, Options

# DLPack's numbers for memory that the host can read, and for types.
HOST_DEVICES = 1, 3, 11
KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
NARROW_KINDS = {(4, 16): "bf16", (10, 8): "f8e4m3", (12, 8): "f8e5m2"}


def is_pyopencl(a: object) -> bool:
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(a, module.Array)


class Exported:
    """Owns a tensor from DLPack, and shows it to NumPy."""

    def __init__(self, tensor: Any) -> None:
        if tensor.__dlpack_device__()[0] not in HOST_DEVICES:
            raise BufferError("the tensor is not in host memory: copy it there, as with .cpu()")
        try:
            self.capsule = tensor.__dlpack__(max_version=(1, 0))
        except TypeError:
            self.capsule = tensor.__dlpack__()
        address, (kind, bits, lanes), shape, strides = _core.read_dlpack(self.capsule)
        if lanes != 1 or bits % 8 or (kind not in KINDS and (kind, bits) not in NARROW_KINDS):
            raise TypeError(f"foldcl cannot take DLPack's type {kind} of {lanes} x {bits} bits")
        size = bits // 8
        self.dtype: DType = (
            np.dtype(f"{KINDS[kind]}{size}")
            if kind in KINDS
            else STAND_INS[NARROW_KINDS[kind, bits]]
        )
        self.__array_interface__ = {
            "version": 3,
            "typestr": f"|V{size}",
            # An empty tensor may have no address, which NumPy refuses.
            "data": (address or id(self), True),
            "shape": shape,
            "strides": strides and tuple(stride * size for stride in strides),
        }


def to_numpy(a: Any) -> Any:
    if isinstance(a, np.ndarray):
        # Its base class would bring back the elements that are masked.
        if hasattr(a, "filled"):
            raise TypeError("for a masked array, give a.data and where=~np.ma.getmaskarray(a)")
    elif is_pyopencl(a):
        raise TypeError("a pyopencl array can only go with a first argument that is one")
    elif hasattr(a, "__dlpack__"):
        exported = Exported(a)
        return np.asarray(exported).view(exported.dtype)
    return np.asarray(a)


def is_usable(a: Any) -> bool:
    return a.dtype.isnative and not any(stride % (a.itemsize or 1) for stride in a.strides)


def adopt(a: Any, slot: int) -> Any:
    if type(a) is not np.ndarray:
        a = to_numpy(a)
    if slot == _core.SEGMENTS and a.dtype.kind in "iu" and a.dtype.char not in "ilq":
        return a.astype(I64)
    return a if is_usable(a) else a.astype(a.dtype.newbyteorder("="))


class HostRequest(Request):
    def __init__(self, op: int, a: Any, axis: Axis, where: Mask, options: Options) -> None:
        self.context = _contexts.of_device(options.get("device"))
        self.call = _core.Call(self.context, op)
        self.describe(a, axis, where, options)

    # The options name the device, so this is the same for all.
    place = type

    @staticmethod
    def repeat(known: tuple[_core.Call, list[Made]], arrays: list[Any], out: Any) -> Any:
        call, made = known
        if out is not None:
            arrays.append(out)
            call.run(arrays)
            return out
        for shape, dtype, _, _ in made:
            arrays.append(np.empty(shape, dtype))
        call.run(arrays)
        if len(made) > 1:
            return arrays[-len(made):]
        return arrays[-1] if shape else arrays[-1][()]

    def adopt(self, slot: int, array: Any) -> Any:
        return adopt(array, slot)

    def run_into(self, slot: int, out: Any) -> None:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, as the input is, not {type(out).__name__}")
        if not out.flags.writeable:
            raise ValueError("out is read-only")
        # An apply or a scan can write over its input's very elements.
        may_be_same = slot == _core.APPLIED or self.call.has_scan
        others = [a for a in self.arrays() if not (may_be_same and a is out)]
        if is_usable(out) and not any(np.may_share_memory(out, a) for a in others):
            self.call.describe(slot, NUMBERS[out.dtype], out.shape, out.strides)
            self.run(out)
        else:
            self.add_result(slot, out.shape, out.dtype.newbyteorder("="))
            out[...] = self.run()

    def fetch(self, result: Any) -> Any:
        return result

    def another(self, op: int, a: Any, options: Options) -> Request:
        place: Options = {"device": options.get("device"), "max_memory": options.get("max_memory")}
        return HostRequest(op, a, None, True, place)
