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
 * If its row in src/plan/readers.c asks for local memory, it also defines
 *
 *   void FROM(prepare)(input_t *, const cursor_t *, bool busy, const team_t *, const geometry_t *)
 *       which every work-item of the group calls before each tile, so it may use barriers.
 *       One that is not busy will fetch nothing. Its memory is at READER_ROOM. Others may still
 *       be fetching the last tile, so it must pass a barrier before it overwrites what they read. */
/* Needs: FILLS_BLOCKS, INPUT, IN_BYTES, MAPS, NVIDIA, ONE_RUN, ON_CPU, PACKED, READER_AT, ROWS,
 * SRC_BYTES, SRC_STORAGE, VECTOR. */

/* NVIDIA skips a block's missing vectors, and leaves them undefined, unless it is
 * short of registers. Otherwise the first is read again in their place, which costs
 * less than branches, and which maps and some families rely on. */
#define SKIPS_MISSING (NVIDIA && !MAPS && !FILLS_BLOCKS && (IN_BYTES >= 4 || (IN_BYTES == 2 && ONE_RUN)))

#define FROM(name) CAT(name##_, INPUT)
#define VECTOR_WORDS (VECTOR * SRC_BYTES / 4)
#define SOURCE(g) (&(g)->source[INPUT])
#define ELEMENTS(in) ((const __global SRC_STORAGE *)(in).of[INPUT])
#define READER_ROOM(in) ((in).room + (uint)get_local_size(0) * READER_AT)

/* A CPU's own prefetcher stops at each page, and falls behind while the core
 * computes. So each line that is read asks for one further on, which never faults.
 * Columns come back to each row after a few lines, so they look less far. */
INLINE void foresee(const __global void *address)
{
#if ON_CPU && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void *)((size_t)address + (ROWS == 1 && !PACKED ? 256 : 4096)));
#endif
}
