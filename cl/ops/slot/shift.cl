/* Moves a slot's states between the components of a vector, for family/scan/strips.cl. */
/* Needs: REAL, WIDTH. */

#undef VISIT_TOTAL
#define VISIT_TOTAL(name) VISIT(REAL, name.sum) VISIT(REAL, name.error)
#undef VISIT
#define VISIT(type, name)                                                            \
    {                                                                                \
        const COMPONENTS_W(type) from = {state.name};                                \
        COMPONENTS_W(type) to;                                                       \
        UNROLLED for (int j = 0; j < WIDTH; j++)                                     \
            to.at[j] = from.at[(j % period - by + WIDTH) % WIDTH];                   \
        moved.name = PICK_W(type, wanted, to.all, moved.name);                       \
    }

/* Component j gets the state of component j % period - by, counted round, or the identity if it is not `wanted`. */
INLINE state_t PER_SLOT(shift)(state_t state, int by, int period, W(int) wanted)
{
    state_t moved = identity();
    STATE
    return moved;
}
