#include "core.h"

#include "call.h"

names_t names;
PyObject *context_type;

PyObject *raise_error(const foldcl_error *error)
{
    /* A stream is stopped by the exception of a signal's handler, which is set already. */
    if (error->status == FOLDCL_ERROR_STOPPED)
        return NULL;
    const bool is_callers =
        error->status == FOLDCL_ERROR_INVALID || error->status == FOLDCL_ERROR_BUILD;
    return PyErr_Format(is_callers                             ? PyExc_ValueError
                        : error->status == FOLDCL_ERROR_MEMORY ? PyExc_MemoryError
                                                               : PyExc_RuntimeError,
                        "%s", error->message);
}

void free_object(PyObject *object)
{
    PyObject *type = (PyObject *)Py_TYPE(object);
    PyObject_Free(object);
    Py_DECREF(type);
}

bool check_rank(Py_ssize_t rank)
{
    if (rank > FOLDCL_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "an array has %zd axes; the limit is %d", rank,
                     FOLDCL_MAX_RANK);
    return rank <= FOLDCL_MAX_RANK;
}

PyObject *tuple_of(const int64_t *numbers, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

bool count_in_elements(int64_t bytes, foldcl_dtype dtype, int64_t *elements)
{
    const int64_t size = (int64_t)foldcl_dtype_size(dtype);
    *elements = bytes / size;
    if (bytes % size)
        PyErr_SetString(PyExc_ValueError,
                        "an array's offset and strides must be multiples of its item size");
    return bytes % size == 0;
}

static const char *name_of_op(int number)
{
    return foldcl_op_name((foldcl_op)number);
}

static const char *name_of_form(int number)
{
    return foldcl_form_name((foldcl_form)number);
}

static const char *name_of_dtype(int number)
{
    return foldcl_dtype_name((foldcl_dtype)number);
}

/* A dictionary from the library's names to their numbers. */
static bool add_names(PyObject *module, const char *title, int first, const char *(*name_of)(int))
{
    PyObject *numbers = PyDict_New();
    bool added = numbers != NULL;
    for (int number = first; added && name_of(number); number++) {
        PyObject *value = PyLong_FromLong(number);
        added = value && PyDict_SetItemString(numbers, name_of(number), value) == 0;
        Py_XDECREF(value);
    }
    added = added && PyModule_AddObjectRef(module, title, numbers) == 0;
    Py_XDECREF(numbers);
    return added;
}

static bool add_constants(PyObject *module)
{
    static const struct {
        const char *name;
        int value;
    } constants[] = {
        {"INPUT_LIMIT", FOLDCL_INPUT_LIMIT},
        {"SEGMENTS", SLOT_SEGMENTS},
        {"LABELS", SLOT_LABELS},
        {"WEIGHT", SLOT_WEIGHT},
        {"BIAS", SLOT_BIAS},
        {"VALUES", SLOT_VALUES},
        {"INDICES", SLOT_INDICES},
        {"APPLIED", SLOT_APPLIED},
        {"LINEAR", FOLDCL_METHOD_LINEAR},
        {"LOWER", FOLDCL_METHOD_LOWER},
        {"HIGHER", FOLDCL_METHOD_HIGHER},
        {"NEAREST", FOLDCL_METHOD_NEAREST},
        {"MIDPOINT", FOLDCL_METHOD_MIDPOINT},
    };
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0)
            return false;
    return add_names(module, "OPS", FOLDCL_SUM, name_of_op) &&
           add_names(module, "FORMS", FOLDCL_SOFTMAX, name_of_form) &&
           add_names(module, "DTYPES", FOLDCL_BOOL, name_of_dtype) &&
           PyModule_AddStringConstant(module, "VERSION", foldcl_version()) == 0;
}

static bool intern_names(void)
{
    names.dtype = PyUnicode_InternFromString("dtype");
    names.shape = PyUnicode_InternFromString("shape");
    names.strides = PyUnicode_InternFromString("strides");
    names.base_data = PyUnicode_InternFromString("base_data");
    names.offset = PyUnicode_InternFromString("offset");
    names.events = PyUnicode_InternFromString("events");
    names.queue = PyUnicode_InternFromString("queue");
    names.int_ptr = PyUnicode_InternFromString("int_ptr");
    names.inputs = PyUnicode_InternFromString("inputs");
    names.segments = PyUnicode_InternFromString("segments");
    names.by = PyUnicode_InternFromString("by");
    return !PyErr_Occurred();
}

/* The type lives as long as the process. */
static PyObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyObject *type = PyType_FromSpec(spec);
    if (type && PyModule_AddType(module, (PyTypeObject *)type) != 0)
        Py_CLEAR(type);
    return type;
}

PyMODINIT_FUNC PyInit__core(void); /* NOLINT(bugprone-reserved-identifier) */
PyMODINIT_FUNC PyInit__core(void)  /* NOLINT(bugprone-reserved-identifier) */
{
    static PyMethodDef functions[] = {
        {"owners_of_queue", owners_of_queue, METH_O},
        {"sign", (PyCFunction)(void (*)(void))sign_call, METH_FASTCALL},
        {NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "foldcl._core", NULL, -1, functions};
    PyObject *module = PyModule_Create(&definition);
    context_type = module ? add_type(module, &context_spec) : NULL;
    if (!context_type || !add_type(module, &call_spec) || !add_type(module, &exported_spec) ||
        !add_constants(module) || !intern_names() || !prepare_signs())
        Py_CLEAR(module);
    return module;
}
