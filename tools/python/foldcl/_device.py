"""Calls on pyopencl's arrays, which are enqueued on the first one's queue."""

from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _contexts, _core
from ._host import HostRequest
from ._request import Made, Request
from ._types import NUMBERS, Axis, DType, Mask, Options

Buffer, READ_WRITE, event_at = cl.Buffer, cl.mem_flags.READ_WRITE, cl.Event.from_int_ptr
COPY_OF_HOST = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR


def is_covered(event: Any) -> bool:
    """Whether an event that a later one waits for can be dropped. One that keeps host memory alive
    waits when it is."""
    return type(event) is cl.Event or bool(event.command_execution_status <= 0)


def wrap(like: Any, data: Any, shape: Any, dtype: DType, strides: Any, size: int) -> Any:
    """An array on the queue of `like`. Array's usual checks would take longer than a whole call."""
    return Array(
        None, shape, dtype, "C", like.allocator, data, 0, strides, None, None, True, size,
        like.context, like.queue,
    )


class DeviceRequest(Request):
    def __init__(self, op: int, a: Any, axis: Axis, where: Mask, options: Options) -> None:
        for name in "device", "max_memory":
            if options.get(name) is not None:
                raise ValueError(f"a pyopencl array is reduced on its queue, so it takes no {name}")
        self.context = _contexts.of_array(a)
        self.call = _core.Call(self.context, op)
        self.describe(a, axis, where, options)

    array_type = Array

    @staticmethod
    def repeat(call: _core.Call, made: list[Made], arrays: list[Any], out: Any) -> Any:
        a = arrays[0]
        if out is not None:
            arrays.append(out)
        for shape, dtype, strides, size in made:
            if not size:
                data = None
            elif a.allocator is None:
                data = Buffer(a.context, READ_WRITE, size)
            else:
                data = a.allocator(size)
            arrays.append(wrap(a, data, shape, dtype, strides, size // dtype.itemsize))
        waits: list[Any] = []
        event = event_at(call.enqueue(arrays, waits), False)
        if len(made) > 1:
            for result in arrays[-len(made):]:
                result.events.append(event)
            return arrays[-len(made):]
        # add_event would wait, once there are a dozen.
        events = arrays[-1].events
        if events:
            events[:] = [e for e in events if not (e in waits and is_covered(e))]
        events.append(event)
        return arrays[-1]

    @staticmethod
    def adopt(first: Any, slot: int, array: Any) -> Any:
        """Making a buffer from host memory does not wait for the queue."""
        if isinstance(array, Array):
            return array
        host = np.asarray(HostRequest.adopt(None, slot, array), order="C")
        buffer = Buffer(first.context, COPY_OF_HOST, 0, host) if host.size else None
        return wrap(first, buffer, host.shape, host.dtype, host.strides, host.size)

    def run_into(self, slot: int, out: Any) -> None:
        if not isinstance(out, Array):
            raise TypeError(f"out must be a pyopencl array, like a, not {type(out).__name__}")
        self.call.describe(slot, NUMBERS[out.dtype], out.shape, out.strides)
        self.run(out)

    @staticmethod
    def fetch(result: Any) -> Any:
        host = np.empty(result.shape, result.dtype)
        cl.enqueue_copy(result.queue, host, result.base_data, wait_for=result.events)
        return host[()]
