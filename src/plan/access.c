#include "plan/access.h"

#include "plan/readers.h"
#include "plan/states.h"
#include "plan/transpose.h"

#include <stdlib.h>

/* The innermost reduced axis, unless it is too short to fill a block. */
static int choose_run_axis(const fcl_planner *p)
{
    const fcl_axis *reduced = p->problem->reduced;
    int longest = 0;
    for (int a = 1; a < p->problem->reduced_rank; a++)
        longest = reduced[a].size > reduced[longest].size ? a : longest;
    const bool too_short = !(fcl_can_span_runs(p) && p->problem->kept[0].stride == 1) &&
                           reduced[0].size < p->policy->short_run.below &&
                           reduced[longest].size >= p->policy->short_run.factor * reduced[0].size;
    return too_short && !p->request->general && p->forced.layout != FOLDCL_LAYOUT_ROWS ? longest
                                                                                       : 0;
}

static foldcl_status choose_layout(fcl_planner *p, foldcl_layout *layout)
{
    const fcl_axis *run = fcl_run_of(p), *kept = &p->problem->kept[0];
    *layout = run->stride == 1    ? FOLDCL_LAYOUT_ROWS
              : kept->stride == 1 ? FOLDCL_LAYOUT_COLUMNS
                                  : FOLDCL_LAYOUT_STRIDED;
    p->schedule->why_layout = run->stride == 1    ? "a reduced axis has stride 1"
                              : kept->stride == 1 ? "a kept axis has stride 1"
                                                  : "no long axis has stride 1";
    if (!p->forced.layout)
        return FOLDCL_OK;
    const bool rows = p->forced.layout == FOLDCL_LAYOUT_ROWS;
    const fcl_axis *needed = rows ? run : kept;
    if (p->forced.layout != FOLDCL_LAYOUT_STRIDED && needed->stride != 1 && needed->size > 1 &&
        !p->request->views[0].empty)
        return UNSUPPORTED(p->error,
                           "the %s layout needs a %s axis of stride 1, but the closest has stride "
                           "%" PRId64,
                           rows ? "rows" : "columns", rows ? "reduced" : "kept", needed->stride);
    *layout = p->forced.layout;
    p->schedule->why_layout = "forced";
    return FOLDCL_OK;
}

static bool can_pack(const fcl_planner *p, foldcl_layout layout)
{
    const foldcl_choices *f = &p->forced;
    const int64_t length = fcl_run_of(p)->size;
    const bool short_rows = layout == FOLDCL_LAYOUT_ROWS && p->problem->reduced_rank == 1 &&
                            length >= 1 && length <= p->policy->packed.longest;
    const bool end_to_end = p->problem->kept[0].stride == length;
    const bool alone =
        f->strategy <= FOLDCL_STRATEGY_WORK_ITEM && !f->merge && f->lanes <= 1 && f->splits <= 1;
    const bool free_block = !f->unroll && f->vector != 1 && f->output_vectors != FOLDCL_OFF;
    return p->reading.packs && !p->request->general && short_rows && end_to_end && alone &&
           free_block;
}

/* OpenCL's vectors have up to 16 components, and a complex element takes two. */
static int most_vector(const fcl_planner *p)
{
    return fcl_has_complex_input(p->request) ? 8 : 16;
}

static int fitting_vector(const fcl_planner *p)
{
    return (int)min64(p->policy->load_bytes / p->element_bytes, most_vector(p));
}

/* Where blocks must be small, an apply has no vectors: it has several times the code for each. */
static int small_vector(const fcl_planner *p, int usual)
{
    return p->request->family->applies ? 1 : usual;
}

static int widest_vector(const fcl_planner *p)
{
    return p->traits->quirks.small_blocks ? small_vector(p, 2) : fitting_vector(p);
}

