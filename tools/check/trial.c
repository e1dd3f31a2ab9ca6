#include "trial.h"

#include "reference_quantile.h"
#include "trial_apply.h"
#include "trial_bins.h"
#include "trial_code.h"
#include "trial_segments.h"
#include "trial_states.h"

#include <stdlib.h>
#include <string.h>

/* An axis of a result, even if it is then dropped. */
typedef struct {
    int64_t size, spare;
    int64_t *stride; /* where the checks look for it */
    bool dropped;
} result_axis;

static int list_result_axes(const trial_t *trial, const trial_output *output, trial_tensor *t,
                            result_axis *axes)
{
    int count = 0;
    if (output->q_count > 1 || (output->q_count && output->q_axis))
        axes[count++] = (result_axis){output->q_count, 0, &t->rank_stride};
    bool needs_bins = trial->bins.grouping;
    for (int axis = 0; axis < trial->rank; axis++) {
        const bool reduced = trial_reduces(trial, axis);
        if (!reduced || trial->scan.is_set)
            axes[count++] =
                (result_axis){trial->shape[axis], trial->spare[axis], &t->by_axis[axis]};
        else if (trial->lengths)
            axes[count++] = (result_axis){trial->segments, 0, &t->by_axis[axis]};
        else if (needs_bins)
            axes[count++] = (result_axis){trial->bins.count, 0, &t->bin_stride};
        else if (!output->k)
            axes[count++] = (result_axis){1, 0, &t->by_axis[axis], !trial->keepdims};
        needs_bins &= !reduced;
        /* A top-k over several axes is refused, but must still fit. */
        if (reduced && output->k && count + trial->rank - axis <= RESULT_AXES)
            axes[count++] = (result_axis){output->k, 0, &t->rank_stride};
    }
    return count;
}

/* Fills in an output's layout, and gives its tensor without a type or memory. */
static foldcl_tensor lay_out_results(trial_run *run, int number)
{
    const trial_t *trial = &run->trial;
    trial_tensor *t = &run->layouts[number];
    if (trial->scan.in_place && number == 0) {
        memcpy(t->by_axis, trial->strides, sizeof t->by_axis);
        t->count = trial_span(trial);
        return run->reduction.input;
    }
    result_axis axes[RESULT_AXES];
    const int count = list_result_axes(trial, &trial->outputs[number], t, axes);
    /* Where the shape varies, dense results have no strides, and others those of the longest. */
    const bool is_row_major = trial->varies && trial->results == RESULTS_DENSE;
    int64_t room[RESULT_AXES] = {0}, strides[RESULT_AXES];
    for (int i = 0; i < count; i++)
        room[i] = axes[i].size + (is_row_major ? 0 : axes[i].spare);
    foldcl_tensor result = {.shape = t->shape, .strides = is_row_major ? NULL : t->strides};
    t->count =
        trial_lay_out(count, room, trial->results, strides, &result.offset) + 2 * (int64_t)GUARD;
    for (int i = 0; i < count; i++) {
        *axes[i].stride = strides[i];
        if (axes[i].dropped)
            continue;
        t->shape[result.rank] = axes[i].size;
        t->strides[result.rank++] = strides[i];
    }
    /* An odd start keeps vector stores honest. */
    result.offset += GUARD + trial->padding % 2;
    return result;
}

