/* Reading and writing for top-k. A work-item tests a block against a
 * floor, and fetches again only the few elements that reach it. */
/* Needs: HAS_WORDS, INDEX, INDICES_TARGET, LAST_INDEX, MASKS, ON_CPU, RADIX, SMALLEST, SURE,
 * UNROLL, VALUE, VALUES_TARGET, VECTOR, WRITES_RECORDS. */

#define TOPK_PARAMETERS PARAMETERS, const lists_t lists

/* More in one block are a sign of ties, or of sorted data. */
#define FEW_HITS (UNROLL * VECTOR / 4)

typedef struct {
    block_t block; /* it may have no vectors */
    hits_t unread; /* edges, which are hits without a test */
    cursor_t cursor;
} keyed_t;

/* Gives the elements that the mask leaves out the worst value, so that they raise no peak. */
INLINE void blank_out(block_t *b)
{
    const VALUE worst = !SMALLEST ? LOWEST(VALUE) : IN_IS_REAL ? (VALUE)NAN : HIGHEST(VALUE);
    UNROLLED for (int v = 0; v < (MASKS ? UNROLL : 0); v++)
        b->x[v] = PICK_V(VALUE, chosen(b, v), b->x[v], worst);
}

INLINE hits_t all_of(const cursor_t *c, bool busy)
{
    return busy ? lowest_bits(c->vectors * VECTOR + c->tail) : 0;
}

INLINE bool has_vectors(const cursor_t *c, bool busy, const geometry_t *g)
{
    return busy && (SURE > 1 || c->vectors > 0) && can_read(c, c->vectors, g);
}

/* If a plan is SURE of any vectors, it is of all or all but the last. A compiler then knows that too. */
INLINE cursor_t find_sure_block(place_t input, number_t number, uint lane, const geometry_t *g)
{
    cursor_t c = find_block(input, tile_in_first_run(number, g), lane, g);
    if (SURE > 1) {
        c.vectors = SURE == UNROLL || c.vectors == UNROLL ? UNROLL : UNROLL - 1;
        c.tail = SURE == UNROLL ? 0 : c.tail;
    }
    return c;
}

/* A compiler would keep registers from the kernel's start for a block that may be left undefined. */
INLINE void clear_block(block_t *b)
{
    b->vectors = 0;
    b->is_edge = false;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        b->x[v] = 0;
#if HAS_WORDS
        b->words[v] = 0;
#endif
#if MASKS
        b->chosen[v] = 0;
#endif
    }
}

IN_TEAM void read_keys(keyed_t *k, input_t in, place_t input, number_t number, uint lane, bool busy,
                      const geometry_t *g)
{
    const cursor_t c = k->cursor = find_sure_block(input, number, lane, g);
    if (has_vectors(&c, busy, g)) {
        read_block(&k->block, in, &c, c.vectors, g);
        blank_out(&k->block);
    } else {
        clear_block(&k->block);
    }
    k->unread = all_of(&c, busy) & ~lowest_bits(k->block.vectors * VECTOR);
}

/* The elements that reach a floor, and perhaps a few others. */
INLINE hits_t hits_of(const keyed_t *k, KEY floor)
{
    return k->block.vectors > 0 ? all_of(&k->cursor, true) & ~find_misses(&k->block, floor) : k->unread;
}

/* The bits of a block's elements that lie before a row. */
INLINE hits_t bits_before(offset_t row, const cursor_t *c)
{
    const uint rows = clamp(row - c->row, (offset_t)0, (offset_t)(UNROLL * c->spacing));
    return lowest_bits((rows >> (31 - clz(c->spacing))) * VECTOR + min(rows & (c->spacing - 1), (uint)VECTOR));
}

/* Whether an element that equals `worst` can be told by its row to win or lose. */
INLINE bool rows_settle_ties(entry_t worst, const geometry_t *g)
{
    return g->in_order && order_word(worst) != 0;
}

INLINE bool all_ties_lose(const cursor_t *c, entry_t worst)
{
    const offset_t ahead = entry_index(worst) - c->row;
    return LAST_INDEX ? ahead >= (UNROLL - 1) * c->spacing + VECTOR : ahead < 0;
}

INLINE hits_t winning_ties(const cursor_t *c, entry_t worst)
{
    /* Radix select gives the highest index until it has counted some of its digits. */
    const INDEX index = min(entry_index(worst), HIGHEST(INDEX) - 1);
    return LAST_INDEX ? ~bits_before(index, c) : bits_before(index + 1, c);
}

/* Reads a block. Gives all its elements whose key reaches `floor` and that beat `worst`, and perhaps
 * others. The block stays within one branch, or a compiler would hold its registers all round a loop. */
