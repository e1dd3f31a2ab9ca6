/* The bound on a context's programs, here lowered to a few. */
#include "runtime/recent.h"
#include "shim.h"
#include "support.h"

#include <stdio.h>

#define FEW 3

typedef struct {
    foldcl_context *context;
    foldcl_reduction r;
    foldcl_output output;
    char map[32];
    int32_t sum;
    foldcl_error error;
} call_t;

/* A sum of 1, 2, 3 and 4. */
static call_t *start(void)
{
    static int32_t data[] = {1, 2, 3, 4};
    static const int64_t four = 4;
    static call_t c;
    c = (call_t){new_context((foldcl_context_params){.cache = FOLDCL_OFF}),
                 {{NULL, data, FOLDCL_I32, 1, &four},
                  .output_count = 1,
                  .outputs = &c.output,
                  .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1},
                  .map = c.map,
                  .map_dtype = FOLDCL_I32},
                 {.values = {.data = &c.sum, .dtype = FOLDCL_I32}}};
    const fcl_driver driver = {c.context->cl, c.context->device, &c.context->info};
    fcl_programs_destroy(c.context->programs);
    c.context->programs = fcl_programs_create(&driver, NULL, FEW);
    return &c;
}

/* Gives how many programs that built. */
static uint64_t sum_times(call_t *c, int factor)
{
    const uint64_t before = stats_of(c->context).programs_built;
    snprintf(c->map, sizeof c->map, "x * %d", factor);
    expect_ok(foldcl_reduce_host(c->context, &c->r, &c->error), &c->error);
    assert_int_equal(c->sum, 10 * factor);
    fcl_recent_clear(c->context->recent);
    return stats_of(c->context).programs_built - before;
}

static void the_least_recently_used_go_unless_a_plan_holds_them(void **state)
{
    (void)state;
    call_t *c = start();
    foldcl_plan *plan = NULL;
    assert_int_equal(sum_times(c, 1), 1);
    expect_ok(foldcl_plan_create(c->context, &c->r, &plan, &c->error), &c->error);
    for (int factor = 3; factor <= 6; factor++) {
        assert_int_equal(sum_times(c, factor), 1);
        assert_int_equal(sum_times(c, 2), factor == 3);
    }
    assert_int_equal(sum_times(c, 1), 0);
    assert_int_equal(sum_times(c, 6), 0);
    assert_int_equal(sum_times(c, 5), 1);

    /* The manual asks for the other order, but this has always worked. */
    foldcl_context_destroy(c->context);
    foldcl_plan_destroy(plan);
    assert_int_equal(shim.objects, 0);
    assert_int_equal(shim.host_bytes, 0);
}

static void failed_builds_leave_only_their_texts(void **state)
{
    (void)state;
    call_t *c = start();
    sum_times(c, 1);
    const long bytes = shim.host_bytes, objects = shim.objects;
    for (int i = 0; i < 2 * FEW; i++) {
        snprintf(c->map, sizeof c->map, "nonesuch%d", i);
        assert_int_equal(foldcl_reduce_host(c->context, &c->r, NULL), FOLDCL_ERROR_BUILD);
    }
    assert_in_range(shim.host_bytes - bytes, 0, 2 * FEW * 100);
    assert_int_equal(shim.objects, objects);
    assert_int_equal(sum_times(c, 1), 0);
    foldcl_context_destroy(c->context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_go_unless_a_plan_holds_them),
        cmocka_unit_test(failed_builds_leave_only_their_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
