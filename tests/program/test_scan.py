"""foldcl scan, against NumPy."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(20)
MANUAL = Path(__file__).parents[2] / "docs/scan.md"


def scan(foldcl, op, data, *args):
    foldcl.run("scan", op, foldcl.save(data), *args, "-o", "out.npy")
    return np.load(foldcl.folder / "out.npy")


def test_it_goes_along_the_last_axis_and_prints(foldcl):
    printed = foldcl.run("scan", "sum", foldcl.save(np.array([[3, 1, 4], [1, 5, 9]], "i4"))).stdout
    assert re.findall(r"\d+", printed) == ["3", "4", "8", "1", "6", "15"]


@pytest.mark.parametrize("bound", [[], ["--max-memory", "32K"]], ids=["whole", "streamed"])
@pytest.mark.parametrize("axis", [0, 1])
def test_an_exclusive_reverse_sum_of_a_fortran_file(foldcl, axis, bound):
    data = np.asfortranarray(RANDOM.integers(-99, 99, (3001, 30), "i2"))
    got = scan(foldcl, "sum", data, "--axis", axis, "--exclusive", "--reverse", *bound)
    assert got.dtype == "i8"
    assert_array_equal(got, np.flip(np.flip(data, axis).cumsum(axis), axis) - data)


def test_a_running_maximum_with_its_indices(foldcl):
    data = RANDOM.normal(size=500).astype("f4")
    data[::7] = np.nan
    got = scan(foldcl, "max", data, "--skip-nan", "--indices", "where.npy")
    assert_array_equal(got, np.fmax.accumulate(data))
    where = np.load(foldcl.folder / "where.npy")
    assert where.tolist() == [-1] + [np.nanargmax(data[: i + 1]) for i in range(1, 500)]


def test_segments_start_again_and_leave_margins_at_the_identity(foldcl):
    offsets = foldcl.save(np.array([1, 3, 3, 6]), "offsets.npy")
    got = scan(foldcl, "prod", np.arange(1, 8, dtype="f8"), "--segments", offsets)
    assert got.tolist() == [1, 2, 6, 4, 20, 120, 1]


def test_lengths_in_place_of_offsets_get_a_warning(foldcl):
    data, lengths = foldcl.save(np.ones(5, "f4")), foldcl.save(np.array([2, 3]), "lengths.npy")
    assert "only 2 to 3" in foldcl.run("scan", "sum", data, "--segments", lengths).stderr


@pytest.mark.parametrize("option", [["--skip-nan"], ["--where", "x == x"]])
def test_an_exclusive_scan_keeps_its_identity_until_an_element_takes_part(foldcl, option):
    got = scan(foldcl, "max", np.array([np.nan, np.nan, -3, 1], "f4"), "--exclusive", *option)
    assert got.tolist() == [-np.inf, -np.inf, -np.inf, -3]


def test_the_manuals_recurrence(foldcl):
    source = "\n".join(re.findall(r'^    "(.*)\\n";?$', MANUAL.read_text(), re.MULTILINE))
    (foldcl.folder / "recurrence.cl").write_text(source)
    a, b = RANDOM.uniform(0.5, 1, (2, 3, 700)).astype("f4")
    got = scan(foldcl, "recurrence.cl", a, foldcl.save(b, "b.npy"), "--map", "(float2)(x, y)")
    h = np.zeros(3)
    for step in range(700):
        h = a[:, step] * h + b[:, step]
        assert_allclose(got[:, step], h, rtol=1e-5)


@pytest.mark.parametrize("shape", [(), (0,), (3, 0), (0, 3)])
def test_a_single_number_and_empty_arrays(foldcl, shape):
    data = np.full(shape, 7, "f4")
    assert_array_equal(scan(foldcl, "max", data), np.atleast_1d(data))


def test_explain_takes_the_word_or_an_option(foldcl):
    name = foldcl.save(np.ones((4, 5), "f4"))
    assert "inclusive, forward" in foldcl.run("explain", "scan", "sum", name).stdout
    assert "inclusive, reverse" in foldcl.run("explain", "sum", name, "--reverse").stdout


@pytest.mark.parametrize(
    "args, status, words",
    [
        (["scan", "sum", "--axis", "0,1"], 2, "one axis"),
        (["scan", "sum", "--keepdims"], 2, "--keepdims"),
        (["scan", "sum", "--by", "in.npy"], 2, "--segments"),
        (["scan", "topk"], 2, "cannot have topk"),
        (["scan", "sum", "--axis", "None"], 2, "--shape N"),
        (["scan", "cumsum"], 2, "`foldcl scan sum data.npy`"),
        (["reduce", "sum", "--exclusive"], 2, "foldcl scan"),
    ],
)
def test_wrong_usage_is_named(foldcl, args, status, words):
    run = foldcl.run(*args, foldcl.save(np.ones((4, 5), "f4")), status=status)
    assert words in run.stderr
