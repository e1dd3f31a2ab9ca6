/* A box is the part of the input that a group stages at once: one tile of some neighbouring
 * workers. This finds boxes, and the work-items' places in them. */
/* Needs: INDEX, INPUTS, STAGE_IS_FLAT, WHOLE_SLICES. */

typedef struct {
    place_t origin;
    number_t first_worker;
    number_t workers_left; /* from here to the end of the kept axis that is cut */
    offset_t rows_left;    /* and of the run */
    INDEX index;
} box_t;

/* A box is smaller than the stage at the end of an axis. */
INLINE uint workers_in(const box_t *box, const stage_t *stage)
{
    return min(box->workers_left, (number_t)stage->workers);
}

INLINE uint rows_in(const box_t *box, const stage_t *stage)
{
    return WHOLE_SLICES ? stage->rows : min(box->rows_left, (offset_t)stage->rows);
}

INLINE void skip_rows(box_t *box, offset_t rows, const geometry_t *g)
{
    FOR_PLACES(i)
        box->origin.of[i] += rows * (offset_t)g->source[i].run_stride;
    box->rows_left -= rows;
    box->index += rows * (INDEX)g->run_weight;
}

INLINE box_t find_box(number_t number, number_t tile_number, const stage_t *stage, const geometry_t *g,
                      table_t table)
{
    box_t box;
    const number_t skipped = split_off(&number, &stage->boxes) * stage->workers;
    box.first_worker = number * (number_t)stage->cut_workers + skipped;
    box.workers_left = (number_t)stage->cut_workers - skipped;
    box.origin = find_input(box.first_worker, g, table);
    box.rows_left = g->run_length;
    box.index = g->first_index;
    if (WHOLE_SLICES || tile_number == 0)
        return box;
    const tile_t tile = find_tile(tile_number, g, table);
    FOR_PLACES(i)
        box.origin.of[i] += tile.offset.of[i];
    box.index = tile.index;
    skip_rows(&box, tile.number * (offset_t)stage->rows, g);
    return box;
}

/* These move a box on to its next tile, or to the next workers if it is their only tile. They are
 * quicker than finding it, but give false and may do nothing at the end of an axis. */
INLINE bool move_to_next_tile(box_t *box, const stage_t *stage, const geometry_t *g)
{
    if (box->rows_left > (offset_t)stage->rows) {
        skip_rows(box, stage->rows, g);
        return true;
    }
    if (g->run_tiles > 1 || g->reduced_rank > 2)
        return false;
    FOR_PLACES(i)
        box->origin.of[i] += (offset_t)g->source[i].reduced_stride[1];
    box->index += (INDEX)g->reduced[1].weight;
    return true;
}

INLINE bool move_to_next_workers(box_t *box, const stage_t *stage, const geometry_t *g)
{
    if (box->workers_left <= stage->workers || (!WHOLE_SLICES && g->tiles > 1))
        return false;
    UNROLLED for (int i = 0; i < INPUTS; i++)
        box->origin.of[i] += (offset_t)stage->input[i].box_step;
    box->first_worker += stage->workers;
    box->workers_left -= stage->workers;
    return true;
}

/* Rows that a box lacks are not copied, where they have pieces of their own. */
INLINE uint pieces_in(const box_t *box, const stage_t *stage)
{
    return stage->pieces - (STAGE_IS_FLAT ? 0 : (stage->rows - rows_in(box, stage)) * stage->row_pieces);
}

INLINE offset_t reach_of(const box_t *box, const stage_t *stage)
{
    return (offset_t)stage->reach - (STAGE_IS_FLAT ? 0 : (offset_t)(stage->rows - rows_in(box, stage)) * (offset_t)stage->row_reach);
}

/* The offset of a nest's turn, in the type of its steps. */
#define IN_NEST(type, n, nest, step)                                               \
    ((type)(n) * (type)(step)[0] + (type)mul_hi(n, (nest).magic[0]) * (type)(step)[1] + \
     (type)mul_hi(n, (nest).magic[1]) * (type)(step)[2])

/* What one lane has of one worker in a box. */
typedef struct {
    int start[INPUTS]; /* from the box's origin */
    int vectors;       /* or elements, if they are read in words */
    INDEX index;
} portion_t;
