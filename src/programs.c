#include "programs.h"

#include "build_log.h"
#include "disk_cache.h"
#include "specialise.h"

#include <stdlib.h>
#include <string.h>

static void destroy(fcl_program *program)
{
    for (int k = 0; k < KERNELS; k++)
        if (program->kernels[k])
            clReleaseKernel(program->kernels[k]);
    if (program->cl)
        clReleaseProgram(program->cl);
    fcl_mutex_destroy(program->mutex);
    free(program->outline);
    free(program);
}

void fcl_programs_destroy(foldcl_context *context)
{
    while (context->programs) {
        fcl_program *program = context->programs;
        context->programs = program->next;
        destroy(program);
    }
}

/* Takes over the outline. The entry may not be built yet. NULL if memory ran out. */
static fcl_program *find_or_add(foldcl_context *context, char *outline)
{
    const uint64_t hash = fcl_hash(outline, strlen(outline), 0);
    fcl_lock(context->mutex);
    fcl_program *program = context->programs;
    while (program && (program->hash != hash || strcmp(program->outline, outline) != 0))
        program = program->next;
    if (!program && (program = malloc(sizeof *program))) {
        *program = (fcl_program){context->programs, outline, hash, .mutex = fcl_mutex_create()};
        outline = NULL;
        if (program->mutex) {
            context->programs = program;
        } else {
            destroy(program);
            program = NULL;
        }
    }
    fcl_unlock(context->mutex);
    free(outline);
    return program;
}

static foldcl_status report_build(foldcl_context *context, cl_program cl, const char *source,
                                  foldcl_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(cl, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *given = calloc(size + 1, 1);
    fcl_text text = {0};
    if (given &&
        !clGetProgramBuildInfo(cl, context->device, CL_PROGRAM_BUILD_LOG, size, given, NULL))
        fcl_translate_log(given, source, &text);
    const char *log = text.data ? text.data : "(its log cannot be read)";
    fcl_log(context, FOLDCL_LOG_WARNING, "build log:\n%s", log);
    fcl_report(error, FOLDCL_ERROR_BUILD, "a kernel failed to build on %s:\n%s", context->info.name,
               log);
    if (error)
        error->cl_status = CL_BUILD_PROGRAM_FAILURE;
    free(text.data);
    free(given);
    return FOLDCL_ERROR_BUILD;
}

static foldcl_status compile(foldcl_context *context, const char *source, const char *options,
                             cl_program *built, foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_program cl = clCreateProgramWithSource(context->cl, 1, &source, NULL, &code);
    TRY(fcl_check_cl(code, "clCreateProgramWithSource", error));
    code = clBuildProgram(cl, 1, &context->device, options, NULL, NULL);
    const foldcl_status status = code == CL_BUILD_PROGRAM_FAILURE
                                     ? report_build(context, cl, source, error)
                                     : fcl_check_cl(code, "clBuildProgram", error);
    if (status == FOLDCL_OK)
        *built = cl;
    else
        clReleaseProgram(cl);
    return status;
}

foldcl_status fcl_build(foldcl_context *context, const char *source, const char *options,
                        cl_program *built, foldcl_error *error)
{
    const int64_t start = fcl_milliseconds();
    const fcl_cache_key key = fcl_cache_key_of(&context->info, source, options);
    *built = context->cache_dir ? fcl_disk_cache_load(context, key, options) : NULL;
    const bool loaded = *built != NULL;
    if (!loaded) {
        TRY(compile(context, source, options, built, error));
        if (context->cache_dir)
            fcl_disk_cache_store(context, key, *built);
    }
    fcl_count(context,
              loaded ? &context->stats.programs_from_disk : &context->stats.programs_built);
    fcl_log(context, FOLDCL_LOG_INFO, "program %016" PRIx64 ": %s in %" PRId64 " ms", key.word[0],
            loaded ? "disk cache hit" : "built", fcl_milliseconds() - start);
    return FOLDCL_OK;
}

static foldcl_status make_kernel(const foldcl_context *context, fcl_program *program,
                                 fcl_kernel which, foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    if (!program->kernels[which])
        program->kernels[which] = clCreateKernel(program->cl, fcl_kernel_name(which), &code);
    TRY(fcl_check_cl(code, "clCreateKernel", error));
    size_t most = 0;
    code = clGetKernelWorkGroupInfo(program->kernels[which], context->device,
                                    CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    TRY(fcl_check_cl(code, "clGetKernelWorkGroupInfo", error));
    program->max_group[which] = (int)floor_pow2(min64((int64_t)most, 1 << 16));
    return FOLDCL_OK;
}

foldcl_status fcl_program_get(foldcl_context *context, const fcl_request *request,
                              const fcl_schedule *schedule, const fcl_traits *traits,
                              fcl_program **found, foldcl_error *error)
{
    fcl_text outline = {0}, source = {0};
    fcl_specialise(request, &schedule->recipe, traits, false, &outline);
    fcl_program *program = outline.data ? find_or_add(context, outline.data) : NULL;
    if (!program)
        return NO_MEMORY(error);

    foldcl_status status = FOLDCL_OK;
    fcl_lock(program->mutex);
    if (program->cl) {
        fcl_log(context, FOLDCL_LOG_DEBUG, "program: memory cache hit");
    } else {
        fcl_specialise(request, &schedule->recipe, traits, true, &source);
        const fcl_options options = fcl_build_options(request, &schedule->recipe, traits);
        status = source.data ? fcl_build(context, source.data, options.text, &program->cl, error)
                             : NO_MEMORY(error);
    }
    for (int i = 0; status == FOLDCL_OK && i < schedule->launch_count; i++)
        if (!program->max_group[schedule->launches[i].kernel])
            status = make_kernel(context, program, schedule->launches[i].kernel, error);
    fcl_unlock(program->mutex);
    free(source.data);
    *found = program;
    return status;
}
