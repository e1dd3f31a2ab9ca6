"""CUB, through peer_cub.cu. It takes the headers of NVIDIA's nvidia-cuda-cccl wheel if that is
installed, since those that come with nvcc are older."""

import ctypes
import math
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peer_bins
from peer_base import Way
from peer_case import Case
from peer_torch import BUILD, PyTorch


class Cub(PyTorch):
    name = "CUB"
    KINDS = [
        "sum f32", "sum f16", "sum u8", "sum f64", "max f32", "max u8", "max bf16",
        "argmax f32", "argmax bf16", "argmax f16", "argmax i8", "topk f32",
        "scan f32", "scan i32", "histogram u8", "histogram u16", "histogram f32",
    ]

    def __init__(self) -> None:
        super().__init__("cuda")
        source = Path(__file__).with_name("peer_cub.cu")
        built = BUILD / "peer_cub.so"
        if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
            built.parent.mkdir(exist_ok=True)
            flags = ["-O3", "-arch=native", "-shared", "-Xcompiler", "-fPIC", "-w"]
            wheels = (Path(folder).glob("nvidia/*/include/cccl") for folder in sys.path)
            flags += [f"-I{headers}" for found in wheels for headers in found]
            subprocess.run(["nvcc", *flags, source, "-o", built], check=True)
        self.library = ctypes.CDLL(str(built))
        self.library.repeat.restype = ctypes.c_double
        number = self.library.version()
        self.version = f"CUB {number // 100000}.{number // 100 % 1000}.{number % 100}"

    def ways_to_apply(self, case: Case) -> list[Way]:
        return []

    def ways_to_select(self, case: Case) -> list[Way]:
        return []

    def repeat(self, kind: str, job: list[int], count: int = 1, step: int = 0, copies: int = 1,
               *, span: tuple[float, float] = (0, 0)) -> None:
        numbers = map(ctypes.c_int64, [self.KINDS.index(kind), *job, count, step, copies])
        self.seconds = self.library.repeat(*numbers, *map(ctypes.c_double, span))
        if self.seconds < 0:
            raise RuntimeError("a CUB call failed")

    def has_bins(self, case: Case) -> bool:
        channels = peer_bins.channels(case)
        known = case.bins[0] == "equal" and f"histogram {case.dtype}" in self.KINDS
        return known and (channels == 1 or (channels == 3 and case.dtype == "u8"))

    def ways_to_bin(self, case: Case) -> list[Way]:
        channels, bins = peer_bins.channels(case), peer_bins.bin_count(case)
        out = self.torch.empty((channels, bins), dtype=self.torch.int32, device="cuda")

        def run(kind: str, x: Any, *repeats: int) -> Any:
            job = [0, x.data_ptr(), out.data_ptr(), channels, case.length, 0, bins, 0]
            self.repeat(kind, job, *repeats, span=peer_bins.bin_range(case))
            return [out.T]

        return [lambda x: partial(run, f"histogram {case.dtype}", x)]

    def ways_to_scan(self, case: Case) -> list[Way]:
        kind = f"scan {case.dtype}"
        if kind not in self.KINDS or case.ops != ["sum"] or case.length != case.span:
            return []
        dtype = getattr(self.torch, case.result_type("sum"))
        out = self.torch.empty(case.shape, dtype=dtype, device="cuda")

        def run(kind: str, x: Any, *repeats: int) -> Any:
            self.repeat(kind, [0, x.data_ptr(), out.data_ptr(), 1, case.length, 0, 0, 0], *repeats)
            return [out]

        return [lambda x: partial(run, kind, x)]

    def ways(self, case: Case) -> list[Way]:
        kind = f"{','.join(case.ops)} {case.dtype}"
        if kind not in self.KINDS or not case.is_rows:
            return []
        rows = math.prod(case.shape) // case.length
        pitch = case.strides[0] if len(case.shape) == 2 and rows > 1 else case.length
        if case.k and (rows > 16 or case.segments != "-" or self.library.version() < 300200):
            return []
        offsets = None
        if case.segments != "-":
            if rows > 1 or case.ops == ["argmax"]:
                return []
            offsets, rows = self.torch.from_numpy(case.offsets).cuda(), len(case.offsets) - 1
        names = {"sum u8": "int64", "sum f64": "float64", "max u8": "uint8"}
        name = "int32" if case.ops == ["argmax"] else names.get(kind, "float32")
        dtype = getattr(self.torch, name)
        out = self.torch.empty(2 * rows * (case.k or 1) + 2, dtype=dtype, device="cuda")

        def run(segmented: bool, x: Any, *repeats: int) -> Any:
            numbers = [segmented, x.data_ptr(), out.data_ptr(), rows, case.length, pitch, case.k]
            self.repeat(kind, [*numbers, 0 if offsets is None else offsets.data_ptr()], *repeats)
            return out

        # A few long rows are faster one after another than as segments.
        fitting = (True, rows > 1 and not case.k), (False, rows <= 16)
        modes = [mode for mode, fits in fitting if fits]
        modes = modes if offsets is None else [True]
        return [partial(lambda mode, x: partial(run, mode, x), mode) for mode in modes]

    def first_results(self, case: Case, result: Any) -> list[Any]:
        """Its top-k is unsorted."""
        return [np.sort(part)[::-1] for part in super().first_results(case, result)]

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
