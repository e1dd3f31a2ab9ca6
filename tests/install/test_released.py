"""What was written, built or saved with version 0.2 still works with this build.

released/0.2 holds that version's headers and examples, byte for byte. Never edit them.
"""

import os
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest

from saved_states import CASES, FOLDER, expected_results

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/install/released/0.2"
RELEASED_INCLUDE, CURRENT_INCLUDE = RELEASED / "include", ROOT / "include"
STRICT = ["-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
OPEN_MPI = runpy.run_path(str(ROOT / "tests/program/test_mpi.py"))["OPEN_MPI"]

PRINTED = {
    "first": "6 15\n",
    "image_statistics": (
        "R: 90 to 110, mean 100, std 10\n"
        "G: 80 to 120, mean 100, std 20\n"
        "B: 70 to 130, mean 100, std 30\n"
    ),
    "mpi_sum": "500\n",
    "nearest": "row 617 is nearest, at 2\n",
    "own_operator": "1 wins by 2\n4 wins by 10\n",
    "pipeline": "".join(f"frame {i}: the last row peaks at column {441 + i}\n" for i in range(3)),
    "sampling": (
        "token 31337: 0.5000\ntoken 31338: 0.2500\ntoken 31339: 0.1250\ntoken 31340: 0.0625\n"
        "sampled token 31338\n"
    ),
    "segments": (
        "2349 cents; the largest is purchase 1\n"
        "0 cents; the largest is purchase -1\n"
        "5000 cents; the largest is purchase 1\n"
    ),
}


def run(*command, **options):
    command = list(map(str, command))
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def library(mpi=False):
    if mpi and "MPI_SHARED_LIBRARY" not in os.environ:
        pytest.skip("Meson found no MPI")
    return Path(os.environ["MPI_SHARED_LIBRARY" if mpi else "SHARED_LIBRARY"])


def compile_c(include, *arguments, mpi=False, **options):
    flags = [f"-I{include}", "-DCL_TARGET_OPENCL_VERSION=120", *STRICT]
    flags += run("pkg-config", "--cflags", "OpenCL").split()
    run("mpicc" if mpi else "cc", *flags, *arguments, **options)


def released_header(name="foldcl.h"):
    text = (RELEASED_INCLUDE / "foldcl" / name).read_text()
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


# ---- Programs ----


@pytest.mark.parametrize("include", [RELEASED_INCLUDE, CURRENT_INCLUDE], ids=["binary", "source"])
@pytest.mark.parametrize("source", sorted(RELEASED.glob("examples/*.c")), ids=lambda p: p.stem)
def test_an_example_is_compatible(source, include, tmp_path):
    mpi = source.stem == "mpi_sum"
    libraries = [library(mpi=True), library()] if mpi else [library()]
    link = [*libraries, *(f"-Wl,-rpath,{path.parent}" for path in libraries), "-lm"]
    link += run("pkg-config", "--libs", "OpenCL").split()
    program = tmp_path / source.stem
    compile_c(include, source, "-o", program, *link, mpi=mpi)
    launcher = ["mpirun", "-n", 2] if mpi else []
    assert run(*launcher, program, env={**os.environ, **OPEN_MPI}) == PRINTED[source.stem]


@pytest.mark.parametrize("header, soname", [("foldcl.h", "libfoldcl.so.0"),
                                            ("mpi.h", "libfoldcl-mpi.so.0")])
def test_functions_keep_their_library_names_and_types(header, soname, tmp_path):
    mpi = header == "mpi.h"
    path = library(mpi)
    assert re.findall(r"SONAME +(\S+)", run("objdump", "-p", path)) == [soname]
    prototypes = re.findall(r"^FOLDCL_API ([^;]+;)", released_header(header), re.M)
    names = {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes}
    assert names and names == set(re.findall(r"\b(foldcl_\w+)\(", released_header(header)))
    assert names - set(run("nm", "-D", "--defined-only", "-j", path).split()) == set()
    # Each must be declared already, and C refuses a second declaration of another type.
    lines = [f"#include <foldcl/{header}>", *(f"__typeof__({name}) {name};" for name in names)]
    (tmp_path / "again.c").write_text("\n".join(lines + prototypes))
    compile_c(CURRENT_INCLUDE, "-fsyntax-only", tmp_path / "again.c", mpi=mpi)


# ---- Layouts and constants ----


def released_types():
    """(struct, union or enum; its name; the names of its members) for each type with a body."""
    text = released_header()
    found = re.findall(r"typedef (struct|union|enum) \w+ \{([^{}]*)\} (\w+);", text)
    assert len(found) == text.count("{") - text.count('extern "C" {'), "a type was not understood"
    types = []
    for kind, body, name in found:
        # Without its value or its bounds, each member ends in its name.
        members = re.split("[,;]", re.sub(r"=[^,]*|\[.*?\]", "", body))
        names = [re.search(r"(\w+)\s*$", member)[1] for member in members if member.strip()]
        types.append((kind, name, names))
    return types


def released_facts():
    """A pair of C expressions for each name: size and alignment, offset and size, or a value."""
    constants = re.findall(r"#define (FOLDCL_MAX_\w+)", released_header())
    facts = {}
    for kind, name, members in released_types():
        facts[name] = f"sizeof({name})", f"_Alignof({name})"
        if kind == "enum":
            constants += members
            continue
        for field in members:
            size = f"sizeof((({name} *)0)->{field})"
            facts[f"{name}.{field}"] = f"offsetof({name}, {field})", size
    return facts | {constant: (constant,) for constant in constants}


def measure(include, program):
    lines = ["#include <foldcl/foldcl.h>", "#include <stdio.h>", "int main(void) {"]
    for name, expressions in released_facts().items():
        numbers = "".join(f", (long long)({expression})" for expression in expressions)
        lines.append(f'printf("{name}{" %lld" * len(expressions)}\\n"{numbers});')
    compile_c(include, "-o", program, "-xc", "-", input="\n".join([*lines, "}"]))
    rows = map(str.split, run(program).splitlines())
    return {name: tuple(map(int, numbers)) for name, *numbers in rows}


def is_compatible(name, released, current):
    if ".reserved" not in name:
        return current == released
    # New options take reserved bytes, so what is left may be any part of them.
    return released[0] <= current[0] and sum(current) <= sum(released)


def changes(include, folder):
    """The incompatible facts of a header: for each name, what was released and what is there."""
    released = measure(RELEASED_INCLUDE, folder / "released")
    current = measure(include, folder / "current")
    pairs = {name: (released[name], current[name]) for name in released_facts()}
    return {name: pair for name, pair in pairs.items() if not is_compatible(name, *pair)}


def test_layouts_and_constants_are_as_released(tmp_path):
    assert changes(CURRENT_INCLUDE, tmp_path) == {}


@pytest.mark.parametrize("old, new, caught", [
    ("int vector; ", "short vector; ", {"foldcl_choices.vector"}),
    ("values, indices;", "indices, values;",
     {"foldcl_output_binding.values", "foldcl_output_binding.indices"}),
    ("FOLDCL_LOGSUMEXP\n", "FOLDCL_NEW, FOLDCL_LOGSUMEXP\n", {"FOLDCL_LOGSUMEXP"}),
    ("MAX_RANK 32", "MAX_RANK 33", {"FOLDCL_MAX_RANK"}),
    ("reserved[16];", "reserved[15];", {"foldcl_device_info"}),
    ("reserved[16];", "reserved[17];", {"foldcl_device_info", "foldcl_device_info.reserved"}),
    ("reserved[16];", "option, reserved[15];", set()),
    ("uint64_t reserved[16];", "union { uint64_t reserved[16]; struct { int option; }; };", set()),
], ids=["narrower", "swapped", "renumbered", "limit", "smaller", "larger", "option", "union"])
def test_only_reserved_fields_may_change(old, new, caught, tmp_path):
    assert released_header().count(old) == 1
    (tmp_path / "foldcl").mkdir()
    (tmp_path / "foldcl/foldcl.h").write_text(released_header().replace(old, new))
    assert set(changes(tmp_path, tmp_path)) == caught


# ---- Saved states ----


def operators_saved(path):
    """The foldcl_op of each output, read from the file as docs/states.md lays it out."""
    assert path.read_bytes()[:8] == b"FOLDCLST"
    words = np.fromfile(path, "<u8").tolist()
    version, rank, outputs = words[1], words[6], words[9]
    assert version == 1
    return words[10 + rank :: 4][:outputs]


def test_every_released_operator_has_a_saved_state(tmp_path):
    assert sorted(FOLDER.iterdir()) == sorted(case.path for case in CASES)
    saved = {op for case in CASES for op in operators_saved(case.path)}
    values = measure(RELEASED_INCLUDE, tmp_path / "released")
    operators = next(members for _, name, members in released_types() if name == "foldcl_op")
    assert [name for name in operators if values[name][0] not in saved] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_saved_state_loads_and_takes_the_rest(case):
    written = case.run(os.environ["STATE_FILE"], "load")
    for name, expected, tolerance in expected_results(case):
        found = np.frombuffer(written, expected.dtype, expected.size).reshape(expected.shape)
        written = written[expected.nbytes :]
        if tolerance:
            np.testing.assert_allclose(found, expected, rtol=tolerance, err_msg=name)
        else:
            np.testing.assert_array_equal(found, expected, err_msg=name)
    assert written == b""
