/* A call's sign: a key that is equal only for arguments which mean the same call.
 *
 * An array that the library reads or writes counts by its layout, and all else by its type and
 * value. Python's own equality would not do, since it confuses 1, 1.0 and True, and 0.0 and -0.0.
 *
 * A sign is a tuple of one bytes object and a few others. Running a kernel empties the CPU's
 * caches, and making, hashing and comparing an object for each number then takes 1 us more.
 *
 * The functions here give false for what cannot be signed, with or without an exception. */
#include "core.h"

/* The bytes have room for the edges of 2,048 bins as an array, or of 1,024 as a list. */
enum { MOST_BYTES = 20 << 10, MOST_OBJECTS = 128, MOST_DEPTH = 4 };

typedef struct {
    PyObject *arrays;         /* a list */
    PyTypeObject *array_type; /* besides NumPy's */
    int depth, object_count;
    Py_ssize_t size;
    PyObject *objects[MOST_OBJECTS]; /* it owns them */
    char bytes[MOST_BYTES];
} sign_t;

static PyTypeObject *ndarray_type, *dtype_type;

bool prepare_signs(void)
{
    PyObject *numpy = PyImport_ImportModule("numpy");
    ndarray_type = numpy ? (PyTypeObject *)PyObject_GetAttrString(numpy, "ndarray") : NULL;
    dtype_type = ndarray_type ? (PyTypeObject *)PyObject_GetAttr(numpy, names.dtype) : NULL;
    Py_XDECREF(numpy);
    return dtype_type != NULL;
}

static bool add_bytes(sign_t *sign, const void *bytes, Py_ssize_t size)
{
    if (size > MOST_BYTES - sign->size)
        return false;
    if (size)
        memcpy(sign->bytes + sign->size, bytes, (size_t)size);
    sign->size += size;
    return true;
}

static bool add_integer(sign_t *sign, int64_t number)
{
    return add_bytes(sign, &number, sizeof number);
}

static bool add_real(sign_t *sign, double number)
{
    return add_bytes(sign, &number, sizeof number);
}

static bool add_object(sign_t *sign, PyObject *object)
{
    if (sign->object_count == MOST_OBJECTS)
        return false;
    sign->objects[sign->object_count++] = Py_NewRef(object);
    return true;
}

/* Its address stands for it, so one that could be freed is kept. */
static bool add_type(sign_t *sign, PyTypeObject *type)
{
    return add_integer(sign, (intptr_t)type) &&
           (!(PyType_GetFlags(type) & Py_TPFLAGS_HEAPTYPE) || add_object(sign, (PyObject *)type));
}

/* For a NumPy scalar, or a vector such as a histogram's edges. */
static bool add_contents(sign_t *sign, PyObject *value)
{
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_ND | PyBUF_FORMAT) != 0)
        return false;
    const bool is_plain = view.ndim <= 1 && view.format && !strchr(view.format, 'O');
    const bool is_added = is_plain && add_integer(sign, view.ndim) &&
                          add_bytes(sign, view.format, (Py_ssize_t)strlen(view.format) + 1) &&
                          add_integer(sign, view.len) && add_bytes(sign, view.buf, view.len);
    PyBuffer_Release(&view);
    return is_added;
}

static bool is_sequence(PyObject *value)
{
    return PyTuple_Check(value) || PyList_Check(value);
}

/* It works on a tuple, which nothing can change meanwhile. */
static bool add_items(sign_t *sign, PyObject *sequence, bool (*add_item)(sign_t *, PyObject *))
{
    PyObject *tuple = sign->depth < MOST_DEPTH ? PySequence_Tuple(sequence) : NULL;
    if (!tuple)
        return false;
    const Py_ssize_t count = PyTuple_Size(tuple);
    bool is_added = add_integer(sign, count);
    sign->depth++;
    for (Py_ssize_t i = 0; is_added && i < count; i++)
        is_added = add_item(sign, PyTuple_GetItem(tuple, i));
    sign->depth--;
    Py_DECREF(tuple);
    return is_added;
}

static bool add_value(sign_t *sign, PyObject *value);

static bool add_dict(sign_t *sign, PyObject *dict)
{
    PyObject *items = PyDict_Items(dict);
    const bool is_added = items && add_items(sign, items, add_value);
    Py_XDECREF(items);
    return is_added;
}

/* An object of any other type might change while it stays equal to itself. */
static bool add_value(sign_t *sign, PyObject *value)
{
    if (value == Py_None || value == Py_False || value == Py_True)
        return add_integer(sign, (intptr_t)value);
    if (!add_type(sign, Py_TYPE(value)))
        return false;
    if (PyLong_Check(value)) {
        int overflows = 0;
        return add_integer(sign, PyLong_AsLongLongAndOverflow(value, &overflows)) && !overflows;
    }
    if (is_sequence(value))
        return add_items(sign, value, add_value);
    if (PyUnicode_CheckExact(value) || PyType_Check(value))
        return add_object(sign, value);
    if (PyFloat_Check(value))
        return add_real(sign, PyFloat_AsDouble(value));
    if (PyComplex_CheckExact(value))
        return add_real(sign, PyComplex_RealAsDouble(value)) &&
               add_real(sign, PyComplex_ImagAsDouble(value));
    if (PyDict_CheckExact(value))
        return add_dict(sign, value);
    return PyObject_TypeCheck(value, dtype_type) ? add_object(sign, value)
                                                 : add_contents(sign, value);
}

