"""One call of the library, described by NumPy's arguments."""

import operator
import sys
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._types import DTYPES, F32, NUMBERS, Axis, DType, Mask, Options, in_numpy

AxisError: type[Exception] = getattr(np, "exceptions", np).AxisError


def axis_bits(axis: Any, rank: int) -> int:
    bits = 0
    for given in axis if isinstance(axis, tuple) else (axis,):
        if isinstance(given, bool):
            raise TypeError("an axis must be an integer, not a bool")
        number = operator.index(given)
        if not -rank <= number < rank:
            raise AxisError(number, rank)
        if bits >> number % rank & 1:
            raise ValueError("duplicate value in 'axis'")
        bits |= 1 << number % rank
    return bits


def level_of_caller() -> int:
    """The `stacklevel` for a warning that names the line which called this package."""
    packages = [f.f_globals.get("__package__") for f, _ in traceback.walk_stack(sys._getframe(1))]
    return 1 + packages.count(__package__)


# The shape, type and strides of a result that a call makes, and its bytes.
Made: TypeAlias = tuple[tuple[int, ...], DType, tuple[int, ...], int]


class Request(ABC):
    """A subclass knows one kind of array. It sets `call` and `context`, and then calls describe."""

    call: _core.Call
    context: _core.Context

    array_type: type

    # Turns the result into what the caller gets, each time that the call is run.
    then: Callable[[Any], Any] | None = None

    # How many numbers the call and `then` hold, such as a histogram's edges.
    numbers_held = 0

    # Whether its call would serve the same arguments again.
    is_repeatable = True

    @staticmethod
    @abstractmethod
    def repeat(call: _core.Call, made: list[Made], arrays: list[Any], out: Any) -> Any:
        """Runs a call on the arrays that it reads. Gives `out`, its one new result, or a list."""

    @staticmethod
    @abstractmethod
    def adopt(first: Any, slot: int, array: Any) -> Any:
        """An array that the library can read beside the first. It is a copy only if it must be."""

    @staticmethod
    @abstractmethod
    def fetch(result: Any) -> Any:
        """A new result that is not empty, on the host. It may have to wait for it."""

    @abstractmethod
    def run_into(self, slot: int, out: Any) -> None:
        """Runs the call, with the caller's array for its result."""

    def bind(self, slot: int, given: Any) -> Any:
        array = self.bound[slot] = self.adopt(self.bound.get(0), slot, given)
        if array is not given:
            self.converted.add(slot)
        self.call.describe(slot, NUMBERS[array.dtype], array.shape, array.strides)
        return array

    def add_result(self, slot: int, shape: tuple[int, ...], dtype: DType) -> None:
        strides: tuple[int, ...] = ()
        step = dtype.itemsize
        for size in shape[::-1]:
            strides = step, *strides
            step *= size or 1
        self.call.describe(slot, NUMBERS[dtype], shape, strides)
        self.made.append((shape, dtype, strides, 0 if 0 in shape else step))

    def arrays(self) -> list[Any]:
        return [self.bound[slot] for slot in sorted(self.bound)]

    @property
    def is_grouped(self) -> bool:
        return _core.SEGMENTS in self.bound or _core.LABELS in self.bound

    def run(self, out: Any = None) -> Any:
        return self.repeat(self.call, self.made, self.arrays(), out)

    def conversions(self) -> list[tuple[int, int]]:
        """The position and the slot of each array that the library could not read as it was."""
        return [(i, slot) for i, slot in enumerate(sorted(self.bound)) if slot in self.converted]

    def describe(self, a: Any, axis: Axis, where: Mask, options: Options) -> None:
        self.bound: dict[int, Any] = {}
        self.converted: set[int] = set()
        self.made: list[Made] = []
        a = self.bind(0, a)
        self.inputs = [a]
        self.rank: int = a.ndim
        self.has_mask = False
        if options:
            self.read_options(options)
        if where is not True:
            self.read_mask(where)
        self.axes = (1 << self.rank) - 1
        # NumPy lets a single number be reduced along axis 0.
        if axis is not None and (self.rank or axis not in (0, -1)):
            self.axes = axis_bits(axis, self.rank)
            self.call.set_axes(self.axes)
        if _core.LABELS in self.bound:
            self.check_labels(self.bound[_core.LABELS].shape)

    def check_labels(self, shape: tuple[int, ...]) -> None:
        """Broadcasting gives the labels for the rows of a square table to its columns."""
        varying = sum(1 << self.rank - len(shape) + i for i, size in enumerate(shape) if size > 1)
        if varying and not varying & self.axes:
            self.is_repeatable = False
            warnings.warn(
                "by varies along no reduced axis. Axes are matched from the last, so a label for "
                "each row needs by=labels[:, None]",
                stacklevel=level_of_caller(),
            )

    def add_input(self, array: Any) -> str:
        """Gives the name by which expressions read it."""
        number = len(self.inputs)
        if number == _core.INPUT_LIMIT:
            raise ValueError(f"a call reads at most {number} arrays, with masks and weights")
        self.inputs.append(self.bind(number, array))
        self.rank = max(self.rank, self.inputs[-1].ndim)
        return f"x{number}"

    def read_options(self, options: Options) -> None:
        if not options.keys() <= Options.__optional_keys__:
            unknown = min(options.keys() - Options.__optional_keys__)
            raise TypeError(f"got an unexpected keyword argument {unknown!r}")
        call = self.call
        call.map = options.get("map")
        if not isinstance(call.map, str | None):
            raise TypeError('map must be a str of OpenCL C, such as "x * x"')
        call.exact = bool(options.get("exact"))
        if (most := options.get("max_memory")) is not None:
            if isinstance(most, str) or not most >= 1:
                raise ValueError("max_memory must be a positive number of bytes")
            call.max_memory = int(most)
        for array in options.get("inputs", ()):
            self.add_input(array)
        if params := options.get("params"):
            self.read_parameters(params)
        if (segments := options.get("segments")) is not None:
            self.bind(_core.SEGMENTS, segments)
        if options.get("by") is not None:
            self.read_labels(options)
        elif options.get("groups") is not None:
            raise TypeError("groups needs by")

    def read_parameters(self, params: Mapping[str, Any]) -> None:
        """As in NumPy, Python's floats take the precision of the data."""
        reals = [t for t in (in_numpy(a.dtype) for a in self.inputs) if t.kind in "fc"]
        is_narrow = bool(reals) and not any(t.char in "dD" for t in reals)
        for name, given in params.items():
            value = np.asarray(given)
            if value.ndim or value.dtype.kind not in "biuf":
                raise TypeError(f"params[{name!r}] must be one real number; arrays go in inputs")
            dtype = value.dtype
            if type(given) is float and (is_narrow or not self.context.fp64) or dtype.char == "e":
                dtype = F32
            elif type(given) is int and -(2**31) <= given < 2**31 or dtype.itemsize < 4:
                dtype = np.dtype(np.int32)
            self.add_parameter(name, value.astype(dtype))

    def add_parameter(self, name: str, value: Any) -> None:
        self.call.add_parameter(name, NUMBERS[value.dtype], value.tobytes())

    def read_labels(self, options: Options) -> None:
        labels = self.bind(_core.LABELS, options["by"])
        if labels.dtype.kind not in "biu":
            raise TypeError(f"by must hold integers, not {labels.dtype}")
        self.rank = max(self.rank, labels.ndim)
        self.call.has_bins = True
        if (groups := options.get("groups")) is not None:
            self.call.bin_count = operator.index(groups)

    def read_mask(self, where: Mask) -> None:
        if isinstance(where, str):
            self.call.where = where
            return
        self.has_mask = True
        shapes = [a.shape for a in self.inputs]
        self.call.where = self.add_input(where)
        mask = self.inputs[-1]
        # pyopencl's comparisons give i8.
        if mask.dtype.char not in ("?" if isinstance(mask, np.ndarray) else "?b"):
            raise TypeError(f"where must hold bool, not {mask.dtype}")
        if mask.shape != shapes[0]:
            shape = np.broadcast_shapes(*shapes)
            if np.broadcast_shapes(shape, mask.shape) != shape:
                raise ValueError(f"where has shape {mask.shape}, which does not fit {shape}")

    def default_dtype(self) -> DType:
        try:
            # Only an apply's default can be a type that NumPy lacks, and it is then the input's.
            return DTYPES.get(self.call.dtype(), self.inputs[0].dtype)
        except ValueError as error:
            # The library's word for an operator that is not defined on a type.
            if " cannot take " in str(error):
                raise TypeError(str(error)) from None
            raise

    def finish(
        self, slot: int, dtype: DType | None, out: Any = None, keepdims: bool = False
    ) -> Any:
        """Runs a call that has one result. With no dtype, it has the library's default."""
        if dtype is None:
            dtype = self.default_dtype()
        return self.finish_as(slot, self.call.shape(keepdims), dtype, out)

    def finish_as(self, slot: int, shape: tuple[int, ...], dtype: DType, out: Any) -> Any:
        if out is None:
            self.add_result(slot, shape, dtype)
            return self.run()
        if getattr(out, "shape", shape) != shape:
            raise ValueError(f"out has shape {out.shape}, but the result has {shape}")
        self.run_into(slot, out)
        return out
