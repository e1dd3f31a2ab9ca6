/* Writes one slot's results, or moves its state to and from records, whose
 * words from RECORD_AT are the slot's. */
/* Needs: INDICES_TARGET, MAY_BE_EMPTY, READS_RECORDS, REAL, RECORD_AT, RECORD_WORDS, SELECTS,
 * VALUES_TARGET, WIDTH, WRITES_RECORDS, WRITES_SLICES. */

#ifndef TRIES_FIRST
INLINE bool try_take(state_t *s, const block_t *b)
{
    take(s, b);
    return true;
}
#endif

#if WRITES_SLICES

INLINE void PER_SLOT(write)(state_t state, const sink_t *sink, number_t worker, long length, const geometry_t *g)
{
    /* An empty slice has no element to select. Most families refuse one. */
    const bool nothing = MAY_BE_EMPTY && SELECTS && length == 0;
#ifdef VALUES_TARGET
    const W(RESULT) none = IS_REAL(RESULT) ? (RESULT)NAN : (RESULT)0;
    CAT(store_, VALUES_TARGET)(nothing ? none : finish(state, length), sink, worker, 0, g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(nothing ? -1 : locate(state), sink, worker, 0, g);
#endif
}

#endif

#undef VISIT_TOTAL
#define VISIT_TOTAL(name) VISIT(REAL, name.sum) VISIT(REAL, name.error)

#if WIDTH > 1

#undef VISIT
#define VISIT COPY_FIELD

INLINE void PER_SLOT(copy_column)(state_t *to, int column, const __global state_t *from, int from_column)
{
#ifdef STATE_IS_ARRAY
    to->of[column] = from->of[from_column];
#else
    STATE
#endif
}

#endif

#if (READS_RECORDS || WRITES_RECORDS) && !defined(STATE_IS_ARRAY)

#undef VISIT
#define VISIT EXPORT_FIELD

INLINE void PER_SLOT(export)(state_t state, int column, __global ulong *record)
{
    record += RECORD_AT;
    STATE
}

#undef VISIT
#define VISIT IMPORT_FIELD

#if WIDTH == 1
INLINE state_t PER_SLOT(import)(const __global ulong *record)
{
    state_t state;
    record += RECORD_AT;
    STATE
    return state;
}
#endif

#elif READS_RECORDS || WRITES_RECORDS

typedef union {
    ulong word[RECORD_WORDS];
    PER_SLOT(single) single;
} PER_SLOT(record);

INLINE void PER_SLOT(export)(state_t state, int column, __global ulong *record)
{
    PER_SLOT(record) x = {{0}};
    x.single = state.of[column];
    for (int w = 0; w < RECORD_WORDS; w++)
        record[RECORD_AT + w] = x.word[w];
}

INLINE state_t PER_SLOT(import)(const __global ulong *record)
{
    PER_SLOT(record) x;
    for (int w = 0; w < RECORD_WORDS; w++)
        x.word[w] = record[RECORD_AT + w];
    const state_t state = {{x.single}};
    return state;
}

#endif

#undef RESULT
#undef STATE
#undef STATE_IS_ARRAY
#undef TRIES_FIRST
