/* Prepares the results of one row of a scan, for one target. It follows block.cl, which stores them. */
/* Needs: GIVEN_PARTS, OUT_BYTES, OUT_FROM, OUT_GIVEN, OUT_STORAGE, STORED_PARTS, TARGET, VECTOR. */

enum { CAT(parts_, TARGET) = STORED_PARTS };

/* Only the first `columns` exist. */
INLINE void CAT(prepare_, TARGET)(PACKED_VECTOR *packed, W(OUT_GIVEN) x, W(OUT_GIVEN) y, int columns, const geometry_t *g)
{
#if GIVEN_PARTS == 2 || STORED_PARTS == 2
    W(OUT_FROM) parts[2];
    CAT(map_parts_, TARGET)(parts, x, y, existing_columns(columns), g);
    UNROLLED for (int part = 0; part < STORED_PARTS; part++)
        packed[part] = CAT(pack_, TARGET)(parts[part]);
#else
    packed[0] = CAT(pack_, TARGET)(CAT(map_, TARGET)(x, existing_columns(columns), g));
#endif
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
