#include "request/dtype.h"

#define FORMAT(name) "core/formats/" #name ".cl"

static const fcl_dtype dtypes[] = {
    [FOLDCL_BOOL] = {"bool", "uchar", "uint", 1, KIND_BOOL, FORMAT(bool)},
    [FOLDCL_I8] = {"i8", "char", "int", 1, KIND_SIGNED, FORMAT(plain)},
    [FOLDCL_I16] = {"i16", "short", "int", 2, KIND_SIGNED, FORMAT(plain)},
    [FOLDCL_I32] = {"i32", "int", "int", 4, KIND_SIGNED, FORMAT(plain)},
    [FOLDCL_I64] = {"i64", "long", "long", 8, KIND_SIGNED, FORMAT(plain)},
    [FOLDCL_U8] = {"u8", "uchar", "uint", 1, KIND_UNSIGNED, FORMAT(plain)},
    [FOLDCL_U16] = {"u16", "ushort", "uint", 2, KIND_UNSIGNED, FORMAT(plain)},
    [FOLDCL_U32] = {"u32", "uint", "uint", 4, KIND_UNSIGNED, FORMAT(plain)},
    [FOLDCL_U64] = {"u64", "ulong", "ulong", 8, KIND_UNSIGNED, FORMAT(plain)},
    [FOLDCL_F16] = {"f16", "ushort", "float", 2, KIND_REAL, FORMAT(half), 11, -14, 15},
    [FOLDCL_BF16] = {"bf16", "ushort", "float", 2, KIND_REAL, FORMAT(bfloat), 8, -126, 127},
    [FOLDCL_F32] = {"f32", "float", "float", 4, KIND_REAL, FORMAT(plain), 24, -126, 127},
    [FOLDCL_F64] = {"f64", "double", "double", 8, KIND_REAL, FORMAT(plain), 53, -1022, 1023},
    [FOLDCL_F8E4M3] = {"f8e4m3", "uchar", "float", 1, KIND_REAL, FORMAT(float8), 4, -6, 8},
    [FOLDCL_F8E5M2] = {"f8e5m2", "uchar", "float", 1, KIND_REAL, FORMAT(float8), 3, -14, 15},
    [FOLDCL_C64] = {"c64", "cfloat", "cfloat", 8, KIND_COMPLEX, FORMAT(complex)},
    [FOLDCL_C128] = {"c128", "cdouble", "cdouble", 16, KIND_COMPLEX, FORMAT(complex)},
};

const fcl_dtype *fcl_dtype_of(foldcl_dtype dtype)
{
    return &dtypes[dtype];
}

const char *foldcl_dtype_name(foldcl_dtype dtype)
{
    return (size_t)dtype < COUNT_OF(dtypes) ? dtypes[dtype].name : NULL;
}

size_t foldcl_dtype_size(foldcl_dtype dtype)
{
    return (size_t)dtype < COUNT_OF(dtypes) ? (size_t)dtypes[dtype].size : 0;
}
