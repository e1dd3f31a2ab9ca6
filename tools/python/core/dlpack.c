/* Exported: owns the capsule that an object's __dlpack__ gives, and shows its tensor as a buffer.
 * NumPy cannot read such a capsule of bf16 or of the 8-bit floats. The layouts are those of
 * DLPack's stable ABI, so that a build needs no header for them. */
#include "core.h"

#include <structmember.h>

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

typedef struct {
    PyObject base;
    PyObject *capsule;       /* it stays unused, so it goes on owning the tensor */
    foldcl_dtype stands_for; /* if the format is only that of integers of its size */
    Py_buffer view;
    Py_ssize_t shape[FOLDCL_MAX_RANK], strides[FOLDCL_MAX_RANK];
} exported_t;

/* DLPack's numbers. */
enum { CPU = 1, CUDA_HOST = 3, ROCM_HOST = 11 };
enum { INT = 0, UINT = 1, FLOAT = 2, BFLOAT = 4, COMPLEX = 5, BOOL = 6, E4M3 = 10, E5M2 = 12 };

static const struct {
    uint8_t kind, bits;
    char *format;
    foldcl_dtype stands_for;
} types[] = {
    {FLOAT, 32, "f"},
    {FLOAT, 64, "d"},
    {FLOAT, 16, "e"},
    {BOOL, 8, "?"},
    {INT, 8, "b"},
    {INT, 16, "h"},
    {INT, 32, "i"},
    {INT, 64, "q"},
    {UINT, 8, "B"},
    {UINT, 16, "H"},
    {UINT, 32, "I"},
    {UINT, 64, "Q"},
    {COMPLEX, 64, "Zf"},
    {COMPLEX, 128, "Zd"},
    {BFLOAT, 16, "H", FOLDCL_BF16},
    {E4M3, 8, "B", FOLDCL_F8E4M3},
    {E5M2, 8, "B", FOLDCL_F8E5M2},
};

/* NULL raises an exception. */
static const tensor_t *open_capsule(PyObject *capsule)
{
    const versioned_t *versioned = PyCapsule_IsValid(capsule, "dltensor_versioned")
                                       ? PyCapsule_GetPointer(capsule, "dltensor_versioned")
                                       : NULL;
    if (versioned && versioned->major != 1) {
        PyErr_Format(PyExc_BufferError, "DLPack %u is not supported", versioned->major);
        return NULL;
    }
    const tensor_t *t = versioned ? &versioned->tensor : PyCapsule_GetPointer(capsule, "dltensor");
    if (t && t->device_type != CPU && t->device_type != CUDA_HOST && t->device_type != ROCM_HOST) {
        PyErr_SetString(PyExc_BufferError,
                        "the tensor is not in host memory: copy it there, as with .cpu()");
        return NULL;
    }
    return t;
}

static bool read_type(const tensor_t *t, exported_t *self)
{
    for (size_t i = 0; t->lanes == 1 && i < sizeof types / sizeof *types; i++)
        if (types[i].kind == t->kind && types[i].bits == t->bits) {
            self->view.format = types[i].format;
            self->view.itemsize = t->bits / 8;
            self->stands_for = types[i].stands_for;
            return true;
        }
    PyErr_Format(PyExc_TypeError, "foldcl cannot take DLPack's type %d of %d x %d bits", t->kind,
                 t->lanes, t->bits);
    return false;
}

static void read_layout(const tensor_t *t, exported_t *self)
{
    Py_buffer *view = &self->view;
    view->len = view->itemsize;
    for (int axis = t->rank - 1; axis >= 0; axis--) {
        self->shape[axis] = t->shape[axis];
        self->strides[axis] = t->strides ? t->strides[axis] * view->itemsize : view->len;
        view->len *= t->shape[axis];
    }
    /* An empty tensor may have no address. */
    view->buf = t->data ? t->data + t->byte_offset : (char *)self;
    view->ndim = t->rank;
    view->shape = self->shape;
    view->strides = self->strides;
    view->readonly = true;
}

static PyObject *make_exported(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *capsule = PyTuple_GetItem(arguments, 0);
    const tensor_t *t = capsule ? open_capsule(capsule) : NULL;
    exported_t *self = t && check_rank(t->rank) ? (exported_t *)PyType_GenericAlloc(type, 0) : NULL;
    if (!self)
        return NULL;
    self->capsule = Py_NewRef(capsule);
    if (!read_type(t, self)) {
        Py_DECREF(self);
        return NULL;
    }
    read_layout(t, self);
    return &self->base;
}

/* A capsule's destructor may run Python code, which must not find an exception set. */
static void free_exported(PyObject *self)
{
    PyObject *type = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    Py_DECREF(((exported_t *)self)->capsule);
    PyErr_Restore(type, error, traceback);
    free_object(self);
}

static int get_buffer(PyObject *self, Py_buffer *view, int flags)
{
    view->obj = NULL;
    if ((flags | PyBUF_FULL_RO) != PyBUF_FULL_RO || (flags & PyBUF_STRIDES) != PyBUF_STRIDES) {
        PyErr_SetString(PyExc_BufferError, "the tensor is read-only, and has strides");
        return -1;
    }
    *view = ((exported_t *)self)->view;
    view->obj = Py_NewRef(self);
    return 0;
}

static PyMemberDef members[] = {{"stands_for", T_INT, offsetof(exported_t, stands_for), READONLY},
                                {NULL}};

static PyType_Slot slots[] = {{Py_tp_new, make_exported},
                              {Py_tp_dealloc, free_exported},
                              {Py_bf_getbuffer, get_buffer},
                              {Py_tp_members, members},
                              {0}};

PyType_Spec exported_spec = {"foldcl._core.Exported", sizeof(exported_t), 0, Py_TPFLAGS_DEFAULT,
                             slots};
