/* A line of workers on a CPU, where they are best done one after another. */
/* Needs: WHOLE_SLICES. */

INLINE void fold_line(input_t in, __global fold_t *scratch, range_t workers, number_t split, const sink_t *sink,
                      const grid_t *grid, const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    _Pragma("nounroll") for (number_t worker = workers.begin; worker < workers.end; worker++) {
        const place_t input = find_input(worker, g, sink->table);
        fold_t state = fold_identity();
        if (WHOLE_SLICES)
            take_tile(&state, in, input, tile_in_first_run(0, g), 0, g);
        else
            take_tiles(&state, in, input, range.begin, range.end, 0, 1, g, sink->table);
        deliver(&state, worker, split, scratch, sink, grid, g);
    }
}
