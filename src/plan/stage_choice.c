#include "plan/stage_choice.h"

#include "plan/states.h"

#include <math.h>

typedef struct {
    const fcl_planner *p;
    int items;
    int64_t room;
    fcl_staging best;
    bool only_plain; /* the commonest kind of program */
} search_t;

/* The most elements that a box can hold. */
static int64_t capacity_of(const search_t *search)
{
    return (int64_t)search->items * search->p->policy->stage.loads * fcl_piece_elements(search->p);
}

/* The most elements in a block that is read in words, or that holds a whole slice. */
static int longest_block(const fcl_planner *p)
{
    return p->policy->stage.block.in_words / (p->traits->quirks.few_registers ? 2 : 1);
}

static bool has_indices(const fcl_planner *p)
{
    return p->problem->reduced[0].weight != 0;
}

/* The widest vector along the first reduced axis that is aligned wherever it lies. */
static int widest_vector(const fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    int64_t bits = problem->reduced[0].size | p->alignment;
    for (int a = 0; a < problem->kept_rank; a++)
        bits |= problem->kept[a].stride;
    for (int a = 1; a < problem->reduced_rank; a++)
        bits |= problem->reduced[a].stride;
    return problem->reduced[0].stride == 1 ? (int)fcl_divisor_of(bits, fcl_piece_elements(p)) : 1;
}

static void consider(search_t *search, fcl_staging *s)
{
    const bool plain = s->walk == WALK_STEPS && s->vector == 1 &&
                       s->box.reduced.count < search->p->request->length;
    const bool list_fits =
        s->walk != WALK_LIST || fcl_portion_vectors(s) + s->unroll <= MOST_LISTED;
    if (!list_fits || (search->only_plain && !plain))
        return;
    s->cost = fcl_staging_cost(search->p, s, search->best.cost);
    if (s->cost < search->best.cost)
        search->best = *s;
}

static bool may_be_whole(const fcl_planner *p, const fcl_staging *s)
{
    return p->reading.packs && s->team.lanes == 1;
}

/* Narrow elements that lie end to end go in even blocks of vectors of four. */
static void try_words(search_t *search, fcl_staging s)
{
    s.walk = WALK_WORDS;
    s.vector = 4;
    const int64_t most = fcl_portion_vectors(&s), least = s.box.reduced.count / s.team.lanes;
    const bool whole = may_be_whole(search->p, &s) && most == search->p->request->length;
    const fcl_stage_policy *policy = &search->p->policy->stage;
    const bool light = fcl_state_weight(search->p, 1) <= policy->block.light_state_bytes;
    const int64_t blocks =
        ceil_div(most, whole || light ? longest_block(search->p) : policy->block.in_words / 2);
    s.unroll = (int)ceil_div(ceil_div(most, blocks), s.vector);
    s.whole_slices = whole && blocks == 1;
    const int64_t block = (int64_t)s.unroll * s.vector, before = max64(blocks - 2, 0) * block;
    const bool nearly_full = (least - before) / min64(blocks, 2) >= block - s.vector;
    if (nearly_full && block >= (s.whole_slices ? 2 * s.vector : policy->block.least_in_words))
        consider(search, &s);
}

/* Tries the sizes of block. Few are allowed, to keep the number of programs down. */
static void try_blocks(search_t *search, fcl_staging s)
{
    const fcl_planner *p = search->p;
    const fcl_box_axes *reduced = &s.box.reduced;
    const int64_t vectors = fcl_portion_vectors(&s), length = p->request->length;
    if (p->element_bytes < 4 && s.vector == 1 && reduced->rank == 1 && reduced->step[0] == 1 &&
        fcl_is_flat(&s.box))
        try_words(search, s);
    s.walk = reduced->rank > 1 ? WALK_LIST : WALK_STEPS;
    const fcl_stage_policy *policy = &p->policy->stage;
    const bool narrow_steps = p->element_bytes < 4 && s.vector == 1 && s.walk == WALK_STEPS;
    /* Products of small sizes are common too. */
    const int most = narrow_steps   ? policy->block.whole_narrow
                     : s.vector > 1 ? policy->block.whole_vectors / 2
                                    : policy->block.whole_vectors;
    const bool small_slice = vectors <= most || (s.vector == 1 && (vectors == 12 || vectors == 16));
    s.whole_slices = may_be_whole(p, &s) && reduced->count == length && small_slice &&
                     length <= longest_block(p);
    if (s.whole_slices) {
        s.unroll = (int)vectors;
        consider(search, &s);
        s.whole_slices = false;
    }
    s.unroll = (int)min64(fcl_for_width(policy->block.most, p->element_bytes) / s.vector, 16);
    s.unroll = (int)max64(s.unroll, s.walk == WALK_LIST ? 4 : 2);
    consider(search, &s);
    /* Slices that are whole in a box are often too short for that. */
    s.unroll /= 2;
    if (s.walk == WALK_STEPS && reduced->count == length && s.unroll > 1)
        consider(search, &s);
}

/* Lays the box out, and gives the factor by which it is too large: up to 1, it fits. */
static double excess_of(const search_t *search, fcl_stage_box *box)
{
    const fcl_planner *p = search->p;
    if (!fcl_lay_out_box(p, box))
        return 2;
    return fmax((double)box->pieces / (search->items * p->policy->stage.loads),
                (double)(box->elements * p->element_bytes) / (double)search->room);
}