/* Narrow, dense rows let a vector cover several. Gives its width, or 0. */
static int64_t spanning_vector(const fcl_planner *p)
{
    const fcl_axis *run = fcl_run_of(p);
    const int64_t columns = p->problem->kept[0].size;
    int64_t vector = widest_vector(p);
    /* Three columns, as in images, and narrow types are worth more than one load. */
    if (columns == 3 || p->element_bytes < 4)
        vector = p->element_bytes >= 8 ? 8 : most_vector(p);
    vector = p->traits->quirks.small_blocks ? small_vector(p, 4) : vector;
    vector = p->forced.vector ? p->forced.vector : vector;
    const bool fits = columns > 1 && 2 * columns <= vector && run->stride == columns;
    const bool one_run =
        !p->reading.pieces && (p->problem->reduced_rank == 1 || p->policy->across.spans_many_runs);
    const int least = p->forced.vector ? 2 : p->policy->across.spans_rows_from;
    const bool may = !p->reading.one_row && !p->request->general;
    return may && fits && one_run && run->size >= least * vector / columns ? vector : 0;
}

static bool prefers_one_column(const fcl_planner *p)
{
    const int from = p->policy->across.one_column_from;
    const bool misaligned = p->alignment < 4 || fcl_run_of(p)->stride % 4 != 0;
    const bool large_state =
        fcl_state_weight(p, 1) >
        fcl_for_width(p->policy->across.one_column_state_bytes, p->element_bytes);
    return from && fcl_run_of(p)->size >= from &&
           (large_state || (p->element_bytes == 2 && misaligned));
}

static bool wants_output_vectors(const fcl_planner *p, foldcl_layout layout)
{
    if (p->reading.one_output || p->forced.vector == 1)
        return false;
    if (p->forced.output_vectors)
        return p->forced.output_vectors == FOLDCL_ON;
    if (layout == FOLDCL_LAYOUT_COLUMNS)
        return p->forced.vector || spanning_vector(p) || !prefers_one_column(p);
    const int from = p->policy->across.gathered_from;
    return from && p->problem->kept[0].size >= from &&
           (p->kept_is_inner || fcl_run_of(p)->size < p->policy->across.gathered_below);
}

static int vector_along(const fcl_planner *p, bool contiguous)
{
    const fcl_policy *policy = p->policy;
    const int64_t length = fcl_run_of(p)->size;
    const int widest = widest_vector(p);
    if (widest == 1 || (!contiguous && (p->reading.pieces || !policy->along.gathers)))
        return 1;
    if (p->reading.pieces)
        return length / p->reading.pieces < policy->along.halved_below_mean ? widest / 2 : widest;
    if (length < policy->along.scalar_below)
        return 1;
    if (length < policy->along.halved_below * (int64_t)widest)
        return widest / 2;
    /* Such a run is read in elements, or in words of bytes. */
    if (length * p->element_bytes < policy->along.ragged_below && length % widest != 0)
        return p->element_bytes == 1 && length > 16 ? 4 : 1;
    return widest;
}

/* Two widths are enough: the widest, and one for few columns. */
static int64_t vector_across(const fcl_planner *p, bool contiguous)
{
    const int64_t narrow = max64(4 / p->element_bytes, p->policy->across.least_vector);
    const bool shifts = p->policy->aligns && p->element_bytes == 1 &&
                        (p->alignment < 8 || fcl_run_of(p)->stride % 8 != 0);
    int64_t vector = p->problem->kept[0].size <= narrow || shifts ? narrow
                     : contiguous                                 ? widest_vector(p)
                                                                  : min64(widest_vector(p), 8);
    const int64_t columns = p->problem->kept[0].size;
    if (p->policy->across.halves_idle && vector == 16 && columns < 64 && (columns - 1) % 16 < 8)
        vector /= 2;
    const int most = fcl_for_width(p->policy->across.most_state_bytes, p->element_bytes);
    while (most && vector > 2 && vector * p->element_bytes > 8 &&
           fcl_state_weight(p, (int)vector) > most)
        vector /= 2;
    return p->forced.output_vectors ? max64(vector, 2) : vector;
}

static void shape_across(fcl_planner *p, bool contiguous)
{
    if (contiguous && spanning_vector(p)) {
        fcl_set_vector(p->recipe, spanning_vector(p), p->problem->kept[0].size);
        return;
    }
    const int64_t vector = p->forced.vector ? p->forced.vector : vector_across(p, contiguous);
    fcl_set_vector(p->recipe, vector, vector);
}

