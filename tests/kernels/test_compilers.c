/* Every family of kernels compiles with clang, without a warning, for devices that are not here. */
#include "codegen/specialise.h"
#include "families.h"
#include "family/families.h"
#include "kernel_sources.h"
#include "plan/plan.h"
#include "request/parts.h"
#include "runtime/accept.h"
#include "shim.h"
#include "trial_bins.h"

#include <stdio.h>

static const char *target;
static int nvidia;
static bool compiled[COUNT_OF(kernel_sources)];

/* clspv, which compiles for Vulkan, forbids these casts. */
static void check_casts(const char *path, const char *source)
{
    size_t size = 0;
    char *code = fcl_read_file(path, 1 << 28, false, &size);
    assert_non_null(code);
    if (strstr(source, "#define ON_CPU 0") &&
        (strstr(code, "ptrtoint") || strstr(code, "inttoptr")))
        fail_msg("a GPU's kernel casts between a pointer and an integer");
    free(code);
}

static void compile(const char *source)
{
    const path_t folder = make_folder(), output = path_in(&folder, "output");
    /* Two warnings are off: of loops that these low levels of optimisation do not unroll, and of
     * defines in plain conditions, which is how kernels are meant to use them. */
    char command[1024];
    snprintf(
        command, sizeof command,
        "clang -x cl -Wundef -Werror -Wno-pass-failed -Wno-constant-logical-operand -o %s %s -",
        output.text, target);
    FILE *to = popen(command, "w");
    assert_non_null(to);
    fputs(source, to);
    if (pclose(to) != 0)
        fail_msg("%s failed", command);
    if (strstr(target, "-emit-llvm"))
        check_casts(output.text, source);
    remove_folder(&folder);
    for (size_t i = 0; i < COUNT_OF(kernel_sources); i++) {
        snprintf(command, sizeof command, "#line 1 \"%s\"", kernel_sources[i].name);
        compiled[i] |= strstr(source, command) != NULL;
    }
}

/* The device at hand has to run the program, so it is made NVIDIA's only afterwards. */
static void compile_caught(const char *source)
{
    const char *const define = "#define NVIDIA 0", *at = strstr(source, define);
    assert_non_null(at);
    char *changed = fcl_format("%.*s#define NVIDIA %d%s", (int)(at - source), source, nvidia,
                               at + strlen(define));
    compile(changed);
    free(changed);
}

/* A state's or a stream's programs are caught on their way to this device. */
static void compile_states(const trial_t *trial)
{
    foldcl_context *context = new_gpu_context();
    context->traits.nvidia = 0;
    context->traits.exchange = FOLDCL_EXCHANGE_LOCAL;
    shim.on_source = compile_caught;
    expect(context, *trial);
    shim.on_source = NULL;
    foldcl_context_destroy(context);
}

static uint64_t bit_of(const fcl_family *family)
{
    uint64_t bit = 0;
    for (size_t i = 0; fcl_family_at(i); i++)
        bit |= (uint64_t)(family == fcl_family_at(i)) << i;
    return bit;
}

/* Gives a bit for each family that it needs. */
static uint64_t compile_plan(foldcl_context *context, const trial_t *trial,
                             const fcl_traits *traits)
{
    static trial_run run;
    static fcl_request request, part;
    static fcl_problem problem;
    static fcl_schedule schedule;
    foldcl_error error;
    trial_describe_reduction(trial, false, &run);
    if (trial->bins.grouping == HISTOGRAM_EDGES)
        expect_ok(trial_open_edges(&run, &error), &error);
    expect_ok(fcl_accept(context, &run.reduction, false, &request, &error), &error);
    uint64_t met = bit_of(request.family);
    for (int number = 0; number < fcl_part_count(&request); number++) {
        int tensors[MAX_TENSORS];
        part = request;
        if (fcl_part_count(&request) > 1)
            fcl_take_part(&request, number, &part, tensors);
        fcl_normalise(&part, &problem);
        expect_ok(fcl_plan(&part, &problem, traits, 16, &schedule, &error), &error);
        fcl_text source = {0};
        fcl_specialise(&part, &schedule, traits, true, &source);
        compile(source.data);
        free(source.data);
        met |= bit_of(part.family);
    }
    free(run.edges.host);
    return met;
}

static void use_clang(const char *options)
{
    if (system("clang --version >/dev/null 2>&1") != 0)
        skip_because("clang is not installed");
    target = options;
}

