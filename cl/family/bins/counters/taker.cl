/* What a work-item needs, to take its slice's elements into counters. */
/* Needs: no defines. */

typedef struct {
    const board_t *board;
    edges_t edges;
    number_t slice;
    uint near, near_step; /* unless CACHED: its copy of the first bin's entry, and the way to the next */
    uint window;          /* bins that have entries */
} taker_t;
