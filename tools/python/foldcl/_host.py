"""Calls on NumPy's arrays."""

from typing import Any

import numpy as np

from . import _contexts, _core
from ._arrays import is_usable, to_numpy
from ._request import Made, Request
from ._types import I64, NUMBERS, Axis, Mask, Options


class HostRequest(Request):
    def __init__(self, op: int, a: Any, axis: Axis, where: Mask, options: Options) -> None:
        self.context = _contexts.of_device(options.get("device"))
        self.call = _core.Call(self.context, op)
        self.describe(a, axis, where, options)

    array_type = np.ndarray

    @staticmethod
    def repeat(call: _core.Call, made: list[Made], arrays: list[Any], out: Any) -> Any:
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

    @staticmethod
    def adopt(first: Any, slot: int, array: Any) -> Any:
        a = array if type(array) is np.ndarray else to_numpy(array)
        if slot == _core.SEGMENTS and a.dtype.kind in "iu" and a.dtype.char not in "ilq":
            return a.astype(I64)
        return a if is_usable(a) else a.astype(a.dtype.newbyteorder("="))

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
            self.is_repeatable = False
            self.add_result(slot, out.shape, out.dtype.newbyteorder("="))
            out[...] = self.run()

    @staticmethod
    def fetch(result: Any) -> Any:
        return result
