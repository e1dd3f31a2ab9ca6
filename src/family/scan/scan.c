#include "family/scan/scan.h"

#include "family/fold/fold.h"
#include "family/scan/detail.h"
#include "family/scan/panels.h"
#include "family/scan/strips.h"
#include "family/scan/tiles.h"
#include "family/scan/walk.h"
#include "family/segments/pieces.h"
#include "family/segments/segments.h"
#include "plan/call.h"
#include "plan/kit.h"
#include "plan/slots.h"

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->scan != NULL;
}

static bool claims_segments(const foldcl_reduction *reduction)
{
    return reduction->scan && reduction->segments;
}

static foldcl_status check_options(const fcl_request *request, foldcl_error *error)
{
    for (int s = 0; s < request->slot_count; s++) {
        const fcl_operator *op = fcl_operator_of(request->slots[s].op);
        if (op->takes_k || op->takes_method)
            return INVALID(error, "a scan cannot have %s, which has no running state", op->name);
    }
    return FOLDCL_OK;
}

static foldcl_status check_shape(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    const int count = fcl_reduced_count(request);
    if (count != 1)
        return INVALID(error, "a scan runs along one axis, but %s %d%s",
                       reduction->axis_count ? "it is given" : "the input has", count,
                       !reduction->axis_count && count ? ": name one in `axes`" : "");
    return reduction->segments ? fcl_check_segments(reduction, chunk, request, error) : FOLDCL_OK;
}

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

static foldcl_status plan(fcl_planner *p)
{
    fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    TRY(check_forced(p));
    /* A record has one column, and indices that any length allows. Rows are counted a little past
     * the last. */
    const bool carries = p->request->from_state;
    p->forced.vector = carries || (p->request->general && !p->traits->cpu && !p->forced.vector)
                           ? 1
                           : p->forced.vector;
    p->recipe->index_bits = carries || p->request->length > INT32_MAX / 2 ? 64 : 32;
    p->recipe->strategy = FOLDCL_STRATEGY_WORK_ITEM;
    p->recipe->exchange = FOLDCL_EXCHANGE_LOCAL;
    if (p->model)
        *program = DETAIL_OF(const fcl_scan_detail, p->model)->program;
    else
        program->method = choose_method(p);
    static foldcl_status (*const planners[])(fcl_planner *) = {[SCAN_PANELS] = fcl_plan_scan_panels,
                                                               [SCAN_STRIPS] = fcl_plan_scan_strips,
                                                               [SCAN_WALK] = fcl_plan_scan_walk,
                                                               [SCAN_TILES] = fcl_plan_scan_tiles};
    TRY(planners[program->method](p));
    return note_choices(p);
}

static void define_scan(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    const fcl_recipe *r = &o->schedule->recipe;
    bool commutes = true, reads_anywhere = !r->ragged;
    for (int s = 0; s < request->slot_count; s++)
        commutes = commutes && !request->slots[s].own;
    for (int i = 0; i < request->input_count; i++)
        reads_anywhere = reads_anywhere && !r->reader[i]->overreads;
    fcl_define_number(o, "EXCLUSIVE", request->exclusive);
    fcl_define_number(o, "REVERSE", request->reverse);
    fcl_define_number(o, "SEGMENTED", request->aux_count);
    fcl_define(o, "SEGMENT_OFFSET",
               request->aux_count ? fcl_dtype_of(request->views[request->input_count].dtype)->value
                                  : NULL);
    fcl_define_number(o, "HAS_EMPTY_PREFIXES", request->exclusive || request->aux_count);
    fcl_define(o, "KEEPS_IDENTITY", request->exclusive ? "1" : NULL);
    fcl_define_number(o, "COMMUTES", commutes);
    fcl_define_number(o, "READS_ANYWHERE", reads_anywhere);
    fcl_define_results(o);
}

static void add_tiles(const fcl_outline *o, const fcl_scan_program *program)
{
    fcl_define_number(o, "ITEMS", program->items);
    fcl_define_number(o, "TRAY_PLANES", program->planes);
    fcl_text_printf(o->text, "#define FLAT_STEP %d\n", program->step);
    fcl_define_number(o, "ONE_COLUMN", program->one_column);
    fcl_define_number(o, "CHAINED", program->chained);
    fcl_include(o, "family/scan/tray.cl");
    fcl_include(o, "family/scan/lane.cl");
    if (program->chained)
        fcl_include(o, "family/scan/chain.cl");
    fcl_include(o, "family/scan/tiles.cl");
}

