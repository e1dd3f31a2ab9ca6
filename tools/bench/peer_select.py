"""Medians and quantiles for the peers. Each library has a function for them, but that is seldom
its fastest way, so the others here pick the elements of the needed ranks and then interpolate."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from peer_case import Case

# Takes an array whose last axis is the slice, and gives a result for each q.
Function = Callable[[Any], Any]
# Takes the same, and gives the elements of each rank that is needed.
Picker = Callable[[Any], dict[int, Any]]

# torch.quantile refuses more elements than this in a slice, and older versions in all.
TORCH_QUANTILE_LIMIT = 1 << 24


def places(case: Case) -> list[tuple[int, int, float]]:
    """For each q: the ranks below and above it, and how far it lies between them."""
    found = []
    for q in case.q:
        position = (case.length - 1) * q
        low, high = math.floor(position), math.ceil(position)
        only = {"lower": low, "higher": high, "nearest": round(position)}.get(case.method)
        fraction = 0.5 if case.method == "midpoint" else position - low
        found.append((low, high, fraction) if only is None else (only, only, 0.0))
    return found


def ranks(case: Case) -> list[int]:
    return sorted({rank for low, high, _ in places(case) for rank in (low, high)})


def as_rows(case: Case, xp: Any, x: Any) -> Any:
    """A view wherever the strides allow one."""
    kept = len(case.shape) - len(case.axes)
    moved = xp.moveaxis(x, case.axes, tuple(range(kept, len(case.shape))))
    return moved.reshape(*moved.shape[:kept], case.length)


def interpolating(case: Case, pick: Picker, widen: Function) -> Function:
    def function(x: Any) -> Any:
        at = {rank: widen(elements) for rank, elements in pick(x).items()}
        return [at[a] if a == b else at[a] + (at[b] - at[a]) * t for a, b, t in places(case)]

    return function


def from_sorted(case: Case, sort: Function) -> Picker:
    def pick(x: Any) -> dict[int, Any]:
        ordered = sort(x)
        return {rank: ordered[..., rank] for rank in ranks(case)}

    return pick


def by_counting(case: Case, count: Function) -> list[Picker]:
    """For all of an array of narrow unsigned integers."""
    def pick(x: Any) -> dict[int, Any]:
        reached = count(x).cumsum(0)
        return {rank: (reached <= rank).sum() for rank in ranks(case)}

    return [pick] if case.dtype in ("u8", "u16") and len(case.axes) == len(case.shape) else []


def numpy_functions(case: Case) -> list[Function]:
    real = np.float32 if case.dtype in ("f16", "f32") else np.float64
    pickers = [
        from_sorted(case, np.sort),
        from_sorted(case, lambda x: np.partition(x, ranks(case))),
        *by_counting(case, np.bincount),
    ]
    functions = [interpolating(case, pick, lambda x: x.astype(real)) for pick in pickers]
    quantile: Any = np.quantile
    return [*functions, lambda x: list(quantile(x, case.q, -1, method=case.method))]


def torch_pickers(case: Case, torch: Any) -> list[Picker]:
    middle = (case.length - 1) // 2

    def by_kthvalue(x: Any) -> dict[int, Any]:
        return {rank: x.kthvalue(rank + 1).values for rank in ranks(case)}

    def by_topk(x: Any) -> dict[int, Any]:
        """On a GPU, only topk shares the selection in one slice between many blocks."""
        found = {}
        for low, high, _ in places(case):
            largest = low > middle
            k = case.length - low if largest else high + 1
            side = x.topk(k, largest=largest, sorted=False).values
            edge = side.topk(high - low + 1, largest=not largest).values
            found[low if largest else high] = edge[..., 0]
            found[high if largest else low] = edge[..., -1]
        return found

    def by_median(x: Any) -> dict[int, Any]:
        """torch.median gives only the lower of the two middle elements."""
        low = x.median(-1).values if x.ndim > 1 else x.median()
        if ranks(case) == [middle]:
            return {middle: low}
        above = x > low[..., None]
        next_up = torch.where(above, x, x.amax(-1, keepdim=True)).amin(-1)
        is_repeated = case.length - above.sum(-1) > middle + 1
        return {middle: low, middle + 1: torch.where(is_repeated, low, next_up)}

    pickers = [from_sorted(case, lambda x: x.sort().values), by_kthvalue, by_topk]
    pickers += [by_median] if ranks(case) in ([middle], [middle, middle + 1]) else []
    return pickers + by_counting(case, torch.bincount)


def torch_functions(case: Case, torch: Any) -> list[Function]:
    real = torch.float32 if case.is_real and case.dtype != "f64" else torch.float64

    def supported(function: Function) -> Function:
        """PyTorch can do little with u16 but convert it."""
        return (lambda x: function(x.int())) if case.dtype == "u16" else function

    def own(x: Any) -> Any:
        q = torch.tensor(case.q, dtype=real, device=x.device)
        return list(torch.quantile(x.to(real), q, -1, interpolation=case.method))

    functions = [interpolating(case, p, lambda x: x.to(real)) for p in torch_pickers(case, torch)]
    functions += [own] if math.prod(case.shape) <= TORCH_QUANTILE_LIMIT else []
    return [supported(function) for function in functions]


def jax_functions(case: Case, jax: Any) -> list[Function]:
    jnp, real = jax.numpy, "float32" if case.is_real and case.dtype != "f64" else "float64"
    pickers = [
        from_sorted(case, lambda x: jax.lax.sort(x, is_stable=False)),
        *by_counting(case, lambda x: jnp.bincount(x.astype("int32"), length=1 << 16)),
    ]
    functions = [interpolating(case, pick, lambda x: x.astype(real)) for pick in pickers]
    return [*functions, lambda x: list(jnp.quantile(x, jnp.array(case.q), -1, method=case.method))]


def on_rows(case: Case, xp: Any, function: Function) -> Function:
    return lambda x: function(as_rows(case, xp, x))


def checker(case: Case, ordered: Any) -> Callable[[list[Any]], bool]:
    """For the results of a slice, given its elements in order. They may be rounded to its type."""
    unit = {"bf16": 2.0**-7, "f16": 2.0**-10}.get(case.dtype, 2.0**-21)
    ends = [(float(ordered[low]), float(ordered[high]), t) for low, high, t in places(case)]

    def is_right(got: list[Any]) -> bool:
        return len(got) == len(ends) and all(
            abs(float(value[0]) - (a + (b - a) * t)) <= unit * max(abs(a), abs(b))
            for value, (a, b, t) in zip(got, ends)
        )

    return is_right
