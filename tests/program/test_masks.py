"""Masks, positions and a map for each output, from the command line and against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(11)
LEAN = ["--strategy", "work-item", "--vector", 2, "--unroll", 2]
WAYS = pytest.mark.parametrize("bound", [[], ["--max-memory", "16K"]], ids=["whole", "streamed"])


def test_a_mask_keeps_every_bit_of_an_integer(foldcl):
    mask = foldcl.save(np.array([True, False]), "mask.npy")
    data = np.array([16777217, 5], "i4")
    least, size = foldcl.reduce("min,size", data, mask, "--where", "y", *LEAN)
    assert (least.dtype, least, size.dtype, size) == ("i4", 16777217, "i8", 1)


@WAYS
def test_positions_count_in_the_whole_shape(foldcl, bound):
    data = RANDOM.integers(0, 9, (70, 90)).astype("i2")
    rows, columns = np.indices(data.shape)
    kept = (columns < rows) & (data != 3)
    options = ["--where", "i1 < i0 && x != 3", "--axis", 1, "--last-index", *LEAN, *bound]
    maps = ["--of", "x * i1", "--of", "x"]
    moments, places = foldcl.reduce("sum,argmax", np.asfortranarray(data), *maps, *options)
    assert_array_equal(moments, np.sum(data * columns, 1, where=kept))
    last = 89 - np.where(kept, data, -1)[:, ::-1].argmax(1)
    assert_array_equal(places, np.where(kept.any(1), last, -1))


def test_top_k_leaves_ranks_empty(foldcl):
    data = np.array([[4, -np.inf, 7, 9], [1, 2, 3, 4]], "f4")
    mask = foldcl.save(np.array([[1, 1, 0, 0], [0, 1, 1, 1]], "?"), "mask.npy")
    values, places = foldcl.reduce("topk", data, mask, "--where", "y", "-k", 3, indices=True)
    assert_array_equal(values, [[4, -np.inf, np.nan], [4, 3, 2]])
    assert_array_equal(places, [[0, 1, -1], [3, 2, 1]])


def test_eight_files(foldcl):
    data = RANDOM.integers(-9, 9, (8, 50)).astype("i4")
    files = [foldcl.save(row, f"{i}.npy") for i, row in enumerate(data)]
    expression = "x + 2 * x1 + z * w + x4 - x5 * x6"
    (got,) = foldcl.reduce("sum", *files, "--map", expression, "--where", "x7 > 0", *LEAN)
    x, y, z, w, a, b, c, mask = data
    assert got == np.sum(x + 2 * y + z * w + a - b * c, where=mask > 0)
    assert "8" in foldcl.run("reduce", "sum", *files, files[0], "--map", "x", status=2).stderr


def test_a_callers_name_hides_a_variable(foldcl):
    options = ["--map", "x * i0 + x4", "--param", "i0=10", "--param", "x4=1", *LEAN]
    assert foldcl.reduce("sum", np.arange(4, dtype="i4"), *options)[0] == 64


def test_no_axes(foldcl):
    data = np.array([[3, -4, np.nan], [0, 1, -2]], "f4")
    norms, spreads = foldcl.reduce("norm2,var", data, "--axis", "()", *LEAN)
    assert_allclose(norms, abs(data))
    assert_array_equal(spreads, data.var(axis=()))


@pytest.mark.parametrize("options, words", [
    (["--where", "i2 > 0"], "i2"),
    (["--where", "x > limit"], "where:1"),
    (["--where", "y"], "here as x "),
    (["--where", "x = 5"], "where:1"),
    (["--axis", "None"], "'()'"),
    (["--last-index"], "index"),
    (["--of", "x", "--of", "x"], "--of"),
])
def test_mistakes_are_named(foldcl, options, words):
    foldcl.save(np.ones((2, 3), "f4"))
    status = 1 if "--where" in options else 2
    assert words in foldcl.run("reduce", "sum", "in.npy", *options, status=status).stderr
