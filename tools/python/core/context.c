/* Context: a foldcl_context, on a device that is selected or on that of a pyopencl array. */
#include "core.h"

#include <structmember.h>

bool find_owners(PyObject *array, foldcl_context_params *params)
{
    cl_command_queue queue = NULL;
    if (!read_queue(array, &queue))
        return false;
    const bool found = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                             &params->context, NULL) == CL_SUCCESS &&
                       clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                             &params->device, NULL) == CL_SUCCESS;
    if (!found)
        PyErr_SetString(PyExc_ValueError, "the array's queue is not valid");
    return found;
}

PyObject *owners_of_queue(PyObject *module, PyObject *array)
{
    (void)module;
    foldcl_context_params params = {0};
    if (!find_owners(array, &params))
        return NULL;
    return tuple_of((int64_t[]){(intptr_t)params.context, (intptr_t)params.device}, 2);
}

static PyObject *make_context(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    foldcl_context_params params = {0};
    PyObject *array = NULL;
    if (!PyArg_ParseTuple(arguments, "z|O", &params.device_selector, &array) ||
        (array && !find_owners(array, &params)))
        return NULL;
    context_t *self = (context_t *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    foldcl_error error;
    foldcl_device_info info;
    PyThreadState *thread = PyEval_SaveThread();
    const bool failed = foldcl_context_create(&params, &self->context, &error) ||
                        foldcl_device_describe(foldcl_context_device(self->context), &info, &error);
    PyEval_RestoreThread(thread);
    if (failed) {
        Py_DECREF(self);
        return raise_error(&error);
    }
    self->fp64 = info.fp64;
    return &self->base;
}

/* A driver may wait for a queue's work when it is released. */
static void free_context(PyObject *self)
{
    PyThreadState *thread = PyEval_SaveThread();
    if (!((context_t *)self)->is_inherited)
        foldcl_context_destroy(((context_t *)self)->context);
    PyEval_RestoreThread(thread);
    free_object(self);
}

static PyMemberDef members[] = {{"fp64", T_BOOL, offsetof(context_t, fp64), READONLY},
                                {"is_inherited", T_BOOL, offsetof(context_t, is_inherited)},
                                {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_new, make_context}, {Py_tp_dealloc, free_context}, {Py_tp_members, members}, {0}};

PyType_Spec context_spec = {"foldcl._core.Context", sizeof(context_t), 0, Py_TPFLAGS_DEFAULT,
                            slots};
