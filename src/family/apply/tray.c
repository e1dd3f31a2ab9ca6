#include "family/apply/tray.h"

#include "family/apply/vectors.h"
#include "plan/geometry.h"
#include "plan/local.h"

/* Whether a place's slices lie end to end, in the order of the workers. */
static bool is_flat(const fcl_planner *p, int place)
{
    int64_t step = p->request->length;
    bool is = fcl_stride_in(p, fcl_run_of(p), place) == 1;
    for (const fcl_axis *a = p->problem->kept; a < p->problem->kept + p->problem->kept_rank; a++) {
        is = is && (a->size == 1 || fcl_stride_in(p, a, place) == step);
        step *= a->size;
    }
    return is;
}

bool fcl_wants_tray(const fcl_planner *p, const fcl_apply_policy *policy, int vector)
{
    const fcl_request *request = p->request;
    const int narrowing = fcl_widest_vector(p) / vector;
    const int64_t bytes = request->length * p->element_bytes;
    const int below = narrowing == 2 ? policy->tray.below_half_bytes
                                     : policy->tray.below_bytes[fcl_straddles_sectors(p)];
    const bool is_slow = policy->teams && (narrowing > 2 || bytes < below);
    return is_slow && p->alignment && p->recipe->columns == 1 && !p->forced.layout &&
           !fcl_has_complex_input(request) && !fcl_is_complex(fcl_target(request, 0)->dtype) &&
           is_flat(p, p->problem->lead) && is_flat(p, request->input_count);
}

int fcl_tray_elements(const fcl_planner *p, const fcl_apply_policy *policy)
{
    return policy->tray.lane_elements[!fcl_is_lean_form(p) || fcl_has_other_rows(p)];
}

static bool is_same_for_all(const fcl_planner *p, int place)
{
    bool is = true;
    for (const fcl_axis *a = p->problem->kept; a < p->problem->kept + p->problem->kept_rank; a++)
        is = is && (a->size == 1 || fcl_stride_in(p, a, place) == 0);
    return is;
}

static int choose_inputs(const fcl_planner *p, const fcl_apply_detail *d)
{
    const bool is_aligned = p->recipe->vector == 1 || p->alignment >= p->recipe->vector;
    int inputs = 0;
    for (int i = 0; is_aligned && i < p->request->given_count; i++)
        inputs |= (is_flat(p, i) && !(d->read_late >> i & 1)) << i;
    return inputs;
}

/* With room for its start to lie anywhere in a piece. */
static int64_t tray_bytes(int64_t elements, foldcl_dtype dtype)
{
    return ceil_div(elements * (int64_t)foldcl_dtype_size(dtype), 16) * 16 + 16;
}

/* Results that take the place of the first input start a piece before it, so they never catch up.
 */
static void place_trays(const fcl_request *request, int64_t round_elements, fcl_apply_tray *tray)
{
    const foldcl_dtype result = fcl_target(request, 0)->dtype;
    const int64_t elements = round_elements * tray->rounds, start = 16;
    bool overwrites = tray->rounds == 1;
    int64_t bytes = start;
    for (int i = 0; i < request->given_count; i++) {
        const foldcl_dtype dtype = request->views[i].dtype;
        if (!(tray->inputs >> i & 1))
            continue;
        overwrites |= bytes == start && foldcl_dtype_size(dtype) >= foldcl_dtype_size(result);
        tray->at[i] = (int)bytes;
        bytes += tray_bytes(elements, dtype);
    }
    tray->results_at = overwrites ? 0 : (int)bytes;
    tray->bytes = (int)max64(bytes, tray->results_at + tray_bytes(elements, result));
}

/* Local memory has so many banks of one word each, and serves so many work-items at once. */
#define BANKS 32

/* How many turns it takes to serve those a vector each, if their teams' rows are so far apart. */
static int turns_of(const fcl_planner *p, int64_t lanes, int64_t rows_apart)
{
    const int64_t vector_bytes = p->recipe->vector * p->element_bytes;
    const int64_t items = BANKS / max64(vector_bytes / 4, 1);
    int words[BANKS] = {0}, most = 1;
    for (int64_t team = 0; team < items / lanes; team++) {
        const int64_t first = team * rows_apart * p->request->length * p->element_bytes;
        for (int64_t word = first / 4; word * 4 < first + lanes * vector_bytes; word++)
            most = (int)max64(most, ++words[word % BANKS]);
    }
    return most;
}

static int choose_rows_apart(const fcl_planner *p, const fcl_team *team)
{
    int best = 1;
    for (int apart = 2; apart <= team->group_size / BANKS; apart *= 2)
        if (turns_of(p, team->lanes, apart) < turns_of(p, team->lanes, best))
            best = apart;
    return best;
}

bool fcl_lay_out_trays(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                       fcl_apply_detail *d)
{
    const fcl_request *request = p->request;
    const fcl_recipe *r = p->recipe;
    if (team->across > 1 || d->has_tail || r->columns > 1)
        return false;
    const int64_t held = (int64_t)r->unroll * r->vector, elements = team->group_size * held;
    const int64_t budget = fcl_local_budget(p->traits) - fcl_local_bytes(r, team->group_size, 0);
    const int64_t fitting = policy->tray.bytes / (elements * p->element_bytes);
    fcl_apply_tray tray = {choose_inputs(p, d)};
    tray.rounds = held > fcl_tray_elements(p, policy) ? 1 : (int)max64(fitting, 1);
    place_trays(request, elements, &tray);
    while (tray.rounds > 1 && tray.bytes > min64(policy->tray.all_bytes, budget)) {
        tray.rounds--;
        place_trays(request, elements, &tray);
    }
    if (tray.bytes > budget)
        return false;
    tray.rows_apart = choose_rows_apart(p, team);
    for (int i = 0; i < request->given_count; i++) {
        if (tray.inputs >> i & 1)
            p->schedule->alignment[i] = r->vector;
        else if (tray.rounds > 1 && is_same_for_all(p, i))
            tray.read_first |= 1 << i;
    }
    d->tray = tray;
    return true;
}

void fcl_add_tray(const fcl_outline *o, const fcl_apply_detail *d)
{
    fcl_define_number(o, "TRAY_ROUNDS", d->tray.rounds);
    fcl_define_number(o, "TRAY_BYTES", d->tray.bytes);
    fcl_define_number(o, "RESULTS_AT", d->tray.results_at);
    fcl_define_number(o, "ROWS_APART_LOG2", floor_log2(d->tray.rows_apart));
    for (int i = 0; i < o->request->input_count; i++)
        fcl_text_printf(o->text, "#define TRAY_AT_%d %d\n", i, d->tray.at[i]);
    fcl_include(o, "family/apply/tray.cl");
}
