#include "plan/stage_argument.h"

#include "plan/geometry.h"

#include <string.h>

/* Loops, from the inside out. */
typedef struct {
    int depth;
    int64_t size[NEST_DEPTH], stride[NEST_DEPTH];
} loops_t;

static void add_loop(loops_t *loops, int64_t size, int64_t stride)
{
    loops->size[loops->depth] = size;
    loops->stride[loops->depth] = stride;
    loops->depth += size > 1;
}

/* Gives the nest, and its steps. */
static nest_t make_nest(const loops_t *loops, int64_t steps[NEST_DEPTH])
{
    nest_t nest = {{0}};
    int64_t divisor = 1;
    memset(steps, 0, NEST_DEPTH * sizeof *steps);
    steps[0] = loops->stride[0];
    for (int d = 1; d < loops->depth; d++) {
        divisor *= loops->size[d - 1];
        nest.magic[d - 1] = (uint32_t)ceil_div(INT64_C(1) << 32, divisor);
        steps[d] = loops->stride[d] - loops->size[d - 1] * loops->stride[d - 1];
    }
    return nest;
}

static nest_t make_short_nest(const loops_t *loops, int32_t steps[NEST_DEPTH])
{
    int64_t wide[NEST_DEPTH];
    const nest_t nest = make_nest(loops, wide);
    for (int d = 0; d < NEST_DEPTH; d++)
        steps[d] = (int32_t)wide[d];
    return nest;
}

static void describe_pieces(const fcl_stage_box *box, stage_t *stage)
{
    loops_t from = {0}, to = {0};
    for (int d = 0; d < NEST_DEPTH; d++) {
        add_loop(&from, box->copy[d].size, box->copy[d].from);
        add_loop(&to, box->copy[d].size, box->copy[d].to);
    }
    make_nest(&from, stage->from_step);
    stage->piece_nest = make_short_nest(&to, stage->to_step);
    stage->pieces = (uint32_t)box->pieces;
    stage->reach = box->reach;
    stage->row_pieces = (uint32_t)box->row_pieces;
    stage->row_reach = box->row_reach;
}

/* From one of a lane's turns to its next, in turns of any lane. */
static int64_t turns_apart(const fcl_staging *s)
{
    return s->walk == WALK_WORDS ? 1 : s->team.lanes;
}

static void describe_input(const fcl_planner *p, const fcl_staging *s, int input, stage_t *stage)
{
    const fcl_box_axes *kept = &s->box.kept, *reduced = &s->box.reduced;
    const bool is_staged = !p->recipe->reader[input]->gathers;
    staged_t *described = &stage->input[input];
    loops_t workers = {0}, vectors = {0};
    for (int a = 0; a < kept->rank; a++)
        add_loop(&workers, kept->size[a],
                 is_staged ? kept->step[a] : p->problem->kept[a].in[input]);
    for (int a = 0; a < reduced->rank; a++) {
        const int64_t together = a == 0 && s->walk != WALK_WORDS ? s->vector : 1;
        const int64_t stride = is_staged ? reduced->step[a] : p->problem->reduced[a].in[input];
        const bool is_run = a == reduced->rank - 1;
        add_loop(&vectors, reduced->size[a] / together,
                 stride * together * (is_run ? turns_apart(s) : 1));
        described->lane_step = (int32_t)(stride * together);
    }
    described->box_step = kept->size[kept->rank - 1] * p->problem->kept[kept->rank - 1].in[input];
    described->component_step = (int32_t)p->problem->reduced[0].in[input];
    stage->worker_nest = make_short_nest(&workers, described->worker_step);
    stage->vector_nest = make_short_nest(&vectors, described->vector_step);
}

static void describe_boxes(const fcl_planner *p, const fcl_staging *s, stage_t *stage)
{
    const fcl_box_axes *kept = &s->box.kept, *reduced = &s->box.reduced;
    const int64_t cut = p->problem->kept[kept->rank - 1].size, part = kept->size[kept->rank - 1];
    const int64_t rows = reduced->size[reduced->rank - 1], at_a_time = fcl_rows_at_a_time(s);
    const int64_t weight = p->problem->reduced[0].weight;
    *stage = (stage_t){
        .boxes = fcl_make_axis(ceil_div(cut, part), 0),
        .cut_workers = (uint64_t)(kept->count / part * cut),
        .box_count = (uint64_t)fcl_box_count(p, &s->box),
        .lane_weight = weight * at_a_time,
        .vector_weight = weight * s->vector * turns_apart(s),
        .row_weight = weight,
        .workers = (uint32_t)kept->count,
        .teams = (uint32_t)s->teams,
        .rows = (uint32_t)rows,
        .rows_log2 = (uint32_t)floor_log2(at_a_time),
        .vectors_in_rows = (uint32_t)(reduced->count / rows * at_a_time / s->vector),
    };
    if (s->walk == WALK_LIST && !s->whole_slices)
        stage->offsets = (uint32_t)(ceil_div(fcl_portion_vectors(s), s->unroll) * s->unroll);
}

void fcl_describe_stage(const fcl_planner *p, const fcl_staging *staging, stage_t *stage)
{
    describe_boxes(p, staging, stage);
    describe_pieces(&staging->box, stage);
    for (int i = 0; i < p->request->input_count; i++)
        describe_input(p, staging, i, stage);
}
