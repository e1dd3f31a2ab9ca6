/* A compute unit reads memory, issues instructions and serves local memory, all at once. A box
 * takes a little longer than the slowest of the three. Instructions are counted for a subgroup,
 * from the code that NVIDIA's compiler makes; they only have to rank the ways of staging one input.
 */
#include "plan/stage_cost.h"

#include "plan/states.h"

#include <math.h>

/* The work-items that load from local memory together, and its banks of words. */
#define BANKS 32

int64_t fcl_portion_vectors(const fcl_staging *s)
{
    const fcl_box_axes *reduced = &s->box.reduced;
    const int64_t turns = reduced->size[reduced->rank - 1] / fcl_rows_at_a_time(s);
    const int64_t in_turn = reduced->rank == 1 ? 1 : reduced->count / s->vector / turns;
    return ceil_div(turns, s->team.lanes) * in_turn;
}

/* Where a work-item's first vector lies in the stage, or -1 if it is idle. This follows join_team
 * and find_portion in the kernels. */
static int64_t start_of(const fcl_staging *s, int64_t item)
{
    const fcl_box_axes *kept = &s->box.kept, *reduced = &s->box.reduced;
    const int64_t across = s->team.across, lanes = s->team.lanes;
    const int64_t lane = item / across % lanes, set = item / across / lanes;
    int64_t worker = set * across + item % across;
    if (worker >= min64(kept->count, s->teams))
        return -1;
    const int64_t row =
        s->walk == WALK_WORDS ? lane * reduced->count / lanes : lane * fcl_rows_at_a_time(s);
    int64_t start = row * reduced->step[reduced->rank - 1];
    for (int a = 0; a < kept->rank; worker /= kept->size[a++])
        start += worker % kept->size[a] * kept->step[a];
    return start;
}

/* The most different words that any of `count` banks is asked for, by as many work-items. */
static int64_t most_in_a_bank(const int64_t *words, int64_t count)
{
    int64_t wanted[BANKS][BANKS], counts[BANKS] = {0}, most = 0;
    for (const int64_t *word = words; word < words + count; word++) {
        const int64_t bank = *word & (count - 1);
        bool is_new = *word >= 0;
        for (int64_t i = 0; is_new && i < counts[bank]; i++)
            is_new = wanted[bank][i] != *word;
        if (is_new)
            wanted[bank][counts[bank]++] = *word;
        most = max64(most, counts[bank]);
    }
    return most;
}

/* A bank gives one word in a cycle. Wider loads are served for fewer work-items at a time, and
 * narrower ones fall differently on words as they move along. */
static double cycles_per_load(const fcl_planner *p, const fcl_staging *s)
{
    const int64_t bytes = (s->walk == WALK_WORDS ? 1 : s->vector) * (int64_t)p->element_bytes;
    const int64_t unit = max64(bytes, 4), together = BANKS / (unit / 4), skews = bytes < 4 ? 2 : 1;
    int64_t starts[BANKS], words[BANKS], cycles = 0;
    for (int item = 0; item < BANKS; item++)
        starts[item] = start_of(s, item) * p->element_bytes;
    for (int64_t skew = 0; skew < skews; skew++) {
        for (int item = 0; item < BANKS; item++)
            words[item] = starts[item] < 0 ? -1 : (starts[item] + 2 * skew) / unit;
        for (int64_t first = 0; first < BANKS; first += together)
            cycles += most_in_a_bank(words + first, together);
    }
    return (double)cycles / (double)skews;
}

/* What one box takes. */
typedef struct {
    double tiles;     /* that share the merging and storing of its workers */
    double subgroups; /* in the group */
    double rounds;
    double busy;     /* subgroups with work, over all the rounds */
    double blocks;   /* in a portion, */
    bool ends_short; /* the last of which may lack vectors */
    double state;    /* its bytes, which stand for how heavy the operators are */
    double merges;   /* one after another */
} work_t;