IN_TEAM hits_t read_hits(cursor_t *cursor, input_t in, place_t input, number_t number, uint lane, bool busy, KEY floor,
                         entry_t worst, const geometry_t *g)
{
    const cursor_t c = *cursor = find_block(input, tile_in_first_run(number, g), lane, g);
    if (!has_vectors(&c, busy, g))
        return all_of(&c, busy);
    block_t b;
    read_block(&b, in, &c, c.vectors, g);
    blank_out(&b);
    const KEY peak = peak_of(&b), tie = entry_key(worst);
    floor = LARGER(floor, tie);
    const bool settles = floor == tie && rows_settle_ties(worst, g), must_pass = settles && all_ties_lose(&c, worst);
    if (peak < floor || (must_pass && peak == tie))
        return c.tail ? all_of(&c, true) & ~lowest_bits(c.vectors * VECTOR) : 0;
    hits_t hits = all_of(&c, true) & ~find_misses(&b, floor + must_pass);
    if (!ON_CPU && settles && !must_pass && popcount(hits) > FEW_HITS && floor < HIGHEST(KEY))
        hits &= ~find_misses(&b, floor + 1) | winning_ties(&c, worst);
    return hits;
}

INLINE offset_t row_of_bit(uint bit, const cursor_t *c)
{
    return c->row + (int)(bit / VECTOR * c->spacing + bit % VECTOR);
}

INLINE entry_t entry_in_row(offset_t row, input_t in, const cursor_t *c, const geometry_t *g)
{
    VALUE x;
    return read_element(&x, in, c, row, g) ? make_entry(key_of(x), index_at(c, row, g)) : NO_ENTRY;
}

INLINE entry_t entry_of_bit(uint bit, input_t in, const cursor_t *c, const geometry_t *g)
{
    return entry_in_row(row_of_bit(bit, c), in, c, g);
}

INLINE entry_t first_hit(hits_t hits, input_t in, const cursor_t *c, const geometry_t *g)
{
    return entry_of_bit(lowest_bit(hits), in, c, g);
}

/* A split's tiles are visited from its last whole one, and then from its
 * first. On sorted input, one of those two settles the selection. */
INLINE number_t tile_in_turn(number_t step, number_t count)
{
    return count <= 2 ? step : step < 2 ? step + count - 2 : step - 2;
}

INLINE __global entry_t *list_to_write(__global uchar *scratch, ulong row, ulong list,
                                       const grid_t *grid, const lists_t *lists)
{
    return (__global entry_t *)scratch + lists->to + (row * grid->splits + list) * lists->to_width;
}

IN_TEAM void store_entry(entry_t e, number_t row, uint rank, const sink_t *sink, const lists_t *lists,
                         const geometry_t *g)
{
#if WRITES_RECORDS
    const long at = find_output(0, sink, row, g).offset + (long)rank * lists->rank_stride[0];
    export_entry(e, lists->first_index, (__global ulong *)sink->data[0] + at);
#endif
#ifdef VALUES_TARGET
    CAT(store_, VALUES_TARGET)(entry_value(e), sink, row, (long)rank * lists->rank_stride[VALUES_TARGET], g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(entry_index(e), sink, row, (long)rank * lists->rank_stride[INDICES_TARGET], g);
#endif
}

/* Puts an entry at its rank in a list, or in the results on the last launch. */
INLINE void emit(entry_t e, number_t row, uint rank, __global entry_t *list, const sink_t *sink,
                 const lists_t *lists, const geometry_t *g)
{
    if (lists->last)
        store_entry(e, row, rank, sink, lists, g);
    else
        list[rank] = e;
}

/* The entries that one split of select_entries chooses from. */
typedef struct {
    const __global entry_t *entry;
    ulong count;
} candidates_t;

INLINE bool is_sifted(const __global radix_t *radix, const lists_t *lists)
{
    return (radix->sifted >= lists->k || radix->is_whole) && !radix->spilt;
}

INLINE candidates_t find_candidates(const __global uchar *scratch, ulong row, ulong split, const grid_t *grid,
                        const lists_t *lists)
{
    const ulong in_row = lists->from_lists * lists->from_width;
    const ulong begin = split * grid->tiles_per_split;
    const __global radix_t *radix = (const __global radix_t *)scratch + row;
    const ulong filled = !RADIX || !lists->from_gathered ? in_row
                         : is_sifted(radix, lists)       ? radix->sifted
                                                         : min((ulong)radix->gathered, in_row);
    const candidates_t from = {(const __global entry_t *)scratch + lists->from + row * in_row + begin,
                               min(grid->tiles_per_split, filled - min(begin, filled))};
    return from;
}
