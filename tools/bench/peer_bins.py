"""Histograms and reductions by label for the peers. A function gives an array for each operator,
whose first axis is that of the bins."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from peer_case import Case

Function = Callable[[Any], Any]


def is_histogram(case: Case) -> bool:
    return case.bins[0] in ("equal", "edges")


def is_known(case: Case) -> bool:
    """Labels of a whole array, or a histogram of all of one or of each of its channels."""
    whole = len(case.axes) == len(case.shape)
    if is_histogram(case):
        of_channels = case.axes == tuple(range(len(case.shape) - 1))
        return case.is_dense and case.ops == ["size"] and (whole or of_channels)
    known = set(case.ops) <= {"sum", "mean", "max", "std"} and case.dtype == "f32"
    return case.is_dense and known and whole and case.bins[0] in ("random", "blobs")


def bin_count(case: Case) -> int:
    return int(case.bins[1])


def bin_range(case: Case) -> tuple[float, float]:
    low, high = case.bins[2].split(",")
    return float(low), float(high)


def make_edges(case: Case) -> Any:
    """Given ones grow ever wider, and every seventh is repeated, as in check/trial_bins.c."""
    n, (low, high) = bin_count(case), bin_range(case)
    if case.bins[0] == "equal":
        return np.linspace(low, high, n + 1)
    places = np.arange(n + 1)
    places[3:n:7] -= 1
    return low + (high - low) * (places / n) ** 2


def has_bin_for_each_value(case: Case) -> bool:
    return case.dtype in ("u8", "u16") and bin_range(case) == (0, bin_count(case))


def channels(case: Case) -> int:
    return math.prod(case.shape) // case.length


def make_labels(case: Case) -> Any:
    """Flat, and drawn much as in check/trial_bins.c."""
    random, count = np.random.default_rng(1), bin_count(case)
    if case.bins[0] == "random":
        return random.integers(0, count, case.length, np.int32)
    width = case.shape[-1]
    area = case.length / (count + 1)
    side = 1 + int(math.sqrt(area) if width < case.length // 2 else area)
    y = np.arange(case.length // width, dtype=np.int32)[:, None]
    x = np.arange(width, dtype=np.int32) + random.integers(0, 1 + side // 4, y.shape, np.int32)
    return ((y // side * (width // side + 1) + x // side) % count).ravel()


def by_channel(case: Case, xp: Any, count: Function) -> Function:
    def function(x: Any) -> Any:
        columns = x.reshape(-1, channels(case))
        return [xp.stack([count(columns[:, c]) for c in range(channels(case))], 1)]

    return function


def from_sums(case: Case, add_up: Function, sizes: Callable[[], Any], top: Function) -> Function:
    """`add_up` and `top` take flat values."""
    def function(x: Any) -> Any:
        x = x.reshape(-1)
        sums = add_up(x) if set(case.ops) - {"max"} else None
        size = sizes() if {"mean", "std"} & set(case.ops) else None
        results: dict[str, Callable[[], Any]] = {
            "sum": lambda: sums,
            "mean": lambda: sums / size,
            "std": lambda: (add_up(x * x) / size - (sums / size) ** 2) ** 0.5,
            "max": lambda: top(x),
        }
        return [results[op]() for op in case.ops]

    return function


def numpy_functions(case: Case) -> list[Function]:
    n = bin_count(case)
    if case.bins[0] == "edges":
        edges = make_edges(case)
        return [by_channel(case, np, lambda x: np.histogram(x, edges)[0])]
    if case.bins[0] == "equal":
        counts: list[Function] = [lambda x: np.histogram(x, n, bin_range(case))[0]]
        if has_bin_for_each_value(case):
            counts.insert(0, lambda x: np.bincount(x, minlength=n))
        return [by_channel(case, np, count) for count in counts]
    labels = make_labels(case).astype(np.intp)

    def top(x: Any) -> Any:
        found = np.full(n, -np.inf, x.dtype)
        np.maximum.at(found, labels, x)
        return found

    def sizes() -> Any:
        return np.bincount(labels, minlength=n)

    return [from_sums(case, lambda x: np.bincount(labels, x, n), sizes, top)]


def scipy_functions(case: Case, ndimage: Any) -> list[Function]:
    n = bin_count(case)
    if case.bins[0] == "equal":
        return [by_channel(case, np, lambda x: ndimage.histogram(x, *bin_range(case), n))]
    labels, index = make_labels(case).reshape(case.shape), np.arange(n)
    names = {"sum": "sum_labels", "max": "maximum", "std": "standard_deviation"}
    return [lambda x: [getattr(ndimage, names.get(op, op))(x, labels, index) for op in case.ops]]


def torch_histograms(case: Case, torch: Any, device: str) -> list[Function]:
    """PyTorch can do little with u16 but convert it."""
    n = bin_count(case)
    if case.bins[0] == "edges":
        edges = torch.from_numpy(make_edges(case)).to(device).float()

        def search(x: Any) -> Any:
            places = torch.bucketize(x.float(), edges, out_int32=True, right=True)
            return torch.bincount(places, minlength=n + 2)[1:-1]

        return [by_channel(case, torch, search)]
    counts: list[Function] = [lambda x: torch.histc(x.float(), n, *bin_range(case))]
    if has_bin_for_each_value(case):
        counts.insert(0, lambda x: torch.bincount(x if n == 256 else x.int(), minlength=n))
    return [by_channel(case, torch, count) for count in counts]


def torch_functions(case: Case, torch: Any, device: str) -> list[Function]:
    """It gets the labels as int64 for free, where it needs those."""
    if is_histogram(case):
        return torch_histograms(case, torch, device)
    n, labels = bin_count(case), torch.from_numpy(make_labels(case)).to(device)
    wide = labels.long()

    def top(x: Any) -> Any:
        return x.new_full((n,), -math.inf).scatter_reduce_(0, wide, x, "amax")

    sums: list[Function] = [
        lambda x: x.new_zeros(n).index_add_(0, labels, x),
        lambda x: x.new_zeros(n).scatter_add_(0, wide, x),
    ]
    if not torch.are_deterministic_algorithms_enabled():
        sums.append(lambda x: torch.bincount(labels, x, n))
    sums = sums[:1] if case.ops == ["max"] else sums
    return [from_sums(case, f, lambda: torch.bincount(labels, minlength=n), top) for f in sums]


def checker(case: Case, x: Any, labels: Callable[[Any], Any]) -> Callable[[Any], bool]:
    """For the results in a few bins, given the first slice in float64. Peers round in float32, and
    at the edges of bins."""
    n = bin_count(case)
    some = sorted({0, n // 3, n // 2})
    if is_histogram(case):
        edges = make_edges(case).tolist()
        sizes = [int(((x >= edges[i]) & (x < edges[i + 1])).sum()) for i in some]
        return lambda got: all(
            abs(float(got[0].reshape(n, -1)[i, 0]) - size) <= 2 + size / 100
            for i, size in zip(some, sizes)
        )
    given = labels(make_labels(case))
    wanted = []
    for i in some:
        members = x[given == i]
        spread = float(((members - members.mean()) ** 2).mean()) ** 0.5
        results = {"sum": members.sum(), "mean": members.mean(), "max": members.max()}
        results["std"] = spread
        slack = {"sum": math.sqrt(len(members)), "mean": 1 / math.sqrt(len(members))}
        wanted += [(k, i, float(results[op]), slack.get(op, 1)) for k, op in enumerate(case.ops)]
    return lambda got: all(abs(float(got[k][i]) - y) <= 0.02 * slack for k, i, y, slack in wanted)
