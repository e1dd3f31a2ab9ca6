/* The planner, for devices that are only described. */
#include "codegen/specialise.h"
#include "device/device.h"
#include "family/apply/detail.h"
#include "family/fold/detail.h"
#include "launches.h"
#include "plan/slots.h"
#include "pure.h"
#include "request/resize.h"

#define GIB (INT64_C(1) << 30)

/* The states of more bins may exceed a small device's largest buffer. */
#define MOST_CELLS (1 << 17)

static const fcl_traits nvidia = {48 << 10,    32 * GIB,    132, 1024, 32, FOLDCL_EXCHANGE_PTX,
                                  .nvidia = 9, .fp64 = true};
static const fcl_traits amd = {64 << 10,    8 * GIB, 60, 256, 64, FOLDCL_EXCHANGE_SUBGROUPS,
                               .fp64 = true};
static const fcl_traits intel = {64 << 10,     2 * GIB, 96, 512, 16, FOLDCL_EXCHANGE_SUBGROUPS,
                                 SHUFFLE_INTEL};
static const fcl_traits adreno = {16 << 10, GIB / 4, 2, 128, 64, FOLDCL_EXCHANGE_LOCAL};
static const fcl_traits groups_of_one = {32 << 10, GIB, 8, 1, 1, FOLDCL_EXCHANGE_LOCAL};
static const fcl_traits cpu = {512 << 10,   8 * GIB,     16, 1024, 16, FOLDCL_EXCHANGE_LOCAL,
                               .cpu = true, .fp64 = true};
static const fcl_traits *const devices[] = {&nvidia, &amd, &intel, &adreno, &groups_of_one, &cpu};

/* With no map or `then`, whose type only a device can tell. */
static trial_t random_form(uint64_t seed, bool fp64, int64_t largest)
{
    trial_t trial = random_trial(seed, fp64, largest);
    const foldcl_form form = (foldcl_form)(FOLDCL_SOFTMAX + seed / 11 % 5);
    trial.output_count = 0;
    trial.outputs[0] = (trial_output){0};
    trial.dtype = part_of(trial.dtype);
    return applying(trial, form, .weight = form == FOLDCL_RMS_NORM);
}

/* Its first output alone, with no expressions, whose types only a device can tell. */
static trial_t random_selection(uint64_t seed, bool fp64, int64_t largest)
{
    trial_t trial = random_select_trial(seed, fp64, largest);
    for (int i = trial.output_count - 1; i >= 0; i--) {
        const foldcl_op op = trial.outputs[i].op;
        if (op == FOLDCL_TOPK || op == FOLDCL_MEDIAN || op == FOLDCL_QUANTILE)
            trial.outputs[0] = trial.outputs[i];
    }
    trial.output_count = 1;
    trial.dtype = part_of(trial.dtype);
    trial.map = trial.outputs[0].of = MAP_NONE;
    trial.where = MASK_NONE;
    trial.outputs[0].doubled = trial.varies = false;
    return trial;
}

/* Its first output alone, with no expressions. */
static trial_t without_code(trial_t trial)
{
    trial.output_count = 1;
    trial.dtype = part_of(trial.dtype);
    trial.map = trial.outputs[0].of = MAP_NONE;
    trial.where = MASK_NONE;
    trial.outputs[0].own = OWN_NONE;
    trial.outputs[0].exact &= is_real(trial.dtype);
    trial.outputs[0].doubled = trial.varies = trial.scan.in_place = false;
    return trial;
}

static trial_t random_binning(uint64_t seed, bool fp64, int64_t largest)
{
    trial_t trial = random_bins_trial(seed, fp64, largest);
    trial.axes = trial_slices(&trial) > MOST_CELLS ? 0 : trial.axes;
    trial.bins.count = clamp64(trial.bins.count, 1, MOST_CELLS / max64(trial_slices(&trial), 1));
    return without_code(trial);
}

static trial_t random_scan(uint64_t seed, bool fp64, int64_t largest)
{
    return without_code(random_scan_trial(seed, fp64, largest));
}

/* A third of the seeds reduce, and the others apply, select, have bins or scan. */
static trial_t any_trial(uint64_t seed, uint64_t seeds, bool fp64, int64_t largest)
{
    static trial_t (*const kinds[])(uint64_t, bool, int64_t) = {
        random_trial, random_trial, random_form, random_selection, random_binning, random_scan};
    return kinds[seed / (seeds / COUNT_OF(kinds))](seed, fp64, largest);
}

