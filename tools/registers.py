#!/usr/bin/env python3
"""Reports what AMD's and Intel's compilers make of the benchmarks' kernels.

`tools/implementations registers` installs the compilers, and runs this. It fails if a kernel of a
stream case keeps anything in memory.
"""

import argparse
import functools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

CASE_KERNELS = Path(__file__).resolve().parents[1] / "build/tests/case_kernels"
TARGETS = ["gfx90a", "gfx1100", "intel"]
UNSUPPORTED = 2  # a foldcl_status
MOST_SECONDS = 300


class Usage(NamedTuple):
    """Of one kernel. Scratch holds spilled registers, and private memory variables that never got
    any. Both are in bytes: for each work-item on AMD, and for each subgroup on Intel."""

    registers: int
    scratch: int
    private: int
    width: int


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if not found:
        raise ValueError(f"the compiler's output has no {pattern}")
    return int(found[1])


@functools.cache
def compile_for_amd(target: str, rocm: Path, options: str, source: str) -> dict[str, Usage]:
    command = ["clang-19", "-xcl", "-O3", "-S", "-o-", "--target=amdgcn-amd-amdhsa", "-"]
    command += [f"-mcpu={target}", f"--rocm-device-lib-path={rocm}", *options.split()]
    assembly = subprocess.run(
        command, input=source, stdout=subprocess.PIPE, text=True, check=True, timeout=MOST_SECONDS
    ).stdout
    usages = {}
    for text in assembly.split(".kernarg_segment_size:")[1:]:
        spilled = 4 * number(r"\.vgpr_spill_count: +(\d+)", text)
        usages[re.findall(r"\.symbol: +(\w+)", text)[0]] = Usage(
            registers=number(r"\.vgpr_count: +(\d+)", text),
            scratch=spilled,
            private=max(number(r"\.private_segment_fixed_size: +(\d+)", text) - spilled, 0),
            width=number(r"\.wavefront_size: +(\d+)", text),
        )
    return usages


def read_intels_dumps(folder: Path) -> dict[str, Usage]:
    usages = {}
    # A kernel that spills is compiled again, and that try's files have "_1" after the hash.
    for path in sorted(folder.glob("*_simd*.asm"), key=lambda path: "_1_simd" in path.name):
        # The compiler leaves out a size of 0.
        text = path.read_text() + "//.spill size 0\n//.private memory size 0"
        usages[re.findall(r"//\.kernel (\w+)", text)[0]] = Usage(
            registers=number(r"numGRF=(\d+)", text),
            scratch=number(r"//\.spill size (\d+)", text),
            private=number(r"//\.private memory size (\d+)", text),
            width=number(r"_simd(\d+)_", path.name),
        )
    return usages


def measure(file: str, target: str, case: str, rocm: Path) -> dict[str, Usage] | str:
    """The usage of each kernel that the case launches, or why the target cannot run it."""
    with tempfile.TemporaryDirectory() as folder:
        dumps = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": folder}
        done = subprocess.run(
            [CASE_KERNELS, file, target, case],
            env={**os.environ, **(dumps if target == "intel" else {})},
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=MOST_SECONDS,
        )
        if done.returncode == UNSUPPORTED:
            return done.stderr.strip()
        if done.returncode:
            raise RuntimeError(f"{case} on {target}: {done.stderr}")
        kernels, options, source = done.stdout.split("\n", 2)
        if target == "intel":
            usages = read_intels_dumps(Path(folder))
        else:
            usages = compile_for_amd(target, rocm, options, source)
    return {kernel: usages[kernel] for kernel in kernels.split()}


def report(target: str, case: str, kind: str, usages: dict[str, Usage] | str) -> bool:
    """Prints the case's rows, and then its outcome as tally.py reads it."""
    if isinstance(usages, str):
        print(f"skipped: {case} on {target}: {usages}\n[  SKIPPED ] {case} on {target}")
        return True
    for kernel, usage in usages.items():
        print(f"{target:8}{case:26}{kernel:16}" + "".join(f"{n:10}" for n in usage))
    passed = kind != "stream" or not any(u.scratch or u.private for u in usages.values())
    if kind == "stream":
        print(f"[{'       OK ' if passed else '  FAILED  '}] {case} on {target}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rocm", type=Path, help="the folder of ROCm's device libraries")
    parser.add_argument("--target", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--only", help="names or classes of cases, with commas between")
    parser.add_argument("--cases", type=Path, help="default: the built-in ones")
    options = parser.parse_args()
    file = str(options.cases.resolve()) if options.cases else ""
    listed = subprocess.check_output([CASE_KERNELS, file], text=True)
    cases = [line.split("\t") for line in listed.splitlines()]
    cases = [c for c in cases if not options.only or set(c) & set(options.only.split(","))]
    if not cases:
        parser.error(f"no case has the name or class {options.only}")
    jobs = [(target, name, kind) for target in options.target or TARGETS for name, kind in cases]

    print(f"{'target':8}{'case':26}{'kernel':16}" + "".join(f"{n:>10}" for n in Usage._fields))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = pool.map(lambda job: measure(file, job[0], job[1], options.rocm), jobs)
        passed = all([report(*job, usages) for job, usages in zip(jobs, measured)])
    print("[  PASSED  ] no stream case spills" if passed else "A stream case spills.")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