static void describe_output(trial_run *run, int number, bool fp64)
{
    const trial_output *wanted = &run->trial.outputs[number];
    const bool indexed =
        !wanted->no_indices &&
        (wanted->op == FOLDCL_ARGMIN || wanted->op == FOLDCL_ARGMAX || wanted->op == FOLDCL_TOPK);
    const foldcl_op typed_as = method_interpolates(wanted->method) ? wanted->op : FOLDCL_MIN;
    const foldcl_dtype usual =
        foldcl_op_default_dtype(typed_as, trial_element(&run->trial, number));
    foldcl_output *output = &run->outputs[number];
    *output = (foldcl_output){.op = wanted->op,
                              .k = wanted->k,
                              .correction = wanted->correction,
                              .smallest = wanted->smallest,
                              .skip_nan = wanted->skip_nan,
                              .method = wanted->method,
                              .q_count = wanted->q_count,
                              .q = wanted->q,
                              .exact = wanted->exact,
                              .last_index = wanted->last_index};
    output->indices = output->values = lay_out_results(run, number);
    output->indices.dtype = wanted->indices || !indexed ? wanted->indices : FOLDCL_I64;
    if (!wanted->no_values)
        output->values.dtype = wanted->dtype                  ? wanted->dtype
                               : usual == FOLDCL_F64 && !fp64 ? FOLDCL_F32
                                                              : usual;
}

void trial_describe_reduction(const trial_t *trial, bool fp64, trial_run *run)
{
    *run = (trial_run){.trial = *trial, .fp64 = fp64};
    int64_t step = 1;
    for (int axis = trial->rank - 1; !trial->strided && axis >= 0; step *= trial->shape[axis--])
        run->trial.strides[axis] = step;
    run->reduction = (foldcl_reduction){
        .input = {.dtype = trial->dtype,
                  .rank = trial->rank,
                  .shape = run->trial.shape,
                  .strides = trial->strided ? run->trial.strides : NULL,
                  .offset = trial->padding + trial_reach(&run->trial, -1)},
        .axes = run->axes,
        .outputs = run->outputs,
        .output_count = trial->output_count,
        .choices = trial->choices,
    };
    for (int axis = 0; trial->axes && axis < trial->rank; axis++)
        if (trial_reduces(trial, axis))
            run->axes[run->reduction.axis_count++] = axis;
    if (trial->no_axes)
        run->reduction.axis_count = FOLDCL_NO_AXES;
    for (int i = 0; i < trial->output_count; i++)
        describe_output(run, i, fp64);
    trial_describe_code(run);
    if (trial_applies(trial))
        trial_describe_apply(run);
    if (trial->bins.grouping)
        trial_describe_bins(run);
    run->scan = (foldcl_scan){trial->scan.exclusive, trial->scan.reverse};
    run->reduction.scan = trial->scan.is_set ? &run->scan : NULL;
    run->offsets =
        (trial_input){trial->wide_offsets ? FOLDCL_I64 : FOLDCL_I32, trial->segments + 1};
    run->segments =
        (foldcl_tensor){.dtype = run->offsets.dtype, .rank = 1, .shape = &run->offsets.count};
    run->reduction.segments = trial->lengths ? &run->segments : NULL;
    run->reduction.stream = &run->trial.stream;
}

static foldcl_status open_result(trial_run *run, foldcl_tensor *tensor, int64_t count,
                                 foldcl_error *error)
{
    const size_t bytes = (size_t)count * foldcl_dtype_size(tensor->dtype);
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
    /* NVIDIA's driver faults when it fills past 2 GiB, so the first GiB is copied instead. */
    const size_t first = bytes >> 30 ? (size_t)1 << 30 : bytes;
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(queue, tensor->buffer, &poison, 1, 0, first, 0, NULL, NULL);
    for (size_t at = first; code == CL_SUCCESS && at < bytes; at += first)
        code = clEnqueueCopyBuffer(queue, tensor->buffer, tensor->buffer, 0, at,
                                   bytes - at < first ? bytes - at : first, 0, NULL, NULL);
    return trial_check_cl(code ? code : clFinish(queue), "preparing the results", error);
}

static foldcl_binding binding_of(const foldcl_tensor *tensor)
{
    return (foldcl_binding){tensor->buffer, tensor->offset};
}

