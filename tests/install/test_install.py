"""foldcl as others get it: from an archive of the last commit, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIRST = ROOT / "docs/examples/first.c"
HEADERS = sorted((ROOT / "include/foldcl").glob("*.h"))


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def need(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, folder)
    return folder


@pytest.fixture(scope="module")
def prefix(clone, tmp_path_factory):
    """An installed copy, moved, with the sources that it came from deleted."""
    work = tmp_path_factory.mktemp("install")
    run("meson", "setup", work / "dist", clone, "-Dtests=disabled")
    run("meson", "dist", "-C", work / "dist", "--no-tests", "--formats=gztar")
    shutil.unpack_archive(next((work / "dist/meson-dist").glob("*.tar.gz")), work / "source")
    source = next((work / "source").iterdir())
    options = ["-Dtests=disabled", "--buildtype=plain", "--libdir=lib", f"--prefix={work}/usr"]
    run("meson", "setup", source / "build", source, *options)
    run("meson", "install", "-C", source / "build")
    shutil.rmtree(source)
    return work / "usr"


def test_what_is_installed(prefix):
    for name in ["lib/libfoldcl.so.0", "lib/libfoldcl.a", "share/man/man1/foldcl.1"]:
        assert (prefix / name).exists()
    version = ".".join(re.findall(r"FOLDCL_VERSION_\w+ (\d+)", HEADERS[1].read_text()))
    assert run(prefix / "bin/foldcl", "--version") == f"foldcl {version}\n"


def test_exactly_the_declared_names_are_exported(prefix):
    exported = run("nm", "-D", "--defined-only", "-j", prefix / "lib/libfoldcl.so").split()
    declared = re.findall(r"^FOLDCL_API [^(]*?(foldcl_\w+)\(", HEADERS[1].read_text(), re.M)
    assert sorted(exported) == sorted(declared)


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_pkg_config(prefix, tmp_path, static):
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * static, "foldcl", env=env)
    library = "-l:libfoldcl.a" if static else f"-lfoldcl -Wl,-rpath,{prefix}/lib"
    flags = flags.replace("-lfoldcl", library)
    run("cc", FIRST, "-o", tmp_path / "first", *flags.split())
    assert run(tmp_path / "first") == "6 15\n"


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cpp(prefix, tmp_path, compiler):
    need(compiler)
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "foldcl", env=env).split()
    flags += [f"-Wl,-rpath,{prefix}/lib", "-O2", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    run(compiler, "-std=c++17", ROOT / "docs/examples/columns.cpp", "-o", tmp_path / "a", *flags)
    assert run(tmp_path / "a") == "mean: 2.5 4 5.5\nmax: 4 6 8\n"
    # g++ warns of every field that a designated initialiser leaves at zero.
    flags += ["-Wno-missing-field-initializers"]
    run(compiler, "-std=c++20", "-xc++", FIRST, "-o", tmp_path / "a", *flags)
    assert run(tmp_path / "a") == "6 15\n"


def test_opencl_that_cmake_finds_gets_into_the_pkg_config_file(clone, tmp_path):
    need("cmake")
    env = {**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    run("meson", "setup", tmp_path, clone, "-Dtests=disabled", "-Dmpi=disabled", env=env)
    flags = run("pkg-config", "--libs", tmp_path / "meson-private/foldcl.pc", env=env)
    assert "-lfoldcl" in flags and "OpenCL" in flags


def test_pkg_config_for_mpi(prefix, tmp_path):
    need("mpicc")
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "foldcl-mpi", env=env).split()
    run("mpicc", ROOT / "docs/examples/mpi_sum.c", "-o", tmp_path / "mpi_sum", *flags)
    assert "libmpi" not in run("ldd", prefix / "lib/libfoldcl.so")


def test_structs_keep_the_sizes_and_places_of_version_0_1():
    facts = {
        "sizeof(foldcl_tensor)": 64, "sizeof(foldcl_output)": 224, "sizeof(foldcl_reduction)": 288,
        "sizeof(foldcl_bindings)": 88, "offsetof(foldcl_output, reserved)": 160,
        "offsetof(foldcl_reduction, reserved)": 160, "offsetof(foldcl_bindings, reserved)": 24,
    }
    source = "#include <foldcl/foldcl.h>\n"
    source += "".join(f'_Static_assert({fact} == {value}, "");' for fact, value in facts.items())
    run("cc", "-xc", "-fsyntax-only", f"-I{ROOT}/include", "-", input=source)


def test_cmake(prefix, tmp_path):
    need("cmake")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja"]
    run("cmake", "-S", ROOT / "tests/install/consumer", "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "first") == run(tmp_path / "first_static") == "6 15\n"


def test_meson_subproject(clone, tmp_path):
    shutil.copy(ROOT / "tests/install/consumer/meson.build", tmp_path)
    shutil.copy(FIRST, tmp_path)
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/foldcl.wrap").write_text(
        f"[wrap-git]\nurl = file://{clone}\nrevision = head\n[provide]\ndependency_names = foldcl\n"
    )
    run("meson", "setup", "build", "--force-fallback-for=foldcl", cwd=tmp_path)
    run("ninja", "-C", "build", "first", cwd=tmp_path)
    assert run(tmp_path / "build/first") == "6 15\n"


def test_pip_installs_a_git_url_beside_debians_numpy_and_pyopencl(clone, tmp_path):
    """They are the oldest that it takes. The suite `python` has the wheel, and new ones."""
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path)
    python = tmp_path / "bin/python"
    wheel = next(Path("/usr/share/python-wheels").glob("pip-*.whl"))
    run(python, wheel / "pip", "install", f"git+file://{clone}",
        "--config-settings=setup-args=-Doptimization=0")
    script = """
