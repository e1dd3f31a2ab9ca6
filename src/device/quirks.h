/* The ways in which some drivers need to be humoured. */
#ifndef FCL_QUIRKS_H
#define FCL_QUIRKS_H

#include "base/base.h"

typedef struct {
    bool acts_as_gpu;          /* it is a CPU, but runs work-items side by side in vectors */
    bool cheap_calls;          /* functions that are not inlined build faster, and run as fast */
    bool caches_programs;      /* on disk, so that a second cache does not pay */
    bool unoptimised;          /* its compiler must neither optimise nor inline */
    bool breaks_padding;       /* it miscompiles structs that have some */
    bool breaks_signs;         /* it takes no int that is widened to a long to be negative */
    bool spills_padding;       /* it keeps structs that have some in memory, not in registers */
    bool breaks_networks;      /* a sorting network crashes its compiler */
    bool slow_on_transposes;   /* kernels that transpose vectors take it minutes to compile */
    bool breaks_segment_teams; /* so do teams that take segments of several inputs */
    bool small_blocks;         /* large ones take it minutes to compile */
    bool frees_failed_events;  /* it aborts when a command fails whose event nobody holds */
    int most_turns;            /* of all a work-item's loops together, or 0 for any number */
} fcl_quirks;

/* The names must be filled in. */
fcl_quirks fcl_quirks_of(const foldcl_device_info *info, bool cpu);

#endif