/* Shortens the last axis, if that spreads it more evenly over the same number of boxes. */
static void even_out(fcl_box_axes *box, const fcl_axis *axes, int64_t multiple)
{
    int64_t *size = &box->size[box->rank - 1];
    const int64_t whole = axes[box->rank - 1].size, parts = ceil_div(whole, *size);
    const int64_t even = min64(ceil_div(ceil_div(whole, parts), multiple) * multiple, *size);
    box->count = box->count / *size * even;
    *size = even;
}

/* Gives the box as many workers as fit, up to `most`. */
static bool fit_workers(const search_t *search, fcl_stage_box *box, int64_t most)
{
    const fcl_problem *problem = search->p->problem;
    while (most >= 1) {
        box->kept = fcl_first_axes(problem->kept, problem->kept_rank, most);
        even_out(&box->kept, problem->kept, 1);
        const double excess = excess_of(search, box);
        if (excess <= 1)
            return true;
        most = (int64_t)((double)box->kept.count / excess);
    }
    return false;
}

/* The box takes whole slices, as many as fit. */
static void try_whole_slices(search_t *search, fcl_staging s)
{
    const fcl_planner *p = search->p;
    const int64_t elements = p->request->length;
    s.box.reduced = fcl_first_axes(p->problem->reduced, p->problem->reduced_rank, elements);
    if (s.box.reduced.count != elements ||
        !fit_workers(search, &s.box, capacity_of(search) / max64(elements, 1)))
        return;
    try_blocks(search, s);
    const int64_t workers = s.box.kept.count;
    if (workers > s.teams && workers % s.teams &&
        fit_workers(search, &s.box, workers / s.teams * s.teams))
        try_blocks(search, s);
}

/* The box has a worker for each team, `rank` reduced axes, and as much of the last as fits. */
static void try_tiles(search_t *search, fcl_staging s, int rank, int64_t inner)
{
    const fcl_planner *p = search->p;
    const fcl_problem *problem = p->problem;
    const int64_t at_a_time = rank == 1 ? s.vector : 1, turn = at_a_time * s.team.lanes;
    const int64_t run = problem->reduced[rank - 1].size;
    s.box.kept = fcl_first_axes(problem->kept, problem->kept_rank, s.teams);
    even_out(&s.box.kept, problem->kept, 1);
    if (s.team.across > 1)
        s.teams = s.team.across = s.box.kept.count;
    int64_t rows = min64(capacity_of(search) / s.box.kept.count / inner, run);
    for (bool fits = false; !fits;) {
        rows = rows < run ? rows / turn * turn : rows;
        if (rows < (rank == 1 ? 1 : 2))
            return;
        s.box.reduced = fcl_first_axes(problem->reduced, rank, inner * rows);
        even_out(&s.box.reduced, problem->reduced, turn);
        const double excess = excess_of(search, &s.box);
        fits = excess <= 1;
        rows = (int64_t)((double)s.box.reduced.size[rank - 1] / excess);
    }
    try_blocks(search, s);
    /* Fewer rows may leave no block half empty. */
    const int64_t in_blocks = p->policy->stage.block.most.wide * s.team.lanes;
    const int64_t whole_blocks = s.box.reduced.count / in_blocks * in_blocks;
    if (rank > 1 || !whole_blocks || whole_blocks == s.box.reduced.count ||
        s.box.reduced.count == run)
        return;
    s.box.reduced = fcl_first_axes(problem->reduced, rank, whole_blocks);
    if (excess_of(search, &s.box) <= 1)
        try_blocks(search, s);
}

static void try_team(search_t *search, fcl_staging s)
{
    const fcl_planner *p = search->p;
    const fcl_problem *problem = p->problem;
    /* A block's indices must rise in equal steps. */
    const int ordered = !has_indices(p)    ? NEST_DEPTH
                        : s.team.lanes > 1 ? 1
                                           : fcl_ordered_axes(problem);
    const int most = (int)min64(min64(ordered, NEST_DEPTH), problem->reduced_rank);
    if (most == problem->reduced_rank)
        try_whole_slices(search, s);
    int64_t inner = 1;
    for (int rank = 1; rank <= most; inner *= problem->reduced[rank++ - 1].size)
        try_tiles(search, s, rank, inner);
}

static void try_group(search_t *search)
{
    const int widest = widest_vector(search->p), items = search->items;
    for (int64_t lanes = 1; lanes <= items; lanes *= 2) {
        for (int side_by_side = 0; side_by_side <= (lanes > 1 && lanes < items); side_by_side++) {
            fcl_staging s = {.team = {items, lanes, side_by_side ? items / lanes : 1},
                             .teams = items / lanes,
                             .vector = widest};
            try_team(search, s);
            s.vector = 1;
            if (widest > 1)
                try_team(search, s);
        }
    }
}

fcl_staging fcl_choose_staging(const fcl_planner *p, int items, int64_t room)
{
    search_t search = {p, items, room, {.cost = INFINITY}};
    try_group(&search);
    /* Half a group suits boxes that would be half empty. */
    const double full_cost = search.best.cost;
    search.items /= 2;
    search.only_plain = true;
    search.best.cost *= 1 - p->policy->stage.half_group_gain;
    if (search.items >= p->traits->subgroup_width)
        try_group(&search);
    if (search.best.team.group_size == items)
        search.best.cost = full_cost;
    return search.best;
}
