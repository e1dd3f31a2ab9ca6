/* Moves a tile's elements to a tray in local memory, and its results back out. Neighbouring work-items touch
 * neighbouring elements, whatever the length of a slice.
 *
 * The tray has a place for each element, row after row. That holds the values of the element's maps, and
 * later its results. Each word of a place lies in a plane of its own. */
/* Needs: DEPTH, EACH_ARRAY, EACH_RESULT, ITEMS, MASKS, TRAY_BYTES, TRAY_PLANES. */

#define TRAY_PLACES (ITEMS * DEPTH)
#define TRAY_BYTES (TRAY_PLANES * TRAY_PLACES * 4)

/* Some rows of all the slices of a column, laid end to end. */
typedef struct {
    number_t first;
    int count;
} rows_t;

/* These move on to the next plane. */
INLINE void put_bits(__local uint **place, ulong bits, int bytes)
{
    UNROLLED for (int word = 0; 4 * word < bytes; word++, *place += TRAY_PLACES)
        **place = bits >> 32 * word;
}

INLINE ulong get_bits(const __local uint **place, int bytes)
{
    ulong bits = 0;
    UNROLLED for (int word = 0; 4 * word < bytes; word++, *place += TRAY_PLACES)
        bits |= (ulong)**place << 32 * word;
    return bits;
}

#define PUT_VALUE(type, name) put_bits(&place, BITCAST(UNSIGNED(type), b->name[0]), sizeof(type));
#define GET_VALUE(type, name) b->name[0] = BITCAST(type, (UNSIGNED(type))get_bits(&place, sizeof(type)));
#define PUT_RESULT(t, kind, n, other)                  \
    UNROLLED for (int p = 0; p < parts_##t; p++)       \
        put_bits(&place, bits_of_##t(results->of##t[p]), sizeof(packed_##t));
#define GET_RESULT(t, kind, n, other)                  \
    UNROLLED for (int p = 0; p < parts_##t; p++)       \
        results->of##t[p] = of_bits_##t(get_bits(&place, sizeof(packed_##t)));

INLINE void put_element(__local uint *place, const block_t *b)
{
    EACH_ARRAY(PUT_VALUE)
#if MASKS
    put_bits(&place, b->chosen[0], 4);
#endif
}

INLINE void label_element(block_t *b, const geometry_t *g)
{
    const cursor_t nowhere = {{{0}}};
    label_block(b, &nowhere, 0, 1, g);
}

INLINE void get_element(block_t *b, const __local uint *place, const geometry_t *g)
{
    label_element(b, g);
    EACH_ARRAY(GET_VALUE)
#if MASKS
    b->chosen[0] = get_bits(&place, 4);
#endif
}

INLINE void put_results(__local uint *place, const results_t *results)
{
    EACH_RESULT(PUT_RESULT)
}

INLINE void get_results(results_t *results, const __local uint *place)
{
    EACH_RESULT(GET_RESULT)
}

#if FLAT_STEP

/* In every tensor, each place's element lies FLAT_STEP from the one before. */
#define COPY_LOOP UNROLLED

INLINE bool copies(const team_t *team)
{
    return true;
}

INLINE int place_of_turn(int turn, const team_t *team)
{
    return (int)team->item + turn * ITEMS;
}

INLINE void point_at_turn(cursor_t *c, int turn, bool clamps, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    const int last = rows.count * (int)team->across - 1, place = place_of_turn(turn, team);
    place_t start;
    FOR_PLACES(i)
        start.of[i] = (offset_t)job->g.source[i].origin + FLAT_STEP * (offset_t)(rows.first * team->across) +
                      FLAT_STEP * (clamps ? min(place, last) : place);
    point_at(c, start, 0);
}

#else

/* A work-item keeps to its team's column, and finds each of its rows afresh. */
#define COPY_LOOP _Pragma("nounroll")

INLINE bool copies(const team_t *team)
{
    return team->lane < team->lanes;
}

INLINE int place_of_turn(int turn, const team_t *team)
{
    return team->item + turn * team->lanes * team->across;
}

INLINE void point_at_turn(cursor_t *c, int turn, bool clamps, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    number_t slice = rows.first + min(team->lane + turn * team->lanes, (uint)rows.count - 1);
    const offset_t row = split_off(&slice, &job->scan.slice);
    point_at(c, find_input(slice * team->across + team->number, &job->g, table), row);
}

#endif

/* Places beyond the rows get the last element again, so that no load waits for a branch. */
IN_TEAM void fill_tray(__local uint *tray, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    if (!copies(team))
        return;
    block_t blocks[DEPTH];
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        cursor_t c;
        point_at_turn(&c, turn, true, rows, team, table, job);
        read_row(&blocks[turn], &c, job);
    }
    UNROLLED for (int turn = 0; turn < DEPTH; turn++)
        put_element(tray + place_of_turn(turn, team), &blocks[turn]);
}

/* A work-item empties the places that it filled, so it can fill them again at once. */
IN_TEAM void empty_tray(const __local uint *tray, rows_t rows, const team_t *team, const sink_t *sink, const job_t *job)
{
    if (!copies(team))
        return;
    block_t block;
    label_element(&block, &job->g);
    COPY_LOOP for (int turn = 0; turn < DEPTH; turn++) {
        cursor_t c;
        results_t results;
        get_results(&results, tray + place_of_turn(turn, team));
        point_at_turn(&c, turn, false, rows, team, sink->table, job);
        if (place_of_turn(turn, team) < rows.count * (int)team->across)
            store_results(&results, &block, &c, sink, &job->g);
    }
}
