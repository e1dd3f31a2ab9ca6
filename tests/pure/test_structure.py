"""The code keeps the rules of its architecture, and the check notices each kind of breach."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def check(root, *args):
    command = [sys.executable, ROOT / "tools/structure.py", root, *args]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    for folder in "src", "cl", "tools/check", "tools/foldcl":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def append(file, line):
    with file.open("a") as out:
        print(line, file=out)


def test_the_code_keeps_the_rules():
    run = check(ROOT)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize(
    "file, line, words",
    [
        ("src/plan/team.c", '#include "runtime/pool.h"', "runtime is above plan"),
        ("src/base/os.h", '#include "../request/dtype.h"', "request is above base"),
        ("src/runtime/pool.c", '#include "runtime/context.h"', "cycle"),
        ("tools/check/verify.c", '#include "trial.h"', "cycle"),
        ("src/host/stream.c", '#include "family/select/topk/topk.h"', "descriptor"),
        ("src/mpi/merge.c", '#include "base/base.h"', "public interface"),
        ("tools/foldcl/main.c", '#include "base/base.h"', "public interface"),
        ("src/api/plans.c", '#include "trial.h"', "needs no tool"),
        ("src/stray.c", "", "no layer"),
        ("cl/ops/sum.cl", "int x = PANEL;", "PANEL"),
        ("cl/ops/new.cl", "int x;", "comment on its job"),
    ],
)
def test_a_breach_is_named(copy, file, line, words):
    append(copy / file, line)
    run = check(copy)
    assert run.returncode == 1
    assert words in run.stderr


def test_lists_of_defines_can_be_rewritten(copy):
    file = copy / "cl/ops/sum.cl"
    append(file, "int x = PANEL;")
    assert check(copy, "--fix").returncode == 0
    assert check(copy).returncode == 0
    assert file.read_text().count("PANEL") == 2
