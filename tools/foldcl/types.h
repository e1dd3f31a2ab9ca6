/* The spellings of element types: foldcl's, NumPy's, and those of other libraries. Pure. */
#ifndef TYPES_H
#define TYPES_H

#include "cli.h"

/* How the items of a file are stored. */
typedef struct {
    foldcl_dtype dtype;
    bool untyped;  /* they are plain bytes, and `dtype` is a type of their size */
    bool time;     /* they are dates or durations, and `dtype` is i64 */
    bool is_final; /* the format has a name for every real, and this one means what it says */
    bool swapped;  /* their byte order is not this machine's */
} item_type_t;

bool is_little_endian(void);

/* Reads a type as numpy.dtype does, so "i8" has eight bytes. False if foldcl has no such type. */
bool read_numpy_type(const char *text, item_type_t *type);

/* Reads a name in any case, where "i8" has one byte. It is none if it is unknown, or in doubt. */
foldcl_dtype dtype_named(const char *name);

/* These report a wrong name. `what` is the option or the place in a file. */
int parse_dtypes(const char *what, const char *text, foldcl_dtype *dtypes, int most, int *count);

/* A name, or one of NumPy's codes after its byte order, as in ">u2". */
int parse_item_type(const char *what, const char *text, item_type_t *type);

#endif