static void every_plan_fits_its_device_and_covers_its_input(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 72000; seed++) {
        const fcl_traits *traits = devices[seed % COUNT_OF(devices)];
        trial_t trial = any_trial(seed, 72000, traits->fp64, INT64_C(1) << 22);
        const bool forced = seed % 5 < 2;
        if (!forced)
            trial.choices = (foldcl_choices){0};
        /* Some slices or outputs are empty, and some layouts forced. */
        if (seed % 7 == 0 && !trial.lengths) {
            trial = trial_applies(&trial) ? trial : with(trial, {FOLDCL_SUM});
            trial.shape[seed / 7 % (uint64_t)trial.rank] = 0;
            trial.choices.layout = (foldcl_layout)(forced ? seed / 7 % 4 : 0);
        }
        foldcl_status status = FOLDCL_OK;
        const pure_t *p = planned(trial, traits, forced ? &status : NULL);
        assert_true(status == FOLDCL_OK || status == FOLDCL_ERROR_UNSUPPORTED);
        for (int i = 0; status == FOLDCL_OK && i < p->schedule.launch_count; i++)
            check_launch(p, &p->schedule.launches[i], traits);
    }
}

static int64_t promised_scratch(const trial_t *trial, const fcl_request *request)
{
    int64_t input = 0;
    for (int i = 0; i < request->given_count; i++)
        input += fcl_view_span(&request->views[i]);
    const int64_t entries = trial_slices(trial) * trial->outputs[0].k,
                  cells = trial_slices(trial) * trial->bins.count;
    if (request->bins)
        return input / 4 + (65 << 20) +
               cells *
                   (request->q_count ? 112 * request->q_count : 8 * fcl_record_words(request, 1));
    input = trial_span(trial) * (int64_t)foldcl_dtype_size(trial->dtype);
    return input / (entries || request->q_count ? 20 : 100) + (8 << 20) + 80 * entries;
}

static void scratch_is_within_what_the_manual_promises(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 36000; seed++) {
        const fcl_traits *traits = seed % 2 ? &nvidia : &cpu;
        trial_t trial = any_trial(seed, 36000, true, INT64_C(1) << 28);
        trial.choices = (foldcl_choices){0};
        foldcl_status status = FOLDCL_OK;
        const pure_t *p = planned(trial, traits, &status);
        /* The lists of a large top-k may exceed any buffer. */
        if (80 * trial_slices(&trial) * trial.outputs[0].k <= traits->max_alloc)
            expect_ok(status, &p->error);
        if (p->schedule.scratch_bytes > promised_scratch(&trial, &p->request))
            fail_msg("%s takes too much scratch", trial_describe(&trial).text);
    }
}

static char *outline_of(const pure_t *p, const fcl_traits *traits)
{
    fcl_text text = {0};
    fcl_specialise(&p->request, &p->schedule, traits, false, &text);
    return text.data;
}

/* Each axis keeps its size, or gets any that is shorter, or one of the shortest. */
static void draw_shorter(uint64_t *random, const fcl_request *longest, int64_t *shape)
{
    for (int axis = 0; axis < longest->rank; axis++) {
        const int64_t size = longest->shape[axis];
        const int64_t sizes[] = {size, random_below(random, (int)size + 1),
                                 min64(size, random_below(random, 4))};
        shape[axis] = sizes[random_below(random, 3)];
    }
}

