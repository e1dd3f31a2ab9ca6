#include "plan/readers.h"

/* How one input's vectors lie. */
typedef struct {
    int number, element_bytes;
    bool dense;     /* its components are neighbours in memory */
    bool broadcast; /* they are all one element */
    bool can_align; /* the device gains from aligned loads, and the buffer allows them */
} fcl_input;

typedef struct {
    fcl_reader reader;
    /* Whether it serves the input. If so, it may note in the schedule what it relies on. */
    bool (*accepts)(fcl_planner *p, const fcl_input *input);
} fcl_reader_row;

/* Whether the strides that lead from one vector to another are multiples of
 * `step` away from those of the input `like`, or from 0 if that is -1. */
static bool steps_match(const fcl_planner *p, int input, int like, int step)
{
    const fcl_recipe *r = p->recipe;
    const fcl_problem *problem = p->problem;
    const bool along = r->columns == 1, across = r->columns == r->vector && !r->packed;
    bool match = p->alignment >= step;
    for (int a = along ? 0 : 1; a < problem->kept_rank + problem->reduced_rank; a++) {
        const int reduced = a - problem->kept_rank;
        const fcl_axis *axis = reduced < 0 ? &problem->kept[a] : &problem->reduced[reduced];
        if (reduced != p->run_axis || across)
            match = match && (axis->in[input] - (like < 0 ? 0 : axis->in[like])) % step == 0;
    }
    return match;
}

static bool accepts_position(fcl_planner *p, const fcl_input *input)
{
    return input->number >= p->request->given_count;
}

/* Whether the input is repeated, and a vector's components lie at consecutive offsets in it. */
static bool repeats_in_order(const fcl_planner *p, int input)
{
    const fcl_axis *along = p->recipe->rows > 1 ? fcl_run_of(p) : &p->problem->kept[0];
    return p->problem->repeats[input] && !fcl_spans_rows(p->recipe) &&
           (p->recipe->vector == 1 || along->in[input] == 1);
}

/* Whether each vector starts at a multiple of its width. */
static bool starts_evenly(const fcl_planner *p, int input)
{
    const fcl_recipe *r = p->recipe;
    return !r->peels && p->problem->repeats[input] % r->vector == 0;
}

static bool accepts_one_repeated(fcl_planner *p, const fcl_input *input)
{
    return repeats_in_order(p, input->number) && starts_evenly(p, input->number);
}

static bool accepts_two_repeated(fcl_planner *p, const fcl_input *input)
{
    return repeats_in_order(p, input->number) &&
           p->problem->repeats[input->number] >= p->recipe->vector;
}

static bool accepts_repeated(fcl_planner *p, const fcl_input *input)
{
    return p->problem->repeats[input->number] != 0;
}

static bool accepts_transposed(fcl_planner *p, const fcl_input *input)
{
    (void)input;
    return p->recipe->transposed;
}

static bool accepts_grouped(fcl_planner *p, const fcl_input *input)
{
    (void)input;
    return p->recipe->grouped;
}

static bool accepts_splat(fcl_planner *p, const fcl_input *input)
{
    (void)p;
    return input->broadcast;
}

static bool aligns_lead(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    const int bytes = r->vector * p->element_bytes;
    const bool cut_rows = p->reading.pieces && r->columns == 1;
    /* Rows that do not fill a vector evenly are loaded a power of two at a time. */
    const bool even = r->vector % r->columns == 0;
    const int step = even ? r->vector : (int)floor_pow2(r->rows);
    /* Single words gain too little from alignment to be worth more programs. */
    const bool pays =
        even ? bytes != 4 || r->packed || p->reading.stores : step * p->element_bytes >= 4;
    if (pays && !cut_rows && !p->reading.fringes && steps_match(p, r->lead, -1, step)) {
        r->rows = even ? r->rows : step;
        p->schedule->alignment[r->lead] = step;
        return true;
    }
    const bool long_rows =
        r->columns == 1 && fcl_run_of(p)->size >= p->policy->along.peeled_from * (int64_t)r->vector;
    r->peels =
        cut_rows || p->reading.fringes || (long_rows && bytes != 4 && !p->reading.keeps_heads);
    return r->peels;
}

