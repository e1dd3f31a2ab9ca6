"""Complex numbers and 8-bit floats, from the command line and against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(13)
LEAN = ["--strategy", "work-item", "--vector", 2, "--unroll", 2]
Z = RANDOM.standard_normal((9, 30)) + 1j * RANDOM.standard_normal((9, 30))


@pytest.mark.parametrize("dtype, tolerance", [("<c8", 1e-5), (">c16", 1e-13)])
def test_complex_results_are_numpys(foldcl, dtype, tolerance):
    z = Z.astype(dtype)
    got = foldcl.reduce("sum,prod,var,norm2,maxabs", z, "--axis", 1, *LEAN)
    wanted = [z.sum(1), z.prod(1), z.var(1), np.linalg.norm(z, axis=1), abs(z).max(1)]
    for ours, theirs in zip(got, wanted):
        assert ours.dtype == theirs.dtype.newbyteorder("=")
        assert_allclose(ours, theirs, rtol=tolerance)


def test_a_complex_dot_product_is_printed(foldcl):
    a, b = np.array([1 + 2j, 3 - 1j], "c8"), np.array([2j, 0.5], "c8")
    files = [foldcl.save(a, "a.npy"), foldcl.save(b, "b.npy")]
    run = foldcl.run("reduce", "sum", *files, "--map", "cmul(conj(x), y)", *LEAN)
    assert complex(run.stdout) == np.vdot(a, b)


def test_a_real_factor_keeps_its_precision(foldcl):
    factor = foldcl.save(np.array([1 + 2**-40]), "factor.npy")
    options = ["--map", "cmul(y, cmul(x, 3))", *LEAN]
    (got,) = foldcl.reduce("sum", np.array([1 + 2j], "c8"), factor, *options)
    assert got == (3 + 6j) * (1 + 2**-40)


@pytest.mark.parametrize("arguments, words", [
    (["max"], "c128"), (["sum", "--where", "x"], "where:1"), (["sum", "--map", "x == 0"], "cabs"),
])
def test_complex_numbers_have_no_order_and_no_truth(foldcl, arguments, words):
    assert words in foldcl.run("reduce", *arguments, foldcl.save(Z), status=1).stderr


def test_a_file_of_weights_that_as_reads_as_floats_gets_a_warning(foldcl):
    files = [foldcl.save(np.zeros(4, "V1")), foldcl.save(np.ones(4, "u1"), "weights.npy")]
    run = foldcl.run("explain", "sum", *files, "--as", "f8e4m3", "--map", "x * y", *LEAN)
    assert "weights.npy holds u8" in run.stderr


def values_of(fraction_bits):
    """Those of the 256 codes, in order."""
    codes = np.arange(128)
    bias = 2 ** (6 - fraction_bits) - 1
    exponent, fraction = codes >> fraction_bits, codes % 2**fraction_bits / 2**fraction_bits
    values = (fraction + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - bias)
    if fraction_bits == 2:
        values[124:] = [np.inf, np.nan, np.nan, np.nan]
    else:
        values[127] = np.nan
    return np.concatenate([values, -values])


F8 = pytest.mark.parametrize("dtype, values", [("f8e4m3", values_of(3)), ("f8e5m2", values_of(2))],
                             ids=["e4m3", "e5m2"])


@F8
def test_every_8_bit_float_is_read(foldcl, dtype, values):
    codes = np.repeat(np.arange(256, dtype="u1")[:, None], 64, 1)
    (sums,) = foldcl.reduce("sum", codes, "--as", dtype, "--axis", 1)
    assert sums.dtype == "f4"
    assert_array_equal(sums, 64 * values)


@F8
def test_8_bit_floats_are_written_to_the_nearest_even(foldcl, dtype, values):
    finite = values[:128][np.isfinite(values[:128])].astype("f4")
    codes = np.arange(len(finite) - 1)
    halves = (finite[:-1] + finite[1:]) / 2
    data = np.array([finite[:-1], np.nextafter(halves, 0), halves, np.nextafter(halves, np.inf)])
    wanted = np.array([codes, codes, codes + codes % 2, codes + 1])
    options = ["--axis", "()", "--dtype", dtype, *LEAN]
    (got,) = foldcl.reduce("max", np.array([data, -data], "f4"), *options)
    assert_array_equal(got.view("u1"), [wanted, wanted + 128])