static void a_general_program_and_its_scratch_serve_every_shorter_shape(void **state)
{
    (void)state;
    static pure_t model, p;
    int served = 0;
    for (uint64_t seed = 0; seed < 18000; seed++) {
        const fcl_traits *traits = devices[seed % COUNT_OF(devices)];
        trial_t trial = any_trial(seed, 18000, traits->fp64, INT64_C(1) << (seed % 5 ? 26 : 12));
        trial.choices = (foldcl_choices){0};
        foldcl_status status = FOLDCL_OK;
        model = *planned(trial, traits, &status);
        /* A large top-k may not fit a small device. */
        if (status == FOLDCL_ERROR_UNSUPPORTED)
            continue;
        fcl_generalise(&model.request);
        fcl_normalise(&model.request, &model.problem);
        status = fcl_plan(&model.request, &model.problem, traits, 1, &model.schedule, &p.error);
        if (status == FOLDCL_ERROR_UNSUPPORTED && trial.outputs[0].k > 2048)
            continue;
        expect_ok(status, &p.error);
        const int64_t room =
            model.schedule.scratch_bytes + fcl_spare_scratch(&model.request, traits);
        char *wanted = outline_of(&model, traits);
        for (uint64_t i = 0, random = seed; i < 6; i++) {
            int64_t shape[FOLDCL_MAX_RANK];
            draw_shorter(&random, &model.request, shape);
            /* Some leave a slice too short to select from. */
            if (fcl_resize(&model.request, !trial.strided, shape, &p.request, NULL) != FOLDCL_OK ||
                !fcl_has_results(&p.request))
                continue;
            fcl_normalise(&p.request, &p.problem);
            expect_ok(fcl_plan_like(&model.schedule, &p.request, &p.problem, traits, &p.schedule,
                                    &p.error),
                      &p.error);
            char *outline = outline_of(&p, traits);
            if (strcmp(outline, wanted) != 0 || p.schedule.scratch_bytes > room)
                fail_msg("shape %d of seed %d needs another program, or more scratch", (int)i,
                         (int)seed);
            free(outline);
            for (int l = 0; l < p.schedule.launch_count; l++)
                check_launch(&p, &p.schedule.launches[l], traits);
            served++;
        }
        free(wanted);
    }
    assert_true(served > 15000);
}

static void teams_follow_the_shape_and_the_device(void **state)
{
    (void)state;
    const trial_t rows = matrix(FOLDCL_F32, 1 << 20, 64, ALONG_ROWS);
    const trial_t all = matrix(FOLDCL_F32, 1 << 13, 1 << 13, 0);
    const trial_t columns = matrix(FOLDCL_F32, 1 << 14, 4096, DOWN_COLUMNS);
    for (size_t d = 0; d < COUNT_OF(devices); d++) {
        const bool alone = devices[d]->cpu || devices[d]->max_group == 1;
        foldcl_choices c = planned(rows, devices[d], NULL)->schedule.chosen;
        assert_int_equal(c.strategy, alone ? FOLDCL_STRATEGY_WORK_ITEM : FOLDCL_STRATEGY_SUBGROUP);
        assert_int_equal(c.exchange, devices[d]->exchange);
        assert_int_equal(c.layout, FOLDCL_LAYOUT_ROWS);
        assert_int_equal(c.splits, 1);
        c = planned(all, devices[d], NULL)->schedule.chosen;
        assert_int_equal(c.strategy,
                         alone ? FOLDCL_STRATEGY_WORK_ITEM : FOLDCL_STRATEGY_WORK_GROUP);
        assert_int_equal(c.vector, devices[d]->cpu ? 16 : 4);
        assert_true(c.splits >= devices[d]->compute_units);
        c = planned(columns, devices[d], NULL)->schedule.chosen;
        assert_int_equal(c.layout, FOLDCL_LAYOUT_COLUMNS);
        assert_int_equal(c.output_vectors, FOLDCL_ON);
    }
}

static void a_subgroup_has_the_width_of_the_device(void **state)
{
    (void)state;
    trial_t trial = matrix(FOLDCL_F32, 100, 1 << 16, ALONG_ROWS);
    trial.choices.strategy = FOLDCL_STRATEGY_SUBGROUP;
    assert_int_equal(planned(trial, &amd, NULL)->schedule.chosen.lanes, 64);
    assert_int_equal(planned(trial, &intel, NULL)->schedule.chosen.lanes, 16);
    trial.choices.lanes = 64;
    assert_int_equal(planned(trial, &nvidia, NULL)->schedule.chosen.exchange,
                     FOLDCL_EXCHANGE_LOCAL);
}

static void odd_rows_keep_wide_loads_on_a_gpu(void **state)
{
    (void)state;
    trial_t trial = matrix(FOLDCL_F16, 1000, 4095, ALONG_ROWS);
    trial.padding = 3;
    const fcl_recipe *r = &planned(trial, &nvidia, NULL)->schedule.recipe;
    assert_string_equal(r->reader[0]->file, "read/aligned.cl");
    assert_int_equal(r->vector, 8);
}

