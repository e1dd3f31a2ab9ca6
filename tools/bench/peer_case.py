"""A benchmark case, as `foldcl bench --list` describes it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

NAMES = {
    "u8": "uint8", "i8": "int8", "u16": "uint16", "i16": "int16", "i32": "int32",
    "f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64",
}
RESULT_NAMES = {**NAMES, "f8e4m3": "float8_e4m3fn", "f8e5m2": "float8_e5m2"}
FORMS = ("softmax", "log_softmax", "layer_norm", "rms_norm", "normalize")
DRAWN = ("constant", "two-valued", "heavy-tailed", "smooth")
LINE_BYTES = 64
SPECIAL = ("exact", "own", "map", "of", "where")


@dataclass
class Case:
    name: str
    ops: list[str]
    k: int
    dtype: str
    shape: list[int]
    strides: list[int]
    axes: tuple[int, ...]
    data: str
    special: bool  # it is exact, or has code of its own
    segments: str
    kind: str  # its class
    then: str  # this and the rest are for an apply, and else empty
    weight: tuple[int, ...]  # the axes along which it varies
    result: str
    causal: bool
    q: list[float]  # of a median or a quantile that is the one operator, and else empty
    method: str
    bins: list[str]  # their kind, their count and any range; or empty
    scan: str  # its kind, or empty

    @staticmethod
    def from_row(row: dict[str, str], gpu: bool) -> "Case":
        def numbers(column: str) -> list[int]:
            return [] if row[column] in ("-", "all") else [int(n) for n in row[column].split(",")]

        shape = numbers("gpu_shape" if gpu else "cpu_shape")
        dense = [math.prod(shape[axis + 1:]) for axis in range(len(shape))]
        axes = tuple(a % len(shape) for a in numbers("axes")) or tuple(range(len(shape)))
        then = row["then"].strip("-")
        applies = bool(then) or row["op"] in FORMS
        scan = row["scan"].strip("-")
        along_last = (applies or scan) and row["axes"] == "-"
        causal = row["where"] == "causal" and row["op"].endswith("softmax") and len(shape) > 1
        own_type = row["dtype"] if "f" in row["dtype"] else "f32"
        q = {"median": "0.5", "quantile": row["q"]}.get(row["op"])
        return Case(
            row["name"], row["op"].split(","), sum(numbers("k")), row["dtype"], shape,
            numbers("strides") or dense, axes[-1:] if along_last else axes,
            row["data"], any(row[c] != "-" for c in SPECIAL if not (causal and c == "where")),
            row["segments"], row["class"], then, tuple(a % len(shape) for a in numbers("weight")),
            (row["result"].strip("-") or own_type) if applies else "", causal,
            [float(each) for each in q.split(",")] if q else [],
            row["method"].strip("-") or "linear",
            [] if row["bins"] == "-" else row["bins"].split(":"), scan,
        )

    @property
    def applies(self) -> bool:
        return bool(self.result)

    @property
    def has_formula(self) -> bool:
        """Whether peer_apply.py knows this apply."""
        known = {"": self.ops, "standardise": ["mean", "std"], "quantise": ["maxabs"]}
        reals = self.is_real and "f" in self.result and self.segments == "-"
        return reals and self.ops == known.get(self.then)

    @property
    def span(self) -> int:
        return 1 + sum((n - 1) * s for n, s in zip(self.shape, self.strides))

    @property
    def length(self) -> int:
        return math.prod(self.shape[a] for a in self.axes)

    @property
    def element_bytes(self) -> int:
        return int(self.dtype.lstrip("bcuif").split("e")[0]) // 8

    @property
    def input_bytes(self) -> int:
        return self.span * self.element_bytes

    @property
    def is_real(self) -> bool:
        return "f" in self.dtype

    @property
    def is_dense(self) -> bool:
        return self.strides == [math.prod(self.shape[a + 1:]) for a in range(len(self.shape))]

    @property
    def wasted_bytes(self) -> int:
        """Those between its elements, in the lines of the cache that it touches, on average."""
        stretch, count, step = self.element_bytes, 1, LINE_BYTES
        for stride, size in sorted((abs(s), n) for s, n in zip(self.strides, self.shape)):
            stride *= self.element_bytes
            if count == 1 and stride < stretch + LINE_BYTES:
                stretch += (size - 1) * stride
            else:
                count, step = count * size, math.gcd(step, stride)
        lines = sum(-(-(start + stretch) // LINE_BYTES) for start in range(0, LINE_BYTES, step))
        return max(count * lines * step - math.prod(self.shape) * self.element_bytes, 0)

    def result_type(self, op: str) -> str:
        """NumPy's name for the type that foldcl gives."""
        if op == "argmax" or (op == "sum" and not self.is_real):
            return "int64"
        if not self.is_real and op not in ("min", "max", "topk"):
            return "float64"
        return "float32" if self.dtype == "bf16" else NAMES[self.dtype]

    @property
    def is_rows(self) -> bool:
        """Whether it is one run of equally spaced, contiguous slices."""
        dense = self.span == math.prod(self.shape) and self.strides[-1] == 1
        trailing = self.axes == tuple(range(len(self.shape) - len(self.axes), len(self.shape)))
        return trailing and (dense or (len(self.shape) == 2 and self.axes == (1,)))

    @cached_property
    def offsets(self) -> Any:
        """Of its segments, drawn as in check/trial_segments.c."""
        kind, mean = self.segments.split(":")
        count = self.length // int(mean)
        z = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
        shares = ((z >> np.uint64(11)) + 1.0) * 2.0**-53
        if kind == "power-law":
            shares **= -1 / 1.2
        margin = self.length // 50 if kind == "one-huge" else 0
        if margin:
            shares[count // 3] = count / 2
        ends = np.concatenate([[0], np.cumsum(shares)])
        return margin + (ends / ends[-1] * (self.length - 2 * margin)).astype(np.int32)

    def drawn(self, uniform: Any, places: Callable[[], Any]) -> Any:
        """Turns numbers from 0 to 1 into one of the DRAWN kinds of data, as in check/data.c."""
        if self.data == "smooth":
            wave = 0.01 + 0.98 * abs(places() % 6007 / 3003.5 - 1) + (uniform - 0.5) / 115
            return wave if self.is_real else wave * 2 ** (8 * self.element_bytes)
        if self.data == "constant":
            return uniform * 0 + (0.1 if self.is_real else 1)
        if self.data == "two-valued":
            return (uniform < 0.5) * 4.25 - 1.5 if self.is_real else (uniform < 0.5) * 101
        size = 1 / abs(2 * uniform - 1).clip(2.0**-24) - 1
        if self.is_real:
            return size * (1 - 2 * (uniform < 0.5))
        return size.clip(0, 2 ** (8 * self.element_bytes - 1) - 1)

    def ascending(self, places: Any) -> Any:
        """Integers wrap as they are stored."""
        return places % self.length / self.length if self.is_real else places % self.length

    def first(self, array: Any) -> Any:
        if self.segments != "-":
            return array[self.offsets[0]:self.offsets[1]]
        return array[tuple(slice(None) if a in self.axes else 0 for a in range(len(self.shape)))]
