/* The kernel that takes the input into counters. Where a group has no room for all of a slice's bins,
 * several may read the same elements, each for a window of the bins. `step` is the pass. */
/* Needs: PASSES, SURE_PASSES, WINDOWS. */

__kernel void count_elements(BINS_PARAMETERS)
{
    const geometry_t g = geometry;
    const bins_t copy = bins;
    const team_t team = join_team(get_local_id(0), &grid);
    const uint windows = WINDOWS ? max(bins.windows, 1u) : 1;
    const number_t slice = team.first_worker / windows;
    board_t board = view_board(scratch, (__local uint *)room, &copy);
    board.first_slice = slice - team.number;
    board.teams = team.teams;
    board.first_bin = WINDOWS ? team.first_worker % windows * bins.entries : 0;
    const uint copy_number = team.lane & ((1u << bins.copies_log2) - 1);
    const sink_t sink = SINK;
    const number_t valid = slice < g.workers ? slice : 0;
    edges_t edges;
    open_edges(&edges, constants, &copy);
    taker_t taker = {&board, &edges, number_of_slice(valid, &sink, &g),
                     4 * ((team.number << bins.copies_log2) + copy_number),
                     WINDOWS ? min(bins.entries, bins.count - board.first_bin) : bins.count,
                     (WINDOWS ? bins.entries : bins.count) + (team.item & (bins.spare_bins - 1))};
    const bool is_needed = PASSES == SURE_PASSES || bins.step < SURE_PASSES || *wants_more_passes(&board);
    range_t range = tiles_of(split_of(&grid), &grid, &g);
    range.end = slice < g.workers && is_needed ? range.end : 0;
    board.entries = is_needed ? board.entries : 0;
    clear_near(&board);
    take_range(&taker, INPUTS_OF_KERNEL, valid, range, &team, table, &g);
    meet();
    hand_on(&board);
}