static foldcl_status plan_longest(trial_run *run, bool fp64, foldcl_error *error)
{
    trial_t trial = run->trial;
    for (int axis = 0; axis < trial.rank; axis++) {
        trial.shape[axis] += trial.spare[axis];
        trial.spare[axis] = 0;
    }
    trial_run longest;
    trial_describe_reduction(&trial, fp64, &longest);
    for (int i = 0; i < longest.reduction.map_input_count; i++)
        longest.map_inputs[i].strides = run->map_inputs[i].strides;
    longest.apply.weight.strides = run->apply.weight.strides;
    longest.apply.bias.strides = run->apply.bias.strides;
    longest.reduction.input.offset = run->reduction.input.offset;
    longest.reduction.variable_shape = true;
    if (trial_has_labels(&trial))
        longest.bins.labels.strides = run->bins.labels.strides;
    else
        longest.bins = run->bins;
    return foldcl_plan_create(run->context, &longest.reduction, &run->plan, error);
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
    if (status == FOLDCL_OK && trial->bins.grouping >= HISTOGRAM_EQUAL)
        status = trial_open_edges(run, error);
    if (status == FOLDCL_OK && input->host && trial_has_labels(trial))
        status = trial_open_labels(run, error);
    for (int i = 0; input->host && status == FOLDCL_OK && i < trial->output_count; i++) {
        status = open_result(run, &run->outputs[i].values, run->layouts[i].count, error);
        if (status == FOLDCL_OK)
            status = open_result(run, &run->outputs[i].indices, run->layouts[i].count, error);
        run->bindings[i] = (foldcl_output_binding){binding_of(&run->outputs[i].values),
                                                   binding_of(&run->outputs[i].indices)};
    }
    if (status == FOLDCL_OK && input->host)
        status = trial_open_operands(run, error);
    if (status == FOLDCL_OK && input->host)
        status = open_result(run, &run->apply.result, run->applied.count, error);
    if (status == FOLDCL_OK && input->host && trial_applies(trial))
        status = trial_bind_apply(run, error);
    if (status == FOLDCL_OK && input->host && trial->scan.in_place)
        status = trial_put_in_place(run, &run->outputs[0].values, error);
    if (status == FOLDCL_OK && input->host && trial->lengths)
        status = trial_open_segments(run, error);
    if (status == FOLDCL_OK && trial->way == BY_PLAN)
        status = trial->varies ? plan_longest(run, info.fp64, error)
                               : foldcl_plan_create(context, &run->reduction, &run->plan, error);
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
    foldcl_binding operands[FOLDCL_INPUT_LIMIT - 1];
    for (int i = 0; i < run->reduction.map_input_count; i++)
        operands[i] = binding_of(&run->map_inputs[i]);
    const foldcl_apply_binding apply = {binding_of(&run->apply.result),
                                        binding_of(&run->apply.weight),
                                        binding_of(&run->apply.bias)};
    foldcl_bindings bindings = {binding_of(input),
                                run->bindings,
                                .apply = run->reduction.apply ? &apply : NULL,
                                .shape = run->trial.varies ? run->trial.shape : NULL,
                                .map_inputs = operands,
                                .segments = {run->segments.buffer}};
    const foldcl_more_bindings more = {binding_of(&run->bins.labels)};
    if (trial_has_labels(&run->trial))
        foldcl_extend(bindings.reserved, &more, sizeof more);
    return foldcl_plan_enqueue(run->plan, &bindings, submit, error);
}

static void close_result(const foldcl_tensor *tensor)
{
    if (tensor->buffer)
        clReleaseMemObject(tensor->buffer);
    free(tensor->data);
}

void trial_close(trial_run *run)
{
    foldcl_plan_destroy(run->plan);
    for (int i = 0; i < run->trial.output_count; i++) {
        close_result(&run->outputs[i].values);
        close_result(&run->outputs[i].indices);
    }
    close_result(&run->apply.result);
    for (size_t i = 0; i < COUNT_OF(run->operands); i++)
        trial_input_close(&run->operands[i]);
    trial_input_close(&run->offsets);
    trial_input_close(&run->labels);
    trial_input_close(&run->edges);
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
