/* Adds up a real over a team's lanes, or finds the largest, and leaves the same bits in each lane.
 * That is far cheaper than merging states, for work that takes several such steps. The whole group
 * calls it. It uses the teams' local memory, which must hold two reals for each output. */
/* Needs: RADIX, REAL, STRATEGY, WIDTH. */

typedef struct {
    const team_t *team;
    const grid_t *grid;
    __local REAL *room;
    uint turn; /* the half of the room to use next. With two, one barrier in each step is enough. */
} totals_t;

#define COMBINE(a, b) (largest ? REAL_MAX(a, b) : (a) + (b))

/* Lanes that a step through local memory combines. */
#define RADIX 8

INLINE W(REAL) over_team(W(REAL) x, bool largest, totals_t *t)
{
#if STRATEGY != STRATEGY_ITEM
    const uint span = t->team->lanes * t->team->across, items = get_local_size(0);
    uint apart = t->team->across;
#if SHUFFLES
    for (; apart < min(span, subgroup_width(t->grid)); apart *= 2) {
        union { W(REAL) all; uint word[sizeof x / 4]; } other = {x};
        UNROLLED for (int w = 0; w < (int)sizeof x / 4; w++)
            other.word[w] = shuffled(other.word[w], apart);
        x = COMBINE(x, other.all);
    }
#endif
    for (; apart < span; apart *= RADIX) {
        __local REAL *room = t->room + (t->turn ^= 1) * items * WIDTH;
        const uint count = min(span / apart, (uint)RADIX), first = t->team->item & ~((count - 1) * apart);
        COMPONENTS_W(REAL) mine = {x};
        UNROLLED for (int c = 0; c < WIDTH; c++)
            room[c * items + t->team->item] = mine.at[c];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint lane = 0; lane < count; lane++) {
            UNROLLED for (int c = 0; c < WIDTH; c++)
                mine.at[c] = room[c * items + first + lane * apart];
            x = lane ? COMBINE(x, mine.all) : mine.all;
        }
    }
#endif
    return x;
}

#undef COMBINE
#undef RADIX

INLINE W(REAL) team_sum(W(REAL) x, totals_t *t) { return over_team(x, false, t); }

/* If a lane has NaN, each gets either that or the largest of the others. */
INLINE W(REAL) team_max(W(REAL) x, totals_t *t) { return over_team(x, true, t); }
