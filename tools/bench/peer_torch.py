"""PyTorch, torch.compile and JAX, all on memory that PyTorch allocates."""

import importlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import peer_bins
import peer_scan
from peer_apply import Operands, built_in, formula, make_operands
from peer_base import Call, Peer, Way, bind
from peer_case import DRAWN, NAMES, RESULT_NAMES, Case
from peer_select import jax_functions, on_rows, torch_functions

BUILD = Path(__file__).resolve().parents[2] / "build"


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
        places = partial(torch.arange, shape[1], device=self.device)
        if case.data == "ascending":
            flat[:] = case.ascending(places())
        elif case.data in DRAWN:
            flat[:] = case.drawn(torch.rand(shape, device=self.device), places)
        elif case.dtype == "u16":
            flat.view(torch.int16).random_(-(1 << 15), 1 << 15)
        elif not case.is_real:
            flat.random_(torch.iinfo(dtype).min, torch.iinfo(dtype).max + 1)
        else:
            flat.normal_()
        PyTorch.finish(self)
        return [row.as_strided(case.shape, case.strides) for row in flat]

    def to_numpy(self, array: Any) -> Any:
        narrow = array.is_floating_point() and array.element_size() < 4
        return (array.float() if narrow else array).cpu().numpy()

    def first_slice(self, case: Case, data: Any) -> Any:
        return case.first(data).double().flatten()

    def sort(self, flat: Any) -> Any:
        return flat.sort().values

    def finish(self) -> None:
        if self.device == "cuda":
            self.torch.cuda.synchronize()

    def release(self) -> None:
        if self.device == "cuda":
            self.torch.cuda.empty_cache()

    def batched(self, case: Case, calls: list[Call]) -> tuple[list[Call], int]:
        """A CUDA graph spares it the time of Python, which only a latency case is about. Some
        ways to select or count wait for the device, which a graph cannot hold."""
        if self.device != "cuda" or case.kind == "latency" or case.q or case.bins:
            return calls, 1
        count = max(len(calls), 4)
        graph = self.torch.cuda.CUDAGraph()
        # Other peers have threads that use the device, which must not spoil the capture.
        with self.torch.cuda.graph(graph, capture_error_mode="thread_local"):
            for i in range(count):
                calls[i % len(calls)]()
        return [graph.replay], count

    def operators(self, case: Case) -> dict[str, Callable[[Any], Any]]:
        torch, axes = self.torch, case.axes
        axis = axes[0] if len(axes) == 1 else None
        return {
            "sum": lambda x: x.sum(axes),
            "min": lambda x: x.amin(axes),
            "max": lambda x: x.amax(axes),
            "mean": lambda x: x.mean(axes, dtype=None if case.is_real else torch.float32),
            "var": lambda x: (x if case.is_real else x.float()).var(axes, correction=0),
            "argmax": lambda x: x.argmax(axis),
            "norm2": lambda x: torch.linalg.vector_norm(x, dim=axes),
            "logsumexp": lambda x: x.logsumexp(axes),
            "topk": lambda x: x.topk(case.k, dim=axis),
        }

    def ways(self, case: Case) -> list[Way]:
        torch, axes, single = self.torch, case.axes, self.operators(case)
        axis = axes[0] if len(axes) == 1 else None

        def describe(x: Any) -> Any:
            variance, mean = torch.var_mean(x, axes, correction=0)
            return (*torch.aminmax(x, dim=axis), mean, variance)

        if not set(case.ops) <= set(single):
            return []
        ways: list[Callable[[Any], Any]] = [lambda x: [single[op](x) for op in case.ops]]
        if len(case.ops) == 1:
            ways = [single[case.ops[0]]]
        if case.ops == ["min", "max", "mean", "var"]:
            ways.append(describe)
        if case.ops == ["argmax"] and axis is not None:
            ways.append(lambda x: x.max(axis).indices)
        if case.ops == ["mean"] and not case.is_real:
            ways.append(lambda x: x.sum(axes) / case.length)
        images = case.is_real and len(case.shape) == 4 and axes == (0, 2, 3)
        if case.ops == ["var"] and images and self.device == "cuda":
            ways.append(lambda x: torch.batch_norm_stats(x, 0)[1] ** -2)
        return [bind(way) for way in ways]

    def ways_to_select(self, case: Case) -> list[Way]:
        return [bind(on_rows(case, self.torch, f)) for f in torch_functions(case, self.torch)]

    def has_bins(self, case: Case) -> bool:
        return self.name == PyTorch.name

    def ways_to_bin(self, case: Case) -> list[Way]:
        return [bind(f) for f in peer_bins.torch_functions(case, self.torch, self.device)]

    def bins_checker(self, case: Case, data: Any) -> Callable[[Any], bool]:
        x = self.first_slice(case, data)
        return peer_bins.checker(case, x, partial(self.torch.tensor, device=x.device))

    def operands(self, case: Case) -> Operands:
        def whole(array: Any) -> Any:
            return self.torch.from_numpy(array).to(self.device)

        return make_operands(case, lambda x: whole(x).to(getattr(self.torch, NAMES[case.dtype])),
                             whole)

    def applying_functions(self, case: Case) -> list[Callable[[Any], Any]]:
        """By the formula, and then by PyTorch's own function if it has one."""
        torch, operands = self.torch, self.operands(case)
        dtype, own = getattr(torch, RESULT_NAMES[case.result]), built_in(case, torch, operands)

        def by_formula(x: Any) -> Any:
            result, *rest = formula(case, torch, x if case.dtype == "f64" else x.float(), operands)
            return [result.to(dtype), *rest]

        if own is None:
            return [by_formula]
        function = own
        return [by_formula, lambda x: [function(x).to(dtype)]]

    def ways_to_apply(self, case: Case) -> list[Way]:
        return [bind(self.applying_functions(case)[-1])]

    def ways_to_scan(self, case: Case) -> list[Way]:
        return [bind(peer_scan.torch_function(case, self.torch, self.device == "cpu"))]