static void shape_packed(fcl_planner *p)
{
    const bool bytes =
        p->element_bytes == 1 && fcl_result_bytes(p->request) <= p->policy->packed.result_bytes;
    const int usual = (int)min64(p->policy->packed.vector << bytes, fitting_vector(p));
    const int vector = p->forced.vector ? p->forced.vector : (int)max64(usual, 2);
    fcl_set_vector(p->recipe, vector, vector);
    p->recipe->packed = p->recipe->whole_slices = true;
    p->recipe->unroll = (int)fcl_run_of(p)->size;
}

static fcl_shape_kind classify(const fcl_planner *p)
{
    if (p->reading.kind)
        return *p->reading.kind;
    if (p->recipe->packed)
        return SHAPE_PACKED_ROWS;
    if (p->kept_is_inner)
        return p->request->length <= 64 ? SHAPE_SHORT_COLUMNS : SHAPE_LONG_COLUMNS;
    return p->request->length * p->element_bytes <= 4096 ? SHAPE_SHORT_ROWS : SHAPE_LONG_ROWS;
}

/* What the policy's rules multiply the unroll by. */
static int unroll_factor(const fcl_planner *p)
{
    const fcl_recipe *r = p->recipe;
    const fcl_request *request = p->request;
    const fcl_policy *policy = p->policy;
    const int bytes = r->rows * r->columns * p->element_bytes;
    int factor = 1;

    const bool narrow_loads = !fcl_spans_rows(r) && bytes < policy->load_bytes &&
                              (!r->reader[r->lead]->overreads || bytes <= 4);
    const bool thin_columns = p->kept_is_inner && (r->vector == 1 || bytes <= 4);
    if (policy->unroll.narrow_loads.factor && narrow_loads)
        factor *= thin_columns ? policy->unroll.narrow_loads.columns_factor
                               : policy->unroll.narrow_loads.factor;
    if (p->reading.pieces)
        return factor;

    const bool long_row = r->rows > 1 && fcl_run_of(p)->size >= policy->unroll.large_states_from;
    for (size_t i = 0; long_row && i < COUNT_OF(policy->unroll.large_states); i++)
        if (policy->unroll.large_states[i].factor &&
            fcl_state_weight(p, 1) >= policy->unroll.large_states[i].from_bytes)
            factor *= policy->unroll.large_states[i].factor;

    const bool long_runs =
        r->rows > 1 &&
        (r->columns > 1 || fcl_run_of(p)->size >= policy->unroll.long_runs.from_elements) &&
        p->input_bytes >= policy->unroll.long_runs.from_bytes;
    if (policy->unroll.long_runs.factor && long_runs)
        factor *= policy->unroll.long_runs.factor;

    const bool peeled_words = r->peels && request->input_count == 1 && p->element_bytes == 4;
    const bool many_long_rows = request->length >= policy->unroll.peeled_rows.from_elements &&
                                request->outputs > (int64_t)p->traits->compute_units *
                                                       policy->unroll.peeled_rows.slices_per_unit;
    if (policy->unroll.peeled_rows.factor && peeled_words && many_long_rows &&
        fcl_state_weight(p, 1) <= policy->unroll.peeled_rows.most_state_bytes)
        factor *= policy->unroll.peeled_rows.factor;
    return factor;
}

static int choose_unroll(const fcl_planner *p)
{
    const fcl_recipe *r = p->recipe;
    if (r->transposed || r->grouped)
        return r->unroll;
    if (r->whole_slices || p->forced.unroll)
        return r->whole_slices ? (int)p->request->length : p->forced.unroll;
    if (p->policy->unroll.single_vector && r->columns == 1 && p->request->length == r->vector &&
        p->element_bytes < 4)
        return 1;
    int64_t unroll = min64((int64_t)p->aims.unroll * unroll_factor(p), 16);
    const int64_t short_slice = p->policy->unroll.halved_up_to * (int64_t)r->vector;
    if (short_slice && r->columns == 1 && p->problem->reduced_rank == 1 &&
        fcl_run_of(p)->size <= short_slice)
        unroll = ceil_div(unroll, 2);
    return (int)(p->reading.most_block ? min64(unroll, p->reading.most_block / r->vector) : unroll);
}

