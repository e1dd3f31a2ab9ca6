/* The kit serves a family that the library knows nothing of. It uses the parts that no built-in
 * one does: blocks that are stored, and merges for all and in order. Its kernel is in kit/. */
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/kit.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/slots.h"
#include "plan/states.h"
#include "plan/team.h"
#include "request/options.h"
#include "request/validate.h"
#include "runtime/accept.h"
#include "runtime/enqueue.h"
#include "support.h"

#define KIT TEST_DATA "/../kernels/kit/"
#define RANK 5
#define MOST 4096
#define UNWRITTEN 12345

/* The least that a family's plan does. It has one launch, and never splits a slice. */
static foldcl_status plan_family(fcl_planner *p)
{
    if (p->forced.splits > 1)
        return UNSUPPORTED(p->error, "this family does not split slices");
    /* Its kernel takes packed blocks, but no peeled heads. */
    TRY(fcl_plan_access(p, (fcl_reading){.packs = true, .keeps_heads = true}));
    fcl_plan_state(p);
    /* What it would like. Forced choices and the device's limits may change that. */
    fcl_team team = {.group_size = 16, .lanes = 1, .across = p->kept_is_inner ? 2 : 1};
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){.item_bytes = p->recipe->state_bytes}));
    fcl_plan_geometry(p, team.lanes);
    const int64_t rounds = 1, splits = p->schedule->chosen.splits = 1;
    fcl_launch *launch =
        fcl_add_launch(p, "of_the_kit", &team, p->workers, rounds, splits, p->input_bytes);
    launch->local_bytes = fcl_local_bytes(p->recipe, team.group_size, 0);
    return FOLDCL_OK;
}

/* Caches of programs, the driver's too, do not notice a change to a file that is only included. */
static void define_hash_of(const fcl_outline *o, const char *path)
{
    size_t size = 0;
    char *text = fcl_read_file(path, 1 << 16, false, &size);
    assert_non_null(text);
    fcl_define_number(o, "HASH", (int)(fcl_hash(text, size, 0) >> 33));
    free(text);
}

static bool had_words;

