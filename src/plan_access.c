/* Plans how the input is read: which way vectors lie, and how they are loaded. */
#include "planner.h"

#include <stdlib.h>

/* Rows up to this long are read several to a block, and transposed. */
#define PACKED_MOST 8

static const fcl_axis *run_of(const fcl_planner *p)
{
    return &p->problem->reduced[p->run_axis];
}

/* The innermost reduced axis, unless it is too short to fill a block. */
static int choose_run_axis(const fcl_planner *p)
{
    const fcl_axis *reduced = p->problem->reduced;
    int longest = 0;
    for (int a = 1; a < p->problem->reduced_rank; a++)
        longest = reduced[a].size > reduced[longest].size ? a : longest;
    const bool too_short = reduced[0].size < 8 && reduced[longest].size >= 4 * reduced[0].size;
    return too_short && p->forced.layout != FOLDCL_LAYOUT_ROWS ? longest : 0;
}

static foldcl_status choose_layout(fcl_planner *p, foldcl_layout *layout)
{
    const fcl_axis *run = run_of(p), *kept = &p->problem->kept[0];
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
    const int64_t length = run_of(p)->size;
    return layout == FOLDCL_LAYOUT_ROWS && !p->request->k && !p->request->segmented &&
           p->problem->reduced_rank == 1 && length >= 1 && length <= PACKED_MOST &&
           p->problem->kept[0].stride == length && f->strategy <= FOLDCL_STRATEGY_WORK_ITEM &&
           !f->merge && f->lanes <= 1 && f->splits <= 1 && !f->unroll && f->vector != 1 &&
           f->output_vectors != FOLDCL_OFF;
}

static int widest_vector(const fcl_planner *p)
{
    if (p->traits->cpu)
        return p->element_bytes == 8 ? 8 : 16;
    return p->traits->small_blocks ? 2 : GPU_LOAD_BYTES / p->element_bytes;
}

/* Narrow, dense rows let a vector cover several. Gives its width, or 0. */
static int64_t folding_vector(const fcl_planner *p)
{
    const fcl_axis *run = run_of(p);
    const int64_t columns = p->problem->kept[0].size;
    int64_t vector = widest_vector(p);
    /* Three columns, as in images, and narrow types are worth more than one load. */
    if (columns == 3 || p->element_bytes < 4)
        vector = p->element_bytes == 8 ? 8 : 16;
    vector = p->forced.vector ? p->forced.vector : p->traits->small_blocks ? 4 : vector;
    const bool fits = columns > 1 && 2 * columns <= vector && run->stride == columns &&
                      !p->request->segmented && p->problem->reduced_rank == 1;
    return fits && run->size >= (p->forced.vector ? 2 : 8) * vector / columns ? vector : 0;
}

/* A GPU's loads coalesce with one column per work-item too, and its blocks can
 * then be deep. That beats shifting 2-byte elements into place, and spreads the
 * cost of updating a large state. */
static bool prefers_one_column(const fcl_planner *p)
{
    const bool misaligned = p->alignment < 4 || run_of(p)->stride % 4 != 0;
    const bool large_state = fcl_state_bytes(p, 1) > (p->element_bytes >= 4 ? 16 : 64);
    return run_of(p)->size >= 16 && (large_state || (p->element_bytes == 2 && misaligned));
}

static bool wants_output_vectors(const fcl_planner *p, foldcl_layout layout)
{
    if (p->request->k || p->forced.vector == 1)
        return false;
    if (p->forced.output_vectors)
        return p->forced.output_vectors == FOLDCL_ON;
    if (layout == FOLDCL_LAYOUT_COLUMNS)
        return p->traits->cpu || p->forced.vector || folding_vector(p) || !prefers_one_column(p);
    /* A CPU gets its only parallelism within a core from vectors. */
    return p->traits->cpu && p->problem->kept[0].size >= 8 &&
           (p->kept_is_inner || run_of(p)->size < 4);
}

static void set_vector(fcl_recipe *r, int64_t vector, int64_t columns)
{
    r->vector = (int)vector;
    r->columns = (int)columns;
    r->rows = (int)(vector / columns);
    r->width = (int)ceil_pow2(columns);
}

static void shape_along(fcl_planner *p, bool contiguous)
{
    const int64_t length = run_of(p)->size;
    int vector = widest_vector(p);
    if (p->request->segmented)
        vector = !contiguous                                            ? 1
                 : p->traits->cpu && length / p->request->segments < 64 ? vector / 2
                                                                        : vector;
    else if (p->traits->cpu)
        vector = length < 4 ? 1 : length < 2 * (int64_t)vector ? vector / 2 : vector;
    else if (!contiguous)
        vector = 1;
    else if (length * p->element_bytes < 4 * (int64_t)GPU_LOAD_BYTES && length % vector != 0)
        /* Most of so short a run would be its masked tail: read elements, or words of bytes. */
        vector = p->element_bytes == 1 && length > 16 ? 4 : 1;
    set_vector(p->recipe, p->forced.vector ? p->forced.vector : vector, 1);
}

