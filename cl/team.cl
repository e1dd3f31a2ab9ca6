/* A team is the work-items that share a worker: one, part of a subgroup, or
 * part of a work-group. */

#define STRATEGY_ITEM 1
#define STRATEGY_SUBGROUP 2
#define STRATEGY_GROUP 3

typedef struct {
    uint item;   /* in the group */
    uint lane;   /* in the team */
    uint lanes;
    uint across; /* how far apart the team's items lie */
    uint number; /* of the team in the group */
    uint teams;  /* in the group */
} team_t;

INLINE team_t join_team(uint item, const stage_t *stage)
{
    const uint lanes_log2 = STRATEGY == STRATEGY_ITEM ? 0 : stage->lanes_log2;
    const uint across_log2 = STRATEGY == STRATEGY_ITEM ? 0 : stage->across_log2;
    team_t team;
    team.item = item;
    team.lanes = 1u << lanes_log2;
    team.across = 1u << across_log2;
    team.lane = item >> across_log2 & (team.lanes - 1);
    team.number = (item >> lanes_log2 & -team.across) + (item & (team.across - 1));
    team.teams = (uint)get_local_size(0) >> lanes_log2;
    return team;
}

/* The team's worker in one of its rounds. */
INLINE ulong worker_of(const team_t *team, uint round, const stage_t *stage)
{
    const ulong batch = stage->first_batch + get_group_id(0);
    return (batch * stage->rounds + round) * team->teams + team->number;
}

INLINE ulong split_of(const stage_t *stage)
{
    return stage->first_split + get_group_id(1);
}
