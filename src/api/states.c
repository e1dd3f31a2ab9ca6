/* The public calls on states: their checks, and the choice of host memory or buffers. */
#include "host/host.h"
#include "request/bins.h"
#include "runtime/accept.h"
#include "state/format.h"
#include "state/migrate.h"

#include <stdlib.h>
#include <string.h>

static void sign(const foldcl_state *state, fcl_signature *signature)
{
    const fcl_traits traits = fcl_context_traits(state->context);
    fcl_sign(&state->whole, &traits, STATE_FORMAT, signature);
}

static foldcl_status check_state(foldcl_state *state, foldcl_error *error)
{
    if (!state)
        return INVALID(error, "the state is NULL");
    return fcl_check_unspoilt(state, error);
}

static foldcl_status check_room(const foldcl_state *state, int64_t length, foldcl_error *error)
{
    if (length <= state->whole.length - state->length)
        return FOLDCL_OK;
    return INVALID(error,
                   "%" PRId64 " more elements a slice are too many: the state has %" PRId64
                   " of %" PRId64,
                   length, state->length, state->whole.length);
}

foldcl_status foldcl_state_create(foldcl_context *context, const foldcl_reduction *whole,
                                  foldcl_state **state, foldcl_error *error)
{
    if (!state)
        return INVALID(error, "the pointer that should receive the state is NULL");
    *state = NULL;
    fcl_request request;
    TRY(fcl_accept(context, whole, false, &request, error));
    if (!request.family->records)
        return INVALID(error, "a state cannot have %s", request.family->name);
    return fcl_state_open(context, &request, state, error);
}

/* Accepts a reduction that differs from the state's only along reduced axes. */
static foldcl_status accept_part(foldcl_state *state, const foldcl_reduction *reduction,
                                 fcl_request *part, foldcl_error *error)
{
    TRY(check_state(state, error));
    TRY(fcl_accept(state->context, reduction, true, part, error));
    const fcl_request *whole = &state->whole;
    const size_t names = sizeof part->parameter_names, dtypes = sizeof part->parameter_dtypes;
    const char *other =
        !part->family->records                                         ? part->family->name
        : part->rank != whole->rank || part->reduced != whole->reduced ? "other axes"
        : fcl_element(part) != fcl_element(whole)                      ? "another type of element"
        : part->map != whole->map || part->helpers != whole->helpers   ? "another map"
        : part->where != whole->where                                  ? "another mask"
        : !fcl_have_same_bins(part, whole) || (whole->bins && part->per_slice != whole->per_slice)
            ? "other bins"
        : memcmp(part->parameter_names, whole->parameter_names, names) != 0 ||
                memcmp(part->parameter_dtypes, whole->parameter_dtypes, dtypes) != 0
            ? "other parameters"
        : part->family != whole->family || part->per_slice != whole->per_slice ||
                part->slot_count != whole->slot_count ||
                memcmp(part->slots, whole->slots, (size_t)whole->slot_count * sizeof(fcl_slot)) != 0
            ? "other outputs"
            : NULL;
    for (int t = 0; !other && t < whole->target_count; t++)
        other = fcl_target(part, t)->dtype != fcl_target(whole, t)->dtype ? "other outputs" : NULL;
    if (other)
        return INVALID(error, "the reduction is not the state's: it has %s", other);
    for (int axis = 0; axis < whole->rank; axis++)
        if (!fcl_is_reduced(whole, axis) && part->shape[axis] != whole->shape[axis])
            return INVALID(error,
                           "the kept axis %d has size %" PRId64 ", but the state's has %" PRId64,
                           axis, part->shape[axis], whole->shape[axis]);
    /* A position is as wide as the whole axis needs. */
    for (int i = 1; i <= part->input_count - part->given_count; i++)
        part->views[part->input_count - i].dtype = whole->views[whole->input_count - i].dtype;
    return FOLDCL_OK;
}

/* Whether the first of the tensors in use that has any memory is in host memory. */
static foldcl_status is_hosted(const foldcl_reduction *reduction, const fcl_request *request,
                               fcl_uses uses, const foldcl_submit *submit, bool *hosted,
                               foldcl_error *error)
{
    const int first = uses == USES_INPUTS ? 0 : fcl_first_target(request);
    const int end = uses == USES_INPUTS ? request->given_count : fcl_tensor_count(request);
    const foldcl_tensor *tensor = fcl_tensor_of(reduction, &request->views[first]);
    for (int t = first + 1; t < end && !tensor->data && !tensor->buffer; t++)
        tensor = fcl_tensor_of(reduction, &request->views[t]);
    *hosted = tensor->data && !tensor->buffer;
    if (*hosted && submit)
        return INVALID(error, "the tensors are in host memory, so submit must be NULL");
    return FOLDCL_OK;
}