static void short_axes_are_staged_on_a_gpu_and_transposed_on_a_cpu(void **state)
{
    (void)state;
    trial_t bins = with(((trial_t){FOLDCL_U8, 4, {4096, 2, 4096, 2}, .axes = 10}), {FOLDCL_SUM});
    trial_t rgb_of_rgba = matrix(FOLDCL_F16, 1 << 22, 3, ALONG_ROWS);
    rgb_of_rgba.strided = true;
    rgb_of_rgba.strides[0] = 4;
    rgb_of_rgba.strides[1] = 1;
    const trial_t odd[] = {bins, rgb_of_rgba, matrix(FOLDCL_F16, 1 << 20, 21, ALONG_ROWS)};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        assert_true(planned(odd[i], &nvidia, NULL)->schedule.recipe.stage.items);
        assert_true(planned(odd[i], &adreno, NULL)->schedule.recipe.stage.items);
        assert_true(planned(odd[i], &cpu, NULL)->schedule.recipe.transposed);
    }
    trial_t forced = odd[2];
    forced.choices.vector = 2;
    const trial_t direct[] = {forced, matrix(FOLDCL_F16, 1 << 14, 4096, ALONG_ROWS)};
    for (size_t i = 0; i < COUNT_OF(direct); i++) {
        assert_false(planned(direct[i], &nvidia, NULL)->schedule.recipe.stage.items);
        assert_false(planned(direct[i], &cpu, NULL)->schedule.recipe.transposed);
    }
}

static void dense_rows_of_up_to_8192_are_read_once_on_a_gpu(void **state)
{
    (void)state;
    for (int64_t length = 2; length <= 8192; length++) {
        const trial_t rows =
            matrix(length % 3 ? FOLDCL_BF16 : FOLDCL_F32, (1 << 26) / length, length, ALONG_ROWS);
        const pure_t *p = planned(applying(rows, FOLDCL_LAYER_NORM, .weight = true), &nvidia, NULL);
        const fcl_apply_method method = DETAIL_OF(const fcl_apply_detail, &p->schedule)->method;
        const bool has_wide_loads = method == APPLY_TRAY || p->schedule.recipe.vector > 1;
        if (method == APPLY_TWICE || !has_wide_loads)
            fail_msg("rows of %d get method %d", (int)length, method);
    }
}

static void the_portable_path_has_nothing_of_nvidias(void **state)
{
    (void)state;
    foldcl_device_info info = {.exchange = FOLDCL_EXCHANGE_PTX};
    fcl_traits traits = nvidia;
    fcl_make_portable(&info, &traits);
    assert_int_equal(info.exchange, FOLDCL_EXCHANGE_LOCAL);
    for (int portable = 0; portable < 2; portable++) {
        const fcl_traits *device = portable ? &traits : &nvidia;
        const pure_t *p = planned(matrix(FOLDCL_F16, 1 << 13, 1 << 13, 0), device, NULL);
        fcl_text outline = {0};
        fcl_specialise(&p->request, &p->schedule, device, false, &outline);
        assert_int_equal(strstr(outline.data, "#define NVIDIA 0") != NULL, portable);
        assert_int_equal(strstr(outline.data, "exchange_ptx") == NULL, portable);
        assert_int_equal(p->schedule.takes_tickets, !portable);
        free(outline.data);
    }
}

static void one_long_row_of_topk_fills_the_device(void **state)
{
    (void)state;
    static const int64_t ks[] = {1, 50, 1024, 100000};
    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        const trial_t trial =
            with(matrix(FOLDCL_F32, 1, 1 << 28, ALONG_ROWS), {FOLDCL_TOPK, .k = ks[i]});
        assert_true(planned(trial, &nvidia, NULL)->schedule.chosen.splits >= nvidia.compute_units);
        assert_true(planned(trial, &cpu, NULL)->schedule.chosen.splits >= cpu.compute_units);
    }
}

static void huge_inputs_get_wide_indices_and_short_launches(void **state)
{
    (void)state;
    const trial_t trial = with(matrix(FOLDCL_U8, 1 << 17, 1 << 16, 0), {FOLDCL_ARGMAX});
    const fcl_schedule *s = &planned(trial, &adreno, NULL)->schedule;
    assert_int_equal(s->recipe.index_bits, 64);
    assert_int_equal(s->recipe.offset_bits, 64);
    assert_true(s->launches[0].most_splits * 8 <= s->launches[0].splits);
}

