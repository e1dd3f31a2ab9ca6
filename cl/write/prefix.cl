/* Prepares the results of one row of a scan, for one target. It follows block.cl, which stores them. */
/* Needs: GIVEN_PARTS, INPUTS, ON_CPU, OUT_BYTES, OUT_FROM, OUT_GIVEN, OUT_STORAGE, STORED_PARTS,
 * TARGET, VECTOR. */

#undef BYPASSES_CACHE
#if ON_CPU && defined(__x86_64__) && defined(__clang__)
#define BYPASSES_CACHE 1
#else
#define BYPASSES_CACHE 0
#endif

enum { CAT(parts_, TARGET) = STORED_PARTS };

/* Only the first `columns` exist. */
INLINE void CAT(prepare_, TARGET)(PACKED_VECTOR *packed, W(OUT_GIVEN) x, W(OUT_GIVEN) y, int columns, const geometry_t *g)
{
#if GIVEN_PARTS == 2 || STORED_PARTS == 2
    W(OUT_FROM) parts[2];
    CAT(map_parts_, TARGET)(parts, x, y, column_numbers() < columns, g);
    UNROLLED for (int part = 0; part < STORED_PARTS; part++)
        packed[part] = CAT(pack_, TARGET)(parts[part]);
#else
    packed[0] = CAT(pack_, TARGET)(CAT(map_, TARGET)(x, column_numbers() < columns, g));
#endif
}

/* Stores whole lines of memory past the cache, which saves reading them first. False if these are not such. */
INLINE bool CAT(bypass_cache_, TARGET)(const PACKED_VECTOR *x, int columns, long at, const sink_t *sink, const geometry_t *g)
{
#if BYPASSES_CACHE && VECTOR * OUT_BYTES >= 64 && STORED_PARTS == 1
    __global PACKED_VECTOR *out = (__global PACKED_VECTOR *)(sink->data[TARGET] + at * OUT_BYTES);
    if (columns == VECTOR && g->source[INPUTS + TARGET].column_stride == 1 && (size_t)out % 64 == 0) {
        const union { PACKED_VECTOR all; uint16 line[VECTOR * OUT_BYTES / 64]; } lines = {x[0]};
        UNROLLED for (int i = 0; i < VECTOR * OUT_BYTES / 64; i++)
            __builtin_nontemporal_store(lines.line[i], (__global uint16 *)out + i);
        return true;
    }
#endif
    return false;
}

#if VECTOR == 1

/* A result as plain bits, and back. */
INLINE ulong CAT(bits_of_, TARGET)(OUT_STORAGE x)
{
#if OUT_BYTES >= 4
    return BITCAST(UNSIGNED(OUT_STORAGE), x);
#else
    return x;
#endif
}

INLINE OUT_STORAGE CAT(of_bits_, TARGET)(ulong bits)
{
#if OUT_BYTES >= 4
    return BITCAST(OUT_STORAGE, (UNSIGNED(OUT_STORAGE))bits);
#else
    return bits;
#endif
}

#endif
