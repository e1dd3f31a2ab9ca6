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
            [SHAPE_TOPK] = {256, 8, 4, 2},
        },
    /* One instruction loads this much, if it is aligned. */
    .load_bytes = 16,
    .aligns = true,
    /* Each 64-bit operation takes two to four instructions. */
    .short_offsets = true,
    /* A shorter run cannot fill a block. */
    .short_run = {8, 4},
    /* So short a row would leave most of a vector idle. A block of them is held in registers. Four
     * rows of bytes are too few to pay for finding them, unless their results are wide. */
    .packed = {8, 4, 1},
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
    /* Such a slice is finished by its plain formula, with no idle loads. */
    .across.whole_up_to = 4,
    /* Narrower loads need more in flight. */
    .unroll.narrow_loads = {2, 4},
    /* A row of a few tiles gains from having most of itself in flight. */
    .unroll.peeled_rows = {2, 2048, 32, 8},
    /* These are exact sums of f32 and of f64. Each block pays for updating the state, and few
     * work-items fit on a compute unit, so each needs more in flight. */
    .unroll.large_states = {{2, 88}, {2, 512}},
    .unroll.large_states_from = 4096,
    /* Most of its block would be empty. */
    .unroll.single_vector = true,
    /* As much is in flight as with the aims. Few work-items with much to do each spend less on
     * barriers and merging. */
    .stage.items = 128,
    .stage.loads = 8,
    /* A group takes longer to get going, which only counts for a small input. */
    .stage.from_boxes = 2,
    /* Memory is read in sectors of this size anyway. */
    .stage.gap_bytes = 32,
    /* Each block pays for updating the state, but must fit in registers beside the next box. */
    .stage.block.most = {16, 32},
    .stage.block.in_words = 64,
    .stage.block.light_state_bytes = 16,
    /* Smaller ones are rare, and not worth their programs. */
    .stage.block.least_in_words = 28,
    /* Each length needs a program. Narrow elements gain most, having least time to spare. */
    .stage.block.whole_vectors = 9,
    .stage.block.whole_narrow = 20,
    /* It needs programs of its own too. */
    .stage.half_group_gain = 0.05,
    /* An H200, which has less time for each byte than other GPUs. It can issue four instructions
     * in a cycle, but only two that work on integers. */
    .stage.bytes_per_cycle = 17,
    .stage.instructions_per_cycle = 3,
    .stage.least_cycles = 180,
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
    .packed = {8, 16},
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
    /* Idle components cost as much as the others. */
    .across.halves_idle = true,
    .across.spans_many_runs = true,
    /* Such a slice is finished by its plain formula. Short runs of two axes, as in pooling, would
     * each leave most of a block empty. */
    .across.whole_up_to = 4,
    .across.whole_of_two_axes = 12,
    /* Combining a vector's components costs about as much as transposing a row of this size. */
    .transposed.most_bytes = 512,
    .transposed.most_light_bytes = 255,
    .transposed.light_state_bytes = 8,
    /* Then most of a vector's components have work. */
    .transposed.from_columns = 5,
    .transposed.most_grouped = 7,
    .transposed.vector = {8, 16},
    /* Every component has a state. An exact sum's would be slow to build and to update. */
    .transposed.most_state_bytes = 80,
    /* A strip of bytes. */
    .transposed.unroll = 16,
    /* Each length needs a program, and a longer block would be added up too plainly. */
    .transposed.whole_up_to = 23,
    .transposed.packs_up_to = 4,
    .transposed.grouped_unroll = 8,
    /* Longer slices repay combining the components of a vector that spans their rows. */
    .transposed.grouped_below = 256,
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
