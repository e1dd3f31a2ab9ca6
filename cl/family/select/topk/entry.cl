/* Top-k ranks entries: a key that orders values best-highest, then the index,
 * lowest first unless LAST_INDEX is set. No two entries of a row are equal, so any way of selecting and
 * sorting them gives the same result. */
/* Needs: INDEX, INDEX_BITS, IN_BYTES, IN_KIND, LAST_INDEX, LIGHT_ENTRIES, MASKS, RESULT,
 * SMALLEST, VALUE. */

#define KEY SIGNED(VALUE)
#define UKEY UNSIGNED(VALUE)
#define KEY_SIGN ((UKEY)LOWEST(KEY))
#define RESULT VALUE

#define ORDER_MASK (LIGHT_ENTRIES ? (1 << LIGHT_ORDER_BITS) - 1 : 0)

/* NaN ranks above infinity, and -0 with +0. */
INLINE KEY key_of(VALUE x)
{
    const KEY bits = BITCAST(KEY, x);
#if IN_IS_REAL
    const KEY negative = bits >> (BITS(KEY) - 1);
    const KEY key = x != x ? HIGHEST(KEY) - ORDER_MASK : (bits ^ (negative & HIGHEST(KEY))) - negative;
#else
    const KEY key = bits ^ (IN_KIND == KIND_SIGNED ? (KEY)0 : LOWEST(KEY));
#endif
    return SMALLEST ? ~key : key;
}

/* Keys beyond those of the infinities give NaN. */
INLINE VALUE value_of(KEY key)
{
    key = SMALLEST ? ~key : key;
#if IN_IS_REAL
    return BITCAST(VALUE, key < 0 ? -LARGER(key, -HIGHEST(KEY)) | LOWEST(KEY) : key);
#else
    return BITCAST(VALUE, key ^ (IN_KIND == KIND_SIGNED ? (KEY)0 : LOWEST(KEY)));
#endif
}

/* A key as an unsigned word that sorts the same way, and back. */
INLINE UKEY as_unsigned(KEY key) { return (UKEY)key ^ KEY_SIGN; }
INLINE KEY as_key(UKEY word) { return word ^ KEY_SIGN; }

/* An entry joins two unsigned words: the key, and the index's complement, or for LAST_INDEX the index
 * plus 1. Either way, a missing entry's index is -1. */
#if LIGHT_ENTRIES
/* A narrow real's key varies in its upper bits, and an integer's in its lower ones. */
#define LEAST_KEY_WORD (IN_KIND == KIND_SIGNED ? KEY_SIGN - (1u << 18) : SMALLEST ? -(1u << 19) : 0u)
typedef uint entry_t;
INLINE entry_t join_words(uint key, uint order)
{
    return (IN_IS_REAL ? key & ~ORDER_MASK : (key - LEAST_KEY_WORD) << LIGHT_ORDER_BITS) | (order & ORDER_MASK);
}
INLINE uint key_word(entry_t e)
{
    return !IN_IS_REAL ? (e >> LIGHT_ORDER_BITS) + LEAST_KEY_WORD : SMALLEST ? e | ORDER_MASK : e & ~ORDER_MASK;
}
INLINE uint order_word(entry_t e) { return e & ORDER_MASK; }
INLINE bool beats(entry_t a, entry_t b) { return a > b; }
#elif IN_BYTES <= 4 && INDEX_BITS == 32
typedef ulong entry_t;
INLINE entry_t join_words(ulong key, ulong order) { return key << 32 | (uint)order; }
INLINE ulong key_word(entry_t e) { return e >> 32; }
INLINE ulong order_word(entry_t e) { return (uint)e; }
INLINE bool beats(entry_t a, entry_t b) { return a > b; }
#else
typedef ulong2 entry_t;
INLINE entry_t join_words(ulong key, ulong order) { return (entry_t)(key, order); }
INLINE ulong key_word(entry_t e) { return e.x; }
INLINE ulong order_word(entry_t e) { return e.y; }
INLINE bool beats(entry_t a, entry_t b) { return (a.x > b.x) | ((a.x == b.x) & (a.y > b.y)); }
#endif

INLINE entry_t higher(entry_t a, entry_t b) { return beats(a, b) ? a : b; }
/* Compilers would compare wide entries a second time. */
INLINE entry_t lower(entry_t a, entry_t b) { return LIGHT_ENTRIES ? min(a, b) : a ^ b ^ higher(a, b); }

/* Pads lists, and stands for an element that the mask leaves out: every real entry beats it. */
#define NO_ENTRY ((entry_t)0)

INLINE entry_t make_entry(KEY key, INDEX index)
{
    return join_words(as_unsigned(key), (UNSIGNED(INDEX))(LAST_INDEX ? index + 1 : ~index));
}

INLINE KEY entry_key(entry_t e) { return as_key(key_word(e)); }

/* Only a mask can bring NO_ENTRY to the results, or make one of an element. */
INLINE bool is_missing(entry_t e) { return MASKS && order_word(e) == 0; }

INLINE INDEX entry_index(entry_t e)
{
    const INDEX order = order_word(e);
    return LAST_INDEX ? order - 1 : LIGHT_ENTRIES && !is_missing(e) ? ORDER_MASK - order : ~order;
}

INLINE VALUE entry_value(entry_t e)
{
    return !is_missing(e) ? value_of(entry_key(e)) : IN_IS_REAL ? (VALUE)NAN : (VALUE)0;
}

/* A saved state has a record for each entry: the bits of its value, and its index. */
INLINE void export_entry(entry_t e, long first_index, __global ulong *record)
{
    record[0] = BITCAST(UKEY, entry_value(e));
    record[1] = is_missing(e) ? -1 : first_index + entry_index(e);
}

INLINE entry_t import_entry(const __global ulong *record)
{
    if (MASKS && record[1] == ULONG_MAX)
        return NO_ENTRY;
    return make_entry(key_of(BITCAST(VALUE, (UKEY)record[0])), record[1]);
}
