"""The program as people use it: files, printing, messages, and the other commands."""

import json
import re
import resource
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(600, dtype="f4").reshape(6, 100)
HEADER = "name\tclass\top\tk\tdtype\tgpu_shape\tcpu_shape\tstrides\taxes\n"


def npy(header, data=X.tobytes()):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + data


def described(descr="'<f4'", shape="(6, 100)"):
    return npy(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
def test_formats_and_byte_orders(foldcl, version, dtype):
    with open(foldcl.folder / "in.npy", "wb") as file:
        np.lib.format.write_array(file, np.asfortranarray(X.T).astype(dtype), version)
    assert_array_equal(foldcl.reduce("sum", "in.npy", "--axis", 0)[0], X.sum(1))


def test_headers_of_other_writers(foldcl):
    (foldcl.folder / "in.npy").write_bytes(
        npy('{"shape":(6L,100L,),"fortran_order":False,u"descr":"=f4",}\n ')
    )
    assert_array_equal(foldcl.reduce("sum", "in.npy", "--axis", 1)[0], X.sum(1))
    piped = foldcl.run("reduce", "sum", "-", input=described())
    assert piped.stdout == "179700\n"


def test_scalars_empty_arrays_and_bool(foldcl):
    assert foldcl.run("reduce", "sum", foldcl.save(np.float32(0.1))).stdout == "0.1\n"
    assert foldcl.run("reduce", "sum", foldcl.save(X[:0]), "--axis", 1).stdout == "[]\n"
    assert foldcl.run("reduce", "any,sum", foldcl.save(X > 590)).stdout == "any: true\nsum: 9\n"


def test_long_results_are_shortened(foldcl):
    name = foldcl.save(np.repeat(X[..., None], 100, 2))
    assert foldcl.run("reduce", "sum", name, "--axis", 2).stdout.splitlines()[::5] == [
        "[[    0,   100,   200, ...,  9700,  9800,  9900],",
        " [50000, 50100, 50200, ..., 59700, 59800, 59900]]  (6 x 100 f32)",
    ]
    printed = foldcl.run("reduce", "topk", foldcl.save(X[1]), "-k2").stdout
    assert printed == "values: [199, 198]\nindices: [99, 98]\n"


BAD_FILES = {
    "empty": b"",
    "magic": b"1,2,3\n4,5,6\n7,8,9\n",
    "npz": b"PK\3\4" + bytes(40),
    "version 9": b"\x93NUMPY\x09\x00" + bytes(40),
    "limit is 65536": b"\x93NUMPY\x02\x00\xff\xff\xff\xff" + bytes(40),
    "truncated in its header": described()[:30],
    "needs 2400 bytes": described()[:-1],
    "'<c32' is not supported": described("'<c32'"),
    "Python objects": described("'|O'"),
    "structured": described("[('a', '<f4')]"),
    "--as bf16": described("'|V2'"),
    "other than sizes": described(shape="(-6, 100)"),
    "too large": described(shape="(4294967296, 4294967296)"),
    "limit of 32": described(shape="(" + "1," * 33 + ")"),
    "no shape": npy("{'descr': '<f4', 'fortran_order': False}"),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_a_bad_file_is_named_with_its_fault(foldcl, words):
    (foldcl.folder / "in.npy").write_bytes(BAD_FILES[words])
    run = foldcl.run("reduce", "sum", "in.npy", "-o", "out.npy", status=1)
    assert words in run.stderr and "in.npy" in run.stderr
    assert [path.name for path in foldcl.folder.iterdir()] == ["in.npy"]


@pytest.mark.parametrize(
    "args, status, words",
    [
        ("total", 2, '"total"'),
        ("sum --axes 1", 2, "--axes"),
        ("sum --axis one", 2, '"one"'),
        ("sum --axis", 2, "needs a value"),
        ("sum --axis 2", 1, "axis 2 is out of range"),
        ("sum --axis 1,-1", 1, "twice"),
        ("sum --dtype float", 2, '"float"'),
        ("sum --vector 3", 2, "power of two"),
        ("sum --strategy fast", 2, '"fast"'),
        ("sum --strategy work-item --lanes 2", 1, "1 lane"),
        ("sum --as bf16", 1, "2-byte"),
        ("sum --shape 601", 1, "element 600"),
        ("sum --shape 2 --strides=-1", 1, "element -1"),
        ("sum --shape 2,2 --strides 1", 2, "--strides"),
        ("sum --offset 3", 2, "--shape"),
        ("sum --indices i.npy", 2, "--indices"),
        ("sum --device nonesuch", 1, "nonesuch"),
        ("sum,max", 2, "once for each"),
        ("argmax --dtype f32", 2, "i32 or i64"),
        ("topk", 2, "-k"),
        ("topk -k 101", 1, "k is 101"),
        ("topk -k 1 --axis 0,1", 1, "one axis"),
        ("sum -k 2", 2, "only to topk"),
    ],
)
def test_a_bad_option_is_named_and_keeps_the_old_output(foldcl, args, status, words):
    old = foldcl.folder / "out.npy"
    old.write_text("old")
    op, *options = args.split()
    run = foldcl.run("reduce", op, foldcl.save(X), "-o", old, *options, status=status)
    assert words in run.stderr and not run.stdout
    assert old.read_text() == "old"


def test_a_failed_write_replaces_nothing(foldcl):
    name, old = foldcl.save(np.ones((1 << 19, 1), "f4")), foldcl.folder / "old.npy"
    command = ["reduce", "min,argmax", name, "--axis", 1, "-o", old, "-o"]
    foldcl.run(*command, "/dev/null")
    old.write_text("old")
    assert "missing/b.npy" in foldcl.run(*command, "missing/b.npy", status=1).stderr

    def allow_only_the_first():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    run = foldcl.run(*command, "b.npy", status=1, preexec_fn=allow_only_the_first)
    assert "cannot write b.npy" in run.stderr
    assert old.read_text() == "old"
    assert sorted(path.name for path in foldcl.folder.iterdir()) == ["in.npy", "old.npy"]


def test_devices_agrees_with_clinfo(foldcl):
    raw = subprocess.run(["clinfo", "--raw"], capture_output=True, text=True, check=True).stdout
    reported = {}
    for tag, key, value in re.findall(r"^\[(\S+/\d+)\]\s+(CL_\w+)\s+(.*?)\s*$", raw, re.M):
        reported.setdefault(tag, {})[key] = value
    devices = json.loads(foldcl.run("devices", "--json").stdout)
    assert len(devices) == len(reported) > 0
    for ours, theirs in zip(devices, reported.values()):
        assert ours["name"] == theirs["CL_DEVICE_NAME"]
        assert ours["driver"] == theirs["CL_DRIVER_VERSION"]
        assert ours["type"].upper() in theirs["CL_DEVICE_TYPE"]
        assert ours["compute_units"] == int(theirs["CL_DEVICE_MAX_COMPUTE_UNITS"])
        assert ours["max_group_size"] == int(theirs["CL_DEVICE_MAX_WORK_GROUP_SIZE"])
        assert ours["local_bytes"] == int(theirs["CL_DEVICE_LOCAL_MEM_SIZE"])
        assert ours["fp64"] == ("cl_khr_fp64" in theirs["CL_DEVICE_EXTENSIONS"])
        assert ours["name"] in foldcl.run("devices").stdout


def test_without_a_platform_or_a_device_it_says_what_to_install(foldcl, only_pocl):
    nothing = {"OCL_ICD_VENDORS": str(foldcl.folder), "OCL_ICD_FILENAMES": ""}
    assert "pocl-opencl-icd" in foldcl.run("devices", status=1, env=nothing).stderr
    assert "install" in foldcl.run("reduce", "sum", foldcl.save(X), status=1, env=nothing).stderr
    empty = {**only_pocl, "POCL_DEVICES": "none"}
    assert "has a device" in foldcl.run("devices", status=1, env=empty).stderr


def test_explain_and_the_log(foldcl):
    name = foldcl.save(X)
    text = foldcl.run("explain", "sum", name, "--axis", 1, "--splits", 2).stdout
    assert "layout     rows" in text and "splits     2 (forced)" in text
    assert "#define VECTOR" in text
    assert "__kernel void fold" in foldcl.run("explain", "sum", name, "--source").stdout
    log = foldcl.run("reduce", "sum", name, env={"FOLDCL_LOG": "info"}).stderr
    assert "plan: sum of f32" in log and re.search("built in|cache hit", log)


def test_bench_verifies_and_reports_json(foldcl):
    rows = 'a "b\\ \xe9\tstream\tsum\t-\tf32\t64,1000\t64,1000\t-\t1\n'.encode("latin-1")
    (foldcl.folder / "cases.tsv").write_bytes(b"\xef\xbb\xbf" + HEADER.encode() + b"\r\n" + rows)
    (result,) = json.loads(foldcl.run("bench", "--cases", "cases.tsv", "--json", "--quick").stdout)
    assert result["name"] == 'a "b\\ \xe9' and result["class"] == "stream"
    assert result["verified"] is True and result["bytes"] == 4 * 64 * 1001
    assert result["seconds"] > 0 and 0 < result["of_limit"] <= 1
    assert len(foldcl.run("bench", "--list").stdout.splitlines()) == 160


def test_the_portable_switch_is_logged_and_checked(foldcl, monkeypatch):
    case = ("bench", "--build", "--op", "sum", "--shape", "100")
    monkeypatch.setenv("FOLDCL_LOG", "info")
    for value, is_on in (("on", True), ("1", True), ("off", False), ("0", False)):
        monkeypatch.setenv("FOLDCL_PORTABLE", value)
        assert ("special code is left out" in foldcl.run(*case).stderr) == is_on
    monkeypatch.setenv("FOLDCL_PORTABLE", "maybe")
    assert 'FOLDCL_PORTABLE is "maybe"' in foldcl.run(*case, status=1).stderr


def test_bench_compares_one_pass_with_two(foldcl):
    case = ["--op", "max", "--shape", "6,100", "--axis", 1, "--quick", "--compare", "passes"]
    assert re.findall(r"^max/\S+", foldcl.run("bench", *case).stdout, re.M) == [
        "max/one-pass",
        "max/two-passes",
    ]


@pytest.mark.parametrize(
    "text, words",
    [
        ("name,class\n", "cases.tsv:1: the header"),
        (HEADER + "a\tstream\tsum\n", 'cases.tsv:2: the column "k"'),
        (HEADER + "a\tstream\tsum\t-\tf33\t4\t4\t-\tall\n", "cases.tsv:2: dtype"),
    ],
    ids=["commas", "short row", "type"],
)
def test_a_bad_case_file_names_the_line(foldcl, text, words):
    (foldcl.folder / "cases.tsv").write_text(text)
    assert words in foldcl.run("bench", "--cases", "cases.tsv", status=1).stderr


def test_tune_stores_a_file_that_later_runs_load(foldcl):
    foldcl.run("tune", "--quick", "--only", "long_rows.wide")
    (stored,) = (foldcl.folder / "config/foldcl").iterdir()
    command = ["reduce", "sum", foldcl.save(X)]
    assert f"tuning: {stored}" in foldcl.run(*command, env={"FOLDCL_LOG": "1"}).stderr
    stored.write_text(stored.read_text()[:-4])
    run = foldcl.run(*command)
    assert "cut short" in run.stderr and run.stdout == "179700\n"
