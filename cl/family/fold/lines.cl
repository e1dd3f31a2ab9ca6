/* A job on a CPU, where workers are best done one after another. */
/* Needs: COLUMNS, TARGETS, WHOLE_SLICES. */

/* Workers go in lines along the first kept axis. Each line is made to look like a tensor with no
 * other, so that the compiler finds the workers' places by adding. */
OUTLINE void fold_job(input_t in, __global fold_t *scratch, number_t first, number_t split, const sink_t sink,
                      const grid_t grid, const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    const range_t range = tiles_of(split, &grid, g);
    const number_t stop = min(first + grid.rounds, (number_t)g->workers);
    _Pragma("nounroll") while (first < stop) {
        const offset_t coordinate = find_worker(first, 0, 0, AXIS_WORDS, g, sink.table).coordinate;
        const number_t count = min(stop - first, (number_t)(g->kept[0].size - coordinate));
        const place_t start = find_input(first, g, sink.table);
        geometry_t line = geometry;
        line.kept_rank = 1;
        line.columns -= coordinate * COLUMNS;
        FOR_PLACES(i)
            line.source[i].origin = start.of[i];
        targets_t targets = *sink.targets;
        UNROLLED for (int t = 0; t < TARGETS; t++)
            targets.of[t].offset = find_output(t, &sink, first, g).offset;
        sink_t moved = sink;
        moved.targets = &targets;

        _Pragma("nounroll") for (number_t worker = 0; worker < count; worker++) {
            const place_t input = find_input(worker, &line, sink.table);
            fold_t state = fold_identity();
            if (WHOLE_SLICES)
                take_tile(&state, in, input, tile_in_first_run(0, &line), 0, &line);
            else
                take_tiles(&state, in, input, range.begin, range.end, 0, 1, &line, sink.table);
            deliver(&state, worker, split, scratch + first, &moved, &grid, &line);
        }
        first += count;
    }
}