/* Short columns are one block. */
static bool takes_whole_columns(const fcl_planner *p)
{
    const fcl_recipe *r = p->recipe;
    const int64_t length = p->request->length;
    const bool across =
        r->columns == r->vector && r->reader[r->lead]->dense && !r->reader[r->lead]->overreads;
    const bool is_short = p->problem->reduced_rank == 1 ? length <= p->policy->across.whole_up_to
                                                        : p->run_axis == 0 && fcl_can_span_runs(p);
    return p->reading.packs && !r->packed && across && !fcl_forces_any(p->request) && is_short &&
           length > 1;
}

static void plan_blocks(fcl_planner *p, bool contiguous)
{
    fcl_choose_readers(p, contiguous);
    p->schedule->shape_class = 2 * (int)classify(p) + (p->element_bytes <= 2);
    p->aims = fcl_aims_for(p->traits, p->schedule->shape_class);
    if (takes_whole_columns(p)) {
        p->recipe->whole_slices = true;
        p->recipe->spans_runs = p->problem->reduced_rank > 1;
    }
    p->recipe->unroll = choose_unroll(p);
}

static bool kept_is_inner(const fcl_planner *p)
{
    const int64_t run = fcl_run_of(p)->stride, kept = p->problem->kept[0].stride;
    return kept != 0 && (run == 0 || kept < llabs(run));
}

static foldcl_status choose_access(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    r->fills_blocks = p->reading.fills_blocks;
    /* The highest index stands for "none". */
    r->index_bits = p->request->length < INT32_MAX && !p->reading.wide_indices ? 32 : 64;
    if (p->forced.output_vectors == FOLDCL_ON && p->forced.vector == 1)
        return UNSUPPORTED(p->error, "output vectors need a vector width above 1");
    if (p->forced.vector > most_vector(p))
        return UNSUPPORTED(p->error, "a vector holds at most 8 complex elements, not %d",
                           p->forced.vector);
    p->run_axis = choose_run_axis(p);
    p->kept_is_inner = kept_is_inner(p);

    foldcl_layout layout = FOLDCL_LAYOUT_AUTO;
    TRY(choose_layout(p, &layout));
    bool contiguous = true;
    if (can_pack(p, layout)) {
        shape_packed(p);
    } else if (fcl_plan_transposed(p) || fcl_plan_grouped(p)) {
        contiguous = false;
        p->kept_is_inner = kept_is_inner(p);
    } else if (wants_output_vectors(p, layout)) {
        contiguous = layout == FOLDCL_LAYOUT_COLUMNS;
        shape_across(p, contiguous);
    } else {
        contiguous = layout == FOLDCL_LAYOUT_ROWS;
        fcl_set_vector(r, p->forced.vector ? p->forced.vector : vector_along(p, contiguous), 1);
    }
    plan_blocks(p, contiguous);

    foldcl_choices *chosen = &p->schedule->chosen;
    chosen->layout = layout;
    chosen->vector = r->vector;
    chosen->unroll = (int)min64(r->unroll, MAX_FORCED_UNROLL);
    chosen->output_vectors = r->width > 1 ? FOLDCL_ON : FOLDCL_OFF;
    return FOLDCL_OK;
}

static void copy_access(fcl_planner *p)
{
    *p->recipe = p->model->recipe;
    p->schedule->chosen = p->model->chosen;
    p->schedule->shape_class = p->model->shape_class;
    p->schedule->why_layout = p->model->why_layout;
    p->aims = fcl_aims_for(p->traits, p->schedule->shape_class);
    p->kept_is_inner = kept_is_inner(p);
}

foldcl_status fcl_plan_access(fcl_planner *p, fcl_reading reading)
{
    p->reading = reading;
    if (p->model)
        copy_access(p);
    else
        TRY(choose_access(p));
    const fcl_recipe *r = p->recipe;
    const fcl_axis *run = fcl_run_of(p), *kept = &p->problem->kept[0];
    p->workers_across = ceil_div(kept->size, r->columns);
    p->workers = p->request->outputs / kept->size * p->workers_across;
    p->runs = run->size ? p->request->length / run->size / max64(r->pack, 1) : 1;
    p->run_vectors = ceil_div(run->size, r->rows);
    return FOLDCL_OK;
}
