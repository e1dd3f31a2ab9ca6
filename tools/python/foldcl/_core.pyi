from collections.abc import Mapping
from typing import Any

VERSION: str
OPS: dict[str, int]
FORMS: dict[str, int]
DTYPES: dict[str, int]
INPUT_LIMIT: int
SEGMENTS: int
LABELS: int
WEIGHT: int
BIAS: int
VALUES: int
INDICES: int
APPLIED: int
LINEAR: int
LOWER: int
HIGHER: int
NEAREST: int
MIDPOINT: int

def owners_of_queue(array: Any, /) -> tuple[int, int]: ...
def sign(
    arrays: list[Any], array_type: type, work: object, op: str, a: Any, axis: Any, out: Any,
    where: Any, options: Mapping[str, Any], settings: tuple[Any, ...], more: tuple[Any, ...], /
) -> tuple[Any, ...] | None: ...

class Exported:
    stands_for: int
    def __init__(self, capsule: object, /) -> None: ...

class Context:
    fp64: bool
    is_inherited: bool
    def __init__(self, selector: str | None, array: Any = ..., /) -> None: ...

class Call:
    op: int
    adds_max: bool
    k: int
    correction: float
    smallest: bool
    skip_nan: bool
    exact: bool
    method: int
    q: bytes
    map: str | None
    map_dtype: int
    where: str | None
    of: str | None
    result_map: str | None
    then: str | None
    eps: float
    has_bins: bool
    bin_count: int
    low: float
    high: float
    edges: bytes
    has_scan: bool
    max_memory: int
    def __init__(self, context: Context, op_or_form: int, /) -> None: ...
    def describe(
        self, slot: int, dtype: int, shape: tuple[int, ...], strides: tuple[int, ...], /
    ) -> None: ...
    def set_axes(self, bits: int, /) -> None: ...
    def add_parameter(self, name: str, dtype: int, value: bytes, /) -> None: ...
    def shape(self, keep_axes: bool, /) -> tuple[int, ...]: ...
    def dtype(self) -> int: ...
    def run(self, arrays: list[Any], /) -> None: ...
    def enqueue(self, arrays: list[Any], events: list[Any], /) -> int: ...
