#include "family/bins/ranks.h"

#include "family/bins/bins.h"
#include "family/bins/counters.h"
#include "family/bins/edges.h"
#include "family/select/quantile/quantile.h"
#include "family/select/search.h"
#include "plan/kit.h"

#include <string.h>

#define LEAST_DIGIT_BITS 2

/* For each q, with the least digits: two searches with their counts, and the cell's size and NaN.
 */
#define LEAST_RESULT_BYTES (2 * (16 + (8 << LEAST_DIGIT_BITS)) + 16)

/* What aligning the areas can add. */
#define SLACK_BYTES 512

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->bins && reduction->output_count == 1 &&
           fcl_operator_of(reduction->outputs[0].op)->takes_method;
}

static int64_t searches_of(const fcl_request *request)
{
    return saturating_mul(request->outputs * request->per_slice,
                          request->q_count * (int64_t)(1 + fcl_interpolates(&request->slots[0])));
}

static int64_t places_of(const fcl_request *request, int digit_bits)
{
    return min64(saturating_mul(searches_of(request), INT64_C(1) << digit_bits), MAX_ELEMENTS) +
           request->outputs * request->per_slice;
}

static int64_t bytes_of(const fcl_request *request, int digit_bits, int index_bits)
{
    return places_of(request, digit_bits) * (index_bits / 8) + 16 * searches_of(request) +
           8 * request->outputs * request->per_slice + SLACK_BYTES;
}

/* The counts of a pass should be no more work than its elements. Digits divide 32 bits evenly. */
static int choose_digit_bits(const fcl_request *request, const fcl_traits *traits, int64_t length,
                             int64_t budget, int index_bits)
{
    int bits = traits->quirks.most_turns ? 4 : fcl_bins_policy_of(traits)->ranks.digit_bits;
    const int64_t most_places =
        clamp64(saturating_mul(length, 2 * request->outputs), 1 << 16, INT32_MAX);
    while (bits > LEAST_DIGIT_BITS &&
           (bytes_of(request, bits, index_bits) > budget || places_of(request, bits) > most_places))
        bits /= 2;
    return bits;
}

/* Every piece of a stream must come to the same. */
static int streamed_digit_bits(const fcl_request *request, const fcl_traits *traits)
{
    return choose_digit_bits(request, traits, MAX_ELEMENTS, request->scratch_limit, 64);
}

static int passes_of(const fcl_request *request, int digit_bits)
{
    return (int)ceil_div(fcl_significant_bits(request), digit_bits);
}

static fcl_passes streamed_passes(const fcl_request *slices, const fcl_traits *traits)
{
    const int bits = streamed_digit_bits(slices, traits);
    return (fcl_passes){passes_of(slices, bits), bytes_of(slices, bits, 64)};
}

static void add_launches(fcl_binner *b, const fcl_counters *count)
{
    const fcl_request *request = b->p->request;
    fcl_schedule *schedule = b->p->schedule;
    const bool is_piece = request->pass.number;
    const int first = is_piece ? request->pass.number - 1 : 0,
              passes = passes_of(request, (int)b->detail->common.digit_bits);
    if (!is_piece || request->pass.opens)
        fcl_add_jobs(b, "clear_board", b->detail->common.board, count->far_words);
    fcl_add_counting_pass(b, count, first);
    if (!is_piece || request->pass.closes) {
        fcl_add_jobs(b, "choose_digits", b->cells, 0);
        fcl_note_step(b, first, true);
    }
    schedule->loop.end = schedule->launch_count;
    schedule->loop.turns = is_piece ? 1 : passes;
    if (!is_piece || (request->pass.closes && request->pass.number == passes))
        fcl_add_jobs(b, "write_quantiles", b->cells * request->q_count, passes - 1);
}

static foldcl_status plan(fcl_planner *p)
{
    const fcl_request *request = p->request;
    fcl_binner b;
    TRY(fcl_start_bins(p, &b));
    bins_t *common = &b.detail->common;
    fcl_counters count;
    fcl_lay_out_count(b.index_bits, &count);
    TRY(fcl_read_for_bins(&b, b.policy->tables.unroll, b.traits.cpu));
    p->element_turns = 2 * request->q_count + 28;
    if (!p->model) {
        b.detail->method = BY_RANKS;
        b.detail->team = fcl_bins_team(&b, b.policy->items);
        common->digit_bits =
            (uint32_t)(request->pass.number ? streamed_digit_bits(request, p->traits)
                                            : choose_digit_bits(request, p->traits, request->length,
                                                                b.budget, b.index_bits));
    }
    const int64_t places = places_of(request, (int)common->digit_bits);
    if (places > INT32_MAX)
        return UNSUPPORTED(p->error, "%" PRId64 " quantiles in bins are too many for one call",
                           b.cells * request->q_count);
    TRY(fcl_plan_cache(&b, &count, (int)min64(b.policy->ranks.cached_entries, 2 * places),
                       b.policy->ranks.cached_elements));
    common->board = (uint32_t)places;
    fcl_add_area(&b, places, 4 * (int64_t)count.far_words);
    common->area_at[0] = fcl_add_area(&b, searches_of(request), 8);
    common->area_at[1] = fcl_add_area(&b, searches_of(request), 8);
    common->area_at[2] = fcl_add_area(&b, b.cells, 8);
    common->q_stride =
        fcl_target(request, 0)->depth ? fcl_target(request, 0)->strides[request->rank] : 0;
    common->q_count = (uint32_t)request->q_count;
    common->q_at = (uint32_t)p->schedule->table_words;
    memcpy(p->schedule->table + common->q_at, request->q,
           (size_t)request->q_count * sizeof *request->q);
    p->schedule->table_words += request->q_count;
    add_launches(&b, &count);
    return FOLDCL_OK;
}

static void write_outline(const fcl_outline *o)
{
    fcl_counters count;
    fcl_lay_out_count(o->schedule->recipe.index_bits, &count);
    fcl_add_binning(o);
    fcl_define_values(o, 0, fcl_element(o->request));
    fcl_add_ordinals(o, false);
    fcl_add_quantile_results(o);
    fcl_add_board(o, &count);
    fcl_include(o, "family/bins/ranks.cl");
    fcl_add_counting_kernel(o);
}

const fcl_family fcl_ranks_in_bins = {
    .name = "a median or a quantile",
    .claims = claims,
    .check_shape = fcl_check_bins,
    .result = RESULT_SERIES,
    .plan = plan,
    .write_outline = write_outline,
    .constants = fcl_binning_constants,
    .argument_size = fcl_bins_argument_size,
    .bind = fcl_bind_bins,
    .explain = fcl_explain_bins,
    .scratch_per_result = LEAST_RESULT_BYTES,
    .passes = streamed_passes,
    .least_pass_bytes = LEAST_RESULT_BYTES,
};
