"""--format and --each."""

import csv
import io
import json
import os
import resource

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from test_archives import safetensors, write
from test_program import X

SMALL = np.array([[1, 2, 3], [4, 5, 6]], "f4")


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "u8"])
def test_every_value_reads_back_the_same(foldcl, dtype):
    data = np.random.default_rng(1).integers(0, 256, 3000 * np.dtype(dtype).itemsize, "u1")
    data = data.view(dtype).reshape(3, 10, 100)
    if dtype != "u8":
        data[0, 0, :6] = [np.nan, np.inf, -np.inf, -0.0, 1000, np.finfo(dtype).smallest_subnormal]
    command = ["reduce", "max", foldcl.save(data), "--axis", "()", "--format"]
    found = np.array(strict_json(foldcl.run(*command, "json").stdout)["max"], object).astype(dtype)
    assert_array_equal(found, data)
    assert np.signbit(found[0, 0, 3]) == (dtype != "u8")
    header, *rows = rows_of(foldcl.run(*command, "CSV").stdout)
    assert header == ["i0", "i1", "i2", "max"]
    assert [tuple(map(int, row[:3])) for row in rows] == list(np.ndindex(data.shape))
    assert_array_equal(np.array([row[3] for row in rows]).astype(dtype), data.ravel())


def test_results_of_different_shapes(foldcl):
    command = ["reduce", "topk,quantile,max,max", foldcl.save(SMALL), "-k2", "--q", "0,0.5"]
    assert foldcl.run(*command, "--format", "json").stdout == (
        '{"topk": [[3.0, 2.0], [6.0, 5.0]], "topk_indices": [[2, 1], [2, 1]], '
        '"quantile": [[1.0, 4.0], [2.0, 5.0]], "max": [3.0, 6.0], "max_2": [3.0, 6.0]}\n'
    )
    assert foldcl.run(*command, "--format", "csv").stdout.split() == [
        "i0,i1,topk,topk_indices,quantile_0.0,quantile_0.5,max,max_2",
        *["0,0,3.0,2,,,,", "0,1,2.0,1,,,,", "1,0,6.0,2,,,,", "1,1,5.0,1,,,,"],
        *["0,,,,1.0,2.0,3.0,3.0", "1,,,,4.0,5.0,6.0,6.0"],
    ]


def test_complex_bool_and_empty_results(foldcl):
    command = ["reduce", "sum,any", foldcl.save(SMALL * np.complex64(-1 + 2j)), "--format"]
    assert strict_json(foldcl.run(*command, "json").stdout) == {"sum": [-21, 42], "any": True}
    assert foldcl.run(*command, "csv").stdout == "sum_real,sum_imag,any\n-21.0,42.0,true\n"
    command = ["reduce", "sum", foldcl.save(np.zeros((2, 0, 3), "f4")), "--axis", 2, "--format"]
    assert strict_json(foldcl.run(*command, "json").stdout) == {"sum": [[], []]}
    assert foldcl.run(*command, "csv").stdout == "i0,i1,sum\n"


def test_the_other_commands(foldcl):
    name = foldcl.save(SMALL)
    histogram = ["histogram", name, "--bins", 2, "--range", "(0, 5)", "--axis", 0, "--format"]
    assert strict_json(foldcl.run(*histogram, "json").stdout) == {
        "counts": [[1, 1, 0], [1, 1, 1]], "edges": [0, 2.5, 5]}
    assert foldcl.run(*histogram, "csv").stdout.split()[::3] == [
        "i0,i1,counts,low,high", "0,2,0,0.0,2.5", "1,2,1,2.5,5.0"]
    scanned = foldcl.run("scan", "sum", name, "--format", "json").stdout
    assert strict_json(scanned) == {"sum": SMALL.cumsum(1).tolist()}
    applied = foldcl.run("apply", "max", name, "--then", "x - r0", "--format", "json").stdout
    assert strict_json(applied) == {"result": [[-2, -1, 0]] * 2}


def test_files_of_text(foldcl):
    command = ["reduce", "min,max", foldcl.save(SMALL), "--axis", 1, "--format", "csv"]
    run = foldcl.run(*command, "-o", "all.csv", "--indices", "a", "--indices", "b")
    assert (run.stdout, run.stderr) == ("", "")
    assert (foldcl.folder / "all.csv").read_text() == "i0,min,max\n0,1.0,3.0\n1,4.0,6.0\n"
    assert (foldcl.folder / "b").read_text() == "i0,max_indices\n0,2\n1,2\n"
    assert "whatever its name" in foldcl.run(*command, "-o", "a", "-o", "b.npy").stderr
    assert (foldcl.folder / "b.npy").read_text() == "i0,max\n0,3.0\n1,6.0\n"
    run = foldcl.run(*command, "-oa", "--indices=a", "--indices=b", status=2)
    assert "two results" in run.stderr


def test_a_csv_name_alone_still_gets_npy(foldcl):
    run = foldcl.run("reduce", "sum", foldcl.save(X), "--axis", 1, "-o", "x.CSV")
    assert "warning" in run.stderr and "--format csv" in run.stderr
    assert_array_equal(np.load(foldcl.folder / "x.CSV"), X.sum(1))


