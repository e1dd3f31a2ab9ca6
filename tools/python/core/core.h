/* foldcl._core: the library's calls, as Python objects. It uses only Python's stable ABI. */
#ifndef CORE_H
#define CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <foldcl/foldcl.h>
#include <string.h>

typedef struct {
    PyObject base;
    foldcl_context *context;
    bool fp64;
    bool is_inherited; /* through a fork, so that it must not be destroyed */
} context_t;

/* Strings that every call needs, which are interned when the module is loaded. */
typedef struct {
    PyObject *dtype, *shape, *strides;                       /* of any array */
    PyObject *base_data, *offset, *events, *queue, *int_ptr; /* of pyopencl's objects */
    PyObject *inputs, *segments, *by;                        /* the options that hold arrays */
} names_t;

extern names_t names;
extern PyType_Spec context_spec, call_spec, exported_spec;
extern PyObject *context_type;

/* Raises the exception that stands for the error, and gives NULL. */
PyObject *raise_error(const foldcl_error *error);

/* The last step of a type's dealloc. */
void free_object(PyObject *object);

/* False raises an exception. */
bool check_rank(Py_ssize_t rank);

PyObject *tuple_of(const int64_t *numbers, int count);

/* For an offset or a stride. False raises an exception. */
bool count_in_elements(int64_t bytes, foldcl_dtype dtype, int64_t *elements);

/* That of a pyopencl array, which keeps it alive. False raises an exception. */
bool read_queue(PyObject *array, cl_command_queue *queue);

/* Sets the context and the device to those of that queue. False raises an exception. */
bool find_owners(PyObject *array, foldcl_context_params *params);

/* The addresses of those two. */
PyObject *owners_of_queue(PyObject *module, PyObject *array);

/* Call it once, before `sign_call`. */
bool prepare_signs(void);

/* Gives the sign of a call's arguments, or None if they have none. To its first argument, a list,
 * it adds the arrays that the call reads, in the order of their slots. */
PyObject *sign_call(PyObject *module, PyObject *const *given, Py_ssize_t count);

#endif