class Deterministic(PyTorch):
    """PyTorch's sums by label change from run to run, unless it is told to keep them the same."""

    name = "deterministic PyTorch"

    def __init__(self, device: str) -> None:
        super().__init__(device)
        self.version = "its deterministic mode"

    def supports(self, case: Case) -> bool:
        return bool(case.bins) and not peer_bins.is_histogram(case) and super().supports(case)

    def has_bins(self, case: Case) -> bool:
        return True

    def in_mode(self, function: Callable[[Any], Any], argument: Any) -> Any:
        self.torch.use_deterministic_algorithms(True)
        try:
            return function(argument)
        finally:
            self.torch.use_deterministic_algorithms(False)

    def ways_to_bin(self, case: Case) -> list[Way]:
        make = partial(peer_bins.torch_functions, torch=self.torch, device=self.device)
        return [bind(partial(self.in_mode, f)) for f in self.in_mode(make, case)]


class Compiled(PyTorch):
    """torch.compile, for the case's exact shape. Results have foldcl's types."""

    name, compiles = "torch.compile", True

    def __init__(self, device: str) -> None:
        os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(BUILD / "inductor"))
        os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
        # Other processes compile at the same time, so their timings must not choose a kernel.
        os.environ.setdefault("TORCHINDUCTOR_AUTOTUNE_LOCAL_CACHE", "0")
        super().__init__(device)
        self.version = "torch.compile"

    def supports(self, case: Case) -> bool:
        return "topk" not in case.ops and not case.q and super().supports(case)

    def ways(self, case: Case) -> list[Way]:
        single = self.operators(case)
        if not set(case.ops) <= set(single):
            return []
        steps = [(single[op], getattr(self.torch, case.result_type(op))) for op in case.ops]
        widens = case.dtype in ("f16", "bf16")

        def reduce(x: Any) -> Any:
            return [step(x.float() if widens else x).to(dtype) for step, dtype in steps]

        self.torch.compiler.reset()
        return [bind(self.torch.compile(reduce, dynamic=False))]

    def ways_to_apply(self, case: Case) -> list[Way]:
        self.torch.compiler.reset()
        return [bind(self.torch.compile(f, dynamic=False)) for f in self.applying_functions(case)]

    def ways_to_scan(self, case: Case) -> list[Way]:
        self.torch.compiler.reset()
        return [bind(self.torch.compile(peer_scan.torch_function(case, self.torch), dynamic=False))]


