"""Valid commands that are probably mistakes get a warning, and otherwise run as usual."""

import io

import numpy as np
import pytest

X = np.arange(1, 5, dtype="i8")
LEAN = ["--vector", 1, "--unroll", 1]


def warnings(foldcl, *args, prints="10\n", **options):
    run = foldcl.run("reduce", *args, *LEAN, **options)
    assert run.stdout == prints
    lines = run.stderr.splitlines()
    assert all(line.startswith("foldcl: warning: ") for line in lines)
    return run.stderr


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("expression, unread", [
    ("x", "b.npy"), ("max(y, 0l) /* x */", "a.npy"), ("((long2)(x)).y // y", "b.npy"),
    ("min(x, y)", None), ("min(x, SECOND)", None),
])
def test_a_file_that_no_map_reads(foldcl, expression, unread):
    files = [foldcl.save(X, name) for name in ("a.npy", "b.npy")]
    macro = "#define SECOND \\\n  y\n" if "SECOND" in expression else ""
    (foldcl.folder / "h.cl").write_text(macro + "long f(long x, long y) { return x + y; }\n")
    said = warnings(foldcl, "sum", *files, "--map", expression, "--helpers", "h.cl")
    assert [name for name in files if name in said] == ([unread] if unread else [])


@pytest.mark.parametrize("dtype", ["<i8", ">i8"])
@pytest.mark.parametrize("extra", [b"", b"\0"])
def test_bytes_after_the_data(foldcl, dtype, extra):
    data = npy_bytes(X.astype(dtype)) + extra
    (foldcl.folder / "in.npy").write_bytes(data)
    assert ("in.npy: the bytes after" in warnings(foldcl, "sum", "in.npy")) == bool(extra)
    assert ("input: the bytes after" in warnings(foldcl, "sum", "-", input=data)) == bool(extra)


def test_two_arrays_in_one_pipe_are_no_surprise(foldcl):
    assert not warnings(foldcl, "sum", "-", "-", "--map", "min(x, y)", input=npy_bytes(X) * 2)


def test_a_sum_in_a_type_narrower_than_its_input(foldcl):
    name = foldcl.save(X * 30)
    assert "8 bytes are i64" in warnings(foldcl, "sum", name, "--dtype", "i8", prints="44\n")
    assert not warnings(foldcl, "sum", name, "--dtype", "i8", prints="44\n",
                        env={"FOLDCL_LOG": "off"})
    assert not warnings(foldcl, "sum", name, "--dtype", "u64", prints="300\n")
    assert not warnings(foldcl, "max", name, "--dtype", "i8", prints="120\n")
    assert not warnings(foldcl, "sum", name, "--map", "x > 0", "--dtype", "i32", prints="4\n")


def test_a_memory_bound_under_a_mebibyte(foldcl):
    name = foldcl.save(X)
    assert "at least 1 MiB" in warnings(foldcl, "sum", name, "--max-memory", "1023K")
    assert not warnings(foldcl, "sum", name, "--max-memory", "1M")
    assert "1 MiB" in foldcl.run("reduce", "sum", name, "--max-memory", 1, status=1).stderr


def test_an_unknown_column_in_a_case_file(foldcl):
    listing = foldcl.run("bench", "--list", "--only", "sum_all")
    header, row = listing.stdout.splitlines()
    (foldcl.folder / "cases.tsv").write_text(f"{header}\texcat\n{row}\tyes\n")
    run = foldcl.run("bench", "--list", "--cases", "cases.tsv")
    assert run.stdout == listing.stdout and not listing.stderr
    assert 'warning: cases.tsv:1: the column "excat" is unknown' in run.stderr
