/* The arguments and memory of top-k's kernels, compiled by both the host and the device. */
/* Needs: no defines. */
#ifndef FOLDCL_TOPK_ARGUMENTS_H
#define FOLDCL_TOPK_ARGUMENTS_H

/* What one launch of top-k reads and writes. Lists of entries lie in scratch
 * as [row][list][width]; from and to are offsets in entries. */
typedef struct {
    uint64_t k;
    uint64_t from, from_lists, from_width;
    uint64_t to, to_width;
    int64_t rank_stride[2]; /* between a target's ranks */
    int64_t first_index;    /* added to the indices in a state's records */
    uint32_t last;          /* write the targets, and no list */
    uint32_t capacity;      /* entries that a team holds in local memory */
    /* What a job merges, a peak is the best of, or radix select may gather beyond k. */
    uint32_t span;
    uint32_t stratum; /* elements for each that is sampled */
    uint16_t digit_shift, digit_bits;
    uint16_t digit_of_index; /* else of the key */
    uint16_t from_gathered;  /* only the start of the list is filled, as far as radix_t says */
} lists_t;

/* The radix select of one row, at the start of scratch. */
#define RADIX_BITS 11
#define RADIX_BINS (1 << RADIX_BITS)
typedef struct {
    uint64_t key, key_mask;     /* the digits of the k-th entry, as far as */
    uint64_t order, order_mask; /* they are known */
    uint64_t wanted;            /* of the entries that share those digits */
    uint32_t done, gathered;
    uint32_t sifted, spilt; /* by sift.cl; the second says if they did not fit */
    uint32_t is_whole;      /* a mask has left so few that all were sifted */
    uint32_t unused;        /* in place of padding */
    uint32_t low[RADIX_BINS], high[RADIX_BINS]; /* halves of 64-bit counts */
} radix_t;

/* The family's local memory: the words that the group shares, a count and a floor for each team,
 * and then each team's buffer of entries. The floor is found in the buffers' place. */
#define BUFFER_SHARED_WORDS 4
#define BUFFER_WORDS_BYTES(teams) (4 * BUFFER_SHARED_WORDS + 16 * ((3 * (teams) + 3) / 4))
#define FLOOR_BYTES(items, peaks, key_bytes) (2 * (items) * (peaks) * (key_bytes))

/* For shortlists, it is the shared words and two more for each work-item. Then each team has its
 * notes, its list, and words to work in. Its bytes are an odd multiple of 16, so that neighbouring
 * teams use different banks. */
#define SHORTLIST_SHARED_BYTES(items) (4 * BUFFER_SHARED_WORDS + 8 * (items))
#define SHORTLIST_NOTES_BYTES 48
#define SHORTLIST_BYTES(list_bytes, words)                                                         \
    ((SHORTLIST_NOTES_BYTES + (list_bytes) + 4 * (words)) | 16)
/* The counts of buckets have four words on either side. */
#define BUCKETS_WORDS(buckets) ((buckets) + 8)

/* For twins, the entries from one rank's row to the next, which then start in different banks. */
#define TWINS_APART(items) ((items) + 1)

/* A light entry is one word, with so many bits for the index. The other 19 hold the key of any type
 * of one or two bytes. */
#define LIGHT_ORDER_BITS 13

/* A CPU's ranking has places for twice k, and spare ones, of which one step of gathering may fill
 * SIEVE_SPARE. Its scratch has a copy, and the ordinals and rows of two rankings. */
#define SIEVE_SPARE 32
#define RANKING_PLACES(k) (((k) / 8 + 1) * 16 + 3 * SIEVE_SPARE)
#define SIEVE_ORDINALS(copied, k) ((copied) + 4 * RANKING_PLACES(k))

/* The entries that a group ranks by comparing them with all others. */
#define COMPARED 16

/* For radix select, it is a count for each bin, or a total for each work-item. */
#define RADIX_COUNTS_BYTES (RADIX_BINS * (int64_t)4)
#define RADIX_TOTALS_BYTES(items) (8 * (items))

#endif
