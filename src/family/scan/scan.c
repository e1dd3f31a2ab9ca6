#include "family/scan/scan.h"

#include "family/fold/fold.h"
#include "family/scan/detail.h"
#include "family/scan/outline.h"
#include "family/scan/plan.h"
#include "family/segments/pieces.h"
#include "family/segments/segments.h"
#include "plan/call.h"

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
    .plan = fcl_plan_scan, .write_outline = fcl_write_scan, .argument_size = argument_size,        \
    .bind = bind, .explain = explain

const fcl_family fcl_scan = {SCAN_FAMILY, .claims = claims, .first_pass = &fcl_fold};
const fcl_family fcl_scan_segments = {SCAN_FAMILY, .claims = claims_segments, .cut = cut};
