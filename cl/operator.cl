/* The interface of an operator. Its file is compiled once for each output
 * that uses it, as slot number SLOT, and defines:
 *
 *   state_t                                   a FIELD for each part, of WIDTH lanes
 *   state_t identity(void)
 *   void take(state_t *, const block_t *)     takes in a block
 *   state_t merge(state_t, state_t)
 *   W(RESULT) finish(state_t, long length)    and the type RESULT
 *   index_w locate(state_t)                   if it gives indices
 *   FIELDS(X)                                 X(type, field) for each field
 *
 * FIELDS is the record in a saved state, so its order and meaning are fixed. A
 * state that is an array `lane` of plain structs leaves it undefined.
 *
 * The names below get the slot's number, as does any wrapped in OWN. */

#define OWN(name) CAT(name##_, SLOT)

#define state_t OWN(state)
#define identity OWN(identity)
#define take OWN(take)
#define merge OWN(merge)
#define finish OWN(finish)
#define locate OWN(locate)

/* From slot_begin.cl. */
#define real_v OWN(real_v)
#define real_w OWN(real_w)
#define total_t OWN(total)
#define counted OWN(counted)
#define elements OWN(elements)
#define reals OWN(reals)
#define count_of OWN(count_of)
#define across_sum OWN(across_sum)
#define across_max OWN(across_max)
#define spread_real OWN(spread_real)
#define add_to OWN(add_to)

/* NVIDIA's compiler keeps a struct with padding in memory, not in registers. */
#if NVIDIA && STATE_IS_PADDED
#pragma pack(push, 4)
#endif

/* Rusticl 22 can lose stores to such a struct, so there each 32-bit field has a filler. */
#if FILLS_PADDING && STATE_IS_PADDED
#define FIELD(type, name) W(type) name; CAT(FILLER_, SIGNED(type))(name##_filler)
#else
#define FIELD(type, name) W(type) name;
#endif
#define FILLER_int(name) W(int) name;
#define FILLER_long(name)

/* What a sum adds up. */
#define TERM_VALUE 0
#define TERM_SQUARE 1
#define TERM_MAGNITUDE 2

/* A field takes one word of a record. */
#define EXPORT_FIELD(type, field)                                                     \
    {                                                                                 \
        const LANES_W(UNSIGNED(type)) bits = {BITCAST(W(UNSIGNED(type)), state.field)}; \
        *record++ = bits.lane[column];                                                \
    }
#define IMPORT_FIELD(type, field) state.field = BITCAST(type, (UNSIGNED(type))*record++);
