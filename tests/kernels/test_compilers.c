/* Every family of kernels compiles with clang for devices that are not here. */
#include "code.h"
#include "families.h"
#include "shim.h"
#include "specialise.h"

#include <stdio.h>

static const char *target;

static void compile(const char *source)
{
    char command[256];
    snprintf(command, sizeof command, "clang -x cl -w -c -o /dev/null %s -", target);
    FILE *to = popen(command, "w");
    assert_non_null(to);
    fputs(source, to);
    if (pclose(to) != 0)
        fail_msg("%s failed", command);
}

static void compile_families(foldcl_context *context, fcl_traits traits, const char *options)
{
    if (system("clang --version >/dev/null 2>&1") != 0)
        skip_because("clang is not installed");
    target = options;
    static trial_run run;
    static fcl_request request;
    static fcl_problem problem;
    static fcl_schedule schedule;
    foldcl_error error;
    for (const family_t *family = families(); family->name; family++) {
        /* A state's programs are caught on their way to this device. */
        if (family->trial.way == BY_STATES) {
            foldcl_context *fresh = new_gpu_context();
            fresh->traits.nvidia = 0;
            fresh->traits.exchange = FOLDCL_EXCHANGE_LOCAL;
            free(fresh->cache_dir);
            fresh->cache_dir = NULL;
            shim.on_source = compile;
            expect(fresh, family->trial);
            shim.on_source = NULL;
            foldcl_context_destroy(fresh);
            continue;
        }
        traits.cpu = family->on_cpu;
        trial_describe_reduction(&family->trial, false, &run);
        expect_ok(fcl_accept(context, &run.reduction, false, &request, &error), &error);
        fcl_normalise(&request, &problem);
        expect_ok(fcl_plan(&request, &problem, &traits, 16, &schedule, &error), &error);
        fcl_text source = {0};
        fcl_specialise(&request, &schedule.recipe, &traits, true, &source);
        compile(source.data);
        free(source.data);
    }
}

static void for_an_amd_gpu(void **state)
{
    const fcl_traits radeon = {64 << 10,    INT32_MAX, 60, 256, 64, FOLDCL_EXCHANGE_SUBGROUPS,
                               .fp64 = true};
    compile_families(*state, radeon,
                     "-cl-std=CL2.0 -O1 -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib");
}

static void for_32_bit_spir_without_fp64(void **state)
{
    const fcl_traits mobile = {16 << 10, 1 << 28, 2, 128, 16, FOLDCL_EXCHANGE_LOCAL};
    compile_families(*state, mobile,
                     "-cl-std=CL1.2 -O0 -target spir -emit-llvm -cl-no-stdinc -include opencl-c.h "
                     "-Xclang -cl-ext=-cl_khr_fp64,-cl_khr_fp16");
}

static void for_64_bit_spir(void **state)
{
    const fcl_traits shuffling = {64 << 10,    INT32_MAX,   96, 512, 16, FOLDCL_EXCHANGE_SUBGROUPS,
                                  SHUFFLE_KHR, .fp64 = true};
    compile_families(*state, shuffling, "-cl-std=CL3.0 -O0 -target spir64 -emit-llvm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(for_an_amd_gpu),
        cmocka_unit_test(for_32_bit_spir_without_fp64),
        cmocka_unit_test(for_64_bit_spir),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
