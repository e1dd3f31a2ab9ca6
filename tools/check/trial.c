#include "trial_parts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Elements on each side of a result. */
#define GUARD 64

foldcl_status trial_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    *error = (foldcl_error){.status = status};
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    return status;
}

foldcl_status trial_check_cl(cl_int code, const char *what, foldcl_error *error)
{
    if (code == CL_SUCCESS)
        return FOLDCL_OK;
    trial_fail(error, FOLDCL_ERROR_OPENCL, "%s failed with OpenCL error %d", what, (int)code);
    return FOLDCL_ERROR_OPENCL;
}

bool trial_reduces(const trial_t *trial, int axis)
{
    return trial->axes == 0 || trial->axes >> axis & 1U;
}

static int64_t product(const trial_t *trial, bool reduced)
{
    int64_t count = 1;
    for (int axis = 0; axis < trial->rank; axis++)
        count *= trial_reduces(trial, axis) == reduced ? trial->shape[axis] : 1;
    return count;
}

int64_t trial_slice_length(const trial_t *trial)
{
    return product(trial, true);
}

int64_t trial_slices(const trial_t *trial)
{
    return product(trial, false) * (trial->lengths ? trial->segments : 1);
}

/* How far the view reaches from its offset, in one direction. */
static int64_t reach(const trial_t *trial, int sign)
{
    int64_t total = 0;
    for (int axis = 0; axis < trial->rank; axis++)
        if (trial->shape[axis] > 1 && trial->strides[axis] * sign > 0)
            total += (trial->shape[axis] - 1) * trial->strides[axis] * sign;
    return total;
}

int64_t trial_span(const trial_t *trial)
{
    const int64_t count = product(trial, true) * product(trial, false);
    return trial->padding +
           (count && trial->strided ? reach(trial, -1) + reach(trial, 1) + 1 : count);
}

static void append(trial_text *t, const char *format, ...) __attribute__((format(printf, 2, 3)));
static void append(trial_text *t, const char *format, ...)
{
    const size_t used = strlen(t->text);
    va_list args;
    va_start(args, format);
    vsnprintf(t->text + used, sizeof t->text - used, format, args);
    va_end(args);
}

trial_text trial_describe(const trial_t *trial)
{
    trial_text t = {""};
    for (int i = 0; i < trial->output_count; i++) {
        const trial_output *o = &trial->outputs[i];
        append(&t, "%s%s", i ? "," : "", foldcl_op_name(o->op));
        append(&t, "%s%s%s", o->own ? "(own)" : "", o->exact ? "(exact)" : "",
               o->doubled ? "(doubled)" : "");
        if (o->k)
            append(&t, "(%" PRId64 "%s)", o->k, o->smallest ? " smallest" : "");
        append(&t, "%s%s%s", o->skip_nan ? "(skip)" : "", o->dtype ? ":" : "",
               o->dtype ? foldcl_dtype_name(o->dtype) : "");
    }
    append(&t, " of %s %s [", data_kind_name(trial->data), foldcl_dtype_name(trial->dtype));
    for (int axis = 0; axis < trial->rank; axis++) {
        append(&t, "%s%" PRId64 "%s", axis ? " " : "", trial->shape[axis],
               trial_reduces(trial, axis) ? "r" : "");
        if (trial->strided)
            append(&t, "/%" PRId64, trial->strides[axis]);
    }
    const foldcl_choices *c = &trial->choices;
    append(&t,
           "] +%" PRId64 ", strategy %d layout %d merge %d exchange %d output vectors %d vector %d "
           "unroll %d group %d lanes %d splits %d",
           trial->padding, c->strategy, c->layout, c->merge, c->exchange, c->output_vectors,
           c->vector, c->unroll, c->group_size, c->lanes, c->splits);
    if (trial->map)
        append(&t, ", map %s", trial_map_name(trial->map));
    if (trial->lengths)
        append(&t, ", %" PRId64 " %s segments", trial->segments,
               trial_lengths_name(trial->lengths));
    if (trial->way == BY_STATES)
        append(&t, ", by states");
    if (trial->stream.max_memory)
        append(&t, ", through %" PRIu64 " bytes", trial->stream.max_memory);
    return t;
}

foldcl_status trial_input_open(foldcl_context *context, const trial_t *trial, int64_t count,
                               trial_input *input, foldcl_error *error)
{
    count = count ? count : 1;
    const size_t size = foldcl_dtype_size(trial->dtype), bytes = (size_t)count * size;
    *input = (trial_input){trial->dtype, count, calloc(bytes, 1)};
    if (!input->host)
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for %zu bytes of input",
                          bytes);
    if (trial->elements)
        memcpy(input->host, trial->elements, (size_t)trial_span(trial) * size);
    else
        data_fill(input->host, trial->dtype, count, trial->data, trial_slice_length(trial),
                  trial->seed);
    return trial_input_upload(context, trial->way, input, error);
}

