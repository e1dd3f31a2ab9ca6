#include "state/state.h"

#include "plan/plan.h"
#include "request/bins.h"
#include "request/repeats.h"

#include <stdlib.h>
#include <string.h>

int64_t fcl_records_bytes(const fcl_request *whole)
{
    return saturating_mul(fcl_result_count(whole),
                          8 * (int64_t)fcl_record_words(whole, whole->slot_count));
}

bool fcl_state_is_spoilt(foldcl_state *state)
{
    /* Work that ended in an error would fail all that waits for it. */
    if (state->last && fcl_progress(state->last) < 0) {
        clReleaseEvent(state->last);
        state->last = NULL;
        state->spoilt = state->abandoned = true;
    }
    return state->spoilt;
}

void foldcl_state_reset(foldcl_state *state)
{
    if (!state)
        return;
    fcl_state_is_spoilt(state);
    state->length = 0;
    state->spoilt = false;
}

foldcl_status fcl_state_reuse(foldcl_state *state, const fcl_request *whole, foldcl_error *error)
{
    foldcl_state_reset(state);
    memcpy(&state->whole, whole, fcl_request_size(whole));
    free(state->edges);
    if (!fcl_keep_edges(&state->whole, &state->edges))
        return NO_MEMORY(error);
    return fcl_keep_texts(state->context->memo, &state->whole, error);
}

static void release_buffers(foldcl_state *state)
{
    const cl_mem buffers[] = {state->held, state->fresh, state->next};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (buffers[i])
            clReleaseMemObject(buffers[i]);
    state->held = state->fresh = state->next = NULL;
}

/* Gives it buffers that no other work can touch, unless it has such. */
static foldcl_status claim_buffers(foldcl_state *state, foldcl_error *error)
{
    if (!state->abandoned)
        return FOLDCL_OK;
    release_buffers(state);
    cl_mem *const buffers[] = {&state->held, &state->fresh, &state->next};
    for (size_t i = 0; state->capacity && i < COUNT_OF(buffers); i++)
        TRY(fcl_allocate(state->context->pool, (size_t)state->capacity, NULL, buffers[i], error));
    state->abandoned = false;
    return FOLDCL_OK;
}

static foldcl_status allocate(foldcl_state *state, foldcl_error *error)
{
    const fcl_traits traits = fcl_context_traits(state->context);
    const int64_t bytes = state->capacity = fcl_records_bytes(&state->whole);
    TRY(fcl_check_types(&state->whole, &traits, error));
    if (bytes > traits.max_alloc)
        return UNSUPPORTED(error,
                           "the state needs %" PRId64
                           " bytes, but the device's largest allocation is %" PRId64,
                           bytes, traits.max_alloc);
    state->abandoned = true;
    return claim_buffers(state, error);
}

foldcl_status fcl_state_open(foldcl_context *context, const fcl_request *whole,
                             foldcl_state **state, foldcl_error *error)
{
    foldcl_state *made = calloc(1, sizeof *made);
    if (!made)
        return NO_MEMORY(error);
    made->context = context;
    foldcl_status status = fcl_state_reuse(made, whole, error);
    if (status == FOLDCL_OK)
        status = allocate(made, error);
    if (status == FOLDCL_OK)
        *state = made;
    else
        foldcl_state_destroy(made);
    return status;
}

void foldcl_state_destroy(foldcl_state *state)
{
    if (!state)
        return;
    release_buffers(state);
    if (state->last)
        clReleaseEvent(state->last);
    free(state->edges);
    free(state);
}

/* Enqueues after the state's last work, and flushes so that any queue can follow. */
static foldcl_status run(foldcl_state *state, const fcl_request *request, fcl_call *call,
                         const foldcl_submit *submit, foldcl_error *error)
{
    cl_event done = NULL;
    foldcl_submit chained = submit ? *submit : (foldcl_submit){0};
    chained.event = &done;
    call->after = state->last;
    TRY(fcl_run(state->context, request, call, &chained, error));
    if (state->last)
        clReleaseEvent(state->last);
    state->last = done;
    TRY(fcl_check_cl(clFlush(chained.queue ? chained.queue : state->context->queue), "clFlush",
                     error));
    if (submit && submit->event) {
        TRY(fcl_check_cl(clRetainEvent(done), "clRetainEvent", error));
        *submit->event = done;
    }
    return FOLDCL_OK;
}

