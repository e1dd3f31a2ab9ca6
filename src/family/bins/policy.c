#include "family/bins/policy.h"

static const fcl_bins_policy gpu = {
    /* The most that every GPU takes. Four such groups fill a compute unit's local memory. */
    .items = 256,
    .job_items = 128,
    .job_rounds = 1,
    /* Lanes that read columns want a whole line of memory between them, and at least a sector. */
    .most_across = 32,
    .least_across = 8,
    /* With fewer, finding the slice would be most of a lane's work. */
    .lane_blocks = 2,
    /* Log2 of the words of a guide that stays in the nearest cache. */
    .guide_bits = 12,
    /* Elements in a block. Each has its own copy of every counter's code. */
    .counters.count_block = 16,
    .counters.block = 8,
    /* Each window reads the input again. Atomics on global memory take about ten times as long as
     * one read, but the labels of images come in runs, which a cache does better on. */
    .counters.most_windows = 8,
    .counters.most_image_windows = 2,
    /* Even so few columns in a group are 2 to 5 times as fast as a cache of scattered labels. */
    .counters.narrowest = 2,
    /* One for each bank. */
    .counters.most_copies = 32,
    /* A group clears each word of its local memory, and reads it at the end. */
    .counters.elements_per_word = 4,
    .counters.least_elements = 4096,
    /* Whole waves of groups, whether a compute unit holds 2, 3, 4 or 6. */
    .counters.groups_per_unit = 12,
    /* Objects have longer runs in a lane that reads twice what one load does. But values and labels
     * that are read so come at only about 60% of the limit. */
    .counters.run_bytes = 32,
    /* With more counters, the code for cells that a cache turns away slows all the others. */
    .counters.far_at_once_up_to = 3,
    /* A fuller cache would turn away too many cells. Handing one on takes as long as reading 10,000
       elements. */
    .counters.cached_entries = 1024,
    .counters.cached_percent = 50,
    .counters.least_cached = 16384,
    .counters.most_cached = 262144,
    /* Elements for each bin. A slice with fewer would spend its time on the board. */
    .counters.short_below = 4,
    /* It has 32 KiB of counts to clear and add up. */
    .bytes.from_bytes = 64 << 10,
    .bytes.groups_per_unit = 12,
    .tables.unroll = 8,
    .tables.rolled_from_bytes = 64,
    /* Smaller groups would leave a compute unit with too few loads in flight. */
    .tables.least_local_items = 64,
    .tables.items_per_unit = 512,
    /* A work-item gets through so many elements sooner than the launches of a sort would start. */
    .tables.short_up_to = 128,
    .tables.panel = 1,
    /* The counts of a larger digit would take more memory than a stretch's cells. */
    .sorting.digit_bits = 8,
    /* Each turn takes a dozen launches. */
    .sorting.most_elements = 1 << 24,
    .ranks.digit_bits = 8,
    .ranks.cached_entries = 4096,
    .ranks.cached_elements = 131072,
};

static const fcl_bins_policy cpu = {
    /* A group of 1 has no barriers to emulate, and shares its table with nobody. */
    .items = 1,
    .job_items = 1,
    .job_rounds = 4096,
    .most_across = 1,
    .least_across = 1,
    .lane_blocks = 2,
    /* A miss costs a core less than more steps of a search. */
    .guide_bits = 18,
    /* Longer blocks would seldom lie within one object. */
    .tables.unroll = 8,
    .tables.rolled_from_bytes = 32,
    /* A few jobs for each core even out their speeds. */
    .tables.items_per_unit = 4,
    /* A core reads along the rows of a few lines of columns. */
    .tables.panel = 64,
    /* Half of the nearest cache. */
    .copies.most_bytes = 16 << 10,
    /* Each copy is cleared, and merged at the end. */
    .copies.elements_each = 16,
    /* Starting and ending take as long as a hundred elements. */
    .waiting.from_elements = 2048,
    /* One word is ready again in a few cycles, so it gains only from being prefetched. */
    .waiting.from_state_bytes = 8,
    /* Such a table leaves a core's own cache. */
    .waiting.far_from_bytes = 512 << 10,
    .ranks.digit_bits = 8,
    .ranks.cached_entries = 4096,
    .ranks.cached_elements = 131072,
};

const fcl_bins_policy *fcl_bins_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
