/* The ways in which some drivers need to be humoured. */
#ifndef FCL_QUIRKS_H
#define FCL_QUIRKS_H

#include "base/base.h"

typedef struct {
    bool acts_as_gpu;            /* it is a CPU, but runs work-items side by side in vectors */
    bool cheap_calls;            /* functions that are not inlined build faster, and run as fast */
    bool caches_programs;        /* on disk, so that a second cache does not pay */
    bool unoptimised;            /* its compiler must neither optimise nor inline */
    bool breaks_branches;        /* it can fail on branches around or after a barrier */
    bool breaks_assembly;        /* any inline assembly, even an empty one, crashes its compiler */
    bool breaks_padding;         /* it miscompiles structs that have some */
    bool breaks_signs;           /* it takes no int that is widened to a long to be negative */
    bool spills_padding;         /* it keeps structs that have some in memory, not in registers */
    bool breaks_networks;        /* a sorting network crashes its compiler */
    bool slow_on_transposes;     /* kernels that transpose vectors take it minutes to compile */
    bool small_blocks;           /* large ones take it minutes to compile */
    bool frees_failed_events;    /* it aborts when a command fails whose event nobody holds */
    bool breaks_state_loads;     /* its compiler hangs on a nested struct that is loaded whole */
    bool drops_copied_stores;    /* to a struct that is copied whole, and then filled again */
    bool few_registers;          /* a work-item has at most 128, so large blocks would spill */
    bool counts_execution_units; /* as compute units, though several share one local memory */
    bool understates_groups;     /* a kernel runs at the size it requires, whatever it reports */
    int most_turns;              /* of all a work-item's loops together, or 0 for any number */
    uint32_t usual_buffer_bytes; /* a larger buffer needs Intel's build option; or 0 */
} fcl_quirks;

/* The names must be filled in. */
fcl_quirks fcl_quirks_of(const foldcl_device_info *info, bool cpu);

#endif
