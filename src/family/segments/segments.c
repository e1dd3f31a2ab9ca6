#include "family/segments/segments.h"

#include "family/fold/fold.h"
#include "family/segments/pieces.h"
#include "family/segments/plan.h"
#include "plan/call.h"
#include "plan/explain.h"
#include "plan/kit.h"
#include "plan/slots.h"
#include "request/validate.h"

static const foldcl_tensor *offsets_tensor(const foldcl_reduction *reduction)
{
    return reduction->segments;
}

static foldcl_binding offsets_binding(const foldcl_bindings *bindings)
{
    return bindings->segments;
}

static int64_t offsets_size(const fcl_request *request, int axis)
{
    return fcl_is_reduced(request, axis) ? request->per_slice + 1 : 1;
}

static const fcl_aux offsets = {"segments", offsets_tensor, offsets_binding, offsets_size,
                                fcl_check_offsets};

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->segments != NULL;
}

foldcl_status fcl_check_segments(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    (void)chunk;
    int64_t strides[FOLDCL_MAX_RANK] = {0};
    TRY(fcl_read_aux(reduction, &offsets, request, strides, error));
    fcl_view *view = &request->views[request->input_count];
    if (view->dtype != FOLDCL_I32 && view->dtype != FOLDCL_I64)
        return INVALID(error, "segments is %s, but offsets are i32 or i64",
                       foldcl_dtype_name(view->dtype));
    if (reduction->segments->rank != 1 || view->empty)
        return INVALID(error, "segments must have rank 1 and at least one offset");
    if (fcl_reduced_count(request) != 1)
        return INVALID(error, "segments lie along one axis, but %d are reduced",
                       fcl_reduced_count(request));
    request->per_slice = reduction->segments->shape[0] - 1;
    view->strides[floor_log2(request->reduced)] = strides[0];
    return FOLDCL_OK;
}

void fcl_add_segments(const fcl_outline *o, const char *file)
{
    fcl_define(o, "SEGMENT_OFFSET",
               fcl_dtype_of(o->request->views[o->request->input_count].dtype)->value);
    fcl_include(o, "family/segments/arguments.h");
    fcl_include(o, "family/segments/path.cl");
    if (file)
        fcl_include(o, file);
    fcl_include(o, "family/segments/fold.cl");
}

static void write_outline(const fcl_outline *o)
{
    fcl_add_core(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    fcl_add_segments(o, NULL);
}

size_t fcl_segments_argument_size(const fcl_request *request)
{
    return offsetof(segments_t, rank_stride) + (size_t)request->target_count * sizeof(int64_t);
}

void fcl_bind_segments(const fcl_binder *b)
{
    segments_t *segments = b->argument;
    *segments = *DETAIL_OF(const segments_t, b->schedule);
    segments->offset = b->call->bindings[b->request->input_count].offset;
}

void fcl_explain_segments(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    fcl_text_printf(text, "segments   %" PRId64 "\n", request->per_slice);
    fcl_explain_outputs(schedule, text);
    fcl_explain_merge(schedule, text);
}

static foldcl_status cut(const fcl_hosted *slices, const fcl_cutter *cutter)
{
    return fcl_cut_segments(slices, &fcl_fold, cutter);
}

const fcl_family fcl_segments = {
    .name = "segments",
    .claims = claims,
    .check_shape = fcl_check_segments,
    .result = RESULT_SERIES,
    .selects_from_empty = true,
    .keeps_direction = true,
    .plan = fcl_plan_segments,
    .write_outline = write_outline,
    .argument_size = fcl_segments_argument_size,
    .bind = fcl_bind_segments,
    .explain = fcl_explain_segments,
    .cut = cut,
};