def test_each_array_of_an_archive(foldcl):
    arrays = {"größe": ("F32", -SMALL), "b": ("F32", SMALL * 10)}
    write(foldcl, "m.safetensors", safetensors(arrays))
    command = ["reduce", "min,max", "m.safetensors", "--each"]
    assert foldcl.run(*command).stdout.splitlines() == [
        "name   min  max",
        "größe   -6   -1",
        "b       10   60",
    ]
    printed = foldcl.run(*command, "--axis", 1).stdout
    assert printed.splitlines()[3:] == ["b:", "  min: [10, 40]", "  max: [30, 60]"]
    run = foldcl.run(*command, "m.safetensors:b", foldcl.save(SMALL), "--format=csv", "-o", "t.csv")
    assert not run.stdout and (foldcl.folder / "t.csv").read_text().split() == [
        "name,min,max", "m.safetensors:größe,-6.0,-1.0", "m.safetensors:b,10.0,60.0",
        "m.safetensors:b,10.0,60.0", "in.npy,1.0,6.0"]


def test_many_files_share_one_build_and_few_descriptors(foldcl):
    names = [foldcl.save(X + i, f"{i}.npy") for i in range(300)]
    run = foldcl.run("reduce", "sum", *names, "--each", "--format=json", env={"FOLDCL_LOG": "info"},
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert strict_json(run.stdout) == {f"{i}.npy": {"sum": (X + i).sum()} for i in range(300)}
    assert run.stderr.count("plan: sum of f32") == 1


def test_each_turn_starts_afresh_and_shares_the_options_files(foldcl):
    np.savez(foldcl.folder / "a.npz", a=SMALL, b=SMALL[0] * 10, c=SMALL[None])
    run = foldcl.run("histogram", "a.npz", "--bins=2", "--each", "--format=json", "--weights", "-",
                     input=(foldcl.folder / foldcl.save(np.float32([1, 2, 4]))).read_bytes())
    small = {"counts": [7, 7], "edges": [1, 3.5, 6]}
    assert strict_json(run.stdout) == {"a": small, "b": {"counts": [1, 6], "edges": [10, 20, 30]},
                                       "c": small}


def test_a_failure_is_named_and_the_others_go_on(foldcl):
    np.savez(foldcl.folder / "a.npz", words=np.array(["a"]), wide=np.zeros(1, "V3"), row=X[0], x=X)
    command = ["reduce", "sum", "missing.npy", "a.npz", "--each", "--axis", 1, "--format", "json"]
    run = foldcl.run(*command, status=1)
    assert strict_json(run.stdout) == {"a.npz:x": {"sum": X.sum(1).tolist()}}
    for words in "open missing.npy", "a.npz:wide: dtype", "a.npz:row: --axis", "3 of 4 failed":
        assert words in run.stderr
    (foldcl.folder / "old").write_text("old")
    assert "old is not written" in foldcl.run(*command, "-o", "old", status=1).stderr
    assert sorted(os.listdir(foldcl.folder)) == ["a.npz", "old"]
    assert (foldcl.folder / "old").read_text() == "old"


def test_an_archive_of_mixed_kinds(foldcl):
    halves = (SMALL.view("u4") >> 16).astype("u2").view("V2")
    np.savez(foldcl.folder / "a.npz", halves=halves, ids=SMALL.astype("i2"), title="a", more={})
    run = foldcl.run("reduce", "sum", "a.npz", "--each", "--as=bf16", "--format=csv", "-oa.csv")
    assert (foldcl.folder / "a.csv").read_text().split() == ["name,sum", "halves,21.0", "ids,21"]
    assert run.stderr.count("warning") == run.stderr.count("is left out") == 2
    assert "holds text" in foldcl.run("reduce", "sum", "a.npz:title", "--each", status=1).stderr
    write(foldcl, "m.safetensors", safetensors({"x": ("F16", SMALL.astype("f2"))}))
    assert "declared" in foldcl.run("reduce", "sum", "m.safetensors", "--as=bf16", status=1).stderr


def test_names_stay_text(foldcl):
    marked = ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", "\r=1", " =1", "#N/A", "'a", "007", "1e5",
              "1-2", "2024-01-05T10:00", "TRUE", "dec1", '=HYPERLINK("a","b")', "50%"]
    plain = ["0.weight", 'a"b', "a,b", "a;=1", "a\nb", "\\", "数", "e", "decoder1", ""]
    write(foldcl, "m.safetensors", safetensors({name: ("F32", X) for name in marked + plain}))
    command = ["reduce", "sum", "m.safetensors", "--each"]
    assert list(strict_json(foldcl.run(*command, "--format=json").stdout)) == marked + plain
    table = foldcl.run(*command, "--format=csv").stdout
    assert rows_of(table)[1:] == [[name, "179700.0"] for name in ["'" + m for m in marked] + plain]
    assert '\n"a;=1",' in table
    printed = foldcl.run(*command).stdout.split("\n")
    assert len(printed) == len(marked + plain) + 2 and "".join(printed).isprintable()


@pytest.mark.parametrize("args, words", [
    ("reduce sum a b", "--each takes them in turn"),
    ("reduce sum --each", "one file"),
    ("reduce sum a --each -o b", "needs --format"),
    ("reduce max a --each --indices b", "argmax"),
    ("reduce sum a --format jsno", 'did you mean "json"'),
    ("explain sum a --each", "no --each"),
])
def test_wrong_usage(foldcl, args, words):
    assert words in foldcl.run(*args.split(), status=2).stderr