class Jax(PyTorch):
    """It has no strided arrays. Results have foldcl's types."""

    name, compiles = "JAX", True

    def __init__(self, device: str) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self.last: Any = None
        self.jax: Any = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_compilation_cache_dir", str(BUILD / "jax"))
        self.jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        super().__init__(device)
        self.version = f"JAX {self.jax.__version__}"

    def supports(self, case: Case) -> bool:
        return case.is_dense and super().supports(case)

    def first_results(self, case: Case, result: Any) -> list[Any]:
        return super().first_results(case, [self.torch.from_dlpack(part) for part in result])

    def finish(self) -> None:
        self.jax.block_until_ready(self.last)
        self.last = None

    def batched(self, case: Case, calls: list[Call]) -> tuple[list[Call], int]:
        return calls, 1

    def ways(self, case: Case) -> list[Way]:
        jax, axes = self.jax, case.axes
        real = "float64" if case.dtype == "f64" else "float32"
        single: dict[str, Callable[[Any], Any]] = {
            "sum": lambda x: x.sum(axes, dtype=real if case.is_real else "int64"),
            "min": lambda x: x.min(axes),
            "max": lambda x: x.max(axes),
            "mean": lambda x: x.astype(real).mean(axes),
            "var": lambda x: x.astype(real).var(axes),
            "argmax": lambda x: x.argmax(axes[0] if len(axes) == 1 else None),
            "norm2": lambda x: (x.astype(real) ** 2).sum(axes) ** 0.5,
            "logsumexp": lambda x: jax.nn.logsumexp(x.astype(real), axes),
        }
        if case.ops == ["topk"] and case.is_rows:
            reduce = jax.jit(lambda x: jax.lax.top_k(x, case.k))
        elif set(case.ops) <= set(single):
            steps = [(single[op], case.result_type(op)) for op in case.ops]
            reduce = jax.jit(lambda x: [step(x).astype(dtype) for step, dtype in steps])
        else:
            return []
        return [self.way_of(reduce)]

    def ways_to_select(self, case: Case) -> list[Way]:
        jax = self.jax
        return [self.way_of(jax.jit(on_rows(case, jax.numpy, f))) for f in jax_functions(case, jax)]

    def ways_to_apply(self, case: Case) -> list[Way]:
        jax, real = self.jax, "float64" if case.dtype == "f64" else "float32"
        operands = make_operands(case, lambda x: jax.numpy.asarray(x, NAMES[case.dtype]),
                                 jax.numpy.asarray)

        def apply(x: Any) -> Any:
            result, *rest = formula(case, jax.numpy, x.astype(real), operands)
            return [result.astype(RESULT_NAMES[case.result]), *rest]

        return [self.way_of(jax.jit(apply))]

    def ways_to_scan(self, case: Case) -> list[Way]:
        return [self.way_of(self.jax.jit(peer_scan.jax_function(case, self.jax)))]

    def applied(self, result: Any) -> Any:
        return self.torch.from_dlpack(result[0].astype("float32"))

    def way_of(self, function: Callable[[Any], Any]) -> Way:
        def way(data: Any) -> Call:
            x = self.jax.dlpack.from_dlpack(data)

            def call() -> Any:
                self.last = function(x)
                return self.last

            return call

        return way
