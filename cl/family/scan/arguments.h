/* The scan family's kernel argument, compiled by both the host and the device. A row is a step
 * along the scanned axis. Rows count in the order of the scan, so in a reverse one from the axis's
 * end. */
/* Needs: no defines. */
#ifndef FOLDCL_SCAN_ARGUMENTS_H
#define FOLDCL_SCAN_ARGUMENTS_H

/* A chain's entry stands for 2^CHAIN_BITS of those on the level below it. */
#define CHAIN_BITS 5

typedef struct {
    axis_t slice;          /* its size is a slice's rows */
    int64_t rows;          /* of all the slices of one column, laid end to end */
    int64_t before, after; /* each slice's rows in the other pieces of a stream */
    int64_t segments;
    int64_t first_offset, offset_stride; /* of the segments' offsets, in their buffer */
    uint32_t share, shares;              /* of splits: see splits.cl */
    uint16_t turn;                       /* the rows by which a panel advances */
    uint16_t bypasses;                   /* 1 if a CPU should store results past its cache */
    uint32_t starts;                     /* a bit for each multiple of a slice's rows */
    uint32_t tiles;                      /* of a chain */
    uint16_t levels;
    uint16_t foreseen; /* the tiles of a chain, or workers of a panel, that are prefetched ahead */
} scan_t;

#endif
