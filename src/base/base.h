/* What every module uses: errors and integer arithmetic. */
#ifndef FCL_BASE_H
#define FCL_BASE_H

#include <foldcl/foldcl.h>

#include <inttypes.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define FCL_PRINTF(at, first) __attribute__((format(gnu_printf, at, first)))
#elif defined(__GNUC__)
#define FCL_PRINTF(at, first) __attribute__((format(printf, at, first)))
#else
#define FCL_PRINTF(at, first)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void fcl_report(foldcl_error *error, foldcl_status status, const char *format, ...)
    FCL_PRINTF(3, 4);
void fcl_report_cl(foldcl_error *error, foldcl_status status, cl_int code, const char *call);

/* These fill in the error and evaluate to its status. */
#define FAIL(error, status, ...) (fcl_report(error, status, __VA_ARGS__), (foldcl_status)(status))
#define INVALID(error, ...) FAIL(error, FOLDCL_ERROR_INVALID, __VA_ARGS__)
#define UNSUPPORTED(error, ...) FAIL(error, FOLDCL_ERROR_UNSUPPORTED, __VA_ARGS__)
#define NO_MEMORY(error) FAIL(error, FOLDCL_ERROR_MEMORY, "out of host memory")

static inline foldcl_status fcl_check_cl(cl_int code, const char *call, foldcl_error *error)
{
    if (code == CL_SUCCESS)
        return FOLDCL_OK;
    const foldcl_status status =
        code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE
            ? FOLDCL_ERROR_MEMORY
            : FOLDCL_ERROR_OPENCL;
    fcl_report_cl(error, status, code, call);
    return status;
}

/* Returns early on failure. Only for code that has nothing to clean up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const foldcl_status tried = (call);                                                        \
        if (tried != FOLDCL_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

/* Refuses a struct that sets options this version does not know, in its reserved words or in what
 * foldcl_extend has made them point to. The further fields that it does know are copied over their
 * defaults in `known`. */
foldcl_status fcl_read_reserved(const uint64_t *words, size_t count, void *known, size_t known_size,
                                const char *what, foldcl_error *error);
#define READ_RESERVED(params, known, what, error)                                                  \
    fcl_read_reserved((params)->reserved, COUNT_OF((params)->reserved), known, sizeof *(known),    \
                      what, error)
#define CHECK_RESERVED(params, what, error)                                                        \
    fcl_read_reserved((params)->reserved, COUNT_OF((params)->reserved), NULL, 0, what, error)

/* The same for the few bytes that follow a small field, which must all be zero. */
foldcl_status fcl_check_reserved_bytes(const uint8_t *bytes, size_t count, const char *what,
                                       foldcl_error *error);
#define CHECK_RESERVED_BYTES(params, what, error)                                                  \
    fcl_check_reserved_bytes((params)->reserved_bytes, sizeof((params)->reserved_bytes), what,     \
                             error)

/* Not cryptographic. Pass one hash as the seed of the next to chain them. */
uint64_t fcl_hash(const void *data, size_t size, uint64_t seed);

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* `high` wins if the bounds cross. */
static inline int64_t clamp64(int64_t x, int64_t low, int64_t high)
{
    return min64(max64(x, low), high);
}

static inline int64_t ceil_div(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* Of numbers that are not negative; INT64_MAX if it would overflow. */
static inline int64_t saturating_mul(int64_t a, int64_t b)
{
    return b != 0 && a > INT64_MAX / b ? INT64_MAX : a * b;
}

/* 0 for anything below 2. */
static inline int floor_log2(int64_t x)
{
    int log = 0;
    for (; x > 1; x >>= 1)
        log++;
    return log;
}

static inline int64_t floor_pow2(int64_t x)
{
    return INT64_C(1) << floor_log2(x);
}

static inline int64_t ceil_pow2(int64_t x)
{
    return x <= 1 ? 1 : 2 * floor_pow2(x - 1);
}

/* For small numbers. */
static inline int64_t floor_sqrt(int64_t x)
{
    int64_t root = 0;
    while ((root + 1) * (root + 1) <= x)
        root++;
    return root;
}

static inline bool is_pow2(int64_t x)
{
    return x > 0 && (x & (x - 1)) == 0;
}

#endif
