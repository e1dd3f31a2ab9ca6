/* The arguments and memory of the kernels that find a rank among ordinals, compiled by both the
 * host and the device. */
/* Needs: no defines. */
#ifndef FOLDCL_SELECT_ARGUMENTS_H
#define FOLDCL_SELECT_ARGUMENTS_H

typedef struct {
    int64_t depth;           /* results of a slice: k, or how many q */
    int64_t depth_stride[2]; /* between those, in each target */
    int64_t segment_stride[2];
    int64_t segments, offsets_at, offsets_stride;
    /* A launch takes the segments of these lengths. Unless `shortest` is 0, job j looks only at the
     * segment that holds element j * shortest. */
    int64_t longest;
    uint32_t shortest;
    /* Of a list of entries, a copy of a slice, some candidates, or bins. */
    uint32_t capacity;
    uint16_t q_at; /* in words of the table */
    uint16_t digit_bits;
    uint16_t rows_first;  /* neighbouring jobs have the same segment of neighbouring rows */
    uint16_t pass, slots; /* of counting, from 0; and the windows that a team counts at once */
    uint16_t regions;     /* of candidates, for each q; a power of two */
    uint16_t sample_log2;
    uint16_t copies_log2; /* of each bin, in a pass that has one window */
} select_t;

/* A tally has a count for each value of a digit, which has 4 to 12 bits. Then come the sums of each
 * 16 of those, and the sums of each 16 sums. Until those are made, some spare bins take their
 * place. */
#define SPARE_BINS 16
#define TALLY_COUNTS(bits) ((1 << (bits)) + ((bits) <= 8 ? 0 : (1 << (bits)) / 16) + SPARE_BINS)

/* Local memory starts with the words that a group shares. Then each team has its notes, and after
 * them an area for its tally, or later for its list. */
#define GROUP_NOTES_BYTES 16
#define TEAM_NOTES_BYTES 64

/* An odd multiple of 16, so that neighbouring teams use different banks. */
#define SEARCH_BYTES(area_bytes) ((TEAM_NOTES_BYTES + (area_bytes)) | 16)

#endif
