#include "device/policy.h"

/* Aims are {group_size, unroll, steps, occupancy}. */

static const fcl_policy gpu = {
    /* Four groups of 256 work-items, each with four 16-byte loads in flight, cover the latency of
     * memory and fit in 64 registers an item. Smaller groups finish rows closer together, and
     * smaller slices want fewer steps. Each split of top-k pays for a selection, so one wave of
     * groups is enough. */
    .aims =
        {
            [SHAPE_PACKED_ROWS] = {256, 4, 2, 4},
            [SHAPE_SHORT_ROWS] = {128, 4, 2, 4},
            [SHAPE_LONG_ROWS] = {128, 4, 4, 4},
            [SHAPE_SHORT_COLUMNS] = {256, 4, 2, 4},
            [SHAPE_LONG_COLUMNS] = {256, 4, 4, 4},
            [SHAPE_TOPK] = {256, 8, 2, 2},
        },
    /* One instruction loads this much, if it is aligned. */
    .load_bytes = 16,
    .aligns = true,
    /* A shorter run cannot fill a block. */
    .short_run = {8, 4},
    /* So short a row would leave most of a vector idle. A block of them is held in registers. */
    .packed = {8, 4},
    /* Most of a shorter run would be its masked tail. */
    .along.ragged_below = 64,
    /* Peeling costs a run one more load, which only a long one can spare. */
    .along.peeled_from = 32,
    /* For a few columns: a word of narrow elements, or the smallest vector there is. */
    .across.least_vector = 2,
    /* Combining the components of each column is extra work, which a short run does not repay. */
    .across.spans_rows_from = 8,
    /* Every component has a state, and those are held in registers. */
    .across.most_state_bytes = {128, 64},
    /* Loads coalesce with one column for each work-item too, and its blocks can then be deep.
     * That beats shifting 2-byte elements into place, and spreads the cost of a large state. */
    .across.one_column_from = 16,
    .across.one_column_state_bytes = {16, 64},
    /* Narrower loads need more in flight. */
    .unroll.narrow_loads = {2, 4},
    /* A row of a few tiles gains from having most of itself in flight. */
    .unroll.peeled_rows = {2, 2048, 32, 8},
    /* Most of its block would be empty. */
    .unroll.single_vector = true,
    /* Four groups of 256, as in the aims. */
    .items_per_unit = 1024,
    /* At 1 GB/s a compute unit, that ends well before a display's watchdog would stop it. */
    .enqueue_bytes = INT64_C(256) << 20,
    /* Records are independent, so a work-item takes one. */
    .records = {64, 1},
};

static const fcl_policy cpu = {
    /* A group runs on one core, so a group of 1 has no barriers to emulate. POCL hands out groups
     * by the hundred, so only many even out the cores' finishing times. Splits of columns and of
     * top-k are dearer to merge. */
    .aims =
        {
            [SHAPE_PACKED_ROWS] = {1, 8, 1, 1024},
            [SHAPE_SHORT_ROWS] = {1, 8, 1, 1024},
            [SHAPE_LONG_ROWS] = {1, 8, 1, 1024},
            [SHAPE_SHORT_COLUMNS] = {1, 8, 1, 1024},
            [SHAPE_LONG_COLUMNS] = {1, 8, 1, 32},
            [SHAPE_TOPK] = {1, 8, 1, 4},
        },
    /* A line of the cache, which is loaded from any address at full speed. */
    .load_bytes = 64,
    /* A shorter run cannot fill a block. */
    .short_run = {8, 4},
    /* So short a row would leave most of a vector idle. */
    .packed = {8, 8},
    /* Vectors are the only parallelism within a core, so they pay even when gathered. */
    .along.gathers = true,
    .across.gathered_from = 8,
    .across.gathered_below = 4,
    /* A short run would leave most of a wide vector masked. */
    .along.scalar_below = 4,
    .along.halved_below = 2,
    .along.halved_below_mean = 64,
    /* For a few columns: the smallest that fills a vector register with f32. */
    .across.least_vector = 4,
    /* Combining the components of each column is extra work, which a short run does not repay. */
    .across.spans_rows_from = 8,
    /* A vector's components are combined after every block. Deeper blocks spread that cost, but
       take longer to build. */
    .unroll.long_runs = {2, 1024, INT64_C(32) << 20},
    /* A short slice would leave most of a block empty. */
    .unroll.halved_up_to = 5,
    /* The aims' group of 1 could hold no team. */
    .forced_group = 32,
    /* The work-group kernel has barriers, which a CPU must emulate. */
    .always_lean = true,
    /* Waking another core costs about as much as reading this. */
    .job_bytes = 128 << 10,
    /* One record is far too little for a job. */
    .records = {1, 1024},
};

const fcl_policy *fcl_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}

fcl_aims fcl_aims_for(const fcl_traits *traits, int shape_class)
{
    fcl_aims base = fcl_policy_of(traits)->aims[shape_class / 2];
    base.unroll = traits->quirks.small_blocks ? 1 : base.unroll;
    const fcl_aims *tuned = &traits->tuned[shape_class];
    return (fcl_aims){
        .group_size = tuned->group_size ? tuned->group_size : base.group_size,
        .unroll = tuned->unroll ? tuned->unroll : base.unroll,
        .steps = tuned->steps ? tuned->steps : base.steps,
        .occupancy = tuned->occupancy ? tuned->occupancy : base.occupancy,
    };
}
