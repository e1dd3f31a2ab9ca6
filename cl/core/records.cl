/* The kernel that merges the records of two states into a third, or finishes
 * those of one. A worker is one record, and the inputs are the states. The family
 * has defined do_records(). */
/* Needs: INPUTS. */

OUTLINE void record_rounds(input_t in, const team_t team, const sink_t sink, const held_t held, uint rounds,
                           const geometry_t g)
{
    for (uint round = 0; round < rounds && worker_of(&team, round) < (number_t)g.workers; round++) {
        const place_t at = find_input(worker_of(&team, round), &g, sink.table);
        do_records((const __global ulong *)in.of[0] + at.of[0],
                   (const __global ulong *)in.of[INPUTS - 1] + at.of[INPUTS - 1], worker_of(&team, round), &sink, &held, &g);
    }
}

__kernel void records(PARAMETERS, const held_t held)
{
    const sink_t sink = SINK;
    record_rounds(INPUTS_OF_KERNEL, join_team(get_local_id(0), &grid), sink, held, grid.rounds, geometry);
}
