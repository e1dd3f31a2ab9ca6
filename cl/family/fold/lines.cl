/* A job on a CPU, in lines of workers. singly.cl or columns.cl does each line. */
/* Needs: TARGETS. */

/* A line goes along the first kept axis. It is made to look like a tensor with no other, so that
 * the compiler finds the workers' places by adding. So are the next lines along the second. */
OUTLINE void fold_job(input_t in, __global fold_t *scratch, number_t first, number_t split, const sink_t sink,
                      const grid_t grid, const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    const number_t stop = min(first + grid.rounds, (number_t)g->workers), length = g->kept[0].size;
    if (first >= stop)
        return;
    geometry_t line = geometry;
    line.kept_rank = 1;
    targets_t targets = *sink.targets;
    sink_t moved = sink;
    moved.targets = &targets;

    number_t rest = first, lines_left = 0;
    range_t workers = {split_off(&rest, &g->kept[0])};
    _Pragma("nounroll") for (number_t origin = first - workers.begin; origin < stop; origin += length) {
        if (lines_left == 0) {
            rest = origin;
            split_off(&rest, &g->kept[0]);
            lines_left = g->kept_rank > 1 ? g->kept[1].size - split_off(&rest, &g->kept[1]) : 1;
            const place_t start = find_input(origin, g, sink.table);
            FOR_PLACES(i)
                line.source[i].origin = start.of[i];
            UNROLLED for (int t = 0; t < TARGETS; t++)
                targets.of[t].offset = find_output(t, &sink, origin, g).offset;
        }
        workers.end = min(stop - origin, length);
        fold_line(in, scratch + origin, workers, split, &moved, &grid, &line);
        workers.begin = 0;
        lines_left--;
        FOR_PLACES(i)
            line.source[i].origin += g->source[i].kept_stride[1];
        UNROLLED for (int t = 0; t < TARGETS; t++)
            targets.of[t].offset += targets.of[t].stride[1];
    }
}
