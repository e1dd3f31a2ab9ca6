"""foldcl-mpi on 1 to 4 ranks of this machine, over shared memory."""

import os
import subprocess

import pytest

OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_plm_rsh_agent": "false",
}


def mpirun(variable, ranks):
    if variable not in os.environ:
        pytest.skip("Meson found no MPI")
    command = ["mpirun", "-n", str(ranks), os.environ[variable]]
    env = {**os.environ, **OPEN_MPI}
    run = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_shards_match_the_whole_and_one_failure_reaches_all(ranks):
    assert mpirun("MPI_RANKS", ranks) == "16 passed\n" * ranks


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_the_example(ranks):
    assert mpirun("MPI_EXAMPLE", ranks) == "500\n"
