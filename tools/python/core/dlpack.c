/* Reads the capsule that an object's __dlpack__ gives. NumPy cannot, for bf16 and the 8-bit floats.
 * The layouts are those of DLPack's stable ABI, so that a build needs no header for them. */
#include "core.h"

typedef struct {
    char *data;
    int32_t device_type, device_number;
    int32_t rank;
    uint8_t kind, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
} tensor_t;

typedef struct {
    uint32_t major, minor;
    void *owner, *deleter;
    uint64_t flags;
    tensor_t tensor;
} versioned_t;

/* The capsule stays unused, so it goes on owning the tensor. */
PyObject *read_dlpack(PyObject *module, PyObject *capsule)
{
    (void)module;
    const versioned_t *versioned = PyCapsule_IsValid(capsule, "dltensor_versioned")
                                       ? PyCapsule_GetPointer(capsule, "dltensor_versioned")
                                       : NULL;
    if (versioned && versioned->major != 1)
        return PyErr_Format(PyExc_BufferError, "DLPack %u is not supported", versioned->major);
    const tensor_t *t = versioned ? &versioned->tensor : PyCapsule_GetPointer(capsule, "dltensor");
    if (!t)
        return NULL;
    return Py_BuildValue("K(iii)NN", (unsigned long long)(uintptr_t)t->data + t->byte_offset,
                         t->kind, t->bits, t->lanes, tuple_of(t->shape, t->rank),
                         t->strides ? tuple_of(t->strides, t->rank) : Py_NewRef(Py_None));
}