static void impossible_choices_are_refused_with_the_reason(void **state)
{
    (void)state;
    static const struct {
        foldcl_choices choices;
        const fcl_traits *traits;
        const char *words;
    } cases[] = {
        {{.group_size = 512}, &amd, "at most 256"},
        {{.lanes = 2}, &groups_of_one, "at most 1"},
        {{.lanes = 64, .group_size = 32}, &nvidia, "64 lanes"},
        {{FOLDCL_STRATEGY_WORK_ITEM, .lanes = 4}, &nvidia, "1 lane"},
        {{FOLDCL_STRATEGY_SUBGROUP, .merge = FOLDCL_MERGE_TREE}, &nvidia, "work-group strategy"},
        {{.exchange = FOLDCL_EXCHANGE_PTX}, &amd, "no inline PTX"},
        {{.exchange = FOLDCL_EXCHANGE_SUBGROUPS}, &adreno, "no native subgroups"},
        {{.exchange = FOLDCL_EXCHANGE_PTX, .group_size = 8}, &nvidia, "whole warps"},
        {{.layout = FOLDCL_LAYOUT_COLUMNS}, &nvidia, "stride 5000"},
        {{.output_vectors = FOLDCL_ON, .vector = 1}, &nvidia, "above 1"},
        {{FOLDCL_STRATEGY_WORK_GROUP, .output_vectors = FOLDCL_ON, .vector = 16,
          .group_size = 1024},
         &nvidia,
         "local memory"},
    };
    foldcl_status status = FOLDCL_OK;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial_t trial = matrix(FOLDCL_F32, 100, 5000, ALONG_ROWS);
        trial.choices = cases[i].choices;
        const pure_t *p = planned(trial, cases[i].traits, &status);
        expect_refusal(status, &p->error, FOLDCL_ERROR_UNSUPPORTED, cases[i].words);
    }
    const pure_t *p = planned(matrix(FOLDCL_F64, 2, 2, 0), &adreno, &status);
    expect_refusal(status, &p->error, FOLDCL_ERROR_UNSUPPORTED, "cl_khr_fp64");
}

/* Dense tensors of rank 1 to 4, with sizes spread evenly in their logarithms. */
static trial_t random_shape(uint64_t *state, foldcl_dtype dtype, foldcl_op op)
{
    trial_t trial = with(((trial_t){dtype, 1 + random_below(state, 4)}), {op});
    for (int axis = 0; axis < trial.rank; axis++)
        trial.shape[axis] = 1 + random_below(state, 2 << random_below(state, 26 / trial.rank));
    trial.axes = (uint32_t)random_below(state, 1 << trial.rank);
    return trial;
}

/* Half a GiB, in one long axis and others that are mostly tiny. */
static trial_t large_shape(uint64_t *state, foldcl_dtype dtype, foldcl_op op)
{
    trial_t trial = with(((trial_t){dtype, 2 + random_below(state, 7) / 2}), {op});
    const int longest = random_below(state, 3) ? 0 : random_below(state, trial.rank);
    int64_t left = (GIB / 2) / (int64_t)foldcl_dtype_size(dtype);
    for (int axis = 0; axis < trial.rank; axis++) {
        const int kind = random_below(state, 5);
        const int64_t size = kind < 3    ? 2 + kind
                             : kind == 3 ? 8 << random_below(state, 10)
                                         : 4 + random_below(state, 8 << random_below(state, 11));
        trial.shape[axis] = axis == longest ? 1 : clamp64(left / 16, 1, size);
        left /= trial.shape[axis];
    }
    trial.shape[longest] = left;
    trial.axes = op == FOLDCL_ARGMAX
                     ? 1U << random_below(state, trial.rank)
                     : 1 + (uint32_t)random_below(state, (int)max64((1 << trial.rank) - 2, 1));
    return trial;
}

/* Direct loads would use a small part of every line that they touch. */
static void a_gpu_stages_or_defers_every_large_shape_of_many_tiny_runs(void **state)
{
    (void)state;
    static const foldcl_dtype dtypes[] = {FOLDCL_U8, FOLDCL_F16, FOLDCL_F32, FOLDCL_F64};
    uint64_t seed = 9;
    int seen = 0;
    for (size_t i = 0; i < 15000; i++) {
        const trial_t trial = large_shape(&seed, dtypes[i % 4], i % 3 ? FOLDCL_MAX : FOLDCL_VAR);
        const pure_t *p = planned(trial, &nvidia, NULL);
        const fcl_axis *run = &p->problem.reduced[0], *kept = &p->problem.kept[0];
        if (p->problem.reduced_rank == 1 || (run->stride == 1 ? run : kept)->size > 8)
            continue;
        seen++;
        if (!p->schedule.recipe.stage.items &&
            !DETAIL_OF(const fcl_fold_detail, &p->schedule)->defers)
            fail_msg("neither staged nor deferred: %s", trial_describe(&trial).text);
    }
    assert_in_range(seen, 1000, 15000);
}

