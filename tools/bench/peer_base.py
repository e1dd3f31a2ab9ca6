"""The interface behind which peers.py times other libraries."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import peer_bins
import peer_scan
from peer_case import DRAWN, NAMES, Case

Call = Callable[[], Any]
# Given one input, a way prepares the call that reduces it.
Way = Callable[[Any], Call]


def bind(function: Callable[[Any], Any]) -> Way:
    return lambda data: partial(function, data)


class Peer:
    """By default its inputs are NumPy arrays, and a call returns one result per operator."""

    name = version = ""
    compiles = False  # each case takes it seconds, and the outcome is cached on disk

    def supports(self, case: Case) -> bool:
        plain = case.dtype in NAMES and case.data in ("-", "random", "ascending", *DRAWN)
        plain &= not case.special and (case.segments == "-" or self.name == "CUB")
        if case.bins:
            return plain and peer_bins.is_known(case) and self.has_bins(case)
        return plain and min(case.strides) > 0 and bool(self.all_ways(case))

    def all_ways(self, case: Case) -> list[Way]:
        if case.bins:
            return self.ways_to_bin(case)
        if case.scan:
            return self.ways_to_scan(case) if peer_scan.is_known(case) else []
        if case.applies:
            return self.ways_to_apply(case) if case.has_formula else []
        return self.ways_to_select(case) if case.q else self.ways(case)

    def ways_to_select(self, case: Case) -> list[Way]:
        """Each gives a result for each q."""
        return []

    def has_bins(self, case: Case) -> bool:
        """Its ways need labels, which take too long to make just for an answer."""
        return False

    def ways_to_bin(self, case: Case) -> list[Way]:
        return []

    def bins_checker(self, case: Case, data: Any) -> Callable[[Any], bool]:
        return peer_bins.checker(case, self.first_slice(case, data), np.asarray)

    def ways_to_apply(self, case: Case) -> list[Way]:
        return []

    def ways_to_scan(self, case: Case) -> list[Way]:
        return []

    def ways(self, case: Case) -> list[Way]:
        raise NotImplementedError

    def inputs(self, case: Case, copies: int) -> list[Any]:
        random, shape = np.random.default_rng(0), (copies, case.span)
        if case.data == "ascending":
            flat: Any = case.ascending(np.arange(copies * case.span).reshape(shape))
        elif case.data in DRAWN:
            flat = case.drawn(random.random(shape, dtype=np.float32), lambda: np.arange(case.span))
        elif not case.is_real:
            limits = np.iinfo(NAMES[case.dtype])
            flat = random.integers(limits.min, limits.max, shape, limits.dtype, endpoint=True)
        else:
            flat = random.standard_normal(shape, dtype=np.float32)
        flat = flat.astype(NAMES[case.dtype], copy=False)
        strides = [s * flat.itemsize for s in case.strides]
        return [np.lib.stride_tricks.as_strided(row, case.shape, strides) for row in flat]

    def to_numpy(self, array: Any) -> Any:
        return np.asarray(array)

    def applied(self, result: Any) -> Any:
        """The tensor that an apply or a scan wrote, as an array like the inputs."""
        return result[0]

    def first_slice(self, case: Case, data: Any) -> Any:
        """Flat, and in float64."""
        return case.first(data).astype(np.float64).ravel()

    def sort(self, flat: Any) -> Any:
        return np.sort(flat)

    def first_results(self, case: Case, result: Any) -> list[Any]:
        parts = result if isinstance(result, (tuple, list)) else [result]
        apart = math.prod(case.shape[case.axes[0] + 1:]) if case.k else 1
        return [self.to_numpy(part.reshape(-1)[::apart][: case.k or 1]) for part in parts]

    def finish(self) -> None:
        """Waits for the calls made so far."""

    def release(self) -> None:
        """Gives back the memory that it has cached."""

    def batched(self, case: Case, calls: list[Call]) -> tuple[list[Call], int]:
        """The calls to time, and how many of the given ones each stands for."""
        return calls, 1

    def own_timing(self, calls: list[Call]) -> float | None:
        """For a peer that a loop in Python would slow down."""
        return None
