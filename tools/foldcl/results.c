#include "results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int64_t count_elements(const foldcl_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    return count;
}

size_t result_bytes(const result_t *result)
{
    return (size_t)count_elements(&result->tensor) * foldcl_dtype_size(result->tensor.dtype);
}

int result_allocate(result_t *result, const foldcl_tensor *like, uint64_t most_held)
{
    foldcl_tensor *tensor = &result->tensor;
    *tensor = (foldcl_tensor){.dtype = like->dtype, .rank = like->rank, .shape = result->shape};
    double bytes = (double)foldcl_dtype_size(like->dtype);
    for (int axis = 0; axis < like->rank; axis++)
        bytes *= (double)(result->shape[axis] = like->shape[axis]);
    if (bytes < (double)(SIZE_MAX / 2) && bytes > (double)most_held) {
        if (!mapping_open_temporary((size_t)bytes, &result->mapping))
            return FAILED("no memory or temporary file for a result of %.0f bytes: %s", bytes,
                          strerror(errno));
        tensor->data = result->mapping.base;
    } else if (bytes >= (double)(SIZE_MAX / 2) || !(tensor->data = malloc((size_t)bytes + 1))) {
        return FAILED("no memory for a result of %.0f bytes", bytes);
    }
    return EXIT_OK;
}

void record_close(record_t *record)
{
    for (int i = 0; i < record->count; i++) {
        result_t *result = &record->results[i];
        if (!result->mapping.base)
            free(result->tensor.data);
        mapping_close(&result->mapping);
        free(result->key);
    }
    free(record->results);
    free(record->name);
    *record = (record_t){0};
}
