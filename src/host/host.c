#include "host/host.h"

#include "host/staging.h"
#include "host/stream.h"

static foldcl_status check_options(const foldcl_stream *options, foldcl_error *error)
{
    TRY(CHECK_RESERVED(options, "the stream", error));
    if (options->context_count < 0 || options->context_count >= MAX_STREAM_DEVICES)
        return INVALID(error, "the stream's context_count is %d; the range is 0 to %d",
                       options->context_count, MAX_STREAM_DEVICES - 1);
    for (int i = 0; i < options->context_count; i++)
        if (!options->contexts || !options->contexts[i])
            return INVALID(error, "the stream's contexts[%d] is NULL", i);
    return FOLDCL_OK;
}

/* Half of a device's memory is left for scratch, and for others. */
static bool must_stream(const foldcl_context *context, const fcl_request *request, fcl_uses uses,
                        const foldcl_stream *options)
{
    uint64_t total = 0;
    bool must = options->max_memory || options->context_count;
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        const fcl_view *view = &request->views[t];
        const int64_t bytes = !fcl_is_used(request, t, uses)  ? 0
                              : t < fcl_first_target(request) ? fcl_view_span(view)
                                                              : fcl_view_bytes(request, view);
        must |= bytes > context->traits.max_alloc;
        total += (uint64_t)bytes;
    }
    return fcl_result_count(request) > 0 && (must || total > context->info.global_bytes / 2);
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
        status = uses == USES_ALL ? fcl_stage_run(&stage, error)
                 : uses == USES_INPUTS
                     ? fcl_state_take(state, &stage.request, &stage.call, position, &submit, error)
                     : fcl_state_give(state, &stage.request, &stage.call, &submit, error);
    if (status == FOLDCL_OK)
        status = fcl_stage_collect(&stage, error);
    fcl_stage_close(&stage, status != FOLDCL_OK);
    return status;
}

static foldcl_status take_in(foldcl_context *context, foldcl_state *state, const fcl_hosted *hosted,
                             const int64_t *position, const foldcl_stream *options,
                             foldcl_error *error)
{
    static const foldcl_stream defaults;
    const fcl_request *request = &hosted->request;
    const fcl_uses uses = state ? USES_INPUTS : USES_ALL;
    options = options ? options : &defaults;
    TRY(check_options(options, error));
    TRY(must_stream(context, request, uses, options)
            ? fcl_stream(context, state, hosted, position, options, error)
            : stage_whole(context, state, hosted, uses, position, error));
    if (options->progress)
        options->progress(options->progress_user, request->length * request->outputs,
                          request->length * request->outputs);
    return FOLDCL_OK;
}

foldcl_status fcl_host_feed(foldcl_state *state, const fcl_hosted *chunk, const int64_t *position,
                            const foldcl_stream *options, foldcl_error *error)
{
    TRY(fcl_state_settle(state, error));
    const int64_t before = state->length;
    const foldcl_status status = take_in(state->context, state, chunk, position, options, error);
    state->spoilt = status != FOLDCL_OK && state->length != before;
    return status;
}

foldcl_status fcl_host_finish(foldcl_state *state, const fcl_hosted *results, foldcl_error *error)
{
    TRY(fcl_state_settle(state, error));
    return stage_whole(state->context, state, results, USES_RESULTS, NULL, error);
}

foldcl_status fcl_host_reduce(foldcl_context *context, const fcl_hosted *hosted,
                              const foldcl_stream *options, foldcl_error *error)
{
    return take_in(context, NULL, hosted, NULL, options, error);
}
