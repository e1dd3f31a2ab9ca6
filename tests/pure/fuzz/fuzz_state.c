#include "family/fold/fold.h"
#include "fuzz.h"
#include "state/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const fcl_request whole = {.family = &fcl_fold,
                                      .shape = {5},
                                      .length = 5,
                                      .outputs = 1,
                                      .per_slice = 1,
                                      .slots[0].element = FOLDCL_F32,
                                      .reduced = 1,
                                      .rank = 1,
                                      .slot_count = 1};
    static const fcl_traits traits;
    fcl_signature signature;
    fcl_sign(&whole, &traits, fcl_format_of(data, size), &signature);
    int64_t length = -1;
    if (fcl_unseal(&signature, data, size, &length, NULL) == FOLDCL_OK)
        REQUIRE(size == signature.size && length >= 0 && length <= whole.length);
    if (size < 40 || size % 8 != 0)
        return 0;

    /* Sealed again, with its own signature's words, it gets past the checksum. */
    unsigned char *bytes = (unsigned char *)as_text(data, size);
    const fcl_signature bare = {signature.format, .size = size};
    fcl_seal(&bare, (int8_t)data[24], bytes);
    if (fcl_unseal(&signature, bytes, size, &length, NULL) == FOLDCL_OK)
        REQUIRE(size == signature.size && length == data[24] && length <= whole.length &&
                memcmp(bytes + 32, signature.word, 8 * (size_t)signature.count) == 0);
    free(bytes);
    return 0;
}
