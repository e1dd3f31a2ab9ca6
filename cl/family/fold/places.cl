/* Finds the states of a fold whose inner reduced axes were deferred: the launches before took them
 * for kept ones, and left a state for each of their places.
 *
 * The geometry has those states for an input, and counts offsets in columns. The deferred axes come
 * after the kept ones, and grid.splits is the number of their places. */
/* Needs: COLUMNS. */

INLINE spot_t find_place(number_t number, table_t table, const geometry_t *g)
{
    return find_worker(number, g->source[0].kept_stride[0], g->source[0].kept_stride[1], AXIS_WORDS, g, table);
}

/* The states of one worker's outputs at one place. */
IN_TEAM void take_place(fold_t *state, const __global fold_t *states, number_t number, table_t table,
                        const geometry_t *g)
{
    const spot_t spot = find_place(number, table, g);
#if COLUMNS == 1
    fold_t part;
    load_state(&part, &states[spot.offset]);
#else
    const int columns = min(g->columns - spot.coordinate * COLUMNS, (long)COLUMNS);
    fold_t part = fold_identity();
    _Pragma("nounroll") for (int column = 0; column < columns; column++) {
        const ulong from = spot.offset + column * g->source[0].column_stride;
        fold_copy_column(&part, column, states + from / COLUMNS, from % COLUMNS);
    }
#endif
    fold_merge(state, &part);
}
