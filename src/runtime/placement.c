#include "runtime/placement.h"

#include "request/overlap.h"

/* The widest vector, which OpenCL aligns its own allocations to. */
#define WIDEST_BYTES 128

typedef struct {
    fcl_place start; /* in the parent of a sub-buffer; in host memory if it uses that */
    size_t size;
    cl_mem_flags flags;
    cl_mem_object_type type;
} buffer_t;

#define ASK(buffer, what, value, size)                                                             \
    TRY(fcl_check_cl(clGetMemObjectInfo(buffer, what, size, value, NULL), "clGetMemObjectInfo",    \
                     error))

/* `*foreign` is set if the buffer belongs to another context. */
static foldcl_status inspect(cl_context cl, cl_mem mem, buffer_t *buffer, bool *foreign,
                             foldcl_error *error)
{
    cl_context owner = NULL;
    ASK(mem, CL_MEM_CONTEXT, &owner, sizeof(cl_context));
    *foreign = owner != cl;
    ASK(mem, CL_MEM_TYPE, &buffer->type, sizeof buffer->type);
    ASK(mem, CL_MEM_SIZE, &buffer->size, sizeof buffer->size);
    ASK(mem, CL_MEM_FLAGS, &buffer->flags, sizeof buffer->flags);
    if (buffer->flags & CL_MEM_USE_HOST_PTR) {
        void *host = NULL;
        ASK(mem, CL_MEM_HOST_PTR, &host, sizeof host);
        buffer->start = (fcl_place){NULL, (uintptr_t)host};
        if (host)
            return FOLDCL_OK;
    }
    cl_mem parent = NULL;
    size_t offset = 0;
    ASK(mem, CL_MEM_ASSOCIATED_MEMOBJECT, &parent, sizeof(cl_mem));
    if (parent)
        ASK(mem, CL_MEM_OFFSET, &offset, sizeof offset);
    buffer->start = (fcl_place){parent ? parent : mem, offset};
    return FOLDCL_OK;
}

static foldcl_status place_tensor(cl_context cl, const fcl_view *view, bool written,
                                  foldcl_binding binding, buffer_t *buffer, fcl_place *place,
                                  foldcl_error *error)
{
    if (!binding.buffer)
        return INVALID(error, "%s has no buffer", fcl_label_of(view).text);
    bool foreign = false;
    TRY(inspect(cl, binding.buffer, buffer, &foreign, error));
    if (foreign)
        return INVALID(error, "%s is in a buffer of another context", fcl_label_of(view).text);
    if (buffer->type != CL_MEM_OBJECT_BUFFER)
        return INVALID(error, "%s is in an image or a pipe, not a buffer", fcl_label_of(view).text);
    if (buffer->flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return INVALID(error, "%s is in a %s buffer", fcl_label_of(view).text,
                       written ? "read-only" : "write-only");
    const size_t size = foldcl_dtype_size(view->dtype);
    const int64_t held = (int64_t)(buffer->size / size);
    if (binding.offset < -view->low || binding.offset >= held - view->high)
        return INVALID(error,
                       "%s leaves its buffer of %" PRId64 " elements: from offset %" PRId64
                       " it reaches %" PRId64 " back and %" PRId64 " on",
                       fcl_label_of(view).text, held, binding.offset, -view->low, view->high);
    if (buffer->start.origin % size != 0)
        return INVALID(error, "%s is in host memory that is not aligned for %s",
                       fcl_label_of(view).text, foldcl_dtype_name(view->dtype));
    *place =
        (fcl_place){buffer->start.space, buffer->start.origin + (uint64_t)binding.offset * size};
    return FOLDCL_OK;
}

static void note_size(fcl_placement *placement, size_t size)
{
    placement->largest = size > placement->largest ? size : placement->largest;
}

static foldcl_status check_scratch(cl_context cl, const fcl_request *request,
                                   const fcl_place *places, cl_mem scratch,
                                   fcl_placement *placement, foldcl_error *error)
{
    buffer_t buffer;
    bool foreign = false;
    TRY(inspect(cl, scratch, &buffer, &foreign, error));
    if (foreign)
        return INVALID(error, "the scratch buffer is of another context");
    if (buffer.type != CL_MEM_OBJECT_BUFFER ||
        buffer.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return INVALID(error,
                       "the scratch buffer must be a buffer that is both readable and writable");
    if (!buffer.start.space && buffer.start.origin % WIDEST_BYTES != 0)
        return INVALID(error, "the scratch buffer's host memory is not aligned to 128 bytes");
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (fcl_meets(&request->views[t], places[t], buffer.start.space, buffer.start.origin,
                      buffer.start.origin + buffer.size))
            return INVALID(error, "the scratch buffer overlaps %s",
                           fcl_label_of(&request->views[t]).text);
    placement->scratch_size = buffer.size;
    note_size(placement, buffer.size);
    return FOLDCL_OK;
}

foldcl_status fcl_check_buffers(cl_context cl, const fcl_request *request,
                                const foldcl_binding *bindings, cl_mem scratch,
                                fcl_placement *placement, foldcl_error *error)
{
    fcl_place places[MAX_TENSORS];
    *placement = (fcl_placement){0};
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        const bool written = t >= fcl_first_target(request);
        buffer_t buffer;
        places[t] = (fcl_place){0};
        if (!fcl_has_memory(&request->views[t]))
            continue;
        TRY(place_tensor(cl, &request->views[t], written, bindings[t], &buffer, &places[t], error));
        const bool loose = buffer.start.origin % WIDEST_BYTES != 0;
        placement->loose_inputs |= loose && t < request->input_count;
        placement->loose_targets |= loose && written;
        note_size(placement, buffer.size);
    }
    TRY(fcl_check_apart(request, places, error));
    return scratch ? check_scratch(cl, request, places, scratch, placement, error) : FOLDCL_OK;
}
