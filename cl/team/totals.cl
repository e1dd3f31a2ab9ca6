/* Adds up reals over a team's lanes, or finds the largest, and leaves the same bits in each lane.
 * That is far cheaper than merging states, for work that takes several such steps. The whole group
 * calls it. It uses the teams' local memory, which must hold twice the reals of a step. */
/* Needs: BRANCHES_AS_ONE, RADIX, REAL, STRATEGY, WIDTH. */

typedef struct {
    const team_t *team;
    const grid_t *grid;
    uint items; /* in the group */
    __local REAL *room;
    uint turn; /* the half of the room to use next. With two, one barrier in each step is enough. */
} totals_t;

#define COMBINE(a, b) (largest ? REAL_MAX(a, b) : (a) + (b))
#define FOR_REALS(k) UNROLLED for (int k = 0; k < 2; k++) if (k < reals)

/* Lanes that a step through local memory combines. */
#define RADIX 8

INLINE void over_team(W(REAL) x[2], int reals, bool largest, totals_t *t)
{
#if STRATEGY != STRATEGY_ITEM
    const uint span = t->team->lanes * t->team->across;
    uint apart = t->team->across;
#if SHUFFLES
    for (; apart < min(span, subgroup_width(t->grid)); apart *= 2) {
        FOR_REALS(k) {
            union { W(REAL) all; uint word[sizeof *x / 4]; } other = {x[k]};
            UNROLLED for (int w = 0; w < (int)sizeof *x / 4; w++)
                other.word[w] = shuffled(other.word[w], apart);
            x[k] = COMBINE(x[k], other.all);
        }
    }
#endif
    for (; apart < span; apart *= RADIX) {
        __local REAL *room = t->room + (t->turn ^= 1) * t->items;
        const uint count = min(span / apart, (uint)RADIX), first = t->team->item & ~((count - 1) * apart);
        FOR_REALS(k) {
            const COMPONENTS_W(REAL) mine = {x[k]};
            UNROLLED for (int c = 0; c < WIDTH; c++)
                room[2 * (k * WIDTH + c) * t->items + t->team->item] = mine.at[c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint lane = 0; lane < count; lane++) {
            FOR_REALS(k) {
                COMPONENTS_W(REAL) other;
                UNROLLED for (int c = 0; c < WIDTH; c++)
                    other.at[c] = room[2 * (k * WIDTH + c) * t->items + first + lane * apart];
                x[k] = lane ? COMBINE(x[k], other.all) : other.all;
            }
        }
    }
#endif
}

#undef COMBINE
#undef FOR_REALS
#undef RADIX

INLINE void team_sums(W(REAL) x[2], totals_t *t) { over_team(x, 2, false, t); }

INLINE W(REAL) team_sum(W(REAL) x, totals_t *t)
{
    W(REAL) all[2] = {x, x};
    over_team(all, 1, false, t);
    return all[0];
}

/* If a lane has NaN, each gets either that or the largest of the others. */
INLINE W(REAL) team_max(W(REAL) x, totals_t *t)
{
    W(REAL) all[2] = {x, x};
    over_team(all, 1, true, t);
    return all[0];
}

/* Whether to take a step that some team wants. Teams that wait for each other within steps get the
 * same answer. Without VOTES it is always yes. BRANCHES_AS_ONE says that the team is the whole group,
 * and that its driver allows a barrier in a branch. */
#if STRATEGY == STRATEGY_ITEM || BRANCHES_AS_ONE || defined(HAS_VOTE)
#define VOTES 1
#else
#define VOTES 0
#endif

INLINE bool any_team(bool wants, const totals_t *t)
{
#if STRATEGY == STRATEGY_ITEM || BRANCHES_AS_ONE
    return wants;
#elif VOTES
    return vote(wants, t->team->lanes * t->team->across > subgroup_width(t->grid));
#else
    return true;
#endif
}
