#include "runtime/arguments.h"

#include <string.h>

/* The place of `grid` among the parameters, after the inputs. */
#define ARG_GRID 5

static geometry_t place_inputs(const fcl_arguments *a)
{
    const fcl_request *request = a->request;
    geometry_t geometry = a->schedule->geometry;
    for (int i = 0; i < request->input_count; i++) {
        source_t *s = &geometry.source[i];
        const int64_t offset = request->views[i].empty ? 0 : a->call->bindings[i].offset;
        s->lowest += offset;
        s->last += offset - BASE_OF(s);
        s->origin += offset - BASE_OF(s);
    }
    /* In the kernel's struct, parameters follow the last source that is in use. */
    char *after = (char *)&geometry + offsetof(geometry_t, source) +
                  (size_t)fcl_places(request) * sizeof(source_t);
    memcpy(after, a->call->parameters, (size_t)request->parameter_count * sizeof(foldcl_scalar));
    return geometry;
}

/* Sets a kernel's arguments in turn, and remembers the first failure. */
typedef struct {
    cl_kernel kernel;
    cl_mem stand_in; /* for a buffer that the call does without, and never touches */
    cl_uint next;
    cl_int code;
} setter_t;

static void set(setter_t *s, const void *value, size_t size)
{
    if (s->code == CL_SUCCESS)
        s->code = clSetKernelArg(s->kernel, s->next++, size, value);
}

static void set_buffer(setter_t *s, cl_mem buffer)
{
    set(s, buffer ? &buffer : &s->stand_in, sizeof(cl_mem));
}

cl_int fcl_set_arguments(const fcl_arguments *a, cl_kernel kernel, int number)
{
    const fcl_request *request = a->request;
    const fcl_schedule *schedule = a->schedule;
    const foldcl_binding *bindings = a->call->bindings,
                         *results = bindings + fcl_first_target(request);
    const fcl_launch *launch = &schedule->launches[number];
    const fcl_family *family = request->family;
    geometry_t geometry = place_inputs(a);
    _Alignas(int64_t) unsigned char argument[MAX_ARGUMENT_BYTES];
    if (a->call->idle)
        memset(argument, 0, sizeof argument);
    else if (family->bind)
        family->bind(
            &(fcl_binder){request, schedule, a->call, number, &geometry, argument, a->turn});
    geometry.loose_targets = a->loose_targets;
    target_t targets[FOLDCL_MAX_RESULTS];
    for (int t = 0; t < request->target_count; t++) {
        targets[t] = schedule->targets[t];
        targets[t].offset += results[t].offset;
    }

    /* clvk refuses NULL. Kernels with PTX need it, to tell them that they have no tickets. */
    setter_t s = {kernel, a->has_ptx ? NULL : results[0].buffer};
    for (int i = 0; i < request->input_count; i++)
        set_buffer(&s, fcl_has_memory(&request->views[i]) ? bindings[i].buffer : NULL);
    set_buffer(&s, a->scratch);
    set_buffer(&s, a->tickets);
    set_buffer(&s, a->table);
    /* clvk wants whole elements of the parameter's type. */
    set(&s, NULL, (size_t)ceil_div(max64(launch->local_bytes, 1), 16) * 16);
    set(&s, &geometry, fcl_geometry_size(request));
    set(&s, &launch->grid, sizeof launch->grid);
    set(&s, targets, (size_t)request->target_count * sizeof *targets);
    for (int t = 0; t < request->target_count; t++)
        set_buffer(&s, results[t].buffer);
    if (schedule->recipe.stage.items)
        set(&s, &schedule->stage, fcl_stage_size(request));
    if (request->aux_count)
        set_buffer(&s, bindings[request->input_count].buffer);
    if (family->constants)
        set_buffer(&s, a->constants);
    if (family->argument_size)
        set(&s, argument, family->argument_size(request));
    return s.code;
}

cl_int fcl_set_grid(const fcl_arguments *a, cl_kernel kernel, const grid_t *grid)
{
    return clSetKernelArg(kernel, (cl_uint)a->request->input_count + ARG_GRID, sizeof *grid, grid);
}