static void add_panels(const fcl_outline *o, const fcl_scan_program *program)
{
    fcl_text_printf(o->text, "#define RUN_STEP %d\n", program->step);
    fcl_define_number(o, "SHORT", program->is_short);
    fcl_include(o, "family/scan/panels.cl");
}

static void write_outline(const fcl_outline *o)
{
    const fcl_scan_program *program = &DETAIL_OF(const fcl_scan_detail, o->schedule)->program;
    fcl_add_core(o);
    define_scan(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    fcl_define_number(o, "DEPTH", program->depth);
    fcl_define_number(o, "AHEAD", program->ahead);
    fcl_define_number(o, "WORKERS", program->workers);
    fcl_define_number(o, "KEPT_RANK", program->kept_rank);
    fcl_define_number(o, "IN_STEP", program->in_step);
    fcl_define_number(o, "ACROSS", program->across);
    fcl_define_number(o, "ROLLED", program->rolled);
    fcl_include(o, "family/scan/arguments.h");
    fcl_include(o, "family/scan/position.cl");
    fcl_include(o, "family/scan/step.cl");
    fcl_include(o, "family/scan/team.cl");
    if (!program->chained)
        fcl_include(o, "family/scan/splits.cl");
    if (!program->chained && program->method >= SCAN_WALK)
        fcl_include(o, "family/scan/summarise.cl");
    if (program->method == SCAN_TILES)
        add_tiles(o, program);
    else if (program->method == SCAN_PANELS)
        add_panels(o, program);
    else
        fcl_include(o,
                    program->method == SCAN_WALK ? "family/scan/walk.cl" : "family/scan/strips.cl");
}

static size_t argument_size(const fcl_request *request)
{
    (void)request;
    return sizeof(scan_t);
}

static void bind(const fcl_binder *b)
{
    scan_t *argument = b->argument;
    *argument = DETAIL_OF(const fcl_scan_detail, b->schedule)->argument;
    argument->before = b->call->held.length[0];
    argument->after = b->call->held.length[1];
    /* In place, a line is in the cache already. */
    const foldcl_binding *bindings = b->call->bindings;
    argument->bypasses &=
        bindings[b->schedule->recipe.lead].buffer != bindings[fcl_first_target(b->request)].buffer;
    if (b->request->aux_count)
        argument->first_offset = b->call->bindings[b->request->input_count].offset;
}

static void explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    static const char *const methods[] = {
        [SCAN_PANELS] = "each work-item goes along its slices",
        [SCAN_STRIPS] = "each work-item goes along memory, a vector at a time",
        [SCAN_WALK] = "each work-item goes down its columns",
        [SCAN_TILES] = "through tiles in local memory",
    };
    const fcl_scan_program *program = &DETAIL_OF(const fcl_scan_detail, schedule)->program;
    fcl_text_printf(text, "scan       %s, %s; %s%s\n",
                    request->exclusive ? "exclusive" : "inclusive",
                    request->reverse ? "reverse" : "forward", methods[program->method],
                    program->chained              ? ", which wait for each other"
                    : schedule->chosen.splits > 1 ? ", after a first read"
                                                  : "");
    if (request->aux_count)
        fcl_text_printf(text, "segments   %" PRId64 "\n", request->per_slice);
}

static foldcl_status cut(const fcl_hosted *slices, const fcl_cutter *cutter)
{
    return fcl_cut_whole_axis(slices, &fcl_scan, cutter);
}

#define SCAN_FAMILY                                                                                \
    .name = "a scan", .check_options = check_options, .check_shape = check_shape,                  \
    .result = RESULT_FULL, .scans = true, .selects_from_empty = true, .keeps_direction = true,     \
    .plan = plan, .write_outline = write_outline, .argument_size = argument_size, .bind = bind,    \
    .explain = explain

const fcl_family fcl_scan = {SCAN_FAMILY, .claims = claims, .first_pass = &fcl_fold};
const fcl_family fcl_scan_segments = {SCAN_FAMILY, .claims = claims_segments, .cut = cut};
