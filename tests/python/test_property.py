"""Seeded random calls give NumPy's values, shapes, types and exceptions, in both places."""

import inspect
import os
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import foldcl
from conftest import Place

NAMES = sorted(set(foldcl.__all__) & set(np.__all__) - {"size", "amin", "amax"})
FIRST = int(os.environ.get("FOLDCL_TEST_SEED", 0))
TRIALS = int(os.environ.get("FOLDCL_TEST_TRIALS", len(NAMES)))
DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f4 f4 f8 f8".split()


def random_view(rng, shape, dtype, name):
    steps = rng.choice([1, 1, 1, 2, -1, -3], len(shape))
    order = rng.permutation(len(shape))
    whole = [shape[axis] * abs(steps[axis]) + 1 for axis in order]
    if "prod" in name:
        values = rng.choice([1, 1, 1, 1, 1, 1, -1, 2 if dtype.kind in "iub" else -1], whole)
    else:
        values = rng.integers(-20, 20, whole) * (1 if dtype.kind in "iub" else 0.25)
    values = np.array(values * (1j ** rng.integers(0, 4, whole) if dtype.kind == "c" else 1))
    values = values.astype(dtype) if dtype.kind != "u" else np.array(abs(values), dtype)
    if dtype.kind in "fc" and rng.random() < 0.5:
        values[rng.random(whole) < 0.1] = np.nan
    cut = [slice(1, None, step) if step > 0 else slice(None, 0, step) for step in steps]
    return values.transpose(np.argsort(order))[(*cut, ...)]


def random_options(rng, name, a):
    takes = set(inspect.signature(getattr(np, name)).parameters)
    options = {}

    def perhaps(key, chance, values):
        if key in takes and rng.random() < chance:
            options[key] = values[rng.integers(len(values))]

    several = tuple(int(axis) - a.ndim * int(rng.integers(2)) for axis in rng.permutation(a.ndim))
    takes_tuples = "arg" not in name and "cum" not in name
    tuples = [several[: rng.integers(1, a.ndim + 1)]] * 2 if takes_tuples and a.ndim else []
    perhaps("axis", 0.8, [*several, *tuples] or [None])
    perhaps("keepdims", 0.3, [True])
    perhaps("ddof", 0.5, [1])
    wider = ["c16"] if a.dtype.kind == "c" else ["f8"] if a.dtype.kind == "f" else ["f4", "f8"]
    is_total = "sum" in name or "prod" in name
    perhaps("dtype", 0.3 * (is_total or not name.startswith("nan")),
            wider + ["i2", "i8"] * (is_total and a.dtype.kind in "iub"))
    mask_shape = [size if rng.random() < 0.7 else 1 for size in a.shape][rng.integers(a.ndim + 1):]
    perhaps("where", 0.3, [np.array(rng.random(mask_shape) < 0.8)])
    perhaps("initial", 0.8 if "where" in options else 0.3, [1, 2, 3])
    top = 100 if "percentile" in name else 1
    perhaps("q", 1, [top * 0.25, top, [top * 0.5], np.array([0.75, 0.125, 1]) * top])
    perhaps("method", 0.5, ["lower", "higher", "nearest", "midpoint"])
    perhaps("bins", 0.7, [1, 7, 300, [-3, 0, 0.25, 4], np.arange(5)])
    perhaps("range", 0.5, [(0, 4), (-1.1, 2.3), (2, 2)])
    perhaps("weights", 0.3 * (name == "histogram"),
            [rng.integers(0, 4, a.shape).astype(rng.choice(["i4", "f4", "f8"]))])
    perhaps("density", 0.3, [True])
    return options


def random_call(seed):
    rng = np.random.default_rng(seed)
    name = NAMES[seed % len(NAMES)]
    ordered = any(word in name for word in ("min", "max", "median", "ntile", "histogram"))
    dtype = np.dtype(rng.choice(DTYPES[ordered:] + ["c8", "c16"] * (not ordered)))
    shape = rng.choice([1, 2, 3, 5, 8, 17], rng.choice([0, 1, 2, 2, 3, 3, 4]))
    # NumPy has no one way with a quantile of nothing.
    if shape.size and "ntile" not in name and "median" not in name and rng.random() < 0.05:
        shape[rng.integers(shape.size)] = 0
    a = random_view(rng, shape, dtype, name)
    return name, a, random_options(rng, name, a)


def outcome(function, a, options):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(a, **options)
    except (ValueError, TypeError) as error:
        return error


def assert_same(found, expected, true, largest):
    """`true` is NumPy's result in f64, since it rounds narrower sums at every step."""
    expected = np.asarray(expected)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind not in "fc":
        return assert_array_equal(found, expected)
    eps = np.finfo(expected.dtype).eps
    eps = eps if expected.dtype == "f2" else 64 * max(eps, largest[1])
    with np.errstate(over="ignore"):
        true = np.asarray(true).astype(expected.dtype)
    assert_allclose(found, true, rtol=eps, atol=eps * largest[0])


@pytest.mark.parametrize("seed", range(FIRST, FIRST + TRIALS))
def test_a_random_call(seed, queue):
    name, a, options = random_call(seed)
    print(name, a.dtype, a.shape, a.strides, options)
    expected = true = outcome(getattr(np, name), a, options)
    if a.dtype.char in "efF" and name != "histogram":
        true = outcome(getattr(np, name), a.astype(np.result_type(a.dtype, "f8")), options)
    # The largest element, and the precision that the work is done in.
    scale = 20, np.finfo("f4" if a.dtype.char in "efF" and "dtype" not in options else "f8").eps
    # The second time, it is remembered.
    for place in [Place(None), Place(queue)] * 2:
        placed = {k: place.put(v) if k in ("where", "weights") else v for k, v in options.items()}
        found = outcome(getattr(foldcl, name), place.put(a), placed)
        if place.queue and "All-NaN" in str(expected):
            assert place.get(found).min() == -1
        elif isinstance(expected, Exception) or isinstance(found, Exception):
            assert type(found) is type(expected), (found, expected)
        elif name == "histogram":
            assert_same(place.get(found[0]), expected[0], expected[0], (0, np.finfo("f4").eps))
            assert_array_equal(found[1], expected[1], strict=True)
        else:
            assert_same(place.get(found), expected, true, scale)
            assert np.isscalar(place.get(found)) == (np.ndim(expected) == 0)


@pytest.mark.parametrize("name", NAMES)
def test_numpys_arguments_in_numpys_order(name):
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [p for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]

    ours, theirs = positional(getattr(foldcl, name)), positional(getattr(np, name))
    assert [p.name for p in ours] == [p.name for p in theirs]
    for mine, numpys in zip(ours, theirs):
        assert numpys.default is np._NoValue or mine.default == numpys.default
