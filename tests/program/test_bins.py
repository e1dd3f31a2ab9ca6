"""--by and `foldcl histogram`, against NumPy."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(11)
X = RANDOM.standard_normal((40, 50)).astype("f4")
LABELS = RANDOM.integers(0, 7, X.shape, "u2")
RGB = RANDOM.integers(0, 256, (*X.shape, 3), "u1")


def by(foldcl, labels=LABELS):
    return "--by", foldcl.save(labels, "labels.npy")


def histogram(foldcl, x, *options):
    foldcl.run("histogram", foldcl.save(x), *options, "-o", "counts.npy", "-o", "edges.npy")
    return np.load(foldcl.folder / "counts.npy"), np.load(foldcl.folder / "edges.npy")


def test_objects_are_measured_in_one_call(foldcl):
    maps = [word for of in ["x", "x", "i0", "i1", "x"] for word in ("--of", of)]
    results = foldcl.reduce("size,mean,mean,max,argmax", X, *by(foldcl), *maps)
    rows, columns = np.indices(X.shape)
    for label, got in enumerate(zip(*results)):
        inside = LABELS == label
        wanted = [inside.sum(), X[inside].mean(dtype="f8"), rows[inside].mean()]
        wanted += [columns[inside].max(), np.where(inside, X, -np.inf).argmax()]
        assert_allclose(got, wanted, 1e-6, 1e-6)
    assert results[0].shape == (7,)


def test_other_axes_are_kept(foldcl):
    wanted = np.array([RGB[LABELS == label].sum(0) for label in range(7)])
    options = [*by(foldcl, LABELS[..., None]), "--axis", "0,1"]
    assert_array_equal(foldcl.reduce("sum", RGB, *options)[0], wanted)
    assert_array_equal(foldcl.reduce("sum", RGB, *options, "--keepdims")[0], wanted[:, None])
    frames = np.asfortranarray(RGB.transpose(2, 0, 1))
    assert_array_equal(foldcl.reduce("sum", frames, *by(foldcl), "--axis", "1,2")[0], wanted.T)


def test_groups_may_be_empty_and_labels_outside(foldcl):
    name = foldcl.save(np.array([1, 2, 3, 4, 5], "f4"))
    options = by(foldcl, np.array([2, 0, -1, 2, 9], ">i8"))
    printed = foldcl.run("reduce", "sum,mean,argmax", name, *options, "--groups", 3).stdout
    assert printed == "sum: [2, 0, 5]\nmean: [2, nan, 2.5]\nargmax: [1, -1, 3]\n"
    assert foldcl.reduce("sum", name, *options)[0].shape == (10,)
    assert foldcl.reduce("sum", name, *by(foldcl, np.full(5, -1)))[0].shape == (0,)


def test_medians_and_quantiles_by_label_also_stream(foldcl):
    x = RANDOM.standard_normal(400001).astype("f4")
    labels = RANDOM.integers(0, 5, x.size, "u1")
    wanted = np.array([np.quantile(x[labels == i].astype("f8"), [0.1, 0.9]) for i in range(5)]).T
    for options in [], ["--max-memory", "1M"]:
        (got,) = foldcl.reduce("quantile", x, *by(foldcl, labels), "--q", "0.1,0.9", *options)
        assert_array_equal(got, wanted.astype("f4"))


def test_slices_stay_apart_when_the_labels_outweigh_the_last_piece(foldcl):
    levels = np.arange(0, 240, 40, "u1").reshape(2, 3, 1, 1)
    x = np.asfortranarray(levels + RANDOM.integers(0, 20, (2, 3, 200000, 3), "u1"))
    labels = RANDOM.integers(0, 2, 200000)
    options = [*by(foldcl, labels[:, None]), "--axis", "2,3", "--max-memory", "9M"]
    wanted = np.stack([np.median(x[:, :, labels == i], (2, 3)) for i in range(2)], -1)
    assert_array_equal(foldcl.reduce("median", x, *options)[0], wanted)


@pytest.mark.parametrize("dtype", ["i2", "f8"])
def test_the_default_histogram_is_numpys(foldcl, dtype):
    x = (100 * X).round().astype(dtype)
    for got, wanted in zip(histogram(foldcl, x), np.histogram(x)):
        assert got.dtype == wanted.dtype
        assert_array_equal(got, wanted)


def test_values_on_decimal_edges_fall_as_in_numpy(foldcl):
    x = (np.arange(-5, 1006) / 1000).astype("f4")
    counts, edges = histogram(foldcl, x, "--bins", 100, "--range", "0,1")
    assert_array_equal(edges, np.linspace(0, 1, 101).astype("f4"))
    assert_array_equal(counts, np.histogram(x, edges)[0])


def test_the_default_range_is_that_of_the_finite_values(foldcl):
    x = np.array([np.nan, 1, np.inf, 3, 5, -np.inf], "f4")
    counts, edges = histogram(foldcl, x, "--bins", 2)
    assert counts.tolist() == [1, 2] and edges.tolist() == [1, 3, 5]
    counts, edges = histogram(foldcl, x[1:2], "--bins", 2)
    assert counts.tolist() == [0, 1] and edges.tolist() == [0.5, 1, 1.5]
    counts, edges = histogram(foldcl, x[:0], "--bins", 2)
    assert counts.tolist() == [0, 0] and edges.tolist() == [0, 0.5, 1]


def test_a_histogram_for_each_channel_under_a_mask(foldcl):
    mask = foldcl.save(LABELS[..., None] > 2, "mask.npy")
    options = [mask, "--where", "y", "--axis", "0,1", "--bins", 256, "--range", "0,256"]
    wanted = [np.bincount(RGB[LABELS > 2][:, c], minlength=256) for c in range(3)]
    assert_array_equal(histogram(foldcl, RGB, *options)[0], np.transpose(wanted))


def test_given_edges_and_weights(foldcl):
    edges, weights = np.array([-3, -1, 0, 0, 2]), RANDOM.random(50)
    options = ["--edges", foldcl.save(edges, "e.npy"), "--weights", foldcl.save(weights, "w.npy")]
    wanted = np.histogram(X, edges, weights=np.broadcast_to(weights, X.shape))[0]
    assert_allclose(histogram(foldcl, X, *options)[0], wanted, 1e-12)


@pytest.mark.parametrize("limits", [None, (-1, 2)])
def test_weights_in_equal_bins(foldcl, limits):
    x, weights = X.astype("f8"), RANDOM.random(X.shape)
    options = ["--weights", foldcl.save(weights, "w.npy"), *["--range=-1,2"] * bool(limits)]
    wanted = np.histogram(x, range=limits, weights=weights)
    for got, numpys in zip(histogram(foldcl, x, *options), wanted):
        assert_allclose(got, numpys, 1e-12)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("histogram square.npy", None),
        ("histogram square.npy --range 100,100.0001 --bins 100", "no width"),
        ("histogram square.npy --edges far.npy", "rounded to f64"),
        ("histogram square.npy --dtype i8", "8 bytes are i64"),
        ("reduce sum square.npy --by three.npy --axis 1", None),
        ("reduce sum square.npy --by three.npy --axis 0", "(N, 1)"),
    ],
)
def test_likely_surprises_get_a_warning(foldcl, arguments, words):
    foldcl.save(X[:3, :3], "square.npy")
    foldcl.save(np.array([0, 0, 1]), "three.npy")
    foldcl.save(2**60 + np.arange(3), "far.npy")
    told = foldcl.run(*arguments.split()).stderr
    assert words in told if words else told == ""


def test_explain_names_the_bins(foldcl):
    name = foldcl.save(X)
    assert "7, by label" in foldcl.run("explain", "sum", name, *by(foldcl)).stdout
    assert "bins       10, " in foldcl.run("explain", "histogram", name).stdout


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        ("reduce sum in.npy --by in.npy", 1, "must hold integers"),
        ("reduce sum in.npy --by short.npy", 1, "short.npy"),
        ("reduce sum in.npy --by far.npy", 1, "the largest label in far.npy"),
        ("reduce topk in.npy -k 1 --by labels.npy", 1, "topk cannot"),
        ("reduce sum in.npy --groups 3", 2, "--groups needs --by"),
        ("reduce sum in.npy --bins 3", 2, "belong to `foldcl histogram`"),
        ("apply softmax in.npy --by labels.npy", 2, "an apply"),
        ("histogram in.npy --bins 0", 2, "--bins"),
        ("histogram in.npy --bins 99999999999", 2, "at most"),
        ("histogram in.npy --bins 0,0.5,1", 2, "--edges"),
        ("histogram in.npy --range 2,1", 2, "--range"),
        ("histogram in.npy --edges short.npy", 1, "position 2 is below"),
        ("histogram in.npy --edges short.npy --bins 2", 2, "--edges"),
        ("histogram in.npy in.npy", 2, "expected one file"),
    ],
)
def test_mistakes_are_named(foldcl, arguments, status, words):
    foldcl.save(X)
    foldcl.save(LABELS, "labels.npy")
    foldcl.save(np.array([0, 2, 1]), "short.npy")
    foldcl.save(np.full(50, 2**40), "far.npy")
    assert words in foldcl.run(*arguments.split(), "-o", "out.npy", status=status).stderr
    assert not (foldcl.folder / "out.npy").exists()


@pytest.mark.parametrize("op, bins", [("mean", "blobs:30:u16"), ("size", "equal:100:-2,2")])
def test_bench_verifies_bins(foldcl, op, bins):
    options = ["--op", op, "--shape", "300,400", "--bins", bins, "--quick", "--json"]
    (case,) = json.loads(foldcl.run("bench", *options).stdout)
    assert case["verified"]
