/* Views a DLPack tensor as a foldcl tensor, with no copy. Needs <dlpack/dlpack.h>. */
#ifndef FOLDCL_DLPACK_H
#define FOLDCL_DLPACK_H

#include <dlpack/dlpack.h>
#include <foldcl/foldcl.h>

#include <stdio.h>
#include <string.h>

/* FOLDCL_DTYPE_NONE if foldcl has no such type. */
static inline foldcl_dtype foldcl_dtype_from_dlpack(DLDataType type)
{
    /* Older versions of DLPack have no names for these codes: 5 is kDLComplex, 6 kDLBool,
     * 10 kDLFloat8_e4m3fn and 12 kDLFloat8_e5m2. */
    static const struct {
        int code, bits;
        foldcl_dtype dtype;
    } types[] = {
        {6, 8, FOLDCL_BOOL},        {kDLInt, 8, FOLDCL_I8},       {kDLInt, 16, FOLDCL_I16},
        {kDLInt, 32, FOLDCL_I32},   {kDLInt, 64, FOLDCL_I64},     {kDLUInt, 8, FOLDCL_U8},
        {kDLUInt, 16, FOLDCL_U16},  {kDLUInt, 32, FOLDCL_U32},    {kDLUInt, 64, FOLDCL_U64},
        {kDLFloat, 16, FOLDCL_F16}, {kDLBfloat, 16, FOLDCL_BF16}, {kDLFloat, 32, FOLDCL_F32},
        {kDLFloat, 64, FOLDCL_F64}, {5, 64, FOLDCL_C64},          {5, 128, FOLDCL_C128},
        {10, 8, FOLDCL_F8E4M3},     {12, 8, FOLDCL_F8E5M2},
    };
    for (size_t i = 0; type.lanes == 1 && i < sizeof types / sizeof types[0]; i++)
        if (types[i].code == type.code && types[i].bits == type.bits)
            return types[i].dtype;
    return FOLDCL_DTYPE_NONE;
}

/* A kDLOpenCL tensor gets `buffer`, for foldcl_reduce, and a kDLCPU one `data`,
 * for foldcl_reduce_host. The view borrows the source's memory, shape and
 * strides. Any thread may call it. */
static inline foldcl_status foldcl_tensor_from_dlpack(const DLTensor *source, foldcl_tensor *tensor,
                                                      foldcl_error *error)
{
    foldcl_error unused;
    error = error ? error : &unused;
    const foldcl_dtype dtype = source ? foldcl_dtype_from_dlpack(source->dtype) : FOLDCL_DTYPE_NONE;
    const uint64_t size = foldcl_dtype_size(dtype);
    if (!source || !tensor) {
        snprintf(error->message, sizeof error->message, "a tensor is NULL");
    } else if (source->device.device_type != kDLCPU && source->device.device_type != kDLOpenCL) {
        snprintf(error->message, sizeof error->message,
                 "DLPack device type %d is neither kDLCPU nor kDLOpenCL",
                 (int)source->device.device_type);
    } else if (size == 0) {
        snprintf(error->message, sizeof error->message,
                 "DLPack type code %d with %d bits and %d lanes is not supported",
                 source->dtype.code, source->dtype.bits, source->dtype.lanes);
    } else if (source->byte_offset % size != 0) {
        snprintf(error->message, sizeof error->message,
                 "byte_offset is not a multiple of the element's %d bytes", (int)size);
    } else {
        memset(tensor, 0, sizeof *tensor);
        if (source->device.device_type == kDLOpenCL)
            tensor->buffer = (cl_mem)source->data;
        else
            tensor->data = source->data;
        tensor->dtype = dtype;
        tensor->rank = source->ndim;
        tensor->shape = source->shape;
        tensor->strides = source->strides;
        tensor->offset = (int64_t)(source->byte_offset / size);
        return FOLDCL_OK;
    }
    error->cl_status = CL_SUCCESS;
    return error->status = FOLDCL_ERROR_INVALID;
}

#endif
