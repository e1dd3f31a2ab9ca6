"""These test the installed package. `run`, in this folder, installs it first."""

import os

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest


@pytest.fixture(scope="session")
def context():
    wanted = os.environ.get("FOLDCL_DEVICE", "").lower()
    devices = [d for platform in cl.get_platforms() for d in platform.get_devices()]
    named = [d for d in devices if wanted in f"{d.name} {d.platform.version}".lower()]
    return cl.Context(named[:1])


@pytest.fixture
def queue(context):
    return cl.CommandQueue(context)


class Place:
    """Where a test's arrays lie: on the host, or with a queue on its device."""

    def __init__(self, queue):
        self.queue = queue

    def put(self, view):
        """The same view, with all its strides and gaps."""
        view = np.asarray(view)
        if not self.queue:
            return view
        base = view if view.base is None else view.base
        offset = view.ctypes.data - base.ctypes.data if view.size else 0
        whole = cl.array.to_device(self.queue, base.ravel("K"))
        return cl.array.Array(self.queue, view.shape, view.dtype, data=whole.base_data,
                              offset=offset, strides=view.strides, events=whole.events)

    def get(self, result):
        assert isinstance(result, cl.array.Array if self.queue else (np.ndarray, np.generic))
        return result.get()[()] if self.queue else result


@pytest.fixture(params=["numpy", "pyopencl"])
def place(request, queue):
    return Place(queue if request.param == "pyopencl" else None)
