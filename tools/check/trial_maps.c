#include "trial_maps.h"

#include "parallel.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *expression;
    int operands;
} maps[MAP_KINDS] = {
    [MAP_NONE] = {NULL},
    [MAP_DOT] = {"(float)x * (float)y", 1},
    [MAP_DISTANCE] = {"square((float2)(x, y))", 1},
    [MAP_OVER] = {"(float)x > threshold"},
    [MAP_MASKED] = {"w != 0 ? (float)x * (float)y + (float)z : threshold", 3},
    [MAP_SQUARE] = {"(float)x * (float)x"},
    [MAP_PLACES] = {NULL},
    [MAP_EIGHT] = {"(float)x0 + (float)x1 - (float)z + (float)x3 - (float)x4 + (float)x5 - "
                   "(float)x6 + (float)x7",
                   7},
    [MAP_CDOT] = {"cmul(conj(x), y)", 1},
    [MAP_WEIGHT] = {"(float)y", 1},
    [MAP_ROW] = {"i0"},
};

int trial_operand_count(const trial_t *trial)
{
    int count = trial->bins.grouping >= HISTOGRAM_EQUAL ? maps[trial->map].operands : 0;
    for (int i = 0; i == 0 || i < trial->output_count; i++) {
        const int operands = maps[trial_map_of(trial, i)].operands;
        count = operands > count ? operands : count;
    }
    return count + (trial->where == MASK_INPUT && count + 1 < FOLDCL_INPUT_LIMIT);
}

static const char *expression_of(trial_run *run, trial_map map)
{
    if (map == MAP_DISTANCE)
        run->reduction.helpers = "float square(float2 q) { return (q.x - q.y) * (q.x - q.y); }";
    return map == MAP_PLACES ? run->places : map == MAP_COLUMN ? run->column : maps[map].expression;
}

void trial_describe_maps(trial_run *run)
{
    const trial_t *trial = &run->trial;
    foldcl_reduction *r = &run->reduction;
    const int last = trial->rank - 1;
    snprintf(run->places, sizeof run->places, "(float)x * (float)(i%d %% 5 - 2) + (float)i0", last);
    snprintf(run->column, sizeof run->column, "i%d", last);
    r->map_input_count = trial_operand_count(trial);
    r->map = expression_of(run, trial->map);
    for (int i = 0; i < trial->output_count; i++)
        run->outputs[i].of = expression_of(run, trial->outputs[i].of);

    r->where = trial->where ? run->mask : NULL;
    if (trial->where == MASK_INPUT) {
        const foldcl_dtype given = trial->operands[r->map_input_count - 1].dtype;
        snprintf(run->mask, sizeof run->mask, "x%d%s", r->map_input_count,
                 is_complex(given ? given : trial->dtype) ? ".x" : "");
    } else if (trial->where == MASK_VALUE) {
        snprintf(run->mask, sizeof run->mask, "(float)x%s > threshold",
                 is_complex(trial->dtype) ? ".x" : "");
    } else {
        snprintf(run->mask, sizeof run->mask, "i%d < %s", last, last ? "3 * i0" : "1000");
    }
}

/* What an expression sees of one element. */
typedef struct {
    float v[FOLDCL_INPUT_LIMIT]; /* each input, or its real part */
    double parts[2][2];          /* of the first two */
    bool last_is_zero;
    int64_t first_place, last_place;
} variables_t;

