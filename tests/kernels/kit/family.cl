/* A family made of the kit alone. With a full-size target, it takes each slice's maximum from its
 * elements. Otherwise it folds, merging its lanes in order. */

INLINE void visit(fold_t *state, const block_t *b, const cursor_t *c, offset_t row, bool stores,
                  const sink_t *sink, const geometry_t *g)
{
    if (!stores) {
        fold_take(state, b);
        return;
    }
#if FULL_SIZE
    FOR_VECTORS(v, b) {
#if HAS_WORDS
        const value_v x = decode_0(b->words[v]);
#else
        const value_v x = b->x[v];
#endif
        const packed_0 result = pack_0(x - spread_value(state->slot0.best));
        store_vector_0(&result, b, v, offset_in_0(c, row + v * c->spacing, sink, g), sink, g);
    }
#endif
}

INLINE void visit_all(fold_t *state, input_t in, number_t worker, uint lane, bool stores, const sink_t *sink,
                      const geometry_t *g)
{
    const place_t input = find_input(worker, g, sink->table);
    for (number_t number = 0; number < g->tiles; number++) {
        const cursor_t c = find_block(input, find_tile(number, g, sink->table), lane, g);
        const int whole = PACKED || (c.vectors > 0 && can_read(&c, c.vectors, g)) ? c.vectors : 0;
        block_t block;
        if (whole) {
            read_block(&block, in, &c, whole, g);
            visit(state, &block, &c, c.row, stores, sink, g);
        }
        for (int v = whole; v < c.vectors + (c.tail > 0); v++) {
            read_edge(&block, in, &c, c.row + v * c.spacing, 0, g->run_length, g);
            visit(state, &block, &c, c.row + v * c.spacing, stores, sink, g);
        }
    }
}

__kernel void of_the_kit(PARAMETERS)
{
    const geometry_t g = geometry; /* see core/parameters.cl */
    const sink_t sink = SINK;
    const team_t team = join_team(item_number(), &grid);
    const number_t worker = worker_of(&team, 0);
    const bool busy = worker < g.workers;
    fold_t state = fold_identity();
    if (busy)
        visit_all(&state, INPUTS_OF_KERNEL, worker, team.lane, false, &sink, &g);
#if FULL_SIZE
    merge_team_for_all(&state, &team, &grid, team_room(room, 0));
    if (busy)
        visit_all(&state, INPUTS_OF_KERNEL, worker, team.lane, true, &sink, &g);
#else
    merge_team_in_order(&state, &team, &grid, team_room(room, 0));
    if (busy && team.lane == 0)
        fold_write(&state, &sink, worker, g.length, &g);
#endif
}
