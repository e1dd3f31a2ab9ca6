/* A sample gives each q two bounds that very likely bracket it. One pass over the input then usually
 * spares a long slice all those of passes.cl. If a rank turns out to be outside its bracket, they read
 * the input after all, so the sample cannot change a result. */
/* Needs: BRACKETS, ORD. */

/* A group for each bound of each slice. */
__kernel void find_bounds(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const uint bound = team.first_worker % (2 * BRACKETS);
    const span_t span = open_span(team.first_worker / (2 * BRACKETS), scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    search_t search;
    start_search(&search, (1u << selection.sample_log2) / (team.lanes * HAND), room, tally_bytes(&selection), &team);
    search.sample = ledger.stock;
    narrow(&search, bound, 0, INPUTS_OF_KERNEL, &span, &team, table, &selection, &g);
    if (team.lane != 0)
        return;
    const __local notes_t *notes = search.notes;
    const long rank = notes->stage == VOID ? -1 : bound_rank(notes->taken, bound, BRACKET_SIGMAS, table, &selection);
    const bool is_outside = rank < 0 || rank >= (long)notes->taken;
    const ORD end = bound % 2 ? ABSENT : 0, found = notes->stage == SPLIT ? notes->high : notes->tie;
    ledger.brackets[bound / 2].bound[bound % 2] = is_outside ? end : found;
    ledger.brackets[bound / 2].may_repeat[bound % 2] = is_outside || notes->stage != SPLIT;
}
