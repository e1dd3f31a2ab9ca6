/* Folds an input that is staged. A group does `rounds` boxes of workers, each through the tiles of
 * its split. If those are several, a box has at most one worker for each team. */
/* Needs: GROUP_TREE, STAGE_ITEMS, UNROLL, VECTOR, WALK, WHOLE_SLICES. */

/* The shortest slices are mostly waits for local memory, which a few at once can share. */
#if UNROLL * VECTOR <= 4
#define SLICES_UNROLLED _Pragma("unroll 4")
#else
#define SLICES_UNROLLED _Pragma("nounroll")
#endif

/* Takes what read_portion() reads. */
INLINE void take_block(fold_t *state, input_t in, const box_t *box, const portion_t *portion, int first, int vectors,
                       int rows, int unmasked, const stage_t *stage, const geometry_t *g)
{
    block_t block;
    read_portion(&block, in, box, portion, first, vectors, rows, unmasked, stage, g);
    const uint declined = fold_try(state, &block);
    const int step = WALK == WALK_WORDS ? VECTOR : 1, end = WALK == WALK_WORDS ? rows : vectors;
    _Pragma("nounroll") for (int at = 0; RARELY(declined) && at < end; at += step) {
        read_single(&block, in, box, *portion, first + at, min(end - at, step), stage, g);
        fold_take_declined(state, &block, declined);
    }
}

IN_TEAM void take_portion(fold_t *state, input_t in, const box_t *box, uint worker, const team_t *team,
                          const stage_t *stage, const geometry_t *g)
{
    const portion_t portion = find_portion(box, worker, team, stage);
    int first = 0;
#if WALK == WALK_WORDS
    /* Blocks are sized so that only the last vector needs a mask, except at the end of a run. */
    _Pragma("nounroll") while (WHOLE_SLICES || first < portion.vectors) {
        const int rows = WHOLE_SLICES ? portion.vectors : WORDS_TAKEN(portion.vectors - first, UNROLL * VECTOR);
        if (WHOLE_SLICES || rows >= (UNROLL - 1) * VECTOR) {
            take_block(state, in, box, &portion, first, UNROLL, rows, UNROLL - 1, stage, g);
            first += rows;
        } else {
            const int few = SMALLER(UNROLL, 4), taken = min(rows, few * VECTOR);
            take_block(state, in, box, &portion, first, few, taken, 0, stage, g);
            first += taken;
        }
        if (WHOLE_SLICES)
            return;
    }
#else
    _Pragma("nounroll") for (; first + UNROLL <= portion.vectors; first += UNROLL) {
        take_block(state, in, box, &portion, first, UNROLL, 0, 0, stage, g);
    }
    if (!WHOLE_SLICES && first < portion.vectors) {
        take_block(state, in, box, &portion, first, portion.vectors - first, 0, 0, stage, g);
    }
#endif
}

__kernel void fold(PARAMETERS)
{
    const geometry_t g = geometry;
    const sink_t sink = SINK;
    const input_t in = INPUTS_OF_KERNEL;
    const team_t team = join_team(item_number(), &grid);
    const number_t split = split_of(&grid);
    const range_t tiles = tiles_of(split, &grid, &g);
    number_t number = (number_t)(grid.first_batch + get_group_id(0)) * grid.rounds, tile = tiles.begin;
    const number_t stop = min(number + grid.rounds, (number_t)stage.box_count);

    fold_t state = fold_identity();
    cargo_t cargo = open_stage(in, team.item, &stage);
    box_t next = find_box(number, tile, &stage, &g, table);
    load_cargo(&cargo, in, &next, team.item, &stage, &g);
    _Pragma("nounroll") while (number < stop) {
        const box_t box = next;
        unload_cargo(&cargo, in, &box, team.item, &stage, &g);
        const bool is_last = WHOLE_SLICES || ++tile == tiles.end;
        number += is_last;
        tile = is_last ? tiles.begin : tile;
        if (number < stop) {
            if (is_last ? !move_to_next_workers(&next, &stage, &g) : !move_to_next_tile(&next, &stage, &g))
                next = find_box(number, tile, &stage, &g, table);
            load_cargo(&cargo, in, &next, team.item, &stage, &g);
        }
        const uint workers = workers_in(&box, &stage);
#if WHOLE_SLICES
        SLICES_UNROLLED for (uint worker = team.item; worker < workers; worker += STAGE_ITEMS) {
            state = fold_identity();
            take_portion(&state, in, &box, worker, &team, &stage, &g);
            deliver(&state, box.first_worker + worker, split, (__global fold_t *)scratch, &sink, &grid, &g);
        }
#else
        _Pragma("nounroll") for (uint first = 0; first < workers; first += stage.teams) {
            /* Teams that lie side by side may leave a few work-items over. */
            const bool busy = first + team.number < workers && (!GROUP_TREE || team.lane < team.lanes);
            if (busy)
                take_portion(&state, in, &box, first + team.number, &team, &stage, &g);
            /* Before the last tile a team of one is merged, since POCL has miscompiled barriers under an if. */
            team_t merging = team;
            merging.lanes = is_last ? team.lanes : 1;
            merge_team(&state, &merging, &grid, team_room(room, 0));
            if (is_last && busy && team.lane == 0)
                deliver(&state, box.first_worker + first + team.number, split, (__global fold_t *)scratch, &sink, &grid, &g);
            if (is_last)
                state = fold_identity();
        }
#endif
    }
}
