#include "device/traits.h"

const char *fcl_class_name(int shape_class)
{
    static const char *const names[SHAPE_CLASSES] = {
        "packed_rows.wide",  "packed_rows.narrow",  "short_rows.wide",    "short_rows.narrow",
        "long_rows.wide",    "long_rows.narrow",    "short_columns.wide", "short_columns.narrow",
        "long_columns.wide", "long_columns.narrow", "topk.wide",          "topk.narrow",
    };
    return names[shape_class];
}
