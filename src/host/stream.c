#include "host/stream.h"

#include "host/box.h"
#include "host/staging.h"
#include "request/parts.h"
#include "request/repeats.h"
#include "runtime/accept.h"

#include <stdlib.h>
#include <string.h>

/* Larger pieces copy no faster, and leave more of the first and last unoverlapped. */
#define PIECE_BYTES (INT64_C(64) << 20)

/* A compute unit takes up to a second over so many elements. */
#define UNIT_ELEMENTS (INT64_C(1) << 29)

/* Under a smaller bound, starting each piece takes longer than reducing it. */
#define SANE_BOUND (1 << 20)

typedef struct {
    fcl_stage stages[PIECES_IN_FLIGHT];
    int next;
    foldcl_state *state; /* made when a slice first spans pieces */
} device_t;

typedef struct {
    const foldcl_stream *options;
    foldcl_error *error;
    foldcl_more_stream more;
    fcl_box box;
    int64_t done, total; /* elements, */
    int64_t repeats;     /* each of which stands for so many */
    int part, parts;     /* of the request, each of which has a stream to itself */
    bool feeds;          /* the first device's state is the caller's */
    int turn, count;
    device_t devices[];
} stream_t;

static fcl_stage *next_stage(device_t *device)
{
    device->next = (device->next + 1) % PIECES_IN_FLIGHT;
    return &device->stages[device->next];
}

static device_t *next_device(stream_t *s)
{
    return &s->devices[s->turn++ % s->count];
}

static int64_t elements_of(const fcl_hosted *piece)
{
    return piece->request.length * piece->request.outputs;
}

static foldcl_status report(stream_t *s, int64_t elements)
{
    s->turn %= s->count;
    s->done += elements;
    const int64_t done = (s->part * s->total + s->done) / s->parts;
    if (s->options->progress && done < s->total)
        s->options->progress(s->options->progress_user, done * s->repeats, s->total * s->repeats);
    if (s->options->release_pages)
        s->options->release_pages(s->options->progress_user);
    if (s->more.should_stop && s->more.should_stop(s->options->progress_user))
        return FAIL(s->error, FOLDCL_ERROR_STOPPED, "the stream was stopped by should_stop");
    return FOLDCL_OK;
}

/* Makes `piece` the box at `start`, along the reduced axes or along the kept. */
static void cut(const stream_t *s, const fcl_hosted *whole, bool reduced, const int64_t *start,
                fcl_hosted *piece)
{
    const fcl_request *request = &whole->request;
    *piece = *whole;
    for (int axis = 0; axis < request->rank; axis++)
        if (fcl_is_reduced(request, axis) == reduced)
            fcl_narrow(piece, axis, start[axis],
                       min64(s->box.size[axis], request->shape[axis] - start[axis]));
}

/* Moves `start` on to the next such box. False after the last. */
static bool advance(const stream_t *s, const fcl_request *request, bool reduced, int64_t *start)
{
    for (int axis = request->rank - 1; axis >= 0; axis--) {
        if (fcl_is_reduced(request, axis) != reduced)
            continue;
        if ((start[axis] += s->box.size[axis]) < request->shape[axis])
            return true;
        start[axis] = 0;
    }
    return false;
}

static foldcl_status run_piece(stream_t *s, const fcl_hosted *piece)
{
    fcl_stage *stage = next_stage(next_device(s));
    TRY(fcl_stage_load(stage, piece, USES_ALL, s->error));
    TRY(fcl_stage_run(stage, NULL, s->error));
    return report(s, elements_of(piece));
}

/* For the first few devices. */
static foldcl_status prepare_states(stream_t *s, const fcl_request *whole, int count)
{
    for (device_t *d = s->devices + s->feeds; d < s->devices + count; d++) {
        if (d->state && fcl_records_bytes(whole) > d->state->capacity) {
            foldcl_state_destroy(d->state);
            d->state = NULL;
        }
        TRY(d->state ? fcl_state_reuse(d->state, whole, s->error)
                     : fcl_state_open(d->stages[0].context, whole, &d->state, s->error));
    }
    return FOLDCL_OK;
}

