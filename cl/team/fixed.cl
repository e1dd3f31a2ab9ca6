/* For a kernel whose groups have ITEMS work-items, in teams of LANES neighbours. With those as
 * constants, a compiler keeps far less in registers. */
/* Needs: ITEMS, LANES. */

INLINE team_t join_fixed_team(uint item, const grid_t *grid, geometry_t *g)
{
    team_t team;
    team.item = item;
    team.lanes = LANES;
    team.across = 1;
    team.teams = ITEMS / LANES;
    team.lane = item % LANES;
    team.number = team.teams > 1 ? item / LANES : 0;
    team.first_worker = (number_t)(grid->first_batch + group_number(0)) * grid->rounds * team.teams + team.number;
    g->run_lanes_log2 = popcount(LANES - 1);
    return team;
}

/* A poll tells a whole group whether any of its work-items says yes. It has two words of local memory,
 * which start as 0. They are used in turn, so that one barrier is enough. */
typedef struct {
    __local uint *words;
    uint round;
} poll_t;

INLINE bool any_in_group(poll_t *poll, bool yes)
{
    if (yes)
        atomic_xchg(&poll->words[poll->round % 2], poll->round + 1);
    MEET(CLK_LOCAL_MEM_FENCE);
    poll->round++;
    return poll->words[(poll->round - 1) % 2] == poll->round;
}

/* Gives the sum over a team's earlier lanes, and turns `x` into that over all. Each step adds up four
 * sums of the last. The whole group calls it, with two words of room for each work-item, and passes a
 * barrier before the next call. */
INLINE uint sum_before(uint *x, __local uint *room, const team_t *team)
{
    uint before = 0;
    UNROLLED for (uint apart = 1; apart < LANES; room += max(ITEMS / apart, 4u), apart *= 4) {
        const uint mine = team->item / apart;
        if (team->item % apart == 0)
            room[mine] = *x;
        MEET(CLK_LOCAL_MEM_FENCE);
        if (2 * apart == LANES) {
            before += mine & 1 ? room[mine ^ 1] : 0;
            *x += room[mine ^ 1];
        } else {
            const uint4 sums = ((const __local uint4 *)room)[mine / 4];
            before += (mine & 2 ? sums.x + sums.y : 0) + (mine & 1 ? (mine & 2 ? sums.z : sums.x) : 0);
            *x = sums.x + sums.y + sums.z + sums.w;
        }
    }
    return before;
}
