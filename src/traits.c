#include "traits.h"

const char *fcl_class_name(int shape_class)
{
    static const char *const names[SHAPE_CLASSES] = {
        "packed_rows.wide",  "packed_rows.narrow",  "short_rows.wide",    "short_rows.narrow",
        "long_rows.wide",    "long_rows.narrow",    "short_columns.wide", "short_columns.narrow",
        "long_columns.wide", "long_columns.narrow", "topk.wide",          "topk.narrow",
    };
    return names[shape_class];
}

static fcl_aims built_in_aims(const fcl_traits *traits, fcl_shape_kind kind)
{
    /* A CPU runs a group on one core, so a group of 1 has no barriers to emulate.
     * POCL hands out groups by the hundred, so only many even out the cores'
     * finishing times. Splits of columns and of top-k are dearer to merge. */
    if (traits->cpu) {
        const int jobs = kind == SHAPE_TOPK ? 4 : kind == SHAPE_LONG_COLUMNS ? 32 : 1024;
        return (fcl_aims){.group_size = 1, .unroll = 8, .steps = 1, .occupancy = jobs};
    }

    /* Four groups of 256 work-items, each with four 16-byte loads in flight,
     * cover the latency of memory and fit in 64 registers an item. */
    fcl_aims aims = {.group_size = 256, .unroll = 4, .steps = 4, .occupancy = 4};
    /* Smaller groups finish closer together, and smaller slices want fewer steps. */
    if (kind == SHAPE_SHORT_ROWS || kind == SHAPE_LONG_ROWS)
        aims.group_size = 128;
    if (kind == SHAPE_PACKED_ROWS || kind == SHAPE_SHORT_ROWS || kind == SHAPE_SHORT_COLUMNS)
        aims.steps = 2;
    if (kind == SHAPE_TOPK) {
        /* Each split pays for its own selection: one wave is enough. */
        aims.unroll = 8;
        aims.steps = 2;
        aims.occupancy = 2;
    }
    aims.unroll = traits->small_blocks ? 1 : aims.unroll;
    return aims;
}

fcl_aims fcl_aims_for(const fcl_traits *traits, int shape_class)
{
    const fcl_aims base = built_in_aims(traits, (fcl_shape_kind)(shape_class / 2));
    const fcl_aims *tuned = &traits->tuned[shape_class];
    return (fcl_aims){
        .group_size = tuned->group_size ? tuned->group_size : base.group_size,
        .unroll = tuned->unroll ? tuned->unroll : base.unroll,
        .steps = tuned->steps ? tuned->steps : base.steps,
        .occupancy = tuned->occupancy ? tuned->occupancy : base.occupancy,
    };
}
