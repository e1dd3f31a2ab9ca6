/* The kernels of benchmark cases, for tools/registers.py.
 *
 *   case_kernels FILE               prints the name and class of each case
 *   case_kernels FILE TARGET CASE   prints one's kernels, build options and source
 *
 * An empty FILE means the built-in cases. The target is gfx90a, gfx1100 or intel. The last is the
 * default device, which also builds the program. The exit status is a foldcl_status. */
#include "cases.h"
#undef TRY /* the library has its own */

#include "codegen/specialise.h"
#include "plan/plan.h"
#include "runtime/accept.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An Instinct MI210 and a Radeon RX 7900 XTX, as ROCm describes them. */
static fcl_traits under_rocm(int compute_units, int wavefront)
{
    return (fcl_traits){.local_bytes = 64 << 10,
                        .max_alloc = INT64_C(16) << 30,
                        .compute_units = compute_units,
                        .max_group = 256,
                        .subgroup_width = wavefront,
                        .exchange = FOLDCL_EXCHANGE_SUBGROUPS,
                        .c_version = 200,
                        .fp64 = true,
                        .exact_divide = true,
                        .denormals = true};
}

static foldcl_status print_case(foldcl_context *context, const char *target, const trial_t *trial,
                                foldcl_error *error)
{
    static trial_run run;
    static fcl_request request;
    static fcl_problem problem;
    static fcl_schedule schedule;
    const bool at_hand = strcmp(target, "intel") == 0;
    const fcl_traits traits = at_hand                         ? context->traits
                              : strcmp(target, "gfx90a") == 0 ? under_rocm(104, 64)
                                                              : under_rocm(96, 32);
    trial_describe_reduction(trial, traits.fp64, &run);
    TRY(fcl_accept(context, &run.reduction, false, &request, error));
    fcl_normalise(&request, &problem);
    TRY(fcl_plan(&request, &problem, &traits, 16, &schedule, error));
    fcl_text source = {0};
    fcl_specialise(&request, &schedule, &traits, true, &source);
    if (!source.data)
        return NO_MEMORY(error);
    const fcl_options options = fcl_build_options(&request, &schedule.recipe, &traits);
    for (int i = 0; i < schedule.launch_count; i++)
        printf("%s ", schedule.launches[i].kernel);
    printf("\n%s\n%s", options.text, source.data);
    cl_program program = NULL;
    const foldcl_status status =
        at_hand ? fcl_build(context->programs, source.data, options.text, &program, error)
                : FOLDCL_OK;
    if (program)
        clReleaseProgram(program);
    free(source.data);
    return status;
}

static int run_case(const char *target, const case_t *row)
{
    static trial_t trial;
    if (case_to_trial(NULL, row, true, &trial) != EXIT_OK)
        return EXIT_FAILURE;
    foldcl_context *context = NULL;
    foldcl_error error;
    const foldcl_context_params params = {.cache = FOLDCL_OFF, .tuning = FOLDCL_OFF};
    foldcl_status status = foldcl_context_create(&params, &context, &error);
    if (status == FOLDCL_OK)
        status = print_case(context, target, &trial, &error);
    foldcl_context_destroy(context);
    if (status != FOLDCL_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}

int main(int argc, char **argv)
{
    cases_t cases;
    int status = cases_load(argc > 1 && *argv[1] ? argv[1] : NULL, &cases);
    for (int i = 0; status == EXIT_OK && i < cases.count; i++) {
        const case_t *row = &cases.item[i];
        if (argc < 4)
            printf("%s\t%s\n", row->field[CASE_NAME], row->field[CASE_CLASS]);
        else if (strcmp(row->field[CASE_NAME], argv[3]) == 0)
            status = run_case(argv[2], row);
    }
    cases_close(&cases);
    return status;
}
