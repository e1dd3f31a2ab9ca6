"""foldcl on Windows and macOS, as far as Linux can show. `tools/implementations systems` installs
what this needs, and runs it."""

import io
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from test_install import FIRST, ROOT, run

MINGW = "x86_64-w64-mingw32-"
OPENCL_HEADER = Path("/usr/include/CL/cl.h").read_text()
OPENCL_CALLS = sorted(set(re.findall(r"^(cl[A-Z]\w+)\(", OPENCL_HEADER, re.M)))
PAST_DOUBLES = 2**53 + 1


def build(folder, *options, env=None):
    options += ("--werror", "--buildtype=plain", "-Dtests=disabled", "-Dmpi=disabled")
    run("meson", "setup", "build", ROOT, *options, cwd=folder, env=env)
    run("ninja", "-C", "build", cwd=folder)
    return folder / "build"


def write_cross_file(folder, system, cpu, settings):
    machine = f"system = '{system}'\ncpu_family = '{cpu}'\ncpu = '{cpu}'\nendian = 'little'\n"
    (folder / "cross.ini").write_text(f"[host_machine]\n{machine}{settings}")


# ---- Windows ----


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    # Windows' OpenCL.dll is stood in for by an import library of the same names.
    (folder / "CL").symlink_to("/usr/include/CL")
    (folder / "OpenCL.def").write_text("LIBRARY OpenCL.dll\nEXPORTS\n" + "\n".join(OPENCL_CALLS))
    run(MINGW + "dlltool", "-d", "OpenCL.def", "-l", "libOpenCL.a", cwd=folder)
    (folder / "OpenCL.pc").write_text(
        f"Name: OpenCL\nDescription:\nVersion: 3\nCflags: -I{folder}\nLibs: -L{folder} -lOpenCL\n"
    )
    # MinGW has these, but MSVC does not.
    for header in ["unistd.h", "dirent.h", "pthread.h", "strings.h", "utime.h"]:
        (folder / header).write_text("#error this header is POSIX's\n")
    write_cross_file(folder, "windows", "x86_64", f"""
[binaries]
c = '{MINGW}gcc'
ar = '{MINGW}ar'
windres = '{MINGW}windres'
pkgconfig = 'pkg-config'
[properties]
pkg_config_libdir = '{folder}'
[built-in options]
c_args = ['-pedantic-errors']
""")
    return build(folder, "--cross-file=cross.ini")


