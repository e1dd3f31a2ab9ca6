/* A shortlist has a place for each hit of a row, in any order. It first holds their rows, and then their
 * entries, which the lanes fetch in even shares of FETCHED at a time.
 *
 * Either few.cl or buckets.cl follows. The whole group calls what they define:
 *   prepare_work()    before the first barrier
 *   find_floor()      one of the peaks that k of them reach, with few above it
 *   store_ranks()     stores the best of the entries in order, as many as are wanted */
/* Needs: CAPACITY, FETCHED, HOLDS, ITEMS, LANES, UNROLL, VECTOR, WORK_WORDS. */

/* What a team's lanes tell each other. */
typedef struct {
    KEY low, high;         /* of the bucket that has the k-th peak */
    uint floor[2], top[2]; /* for least.cl */
    uint size;             /* may pass the CAPACITY */
} notes_t;

typedef struct {
    __local notes_t *notes;
    __local entry_t *entry;
    __local uint *work;
    __local uint *fullest, *sums; /* of the group */
    poll_t poll;
    uint k;
    KEY top; /* no peak is higher */
} shortlist_t;

/* A barrier must follow. */
INLINE shortlist_t open_shortlist(__local ulong2 *room, uint k, const team_t *team)
{
    __local uint *shared = (__local uint *)room;
    __local uchar *mine = (__local uchar *)room + SHORTLIST_SHARED_BYTES(ITEMS) +
                          team->number * SHORTLIST_BYTES(CAPACITY * (uint)sizeof(entry_t), WORK_WORDS);
    __local entry_t *entry = (__local entry_t *)(mine + SHORTLIST_NOTES_BYTES);
    const shortlist_t list = {(__local notes_t *)mine, entry, (__local uint *)(entry + CAPACITY),
                              shared + 2, shared + BUFFER_SHARED_WORDS, {shared, 0}, k, 0};
    if (team->lane == 0) {
        list.notes->size = 0;
        clear_least(list.notes->floor);
        clear_least(list.notes->top);
    }
    if (team->item == 0)
        shared[0] = shared[1] = shared[2] = 0;
    return list;
}

/* A row lies in the first word of its entry's place. */
INLINE __local uint *row_in(const shortlist_t *list, uint place)
{
    return (__local uint *)(list->entry + place);
}

/* Adds the rows of as many hits as fit. False if some did not. A GPU finds bits fastest in 32. */
INLINE bool list_hits(const shortlist_t *list, hits_t hits, const cursor_t *c)
{
    const uint count = popcount(hits), first = HOLDS || count ? atomic_add(&list->notes->size, count) : 0;
    uint place = first;
    UNROLLED for (uint skipped = 0; skipped < UNROLL * VECTOR; skipped += 32) {
        _Pragma("unroll 1") for (uint rest = hits >> skipped; rest && place < CAPACITY; place++) {
            const uint bit = 31 - clz(rest);
            *row_in(list, place) = row_of_bit(skipped + bit, c);
            rest ^= 1u << bit;
        }
    }
    return first + count <= CAPACITY;
}

/* A lane's entries in the places from `first` on. Beyond the size, they are NO_ENTRY. */
INLINE void fetch_entries(entry_t *entry, const shortlist_t *list, uint first, uint size, input_t in, const cursor_t *c,
                          const team_t *team, const geometry_t *g)
{
    UNROLLED for (uint i = 0; i < FETCHED; i++) {
        const uint place = first + i * LANES + team->lane;
        const entry_t e = entry_in_row(place < size ? *row_in(list, place) : 0, in, c, g);
        entry[i] = place < size ? e : NO_ENTRY;
    }
}

/* The row of the input that a team selects from. */
typedef struct {
    input_t in;
    cursor_t cursor; /* of any of its blocks */
    number_t number;
    bool exists; /* a team without one repeats the first, and stores nothing */
} row_t;

INLINE number_t steps_in_row(const geometry_t *g)
{
    return HOLDS ? 1 : g->tiles;
}
