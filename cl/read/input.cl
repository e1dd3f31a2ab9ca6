/* The interface of a reader. For each input, as number INPUT, these files are compiled in turn:
 * its type's format, decode.cl, address.cl, the reader's, fetch.cl, and one that arranges a block,
 * spaced.cl or packed.cl. A reader's file defines, for offsets that count elements:
 *
 *   RAW FROM(fetch)(input_t, offset_t at, const source_t *)
 *       loads the vector whose first component is at `at`.
 *   bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *)
 *       whether that stays inside the view for all vectors from `low` to `high`.
 *       Others are read component by component.
 *
 * A reader that TRANSPOSES also defines FROM(fetch_block), which loads all of a block's vectors.
 * Inputs that go through local memory have another interface: see stage.cl. */
/* Needs: FILLS_BLOCKS, GROUPED, INPUT, IN_BYTES, MAPS, NVIDIA, ONE_RUN, ON_CPU, PACKED, ROWS,
 * SRC_BYTES, SRC_STORAGE, VECTOR. */

/* NVIDIA skips a block's missing vectors, and leaves them undefined, unless it is
 * short of registers. Otherwise the first is read again in their place, which costs
 * less than branches, and which maps and some families rely on. */
#define SKIPS_MISSING (NVIDIA && !MAPS && !FILLS_BLOCKS && (IN_BYTES >= 4 || (IN_BYTES == 2 && ONE_RUN)))

#define FROM(name) CAT(name##_, INPUT)
#define VECTOR_WORDS (VECTOR * SRC_BYTES / 4)
#define SOURCE(g) (&(g)->source[INPUT])
#define ELEMENTS(in) ((const __global SRC_STORAGE *)(in).of[INPUT])

/* This never faults. */
INLINE void prefetch_line(const __global void *address, long bytes_on)
{
#if ON_CPU && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void *)((size_t)address + bytes_on));
#endif
}

/* Columns are read tile by tile. If their rows are long, that comes back to each row after a few
 * lines, so it is `otherwise`. */
INLINE long bytes_to_next_tile(long row_bytes, long otherwise)
{
    return row_bytes > 16384 || row_bytes <= 0 ? otherwise : LARGER(STEPS * row_bytes, 4096);
}

/* A CPU's own prefetcher stops at each page, and falls behind while the core
 * computes. So each line that is read asks for one further on. */
INLINE void foresee(const __global void *address, long row_bytes)
{
    prefetch_line(address, ROWS == 1 && !PACKED && GROUPED == 1 ? bytes_to_next_tile(row_bytes, 256) : 4096);
}