/* Leaves all of it in the first device's state. That is one of so many `passes`. */
static foldcl_status feed(stream_t *s, const fcl_hosted *slices, const int64_t *position,
                          int passes)
{
    int64_t start[FOLDCL_MAX_RANK] = {0}, at[FOLDCL_MAX_RANK];
    do {
        fcl_hosted chunk;
        cut(s, slices, true, start, &chunk);
        for (int axis = 0; axis < chunk.request.rank; axis++)
            at[axis] = start[axis] + (position ? position[axis] : 0);
        /* The state adds that to the positions. */
        memcpy(chunk.start, slices->start, sizeof chunk.start);
        device_t *device = next_device(s);
        fcl_stage *stage = next_stage(device);
        const foldcl_submit submit = {.event = &stage->done};
        TRY(fcl_stage_load(stage, &chunk, USES_INPUTS, s->error));
        TRY(fcl_state_take(device->state, &stage->request, &stage->call, at, &submit, s->error));
        TRY(report(s, elements_of(&chunk) / passes));
    } while (slices->request.length > 0 && advance(s, &slices->request, true, start));
    for (int d = 1; d < s->count; d++)
        TRY(fcl_state_merge(s->devices[0].state, s->devices[d].state, s->error));
    return FOLDCL_OK;
}

static foldcl_status reduce_in_chunks(stream_t *s, const fcl_hosted *slices, int passes)
{
    TRY(prepare_states(s, &slices->request, s->count));
    TRY(feed(s, slices, NULL, passes));
    if (slices->request.target_count == 0)
        return FOLDCL_OK;
    fcl_stage *stage = next_stage(&s->devices[0]);
    const foldcl_submit submit = {.event = &stage->done};
    TRY(fcl_stage_load(stage, slices, USES_RESULTS, s->error));
    return fcl_state_give(s->devices[0].state, &stage->request, &stage->call, &submit, s->error);
}

/* The second pass stays on the first device, which has the state. */
static foldcl_status apply_in_chunks(stream_t *s, const fcl_hosted *slices)
{
    const int first_target = fcl_first_target(&slices->request);
    fcl_hosted pass = *slices;
    fcl_drop_tensors(&pass, first_target, 1);
    pass.request.family = slices->request.family->first_pass;
    pass.request.then = NULL;
    TRY(reduce_in_chunks(s, &pass, 2));

    pass = *slices;
    fcl_drop_tensors(&pass, first_target + 1, pass.request.target_count - 1);
    int64_t start[FOLDCL_MAX_RANK] = {0};
    do {
        fcl_hosted chunk;
        cut(s, &pass, true, start, &chunk);
        fcl_stage *stage = next_stage(&s->devices[0]);
        const foldcl_submit submit = {.event = &stage->done};
        TRY(fcl_stage_load(stage, &chunk, USES_ALL, s->error));
        TRY(fcl_state_apply(s->devices[0].state, &stage->request, &stage->call, &submit, s->error));
        TRY(report(s, elements_of(&chunk) - elements_of(&chunk) / 2));
    } while (advance(s, &pass.request, true, start));
    return FOLDCL_OK;
}

/* The pieces go in the scan's order, all to the first device, whose state runs through them. */
static foldcl_status scan_in_chunks(stream_t *s, const fcl_hosted *slices)
{
    const int axis = floor_log2(slices->request.reduced);
    const int64_t length = slices->request.length, most = s->box.size[axis];
    fcl_hosted chunk = *slices;
    /* It has a record for each slice, as a fold's would. */
    chunk.request.family = slices->request.family->first_pass;
    TRY(prepare_states(s, &chunk.request, 1));
    for (int64_t done = 0; done < length; done += most) {
        const int64_t size = min64(most, length - done);
        chunk = *slices;
        fcl_narrow(&chunk, axis, slices->request.reverse ? length - done - size : done, size);
        fcl_stage *stage = next_stage(&s->devices[0]);
        const foldcl_submit submit = {.event = &stage->done};
        TRY(fcl_stage_load(stage, &chunk, USES_ALL, s->error));
        TRY(fcl_state_scan(s->devices[0].state, &stage->request, &stage->call, &submit, s->error));
        TRY(report(s, elements_of(&chunk)));
    }
    return FOLDCL_OK;
}

