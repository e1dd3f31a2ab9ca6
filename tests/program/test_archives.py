"""The files that people have: .npz, .safetensors, raw bytes, and those that are only named."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import struct
import subprocess
import tarfile
import warnings
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from test_program import X, described

SUM = "179700\n"


def npy_bytes(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, data in members:
            archive.writestr(name, data)
    return stream.getvalue()


def with_header(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def safetensors(arrays, padding=0):
    """Takes (dtype, array) for each name. The data starts `padding` after a multiple of 8."""
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, array) in arrays.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return with_header(text + b" " * (-len(text) % 8 + padding), data)


def entry(**changes):
    fields = {"dtype": "F32", "shape": [6, 100], "data_offsets": [0, 2400], **changes}
    return with_header({"x": fields}, X.tobytes())


def write(foldcl, name, data):
    (foldcl.folder / name).write_bytes(data)
    return name


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_array_of_a_npz_file(foldcl, save):
    # Names of each length put the stored data at each alignment.
    arrays = {"a": X, "ab": X + 1, "abc": X + 2, "a:b:": X + 3, "größe/0": X.astype(">f4")}
    save(foldcl.folder / "a:1.npz", **arrays, columns=np.asfortranarray(X))
    for name, array in {**arrays, "ab.npy": X + 1, "columns": X}.items():
        assert_array_equal(foldcl.reduce("sum", f"a:1.npz:{name}", "--axis", 1)[0], array.sum(1))
    save(foldcl.folder / "one.npz", X)
    os.rename(foldcl.folder / "one.npz", foldcl.folder / "one.dat")
    assert foldcl.run("reduce", "sum", "one.dat").stdout == SUM
    assert foldcl.run("reduce", "sum", "one.dat:arr_0", "--max-memory", "4M").stdout == SUM


def test_every_option_takes_an_array_of_an_archive(foldcl):
    offsets, edges = np.array([0, 30, 100]), np.array([0.0, 10, 600])
    np.savez(foldcl.folder / "a.npz", x=X, at=offsets, edges=edges)
    sums = foldcl.reduce("sum", "a.npz:x", "--axis", 1, "--segments", "a.npz:at")[0]
    assert_array_equal(sums, np.add.reduceat(X, offsets[:-1], 1))
    assert foldcl.run("histogram", "a.npz:x", "--edges", "a.npz:edges").stdout == "[10, 590]\n"


def test_a_zip_as_other_tools_leave_it(foldcl):
    members = [("notes.txt", b"hello"), ("x.npy", npy_bytes(X * 0)), ("folder/", b""),
               ("__MACOSX/._x.npy", b"\0\5\26\7"), ("x.npy", npy_bytes(X))]
    assert foldcl.run("reduce", "sum", write(foldcl, "a.npz", zipped(members))).stdout == SUM
    write(foldcl, "a.npz", zipped([("x.npy", npy_bytes(X) + bytes(5000))]))
    run = foldcl.run("reduce", "sum", "a.npz")
    assert run.stdout == SUM and "after the array's data" in run.stderr


def test_the_wide_sizes_and_offsets_of_a_large_zip(foldcl, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)
    for save in np.savez, np.savez_compressed:
        save(foldcl.folder / "a.npz", first=X + 1, x=X)
        assert b"PK\6\6" in (foldcl.folder / "a.npz").read_bytes()
        assert foldcl.run("reduce", "sum", "a.npz:x").stdout == SUM


@pytest.mark.parametrize("name", ["a.npz", "a.safetensors", "a.bin"])
def test_stored_data_is_read_in_place(foldcl, name):
    """Over a quarter of --max-memory, a copy would go to a temporary file, and there is none."""
    ones = np.ones((3000, 100), "f4")
    forms = {"a.npz": zipped([("x.npy", npy_bytes(ones))]), "a.bin": ones.tobytes(),
             "a.safetensors": safetensors({"x": ("F32", ones)}, padding=1)}
    command = ["reduce", "sum", "--max-memory", "4M"]
    env = {"TMPDIR": str(foldcl.folder / "missing")}
    raw = ["--raw", "f32"] * (name == "a.bin")
    write(foldcl, name, forms[name])
    assert foldcl.run(*command, name, *raw, env=env).stdout == "300000\n"
    packed = write(foldcl, "c.npz", zipped([("x.npy", npy_bytes(ones))], zipfile.ZIP_DEFLATED))
    assert "temporary file" in foldcl.run(*command, packed, env=env, status=1).stderr
    assert foldcl.run(*command, packed).stdout == "300000\n"


def test_the_types_of_a_safetensors_file(foldcl):
    values = np.array([[1, 2], [3, 4]])
    codes = {"BOOL": "?", "U8": "u1", "I16": "i2", "I64": "i8", "F16": "f2", "F64": "f8"}
    arrays = {name: (name, values.astype(code)) for name, code in codes.items()}
    arrays["BF16"] = "BF16", (values.astype("f4").view("u4") >> 16).astype("u2")
    arrays["F8_E4M3"] = "F8_E4M3", np.array([0x38, 0x40, 0x44, 0x48], "u1")
    arrays["F8_E5M2"] = "F8_E5M2", np.array([0x3C, 0x40, 0x42, 0x44], "u1")
    arrays |= {"scalar": ("F32", np.array(10, "f4")), "empty": ("F32", np.zeros((0, 3), "f4"))}
    write(foldcl, "m.safetensors", safetensors(arrays, padding=3))
    printed = foldcl.run("reduce", "sum", "m.safetensors", "--each", "--format", "json").stdout
    sums = {name: {"sum": {"BOOL": 4, "empty": 0}.get(name, 10)} for name in arrays}
    assert list(json.loads(printed).items()) == list(sums.items())


@pytest.mark.parametrize("name", ["a.npz", "a.safetensors"])
def test_a_wrong_or_missing_name_lists_the_names(foldcl, name):
    names = ["weight", "bias", "\x1b[2Jred"]
    write(foldcl, "a.npz", zipped([(f"{name}.npy", npy_bytes(X)) for name in names]))
    write(foldcl, "a.safetensors", safetensors({name: ("F32", X) for name in names}))
    listed = "\n  weight\n  bias\n  \\x1b[2Jred\n"
    assert foldcl.run("reduce", "sum", name, status=1).stderr.endswith(listed)
    wrong = foldcl.run("reduce", "sum", f"{name}:Wieght", status=1).stderr
    assert wrong.endswith(listed) and 'did you mean "weight"' in wrong
    assert f"cannot open b{name}: No" in foldcl.run("reduce", "sum", f"b{name}:x", status=1).stderr
    piped = (foldcl.folder / name).read_bytes()
    assert "through a pipe" in foldcl.run("reduce", "sum", "-", input=piped, status=1).stderr


def patched(data, at, new):
    return data[:at] + new + data[at + len(new):]


def claiming(size):
    """A small compressed array, whose sizes in a zip64 directory say otherwise."""
    info = zipfile.ZipInfo("x.npy")
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        info.compress_type = zipfile.ZIP_DEFLATED
        with archive.open(info, "w", force_zip64=True) as member:
            member.write(npy_bytes(X))
        info.file_size = size
    return stream.getvalue()


def tarred():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("x.npy"))
    return stream.getvalue()


STORED = zipped([("x.npy", npy_bytes(X))])
PACKED = zipped([("x.npy", npy_bytes(X))], zipfile.ZIP_DEFLATED)
DIRECTORY = b"PK\1\2"
TWICE = {name: {"dtype": "U8", "shape": [4], "data_offsets": [0, 4]} for name in "ab"}
REFUSED = [
    ("may be truncated", STORED[:-30]),
    ("checksum is wrong", patched(STORED, 1000, b"\xff")),
    ("checksum is wrong", patched(patched(PACKED, 14, b"0"), PACKED.index(DIRECTORY) + 16, b"0")),
    ("cannot be unpacked", patched(PACKED, 35, b"\xff")),
    ("encrypted", patched(STORED, STORED.index(DIRECTORY) + 8, b"\1")),
    ("not supported", patched(STORED, STORED.index(DIRECTORY) + 10, b"\x61")),
    ("the limit is 16 GiB", claiming(2**34 + 1)),
    ("does not fit its packed size", claiming(2**34)),
    ("needs 2400 bytes", zipped([("x.npy", npy_bytes(X)[:-1])], zipfile.ZIP_DEFLATED)),
    ("needs 4000000000000 bytes", zipped([("x.npy", described(shape="(1000000, 1000000)"))])),
    ("not a .npy file", zipped([("x.npy", b"1,2,3")])),
    ("holds no arrays", zipped([])),
    ("with no .npy file", zipped([("xl/workbook.xml", b"")])),
    ("PyTorch checkpoint", zipped([("model/data.pkl", b"")])),
    ("the limit is 100000000", struct.pack("<Q", 100000001) + b"{}"),
    ("truncated in its header", entry()[:30]),
    ("need 2400 bytes of data, but it has 2399", entry()[:-1]),
    ("header is damaged", with_header(b'{"x": ')),
    ("duplicate", with_header(b'{"x": {}, "x": {}}')),
    ("depth", with_header(b'{"x": ' + b"[" * 100000)),
    ("holds no arrays", with_header({"__metadata__": {}})),
    ("x has no valid data_offsets", entry(data_offsets=[8, 0])),
    ("x has no valid data_offsets", entry(data_offsets=[-4, 2396])),
    ("overlaps", with_header(TWICE, bytes(4))),
    ("need 2404 bytes, but its data_offsets give 2400", entry(shape=[601])),
    ("other than sizes", entry(shape=[-600])),
    ("over 2^56", entry(shape=[2**40, 2**40])),
    ("limit of 32", entry(shape=[1] * 33)),
    ("'F8_E8M0' is not supported", entry(dtype="F8_E8M0")),
    ("gunzip", gzip.compress(npy_bytes(X))),
    ("bunzip2", bz2.compress(npy_bytes(X))),
    ("unxz", lzma.compress(npy_bytes(X))),
    ("tar archive", tarred()),
    ("pickle", pickle.dumps(X)),
    ("HDF5", b"\x89HDF\r\n\x1a\n" + bytes(100)),
    ("CSV", "größe;n\r\n1,5;2\r\n".encode("utf-8-sig")),
    ("CSV", "a\tb\r\n1\t2\r\n".encode("utf-16")),
    ("git lfs pull", b"version https://git-lfs.github.com/spec/v1\n"),
    ("--raw", X.tobytes()),
]


@pytest.mark.parametrize("words, data", REFUSED, ids=[words for words, _ in REFUSED])
def test_a_file_is_refused_for_what_it_is(foldcl, words, data):
    run = foldcl.run("reduce", "sum", write(foldcl, "in.dat", data), "-o", "out.npy", status=1)
    assert words in run.stderr and "in.dat" in run.stderr
    assert os.listdir(foldcl.folder) == ["in.dat"]


def test_raw_files(foldcl):
    rows = ["--shape", "6x100", "--axis", 1]
    for spelling, code in {"f32": "=f4", "Float32": "=f4", ">f4": ">f4", "<f": "<f4"}.items():
        name = write(foldcl, "in.bin", X.astype(code).tobytes())
        assert_array_equal(foldcl.reduce("sum", name, "--raw", spelling, *rows)[0], X.sum(1))
    assert foldcl.run("reduce", "sum", "-", "--raw", "f32", input=X.tobytes()).stdout == SUM
    assert foldcl.run("reduce", "sum", write(foldcl, "no.bin", b""), "--raw", "f32").stdout == "0\n"
    # Beside it, a .npy file keeps its own type.
    mask = foldcl.save(np.arange(600) < 3)
    assert foldcl.run("reduce", "sum", "in.bin", mask, "--raw=f32", "--where=y").stdout == "3\n"


def test_raw_files_that_are_not_what_they_seem(foldcl):
    command = ["reduce", "sum", "--raw", "f32"]
    assert "2401 bytes" in foldcl.run(*command, write(foldcl, "a", bytes(2401)), status=1).stderr
    assert "its own type" in foldcl.run(*command, foldcl.save(X), status=2).stderr
    assert "seems to be a .npy" in foldcl.run(*command, write(foldcl, "a", npy_bytes(X))).stderr
    write(foldcl, "a", X.tobytes() * 2)
    assert "600 of the 1200" in foldcl.run(*command, "a", "--shape", 600).stderr
    run = foldcl.run(*command, "a", "--offset", 600)
    assert (run.stdout, run.stderr) == (SUM, "")


@pytest.mark.parametrize("dtype", ["<M8[ns]", ">m8[D]"])
def test_dates_and_durations(foldcl, dtype):
    name = foldcl.save(np.array([[5, -7], [2**60 + 1, 1]]).astype(dtype))
    assert "--as i64" in foldcl.run("reduce", "sum", name, status=1).stderr
    assert foldcl.run("reduce", "sum", name, "--as", "int64").stdout == f"{2**60}\n"
    assert "holds f64" in foldcl.run("reduce", "sum", foldcl.save(X * np.ones(100)), "--as", "i64",
                                     status=1).stderr


def test_every_spelling_of_a_type_that_numpy_loads(foldcl):
    names = {name for name in np.sctypeDict if isinstance(name, str)} | set(np.typecodes["All"])
    names |= {order + code for order in "<>=|" for code in "?bBhHiIlLqQpPefdFD"}
    names |= {"b1", "<i04", "datetime64[s]", "timedelta64", "<m8[25us]"}
    values, expected = np.array([[1, 2], [3, 4]]), {}
    for number, name in enumerate(sorted(names)):
        dtype = np.dtype(name)
        if dtype.kind in "biufcmM" and dtype.char not in "gG":
            data = values.astype(dtype.str[0] + "i8" if dtype.kind in "mM" else dtype).tobytes()
            header = described(repr(name), "(2, 2)")[: -X.nbytes]
            file = write(foldcl, f"{number} {name}.npy", header + data)
            assert np.load(foldcl.folder / file).dtype == dtype
            expected[file] = {"sum": {"b": 4, "c": [10, 0]}.get(dtype.kind, 10)}
    run = foldcl.run("reduce", "sum", *expected, "--each", "--as", "i64", "--format", "json")
    assert len(expected) > 100 and json.loads(run.stdout) == expected and not run.stderr


def test_a_named_pipe(foldcl):
    os.mkfifo(foldcl.folder / "pipe")
    for source, options in ((foldcl.save(X), []), (write(foldcl, "a", X.tobytes()), ["--raw=f32"])):
        with subprocess.Popen(["sh", "-c", f"cat {source} > pipe"], cwd=foldcl.folder):
            assert foldcl.run("reduce", "sum", "pipe", *options).stdout == SUM
