"""Full disks, processes that are killed as they write, and processes that share a cache."""

import os
import signal
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(600, dtype="f4").reshape(6, 100)
SUM = ["reduce", "sum", "in.npy", "--axis", "1", "--vector", "1"]


@pytest.fixture
def cached(foldcl):
    foldcl.save(X)
    return {"FOLDCL_CACHE": "on", "FOLDCL_CACHE_DIR": str(foldcl.folder / "cache")}


def mishap(kind, name):
    """See mishap.c."""
    preload = f"{os.environ.get('LD_PRELOAD', '')} {os.environ['MISHAP_LIBRARY']}"
    return {"LD_PRELOAD": preload, "MISHAP": kind, "MISHAP_NAME": name}


@pytest.mark.parametrize("kind, status", [("full", 1), ("kill", -signal.SIGKILL)])
def test_an_existing_output_survives(foldcl, kind, status):
    foldcl.save(X)
    old = foldcl.folder / "out.npy"
    old.write_text("old")
    run = foldcl.run(*SUM, "-o", old, status=status, env=mishap(kind, ".foldcl-"))
    assert old.read_text() == "old"
    if kind == "full":
        assert "No space left" in run.stderr
        assert sorted(path.name for path in foldcl.folder.iterdir()) == ["in.npy", "out.npy"]
    foldcl.run(*SUM, "-o", old)
    assert_array_equal(np.load(old), X.sum(1))


def test_a_full_device_is_reported(foldcl):
    foldcl.save(X)
    assert "No space left" in foldcl.run(*SUM, "-o", "/dev/full", status=1).stderr


def test_a_full_disk_costs_the_cache_and_nothing_else(foldcl, cached):
    run = foldcl.run(*SUM, env={**cached, **mishap("full", "foldcl-program-")})
    assert run.stdout.startswith("[4950, 14950") and "No space left" in run.stderr
    assert not list((foldcl.folder / "cache").iterdir())


def test_a_cache_entry_that_was_cut_off_is_never_loaded(foldcl, cached):
    foldcl.run(*SUM, env={**cached, **mishap("kill", "foldcl-program-")}, status=-signal.SIGKILL)
    run = foldcl.run(*SUM, env={**cached, "FOLDCL_LOG": "info"})
    assert run.stdout.startswith("[4950, 14950")
    assert "built in" in run.stderr and "warning" not in run.stderr


def test_eight_processes_share_a_cache(foldcl, cached):
    options = {"cwd": foldcl.folder, "env": {**os.environ, **cached}, "text": True}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    processes = [subprocess.Popen([foldcl.path, *SUM], **options, **pipes) for _ in range(8)]
    results = {process.communicate() for process in processes}
    run = foldcl.run(*SUM, env={**cached, "FOLDCL_LOG": "info"})
    assert results == {(run.stdout, "")} and "disk cache hit" in run.stderr
    assert len(list((foldcl.folder / "cache").iterdir())) == 1
