/* A team is the work-items that share a worker: one, part of a subgroup, or
 * part of a work-group. */
/* Needs: BREAKS_ASSEMBLY, BREAKS_BRANCHES, GROUP_TREE, ON_CPU, SPLITS_FIRST, STAGED, STRATEGY. */

/* What can be a function: all of a lone work-item's job, or else the pieces
 * between a team's barriers. */
#if STRATEGY == STRATEGY_ITEM && !STAGED
#define AROUND_TEAM OUTLINE
#define IN_TEAM INLINE
#else
#define AROUND_TEAM INLINE
#define IN_TEAM OUTLINE
#endif

/* A barrier that any branch may follow. If nothing stands between the two, POCL sends all work-items
 * the same way. */
#if BREAKS_BRANCHES && BREAKS_ASSEMBLY
#define MEET(fence) do { barrier(fence); volatile int between = 0; (void)between; } while (0)
#elif BREAKS_BRANCHES
#define MEET(fence) do { barrier(fence); __asm__ volatile(""); } while (0)
#else
#define MEET(fence) barrier(fence)
#endif

/* An `if` that the whole group takes, and that may have barriers in it. POCL has miscompiled those, but
 * not loops. */
#define ONCE_IF(condition) for (bool pending = (condition); pending; pending = false)

typedef struct {
    number_t first_worker;
    uint item;   /* in the group */
    uint lane;   /* in the team */
    uint lanes;
    uint across; /* how far apart the team's items lie */
    uint number; /* of the team in the group */
    uint teams;  /* in the group */
} team_t;

/* The group's batch of workers in dimension 0, and its split in 1. A device starts groups along
 * dimension 0 first, and is fastest if those lie together in memory. So SPLITS_FIRST renumbers them, to
 * start all the splits of a batch before those of the next. */
INLINE size_t group_number(uint dimension)
{
    if (!SPLITS_FIRST)
        return get_group_id(dimension);
    const uint splits = get_num_groups(1), place = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    return dimension ? place % splits : place / splits;
}

INLINE team_t join_team(uint item, const grid_t *grid)
{
    const uint lanes_log2 = STRATEGY == STRATEGY_ITEM ? 0 : grid->lanes_log2;
    const uint across_log2 = STRATEGY == STRATEGY_ITEM ? 0 : 31 - clz(grid->across);
    team_t team;
    team.item = item;
    team.lanes = 1u << lanes_log2;
    team.across = 1u << across_log2;
    team.lane = item >> across_log2 & (team.lanes - 1);
    team.number = (item >> lanes_log2 & -team.across) + (item & (team.across - 1));
    if (GROUP_TREE && team.across != grid->across) {
        team.across = grid->across;
        team.lane = item / team.across;
        team.number = item - team.lane * team.across;
    }
    team.teams = (uint)get_local_size(0) >> lanes_log2;
    team.first_worker = (number_t)(grid->first_batch + group_number(0)) * grid->rounds * team.teams + team.number;
    return team;
}

/* For a kernel that has one round on a GPU. A compiler that knows so keeps nothing in registers for the
 * next. */
#define FOR_ROUNDS(round, rounds) \
    _Pragma("unroll 1") for (uint round = 0, more = true; more && round < (rounds); \
                             round++, more = ON_CPU || BREAKS_BRANCHES)

/* The team's worker in one of its rounds. */
INLINE number_t worker_of(const team_t *team, uint round)
{
    return team->first_worker + round * team->teams;
}

INLINE number_t split_of(const grid_t *grid)
{
    return grid->first_split + group_number(1);
}

/* The tiles of a split. */
typedef struct {
    number_t begin, end;
} range_t;

INLINE range_t tiles_of(number_t split, const grid_t *grid, const geometry_t *g)
{
    const number_t share = grid->tiles_per_split, tiles = g->tiles;
    const number_t begin = min(split * share, tiles);
    const range_t range = {begin, min(begin + share, tiles)};
    return range;
}
