"""foldcl apply, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(17)
LEAN = ["--strategy", "work-item", "--vector", 2, "--unroll", 2]


def apply(foldcl, name, data, *args):
    foldcl.run("apply", name, foldcl.save(data), *args, "-o", "out.npy")
    return np.load(foldcl.folder / "out.npy")


def softmax(x, axis=-1):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def test_softmax_is_over_the_last_axis_and_printed(foldcl):
    data = np.array([[0, 0, -np.inf, 0, 0], [-np.inf] * 5, [1, 2, np.inf, 4, 5]], "f4")
    printed = foldcl.run("apply", "softmax", foldcl.save(data)).stdout
    numbers = printed.translate(str.maketrans("[],", "   ")).split()
    assert numbers == ["0.25", "0.25", "0", "0.25", "0.25"] + ["0"] * 5 + ["nan"] * 5


def test_a_causal_softmax_with_a_temperature_is_rounded_once(foldcl):
    data = RANDOM.normal(size=(2, 9, 9)).astype("f2")
    got = apply(foldcl, "softmax", data, "--map", "x / t", "--param", "t=0.5", "--where", "i2<=i1")
    wanted = softmax(np.where(np.tri(9), data.astype("f8") * 2, -np.inf))
    assert got.dtype == "f2"
    assert_array_equal(got, wanted.astype("f2"))


@pytest.mark.parametrize("bound", [[], ["--max-memory", "16K"]], ids=["whole", "streamed"])
def test_batch_norm(foldcl, bound):
    data = RANDOM.normal(1000, 2, (40, 3, 9, 11)).astype("f4")
    weight, bias = RANDOM.normal(size=(2, 3, 1, 1)).astype("f4")
    files = ["--weight", foldcl.save(weight, "w.npy"), "--bias", foldcl.save(bias, "b.npy")]
    got = apply(foldcl, "layer_norm", data, "--axis", "0,2,3", "--eps", 0.5, *files, *LEAN, *bound)
    x, over = data.astype("f8"), {"axis": (0, 2, 3), "keepdims": True}
    wanted = (x - x.mean(**over)) / np.sqrt(x.var(**over) + 0.5) * weight + bias
    assert_allclose(got, wanted, atol=1e-5)


def test_a_ragged_batch(foldcl):
    data = RANDOM.normal(size=50).astype("f4")
    offsets = foldcl.save(np.array([2, 3, 3, 41, 47]), "offsets.npy")
    got = apply(foldcl, "log_softmax", data, "--segments", offsets, *LEAN)
    wanted = np.full(50, -np.inf)
    for begin, end in (2, 3), (3, 41), (41, 47):
        wanted[begin:end] = np.log(softmax(data[begin:end].astype("f8")))
    assert_allclose(got, wanted, atol=1e-5)


def test_quantising_stores_its_scales(foldcl):
    data = RANDOM.normal(size=(6, 32)).astype("f4")
    foldcl.run("apply", "maxabs", foldcl.save(data), "--then", "rint(x / r0 * 127)",
               "--dtype", "i8,f32", "-o", "q.npy", "-o", "scales.npy")
    got, scales = (np.load(foldcl.folder / name) for name in ("q.npy", "scales.npy"))
    assert_array_equal(scales, abs(data).max(1))
    assert got.dtype == "i1"
    assert_array_equal(got, np.rint(data / scales[:, None] * np.float32(127)))


def test_integers_are_scaled_as_reals(foldcl):
    data = np.array([[10, 20, 30, 50], [0, 255, 51, 102]], "u1")
    got = apply(foldcl, "min,max", data, "--then", "(x - r0) / (r1 - r0)", *LEAN)
    assert got.dtype == "f4"
    assert_allclose(got, [[0, 0.25, 0.5, 1], [0, 1, 0.2, 0.4]], rtol=1e-6)


def test_so_they_are_into_integers_but_wide_ones_keep_their_bits(foldcl):
    data = np.array([[10, 20, 30, 40]], "u1")
    got = apply(foldcl, "min,max", data, "--then", "(x - r0) / (r1 - r0) * 255", "--dtype", "u8")
    assert_array_equal(got, [[0, 85, 170, 255]])
    times = np.array([[2**60 + 3, 2**60 + 1, 2**60 + 8]], "i8")
    assert_array_equal(apply(foldcl, "min", times, "--then", "x - r0", "--dtype", "i64"),
                       [[2, 0, 7]])


def test_then_runs_for_masked_elements_and_sees_an_index(foldcl):
    data = np.array([[4, -9, 8, 3], [-1, 5, 1, -2]], "f4")
    then = "i1 == r1 ? 100 : x < 0 ? r0 : x"
    got = apply(foldcl, "mean,argmax", data, "--where", "x >= 0", "--then", then, *LEAN)
    assert_array_equal(got, [[4, 5, 100, 3], [3, 100, 1, 3]])


def test_complex_numbers_are_centred(foldcl):
    data = (RANDOM.normal(size=(7, 5)) + 1j * RANDOM.normal(size=(7, 5))).astype("c8")
    got = apply(foldcl, "mean,std", data, "--axis", 0, "--then", "(x - r0) / r1", *LEAN)
    assert_allclose(got, (data - data.mean(0)) / data.std(0), atol=1e-5)


@pytest.mark.parametrize("shape", [(0, 5), (5, 0)])
def test_an_empty_input_gives_an_empty_result(foldcl, shape):
    assert apply(foldcl, "softmax", np.zeros(shape, "f4"), *LEAN).shape == shape


@pytest.mark.parametrize("args, status, words", [
    (["mean"], 2, "need --then"),
    (["softmax", "--then", "x"], 2, "complete in itself"),
    (["softmax", "--eps", 1], 2, "--eps applies only"),
    (["rms_norm", "--eps", -1], 2, "from 0 to 1e30"),
    (["rms_norm", "--bias", "w.npy"], 2, "--bias applies only"),
    (["rms_norm", "--weight", "w.npy"], 1, "w.npy cannot be broadcast"),
    (["max", "--then", "x - r1"], 1, "r1"),
])
def test_mistakes_are_named_and_write_nothing(foldcl, args, status, words):
    foldcl.save(np.ones(2, "f4"), "w.npy")
    name = foldcl.save(np.ones((2, 3), "f4"))
    run = foldcl.run("apply", args[0], name, *args[1:], "-o", "out.npy", status=status)
    assert words in run.stderr and not (foldcl.folder / "out.npy").exists()