static void compile_families(foldcl_context *context, const fcl_traits *device, const char *options)
{
    use_clang(options);
    nvidia = device->nvidia;
    uint64_t met = 0;
    for (const family_t *family = families(); family->name; family++) {
        fcl_traits traits = *device;
        traits.cpu = family->on_cpu;
        traits.compute_units = family->staged || family->samples ? 1 : traits.compute_units;
        traits.max_group = family->samples ? 32 : traits.max_group;
        if (family->trial.way == BY_STATES || family->trial.stream.max_memory) {
            compile_states(&family->trial);
            continue;
        }
        met |= compile_plan(context, &family->trial, &traits);
    }
    for (size_t i = 0; fcl_family_at(i); i++)
        if (!(met >> i & 1U))
            fail_msg("tests/support/families.c has no trial of %s", fcl_family_at(i)->name);
}

/* NVIDIA's compiler knows `asm`, which clang does only by its other name. */
static const fcl_traits hopper = {48 << 10, INT32_MAX,           132,         1024,
                                  32,       FOLDCL_EXCHANGE_PTX, .nvidia = 9, .fp64 = true};
#define NVPTX                                                                                      \
    "-cl-std=CL1.2 -S -target nvptx64-nvidia-nvcl -march=sm_80 -Dasm=__asm__ -cl-no-stdinc "       \
    "-include opencl-c.h"

static void for_an_nvidia_gpu(void **state)
{
    compile_families(*state, &hopper, "-O1 " NVPTX);
}

/* From the library's tables, so that a new one needs no trial. */
static void every_operator_and_type_too(void **state)
{
    static const double third = 1.0 / 3;
    use_clang("-O0 " NVPTX);
    for (foldcl_op op = FOLDCL_SUM; foldcl_op_name(op); op++) {
        const trial_output output = {op, .k = op == FOLDCL_TOPK,
                                     .q = op == FOLDCL_QUANTILE ? &third : NULL,
                                     .q_count = op == FOLDCL_QUANTILE};
        const trial_t reals = with_outputs(matrix(FOLDCL_F32, 3, 150, ALONG_ROWS), &output, 1);
        const trial_t integers = with_outputs(matrix(FOLDCL_I16, 150, 8, DOWN_COLUMNS), &output, 1);
        compile_plan(*state, &reals, &hopper);
        compile_plan(*state, &integers, &hopper);
    }
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++) {
        const foldcl_op op = is_complex(dtype) ? FOLDCL_SUM : FOLDCL_MAX;
        const trial_t trial = with(matrix(dtype, 3, 150, ALONG_ROWS), {op, dtype});
        compile_plan(*state, &trial, &hopper);
        const trial_t applied = applying(matrix(part_of(dtype), 3, 160, ALONG_ROWS), FOLDCL_SOFTMAX,
                                         .dtype = part_of(dtype));
        compile_plan(*state, &applied, &hopper);
    }
}

static void for_an_amd_gpu(void **state)
{
    const fcl_traits radeon = {64 << 10,    INT32_MAX, 60, 256, 64, FOLDCL_EXCHANGE_SUBGROUPS,
                               .fp64 = true};
    compile_families(*state, &radeon,
                     "-cl-std=CL2.0 -O1 -c -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib");
}

static void for_32_bit_spir_without_fp64(void **state)
{
    const fcl_traits mobile = {16 << 10, 1 << 28, 2, 128, 16, FOLDCL_EXCHANGE_LOCAL};
    compile_families(
        *state, &mobile,
        "-cl-std=CL1.2 -O0 -S -target spir -emit-llvm -cl-no-stdinc -include opencl-c.h "
        "-Xclang -cl-ext=-cl_khr_fp64,-cl_khr_fp16");
}

static void for_64_bit_spir(void **state)
{
    const fcl_traits shuffling = {64 << 10,    INT32_MAX,   96, 512, 16, FOLDCL_EXCHANGE_SUBGROUPS,
                                  SHUFFLE_KHR, .fp64 = true};
    compile_families(*state, &shuffling, "-cl-std=CL3.0 -O0 -S -target spir64 -emit-llvm");
}

/* The probe is no family's. */
static void those_reached_every_kernel_file(void **state)
{
    (void)state;
    if (!target)
        skip_because("clang is not installed");
    for (size_t i = 0; i < COUNT_OF(kernel_sources); i++) {
        const char *name = kernel_sources[i].name;
        if (!compiled[i] && strcmp(name, "core/probe.cl") != 0)
            fail_msg("no trial in tests/support/families.c reaches cl/%s", name);
    }
}

int main(void)
{
    /* A program from the disk cache would not be caught. */
    setenv("FOLDCL_CACHE", "off", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(for_an_nvidia_gpu), cmocka_unit_test(every_operator_and_type_too),
        cmocka_unit_test(for_an_amd_gpu),    cmocka_unit_test(for_32_bit_spir_without_fp64),
        cmocka_unit_test(for_64_bit_spir),   cmocka_unit_test(those_reached_every_kernel_file),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
