/* A reader that needs its barriers: each work-item's one vector is loaded by another work-item,
 * and left for it in local memory. Elements are doubled on the way, to show that they came here. */

INLINE __local SRC_STORAGE *FROM(copies)(input_t in)
{
    return (__local SRC_STORAGE *)((__local long *)READER_ROOM(in) + get_local_size(0));
}

INLINE void FROM(prepare)(input_t *in, const cursor_t *c, bool busy, const team_t *team, const geometry_t *g)
{
    __local long *starts = (__local long *)READER_ROOM(*in);
    const uint other = get_local_size(0) - 1 - team->item;
    const source_t *s = SOURCE(g);
    in->note[INPUT] = team->item * VECTOR;
    starts[team->item] = busy ? FROM(vector_at)(c, 0, g) : s->first;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < VECTOR; j++)
        FROM(copies)(*in)[other * VECTOR + j] = 2 * ELEMENTS(*in)[clamp(starts[other] + FROM(component_at)(j, s), s->first, s->last)];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    COMPONENTS_V(SRC_STORAGE) x;
    for (int j = 0; j < VECTOR; j++)
        x.at[j] = FROM(copies)(in)[in.note[INPUT] + j];
    return x.all;
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return true;
}
