#include "call.h"

#include <structmember.h>

static PyObject *make_call(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *context = NULL;
    int op = 0;
    if (!PyArg_ParseTuple(arguments, "O!i", context_type, &context, &op))
        return NULL;
    call_t *call = (call_t *)PyType_GenericAlloc(type, 0);
    if (!call)
        return NULL;
    call->context = (context_t *)Py_NewRef(context);
    if (foldcl_form_name((foldcl_form)op))
        call->parts.apply.form = (foldcl_form)op;
    else
        call->parts.output.op = (foldcl_op)op;
    return &call->base;
}

static void free_call(PyObject *self)
{
    call_t *call = (call_t *)self;
    for (int i = 0; i < TEXT_COUNT; i++)
        Py_XDECREF(call->texts[i]);
    for (int i = 0; i < call->parts.reduction.parameter_count; i++)
        Py_DECREF(call->names[i]);
    Py_XDECREF(call->q);
    Py_XDECREF(call->edges);
    Py_DECREF(call->context);
    free_object(self);
}

static bool read_item(PyObject *tuple, int index, int64_t *number)
{
    PyObject *item = PyTuple_GetItem(tuple, index);
    return item && ((*number = PyLong_AsLongLong(item)) != -1 || !PyErr_Occurred());
}

/* Takes a slot, and its tensor's type, shape and strides in bytes. */
static PyObject *describe(PyObject *self, PyObject *arguments)
{
    call_t *call = (call_t *)self;
    int slot = 0, dtype = 0;
    PyObject *shape = NULL, *strides = NULL;
    if (!PyArg_ParseTuple(arguments, "iiO!O!", &slot, &dtype, &PyTuple_Type, &shape, &PyTuple_Type,
                          &strides))
        return NULL;
    if (slot < 0 || slot >= SLOT_COUNT || !foldcl_dtype_size((foldcl_dtype)dtype))
        return PyErr_Format(PyExc_ValueError, "there is no such slot or type");
    const Py_ssize_t rank = PyTuple_Size(shape);
    if (!check_rank(rank))
        return NULL;
    for (int axis = 0; axis < rank; axis++) {
        int64_t *size = &call->shapes[slot][axis], bytes = 0;
        if (!read_item(shape, axis, size) || !read_item(strides, axis, &bytes) ||
            !count_in_elements(*size > 1 ? bytes : 0, (foldcl_dtype)dtype,
                               &call->strides[slot][axis]))
            return NULL;
    }
    call->parts.tensors[slot] = (foldcl_tensor){.dtype = (foldcl_dtype)dtype,
                                                .rank = (int)rank,
                                                .shape = call->shapes[slot],
                                                .strides = call->strides[slot]};
    Py_RETURN_NONE;
}

/* Takes a bit for each axis. Until then, all are reduced. */
static PyObject *set_axes(PyObject *self, PyObject *argument)
{
    call_t *call = (call_t *)self;
    const unsigned long axes = PyLong_AsUnsignedLong(argument);
    if (PyErr_Occurred())
        return NULL;
    int count = 0;
    for (int axis = 0; axis < FOLDCL_MAX_RANK; axis++)
        if (axes >> axis & 1U)
            call->axes[count++] = axis;
    call->parts.reduction.axes = call->axes;
    call->parts.reduction.axis_count = count ? count : FOLDCL_NO_AXES;
    Py_RETURN_NONE;
}

/* Takes its name, its type, and the bytes of its value. */
static PyObject *add_parameter(PyObject *self, PyObject *arguments)
{
    call_t *call = (call_t *)self;
    if (call->parts.reduction.parameter_count == FOLDCL_MAX_PARAMETERS)
        return PyErr_Format(PyExc_ValueError, "a call has at most %d parameters",
                            FOLDCL_MAX_PARAMETERS);
    foldcl_parameter *parameter = &call->parameters[call->parts.reduction.parameter_count];
    int dtype = 0;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(arguments, "siy#", &parameter->name, &dtype, &bytes, &size))
        return NULL;
    parameter->dtype = (foldcl_dtype)dtype;
    memcpy(&parameter->value, bytes, Py_MIN((size_t)size, sizeof parameter->value));
    call->names[call->parts.reduction.parameter_count++] = Py_NewRef(PyTuple_GetItem(arguments, 0));
    Py_RETURN_NONE;
}

static bool read_text(PyObject *object, const char **text)
{
    *text = NULL;
    return !object || PyArg_Parse(object, "z", text);
}

/* From bytes, whose data is aligned for doubles. */
static bool read_doubles(PyObject *object, const double **numbers, int64_t *count)
{
    char *bytes = NULL;
    Py_ssize_t size = 0;
    if (object && PyBytes_AsStringAndSize(object, &bytes, &size) != 0)
        return false;
    *numbers = (const double *)(void *)bytes;
    *count = size / (Py_ssize_t)sizeof(double);
    return true;
}

