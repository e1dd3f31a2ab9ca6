/* Reads shapes whose inner axes are too short or too odd for wide loads.
 *
 * A group copies a box of the input to local memory, the stage, in aligned pieces that pay no heed
 * to the axes. Its teams then read their workers' elements from there. For each box in turn, every
 * work-item of the group calls:
 *   load_cargo()     which starts its loads; it can go on reading the last box meanwhile
 *   unload_cargo()   which puts them in the stage, between barriers
 * and then, for each of its team's workers, find_portion() and read_portion(). */
/* Needs: EACH_INPUT, HAS_WORDS, INDEX, INPUTS, MAPS, STAGE_ITEMS, UNROLL, VECTOR, WALK,
 * WHOLE_SLICES. */

#define CARGO_FIELD(i) cargo_##i of##i;
#define OPEN_CARGO(i) open_cargo_##i(&cargo.of##i, item, stage);
#define LOAD_CARGO(i) load_cargo_##i(&cargo->of##i, in, box, item, stage, g);
#define UNLOAD_CARGO(i) unload_cargo_##i(&cargo->of##i, in, box, item, stage, g);

typedef struct {
    EACH_INPUT(CARGO_FIELD)
} cargo_t;

INLINE __local int *listed_offsets(input_t in, int input, const stage_t *stage)
{
    return (__local int *)(in.room + stage->input[input].offsets_at);
}

/* Comes before anything else. */
INLINE cargo_t open_stage(input_t in, uint item, const stage_t *stage)
{
    _Pragma("nounroll") for (uint v = item; WALK == WALK_LIST && !WHOLE_SLICES && v < stage->offsets; v += STAGE_ITEMS)
        UNROLLED for (int i = 0; i < INPUTS; i++)
            listed_offsets(in, i, stage)[v] = IN_NEST(int, v, stage->vector_nest, stage->input[i].vector_step);
    cargo_t cargo = {0};
    EACH_INPUT(OPEN_CARGO)
    return cargo;
}

INLINE void load_cargo(cargo_t *cargo, input_t in, const box_t *box, uint item, const stage_t *stage,
                       const geometry_t *g)
{
    EACH_INPUT(LOAD_CARGO)
}

INLINE void unload_cargo(const cargo_t *cargo, input_t in, const box_t *box, uint item, const stage_t *stage,
                         const geometry_t *g)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_INPUT(UNLOAD_CARGO)
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* `worker` counts within the box. Lanes that read words divide the rows into stretches, and others
 * take turns. */
INLINE portion_t find_portion(const box_t *box, uint worker, const team_t *team, const stage_t *stage)
{
    const uint turns = rows_in(box, stage) >> stage->rows_log2, lanes_log2 = 31 - clz(team->lanes);
    const uint first = WALK == WALK_WORDS ? team->lane * turns >> lanes_log2 : team->lane;
    portion_t portion;
    portion.vectors = WALK == WALK_WORDS ? ((team->lane + 1) * turns >> lanes_log2) - first
                      : WHOLE_SLICES       ? UNROLL
                                           : ((turns + team->lanes - 1 - first) >> lanes_log2) * stage->vectors_in_rows;
    portion.index = box->index + (UNSIGNED(INDEX))first * (UNSIGNED(INDEX))stage->lane_weight;
    UNROLLED for (int i = 0; i < INPUTS; i++)
        portion.start[i] = IN_NEST(int, worker, stage->worker_nest, stage->input[i].worker_step) +
                           (int)first * stage->input[i].lane_step;
    return portion;
}

/* Of a block that starts at a portion's vector `first`, or its element `first` if it is in words.
 * Gives what they count from, which is the same for most work-items where it can be. */
INLINE int find_offsets(int offsets[UNROLL], int first, input_t in, int input, const stage_t *stage)
{
#if WALK == WALK_LIST && !WHOLE_SLICES
    UNROLLED for (int v = 0; v < UNROLL; v += 4) {
        const int4 four = *(const __local int4 *)(listed_offsets(in, input, stage) + first + v);
        offsets[v] = four.s0, offsets[v + 1] = four.s1, offsets[v + 2] = four.s2, offsets[v + 3] = four.s3;
    }
    return 0;
#else
    const int32_t *step = stage->input[input].vector_step;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        offsets[v] = WALK == WALK_LIST ? IN_NEST(int, (uint)v, stage->vector_nest, step) : v * (WALK == WALK_WORDS ? VECTOR : 1) * step[0];
    return first * step[0];
#endif
}

#define READ_STAGED(i)                                                        \
    raw_##i raw##i[UNROLL] = {0};                                             \
    vector_##i vectors##i[UNROLL];                                            \
    const int start##i = portion->start[i] + find_offsets(offsets, first, in, i, stage); \
    fetch_staged_##i(raw##i, in, box, start##i, offsets, b, stage, g);        \
    UNROLLED for (int v = 0; v < UNROLL; v++)                                 \
        vectors##i[v] = decode_##i(raw##i[v]);

/* Reads at least one of a portion's vectors, from `first` on. If they are in words, the block is an
 * edge of so many `rows`, and its first `unmasked` vectors must be whole. */
INLINE void read_portion(block_t *b, input_t in, const box_t *box, const portion_t *portion, int first, int vectors,
                         int rows, int unmasked, const stage_t *stage, const geometry_t *g)
{
    b->vectors = vectors;
    b->is_edge = WALK == WALK_WORDS;
    b->from = 0;
    b->to = rows;
    b->unmasked = unmasked;
    b->columns = 1;
    b->vector_weight = (INDEX)stage->vector_weight;
    b->row_weight = (INDEX)stage->row_weight;
    b->index = portion->index + (UNSIGNED(INDEX))first * (UNSIGNED(INDEX))(b->is_edge ? b->row_weight : b->vector_weight);
    int offsets[UNROLL];
    EACH_INPUT(READ_STAGED)
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        if (!MAPS || v == 0 || v < vectors)
            put_vector(EACH_INPUT(NTH_VECTOR) b, v, g);
        else
            clear_vector(b, v);
#if HAS_WORDS
        b->words[v] = raw0[v];
#endif
    }
}

/* Reads one vector, from any place in a portion. */
INLINE void read_single(block_t *b, input_t in, const box_t *box, portion_t portion, int at, int rows,
                        const stage_t *stage, const geometry_t *g)
{
#if WALK == WALK_LIST
    /* A list of offsets can only be read from the start of a block. */
    UNROLLED for (int i = 0; i < INPUTS; i++)
        portion.start[i] += IN_NEST(int, (uint)at, stage->vector_nest, stage->input[i].vector_step);
    portion.index += (UNSIGNED(INDEX))at * (UNSIGNED(INDEX))stage->vector_weight;
    at = 0;
#endif
    read_portion(b, in, box, &portion, at, 1, rows, 0, stage, g);
}
