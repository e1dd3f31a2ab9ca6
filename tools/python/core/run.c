/* Gives a call memory, and runs it without the GIL. */
#include "call.h"

/* Finds the slot of each array, and gives how many there are, or -1 with an exception. */
static int match_slots(const call_t *call, PyObject *arrays, int *slots)
{
    int count = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (call->parts.tensors[slot].dtype)
            slots[count++] = slot;
    if (PyList_Size(arrays) == count)
        return count;
    PyErr_Format(PyExc_TypeError, "the call needs a list of %d arrays", count);
    return -1;
}

/* Runs Python's signal handlers between the pieces of a stream. */
static bool was_interrupted(void *thread)
{
    PyEval_RestoreThread(thread);
    const bool was = PyErr_CheckSignals() != 0;
    PyEval_SaveThread();
    return was;
}

static PyObject *reduce_host(const call_t *call, parts_t *parts)
{
    static const foldcl_more_stream more = {was_interrupted};
    foldcl_error error;
    foldcl_extend(parts->stream.reserved, &more, sizeof more);
    parts->reduction.stream = &parts->stream;
    parts->stream.progress_user = PyEval_SaveThread();
    const foldcl_status status =
        foldcl_reduce_host(call->context->context, &parts->reduction, &error);
    PyEval_RestoreThread(parts->stream.progress_user);
    return status == FOLDCL_OK ? Py_NewRef(Py_None) : raise_error(&error);
}

PyObject *run_on_host(PyObject *self, PyObject *arrays)
{
    const call_t *call = (const call_t *)self;
    parts_t parts = call->parts;
    Py_buffer views[SLOT_COUNT];
    int slots[SLOT_COUNT], held = 0;
    const int count = match_slots(call, arrays, slots);
    for (; held < count; held++) {
        /* NumPy has no format for some types, so none is asked for. */
        const int access = slots[held] >= SLOT_VALUES ? PyBUF_STRIDED : PyBUF_STRIDED_RO;
        if (PyObject_GetBuffer(PyList_GetItem(arrays, held), &views[held], access) != 0)
            break;
        parts.tensors[slots[held]].data = views[held].buf;
    }
    PyObject *result = held == count && assemble(call, &parts) ? reduce_host(call, &parts) : NULL;
    while (held > 0)
        PyBuffer_Release(&views[--held]);
    return result;
}

static bool read_handle(PyObject *object, void *handle)
{
    PyObject *address = PyObject_GetAttr(object, names.int_ptr);
    void *read = address ? PyLong_AsVoidPtr(address) : NULL;
    Py_XDECREF(address);
    memcpy(handle, &read, sizeof read);
    return read || !PyErr_Occurred();
}

bool read_queue(PyObject *array, cl_command_queue *queue)
{
    PyObject *object = PyObject_GetAttr(array, names.queue);
    if (object == Py_None)
        PyErr_SetString(PyExc_ValueError, "the array has no queue: give it one with with_queue");
    const bool is_read = object && object != Py_None && read_handle(object, queue);
    Py_XDECREF(object);
    return is_read;
}

/* An empty array has no buffer. */
static bool read_buffer(PyObject *array, foldcl_tensor *tensor)
{
    PyObject *data = PyObject_GetAttr(array, names.base_data);
    const bool has_buffer = data && (data == Py_None || read_handle(data, &tensor->buffer));
    if (data && !has_buffer && PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_SetString(PyExc_TypeError,
                        "foldcl needs arrays in buffers, not in shared virtual memory");
    Py_XDECREF(data);
    PyObject *offset = has_buffer ? PyObject_GetAttr(array, names.offset) : NULL;
    const int64_t bytes = offset ? PyLong_AsLongLong(offset) : 0;
    Py_XDECREF(offset);
    return !PyErr_Occurred() && count_in_elements(bytes, tensor->dtype, &tensor->offset);
}

static bool gather_events(PyObject *array, PyObject *all)
{
    PyObject *events = PyObject_GetAttr(array, names.events);
    const bool is_added =
        events && PyList_SetSlice(all, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, events) == 0;
    Py_XDECREF(events);
    return is_added;
}

/* The list keeps the events alive, whatever other threads do to the arrays. */
static PyObject *reduce_after(const call_t *call, const parts_t *parts, cl_command_queue queue,
                              PyObject *events)
{
    const Py_ssize_t count = PyList_Size(events);
    cl_event event = NULL, *waits = count ? PyMem_Calloc((size_t)count, sizeof(cl_event)) : NULL;
    if (count && !waits)
        return PyErr_NoMemory();
    foldcl_submit submit = {.queue = queue, .wait_list = waits, .event = &event};
    while (submit.wait_count < count &&
           read_handle(PyList_GetItem(events, submit.wait_count), &waits[submit.wait_count]))
        submit.wait_count++;
    PyObject *result = NULL;
    if (submit.wait_count == count) {
        foldcl_error error;
        PyThreadState *thread = PyEval_SaveThread();
        const foldcl_status status =
            foldcl_reduce(call->context->context, &parts->reduction, &submit, &error);
        PyEval_RestoreThread(thread);
        result = status == FOLDCL_OK ? PyLong_FromVoidPtr(event) : raise_error(&error);
    }
    PyMem_Free(waits);
    return result;
}

/* It uses the first array's queue. It also takes a list, to which it adds the events that it waits
 * for. It gives the address of its own, which the caller has to release. */
PyObject *enqueue(PyObject *self, PyObject *arguments)
{
    const call_t *call = (const call_t *)self;
    PyObject *arrays = NULL, *events = NULL;
    cl_command_queue queue = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &arrays, &events))
        return NULL;
    parts_t parts = call->parts;
    int slots[SLOT_COUNT];
    const int count = match_slots(call, arrays, slots);
    for (int i = 0; i < count; i++) {
        PyObject *array = PyList_GetItem(arrays, i);
        if (!read_buffer(array, &parts.tensors[slots[i]]) || !gather_events(array, events))
            return NULL;
    }
    if (count <= 0 || !read_queue(PyList_GetItem(arrays, 0), &queue) || !assemble(call, &parts))
        return count ? NULL : PyErr_Format(PyExc_ValueError, "the call has no input");
    return reduce_after(call, &parts, queue, events);
}