static work_t work_of(const fcl_planner *p, const fcl_staging *s)
{
    const fcl_stage_box *box = &s->box;
    const int64_t subgroups = ceil_div(s->team.group_size, BANKS);
    const int64_t rounds = ceil_div(box->kept.count, s->teams);
    const int64_t last_teams = box->kept.count - (rounds - 1) * s->teams;
    const int64_t last_items =
        ceil_div(last_teams, s->team.across) * s->team.across * s->team.lanes;
    const int64_t vectors = fcl_portion_vectors(s);
    const bool words = s->walk == WALK_WORDS;
    const bool uneven = box->reduced.count % (s->team.lanes * s->vector) != 0;
    const bool ends_short = !words && (vectors % s->unroll != 0 || uneven);
    const int64_t blocks = words ? ceil_div(vectors, (int64_t)s->unroll * s->vector)
                                 : vectors / s->unroll + ends_short;
    return (work_t){(double)fcl_tile_count(p, box),
                    (double)subgroups,
                    (double)rounds,
                    (double)((rounds - 1) * subgroups + ceil_div(last_items, BANKS)),
                    (double)blocks,
                    ends_short,
                    fcl_state_weight(p, 1),
                    floor_log2(s->team.lanes)};
}

static double instructions_of(const fcl_planner *p, const fcl_staging *s, const work_t *w)
{
    const bool words = s->walk == WALK_WORDS;
    const bool by_tree = fcl_merges_by_tree(p, s);
    const double upkeep = (s->whole_slices ? 0 : 6 + 2 * w->state) + (words ? 20 : 0);
    const double loading = words ? 2 * p->element_bytes : 2, element = 2 + w->state / 8;
    const double block = s->unroll * (loading + s->vector * element);
    const double masking = w->ends_short ? 2 * s->unroll + block / 2 : 0;
    const double portion = (s->whole_slices ? 6 : 35) + w->blocks * (upkeep + block) + masking;
    const double finishing = w->merges * (upkeep + (by_tree ? 20 : 4)) + 10 + w->state;
    const double copying = fcl_is_flat(&s->box) ? 90 : 140;
    /* An idle subgroup issues nothing, but still leaves the others to wait alone. */
    const double crowd = (w->busy + w->rounds * w->subgroups) / 2;
    return w->subgroups * copying + crowd * (portion + finishing / w->tiles);
}

/* A stretch that is short, or does not fill its lines, is read less efficiently. */
static double bytes_of(const fcl_planner *p, const fcl_stage_box *box, const work_t *w)
{
    const int64_t stretch = box->stretch * p->element_bytes;
    const bool whole_lines = box->aligned_to == fcl_piece_elements(p) && stretch % 128 == 0;
    const int64_t lost = fcl_is_flat(box) ? 0 : whole_lines ? 8 : 48;
    const int64_t stretches = box->pieces / box->copy[0].size;
    return (double)(stretches * (stretch + lost) * p->request->given_count) +
           (double)(fcl_result_bytes(p->request) * box->kept.count) / w->tiles;
}

static double local_cycles_of(const fcl_planner *p, const fcl_staging *s, const work_t *w)
{
    const double loads = s->walk == WALK_WORDS ? w->blocks * (s->unroll * p->element_bytes + 1)
                                               : (double)fcl_portion_vectors(s);
    const double listing = s->walk == WALK_LIST && !s->whole_slices ? w->blocks * s->unroll / 2 : 0;
    const double merging = w->merges * w->state / 4 / w->tiles;
    return 0.4 * (double)s->box.pieces +
           1.2 * w->busy * (loads * cycles_per_load(p, s) + listing + merging);
}

static double fourth_power(double x)
{
    return x * x * (x * x);
}

double fcl_staging_cost(const fcl_planner *p, const fcl_staging *s, double to_beat)
{
    const fcl_stage_policy *policy = &p->policy->stage;
    const work_t w = work_of(p, s);
    const double all_bytes =
        (double)p->request->outputs * (double)fcl_result_bytes(p->request) + (double)p->input_bytes;
    const double ideal =
        all_bytes / (double)fcl_box_count(p, &s->box) / w.tiles / policy->bytes_per_cycle;
    double sum = fourth_power(bytes_of(p, &s->box, &w) / policy->bytes_per_cycle / ideal) +
                 fourth_power(instructions_of(p, s, &w) / policy->instructions_per_cycle / ideal) +
                 fourth_power(policy->least_cycles * w.subgroups / ideal);
    if (sum < fourth_power(to_beat))
        sum += fourth_power(local_cycles_of(p, s, &w) / ideal);
    return sqrt(sqrt(sum));
}
