#include "host/host.h"

#include "host/staging.h"
#include "host/stream.h"
#include "request/repeats.h"

/* Half of a device's memory is left for scratch, and for others. */
static bool must_stream(const foldcl_context *context, const fcl_hosted *hosted, fcl_uses uses)
{
    const fcl_request *request = &hosted->request;
    uint64_t total = 0;
    bool must = hosted->stream->max_memory || hosted->stream->context_count ||
                hosted->stream->release_pages || fcl_most_in_piece(context, hosted) < MAX_ELEMENTS;
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        const fcl_view *view = &request->views[t];
        const int64_t bytes = !fcl_is_used(request, t, uses)  ? 0
                              : t < fcl_first_target(request) ? fcl_view_span(view)
                                                              : fcl_view_bytes(request, view);
        must |= bytes > context->traits.max_alloc;
        total += (uint64_t)bytes;
    }
    return fcl_has_results(request) && (must || total > context->info.global_bytes / 2);
}

/* Reduces, or with a state feeds or finishes it. */
static foldcl_status stage_whole(foldcl_context *context, foldcl_state *state,
                                 const fcl_hosted *hosted, fcl_uses uses, const int64_t *position,
                                 foldcl_error *error)
{
    fcl_stage stage = {context};
    const foldcl_submit submit = {.event = &stage.done};
    foldcl_status status = fcl_stage_load(&stage, hosted, uses, error);
    if (status == FOLDCL_OK)
        status = uses == USES_ALL ? fcl_stage_run(&stage, NULL, error)
                 : uses == USES_INPUTS
                     ? fcl_state_take(state, &stage.request, &stage.call, position, &submit, error)
                     : fcl_state_give(state, &stage.request, &stage.call, &submit, error);
    if (status == FOLDCL_OK)
        status = fcl_stage_collect(&stage, error);
    fcl_stage_close(&stage, status != FOLDCL_OK);
    return status;
}

static foldcl_status take_in(foldcl_context *context, foldcl_state *state, const fcl_hosted *hosted,
                             const int64_t *position, foldcl_error *error)
{
    const fcl_uses uses = state ? USES_INPUTS : USES_ALL;
    TRY(must_stream(context, hosted, uses)
            ? fcl_stream(context, state, hosted, position, error)
            : stage_whole(context, state, hosted, uses, position, error));
    const int64_t total = fcl_whole_length(&hosted->request) * hosted->request.outputs;
    if (hosted->stream->progress)
        hosted->stream->progress(hosted->stream->progress_user, total, total);
    return FOLDCL_OK;
}

foldcl_status fcl_host_feed(foldcl_state *state, const fcl_hosted *chunk, const int64_t *position,
                            foldcl_error *error)
{
    TRY(fcl_state_settle(state, error));
    const int64_t before = state->length;
    const foldcl_status status = take_in(state->context, state, chunk, position, error);
    state->spoilt = status != FOLDCL_OK && state->length != before;
    return status;
}

foldcl_status fcl_host_finish(foldcl_state *state, const fcl_hosted *results, foldcl_error *error)
{
    TRY(fcl_state_settle(state, error));
    return stage_whole(state->context, state, results, USES_RESULTS, NULL, error);
}

foldcl_status fcl_host_reduce(foldcl_context *context, const fcl_hosted *hosted,
                              foldcl_error *error)
{
    return take_in(context, NULL, hosted, NULL, error);
}
