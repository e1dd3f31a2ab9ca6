/* A team of one work-item has nothing to merge. */
/* Needs: no defines. */

INLINE void merge_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
}

INLINE void merge_team_in_order(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
}

INLINE void tell_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
}
