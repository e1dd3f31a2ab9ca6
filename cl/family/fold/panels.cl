/* A job on a CPU, where a kept axis lies inside a reduced one, but columns.cl does not apply. */
/* Needs: PANEL, PANEL_TAKES_RUNS. */

/* Some tiles of one run. */
INLINE void take_stretch(fold_t *state, input_t in, place_t input, tile_t tile, number_t count, const geometry_t *g)
{
    fold_t mine = *state;
    const offset_t end = tile.number + count;
    tile.number += take_full_tiles(&mine, in, input, tile, count, 0, g);
    _Pragma("nounroll") for (; tile.number < end; tile.number++)
        take_tile(&mine, in, input, tile, 0, g);
    *state = mine;
}

/* A CPU core walks a panel of neighbouring workers tile by tile, so that it
 * reads long stretches of memory even when a reduced axis is the outer one. If another
 * is the inner one, it goes run by run. */
OUTLINE void fold_job(input_t in, __global fold_t *scratch, number_t first, number_t split,
                         const sink_t sink, const grid_t grid, const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    const range_t range = tiles_of(split, &grid, g);
    const number_t stop = min(first + grid.rounds, (number_t)g->workers);
    fold_t states[PANEL];
    place_t inputs[PANEL];

    for (number_t worker = first; worker < stop; worker += PANEL) {
        const int count = (int)min(stop - worker, (number_t)PANEL);
        _Pragma("nounroll") for (int p = 0; p < count; p++) {
            states[p] = fold_identity();
            inputs[p] = find_input(worker + p, g, sink.table);
        }
        for (number_t number = range.begin; number < range.end;) {
            const tile_t tile = find_tile(number, g, sink.table);
            const number_t tiles = PANEL_TAKES_RUNS ? min(range.end - number, (number_t)g->run_tiles - (number_t)tile.number) : 1;
            _Pragma("nounroll") for (int p = 0; p < count; p++)
                take_stretch(&states[p], in, inputs[p], tile, tiles, g);
            number += tiles;
        }
        _Pragma("nounroll") for (int p = 0; p < count; p++)
            deliver(&states[p], worker + p, split, scratch, &sink, &grid, g);
    }
}
