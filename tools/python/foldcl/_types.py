"""NumPy's types beside the library's, and the hints that the functions share."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core

DType: TypeAlias = np.dtype[Any]


class Shaped(Protocol):
    """A pyopencl array, or a tensor with DLPack."""

    @property
    def shape(self) -> Any:
        ...


Array: TypeAlias = ArrayLike | Shaped
Axis: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
Mask: TypeAlias = Array | str

# Of the input's kind: a NumPy array or scalar, or a pyopencl array.
Result: TypeAlias = Any


class Options(TypedDict, total=False):
    """The keywords that every function takes beyond NumPy's. See help(foldcl)."""

    map: str | None
    inputs: Sequence[Array]
    params: Mapping[str, Any]
    by: Array | None
    groups: int | None
    segments: Array | None
    exact: bool
    device: str | int | None
    max_memory: int | None


I64: DType = np.dtype(np.int64)
F32: DType = np.dtype(np.float32)
F64: DType = np.dtype(np.float64)

# ml_dtypes has these types.
NARROW = {"bfloat16": "bf16", "float8_e4m3fn": "f8e4m3", "float8_e5m2": "f8e5m2"}

# From the library's numbers, for the types that NumPy has.
DTYPES: dict[int, DType] = {
    number: np.dtype("?" if name == "bool" else f"{name[0]}{int(name[1:]) // 8}")
    for name, number in _core.DTYPES.items()
    if name not in NARROW.values()
}


# A tensor of such a type from DLPack gets one of these, which only hold its bytes.
STAND_INS: dict[int, DType] = {
    _core.DTYPES[name]: np.dtype([(f"foldcl {name}", "u2" if name == "bf16" else "u1")])
    for name in NARROW.values()
}


class Numbers(dict[DType, int]):
    """The library's number for each type."""

    def __missing__(self, dtype: DType) -> int:
        if dtype.name not in NARROW or not dtype.isnative:
            raise TypeError(f"foldcl cannot take the dtype {dtype}")
        self[dtype] = _core.DTYPES[NARROW[dtype.name]]
        return self[dtype]


NUMBERS = Numbers({dtype: number for number, dtype in (DTYPES | STAND_INS).items()})


def in_numpy(dtype: DType) -> DType:
    """That type if NumPy itself has it, and otherwise f32."""
    return DTYPES.get(NUMBERS[dtype], F32)