foldcl_status foldcl_state_feed(foldcl_state *state, const foldcl_reduction *chunk,
                                const int64_t *position, const foldcl_submit *submit,
                                foldcl_error *error)
{
    static const int64_t at_zero[FOLDCL_MAX_RANK];
    position = position ? position : at_zero;
    fcl_hosted part;
    const fcl_request *request = &part.request;
    TRY(accept_part(state, chunk, &part.request, error));
    for (int axis = 0; axis < request->rank; axis++)
        if (position[axis] < 0 || position[axis] > state->whole.shape[axis] - request->shape[axis])
            return INVALID(error,
                           "a chunk of %" PRId64 " at position %" PRId64
                           " leaves axis %d, which has size %" PRId64,
                           request->shape[axis], position[axis], axis, state->whole.shape[axis]);
    TRY(check_room(state, request->length, error));
    bool hosted = false;
    TRY(is_hosted(chunk, request, USES_INPUTS, submit, &hosted, error));
    if (hosted) {
        TRY(fcl_find_data(&part, chunk, USES_INPUTS, error));
        return fcl_host_feed(state, &part, position, error);
    }
    fcl_call call;
    TRY(fcl_bind(chunk, request, 0, request->input_count, &call, error));
    return fcl_state_take(state, request, &call, position, submit, error);
}

foldcl_status foldcl_state_finish(foldcl_state *state, const foldcl_reduction *reduction,
                                  const foldcl_submit *submit, foldcl_error *error)
{
    fcl_hosted part;
    const fcl_request *request = &part.request;
    TRY(accept_part(state, reduction, &part.request, error));
    for (int s = 0; s < request->slot_count && request->outputs > 0; s++) {
        const fcl_operator *op = fcl_operator_of(request->slots[s].op);
        if (op->selects && !fcl_selects_from_empty(request) && state->length < request->per_slice)
            return INVALID(
                error, "%s has no answer yet: the state has taken in %" PRId64 " elements a slice",
                op->name, state->length);
    }
    bool hosted = false;
    TRY(is_hosted(reduction, request, USES_RESULTS, submit, &hosted, error));
    if (hosted) {
        TRY(fcl_find_data(&part, reduction, USES_RESULTS, error));
        return fcl_host_finish(state, &part, error);
    }
    fcl_call call;
    TRY(fcl_bind(reduction, request, fcl_first_target(request), fcl_tensor_count(request), &call,
                 error));
    return fcl_state_give(state, request, &call, submit, error);
}

foldcl_status foldcl_state_merge(foldcl_state *state, foldcl_state *other, foldcl_error *error)
{
    TRY(check_state(state, error));
    TRY(check_state(other, error));
    if (state == other)
        return INVALID(error, "a state cannot be merged with itself");
    fcl_signature ours, theirs;
    sign(state, &ours);
    sign(other, &theirs);
    TRY(fcl_check_signatures(&ours, &theirs, error));
    TRY(check_room(state, other->length, error));
    return fcl_state_merge(state, other, error);
}

size_t foldcl_state_size(const foldcl_state *state)
{
    if (!state)
        return 0;
    fcl_signature signature;
    sign(state, &signature);
    return signature.size;
}

foldcl_status foldcl_state_save(foldcl_state *state, void *bytes, size_t capacity,
                                foldcl_error *error)
{
    TRY(check_state(state, error));
    fcl_signature signature;
    sign(state, &signature);
    if (!bytes || capacity < signature.size)
        return INVALID(error, "the state needs %zu bytes, but has room for %zu", signature.size,
                       bytes ? capacity : 0);
    TRY(fcl_state_read(state, (char *)bytes + signature.records_at, error));
    fcl_seal(&signature, state->length, bytes);
    return FOLDCL_OK;
}

static foldcl_status take_saved(foldcl_state *state, const void *bytes, size_t size, bool replace,
                                foldcl_error *error)
{
    if (!state || !bytes)
        return INVALID(error, "%s is NULL", state ? "bytes" : "the state");
    const fcl_traits traits = fcl_context_traits(state->context);
    fcl_signature signature;
    fcl_sign(&state->whole, &traits, fcl_format_of(bytes, size), &signature);
    int64_t length = 0;
    TRY(fcl_unseal(&signature, bytes, size, &length, error));
    if (!replace)
        TRY(check_room(state, length, error));
    const void *records = (const char *)bytes + signature.records_at;
    void *migrated = NULL;
    if (signature.format < STATE_FORMAT) {
        if (!(migrated = malloc((size_t)fcl_records_bytes(&state->whole) + 1)))
            return NO_MEMORY(error);
        fcl_migrate_records(&state->whole, &traits, records, migrated);
    }
    const foldcl_status status =
        fcl_state_write(state, migrated ? migrated : records, length, replace, error);
    state->spoilt &= status != FOLDCL_OK;
    free(migrated);
    return status;
}

foldcl_status foldcl_state_load(foldcl_state *state, const void *bytes, size_t size,
                                foldcl_error *error)
{
    return take_saved(state, bytes, size, true, error);
}

foldcl_status foldcl_state_merge_saved(foldcl_state *state, const void *bytes, size_t size,
                                       foldcl_error *error)
{
    TRY(check_state(state, error));
    return take_saved(state, bytes, size, false, error);
}