static void the_choices_that_a_plan_reports_can_be_forced(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        const fcl_traits *traits = i % 2 ? &nvidia : &cpu;
        trial_t trial =
            large_shape(&seed, i % 3 ? FOLDCL_F16 : FOLDCL_F32, i % 5 ? FOLDCL_SUM : FOLDCL_ARGMAX);
        trial.choices = planned(trial, traits, NULL)->schedule.chosen;
        assert_int_equal(planned(trial, traits, NULL)->schedule.chosen.lanes, trial.choices.lanes);
    }
}

static int count_programs(const fcl_traits *traits, foldcl_dtype dtype, foldcl_op op, uint64_t seed,
                          trial_t (*draw)(uint64_t *, foldcl_dtype, foldcl_op))
{
    uint64_t seen[1000], state = seed;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        const pure_t *p = planned(draw(&state, dtype, op), traits, NULL);
        fcl_text outline = {0};
        fcl_specialise(&p->request, &p->schedule, traits, false, &outline);
        seen[count] = fcl_hash(outline.data, outline.length, 0);
        free(outline.data);
        int first = 0;
        while (seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count;
}

static void a_thousand_shapes_need_at_most_a_hundred_programs(void **state)
{
    (void)state;
    static const foldcl_dtype dtypes[] = {FOLDCL_U8, FOLDCL_F16, FOLDCL_F32, FOLDCL_F64};
    static const foldcl_op ops[] = {FOLDCL_SUM, FOLDCL_ARGMAX, FOLDCL_VAR};
    int most = 0;
    for (size_t i = 0; i < COUNT_OF(dtypes) * COUNT_OF(ops); i++) {
        const foldcl_dtype dtype = dtypes[i / COUNT_OF(ops)];
        const foldcl_op op = ops[i % COUNT_OF(ops)];
        /* The count varies by about a tenth from one draw to another. */
        for (uint64_t seed = 0; seed < 8; seed++) {
            const bool large = seed > 1;
            const int on_gpu =
                count_programs(&nvidia, dtype, op, seed, large ? large_shape : random_shape);
            const int on_cpu =
                count_programs(&cpu, dtype, op, seed, large ? large_shape : random_shape);
            print_message("%s of %s%s: %d programs on a GPU, %d on a CPU\n", foldcl_op_name(op),
                          foldcl_dtype_name(dtype), large ? ", large" : "", on_gpu, on_cpu);
            most = (int)max64(most, max64(on_gpu, on_cpu));
        }
    }
    assert_in_range(most, 1, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_plan_fits_its_device_and_covers_its_input),
        cmocka_unit_test(scratch_is_within_what_the_manual_promises),
        cmocka_unit_test(a_general_program_and_its_scratch_serve_every_shorter_shape),
        cmocka_unit_test(teams_follow_the_shape_and_the_device),
        cmocka_unit_test(a_subgroup_has_the_width_of_the_device),
        cmocka_unit_test(odd_rows_keep_wide_loads_on_a_gpu),
        cmocka_unit_test(short_axes_are_staged_on_a_gpu_and_transposed_on_a_cpu),
        cmocka_unit_test(dense_rows_of_up_to_8192_are_read_once_on_a_gpu),
        cmocka_unit_test(the_portable_path_has_nothing_of_nvidias),
        cmocka_unit_test(one_long_row_of_topk_fills_the_device),
        cmocka_unit_test(huge_inputs_get_wide_indices_and_short_launches),
        cmocka_unit_test(impossible_choices_are_refused_with_the_reason),
        cmocka_unit_test(a_gpu_stages_or_defers_every_large_shape_of_many_tiny_runs),
        cmocka_unit_test(the_choices_that_a_plan_reports_can_be_forced),
        cmocka_unit_test(a_thousand_shapes_need_at_most_a_hundred_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