/* The piece that closes the last pass has the results. */
static foldcl_status run_pass(stream_t *s, const fcl_hosted *slices, int number, int count,
                              cl_mem scratch)
{
    int64_t start[FOLDCL_MAX_RANK] = {0};
    for (bool first = true, more = true; more; first = false) {
        fcl_hosted chunk;
        cut(s, slices, true, start, &chunk);
        more = advance(s, &slices->request, true, start);
        fcl_stage *stage = next_stage(&s->devices[0]);
        TRY(fcl_stage_load(stage, &chunk, USES_ALL, s->error));
        stage->uses = number == count && !more ? USES_ALL : USES_INPUTS;
        fcl_request *request = &stage->request;
        memcpy(request->whole, slices->request.shape, sizeof request->whole);
        request->choices = (foldcl_choices){0};
        request->pass.number = (int16_t)number;
        request->pass.opens = first;
        request->pass.closes = !more;
        TRY(fcl_stage_run(stage, scratch, s->error));
        const int64_t elements = elements_of(&chunk);
        TRY(report(s, elements / count + (number == count ? elements % count : 0)));
    }
    return FOLDCL_OK;
}

/* They stay on the first device, which has their scratch. */
static foldcl_status reduce_in_passes(stream_t *s, const fcl_hosted *slices)
{
    foldcl_context *context = s->devices[0].stages[0].context;
    const fcl_traits traits = fcl_context_traits(context);
    const fcl_passes passes = slices->request.family->passes(&slices->request, &traits);
    cl_mem scratch = NULL;
    TRY(fcl_allocate(context->pool, (size_t)passes.scratch_bytes, NULL, &scratch, s->error));
    foldcl_status status = FOLDCL_OK;
    for (int number = 1; status == FOLDCL_OK && number <= passes.count; number++)
        status = run_pass(s, slices, number, passes.count, scratch);
    clReleaseMemObject(scratch);
    return status;
}

/* Reduces slices whose kept axes fit the box. */
static foldcl_status reduce_slices(stream_t *s, const fcl_hosted *slices)
{
    bool fits = true;
    for (int axis = 0; slices->request.length > 0 && axis < slices->request.rank; axis++)
        fits &= slices->request.shape[axis] <= s->box.size[axis];
    if (fits)
        return run_piece(s, slices);
    if (slices->request.family->scans)
        return scan_in_chunks(s, slices);
    if (slices->request.family->first_pass)
        return apply_in_chunks(s, slices);
    if (slices->request.family->passes)
        return reduce_in_passes(s, slices);
    if (!slices->request.family->records)
        return UNSUPPORTED(s->error, "%s needs a whole slice on the device, but one does not fit",
                           slices->request.family->name);
    return reduce_in_chunks(s, slices, 1);
}

static foldcl_status reduce_piece(void *stream, const fcl_hosted *piece)
{
    return reduce_slices(stream, piece);
}

static foldcl_status reduce_all(stream_t *s, const fcl_hosted *whole)
{
    int64_t start[FOLDCL_MAX_RANK] = {0};
    do {
        fcl_hosted slices;
        cut(s, whole, false, start, &slices);
        const fcl_family *family = whole->request.family;
        TRY(family->cut ? family->cut(&slices, &(fcl_cutter){&s->box, reduce_piece, s, s->error})
                        : reduce_slices(s, &slices));
    } while (advance(s, &whole->request, false, start));
    return FOLDCL_OK;
}

/* Also lowers `memory` to what every device can spare. */
static foldcl_status open_devices(stream_t *s, const fcl_request *request, int64_t *memory)
{
    for (int number = 0; number < s->count; number++) {
        device_t *d = &s->devices[number];
        foldcl_context *context = d->stages[0].context;
        const fcl_traits traits = fcl_context_traits(context);
        TRY(fcl_check_alike(s->devices[0].stages[0].context, context, request, s->error));
        *memory =
            min64(*memory, min64(traits.max_alloc, (int64_t)(context->info.global_bytes / 2)));
        cl_int code = CL_SUCCESS;
        cl_command_queue transfer = clCreateCommandQueue(context->cl, context->device, 0, &code);
        TRY(fcl_check_cl(code, "clCreateCommandQueue", s->error));
        for (int i = 0; i < PIECES_IN_FLIGHT; i++)
            d->stages[i].transfer = transfer;
    }
    return FOLDCL_OK;
}

int64_t fcl_most_in_piece(const foldcl_context *context, const fcl_hosted *hosted)
{
    const int64_t most = context->traits.compute_units * UNIT_ELEMENTS;
    const bool is_long = hosted->request.length * hosted->request.outputs / 8 > most;
    return (hosted->stream->progress || hosted->more.should_stop) && is_long ? most : MAX_ELEMENTS;
}

