/* Reads an input that is broadcast, while another is staged. It is small, so the cache holds it. Or
 * it is a position, as in position.cl. The functions are those of staged.cl. */
/* Needs: INPUT, IS_POSITION, SRC_STORAGE, UNROLL, VECTOR. */

typedef struct {
    uint nothing;
} FROM(cargo);

INLINE void FROM(open_cargo)(FROM(cargo) *cargo, uint item, const stage_t *stage)
{
}

INLINE void FROM(load_cargo)(FROM(cargo) *cargo, input_t in, const box_t *box, uint item, const stage_t *stage,
                             const geometry_t *g)
{
}

INLINE void FROM(unload_cargo)(const FROM(cargo) *cargo, input_t in, const box_t *box, uint item,
                               const stage_t *stage, const geometry_t *g)
{
}

INLINE void FROM(fetch_staged)(RAW raw[UNROLL], input_t in, const box_t *box, int start, const int offsets[UNROLL],
                               const block_t *b, const stage_t *stage, const geometry_t *g)
{
    const offset_t origin = box->origin.of[INPUT] + start;
    FOR_VECTORS(v, b) {
        const COMPONENTS_V(int) exists = {present(b, v)};
        COMPONENTS_V(SRC_STORAGE) x;
        UNROLLED for (int j = 0; j < VECTOR; j++) {
            const int at = offsets[v] + j * stage->input[INPUT].component_step;
#if IS_POSITION
            x.at[j] = (SRC_STORAGE)BASE_OF(SOURCE(g)) + origin + at;
#else
            x.at[j] = (ELEMENTS(in) + origin)[exists.at[j] ? at : offsets[0]];
#endif
        }
        raw[v] = x.all;
    }
}
