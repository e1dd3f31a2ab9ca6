#include "family/scan/plan.h"

#include "family/scan/detail.h"
#include "family/scan/panels.h"
#include "family/scan/strips.h"
#include "family/scan/tiles.h"
#include "family/scan/walk.h"

/* Takes what the forced choices imply for the strategy and the vector. */
static foldcl_status check_forced(fcl_planner *p)
{
    foldcl_choices *f = &p->forced;
    const bool shares = f->strategy == FOLDCL_STRATEGY_WORK_GROUP || f->lanes > 1 || f->merge ||
                        f->exchange == FOLDCL_EXCHANGE_PTX;
    const bool has_vectors = f->vector > 1 || f->output_vectors == FOLDCL_ON;
    const bool is_alone =
        f->strategy == FOLDCL_STRATEGY_WORK_ITEM || has_vectors || (f->lanes == 1 && !shares);
    if (f->strategy == FOLDCL_STRATEGY_SUBGROUP || f->exchange == FOLDCL_EXCHANGE_SUBGROUPS ||
        (f->merge && f->merge != FOLDCL_MERGE_TREE))
        return UNSUPPORTED(p->error,
                           "a scan does not use subgroups: its work-groups merge by a tree");
    if (shares && is_alone)
        return UNSUPPORTED(p->error, "a scan has either the work-item strategy, which may have "
                                     "vectors, or the lanes of a whole work-group");
    if (shares && f->lanes && f->group_size && f->lanes != f->group_size)
        return UNSUPPORTED(p->error, "a scan's lanes are its whole group, but %d of %d are forced",
                           f->lanes, f->group_size);
    if (has_vectors && (f->vector == 1 || f->output_vectors == FOLDCL_OFF))
        return UNSUPPORTED(
            p->error, "a scan's vectors are output vectors, so both or neither must be forced");
    if (max64(f->group_size, f->lanes) > p->traits->max_group)
        return UNSUPPORTED(p->error, "%d work-items are forced, but a group holds at most %d here",
                           (int)max64(f->group_size, f->lanes), p->traits->max_group);
    f->strategy = shares     ? FOLDCL_STRATEGY_WORK_GROUP
                  : is_alone ? FOLDCL_STRATEGY_WORK_ITEM
                             : FOLDCL_STRATEGY_AUTO;
    if (!f->vector)
        f->vector = has_vectors ? 2 : f->output_vectors == FOLDCL_OFF;
    return FOLDCL_OK;
}

static fcl_scan_method choose_method(fcl_planner *p)
{
    const bool tiles = p->forced.strategy ? p->forced.strategy == FOLDCL_STRATEGY_WORK_GROUP
                                          : !p->request->from_state && fcl_suits_scan_tiles(p);
    p->schedule->why_strategy = p->forced.strategy ? "forced"
                                : tiles ? "too few slices lie side by side to fill the loads"
                                        : "each work-item can follow memory by itself";
    return tiles                      ? SCAN_TILES
           : fcl_suits_scan_strips(p) ? SCAN_STRIPS
           : p->traits->cpu           ? SCAN_PANELS
                                      : SCAN_WALK;
}

static foldcl_status note_choices(fcl_planner *p)
{
    const fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    foldcl_choices *chosen = &p->schedule->chosen;
    if (p->forced.exchange == FOLDCL_EXCHANGE_PTX && !program->chained)
        return UNSUPPORTED(p->error, "the forced exchange does not fit: a scan uses inline PTX "
                                     "only for rows, on NVIDIA since Volta");
    chosen->strategy = p->recipe->strategy;
    chosen->merge = p->recipe->merge;
    chosen->exchange = p->recipe->exchange;
    chosen->group_size = (int)ceil_pow2(program->items);
    chosen->lanes = program->method == SCAN_TILES ? program->items : 1;
    chosen->unroll = (int)min64(program->depth, MAX_FORCED_UNROLL);
    return FOLDCL_OK;
}

static foldcl_status (*const planners[])(fcl_planner *) = {
    [SCAN_PANELS] = fcl_plan_scan_panels,
    [SCAN_STRIPS] = fcl_plan_scan_strips,
    [SCAN_WALK] = fcl_plan_scan_walk,
    [SCAN_TILES] = fcl_plan_scan_tiles,
};

foldcl_status fcl_plan_scan(fcl_planner *p)
{
    fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    TRY(check_forced(p));
    const bool carries = p->request->from_state;
    /* A record has one column. A GPU's vectors are only for shapes that are sure to be aligned. */
    if (carries || (p->request->general && !p->traits->cpu && !p->forced.vector))
        p->forced.vector = 1;
    /* A record's indices allow for any length, and rows are counted a little past the last. */
    p->recipe->index_bits = carries || p->request->length > INT32_MAX / 2 ? 64 : 32;
    p->recipe->strategy = FOLDCL_STRATEGY_WORK_ITEM;
    p->recipe->exchange = FOLDCL_EXCHANGE_LOCAL;
    if (p->model)
        *program = DETAIL_OF(const fcl_scan_detail, p->model)->program;
    else
        program->method = choose_method(p);
    TRY(planners[program->method](p));
    return note_choices(p);
}