static bool add_attribute(sign_t *sign, PyObject *object, PyObject *name)
{
    PyObject *value = PyObject_GetAttr(object, name);
    const bool is_added =
        value && (name == names.dtype ? add_object(sign, value) : add_value(sign, value));
    Py_XDECREF(value);
    return is_added;
}

/* NumPy's attributes would be new tuples. */
static bool add_host_layout(sign_t *sign, PyObject *array)
{
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_STRIDED_RO) != 0)
        return false;
    const Py_ssize_t size = view.ndim * (Py_ssize_t)sizeof *view.shape;
    const bool is_added = add_integer(sign, view.ndim) && add_bytes(sign, view.shape, size) &&
                          add_bytes(sign, view.strides, size);
    PyBuffer_Release(&view);
    return is_added;
}

static bool add_layout(sign_t *sign, PyObject *array)
{
    const bool is_on_host = PyObject_TypeCheck(array, ndarray_type);
    if (!is_on_host && !PyObject_TypeCheck(array, sign->array_type))
        return false;
    return add_type(sign, Py_TYPE(array)) && add_attribute(sign, array, names.dtype) &&
           (is_on_host ? add_host_layout(sign, array)
                       : add_attribute(sign, array, names.shape) &&
                             add_attribute(sign, array, names.strides));
}

static bool add_array(sign_t *sign, PyObject *array)
{
    return add_layout(sign, array) && PyList_Append(sign->arrays, array) == 0;
}

static bool add_optional(sign_t *sign, PyObject *array)
{
    return !array || array == Py_None ? add_value(sign, Py_None) : add_array(sign, array);
}

/* The options name the device of a NumPy array. */
static bool add_first(sign_t *sign, PyObject *array)
{
    foldcl_context_params place = {0};
    return add_array(sign, array) &&
           (sign->array_type == ndarray_type ||
            (find_owners(array, &place) && add_integer(sign, (intptr_t)place.context) &&
             add_integer(sign, (intptr_t)place.device)));
}

static bool is_named(PyObject *name, PyObject *wanted)
{
    return name == wanted || PyUnicode_Compare(name, wanted) == 0;
}

/* The options are the dict of a function's own keywords, so nothing else can change them. */
static bool add_options(sign_t *sign, PyObject *options, PyObject *where)
{
    PyObject *name = NULL, *value = NULL, *inputs = NULL, *segments = NULL, *by = NULL;
    bool is_added = add_integer(sign, PyDict_Size(options));
    for (Py_ssize_t next = 0; is_added && PyDict_Next(options, &next, &name, &value);) {
        is_added = add_value(sign, name);
        if (is_named(name, names.inputs))
            inputs = value;
        else if (is_named(name, names.segments))
            segments = value;
        else if (is_named(name, names.by))
            by = value;
        else
            is_added = is_added && add_value(sign, value);
    }
    const bool has_mask = where != Py_True && !PyUnicode_Check(where);
    return is_added && (!inputs || (is_sequence(inputs) && add_items(sign, inputs, add_array))) &&
           (has_mask ? add_array(sign, where) : add_value(sign, where)) &&
           add_optional(sign, segments) && add_optional(sign, by);
}

static PyObject *make_key(const sign_t *sign)
{
    PyObject *bytes = PyBytes_FromStringAndSize(sign->bytes, sign->size);
    PyObject *key = bytes ? PyTuple_New(sign->object_count + 1) : NULL;
    for (int i = 0; key && i <= sign->object_count; i++)
        PyTuple_SetItem(key, i, Py_NewRef(i ? sign->objects[i - 1] : bytes));
    Py_XDECREF(bytes);
    return key;
}

PyObject *sign_call(PyObject *module, PyObject *const *given, Py_ssize_t count)
{
    (void)module;
    enum { ARRAYS, ARRAY_TYPE, WORK, OP, A, AXIS, OUT, WHERE, OPTIONS, SETTINGS, MORE, COUNT };
    if (count != COUNT || !PyType_Check(given[ARRAY_TYPE]) || !PyDict_Check(given[OPTIONS]))
        return PyErr_Format(PyExc_TypeError, "sign takes the arguments that _core.pyi lists");
    /* An initializer would clear all its bytes. */
    sign_t sign;
    sign.arrays = given[ARRAYS];
    sign.array_type = (PyTypeObject *)given[ARRAY_TYPE];
    sign.size = sign.depth = sign.object_count = 0;
    const bool is_signed =
        add_object(&sign, given[WORK]) && add_object(&sign, given[OP]) &&
        add_first(&sign, given[A]) && add_value(&sign, given[AXIS]) &&
        (given[OUT] == Py_None ? add_value(&sign, Py_None) : add_layout(&sign, given[OUT])) &&
        add_options(&sign, given[OPTIONS], given[WHERE]) && add_value(&sign, given[SETTINGS]) &&
        add_items(&sign, given[MORE], add_optional);
    PyObject *key = is_signed ? make_key(&sign) : NULL;
    while (sign.object_count > 0)
        Py_DECREF(sign.objects[--sign.object_count]);
    if (key || (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)))
        return key;
    /* What is wrong with an argument is for a new request to say. */
    PyErr_Clear();
    Py_RETURN_NONE;
}
