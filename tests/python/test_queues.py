"""pyopencl's queues, events and allocators."""

import faulthandler
import gc
import itertools

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
import pytest
from numpy.testing import assert_array_equal

import foldcl
from test_functions import X

PEAKS = abs(X).max(1)
COMPLETE = cl.command_execution_status.COMPLETE


@pytest.fixture
def gate(context):
    """An event that holds work back. A call that waited for it would hang, so that is fatal."""
    event = cl.UserEvent(context)
    faulthandler.dump_traceback_later(300, exit=True)
    yield event
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("late", ["a", "where", "out"])
def test_it_follows_each_arrays_events_and_never_waits(context, queue, gate, late):
    arrays = {"a": X, "where": X > 0, "out": np.full(4, 9, "f4")}
    ready = {name: cl.array.to_device(queue, array) for name, array in arrays.items()}
    other = cl.CommandQueue(context)
    placed = ready | {late: cl.array.to_device(queue, np.zeros_like(arrays[late]))}
    foldcl.sum(axis=1, **placed).finish()
    copied = cl.enqueue_copy(other, placed[late].data, ready[late].data, wait_for=[gate])
    placed[late].add_event(copied)
    for _ in range(50):
        result = foldcl.sum(axis=1, **placed)
    queue.flush()
    other.flush()
    assert len(result.events) == 1 and result.events[0].command_queue == queue
    assert result.events[0].command_execution_status != COMPLETE
    gate.set_status(COMPLETE)
    np.testing.assert_allclose(result.get(), X.sum(1, where=X > 0), 1e-6)


def test_results_come_from_the_arrays_allocator(queue):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    x = cl.array.to_device(queue, X, allocator=pool)
    result = foldcl.maxabs(x, 1)
    assert (result.queue, result.allocator, pool.active_blocks) == (queue, pool, 2)
    assert_array_equal(result.get(), PEAKS)
    usual = cl.array.empty(queue, 4, "f4", allocator=pool)
    for name in "shape", "strides", "size", "nbytes", "offset", "dtype", "context":
        assert getattr(result, name) == getattr(usual, name)


def test_a_mask_from_pyopencls_own_comparison(queue):
    x = cl.array.to_device(queue, X)
    assert foldcl.size(x, where=x > 0).get() == (X > 0).sum()


def test_objects_may_be_freed_in_any_order(context):
    for order in list(itertools.permutations(["context", "queue", "x", "other"]))[::2]:
        held = {"context": cl.Context(context.devices)}
        held["queue"] = cl.CommandQueue(held["context"])
        held["x"] = cl.array.to_device(held["queue"], X)
        held["other"], result = foldcl.maxabs(held["x"], 1), foldcl.maxabs(held["x"], 1)
        for name in order:
            del held[name]
            gc.collect()
        assert_array_equal(result.get(), PEAKS)
    assert len(foldcl._contexts._contexts) == foldcl._contexts.MOST


def test_what_cannot_go_together(context, queue):
    x = cl.array.to_device(queue, X)
    stranger = cl.array.to_device(cl.CommandQueue(cl.Context(context.devices)), X)
    askew = cl.array.Array(queue, 3, "f4", data=x.data, offset=2)
    for call, kind, words in [
        (lambda: foldcl.sum(x.with_queue(None)), ValueError, "no queue"),
        (lambda: foldcl.sum(x, device="cpu"), ValueError, "no device"),
        (lambda: foldcl.sum(x, out=np.empty(())), TypeError, "pyopencl array"),
        (lambda: foldcl.sum(X, where=x), TypeError, "first argument"),
        (lambda: foldcl.sum(x, (), out=stranger), ValueError, "context"),
        (lambda: foldcl.sum(x, 1, out=x[:, 0]), ValueError, "overlap"),
        (lambda: foldcl.sum(askew), ValueError, "multiples"),
    ]:
        with pytest.raises(kind, match=words):
            call()
