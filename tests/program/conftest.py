"""Runs the program that $FOLDCL names, in a folder of the test's own."""

import os
import shutil
import subprocess

import numpy as np
import pytest


class Program:
    def __init__(self, folder):
        self.folder = folder
        self.path = os.path.abspath(os.environ.get("FOLDCL", "build/tools/foldcl/foldcl"))

    def run(self, *args, status=0, env=None, **options):
        env = {**os.environ, "XDG_CONFIG_HOME": str(self.folder / "config"), **(env or {})}
        command = [self.path, *map(str, args)]
        run = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, **options)
        run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode(errors="replace")
        assert run.returncode == status, run.stderr
        return run

    def save(self, array, name="in.npy"):
        np.save(self.folder / name, array)
        return name

    def reduce(self, ops, source, *args, indices=False):
        """Gives one array per operator, and then the indices."""
        name = source if isinstance(source, str) else self.save(source)
        files = [f"out{i}.npy" for i in range(len(ops.split(",")) + indices)]
        flags = ["-o"] * (len(files) - indices) + ["--indices"] * indices
        self.run("reduce", ops, name, *args, *(word for pair in zip(flags, files) for word in pair))
        return [np.load(self.folder / file) for file in files]


@pytest.fixture
def foldcl(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def only_pocl(tmp_path):
    """An environment with no other platform. A folder of vendors suits every ICD loader."""
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    shutil.copy("/etc/OpenCL/vendors/pocl.icd", vendors)
    return {"OCL_ICD_VENDORS": f"{vendors}/", "OCL_ICD_FILENAMES": ""}