import numpy as np, pyopencl as cl, pyopencl.array, foldcl
stack = np.arange(24, dtype="u2").reshape(3, 2, 4)
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
print(foldcl.sum(stack), foldcl.median(cl.array.to_device(queue, stack), axis=0).get()[1])
"""
    assert run(python, "-c", script, cwd=tmp_path) == "276 [12. 13. 14. 15.]\n"
    package = next(tmp_path.glob("lib/*/site-packages/foldcl"))
    assert (package / "py.typed").exists()
    assert run("nm", "-D", "--defined-only", "-j", package / "_core.abi3.so") == "PyInit__core\n"
    assert "libfoldcl" not in run("ldd", package / "_core.abi3.so")


@pytest.mark.parametrize("header", HEADERS, ids=lambda path: path.name)
@pytest.mark.parametrize("language, standard", [("c", "c99"), ("c++", "c++11")])
@pytest.mark.parametrize("version", [120, 300])
def test_a_header_compiles_alone_and_keeps_the_opencl_version(header, language, standard, version):
    source = f"#include <foldcl/{header.name}>\n"
    source += f"#if CL_TARGET_OPENCL_VERSION != {version}\n#error\n#endif\n"
    flags = [f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]
    flags += [f"-DCL_TARGET_OPENCL_VERSION={version}", f"-I{ROOT}/include", "-DOMPI_SKIP_MPICXX"]
    compiler = "mpicc" if header.name == "mpi.h" else "cc"
    need(compiler)
    run(compiler, "-x", language, *flags, "-", input=source)


def test_the_manual_covers_every_public_name_and_variable():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    names = re.findall(r"\b(?:foldcl|FOLDCL)_\w+", "".join(h.read_text() for h in HEADERS))
    sources = [*ROOT.glob("src/**/*.c"), *ROOT.glob("tools/*/*.c"), *ROOT.glob("tests/*/*.c")]
    names += re.findall(r'"(FOLDCL_\w+)"', "".join(path.read_text() for path in sources))
    private = {"FOLDCL_FOLDCL_H", "FOLDCL_DLPACK_H", "FOLDCL_MPI_H"}
    private |= {"FOLDCL_API", "FOLDCL_BUILDING_DLL"}
    assert {name for name in names if not re.search(rf"\b{name}\b", manual)} == private


def test_the_readme_shows_the_first_example():
    assert FIRST.read_text() in (ROOT / "README.md").read_text()
