#include "sift.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t offset_of(const slice_t *slice, int64_t index)
{
    int64_t at = slice->offset;
    for (int axis = slice->rank - 1; axis > 0; index /= slice->shape[axis--])
        at += index % slice->shape[axis] * slice->strides[axis];
    return at + index * slice->strides[0];
}

static bool is_complex_nan(const slice_t *slice, int64_t at)
{
    const foldcl_dtype part = part_of(slice->dtype);
    return is_complex(slice->dtype) && (isnan(number_get(slice->data, part, 2 * at)) ||
                                        isnan(number_get(slice->data, part, 2 * at + 1)));
}

bool sift(const slice_t *slice, const members_t *members, const slice_t *mask,
          const foldcl_output *output, sifted_t *sifted)
{
    const int64_t length = members ? members->count : slice->length;
    const size_t size = foldcl_dtype_size(slice->dtype), most = (size_t)length;
    if (!(sifted->indices = malloc(most * (sizeof(int64_t) + sizeof(double) + size) + 1)))
        return false;
    sifted->room = (double *)(sifted->indices + most);
    char *elements = (char *)(sifted->room + most);
    int64_t count = 0;
    for (int64_t i = 0; i < length; i++) {
        const int64_t place = output->last_index ? length - 1 - i : i;
        const int64_t index = members ? members->indices[place] : place,
                      at = offset_of(slice, index);
        if ((mask && !((const uint8_t *)mask->data)[offset_of(mask, index)]) ||
            (output->skip_nan && is_complex_nan(slice, at)))
            continue;
        memcpy(elements + (size_t)count * size, (const char *)slice->data + at * (int64_t)size,
               size);
        sifted->indices[count++] = index;
    }
    sifted->slice = (slice_t){elements, slice->dtype, 1, {count}, {1}, 0, count};
    return true;
}
