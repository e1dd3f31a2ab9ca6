/* The kernel that writes each cell's results. The method has defined collect(), which gives its state. */
/* Needs: EACH_TARGET. */

#define MOVE_TARGET(t) moved.of[t].offset += bin * bins->bin_stride[t];

OUTLINE void finish_cell(uint cell, const __global uchar *scratch, sink_t sink, const bins_t *bins, const geometry_t *g)
{
    uint slice;
    const uint bin = split_cell(cell, &slice, bins);
    targets_t moved = *sink.targets;
    EACH_TARGET(MOVE_TARGET)
    sink.targets = &moved;
    fold_t state;
    collect(&state, cell, scratch, bins);
    fold_write(&state, &sink, slice, g->length, g);
}

__kernel void finish_cells(BINS_PARAMETERS)
{
    const sink_t sink = SINK;
    const geometry_t g = geometry;
    const bins_t copy = bins;
    FOR_JOBS(cell, bins.cells)
        finish_cell(cell, scratch, sink, &copy, &g);
}