/* Records lie as the results would, row-major. */
static void view_records(const fcl_request *request, fcl_view *view)
{
    memset(view, 0, sizeof *view);
    view->dtype = FOLDCL_U64;
    view->role = ROLE_RECORDS;
    fcl_make_dense(request, view, fcl_record_words(request, request->slot_count));
}

/* Makes the records a request's only target. */
static void target_records(const foldcl_state *state, fcl_request *request)
{
    request->to_records = true;
    request->target_count = 1;
    view_records(&state->whole, &request->views[request->input_count]);
    for (int s = 0; s < request->slot_count; s++) {
        request->slots[s].values = request->slots[s].indices = -1;
        request->slots[s].map = NULL;
    }
}

/* A request that reads `states` sets of records, with a worker for each record. */
static void over_records(const foldcl_state *state, int states, fcl_request *request)
{
    const fcl_request *whole = &state->whole;
    memcpy(request, whole, offsetof(fcl_request, views));
    request->choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, FOLDCL_LAYOUT_STRIDED,
                                        .vector = 1, .unroll = 1};
    request->family = whole->family->records;
    request->from_records = true;
    request->edges = NULL;
    request->low = request->high = 0;
    request->positions = 0;
    request->input_count = request->given_count = request->named_count = states;
    for (int axis = 0; axis < whole->rank; axis++)
        request->shape[axis] = fcl_result_size(whole, axis);
    request->outputs = fcl_result_count(whole);
    request->length = 1;
    request->per_slice = 1;
    request->reduced = 0;
    for (int i = 0; i < states; i++)
        view_records(whole, &request->views[i]);
}

/* Merges in the fresh records, which stand for `length` elements. */
static foldcl_status merge_fresh(foldcl_state *state, int64_t length, const foldcl_submit *submit,
                                 foldcl_error *error)
{
    const fcl_request *whole = &state->whole;
    fcl_request request;
    over_records(state, 2, &request);
    target_records(state, &request);
    fcl_call call = {{{state->held}, {state->fresh}, {state->next}},
                     .held = {{state->length, length}, whole->per_slice, 1}};
    for (int axis = whole->rank - 1; axis >= 0 && !fcl_is_reduced(whole, axis); axis--)
        call.held.apart *= whole->shape[axis];
    TRY(run(state, &request, &call, submit, error));
    state->next = state->held;
    state->held = call.bindings[2].buffer;
    state->length += length;
    return FOLDCL_OK;
}

foldcl_status fcl_state_take(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                             const int64_t *position, const foldcl_submit *submit,
                             foldcl_error *error)
{
    TRY(claim_buffers(state, error));
    if (chunk->length == 0)
        return merge_fresh(state, 0, submit, error);
    fcl_request request;
    memcpy(&request, chunk, fcl_request_size(chunk));
    for (int axis = 0; axis < request.rank; axis++)
        request.whole[axis] = fcl_whole_size(&state->whole, axis);
    /* A short chunk has fewer than k elements to give. */
    if (!chunk->bins)
        request.per_slice = min64(chunk->per_slice, chunk->length);
    target_records(state, &request);
    fcl_drop_repeats(&request);
    fcl_call bound = *call;
    bound.bindings[request.input_count] = (foldcl_binding){state->fresh, 0};
    if (position)
        fcl_move_positions(&request, position, &bound);
    for (int axis = 0; position && axis < request.rank; axis++)
        if (fcl_is_reduced(&request, axis))
            bound.first_index = bound.first_index * request.whole[axis] + position[axis];

    foldcl_submit first = submit ? *submit : (foldcl_submit){0};
    const foldcl_submit second = {first.queue, .event = first.event};
    first.event = NULL;
    TRY(run(state, &request, &bound, &first, error));
    return merge_fresh(state, chunk->length, &second, error);
}

