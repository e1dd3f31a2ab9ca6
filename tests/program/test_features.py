"""Maps, own operators, segments, exact sums and streaming, from the command line."""

import os
import pty
import select
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(7)
X = RANDOM.standard_normal((40, 300)).astype("f4")
LEAN = ["--strategy", "work-item", "--vector", 2, "--unroll", 2]


def test_a_map_broadcasts_files_of_any_type_and_order(foldcl):
    y, z = RANDOM.integers(0, 200, 300).astype("u1"), np.asfortranarray(X[::-1] > 0)
    w = RANDOM.standard_normal((2, 40, 1)).astype(">f2")
    files = [foldcl.save(a, f"{name}.npy") for name, a in zip("yzw", (y, z, w))]
    options = ["--map", "z ? gain * x * y : w", "--param", "gain=0.5", "--axis", -1, *LEAN]
    total, peak = foldcl.reduce("sum,argmax", X, *files, *options)
    mapped = np.where(z, np.float32(0.5) * X * y, w)
    assert total.dtype == "f4"
    assert_allclose(total, mapped.sum(-1, dtype="f8"), atol=32 * 2**-24 * abs(mapped).sum(-1).max())
    assert_array_equal(peak, mapped.argmax(-1))


def test_a_literal_has_the_precision_of_the_data(foldcl):
    tenths = np.full(7, 0.1, "f4")
    (count,) = foldcl.reduce("sum", tenths, "--map", "x == 0.1", *LEAN)
    assert count.dtype == "i8" and count == 7
    options = ["--map", "x == w", "--param", "w=0.1", *LEAN]
    assert foldcl.reduce("sum", np.full(7, 0.1), *options)[0] == 7


@pytest.mark.parametrize("expression, result", [("x / 4.0", 2.25), ("sqrt(x)", 3.0), ("x % 5", 4)])
def test_a_map_of_integer_results_may_make_them_real(foldcl, expression, result):
    (got,) = foldcl.reduce("sum", np.array([4, 5]), "--map-result", expression, *LEAN)
    assert got == result and got.dtype == np.array(result).dtype


def test_an_own_operator_with_helpers_and_a_map_of_its_results(foldcl):
    (foldcl.folder / "bits.cl").write_text(
        "typedef uint state_t;\n"
        "state_t identity(void) { return 0; }\n"
        "void take(state_t *s, value_t x, long index) { *s ^= mix_in(x, index); }\n"
        "state_t merge(state_t a, state_t b) { return a ^ b; }\n"
        "uint finish(state_t s, long length) { return s; }\n"
    )
    (foldcl.folder / "more.cl").write_text("uint mix_in(uint x, long i) { return x * (i + 1); }")
    data = RANDOM.integers(0, 1000, (5, 7, 9)).astype("u2")
    options = ["--helpers", "more.cl", "--map-result", "x + 1", "--axis", "0,2", *LEAN]
    (got,) = foldcl.reduce("bits.cl", data, *options)
    rows = data.transpose(1, 0, 2).reshape(7, -1) * np.arange(1, 46)
    assert got.dtype == "u4"
    assert_array_equal(got, np.bitwise_xor.reduce(rows, 1) + 1)
    assert "mix_in" in foldcl.run("reduce", "bits.cl", "in.npy", status=1).stderr
    # NVIDIA misses a function only when it links, so a line is asked of another mistake.
    bits = foldcl.folder / "bits.cl"
    bits.write_text(bits.read_text().replace("mix_in(x, index)", "unknown"))
    assert "bits.cl:3:" in foldcl.run("reduce", "bits.cl", "in.npy", status=1).stderr


@pytest.mark.parametrize("bound", [[], ["--max-memory", "8K"]], ids=["whole", "streamed"])
def test_segments(foldcl, bound):
    offsets = np.array([1, 1, 4, 38, 38, 39])
    options = ["--segments", foldcl.save(offsets, "offsets.npy"), "--axis", 0, *LEAN, *bound]
    means, peaks, places = foldcl.reduce("mean,max", X, *options, indices=True)
    for i, (begin, end) in enumerate(zip(offsets, offsets[1:])):
        part = X[begin:end] if begin < end else np.full((1, 300), np.nan)
        assert_allclose(means[i], part.mean(0, dtype="f8"), atol=1e-6)
        assert_array_equal(peaks[i], part.max(0))
        assert_array_equal(places[i], part.argmax(0) if begin < end else -1)


@pytest.mark.parametrize("dtype, text, value", [
    ("i64", "-9223372036854775808", -2**63), ("i64", "9007199254740993.0", 2**53 + 1),
    ("i64", "-1.000000000000000001e18", -10**18 - 1), ("i64", "1200e-2", 12), ("i64", "-0", 0),
    ("i64", "0x1p4", 16), ("u64", "18446744073709551615", 2**64 - 1), ("u64", "1e19", 10**19),
    ("u64", "0xfffffffffffffffe", 2**64 - 2), ("u64", "0x2000000000000.1p4", 2**53 + 1),
])
def test_a_whole_parameter_keeps_every_digit(foldcl, dtype, text, value):
    options = ["--map", "n", "--param", f"n:{dtype}={text}", "--vector", 1]
    run = foldcl.run("reduce", "max", foldcl.save(np.zeros(1, "i4")), *options)
    assert run.stdout == f"{value}\n"


