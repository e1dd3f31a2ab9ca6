"""NumPy, SciPy and the OpenCL libraries, and the list of all peers. None is required."""

import ctypes
import ctypes.util
import importlib
import math
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import peer_bins
import peer_scan
from peer_base import Peer, Way, bind
from peer_case import Case
from peer_cub import Cub
from peer_select import numpy_functions, on_rows
from peer_torch import Compiled, Deterministic, Jax, PyTorch


class NumPy(Peer):
    name, version = "NumPy", f"NumPy {np.__version__}"

    def ways(self, case: Case) -> list[Way]:
        axes, k = case.axes, case.k
        axis = axes[0] if len(axes) == 1 else None
        real = np.float64 if case.dtype == "f64" else np.float32

        def logsumexp(x: Any) -> Any:
            top = x.max(axes, keepdims=True)
            return top.squeeze(axes) + np.log(np.exp(np.subtract(x, top, dtype=real)).sum(axes))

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
        if case.ops == ["norm2"]:
            return [bind(lambda x: np.sqrt(np.square(x, dtype=real).sum(axes)))]
        if case.ops == ["logsumexp"]:
            return [bind(logsumexp)]
        if not set(case.ops) <= {"sum", "min", "max", "mean", "var"}:
            return []
        wide = {"dtype": np.float32} if case.dtype == "f16" and "m" != case.ops[0][0] else {}
        ways = [bind(lambda x: [getattr(x, op)(axis=axes, **wide) for op in case.ops])]
        if case.ops == ["sum"] and case.dtype in ("f32", "f64"):
            every = list(range(len(case.shape)))
            ways.append(bind(lambda x: np.einsum(x, every, [a for a in every if a not in axes])))
        return ways

    def ways_to_select(self, case: Case) -> list[Way]:
        functions = [] if case.dtype == "bf16" else numpy_functions(case)
        return [bind(on_rows(case, np, function)) for function in functions]

    def has_bins(self, case: Case) -> bool:
        return True

    def ways_to_bin(self, case: Case) -> list[Way]:
        return [bind(function) for function in peer_bins.numpy_functions(case)]

    def ways_to_scan(self, case: Case) -> list[Way]:
        return [] if case.dtype == "bf16" else [bind(f) for f in peer_scan.numpy_functions(case)]


class SciPy(Peer):
    """Only scipy.ndimage, for labels and histograms."""

    name = "SciPy"

    def __init__(self) -> None:
        self.ndimage: Any = importlib.import_module("scipy.ndimage")
        self.version = f"SciPy {importlib.import_module('scipy').__version__}"

    def ways(self, case: Case) -> list[Way]:
        return []

    def has_bins(self, case: Case) -> bool:
        return case.bins[0] != "edges"

    def ways_to_bin(self, case: Case) -> list[Way]:
        return [bind(function) for function in peer_bins.scipy_functions(case, self.ndimage)]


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
    if device["platform"] == "NVIDIA CUDA":
        kinds = PyTorch, Deterministic, Compiled, Jax
        makers = {kind.name: partial(kind, "cuda") for kind in kinds}
        makers["CUB"] = Cub
    elif device["type"] == "cpu":
        makers = {"NumPy": NumPy, "SciPy": SciPy, "PyTorch": partial(PyTorch, "cpu")}
    makers["pyopencl"] = partial(PyOpenCL, device["name"])
    makers["CLBlast"] = partial(CLBlast, device["name"])
    peers = []
    for name, make in makers.items():
        try:
            peers += [make()] if not only or name in only else []
        except (ImportError, OSError, StopIteration, subprocess.CalledProcessError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
    return peers
