/* A line of workers on a CPU, where they are dense columns. A panel of them advances block by block,
 * so that each of a block's vectors moves along memory as a stream. */
/* Needs: COLUMNS, PANEL, RAGGED, UNROLL. */

/* Neighbouring workers, at some row of a run. */
typedef struct {
    fold_t *states;
    int count;
    cursor_t first;
} panel_t;

INLINE cursor_t cursor_of(const panel_t *panel, int worker, const geometry_t *g)
{
    cursor_t c = panel->first;
    FOR_PLACES(i)
        c.start.of[i] += worker * (offset_t)g->source[i].kept_stride[0];
#if RAGGED
    c.start.columns -= worker * COLUMNS;
#endif
    return c;
}

INLINE bool can_read_rows(const panel_t *panel, offset_t rows, const geometry_t *g)
{
    const cursor_t last = cursor_of(panel, panel->count - 1, g);
    return can_read(&panel->first, rows, g) && can_read(&last, rows, g);
}

INLINE void take_blocks(const panel_t *panel, input_t in, int vectors, const geometry_t *g)
{
    if (panel->first.spacing == 1)
        foresee_rows(in, &panel->first, vectors, g);
    _Pragma("nounroll") for (int worker = 0; worker < panel->count; worker++) {
        const cursor_t c = cursor_of(panel, worker, g);
        block_t block;
        read_block(&block, in, &c, vectors, g);
        fold_take(&panel->states[worker], &block);
    }
}

/* Takes full blocks, then a short one, and then as edges any rows too near the end of a view. */
INLINE void take_rows(panel_t panel, input_t in, offset_t rows, const geometry_t *g)
{
    cursor_t *c = &panel.first;
    const offset_t end = c->row + rows;
    if (!can_read_rows(&panel, rows, g))
        rows = rows > 1 && can_read_rows(&panel, rows - 1, g) ? rows - 1 : 0;
    _Pragma("nounroll") while (rows >= UNROLL) {
        const int blocks = spread_out(c, rows / UNROLL, g);
        _Pragma("nounroll") for (int block = 0; block < blocks; block++, c->row++)
            take_blocks(&panel, in, UNROLL, g);
        c->row += blocks * (UNROLL - 1);
        rows -= blocks * UNROLL;
    }
    c->spacing = 1;
    if (rows > 0)
        take_blocks(&panel, in, rows, g);
    _Pragma("nounroll") for (offset_t row = c->row + rows; row < end; row++) {
        _Pragma("nounroll") for (int worker = 0; worker < panel.count; worker++) {
            const cursor_t mine = cursor_of(&panel, worker, g);
            block_t block;
            read_edge(&block, in, &mine, row, 0, end, g);
            fold_take(&panel.states[worker], &block);
        }
    }
}

/* The last worker's idle columns may lie outside a view. It then goes alone, not to slow the others. */
INLINE void take_run(panel_t panel, input_t in, offset_t rows, const geometry_t *g)
{
    _Pragma("nounroll") while (panel.count > 0) {
        panel_t part = panel;
        part.count -= panel.count > 1 && !can_read_rows(&panel, rows, g);
        take_rows(part, in, rows, g);
        panel.first = cursor_of(&panel, part.count, g);
        panel.states += part.count;
        panel.count -= part.count;
    }
}

INLINE void fold_line(input_t in, __global fold_t *scratch, range_t workers, number_t split, const sink_t *sink,
                      const grid_t *grid, const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    fold_t states[PANEL];
    _Pragma("nounroll") for (number_t first = workers.begin; first < workers.end; first += PANEL) {
        const int count = min(workers.end - first, (number_t)PANEL);
        const place_t input = find_input(first, g, sink->table);
        _Pragma("nounroll") for (int worker = 0; worker < count; worker++)
            states[worker] = fold_identity();
        _Pragma("nounroll") for (number_t number = range.begin; number < range.end;) {
            const tile_t tile = find_tile(number, g, sink->table);
            const number_t in_run = g->tile_axis == 0 ? (number_t)g->run_tiles - (number_t)tile.number : 1;
            const number_t tiles = min(range.end - number, in_run);
            const panel_t panel = {states, count, find_block(input, tile, 0, g)};
            take_run(panel, in, min((offset_t)tiles * UNROLL, (offset_t)g->run_length - panel.first.row), g);
            number += tiles;
        }
        _Pragma("nounroll") for (int worker = 0; worker < count; worker++)
            deliver(&states[worker], first + worker, split, scratch, sink, grid, g);
    }
}