static void write_outline(const fcl_outline *o)
{
    fcl_add_core(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    define_hash_of(o, KIT "family.cl");
    fcl_include(o, KIT "family.cl");
    had_words |= o->text->data && strstr(o->text->data, "#define HAS_WORDS 1");
}

static const fcl_family centring = {"centring", .result = RESULT_FULL, .plan = plan_family,
                                    .write_outline = write_outline};
static const fcl_family ordering = {"ordering", .plan = plan_family,
                                    .write_outline = write_outline};

/* A dense input of i16, and a result of i32. */
typedef struct {
    int64_t shape[RANK];
    uint32_t reduced; /* a bit for each axis */
    foldcl_choices choices;
    bool transposed; /* a full-size result is column-major, and runs backwards */
} case_t;

typedef struct {
    int count;
    int16_t in[MOST];
    int slice[MOST], place[MOST]; /* of each element: its slice, and its full-size result */
    int32_t out[MOST];
} data_t;

static void fill(const case_t *c, data_t *d)
{
    d->count = 1;
    for (int axis = 0; axis < RANK; axis++)
        d->count *= (int)c->shape[axis];
    assert_in_range(d->count, 1, MOST - 1);
    for (int i = 0; i < MOST; i++) {
        int rest = i, slices = 1, transposed = 0;
        d->in[i] = (int16_t)((int)((uint32_t)i * 2654435761U >> 20) - 2048);
        d->out[i] = UNWRITTEN;
        d->slice[i] = 0;
        for (int axis = RANK - 1; axis >= 0; rest /= (int)c->shape[axis--]) {
            const int size = (int)c->shape[axis];
            transposed = transposed * size + rest % size;
            d->slice[i] += c->reduced >> axis & 1U ? 0 : rest % size * slices;
            slices *= c->reduced >> axis & 1U ? 1 : size;
        }
        d->place[i] = c->transposed ? d->count - 1 - transposed : i;
    }
}

static const data_t *run(foldcl_context *context, const fcl_family *family, const case_t *c,
                         foldcl_output output)
{
    static data_t d;
    static fcl_request request;
    fill(c, &d);
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    cl_mem in = clCreateBuffer(context->cl, flags, sizeof d.in, d.in, NULL);
    cl_mem out = clCreateBuffer(context->cl, flags, sizeof d.out, d.out, NULL);
    const bool full = family->result == RESULT_FULL;
    int64_t shape[RANK], strides[RANK];
    int axes[RANK], axis_count = 0;
    for (int axis = 0; axis < RANK; axis++) {
        shape[axis] = c->reduced >> axis & 1U && !full ? 1 : c->shape[axis];
        strides[axis] = axis ? strides[axis - 1] * shape[axis - 1] : -1;
        if (c->reduced >> axis & 1U)
            axes[axis_count++] = axis;
    }
    output.values = (foldcl_tensor){out,
                                    NULL,
                                    FOLDCL_I32,
                                    RANK,
                                    shape,
                                    c->transposed ? strides : NULL,
                                    c->transposed ? d.count - 1 : 0};
    const foldcl_reduction reduction = {
        {in, NULL, FOLDCL_I16, RANK, c->shape}, axes, axis_count, 1, &output, c->choices};

    foldcl_error error;
    fcl_call call;
    expect_ok(full ? fcl_validate_options(&reduction, &request, &error)
                   : fcl_accept(context, &reduction, false, &request, &error),
              &error);
    request.family = family;
    if (full)
        expect_ok(fcl_validate_shapes(&reduction, false, &request, &error), &error);
    expect_ok(fcl_bind(&reduction, &request, 0, 2, &call, &error), &error);
    expect_ok(fcl_run(context, &request, &call, NULL, &error), &error);
    assert_int_equal(
        clEnqueueReadBuffer(context->queue, out, CL_TRUE, 0, sizeof d.out, d.out, 0, NULL, NULL),
        0);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    return &d;
}

static void a_family_can_store_a_result_for_each_element(void **state)
{
    static const case_t cases[] = {
        {{1, 1, 1, 5, 101}, 16, {.merge = FOLDCL_MERGE_TREE, .vector = 4, .unroll = 2}},
        {{1, 1, 1, 5, 64}, 16, {.merge = FOLDCL_MERGE_AT_END, .vector = 4, .unroll = 2}, true},
        {{1, 1, 1, 37, 22}, 8, {.merge = FOLDCL_MERGE_SUBGROUPS, .vector = 4, .unroll = 2}},
        {{1, 1, 1, 90, 3}, 8, {.merge = FOLDCL_MERGE_TREE, .vector = 8, .unroll = 2}},
        {{1, 1, 1, 67, 3}, 16},
        {{3, 4, 3, 5, 9}, 21, {.merge = FOLDCL_MERGE_TREE, .vector = 2, .unroll = 2}, true},
        {{3, 4, 3, 5, 9}, 10, {FOLDCL_STRATEGY_WORK_ITEM, .vector = 2, .unroll = 2}, true},
    };
    for (const case_t *c = cases; c < cases + COUNT_OF(cases); c++) {
        const data_t *d = run(*state, &centring, c, (foldcl_output){FOLDCL_MAX});
        for (int i = 0; i < d->count; i++) {
            int most = d->in[i];
            for (int other = 0; other < d->count; other++)
                most = d->slice[other] == d->slice[i] && d->in[other] > most ? d->in[other] : most;
            assert_int_equal(d->out[d->place[i]], d->in[i] - most);
        }
        for (int i = d->count; i < MOST; i++)
            assert_int_equal(d->out[i], UNWRITTEN);
    }
    assert_true(had_words);
}

/* The elements are the digits of a number in base 31, so any other order gives another. */
static const char digits[] = "typedef struct { uint number, scale; } state_t;\n"
                             "state_t identity(void) { state_t s = {0, 1}; return s; }\n"
                             "void take(state_t *s, value_t x, long index) { s->number = s->number "
                             "* 31 + x; s->scale *= 31; }\n"
                             "state_t merge(state_t a, state_t b) { state_t s = {a.number * "
                             "b.scale + b.number, a.scale * b.scale}; return s; }\n"
                             "int finish(state_t s, long length) { return as_int(s.number); }\n";

static void a_team_can_merge_in_order(void **state)
{
    static const case_t cases[] = {
        {{1, 1, 1, 3, 16}, 16, {.merge = FOLDCL_MERGE_TREE, .vector = 1, .unroll = 1, .lanes = 16}},
        {{1, 1, 1, 8, 5}, 8, {.merge = FOLDCL_MERGE_TREE, .vector = 1, .unroll = 1, .lanes = 8}},
        {{1, 1, 1, 3, 32},
         16,
         {.merge = FOLDCL_MERGE_SUBGROUPS, .vector = 1, .unroll = 1, .lanes = 32}},
        {{1, 1, 1, 3, 8}, 16, {.merge = FOLDCL_MERGE_AT_END, .vector = 1, .unroll = 1, .lanes = 8}},
    };
    for (const case_t *c = cases; c < cases + COUNT_OF(cases); c++) {
        const data_t *d = run(*state, &ordering, c, (foldcl_output){.own = digits});
        uint32_t numbers[8] = {0};
        for (int i = 0; i < d->count; i++) {
            const uint32_t digit = (uint32_t)d->in[i];
            numbers[d->slice[i]] = numbers[d->slice[i]] * 31 + digit;
        }
        assert_memory_equal(d->out, numbers, 4 * (size_t)(d->count / c->choices.lanes));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_family_can_store_a_result_for_each_element),
        cmocka_unit_test(a_team_can_merge_in_order),
    };
    return cmocka_run_group_tests(tests, open_as_gpu, close_context);
}
