/* The arguments and memory of segments' kernels, compiled by both the host and the device. */
/* Needs: TARGETS. */
#ifndef FOLDCL_SEGMENTS_ARGUMENTS_H
#define FOLDCL_SEGMENTS_ARGUMENTS_H

/* Segments lie on a path, on which each takes its length plus `weight`. The
 * path is cut into grid.splits equal shares. */
typedef struct {
    int64_t offset, stride; /* in the buffer of offsets */
    int64_t count, weight, share;
    int64_t states_at;            /* in bytes of scratch, which starts with the cuts */
    int64_t rank_stride[TARGETS]; /* between a target's segments */
} segments_t;

/* The family's local memory for each work-item: a place in each of two queues, and its part of
 * the queues' counts. */
#define QUEUE_BYTES 32

#endif
