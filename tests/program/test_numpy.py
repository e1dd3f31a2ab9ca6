"""The program against NumPy, which shows a mistake that kernel and reference share."""

import csv
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def table(name):
    lines = (Path(__file__).parents[1] / "data" / name).read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


SHORT_BLOCKS = ["--vector", 4, "--unroll", 2]

OPERATORS = {
    "sum": np.sum,
    "prod": np.prod,
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "maxabs": lambda x, **k: np.abs(x).max(**k),
    "any": np.any,
    "all": np.all,
    "count": lambda x, **k: np.asarray(np.count_nonzero(x, **k)),
    "var": np.var,
    "std": np.std,
    "sumsq": lambda x, **k: np.sum(x * x.astype(np.sum(x).dtype), **k),
    "norm1": lambda x, **k: np.sum(np.abs(x * 1.0), **k),
    "norm2": lambda x, **k: np.sqrt(np.sum((x * 1.0) ** 2, **k)),
    "logsumexp": lambda x, **k: np.logaddexp.reduce(x.astype((x * 1.0).dtype), **k),
}


@pytest.mark.parametrize("row", table("edges.tsv"), ids=lambda row: row["guards"])
def test_edge(foldcl, row):
    data, want = (eval(row[column], dict(vars(np))) for column in ("input", "want"))
    op, *args = row["args"].split()
    if isinstance(want, str):
        assert "empty" in foldcl.run("reduce", op, foldcl.save(data), *args, status=1).stderr
        return
    both = isinstance(want, tuple)
    for got, wanted in zip(foldcl.reduce(op, data, *args, indices=both), want if both else [want]):
        assert got.shape == np.shape(wanted)
        assert_allclose(got, wanted, rtol=2e-7 if op == "norm2" else 0)


@pytest.mark.parametrize("row", table("range.tsv"), ids=lambda row: row["guards"])
def test_range(foldcl, row):
    data, want = (eval(row[column], dict(vars(np))) for column in ("input", "want"))
    op, *args = row["args"].split()
    assert_allclose(foldcl.reduce(op, data, *args)[0], want, rtol=8 * np.finfo(data.dtype).eps)


def test_a_narrow_real_output_is_rounded_once(foldcl):
    """Each is just beside a tie of the narrow type, and in f32 would be that tie."""
    nudges = np.array([-1, 1, -1, 1])
    reals = np.array([1 + 2.0**-11] * 2 + [1 + 3 * 2.0**-11] * 2) + nudges * 2.0**-40
    reals = np.concatenate([reals, -reals, 2.0**-25 + nudges * 2.0**-60, [1e300, 1e-300, np.nan]])
    with np.errstate(over="ignore"):
        wanted = reals.astype("f2")
    assert_allclose(foldcl.reduce("max", reals[:, None], "--axis", 1, "--dtype", "f16")[0], wanted)
    for dtype, power in [("i4", 30), ("u8", 63), ("i8", 62), ("f8", 30)]:
        ties = [(256 + step) << (power - 8) for step in (1, 1, 3, 3)]
        sign = -1 if dtype == "i8" else 1
        data = np.array([[sign * (tie + int(nudge))] for tie, nudge in zip(ties, nudges)], dtype)
        bits = foldcl.reduce("max", data, "--axis", 1, "--dtype", "bf16")[0].view("u2")
        found = (bits.astype("u4") << 16).view("f4")
        assert list(found / 2.0 ** (power - 8)) == [sign * n for n in (256, 258, 258, 260)]


@pytest.mark.parametrize(
    "dtype, order, axis", [("f4", "C", (0, 2)), (">f8", "F", (1,)), ("i2", "C", (-1,))]
)
def test_every_operator_and_its_default_type(foldcl, dtype, order, axis):
    random = np.random.default_rng(1)
    x = random.normal(0, 1 if "f" in dtype else 30, (5, 9, 11)).astype(dtype, order=order)
    x[1] = 0
    axes = ",".join(map(str, axis))
    results = foldcl.reduce(",".join(OPERATORS), x, "--axis", axes, "--keepdims", *SHORT_BLOCKS)
    for (name, function), got in zip(OPERATORS.items(), results):
        want = function(x, axis=axis, keepdims=True)
        assert (got.dtype.str[1:], got.shape) == (want.dtype.str[1:], want.shape), name
        if want.dtype.kind == "f":
            precise = function(x.astype("f8"), axis=axis, keepdims=True)
            unit = np.finfo(want.dtype).eps
            assert_allclose(got, precise, rtol=32 * unit, atol=64 * unit, err_msg=name)
        else:
            assert_array_equal(got, want, err_msg=name)


def test_skipping_nan(foldcl):
    x = np.random.default_rng(2).normal(size=(7, 50)).astype("f4")
    x[x > 0.3] = x[3] = np.nan
    ops = "sum,prod,mean,min,max,var,argmin"
    options = ["--axis=1", "--skip-nan", "--correction=1", *SHORT_BLOCKS]
    *results, first = foldcl.reduce(ops, x, *options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for op, got in zip(ops.split(","), results):
            ddof = {"ddof": 1} if op == "var" else {}
            want = getattr(np, "nan" + op)(x.astype("f8"), 1, **ddof)
            assert_allclose(got, want, rtol=1e-5, err_msg=op)
    assert_array_equal(first, [-1 if i == 3 else np.nanargmin(row) for i, row in enumerate(x)])


@pytest.mark.parametrize("k, smallest", [(40, False), (3000, True)])
def test_topk_is_a_stable_sort(foldcl, k, smallest):
    x = np.random.default_rng(3).integers(-500, 500, (3, 4000)).astype("f4")
    order = np.argsort(x if smallest else -x, axis=1, kind="stable")[:, :k]
    values, indices = foldcl.reduce("topk", x, "-k", k, *["--smallest"] * smallest, indices=True)
    assert_array_equal(indices, order)
    assert_array_equal(values, np.take_along_axis(x, order, 1))


def test_bf16_in_and_out(foldcl):
    x = np.arange(-40, 60, dtype="f4").reshape(4, 25)
    bits = (x.view("u4") >> 16).astype("u2")
    for stored in (bits, bits.view("V2")):
        total, top = foldcl.reduce("sum,max", stored, "--as=bf16", "--axis=1", "--dtype=f32,bf16")
        assert_array_equal(total, x.sum(1))
        assert_array_equal(top.view("u2"), bits[:, -1])
