"""median, quantile, and top-k with segments or beside other operators, against NumPy."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(7)
X = RANDOM.standard_normal((6, 100)).astype("f4")
SMALL = np.array([[1, 9, 3, 4], [8, 5, 6, 2]], "f4")
Q = [0.99, 0, 0.5, 1 / 3, 0.01, 1]
OFFSETS = np.array([0, 2, 2, 37, 100])


def listed(q):
    return ",".join(map(repr, q))


def assert_same(got, wanted, dtype):
    assert got.dtype == dtype and got.shape == np.shape(wanted)
    assert_array_equal(got, np.asarray(wanted).astype(dtype))


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "nearest", "midpoint"])
def test_every_method_gives_numpys_bits(foldcl, method):
    options = ["--axis", 1, "--q", listed(Q), "--method", method]
    median, quantiles = foldcl.reduce("median,quantile", X, *options)
    assert_same(median, np.quantile(X.astype("f8"), 0.5, 1, method=method), "f4")
    assert_same(quantiles, np.quantile(X.astype("f8"), Q, 1, method=method), "f4")


@pytest.mark.parametrize("method, dtype", [("linear", "f8"), ("nearest", "u2")])
def test_integers_have_numpys_types(foldcl, method, dtype):
    x = RANDOM.integers(0, 65536, (5, 31, 7), "u2")
    options = ["--axis", "0,2", "--q", listed(Q), "--method", method, "--keepdims"]
    wanted = np.quantile(x.astype("f8"), Q, (0, 2), method=method, keepdims=True)
    assert_same(foldcl.reduce("quantile", x, *options)[0], wanted, dtype)


def test_the_least_q_is_not_lost(foldcl):
    x = np.array([2.0**100, 0, 2.0**101, 2.0**102])
    q = [5e-324, 3e-310, 1e-300, 1e-160, 1e-40]
    (got,) = foldcl.reduce("quantile", x, "--q", listed(q))
    assert_same(got, np.quantile(x, q), "f8")


def test_one_q_makes_no_new_axis(foldcl):
    name = foldcl.save(SMALL)
    assert foldcl.run("reduce", "quantile", name, "--axis", 1, "--q", 0.5).stdout == "[3.5, 5.5]\n"
    printed = foldcl.run("reduce", "quantile", name, "--axis", 1, "--q=0,1").stdout
    assert printed == "[[1, 2],\n [9, 8]]\n"


def test_nan_propagates_unless_it_is_skipped(foldcl):
    x = X.copy()
    x[1, 5] = x[2] = np.nan
    assert_same(foldcl.reduce("median", x, "--axis", 1)[0], np.median(x.astype("f8"), 1), "f4")
    with pytest.warns(RuntimeWarning):
        wanted = np.nanmedian(x.astype("f8"), 1)
    assert_same(foldcl.reduce("median", x, "--axis", 1, "--skip-nan")[0], wanted, "f4")


def test_a_file_that_is_streamed(foldcl):
    x = RANDOM.standard_normal(700001).astype("f4")
    (got,) = foldcl.reduce("quantile", x, "--q", listed(Q), "--max-memory", "1M")
    assert_same(got, np.quantile(x.astype("f8"), Q), "f4")


def test_options_go_to_the_operators_that_take_them(foldcl):
    x = SMALL.copy()
    x[1, 1] = np.nan
    run = foldcl.run("reduce", "sum,topk,median", foldcl.save(x), "-k", 2, "--skip-nan")
    assert run.stdout.splitlines() == [
        "sum: [17, 16]",
        "topk: [[  9,   4],",
        "       [nan,   8]]",
        "topk indices: [[1, 3],",
        "               [1, 0]]",
        "median: [3.5, 6]",
    ]


def test_each_result_of_segments_has_its_own_shape(foldcl):
    options = ["--segments", foldcl.save(OFFSETS, "offsets.npy"), "-k", 3, "--q", listed(Q)]
    values, total, quantiles, indices = foldcl.reduce(
        "topk,sum,quantile", X.T, "--axis", 0, *options, indices=True
    )
    assert values.shape == indices.shape == (4, 3, 6) and quantiles.shape == (len(Q), 4, 6)
    for i, (begin, end) in enumerate(zip(OFFSETS, OFFSETS[1:])):
        part = X.T[begin:end].astype("f8")
        order = np.argsort(-part, 0, kind="stable")[:3]
        filled = len(order)
        assert_array_equal(indices[i, :filled], order)
        assert_array_equal(values[i, :filled], np.take_along_axis(part, order, 0))
        assert (indices[i, filled:] == -1).all() and np.isnan(values[i, filled:]).all()
        assert_allclose(total[i], part.sum(0), atol=1e-5)
        wanted = np.quantile(part, Q, 0) if filled else np.full((len(Q), 6), np.nan)
        assert_same(quantiles[:, i], wanted, "f4")


def test_with_segments_k_may_exceed_the_axis(foldcl):
    offsets = foldcl.save(np.array([0, 1, 4]), "offsets.npy")
    run = foldcl.run("reduce", "topk", foldcl.save(SMALL[0]), "-k", 5, "--segments", offsets)
    assert run.stdout.splitlines()[2:] == [
        "indices: [[ 0, -1, -1, -1, -1],",
        "          [ 0,  2,  1, -1, -1]]",
    ]


def test_explain(foldcl):
    options = ["--axis", 1, "--q", listed(Q)]
    assert "quantile" in foldcl.run("explain", "median,quantile", foldcl.save(X), *options).stdout


@pytest.mark.parametrize(
    "args, status, words",
    [
        ("reduce quantile", 2, "needs --q"),
        ("reduce quantile --q 50", 2, "from 0 to 1, so for the percentile 50 give 0.5"),
        ("reduce quantile --q=-0.1", 2, 'from 0 to 1, so it cannot be "-0.1"'),
        ("reduce quantile --q nan", 2, '"nan"'),
        ("reduce quantile --q 0.5,", 2, '""'),
        ("reduce quantile --q 5%", 2, '"5%"'),
        pytest.param("reduce quantile --q 1" + ",1" * 256, 2, "more than 256", id="257 q"),
        ("reduce median --q 0.5", 2, "only to quantile"),
        ("reduce median --method cubic", 2, '"cubic"'),
        ("reduce mean --method lower", 2, "only to median and quantile"),
        ("reduce median --indices i.npy", 2, "--indices applies only"),
        ("reduce median -k 2", 2, "only to topk"),
        ("reduce topk -k 2 --skip-nan", 2, "does not apply to topk"),
        ("reduce median,topk -k 101", 1, "k is 101"),
        ("reduce quantile --q 0,1 --keepdims --shape 1" + ",1" * 31, 1, "33 axes"),
        ("apply median --then x-r0", 2, "an apply cannot have median"),
    ],
)
def test_refusals(foldcl, args, status, words):
    command, op, *options = args.split()
    run = foldcl.run(command, op, foldcl.save(X), *options, status=status)
    assert words in run.stderr and not run.stdout


def test_complex_numbers_have_no_median(foldcl):
    assert "c64" in foldcl.run("reduce", "median", foldcl.save(X.astype("c8")), status=1).stderr


def test_bench_counts_the_results_of_each_output(foldcl):
    case = ["--op", "median,quantile", "--q", listed(Q), "--shape", "6,100", "--axis", 1]
    (result,) = json.loads(foldcl.run("bench", *case, "--json", "--quick").stdout)
    assert result["verified"] is True and result["bytes"] == 4 * 6 * (100 + 1 + len(Q))


@pytest.mark.parametrize(
    "args, words",
    [
        ("quantile", "--q is missing"),
        ("median --q 0.5", "--q applies only to quantile"),
        ("sum --method lower", "--method applies only"),
        ("sum,topk", "-k is missing"),
    ],
)
def test_bench_refusals(foldcl, args, words):
    assert words in foldcl.run("bench", "--shape", 9, "--op", *args.split(), status=2).stderr
