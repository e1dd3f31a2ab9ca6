/* Moves a tile's elements to a tray in local memory, and its results back out. Neighbouring work-items touch
 * neighbouring elements, whatever the length of a slice.
 *
 * The tray has a place for each element, row after row. That holds the values of the element's maps, and
 * later its results. Each word of a place lies in a plane of its own. A work-item empties the places that it
 * filled, so it can fill them again at once. */
/* Needs: DEPTH, EACH_ARRAY, EACH_RESULT, FLAT_STEP, INPUTS, ITEMS, MAPS, MASKS, TRAY_BYTES,
 * TRAY_PLANES. */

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
#define PUT_RESULT(t, kind, n, other) FOR_PARTS(p, t) put_bits(&place, bits_of_##t(results->of##t[p]), sizeof(packed_##t));
#define GET_RESULT(t, kind, n, other) FOR_PARTS(p, t) results.of##t[p] = of_bits_##t(get_bits(&place, sizeof(packed_##t)));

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

INLINE void store_place(const __local uint *place, const place_t *start, offset_t row, const sink_t *sink, const job_t *job)
{
    block_t block;
    cursor_t c;
    results_t results;
    label_element(&block, &job->g);
    point_at(&c, start, row);
    EACH_RESULT(GET_RESULT)
    store_results(&results, &block, &c, sink, job);
}

#if FLAT_STEP

/* In every tensor, each place's element lies FLAT_STEP from the one before. A work-item has every ITEMS-th place, which
 * it takes in turns. In a tile that is nearly full, only the last turns need a test. */
#define SURE_TURNS (DEPTH - 2)

/* Where the work-item's first place lies in a tensor. */
INLINE offset_t first_of(int place, rows_t rows, const team_t *team, const job_t *job)
{
    return (offset_t)job->g.source[place].origin + FLAT_STEP * (offset_t)(rows.first * team->across + team->item);
}

/* With a map, places beyond the rows get the last element again, so that no load waits for a branch. Without one, the
 * offsets from the work-item's own address are constants. */
INLINE void read_turns(block_t *blocks, int sure, rows_t rows, const team_t *team, const job_t *job)
{
    const int left = rows.count * team->across - team->item;
    job_t moved = *job;
    moved.in.of[0] += MAPS ? 0 : (long)first_of(0, rows, team, job) * INPUT_BYTES_0;
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        const int ahead = MAPS && turn >= sure ? min(turn * ITEMS, left - 1) : turn * ITEMS;
        place_t start;
        FOR_PLACES(i)
            start.of[i] = (MAPS ? first_of(i, rows, team, job) : 0) + FLAT_STEP * ahead;
        cursor_t c;
        point_at(&c, &start, 0);
        clear_vector(&blocks[turn], 0);
        if (turn < sure || MAPS || ahead < left)
            read_row(&blocks[turn], &c, false, &moved);
    }
}

#define MOVE_TARGET(t, kind, n, other) \
    moved.data[t] += (long)first_of(INPUTS + t, rows, team, job) * (long)sizeof(packed_##t) * parts_##t;

INLINE void store_turns(const __local uint *tray, int sure, rows_t rows, const team_t *team, const sink_t *sink, const job_t *job)
{
    const int left = rows.count * team->across - team->item;
    sink_t moved = *sink;
    EACH_RESULT(MOVE_TARGET)
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        place_t start;
        FOR_PLACES(i)
            start.of[i] = FLAT_STEP * turn * ITEMS;
        if (turn < sure || turn * ITEMS < left)
            store_place(tray + team->item + turn * ITEMS, &start, 0, &moved, job);
    }
}

IN_TEAM void fill_tray(__local uint *tray, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    block_t blocks[DEPTH];
    if (rows.count * team->across >= SURE_TURNS * ITEMS)
        read_turns(blocks, SURE_TURNS, rows, team, job);
    else
        read_turns(blocks, 0, rows, team, job);
    UNROLLED for (int turn = 0; turn < DEPTH; turn++)
        put_element(tray + team->item + turn * ITEMS, &blocks[turn]);
}

IN_TEAM void empty_tray(const __local uint *tray, rows_t rows, const team_t *team, const sink_t *sink, const job_t *job)
{
    if (rows.count * team->across >= SURE_TURNS * ITEMS)
        store_turns(tray, SURE_TURNS, rows, team, sink, job);
    else
        store_turns(tray, 0, rows, team, sink, job);
}

#else

/* A work-item keeps to its team's column, and finds each of its rows afresh. */
INLINE place_t find_slice(offset_t *row, uint tile_row, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    number_t slice = rows.first + tile_row;
    *row = split_off(&slice, &job->scan.slice);
    return find_input(slice * team->across + team->number, &job->g, table);
}

/* Places beyond the rows get the last one again, so that no load waits for a branch. */
IN_TEAM void fill_tray(__local uint *tray, rows_t rows, const team_t *team, table_t table, const job_t *job)
{
    if (team->lane >= team->lanes)
        return;
    block_t blocks[DEPTH];
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        offset_t row;
        const place_t start = find_slice(&row, min(team->lane + turn * team->lanes, (uint)rows.count - 1), rows, team, table, job);
        cursor_t c;
        point_at(&c, &start, row);
        read_row(&blocks[turn], &c, false, job);
    }
    UNROLLED for (int turn = 0; turn < DEPTH; turn++)
        put_element(tray + team->item + turn * team->lanes * team->across, &blocks[turn]);
}

IN_TEAM void empty_tray(const __local uint *tray, rows_t rows, const team_t *team, const sink_t *sink, const job_t *job)
{
    const uint count = team->lane < team->lanes ? rows.count : 0;
    _Pragma("nounroll") for (uint tile_row = team->lane; tile_row < count; tile_row += team->lanes) {
        offset_t row;
        const place_t start = find_slice(&row, tile_row, rows, team, sink->table, job);
        store_place(tray + tile_row * team->across + team->number, &start, row, sink, job);
    }
}

#endif