foldcl_status fcl_state_give(foldcl_state *state, const fcl_request *request, const fcl_call *call,
                             const foldcl_submit *submit, foldcl_error *error)
{
    TRY(claim_buffers(state, error));
    fcl_request finish;
    over_records(state, 1, &finish);
    fcl_call bound = {{{state->held}}, .held = {{state->length}}};
    memcpy(bound.parameters, call->parameters, sizeof bound.parameters);
    for (int t = 0; t < request->target_count; t++) {
        memcpy(&finish.views[1 + t], fcl_target(request, t), sizeof(fcl_view));
        bound.bindings[1 + t] = call->bindings[fcl_first_target(request) + t];
    }
    return run(state, &finish, &bound, submit, error);
}

foldcl_status fcl_state_apply(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                              const foldcl_submit *submit, foldcl_error *error)
{
    fcl_request request;
    memcpy(&request, chunk, fcl_request_size(chunk));
    request.from_state = true;
    request.choices = (foldcl_choices){0};
    fcl_call bound = *call;
    bound.held.length[0] = state->length;
    bound.bindings[fcl_tensor_count(&request)] = (foldcl_binding){state->held, 0};
    view_records(&state->whole, &request.views[fcl_tensor_count(&request)]);
    request.target_count++;
    return run(state, &request, &bound, submit, error);
}

foldcl_status fcl_state_scan(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                             const foldcl_submit *submit, foldcl_error *error)
{
    fcl_call bound = *call;
    bound.held.length[1] = state->whole.length - state->length - chunk->length;
    TRY(fcl_state_apply(state, chunk, &bound, submit, error));
    state->length += chunk->length;
    return FOLDCL_OK;
}

foldcl_status fcl_check_unspoilt(foldcl_state *state, foldcl_error *error)
{
    if (fcl_state_is_spoilt(state))
        return FAIL(error, FOLDCL_ERROR_STATE,
                    "work on this state has failed part-way: reset it, or load a saved one");
    return FOLDCL_OK;
}

foldcl_status fcl_state_settle(foldcl_state *state, foldcl_error *error)
{
    const cl_int code = state->last ? clWaitForEvents(1, &state->last) : CL_SUCCESS;
    TRY(fcl_check_unspoilt(state, error));
    return fcl_check_cl(code, "clWaitForEvents", error);
}

foldcl_status fcl_state_read(foldcl_state *state, void *records, foldcl_error *error)
{
    const size_t bytes = (size_t)fcl_records_bytes(&state->whole);
    TRY(fcl_state_settle(state, error));
    if (state->length == 0 || bytes == 0) {
        memset(records, 0, bytes);
        return FOLDCL_OK;
    }
    return fcl_check_cl(clEnqueueReadBuffer(state->context->queue, state->held, CL_TRUE, 0, bytes,
                                            records, 0, NULL, NULL),
                        "clEnqueueReadBuffer", error);
}

foldcl_status fcl_state_write(foldcl_state *state, const void *records, int64_t length,
                              bool replace, foldcl_error *error)
{
    const size_t bytes = (size_t)fcl_records_bytes(&state->whole);
    const int64_t before = state->length;
    const foldcl_status settled = fcl_state_settle(state, error);
    if (settled != FOLDCL_OK && !(replace && settled == FOLDCL_ERROR_STATE))
        return settled;
    TRY(claim_buffers(state, error));
    if (bytes)
        TRY(fcl_check_cl(clEnqueueWriteBuffer(state->context->queue, state->fresh, CL_TRUE, 0,
                                              bytes, records, 0, NULL, NULL),
                         "clEnqueueWriteBuffer", error));
    state->length = replace ? 0 : before;
    const foldcl_status status = merge_fresh(state, length, NULL, error);
    state->length = status == FOLDCL_OK ? state->length : before;
    return status;
}

foldcl_status fcl_state_merge(foldcl_state *state, foldcl_state *other, foldcl_error *error)
{
    if (other->length == 0)
        return FOLDCL_OK;
    void *records = malloc((size_t)fcl_records_bytes(&other->whole) + 1);
    foldcl_status status = records ? fcl_state_read(other, records, error) : NO_MEMORY(error);
    if (status == FOLDCL_OK)
        status = fcl_state_write(state, records, other->length, false, error);
    free(records);
    return status;
}