static variables_t variables_at(const trial_run *run, int64_t number)
{
    const trial_t *trial = &run->trial;
    int64_t place[FOLDCL_MAX_RANK] = {0};
    for (int axis = trial->rank - 1; axis > 0; number /= trial->shape[axis--])
        place[axis] = number % trial->shape[axis];
    place[0] = number;
    variables_t e = {.first_place = place[0], .last_place = place[trial->rank - 1]};
    for (int i = 0; i <= run->reduction.map_input_count; i++) {
        const trial_input *input = i ? &run->operands[i - 1] : run->input;
        const int64_t *strides = i ? run->operand_layouts[i - 1].by_axis : trial->strides;
        int64_t at = i ? run->map_inputs[i - 1].offset : run->reduction.input.offset;
        for (int axis = 0; axis < trial->rank; axis++)
            at += place[axis] * strides[axis];
        const foldcl_dtype part = part_of(input->dtype);
        const number_t x = number_get_exactly(input->host, part, at * parts_of(input->dtype));
        e.v[i] = (float)number_converted(FOLDCL_F32, x).high;
        e.last_is_zero = x.high == 0;
        for (int p = 0; i < 2 && is_complex(input->dtype) && p < 2; p++)
            e.parts[i][p] = number_get(input->host, part, 2 * at + p);
    }
    return e;
}

/* As on the device, a product is rounded before it is added. */
static double times(foldcl_dtype dtype, double a, double b)
{
    const volatile double product = dtype == FOLDCL_F32 ? (float)a * (float)b : a * b;
    return product;
}

static float evaluate(trial_map map, const variables_t *e)
{
    const float *v = e->v, product = (float)times(FOLDCL_F32, v[0], v[1]);
    switch (map) {
    case MAP_DOT:
        return product;
    case MAP_DISTANCE:
        return (v[0] - v[1]) * (v[0] - v[1]);
    case MAP_OVER:
        return (float)(v[0] > TRIAL_THRESHOLD);
    case MAP_MASKED:
        return v[3] != 0 ? product + v[2] : TRIAL_THRESHOLD;
    case MAP_SQUARE:
        return v[0] * v[0];
    case MAP_WEIGHT:
        return v[1];
    case MAP_PLACES:
        return (float)times(FOLDCL_F32, v[0], (double)(e->last_place % 5 - 2)) +
               (float)e->first_place;
    default:
        return v[0] + v[1] - v[2] + v[3] - v[4] + v[5] - v[6] + v[7];
    }
}

static bool is_chosen(const trial_t *trial, const variables_t *e)
{
    return trial->where == MASK_INPUT ? !e->last_is_zero
           : trial->where == MASK_VALUE
               ? e->v[0] > TRIAL_THRESHOLD
               : e->last_place < (trial->rank > 1 ? 3 * e->first_place : 1000);
}

typedef struct {
    const trial_run *run;
    trial_map map; /* none: the mask */
    foldcl_dtype dtype;
    void *values;
} mapping_t;

static void map_range(void *user, int64_t begin, int64_t end)
{
    const mapping_t *m = user;
    const foldcl_dtype part = part_of(m->dtype);
    for (int64_t number = begin; number < end; number++) {
        const variables_t e = variables_at(m->run, number);
        if (m->map >= MAP_ROW) {
            number_set_bits(m->values, part, number,
                            (uint64_t)(m->map == MAP_ROW ? e.first_place : e.last_place));
            continue;
        }
        if (m->map != MAP_CDOT) {
            number_set(m->values, part, number,
                       m->map ? evaluate(m->map, &e) : (float)is_chosen(&m->run->trial, &e));
            continue;
        }
        const double *x = e.parts[0], *y = e.parts[1];
        number_set(m->values, part, 2 * number, times(part, x[0], y[0]) + times(part, x[1], y[1]));
        number_set(m->values, part, 2 * number + 1,
                   times(part, x[0], y[1]) - times(part, x[1], y[0]));
    }
}

static void *work_out(mapping_t mapping)
{
    int64_t count = 1;
    for (int axis = 0; axis < mapping.run->trial.rank; axis++)
        count *= mapping.run->trial.shape[axis];
    mapping.values = malloc((size_t)count * foldcl_dtype_size(mapping.dtype) + 1);
    if (mapping.values)
        parallel_for(count, count, map_range, &mapping);
    return mapping.values;
}

void *trial_mapped(const trial_run *run, trial_map map)
{
    return work_out((mapping_t){run, map, trial_map_dtype(&run->trial, map)});
}

void *trial_masked(const trial_run *run)
{
    return work_out((mapping_t){run, MAP_NONE, FOLDCL_BOOL});
}