/* Another input is aligned if its vectors are, or if peeling the lead makes them so. */
static bool aligns_other(fcl_planner *p, int input)
{
    const fcl_recipe *r = p->recipe;
    const bool starts_anywhere = p->reading.pieces && r->columns == 1 && !r->peels;
    if (r->rows * r->columns != r->vector || starts_anywhere ||
        !steps_match(p, input, r->peels ? r->lead : -1, r->vector))
        return false;
    p->schedule->alignment[input] = r->vector;
    if (r->peels)
        p->schedule->alignment[r->lead] = r->vector;
    return true;
}

static bool accepts_aligned(fcl_planner *p, const fcl_input *input)
{
    return input->can_align &&
           (input->number == p->recipe->lead ? aligns_lead(p) : aligns_other(p, input->number));
}

static bool accepts_shifted(fcl_planner *p, const fcl_input *input)
{
    const int bytes = p->recipe->vector * input->element_bytes;
    return input->can_align && input->element_bytes < 4 && bytes >= 4 &&
           bytes <= p->policy->load_bytes;
}

static bool accepts_loose(fcl_planner *p, const fcl_input *input)
{
    (void)p;
    return input->dense;
}

static bool accepts_consecutive(fcl_planner *p, const fcl_input *input)
{
    return p->reading.unit_steps && p->recipe->vector == 1 && fcl_run_of(p)->in[input->number] == 1;
}

static bool accepts_any(fcl_planner *p, const fcl_input *input)
{
    (void)p, (void)input;
    return true;
}

/* An input gets the first that accepts it. */
static const fcl_reader_row table[] = {
    {{"read/position.cl", "a position", .counts = true}, accepts_position},
    {{"read/repeated.cl", "one repeated element", .covers = 1}, accepts_one_repeated},
    {{"read/repeated.cl", "two repeated elements", .covers = 2}, accepts_two_repeated},
    {{"read/repeated.cl", "repeated elements, one at a time", .covers = 16}, accepts_repeated},
    {{"read/transposed.cl", "a row for each component, transposed", .gathers = true},
     accepts_transposed},
    {{"read/grouped.cl", "in groups of columns", .gathers = true}, accepts_grouped},
    {{"read/splat.cl", "one element for all components"}, accepts_splat},
    {{"read/aligned.cl", "aligned, with peeled ends if need be", .dense = true, .words = true,
      .peels = true},
     accepts_aligned},
    {{"read/shifted.cl", "aligned in pairs, and shifted", .dense = true, .words = true,
      .overreads = true},
     accepts_shifted},
    {{"read/loose.cl", "unaligned", .dense = true}, accepts_loose},
    {{"read/gather.cl", "one element after another", .dense = true, .gathers = true},
     accepts_consecutive},
    {{"read/gather.cl", "one element at a time", .gathers = true}, accepts_any},
};

static fcl_input describe_other(const fcl_planner *p, int number)
{
    const fcl_recipe *r = p->recipe;
    const int64_t run = fcl_run_of(p)->in[number], kept = p->problem->kept[0].in[number];
    const bool broadcast = (r->rows == 1 || run == 0) && (r->columns == 1 || kept == 0);
    const bool dense = r->packed
                           ? (run == 1 || r->unroll == 1) && kept == r->unroll
                           : (r->rows == 1 || run == r->columns) && (r->columns == 1 || kept == 1);
    return (fcl_input){number, .dense = dense && !broadcast, .broadcast = broadcast};
}

static void choose(fcl_planner *p, fcl_input input)
{
    input.element_bytes = fcl_dtype_of(p->request->views[input.number].dtype)->size;
    input.dense &= p->recipe->vector > 1;
    input.broadcast &= p->recipe->vector > 1;
    input.can_align =
        input.dense && input.number < p->request->given_count && p->policy->aligns && p->alignment;
    p->schedule->alignment[input.number] = input.can_align;
    const fcl_reader_row *row = table;
    while (!row->accepts(p, &input))
        row++;
    p->recipe->reader[input.number] = &row->reader;
}

void fcl_choose_readers(fcl_planner *p, bool dense)
{
    const int lead = p->recipe->lead;
    choose(p, (fcl_input){lead, .dense = dense});
    for (int i = 0; i < p->request->input_count; i++)
        if (i != lead)
            choose(p, describe_other(p, i));
}
