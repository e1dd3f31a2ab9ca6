/* Ends a slot, and moves its state to and from records, whose words from RECORD_AT are the slot's. */
/* Needs: READS_RECORDS, REAL, RECORD_AT, RECORD_WORDS, RESULT, WIDTH, WRITES_RECORDS. */

#ifndef TRIES_FIRST
INLINE bool try_take(state_t *s, const block_t *b)
{
    take(s, b);
    return true;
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

#undef VISIT
#define VISIT STORE_FIELD

INLINE void PER_SLOT(store_column)(__global state_t *to, int column, const state_t *from, int from_column)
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
#undef TAKES_LIGHTLY
