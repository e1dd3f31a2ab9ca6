#include "trial_code.h"

#include "trial_error.h"
#include "trial_maps.h"

#include <string.h>

static const foldcl_parameter parameters[] = {
    {"threshold", FOLDCL_F32, {.f32 = TRIAL_THRESHOLD}},
    {"two", FOLDCL_I32, {.i32 = 2}},
};

static const char plain_sum[] = "typedef sum_t state_t;\n"
                                "state_t identity(void) { return 0; }\n"
                                "void take(state_t *s, value_t x, long index) { *s += x; }\n"
                                "state_t merge(state_t a, state_t b) { return a + b; }\n"
                                "sum_t finish(state_t s, long length) { return s; }\n";

/* Its helpers have names that the library and the next operator use too. */
static const char helped_sum[] =
    "typedef struct { sum_t total; } state_t;\n"
    "sum_t fetch(value_t x) { return x; }\n"
    "inline sum_t combine(sum_t a, sum_t b) { return a + b; }\n"
    "state_t identity(void) { state_t s = {0}; return s; }\n"
    "void take(state_t *s, value_t x, long index) { s->total = combine(s->total, fetch(x)); }\n"
    "state_t merge(state_t a, state_t b) { a.total = combine(a.total, b.total); return a; }\n"
    "sum_t finish(state_t s, long length) { return s.total; }\n";

static const char argmax[] =
    "#define WIDTH -1\n"
    "typedef struct { value_t best, unpadded; long index; } state_t;\n"
    "static bool combine(state_t a, state_t b)\n"
    "{\n"
    "#define IS_NAN(x) ((x) != (x))\n"
    "    const bool lost = IS_NAN(a.best), found = IS_NAN(b.best);\n"
    "    const bool tie = (a.best == b.best) | (lost & found);\n"
    "    const bool wins = (b.best > a.best) | (found > lost) | (tie & (b.index < a.index));\n"
    "    return (b.index >= 0) & ((a.index < 0) | wins);\n"
    "}\n"
    "state_t identity(void) { state_t s = {VALUE_IS_REAL ? NAN : 0, 0, WIDTH}; return s; }\n"
    "state_t merge(state_t a, state_t b)\n"
    "{\n"
    "    const bool second = combine(a, b);\n"
    "    state_t s = {second ? b.best : a.best, 0, second ? b.index : a.index};\n"
    "    return s;\n"
    "}\n"
    "void take(state_t *s, value_t x, long index) { state_t t = {x, 0, index}; *s = merge(*s, t); "
    "}\n"
    "value_t finish(state_t s, long length) { return s.best; }\n"
    "long locate(state_t s) { return s.index; }\n";

foldcl_tensor trial_lay_out_operand(const trial_run *run, const trial_operand *operand,
                                    trial_tensor *t)
{
    const trial_t *trial = &run->trial;
    for (int axis = 0; axis < trial->rank; axis++)
        t->shape[axis] = operand->broadcast >> axis & 1U ? 1 : trial->shape[axis];
    int64_t offset = run->reduction.input.offset - trial->padding;
    memcpy(t->strides, trial->strides, sizeof t->strides);
    t->count = operand->padding +
               (operand->own_layout || operand->broadcast
                    ? trial_lay_out(trial->rank, t->shape, operand->layout, t->strides, &offset)
                    : trial_span(trial) - trial->padding);
    for (int axis = 0; axis < trial->rank; axis++)
        t->by_axis[axis] = t->shape[axis] == 1 ? 0 : t->strides[axis];
    /* Leading axes of size 1 are left for broadcasting to add. */
    int skipped = 0;
    while (skipped < trial->rank && operand->broadcast >> skipped & 1U)
        skipped++;
    return (foldcl_tensor){.dtype = operand->dtype ? operand->dtype : trial->dtype,
                           .rank = trial->rank - skipped,
                           .shape = t->shape + skipped,
                           .strides = t->strides + skipped,
                           .offset = operand->padding + offset};
}

void trial_describe_operand(trial_run *run, int number)
{
    run->map_inputs[number] =
        trial_lay_out_operand(run, &run->trial.operands[number], &run->operand_layouts[number]);
}

void trial_describe_code(trial_run *run)
{
    const trial_t *trial = &run->trial;
    foldcl_reduction *r = &run->reduction;
    trial_describe_maps(run);
    r->map_inputs = run->map_inputs;
    for (int i = 0; i < r->map_input_count; i++)
        trial_describe_operand(run, i);
    bool has_parameters =
        trial->where == MASK_VALUE || trial->map == MAP_OVER || trial->map == MAP_MASKED;
    for (int i = 0; i < trial->output_count; i++) {
        const trial_output *wanted = &trial->outputs[i];
        foldcl_output *output = &run->outputs[i];
        output->map = wanted->doubled && !wanted->no_values ? "x * two" : NULL;
        has_parameters |= wanted->doubled || wanted->of == MAP_OVER || wanted->of == MAP_MASKED;
        if (wanted->own) {
            output->own = wanted->op != FOLDCL_SUM   ? argmax
                          : wanted->own == OWN_PLAIN ? plain_sum
                                                     : helped_sum;
            output->op = FOLDCL_SUM;
        }
    }
    r->parameters = parameters;
    r->parameter_count = has_parameters ? COUNT_OF(parameters) : 0;
}

foldcl_status trial_open_operands(trial_run *run, foldcl_error *error)
{
    for (int i = 0; i < FOLDCL_INPUT_LIMIT - 1; i++) {
        foldcl_tensor *tensor = &run->map_inputs[i];
        if (!tensor->dtype)
            continue;
        const bool is_mask =
            run->trial.where == MASK_INPUT && i + 1 == run->reduction.map_input_count;
        const bool has_zeros = i == 2 || (is_mask && tensor->dtype != FOLDCL_BOOL);
        const trial_t like = {tensor->dtype,
                              1,
                              {trial_slice_length(&run->trial)},
                              .way = run->trial.way,
                              .data = run->trial.data == DATA_TIES || has_zeros ? DATA_TIES
                                                                                : DATA_RANDOM,
                              .seed = run->trial.seed + 1 + (uint64_t)i};
        TRIAL_TRY(trial_input_open(run->context, &like, run->operand_layouts[i].count,
                                   &run->operands[i], error));
        tensor->buffer = run->operands[i].buffer;
        tensor->data = tensor->buffer ? NULL : run->operands[i].host;
    }
    return FOLDCL_OK;
}
