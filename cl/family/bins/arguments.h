/* The argument of the kernels that reduce into bins, compiled by both the host and the device. */
/* Needs: TARGETS. */
#ifndef FOLDCL_BINS_ARGUMENTS_H
#define FOLDCL_BINS_ARGUMENTS_H

/* The ways to find a value's bin. See binning.cl. */
#define BINNING_LABELS 0
#define BINNING_OFFSET 1
#define BINNING_SHIFT 2
#define BINNING_GUESS 3
#define BINNING_SEARCH 4

typedef struct {
    uint64_t lowest, highest; /* the bits of the values that a histogram takes in */
    uint64_t scale;           /* the bits of a guess's factor: a double for f64, or else a float */
    float start, margin;      /* of a guess */
    uint32_t last;            /* the highest bin that a value can reach */
    uint32_t shift;           /* of an offset from `lowest`; a search has 1 << shift least values */
} binning_t;

/* A search has this after the bins' least values, of which the last is repeated to make a power of
 * two. Then comes the first bin of each zone, from which no search passes those. A value's place is
 * 1 plus its distance beyond the second bin's start, times `scale`. */
typedef struct {
    float scale;
    uint32_t shift, last_zone; /* a place's bits beyond those of 1, shifted, are its zone */
    uint32_t step_log2;        /* of the search's first step */
} guide_t;

/* A cell is one bin of one slice. Its number is slice * slice_step + bin * bin_step. */
typedef struct {
    binning_t binning;
    int64_t first_job, jobs; /* the tiles that are sorted in this turn */
    int64_t area_at[4];      /* bytes into scratch */
    int64_t q_stride;
    uint32_t count, cells, slice_step, bin_step;
    uint32_t step;                          /* which each kernel explains */
    uint32_t board;                         /* places for each word of the counters in scratch */
    uint32_t entries, copies_log2, windows; /* and those in local memory */
    uint32_t near_bytes, bin_bytes;         /* from one word, and one bin, of those to the next */
    uint32_t spare_bins;                    /* after those, a power of two */
    uint32_t digit_bits, sorted_list;
    uint32_t q_at, q_count;
    int64_t bin_stride[TARGETS];
} bins_t;

/* States in scratch are merged so many at a time. */
#define FAN 16

/* A CPU takes several neighbouring slices through so many tiles in all, while those are in its
 * cache. */
#define PANEL_TILES 1024

/* A group sorts so many entries by one digit. */
#define STRETCH 1024

#endif