@pytest.fixture(scope="module")
def wine(windows):
    """Runs a program for Windows. Wine hands its OpenCL calls to this machine's drivers."""
    env = {**os.environ, "WINEPREFIX": str(windows / "wine"), "WINEDEBUG": "-all",
           "LC_ALL": "C.UTF-8", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    (windows / "wine").mkdir()
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # Started by a program, Wine's services would hold its pipes open.
    subprocess.run(["wineserver", "--persistent=60"], check=True, **quiet)
    subprocess.run(["wineboot", "--init"], check=True, **quiet)

    def launch(*args, program="tools/foldcl/foldcl.exe", status=0, more_env={}, **options):
        command = ["wine", windows / program, *map(str, args)]
        options |= {"env": env | more_env, "capture_output": True, "timeout": 600}
        done = subprocess.run(command, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    yield launch
    subprocess.run(["wineserver", "--kill"], **quiet)


def test_a_program_links_with_the_dll(windows, wine):
    exports = run(MINGW + "objdump", "-p", windows / "src/libfoldcl-0.dll")
    assert "foldcl_reduce_host" in exports and "] fcl_" not in exports
    flags = [f"-I{ROOT}/include", f"-I{windows.parent}", "-Lsrc", "-lfoldcl"]
    run(MINGW + "gcc", FIRST, "-o", "src/first.exe", *flags, cwd=windows)
    assert wine(program="src/first.exe").stdout == b"6 15\r\n"


def test_devices_and_selftest_on_windows(wine, tmp_path):
    assert json.loads(wine("devices", "--json").stdout)[0]["type"] == "cpu"
    run = wine("selftest", "--only", "types,parts", "--report", "report.txt", cwd=tmp_path)
    summary = run.stdout.splitlines()[-1]
    assert re.fullmatch(rb"\d\d passed, 0 failed, 0 skipped", summary)
    report = (tmp_path / "report.txt").read_bytes()
    assert report.endswith(b"\n\n" + summary + b"\n") and b"====" not in report


# Its bytes include those that text mode would change, or stop at.
X = np.arange(3000, dtype="i4").reshape(100, 30)


def test_files_and_pipes_on_windows(wine, tmp_path):
    name = "größe 数.npy"
    np.save(tmp_path / name, X)
    piped = wine("reduce", "max", "-", "--axis", 1, "-o", "-", input=(tmp_path / name).read_bytes())
    assert np.array_equal(np.load(io.BytesIO(piped.stdout)), X.max(1))
    wine("reduce", "max", name, "--axis", 1, "-o", "NUL", cwd=tmp_path)
    wine("reduce", "max", name, "--axis", 1, "-o", name, cwd=tmp_path)
    assert np.array_equal(np.load(tmp_path / name), X.max(1))
    assert os.listdir(tmp_path) == [name]


def test_a_build_without_the_libraries_for_archives_says_so(wine, tmp_path):
    np.savez(tmp_path / "a.npz", X)
    assert b"with libzip" in wine("reduce", "max", "a.npz:arr_0", cwd=tmp_path, status=1).stderr
    X.tofile(tmp_path / "a.bin")
    options = ["--raw", "i32", "--each", "--format", "csv"]
    table = wine("reduce", "max", "a.bin", "-", *options, cwd=tmp_path, input=X.tobytes()).stdout
    assert table.split() == [b"name,max", b"a.bin,2999", b"'-,2999"]


def test_a_stream_through_temporary_files_on_windows(wine, tmp_path):
    data = np.arange(300000, dtype=">i4").reshape(-1, 3)
    np.save(tmp_path / "in.npy", data)
    options = ["--axis", 1, "--max-memory", "200K", "-o", "out.npy"]
    wine("reduce", "max", "in.npy", *options, cwd=tmp_path)
    assert np.array_equal(np.load(tmp_path / "out.npy"), data.max(1))


@pytest.mark.parametrize("second, status, words", [
    ("./OUT.npy", 2, b"two results"), ("none\\b.npy", 1, b"No such file"), (".", 1, b"directory"),
])
def test_a_refused_output_loses_nothing_on_windows(wine, tmp_path, second, status, words):
    np.save(tmp_path / "in.npy", X)
    (tmp_path / "out.npy").write_text("old")
    outputs = ["-o", "out.npy", "--indices", second]
    assert words in wine("reduce", "max", "in.npy", *outputs, cwd=tmp_path, status=status).stderr
    assert sorted(os.listdir(tmp_path)) == ["in.npy", "out.npy"]
    assert (tmp_path / "out.npy").read_text() == "old"


def test_the_cache_and_the_tuning_file_on_windows(wine, tmp_path):
    np.save(tmp_path / "in.npy", X)
    env = {"FOLDCL_CACHE_DIR": "new\\cache", "FOLDCL_TUNING_FILE": "new\\tuning"}
    env |= {"FOLDCL_CACHE": "on", "FOLDCL_LOG": "info"}
    wine("tune", "--quick", "--only", "packed_rows.wide", cwd=tmp_path, more_env=env)
    logs = [wine("reduce", "max", "in.npy", cwd=tmp_path, more_env=env).stderr for _ in range(2)]
    assert b"disk cache hit" not in logs[0] and b"disk cache hit" in logs[1]
    assert b"warning" not in logs[1] and (tmp_path / "new/tuning").read_text()


# ---- macOS ----


def test_all_builds_for_apple_silicon_with_opencl_as_a_framework(tmp_path):
    libc = Path(os.environ["FOLDCL_TEST_MACOS"])
    sdk = tmp_path / "sdk"
    framework = sdk / "System/Library/Frameworks/OpenCL.framework"
    framework.mkdir(parents=True)
    (framework / "Headers").symlink_to("/usr/include/CL")
    (framework / "OpenCL.tbd").write_text(
        "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: /OpenCL\nexports:\n"
        f"  - targets: [ arm64-macos ]\n    symbols: [ _{', _'.join(OPENCL_CALLS)} ]\n...\n"
    )
    (sdk / "usr/lib").mkdir(parents=True)
    (sdk / "usr/include").symlink_to(libc / "include/any-macos-any")
    for name in ["System", "m", "pthread"]:
        (sdk / f"usr/lib/lib{name}.tbd").symlink_to(libc / "darwin/libSystem.tbd")
    # Khronos's headers, which stand in for Apple's, look for each other there.
    (tmp_path / "CL").symlink_to("/usr/include/CL")
    compiler = ["clang-19", "--target=arm64-apple-macos13", f"-isysroot{sdk}"]
    compiler += [f"-isystem{tmp_path}"]
    tools = f"[binaries]\nc = {compiler}\nc_ld = 'lld'\nar = 'llvm-ar-19'\n"
    write_cross_file(tmp_path, "darwin", "aarch64", tools)
    built = build(tmp_path, "--cross-file=cross.ini")
    assert "-framework OpenCL" in (built / "meson-private/foldcl.pc").read_text()
    header = run("llvm-objdump-19", "--macho", "--private-header", built / "tools/foldcl/foldcl")
    assert "ARM64" in header


def test_64_bit_results_and_parameters_where_long_double_is_double(tmp_path):
    program = build(tmp_path, "-Dc_args=-mlong-double-64") / "tools/foldcl/foldcl"
    assert " 0 failed" in run(program, "selftest", "--only", "types")
    np.save(tmp_path / "in.npy", np.array([PAST_DOUBLES - 1, PAST_DOUBLES, 0]))
    options = ["--map", "x == n", "--param", f"n={PAST_DOUBLES}"]
    assert run(program, "reduce", "argmax", tmp_path / "in.npy", *options) == "1\n"