bool assemble(const call_t *call, parts_t *p)
{
    foldcl_reduction *r = &p->reduction;
    int64_t q_count = 0, edge_count = 0;
    if (!read_text(call->texts[TEXT_MAP], &r->map) ||
        !read_text(call->texts[TEXT_WHERE], &r->where) ||
        !read_text(call->texts[TEXT_OF], &p->output.of) ||
        !read_text(call->texts[TEXT_RESULT_MAP], &p->output.map) ||
        !read_text(call->texts[TEXT_THEN], &p->apply.then) ||
        !read_doubles(call->q, &p->output.q, &q_count) ||
        !read_doubles(call->edges, &p->bins.edges, &edge_count))
        return false;
    p->output.q_count = (int)Py_MIN(q_count, INT_MAX);
    p->bins.count = call->edges ? edge_count - 1 : p->bins.count;

    r->input = p->tensors[0];
    r->map_inputs = p->tensors + 1;
    while (r->map_input_count + 1 < FOLDCL_INPUT_LIMIT && r->map_inputs[r->map_input_count].dtype)
        r->map_input_count++;
    r->segments = p->tensors[SLOT_SEGMENTS].dtype ? &p->tensors[SLOT_SEGMENTS] : NULL;
    p->bins.labels = p->tensors[SLOT_LABELS];
    p->apply.weight = p->tensors[SLOT_WEIGHT];
    p->apply.bias = p->tensors[SLOT_BIAS];
    p->apply.result = p->tensors[SLOT_APPLIED];
    p->output.values = p->tensors[SLOT_VALUES];
    p->output.indices = p->tensors[SLOT_INDICES];

    p->outputs[0] = p->output;
    if (p->adds_max) {
        p->outputs[1] = (foldcl_output){.op = FOLDCL_MAX, .values = p->output.values};
        p->outputs[1].values.offset++;
    }
    r->outputs = p->outputs;
    r->output_count = !p->apply.form + p->adds_max;
    r->parameters = call->parameters;
    r->apply = p->apply.form || p->apply.then ? &p->apply : NULL;
    r->bins = p->has_bins ? &p->bins : NULL;
    r->scan = p->has_scan ? &p->scan : NULL;
    return true;
}

static int result_of(const call_t *call)
{
    return call->parts.reduction.apply ? FOLDCL_APPLY_RESULT : 0;
}

static PyObject *find_shape(PyObject *self, PyObject *keep_axes)
{
    call_t *call = (call_t *)self;
    const int keeps = PyObject_IsTrue(keep_axes);
    if (keeps < 0 || !assemble(call, &call->parts))
        return NULL;
    int64_t shape[FOLDCL_MAX_RANK];
    int rank = 0;
    foldcl_error error;
    return foldcl_output_shape(&call->parts.reduction, result_of(call), keeps, &rank, shape, &error)
               ? raise_error(&error)
               : tuple_of(shape, rank);
}

static PyObject *find_dtype(PyObject *self, PyObject *unused)
{
    (void)unused;
    call_t *call = (call_t *)self;
    if (!assemble(call, &call->parts))
        return NULL;
    foldcl_dtype dtype = FOLDCL_DTYPE_NONE;
    foldcl_error error;
    /* Only a map can make this slow, since it may have to be compiled. */
    PyThreadState *thread =
        call->parts.reduction.map || call->parts.output.of ? PyEval_SaveThread() : NULL;
    const foldcl_status status = foldcl_output_dtype(call->context->context, &call->parts.reduction,
                                                     result_of(call), &dtype, &error);
    if (thread)
        PyEval_RestoreThread(thread);
    if (status != FOLDCL_OK)
        return raise_error(&error);
    return PyLong_FromLong(dtype == FOLDCL_F64 && !call->context->fp64 ? FOLDCL_F32 : dtype);
}

static PyMethodDef methods[] = {
    {"describe", describe, METH_VARARGS},
    {"set_axes", set_axes, METH_O},
    {"add_parameter", add_parameter, METH_VARARGS},
    {"shape", find_shape, METH_O},
    {"dtype", find_dtype, METH_NOARGS},
    {"run", run_on_host, METH_O},
    {"enqueue", enqueue, METH_VARARGS},
    {NULL},
};

#define FIELD(name, type, field)                                                                   \
    {                                                                                              \
        name, type, offsetof(call_t, field)                                                        \
    }

static PyMemberDef members[] = {
    FIELD("op", T_INT, parts.output.op),
    FIELD("adds_max", T_BOOL, parts.adds_max),
    FIELD("k", T_LONGLONG, parts.output.k),
    FIELD("correction", T_DOUBLE, parts.output.correction),
    FIELD("smallest", T_BOOL, parts.output.smallest),
    FIELD("skip_nan", T_BOOL, parts.output.skip_nan),
    FIELD("exact", T_BOOL, parts.output.exact),
    FIELD("method", T_INT, parts.output.method),
    FIELD("q", T_OBJECT, q),
    FIELD("map", T_OBJECT, texts[TEXT_MAP]),
    FIELD("map_dtype", T_INT, parts.reduction.map_dtype),
    FIELD("where", T_OBJECT, texts[TEXT_WHERE]),
    FIELD("of", T_OBJECT, texts[TEXT_OF]),
    FIELD("result_map", T_OBJECT, texts[TEXT_RESULT_MAP]),
    FIELD("then", T_OBJECT, texts[TEXT_THEN]),
    FIELD("eps", T_DOUBLE, parts.apply.eps),
    FIELD("has_bins", T_BOOL, parts.has_bins),
    FIELD("bin_count", T_LONGLONG, parts.bins.count),
    FIELD("low", T_DOUBLE, parts.bins.low),
    FIELD("high", T_DOUBLE, parts.bins.high),
    FIELD("edges", T_OBJECT, edges),
    FIELD("has_scan", T_BOOL, parts.has_scan),
    FIELD("max_memory", T_ULONGLONG, parts.stream.max_memory),
    {NULL},
};

static PyType_Slot slots[] = {{Py_tp_new, make_call},
                              {Py_tp_dealloc, free_call},
                              {Py_tp_methods, methods},
                              {Py_tp_members, members},
                              {0}};

PyType_Spec call_spec = {"foldcl._core.Call", sizeof(call_t), 0, Py_TPFLAGS_DEFAULT, slots};
