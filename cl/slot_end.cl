/* Writes one slot's results, or moves its state to and from records, whose
 * words from RECORD_AT are the slot's. */

#if PHASE == PHASE_WHOLE || PHASE == PHASE_FINISH

INLINE void OWN(write)(state_t state, const sink_t *sink, number_t worker, long length, const geometry_t *g)
{
    /* Only a segment can be empty where an element is to be selected. */
    const bool nothing = SEGMENTS && SELECTS && length == 0;
#ifdef VALUES_TARGET
    const W(RESULT) none = IS_REAL(RESULT) ? (RESULT)NAN : (RESULT)0;
    CAT(store_, VALUES_TARGET)(nothing ? none : finish(state, length), sink, worker, 0, g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(nothing ? -1 : locate(state), sink, worker, 0, g);
#endif
}

#endif

#if PHASE != PHASE_WHOLE && defined(FIELDS)

INLINE void OWN(export)(state_t state, int column, __global ulong *record)
{
    record += RECORD_AT;
    FIELDS(EXPORT_FIELD)
}

#if WIDTH == 1
INLINE state_t OWN(import)(const __global ulong *record)
{
    state_t state;
    record += RECORD_AT;
    FIELDS(IMPORT_FIELD)
    return state;
}
#endif

#elif PHASE != PHASE_WHOLE

typedef union {
    ulong word[RECORD_WORDS];
    OWN(lane) lane;
} OWN(record);

INLINE void OWN(export)(state_t state, int column, __global ulong *record)
{
    OWN(record) x = {{0}};
    x.lane = state.lane[column];
    for (int w = 0; w < RECORD_WORDS; w++)
        record[RECORD_AT + w] = x.word[w];
}

INLINE state_t OWN(import)(const __global ulong *record)
{
    OWN(record) x;
    for (int w = 0; w < RECORD_WORDS; w++)
        x.word[w] = record[RECORD_AT + w];
    const state_t state = {{x.lane}};
    return state;
}

#endif

#undef RESULT
#undef FIELDS
