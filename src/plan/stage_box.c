#include "plan/stage_box.h"

int fcl_piece_elements(const fcl_planner *p)
{
    return p->policy->load_bytes / p->element_bytes;
}

fcl_box_axes fcl_first_axes(const fcl_axis *axes, int rank, int64_t count)
{
    fcl_box_axes box = {.count = 1};
    bool whole = true;
    while (whole && box.rank < min64(rank, NEST_DEPTH) && (!box.rank || count >= 2 * box.count)) {
        const int64_t size = axes[box.rank].size;
        box.size[box.rank] = clamp64(count / box.count, 1, size);
        box.count *= box.size[box.rank];
        whole = box.size[box.rank++] == size;
    }
    return box;
}

static int64_t boxes_in(const fcl_axis *axes, int64_t total, const fcl_box_axes *box)
{
    const int cut = box->rank - 1;
    return total / (box->count / box->size[cut] * axes[cut].size) *
           ceil_div(axes[cut].size, box->size[cut]);
}

int64_t fcl_box_count(const fcl_planner *p, const fcl_stage_box *box)
{
    return boxes_in(p->problem->kept, p->request->outputs, &box->kept);
}

int64_t fcl_tile_count(const fcl_planner *p, const fcl_stage_box *box)
{
    return boxes_in(p->problem->reduced, p->request->length, &box->reduced);
}

/* What the strides from one box to the next are multiples of. */
static int64_t divisor_between(const fcl_axis *axes, int rank, const fcl_box_axes *box,
                               int64_t most)
{
    const int cut = box->rank - 1;
    if (box->size[cut] < axes[cut].size)
        most = fcl_divisor_of(box->size[cut] * axes[cut].stride, most);
    for (int a = box->rank; a < rank; a++)
        most = fcl_divisor_of(axes[a].stride, most);
    return most;
}

typedef struct {
    int64_t size, stride, *step;
} loop_t;

/* Lists the box's axes in memory order, and gives their number. */
static int list_loops(const fcl_problem *problem, fcl_stage_box *box, loop_t *loops)
{
    int k = 0, r = 0, count = 0;
    while (k < box->kept.rank || r < box->reduced.rank) {
        const bool kept =
            r == box->reduced.rank ||
            (k < box->kept.rank && problem->kept[k].stride < problem->reduced[r].stride);
        fcl_box_axes *axes = kept ? &box->kept : &box->reduced;
        const int a = kept ? k++ : r++;
        const int64_t stride = (kept ? problem->kept : problem->reduced)[a].stride;
        axes->step[a] = 0;
        if (axes->size[a] > 1)
            loops[count++] = (loop_t){axes->size[a], stride, &axes->step[a]};
    }
    return count;
}

bool fcl_lay_out_box(const fcl_planner *p, fcl_stage_box *box)
{
    const fcl_problem *problem = p->problem;
    const int64_t piece = fcl_piece_elements(p),
                  gap = p->policy->stage.gap_bytes / p->element_bytes;
    loop_t loops[2 * NEST_DEPTH];
    const loop_t *loop = loops, *end = loops + list_loops(problem, box, loops);
    for (box->stretch = 1; loop < end && loop->stride <= box->stretch + gap; loop++) {
        *loop->step = loop->stride;
        box->stretch += (loop->size - 1) * loop->stride;
    }
    if (end - loop >= NEST_DEPTH)
        return false;

    int64_t aligned_to = min64(p->alignment, piece);
    aligned_to = divisor_between(problem->kept, problem->kept_rank, &box->kept, aligned_to);
    aligned_to =
        divisor_between(problem->reduced, problem->reduced_rank, &box->reduced, aligned_to);
    for (const loop_t *outer = loop; outer < end; outer++)
        aligned_to = fcl_divisor_of(outer->stride, aligned_to);
    box->aligned_to = (int)aligned_to;

    /* A nest cannot have a loop of one turn. */
    box->pieces = max64(ceil_div(box->stretch + piece - aligned_to, piece), 2);
    box->elements = box->reach = box->pieces * piece;
    box->row_pieces = box->row_reach = 0;
    box->copy[0].size = box->pieces;
    box->copy[0].from = box->copy[0].to = piece;
    for (int depth = 1; depth < NEST_DEPTH; depth++) {
        const loop_t outer = loop < end ? *loop++ : (loop_t){1};
        const int64_t step = box->elements + ((outer.stride - box->elements) & (piece - 1));
        if (outer.step) {
            const bool is_run = outer.step == &box->reduced.step[box->reduced.rank - 1];
            *outer.step = step;
            box->row_pieces = is_run ? box->pieces : 0;
            box->row_reach = is_run ? outer.stride : 0;
        }
        box->copy[depth].size = outer.size;
        box->copy[depth].from = outer.stride;
        box->copy[depth].to = step;
        box->pieces *= outer.size;
        box->elements += (outer.size - 1) * step;
        box->reach += (outer.size - 1) * outer.stride;
    }
    return true;
}