static void shape_across(fcl_planner *p, bool contiguous)
{
    const int64_t columns = p->problem->kept[0].size;
    int64_t vector = p->forced.vector ? p->forced.vector : widest_vector(p);
    if (contiguous && folding_vector(p)) {
        set_vector(p->recipe, folding_vector(p), columns);
        return;
    }
    if (!p->forced.vector) {
        /* Two widths are enough: the widest, and one for few columns. */
        const int64_t narrow = p->traits->cpu ? 4 : max64(4 / p->element_bytes, 2);
        const bool shifts = !p->traits->cpu && p->element_bytes == 1 &&
                            (p->alignment < 8 || run_of(p)->stride % 8 != 0);
        vector = columns <= narrow || shifts ? narrow : contiguous ? vector : min64(vector, 8);
        /* Every lane has a state, and a GPU holds them in registers. */
        while (!p->traits->cpu && vector > 2 &&
               fcl_state_bytes(p, (int)vector) > (p->element_bytes < 4 ? 64 : 128) &&
               vector * p->element_bytes > 8)
            vector /= 2;
    }
    set_vector(p->recipe, vector, vector);
}

static void shape_packed(fcl_planner *p)
{
    const int usual = p->traits->cpu ? 8 : p->element_bytes == 8 ? 2 : 4;
    const int vector = p->forced.vector ? p->forced.vector : usual;
    set_vector(p->recipe, vector, vector);
    p->recipe->packed = true;
    p->recipe->unroll = (int)run_of(p)->size;
}

static fcl_shape_kind classify(const fcl_planner *p)
{
    if (p->request->k)
        return SHAPE_TOPK;
    if (p->recipe->packed)
        return SHAPE_PACKED_ROWS;
    if (p->kept_is_inner)
        return p->request->length <= 64 ? SHAPE_SHORT_COLUMNS : SHAPE_LONG_COLUMNS;
    return p->request->length * p->element_bytes <= 4096 ? SHAPE_SHORT_ROWS : SHAPE_LONG_ROWS;
}

static foldcl_status choose_unroll(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    int64_t unroll = p->aims.unroll;
    /* Narrower loads need more in flight. */
    const int bytes = r->rows * r->columns * p->element_bytes;
    if (!p->traits->cpu && !fcl_is_folded(r) && bytes < GPU_LOAD_BYTES &&
        (r->load[r->lead] != LOAD_SHIFTED || bytes <= 4))
        unroll = min64((p->kept_is_inner && (r->vector == 1 || bytes <= 4) ? 4 : 2) * unroll, 16);
    /* Deeper blocks spread a CPU's work across lanes, but take longer to build. */
    if (p->traits->cpu && r->rows > 1 && !p->request->segmented && run_of(p)->size >= 1024 &&
        p->input_bytes >= 32 << 20)
        unroll = min64(2 * unroll, 16);
    /* A row of a few tiles gains from having most of itself in flight. */
    if (!p->traits->cpu && r->peels && !p->request->segmented && p->request->input_count == 1 &&
        p->element_bytes == 4 && p->request->length >= 2048 &&
        p->request->outputs > p->traits->units * 32 && fcl_state_bytes(p, 1) <= 8)
        unroll = min64(2 * unroll, 16);
    /* Short runs would leave most of a block empty. */
    if (!p->traits->cpu && r->columns == 1 && p->request->length == r->vector &&
        p->element_bytes < 4)
        unroll = 1;
    if (p->traits->cpu && r->columns == 1 && p->problem->reduced_rank == 1 &&
        run_of(p)->size <= 5 * (int64_t)r->vector)
        unroll = ceil_div(unroll, 2);
    /* Top-k marks a block's elements in one word. */
    if (p->request->k)
        unroll = min64(unroll, (p->traits->cpu ? 64 : 32) / r->vector);
    r->unroll = (int)(r->packed ? r->unroll : p->forced.unroll ? p->forced.unroll : unroll);
    if (p->request->k && r->unroll * r->vector > 64)
        return UNSUPPORTED(p->error, "topk needs unroll times vector to be at most 64, not %d",
                           r->unroll * r->vector);
    return FOLDCL_OK;
}

foldcl_status fcl_plan_access(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    if (p->forced.output_vectors == FOLDCL_ON && p->forced.vector == 1)
        return UNSUPPORTED(p->error, "output vectors need a vector width above 1");
    p->run_axis = choose_run_axis(p);
    const fcl_axis *run = run_of(p), *kept = &p->problem->kept[0];
    p->kept_is_inner = kept->stride != 0 && (run->stride == 0 || kept->stride < llabs(run->stride));

    foldcl_layout layout = FOLDCL_LAYOUT_AUTO;
    TRY(choose_layout(p, &layout));
    bool contiguous = true;
    if (can_pack(p, layout)) {
        shape_packed(p);
    } else if (wants_output_vectors(p, layout)) {
        contiguous = layout == FOLDCL_LAYOUT_COLUMNS;
        shape_across(p, contiguous);
    } else {
        contiguous = layout == FOLDCL_LAYOUT_ROWS;
        shape_along(p, contiguous);
    }
    fcl_plan_loads(p, contiguous);
    p->schedule->shape_class = 2 * (int)classify(p) + (p->element_bytes <= 2);
    p->aims = fcl_aims_for(p->traits, p->schedule->shape_class);
    TRY(choose_unroll(p));

    p->vectors = ceil_div(kept->size, r->columns);
    p->workers = p->request->outputs / kept->size * p->vectors;
    p->runs = run->size ? p->request->length / run->size : 1;
    p->units = ceil_div(run->size, r->rows);

    foldcl_choices *chosen = &p->schedule->chosen;
    chosen->layout = layout;
    chosen->vector = r->vector;
    chosen->unroll = r->unroll;
    chosen->output_vectors = r->width > 1 ? FOLDCL_ON : FOLDCL_OFF;
    return FOLDCL_OK;
}