static foldcl_status run(stream_t *s, const foldcl_context *context, fcl_hosted *whole,
                         const int64_t *position)
{
    fcl_request *request = &whole->request;
    const uint64_t bound = s->options->max_memory;
    int64_t memory = bound && bound < MAX_ELEMENTS ? (int64_t)bound : MAX_ELEMENTS, bytes = 0;
    if (bound && bound < SANE_BOUND)
        fcl_log(&context->log, FOLDCL_LOG_WARNING,
                "a memory bound of %" PRIu64
                " bytes makes streaming very slow: allow at least 1 MiB",
                bound);
    TRY(open_devices(s, request, &memory));
    for (int i = 0; i < request->input_count; i++)
        bytes += fcl_view_bytes(request, &request->views[i]);
    /* Further devices hold states like the caller's. */
    const int64_t records = s->devices[0].state && s->count > 1 ? s->devices[0].state->capacity : 0;
    if (bound && 3 * records >= memory)
        return UNSUPPORTED(s->error, "a state on each further device would take all of max_memory");
    memory -= bound ? 3 * records : 0;
    /* Every device should get a few pieces. */
    const int64_t share =
        s->count > 1 ? max64(ceil_div(bytes, 2 * (int64_t)s->count), 4096) : PIECE_BYTES;
    const fcl_box_limits limits = {request, s->feeds, memory, min64(share, PIECE_BYTES),
                                   fcl_most_in_piece(context, whole)};
    TRY(fcl_choose_box(&limits, &s->box, s->error));
    request->scratch_limit = fcl_box_scratch(memory);
    if (s->feeds)
        TRY(prepare_states(s, &s->devices[0].state->whole, s->count));
    TRY(s->feeds ? feed(s, whole, position, 1) : reduce_all(s, whole));
    for (int i = 0; i < s->count * PIECES_IN_FLIGHT; i++)
        TRY(fcl_stage_collect(&s->devices[i / PIECES_IN_FLIGHT].stages[i % PIECES_IN_FLIGHT],
                              s->error));
    return FOLDCL_OK;
}

static foldcl_status stream_part(foldcl_context *context, foldcl_state *state,
                                 const fcl_hosted *hosted, int part, const int64_t *position,
                                 foldcl_error *error)
{
    const foldcl_stream *options = hosted->stream;
    const int count = 1 + options->context_count;
    stream_t *s = calloc(1, sizeof *s + (size_t)count * sizeof(device_t));
    if (!s)
        return NO_MEMORY(error);
    *s =
        (stream_t){options,
                   error,
                   hosted->more,
                   .total = hosted->request.length * hosted->request.outputs,
                   .repeats = fcl_whole_length(&hosted->request) / max64(hosted->request.length, 1),
                   .part = part,
                   .parts = fcl_part_count(&hosted->request),
                   .feeds = state != NULL,
                   .count = count};
    s->devices[0].state = state;
    for (int d = 0; d < count; d++)
        for (int i = 0; i < PIECES_IN_FLIGHT; i++)
            s->devices[d].stages[i].context = d ? options->contexts[d - 1] : context;

    fcl_hosted whole = *hosted;
    if (s->parts > 1) {
        int tensors[MAX_TENSORS];
        fcl_take_part(&hosted->request, part, &whole.request, tensors);
        for (int t = 0; t < fcl_tensor_count(&whole.request); t++)
            whole.data[t] = hosted->data[tensors[t]];
    }
    const foldcl_status status = run(s, context, &whole, position);
    for (device_t *d = s->devices; d < s->devices + count; d++) {
        for (int i = 0; i < PIECES_IN_FLIGHT; i++)
            fcl_stage_close(&d->stages[i], status != FOLDCL_OK);
        if (d->stages[0].transfer)
            clReleaseCommandQueue(d->stages[0].transfer);
        if (d->state != state)
            foldcl_state_destroy(d->state);
    }
    free(s);
    return status;
}

foldcl_status fcl_stream(foldcl_context *context, foldcl_state *state, const fcl_hosted *hosted,
                         const int64_t *position, foldcl_error *error)
{
    for (int part = 0; part < fcl_part_count(&hosted->request); part++)
        TRY(stream_part(context, state, hosted, part, position, error));
    return FOLDCL_OK;
}
