#include "trial_code.h"

#include "parallel.h"
#include "trial_error.h"

#include <stdlib.h>
#include <string.h>

#define THRESHOLD 0.25F

static const foldcl_parameter parameters[] = {
    {"threshold", FOLDCL_F32, {.f32 = THRESHOLD}},
    {"two", FOLDCL_I32, {.i32 = 2}},
};

static const struct {
    const char *expression;
    int operands;
} maps[MAP_KINDS] = {
    [MAP_NONE] = {NULL},
    [MAP_DOT] = {"(float)x * (float)y", 1},
    [MAP_DISTANCE] = {"square((float2)(x, y))", 1},
    [MAP_OVER] = {"(float)x > threshold"},
    [MAP_MASKED] = {"w != 0 ? (float)x * (float)y + (float)z : threshold", 3},
};

static float evaluate(trial_map map, const float *v)
{
    /* As on the device, the product is rounded before it is added. */
    const volatile float product = v[0] * v[1];
    return map == MAP_DOT        ? product
           : map == MAP_DISTANCE ? (v[0] - v[1]) * (v[0] - v[1])
           : map == MAP_OVER     ? (float)(v[0] > THRESHOLD)
           : v[3] != 0           ? product + v[2]
                                 : THRESHOLD;
}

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

static void describe_operand(trial_run *run, int number)
{
    const trial_t *trial = &run->trial;
    const trial_operand *operand = &trial->operands[number];
    trial_tensor *t = &run->operand_layouts[number];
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
    run->map_inputs[number] =
        (foldcl_tensor){.dtype = operand->dtype ? operand->dtype : trial->dtype,
                        .rank = trial->rank - skipped,
                        .shape = t->shape + skipped,
                        .strides = t->strides + skipped,
                        .offset = operand->padding + offset};
}

void trial_describe_code(trial_run *run)
{
    const trial_t *trial = &run->trial;
    foldcl_reduction *r = &run->reduction;
    r->map = maps[trial->map].expression;
    r->helpers = trial->map == MAP_DISTANCE
                     ? "float square(float2 q) { return (q.x - q.y) * (q.x - q.y); }"
                     : NULL;
    r->map_input_count = maps[trial->map].operands;
    r->map_inputs = run->map_inputs;
    for (int i = 0; i < r->map_input_count; i++)
        describe_operand(run, i);
    bool has_parameters = trial->map >= MAP_OVER;
    for (int i = 0; i < trial->output_count; i++) {
        const trial_output *wanted = &trial->outputs[i];
        foldcl_output *output = &run->outputs[i];
        output->map = wanted->doubled && !wanted->no_values ? "x * two" : NULL;
        has_parameters |= wanted->doubled;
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
    for (int i = 0; i < run->reduction.map_input_count; i++) {
        foldcl_tensor *tensor = &run->map_inputs[i];
        const trial_t like = {tensor->dtype,
                              1,
                              {trial_slice_length(&run->trial)},
                              .way = run->trial.way,
                              .data =
                                  run->trial.data == DATA_TIES || i == 2 ? DATA_TIES : DATA_RANDOM,
                              .seed = run->trial.seed + 1 + (uint64_t)i};
        TRIAL_TRY(trial_input_open(run->context, &like, run->operand_layouts[i].count,
                                   &run->operands[i], error));
        tensor->buffer = run->operands[i].buffer;
        tensor->data = tensor->buffer ? NULL : run->operands[i].host;
    }
    return FOLDCL_OK;
}

typedef struct {
    const trial_run *run;
    void *values;
} mapping_t;

static void map_range(void *user, int64_t begin, int64_t end)
{
    const mapping_t *m = user;
    const trial_run *run = m->run;
    const trial_t *trial = &run->trial;
    for (int64_t number = begin; number < end; number++) {
        float v[FOLDCL_MAX_INPUTS] = {0};
        for (int i = 0; i <= run->reduction.map_input_count; i++) {
            const trial_input *input = i ? &run->operands[i - 1] : run->input;
            const int64_t *strides = i ? run->operand_layouts[i - 1].by_axis : trial->strides;
            int64_t at = i ? run->map_inputs[i - 1].offset : run->reduction.input.offset,
                    rest = number;
            for (int axis = trial->rank - 1; axis > 0; rest /= trial->shape[axis--])
                at += rest % trial->shape[axis] * strides[axis];
            const number_t x =
                number_get_exactly(input->host, input->dtype, at + rest * strides[0]);
            v[i] = (float)number_converted(FOLDCL_F32, x).high;
        }
        number_set(m->values, trial_element(trial), number, evaluate(trial->map, v));
    }
}

void *trial_mapped(const trial_run *run)
{
    int64_t count = 1;
    for (int axis = 0; axis < run->trial.rank; axis++)
        count *= run->trial.shape[axis];
    mapping_t mapping = {run, malloc((size_t)count * 4 + 1)};
    if (mapping.values)
        parallel_for(count, count, map_range, &mapping);
    return mapping.values;
}