@pytest.mark.parametrize(
    "args, status, words",
    [
        ("sum in.npy", 2, "need --map"),
        ("sum offsets.npy --map x*y", 1, "cannot be broadcast"),
        ("sum --map x*y", 1, "map:1:3"),
        ("sum --map x --param a", 2, "NAME=VALUE"),
        ("sum --map x --param a:i32=1.5", 2, "type i32"),
        ("sum --map x --param a=9223372036854775808", 2, "type i64"),
        ("sum --map x --param a:i64=9007199254740992.5", 2, "type i64"),
        ("sum --map x --param a:u64=18446744073709551616", 2, "type u64"),
        ("sum --map x --param a:u64=1e99999999999", 2, "type u64"),
        ("sum --map x --param a:i64=0x1.00000000000001p0", 2, "type i64"),
        ("sum --map x --param a:u32=-1", 2, "type u32"),
        ("sum --segments offsets.npy", 2, "--axis"),
        ("sum --segments offsets.npy --axis 1", 1, "position 2"),
        ("sum --segments in.npy --axis 1", 1, "i32 or i64"),
        ("topk -k 1 --segments offsets.npy --axis 0,1", 2, "one axis"),
        ("var --exact", 2, "sum and mean"),
        ("sum --max-memory lots", 2, '"lots"'),
        ("sum --max-memory 10", 1, "too few"),
        ("none.cl", 1, "none.cl"),
    ],
)
def test_refusals(foldcl, args, status, words):
    foldcl.save(np.array([0, 5, 4, 300]), "offsets.npy")
    op, *options = args.split()
    assert words in foldcl.run("reduce", op, foldcl.save(X), *options, status=status).stderr


def test_an_exact_sum_has_the_same_bits_whole_streamed_and_on_two_devices(foldcl, only_pocl):
    wide = RANDOM.standard_normal(3000) * 2.0 ** RANDOM.integers(-1070, 1020, 3000)
    data = RANDOM.permutation(np.concatenate([wide, -wide, X.ravel()]))
    true = sum(map(Fraction, data))
    command = ["reduce", "sum,mean", foldcl.save(data), "--exact", "--vector", 1]
    command += ["-o", "sum.npy", "-o", "mean.npy"]
    two = {**only_pocl, "POCL_DEVICES": "pthread pthread", "FOLDCL_LOG": "info"}
    for options, env in [("", {}), ("--max-memory 20K", {}), ("--device 0 --device 1", two)]:
        log = foldcl.run(*command, *options.split(), env=env).stderr
        assert np.load(foldcl.folder / "sum.npy") == float(true)
        assert np.load(foldcl.folder / "mean.npy") == float(true / len(data))
    assert log.count("plan: exact sum and more of f64, 1 slices of 4500") == 2


def peak_mib(foldcl, *args, **options):
    process = subprocess.Popen([foldcl.path, *map(str, args)], cwd=foldcl.folder, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


@pytest.mark.parametrize("way", ["file", "pipe", "large result"])
def test_memory_stays_bounded_on_a_file_ten_times_the_bound(foldcl, way):
    def run(rows):
        data = np.lib.format.open_memmap(foldcl.folder / "in.npy", "w+", "i4", (rows, 1 << 16, 2))
        data[-1, -1] = 3, 4
        del data
        axis = 2 if way == "large result" else "0,1,2"
        with open(foldcl.folder / "in.npy", "rb") as file:
            command = ["reduce", "sum", "-" if way == "pipe" else "in.npy", "--axis", axis]
            peak = peak_mib(foldcl, *command, "--max-memory", "16M", "-o", "out.npy", stdin=file)
        assert np.load(foldcl.folder / "out.npy", mmap_mode="r").reshape(-1)[-1] == 7
        return peak

    # The first run builds the kernels, which takes more memory than the data.
    run(64)
    assert run(320) < run(64) + 32


@pytest.mark.parametrize("way", ["segments", "two orders", "gaps"])
def test_memory_stays_bounded_where_a_piece_reaches_far(foldcl, way):
    def run(side):
        ones = np.ones((side, side), "i4")
        command = ["reduce", "sum", foldcl.save(ones), "--max-memory", "16M", "-o", "out.npy"]
        if way == "segments":
            offsets = foldcl.save(np.arange(0, side * side + 1, 2), "offsets.npy")
            command += ["--shape", side * side, "--segments", offsets]
        elif way == "gaps":
            command += ["--shape", side * side // 64, "--strides", 64]
        else:
            command += [foldcl.save(ones.T, "fortran.npy"), "--map", "x * y"]
        del ones
        peak = peak_mib(foldcl, *command)
        assert np.load(foldcl.folder / "out.npy").sum() == side * side // (1 + 63 * (way == "gaps"))
        return peak

    # The first runs build the kernels.
    run(1920), run(6080)
    assert run(6080) < run(1920) + 32


def first_progress(foldcl, *command):
    """What a terminal shows first."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([foldcl.path, *map(str, command)], cwd=foldcl.folder, stderr=theirs,
                          stdout=subprocess.DEVNULL) as process:
        shown = b""
        while b"%" not in shown and select.select([ours], [], [], 120)[0]:
            shown += os.read(ours, 4096)
        process.kill()
    return shown


def test_a_stream_shows_progress_only_on_a_terminal(foldcl):
    command = ["reduce", "sum", foldcl.save(np.tile(X, 50)), "--max-memory", "1M", *LEAN]
    assert foldcl.run(*command).stderr == ""
    assert b"streaming: " in first_progress(foldcl, *command)


def test_a_huge_broadcast_axis_is_dropped_or_shows_progress(foldcl):
    view = [foldcl.save(X), "--shape", f"{2**40},300", "--strides", "0,1"]
    assert np.float32(foldcl.run("reduce", "max", *view, timeout=120).stdout) == X[0].max()
    assert b"streaming: " in first_progress(foldcl, "reduce", "sum", *view)
