#include "formats/npy.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    array_header header = {.rank = 0};
    const size_t length = npy_header_size(data, size, &header);
    REQUIRE(length ? length >= NPY_PREFIX && length <= NPY_PREFIX + NPY_MAX_HEADER
                   : header.fault[0] != 0);
    if (!length || length > size)
        return 0;
    if (!npy_parse_header(data, length, &header)) {
        REQUIRE(header.fault[0]);
        return 0;
    }
    REQUIRE(foldcl_dtype_size(header.type.dtype) && header.rank >= 0 &&
            header.rank <= FOLDCL_MAX_RANK);
    int64_t count = 1;
    for (int axis = 0; axis < header.rank; axis++)
        REQUIRE(header.shape[axis] >= 0 &&
                !__builtin_mul_overflow(count, header.shape[axis], &count));
    REQUIRE(count == header.count && count <= INT64_C(1) << 56);
    return 0;
}