foldcl_status trial_input_upload(foldcl_context *context, trial_way way, trial_input *input,
                                 foldcl_error *error)
{
    if (way == BY_HOST)
        return FOLDCL_OK;
    const size_t bytes = (size_t)input->count * foldcl_dtype_size(input->dtype);
    cl_int code = CL_SUCCESS;
    input->buffer =
        clCreateBuffer(foldcl_context_cl(context), CL_MEM_READ_ONLY, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueWriteBuffer(foldcl_context_queue(context), input->buffer, CL_TRUE, 0, bytes,
                                    input->host, 0, NULL, NULL);
    return trial_check_cl(code, "uploading the input", error);
}

void trial_input_close(trial_input *input)
{
    if (input->buffer)
        clReleaseMemObject(input->buffer);
    free(input->host);
    *input = (trial_input){0};
}

int64_t trial_lay_out(int rank, const int64_t *sizes, trial_results layout, int64_t *strides,
                      int64_t *offset)
{
    int64_t step = layout == RESULTS_GAPPED ? 3 : 1;
    *offset = 0;
    for (int i = 0; i < rank; i++) {
        const int axis = layout == RESULTS_TRANSPOSED ? i : rank - 1 - i;
        strides[axis] = layout == RESULTS_REVERSED ? -step : step;
        if (layout == RESULTS_REVERSED && sizes[axis])
            *offset += (sizes[axis] - 1) * step;
        step *= sizes[axis] ? sizes[axis] : 1;
    }
    return step;
}

/* The result tensor without a type or memory. Returns the elements that it takes. */
static int64_t lay_out_results(trial_run *run, foldcl_tensor *result)
{
    const trial_t *trial = &run->trial;
    trial_tensor *t = &run->tensor;
    const int64_t k = trial->outputs[0].k;
    int64_t sizes[FOLDCL_MAX_RANK] = {0};
    *result = (foldcl_tensor){.shape = t->shape, .strides = t->strides};
    for (int axis = 0; axis < trial->rank; axis++)
        sizes[axis] = !trial_reduces(trial, axis) ? trial->shape[axis]
                      : trial->lengths            ? trial->segments
                      : k                         ? k
                                                  : 1;
    const int64_t step =
        trial_lay_out(trial->rank, sizes, trial->results, t->by_axis, &result->offset);
    for (int axis = 0; axis < trial->rank; axis++) {
        if (trial_reduces(trial, axis) && !k && !trial->lengths && !trial->keepdims)
            continue;
        t->shape[result->rank] = sizes[axis];
        t->strides[result->rank++] = t->by_axis[axis];
    }
    /* An odd start keeps vector stores honest. */
    result->offset += GUARD + trial->padding % 2;
    return step + 2 * (int64_t)GUARD;
}

static void describe_output(trial_run *run, int number, bool fp64)
{
    const trial_output *wanted = &run->trial.outputs[number];
    const bool indexed = wanted->op == FOLDCL_ARGMIN || wanted->op == FOLDCL_ARGMAX ||
                         (wanted->op == FOLDCL_TOPK && !wanted->no_indices);
    const foldcl_dtype usual = foldcl_op_default_dtype(wanted->op, trial_element(&run->trial));
    foldcl_output *output = &run->outputs[number];
    *output = (foldcl_output){.op = wanted->op,
                              .k = wanted->k,
                              .correction = wanted->correction,
                              .smallest = wanted->smallest,
                              .skip_nan = wanted->skip_nan,
                              .exact = wanted->exact};
    run->tensor.count = lay_out_results(run, &output->values);
    output->indices = output->values;
    output->indices.dtype = wanted->indices || !indexed ? wanted->indices : FOLDCL_I64;
    if (!wanted->no_values)
        output->values.dtype = wanted->dtype                  ? wanted->dtype
                               : usual == FOLDCL_F64 && !fp64 ? FOLDCL_F32
                                                              : usual;
}

void trial_describe_reduction(const trial_t *trial, bool fp64, trial_run *run)
{
    *run = (trial_run){.trial = *trial};
    int64_t step = 1;
    for (int axis = trial->rank - 1; !trial->strided && axis >= 0; step *= trial->shape[axis--])
        run->trial.strides[axis] = step;
    run->reduction = (foldcl_reduction){
        .input = {.dtype = trial->dtype,
                  .rank = trial->rank,
                  .shape = run->trial.shape,
                  .strides = trial->strided ? run->trial.strides : NULL,
                  .offset = trial->padding + reach(&run->trial, -1)},
        .axes = run->axes,
        .outputs = run->outputs,
        .output_count = trial->output_count,
        .choices = trial->choices,
    };
    for (int axis = 0; trial->axes && axis < trial->rank; axis++)
        if (trial_reduces(trial, axis))
            run->axes[run->reduction.axis_count++] = axis;
    for (int i = 0; i < trial->output_count; i++)
        describe_output(run, i, fp64);
    trial_describe_code(run);
    run->offsets =
        (trial_input){trial->wide_offsets ? FOLDCL_I64 : FOLDCL_I32, trial->segments + 1};
    run->segments =
        (foldcl_tensor){.dtype = run->offsets.dtype, .rank = 1, .shape = &run->offsets.count};
    run->reduction.segments = trial->lengths ? &run->segments : NULL;
    run->reduction.stream = &run->trial.stream;
}

static foldcl_status open_result(trial_run *run, foldcl_tensor *tensor, foldcl_binding *binding,
                                 foldcl_error *error)
{
    const size_t bytes = (size_t)run->tensor.count * foldcl_dtype_size(tensor->dtype);
    if (!bytes)
        return FOLDCL_OK;
    if (run->trial.way == BY_HOST) {
        if (!(tensor->data = malloc(bytes)))
            return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the results");
        memset(tensor->data, POISON, bytes);
        return FOLDCL_OK;
    }
    const unsigned char poison = POISON;
    cl_command_queue queue = foldcl_context_queue(run->context);
    cl_int code = CL_SUCCESS;
    tensor->buffer =
        clCreateBuffer(foldcl_context_cl(run->context), CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(queue, tensor->buffer, &poison, 1, 0, bytes, 0, NULL, NULL);
    *binding = (foldcl_binding){tensor->buffer, tensor->offset};
    return trial_check_cl(code ? code : clFinish(queue), "preparing the results", error);
}

foldcl_status trial_open(foldcl_context *context, const trial_t *trial, const trial_input *input,
                         trial_run *run, foldcl_error *error)
{
    foldcl_device_info info = {.fp64 = false};
    foldcl_status status = foldcl_device_describe(foldcl_context_device(context), &info, error);
    trial_describe_reduction(trial, info.fp64, run);
    run->context = context;
    run->input = input;
    run->reduction.input.buffer = input->buffer;
    run->reduction.input.data = trial->way == BY_HOST ? input->host : NULL;
    for (int i = 0; input->host && status == FOLDCL_OK && i < trial->output_count; i++) {
        status = open_result(run, &run->outputs[i].values, &run->bindings[i].values, error);
        if (status == FOLDCL_OK)
            status = open_result(run, &run->outputs[i].indices, &run->bindings[i].indices, error);
    }
    if (status == FOLDCL_OK && input->host)
        status = trial_open_operands(run, error);
    if (status == FOLDCL_OK && input->host && trial->lengths)
        status = trial_open_segments(run, error);
    if (status == FOLDCL_OK && trial->way == BY_PLAN)
        status = foldcl_plan_create(context, &run->reduction, &run->plan, error);
    return status;
}

foldcl_status trial_execute(trial_run *run, const foldcl_submit *submit, foldcl_error *error)
{
    const foldcl_tensor *input = &run->reduction.input;
    if (run->trial.way == BY_HOST)
        return foldcl_reduce_host(run->context, &run->reduction, error);
    if (run->trial.way == BY_CALL)
        return foldcl_reduce(run->context, &run->reduction, submit, error);
    if (run->trial.way == BY_STATES)
        return trial_by_states(run, submit, error);
    foldcl_binding operands[FOLDCL_MAX_INPUTS - 1];
    for (int i = 0; i < run->reduction.map_input_count; i++)
        operands[i] = (foldcl_binding){run->map_inputs[i].buffer, run->map_inputs[i].offset};
    const foldcl_bindings bindings = {{input->buffer, input->offset},
                                      run->bindings,
                                      .map_inputs = operands,
                                      .segments = {run->segments.buffer}};
    return foldcl_plan_enqueue(run->plan, &bindings, submit, error);
}

void trial_close(trial_run *run)
{
    foldcl_plan_destroy(run->plan);
    for (int i = 0; i < 2 * run->trial.output_count; i++) {
        const foldcl_tensor *tensor =
            i % 2 ? &run->outputs[i / 2].indices : &run->outputs[i / 2].values;
        if (tensor->buffer)
            clReleaseMemObject(tensor->buffer);
        free(tensor->data);
    }
    for (size_t i = 0; i < COUNT_OF(run->operands); i++)
        trial_input_close(&run->operands[i]);
    trial_input_close(&run->offsets);
    memset(run, 0, sizeof *run);
}

foldcl_status trial_try(foldcl_context *context, const trial_t *trial, foldcl_error *error)
{
    trial_input input;
    trial_run run = {0};
    foldcl_status status = trial_input_open(context, trial, trial_span(trial), &input, error);
    if (status == FOLDCL_OK)
        status = trial_open(context, trial, &input, &run, error);
    if (status == FOLDCL_OK)
        status = trial_execute(&run, NULL, error);
    if (status == FOLDCL_OK)
        status = trial_verify(&run, 0, error);
    trial_close(&run);
    trial_input_close(&input);
    return status;
}
