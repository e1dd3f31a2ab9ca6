"""The libraries that peers.py times, each behind one interface. None is required."""

import ctypes
import ctypes.util
import importlib
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

Call = Callable[[], Any]
# Given one input, a way prepares the call that reduces it.
Way = Callable[[Any], Call]

NAMES = {"u8": "uint8", "f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}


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

    @staticmethod
    def from_row(row: dict[str, str], gpu: bool) -> "Case":
        def numbers(column: str) -> list[int]:
            return [] if row[column] in ("-", "all") else [int(n) for n in row[column].split(",")]

        shape = numbers("gpu_shape" if gpu else "cpu_shape")
        dense = [math.prod(shape[axis + 1:]) for axis in range(len(shape))]
        axes = tuple(a % len(shape) for a in numbers("axes")) or tuple(range(len(shape)))
        return Case(
            row["name"], row["op"].split(","), sum(numbers("k")), row["dtype"], shape,
            numbers("strides") or dense, axes, row["data"],
            any(row[column] != "-" for column in ("exact", "own", "map")), row["segments"],
        )

    @property
    def span(self) -> int:
        return 1 + sum((n - 1) * s for n, s in zip(self.shape, self.strides))

    @property
    def length(self) -> int:
        return math.prod(self.shape[a] for a in self.axes)

    @property
    def input_bytes(self) -> int:
        return self.span * int(self.dtype.lstrip("buif")) // 8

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

    def first(self, array: Any) -> Any:
        if self.segments != "-":
            return array[self.offsets[0]:self.offsets[1]]
        return array[tuple(slice(None) if a in self.axes else 0 for a in range(len(self.shape)))]


def bind(function: Callable[[Any], Any]) -> Way:
    return lambda data: partial(function, data)


class Peer:
    """By default its inputs are NumPy arrays, and a call returns one result per operator."""

    name = version = ""

    def supports(self, case: Case) -> bool:
        plain = case.dtype in NAMES and case.data in ("-", "random", "ascending")
        plain &= not case.special and (case.segments == "-" or self.name == "CUB")
        return plain and min(case.strides) > 0 and bool(self.ways(case))

    def ways(self, case: Case) -> list[Way]:
        raise NotImplementedError

    def inputs(self, case: Case, copies: int) -> list[Any]:
        random, shape = np.random.default_rng(0), (copies, case.span)
        if case.data == "ascending":
            flat: Any = np.arange(copies * case.span).reshape(shape) % case.length / case.length
        elif case.dtype == "u8":
            flat = random.integers(0, 256, shape, dtype=np.uint8)
        else:
            flat = random.standard_normal(shape, dtype=np.float32)
        flat = flat.astype(NAMES[case.dtype], copy=False)
        strides = [s * flat.itemsize for s in case.strides]
        return [np.lib.stride_tricks.as_strided(row, case.shape, strides) for row in flat]

    def to_numpy(self, array: Any) -> Any:
        return np.asarray(array)

    def first_slice(self, case: Case, data: Any) -> Any:
        """Flat, and in float64."""
        return case.first(data).astype(np.float64).ravel()

    def first_results(self, case: Case, result: Any) -> list[Any]:
        parts = result if isinstance(result, (tuple, list)) else [result]
        return [self.to_numpy(part.reshape(-1)[: case.k or 1]) for part in parts]

    def finish(self) -> None:
        """Waits for the calls made so far."""

    def own_timing(self, calls: list[Call]) -> float | None:
        """For a peer that a loop in Python would slow down."""
        return None


class NumPy(Peer):
    name, version = "NumPy", f"NumPy {np.__version__}"

    def ways(self, case: Case) -> list[Way]:
        axes, k = case.axes, case.k
        axis = axes[0] if len(axes) == 1 else None

        def topk(x: Any) -> Any:
            indices = np.argpartition(x, -k, axis=-1)[..., -k:]
            values = np.take_along_axis(x, indices, -1)
            order = np.argsort(-values, axis=-1)
            return np.take_along_axis(values, order, -1), np.take_along_axis(indices, order, -1)

        if case.dtype == "bf16":
            return []
        if case.ops == ["topk"]:
            return [bind(topk)] if case.is_rows else []
        if case.ops == ["argmax"]:
            return [bind(lambda x: x.argmax(axis))]
        if not set(case.ops) <= {"sum", "min", "max", "mean", "var"}:
            return []
        wide = {"dtype": np.float32} if case.dtype == "f16" and "m" != case.ops[0][0] else {}
        ways = [bind(lambda x: [getattr(x, op)(axis=axes, **wide) for op in case.ops])]
        if case.ops == ["sum"] and case.dtype in ("f32", "f64"):
            every = list(range(len(case.shape)))
            ways.append(bind(lambda x: np.einsum(x, every, [a for a in every if a not in axes])))
        return ways


class PyTorch(Peer):
    name = "PyTorch"

    def __init__(self, device: str) -> None:
        self.torch: Any = importlib.import_module("torch")
        self.device, self.version = device, f"PyTorch {self.torch.__version__}"
        self.finish()

    def inputs(self, case: Case, copies: int) -> list[Any]:
        torch, dtype = self.torch, getattr(self.torch, NAMES[case.dtype])
        shape = (copies, -(-case.span // 256) * 256)
        flat = torch.empty(shape, dtype=dtype, device=self.device)
        if case.data == "ascending":
            flat[:] = torch.arange(shape[1], device=self.device) % case.length / case.length
        elif case.dtype == "u8":
            flat.random_(0, 256)
        else:
            flat.normal_()
        return [row.as_strided(case.shape, case.strides) for row in flat]

    def to_numpy(self, array: Any) -> Any:
        return (array.float() if array.dtype == self.torch.bfloat16 else array).cpu().numpy()

    def first_slice(self, case: Case, data: Any) -> Any:
        return case.first(data).double().flatten()

    def finish(self) -> None:
        if self.device == "cuda":
            self.torch.cuda.synchronize()

    def ways(self, case: Case) -> list[Way]:
        torch, axes = self.torch, case.axes
        axis = axes[0] if len(axes) == 1 else None

        def describe(x: Any) -> Any:
            variance, mean = torch.var_mean(x, axes, correction=0)
            return (*torch.aminmax(x, dim=axis), mean, variance)

        single: dict[str, Callable[[Any], Any]] = {
            "sum": lambda x: x.sum(axes),
            "min": lambda x: x.amin(axes),
            "max": lambda x: x.amax(axes),
            "mean": lambda x: x.mean(axes, dtype=None if x.is_floating_point() else torch.float32),
            "var": lambda x: x.var(axes, correction=0),
            "argmax": lambda x: x.argmax(axis),
            "norm2": lambda x: torch.linalg.vector_norm(x, dim=axes),
            "logsumexp": lambda x: x.logsumexp(axes),
            "topk": lambda x: x.topk(case.k, dim=axis),
        }
        if not set(case.ops) <= set(single):
            return []
        ways: list[Callable[[Any], Any]] = [lambda x: [single[op](x) for op in case.ops]]
        if len(case.ops) == 1:
            ways = [single[case.ops[0]]]
        if case.ops == ["min", "max", "mean", "var"]:
            ways.append(describe)
        if case.ops == ["argmax"] and axis is not None:
            ways.append(lambda x: x.max(axis).indices)
        if case.ops == ["mean"] and case.dtype == "u8":
            ways.append(lambda x: x.sum(axes) / case.length)
        if case.ops == ["var"] and axes == (0, 2, 3) and self.device == "cuda":
            ways.append(lambda x: torch.batch_norm_stats(x, 0)[1] ** -2)
        return [bind(way) for way in ways]


class Cub(PyTorch):
    """peer_cub.cu, on memory that PyTorch allocates."""

    name = "CUB"
    KINDS = ["sum f32", "sum f16", "sum u8", "sum f64", "max f32", "argmax f32", "argmax bf16"]

    def __init__(self) -> None:
        super().__init__("cuda")
        source = Path(__file__).with_name("peer_cub.cu")
        built = source.parents[2] / "build" / "peer_cub.so"
        if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
            built.parent.mkdir(exist_ok=True)
            flags = ["-O3", "-arch=native", "-shared", "-Xcompiler", "-fPIC", "-w"]
            subprocess.run(["nvcc", *flags, source, "-o", built], check=True)
        self.library = ctypes.CDLL(str(built))
        self.library.repeat.restype = ctypes.c_double
        number = self.library.version()
        self.version = f"CUB {number // 100000}.{number // 100 % 1000}.{number % 100}"

    def ways(self, case: Case) -> list[Way]:
        kind = f"{','.join(case.ops)} {case.dtype}"
        if kind not in self.KINDS or not case.is_rows:
            return []
        rows = math.prod(case.shape) // case.length
        pitch = case.strides[0] if len(case.shape) == 2 and rows > 1 else case.length
        offsets = None
        if case.segments != "-":
            if rows > 1 or case.ops == ["argmax"]:
                return []
            offsets, rows = self.torch.from_numpy(case.offsets).cuda(), len(case.offsets) - 1
        names = {"sum u8": "int64", "sum f64": "float64", "argmax f32": "int32"}
        dtype = getattr(self.torch, {**names, "argmax bf16": "int32"}.get(kind, "float32"))
        out = self.torch.empty(2 * rows + 2, dtype=dtype, device="cuda")

        def run(segmented: bool, x: Any, count: int = 1, step: int = 0, copies: int = 1) -> Any:
            numbers = [self.KINDS.index(kind), segmented, x.data_ptr(), out.data_ptr(), rows]
            numbers += [case.length, pitch, 0 if offsets is None else offsets.data_ptr()]
            numbers += [count, step, copies]
            self.seconds = self.library.repeat(*map(ctypes.c_int64, numbers))
            if self.seconds < 0:
                raise RuntimeError("a CUB call failed")
            return out

        # A few long rows are faster one after another than as segments.
        modes = [mode for mode, fits in ((True, rows > 1), (False, rows <= 16)) if fits]
        modes = modes if offsets is None else [True]
        return [partial(lambda mode, x: partial(run, mode, x), mode) for mode in modes]

    def own_timing(self, calls: list[Any]) -> float:
        step = calls[-1].args[1].data_ptr() - calls[0].args[1].data_ptr()
        step //= max(len(calls) - 1, 1)
        times: list[float] = []
        calls[0]()
        count = min(1 + int(0.02 / self.seconds), 10000)
        for _ in range(11 if self.seconds < 0.02 else 3):
            calls[0](count, step, len(calls))
            times.append(self.seconds)
        return float(np.median(times))


class PyOpenCL(Peer):
    """Its own reductions cover whole arrays only."""

    name = "pyopencl"

    def __init__(self, device_name: str) -> None:
        self.cl: Any = importlib.import_module("pyopencl")
        self.array: Any = importlib.import_module("pyopencl.array")
        devices = [d for p in self.cl.get_platforms() for d in p.get_devices()]
        device = next(d for d in devices if d.name.strip() == device_name)
        self.queue = self.cl.CommandQueue(self.cl.Context([device]))
        tools: Any = importlib.import_module("pyopencl.tools")
        self.pool = tools.MemoryPool(tools.ImmediateAllocator(self.queue))
        self.version = f"pyopencl {self.cl.VERSION_TEXT}"

    def inputs(self, case: Case, copies: int) -> list[Any]:
        arrays = super().inputs(case, copies)
        return [self.array.to_device(self.queue, x, allocator=self.pool) for x in arrays]

    def to_numpy(self, array: Any) -> Any:
        return array.get()

    def first_slice(self, case: Case, data: Any) -> Any:
        return super().first_slice(case, data.get())

    def finish(self) -> None:
        self.queue.finish()

    def ways(self, case: Case) -> list[Way]:
        if case.ops != ["sum"] or case.length != case.span or "16" in case.dtype:
            return []
        return [bind(partial(self.array.sum, dtype=np.uint64 if case.dtype == "u8" else None))]


class CLBlast(PyOpenCL):
    """Whole f32 arrays by its level-1 routines, and matrices as a product with ones."""

    name = "CLBlast"

    def __init__(self, device_name: str) -> None:
        super().__init__(device_name)
        self.library = ctypes.CDLL(ctypes.util.find_library("clblast") or "libclblast.so")
        self.version = "CLBlast"

    def ways(self, case: Case) -> list[Way]:
        whole = case.length == case.span
        matrix = case.span == math.prod(case.shape) and (case.is_rows or case.axes == (0,))
        if case.dtype != "f32" or case.ops != ["sum"] or not matrix:
            return []
        size, handle = ctypes.c_size_t, ctypes.c_void_p
        queue = ctypes.pointer(handle(self.queue.int_ptr))
        slices = case.span // case.length
        out = self.array.zeros(self.queue, slices, np.float32)
        ones = self.array.zeros(self.queue, 1 if whole else case.length, np.float32) + 1

        def vector(x: Any) -> tuple[Any, ...]:
            return handle(x.data.int_ptr), size(0), size(1)

        def run(x: Any) -> Any:
            if whole:
                routine, arguments = "CLBlastSsum", (size(case.span), *vector(out)[:2], *vector(x))
            else:
                rows, columns = (slices, case.length) if case.is_rows else (case.length, slices)
                layout = (101, 111 if case.is_rows else 112, size(rows), size(columns))
                routine = "CLBlastSgemv"
                arguments = (*layout, ctypes.c_float(1), *vector(x)[:2], size(columns))
                arguments += (*vector(ones), ctypes.c_float(0), *vector(out))
            if getattr(self.library, routine)(*arguments, queue, None):
                raise RuntimeError(f"{routine} failed")
            return out

        return [bind(run)]


def available_peers(device: dict[str, Any], only: list[str] | None) -> list[Peer]:
    makers: dict[str, Callable[[], Peer]] = {}
    if device["exchange"] == "ptx":
        makers = {"CUB": Cub, "PyTorch": partial(PyTorch, "cuda")}
    elif device["type"] == "cpu":
        makers = {"NumPy": NumPy, "PyTorch": partial(PyTorch, "cpu")}
    makers["pyopencl"] = partial(PyOpenCL, device["name"])
    makers["CLBlast"] = partial(CLBlast, device["name"])
    peers = []
    for name, make in makers.items():
        try:
            peers += [make()] if not only or name in only else []
        except (ImportError, OSError, StopIteration, subprocess.CalledProcessError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
    return peers
