#include "device/tuning_file.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const foldcl_device_info info = {.name = "Some GPU", .driver = "1.0"};
    static const fcl_aims none[SHAPE_CLASSES];
    fcl_aims tuned[SHAPE_CLASSES] = {{0}};
    char *text = as_text(data, size);
    int line = 0;
    if (fcl_tuning_parse(text, &info, tuned, &line))
        REQUIRE(line >= 1 && memcmp(tuned, none, sizeof none) == 0);
    for (const fcl_aims *a = tuned; a < tuned + SHAPE_CLASSES; a++)
        REQUIRE((a->group_size == 0 || is_pow2(a->group_size)) && a->group_size <= 1024 &&
                a->unroll >= 0 && a->unroll <= 16 && a->steps >= 0 && a->occupancy >= 0);
    free(text);
    return 0;
}
