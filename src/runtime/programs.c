#include "runtime/programs.h"

#include "codegen/build_log.h"
#include "codegen/specialise.h"
#include "device/quirks.h"
#include "runtime/disk_cache.h"

#include <stdlib.h>
#include <string.h>

typedef struct kernel {
    struct kernel *next;
    cl_kernel cl;
    int max_group;
    char name[];
} kernel_t;

typedef struct fcl_program {
    struct fcl_program *next; /* less recently used */
    int holders;              /* both are guarded as the list is */
    char *outline;            /* its identity */
    uint64_t hash;
    fcl_mutex *mutex; /* guards all below, and the kernels' arguments */
    cl_program cl;
    kernel_t *kernels; /* made on first use */
} program_t;

struct fcl_programs {
    fcl_driver driver;
    char *cache_folder;
    fcl_mutex *mutex; /* guards all below, and is never held for long */
    program_t *first;
    int most; /* 0 once it is destroyed */
    uint64_t built, from_disk;
};

fcl_programs *fcl_programs_create(const fcl_driver *driver, char *cache_folder, int most)
{
    fcl_programs *programs = calloc(1, sizeof *programs);
    if (!programs || !(programs->mutex = fcl_mutex_create())) {
        free(programs);
        free(cache_folder);
        return NULL;
    }
    programs->driver = *driver;
    programs->cache_folder = cache_folder;
    programs->most = most;
    return programs;
}

static void destroy(program_t *program)
{
    while (program->kernels) {
        kernel_t *kernel = program->kernels;
        program->kernels = kernel->next;
        clReleaseKernel(kernel->cl);
        free(kernel);
    }
    if (program->cl)
        clReleaseProgram(program->cl);
    fcl_mutex_destroy(program->mutex);
    free(program->outline);
    free(program);
}

void fcl_programs_count(fcl_programs *programs, foldcl_stats *stats)
{
    fcl_lock(programs->mutex);
    stats->programs_built = programs->built;
    stats->programs_from_disk = programs->from_disk;
    fcl_unlock(programs->mutex);
}

/* Where the list points to the program, or its end. */
static program_t **link_to(fcl_programs *programs, const char *outline, uint64_t hash)
{
    program_t **link = &programs->first;
    while (*link && ((*link)->hash != hash || strcmp((*link)->outline, outline) != 0))
        link = &(*link)->next;
    return link;
}

/* Takes over the outline, and holds its entry, which may not be built yet. NULL if memory ran out.
 */
static program_t *hold(fcl_programs *programs, char *outline)
{
    const uint64_t hash = fcl_hash(outline, strlen(outline), 0);
    fcl_lock(programs->mutex);
    program_t **link = link_to(programs, outline, hash), *program = *link;
    if (program) {
        *link = program->next;
    } else if ((program = malloc(sizeof *program))) {
        *program = (program_t){.outline = outline, .hash = hash, .mutex = fcl_mutex_create()};
        outline = NULL;
    }
    if (program && program->mutex) {
        program->holders++;
        program->next = programs->first;
        programs->first = program;
    } else if (program) {
        destroy(program);
        program = NULL;
    }
    fcl_unlock(programs->mutex);
    free(outline);
    return program;
}

/* Takes an entry out of the list if it failed to build, or there are too many. NULL if none. */
static program_t *evict(fcl_programs *programs)
{
    program_t **unheld = NULL, *evicted = NULL;
    int count = 0;
    fcl_lock(programs->mutex);
    for (program_t **link = &programs->first; *link; link = &(*link)->next, count++)
        if (!(*link)->holders && (!unheld || (*unheld)->cl))
            unheld = link;
    if (unheld && (count > programs->most || !(*unheld)->cl)) {
        evicted = *unheld;
        *unheld = evicted->next;
    }
    fcl_unlock(programs->mutex);
    return evicted;
}

/* OpenCL keeps a released kernel until its work is done. */
static void trim(fcl_programs *programs)
{
    for (program_t *evicted; (evicted = evict(programs));)
        destroy(evicted);
}

static void free_if_finished(fcl_programs *programs)
{
    if (programs->most || programs->first)
        return;
    fcl_mutex_destroy(programs->mutex);
    free(programs->cache_folder);
    free(programs);
}

void fcl_programs_destroy(fcl_programs *programs)
{
    if (!programs)
        return;
    programs->most = 0;
    trim(programs);
    free_if_finished(programs);
}

void fcl_release_kernels(fcl_kernels *kernels)
{
    fcl_programs *programs = kernels->owner;
    if (!kernels->program)
        return;
    fcl_lock(programs->mutex);
    kernels->program->holders--;
    fcl_unlock(programs->mutex);
    *kernels = (fcl_kernels){0};
    trim(programs);
    free_if_finished(programs);
}

static foldcl_status report_build(const fcl_driver *driver, cl_program cl, const char *source,
                                  foldcl_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(cl, driver->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *given = calloc(size + 1, 1);
    fcl_text text = {0};
    if (given &&
        !clGetProgramBuildInfo(cl, driver->device, CL_PROGRAM_BUILD_LOG, size, given, NULL))
        fcl_translate_log(given, source, &text);
    const char *log = text.data ? text.data : "(its log cannot be read)";
    fcl_log(&driver->log, FOLDCL_LOG_WARNING, "build log:\n%s", log);
    fcl_report(error, FOLDCL_ERROR_BUILD, "a kernel failed to build on %s:\n%s", driver->info->name,
               log);
    if (error)
        error->cl_status = CL_BUILD_PROGRAM_FAILURE;
    free(text.data);
    free(given);
    return FOLDCL_ERROR_BUILD;
}

static foldcl_status compile(const fcl_driver *driver, const char *source, const char *options,
                             cl_program *built, foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_program cl = clCreateProgramWithSource(driver->cl, 1, &source, NULL, &code);
    TRY(fcl_check_cl(code, "clCreateProgramWithSource", error));
    code = clBuildProgram(cl, 1, &driver->device, options, NULL, NULL);
    const foldcl_status status = code == CL_BUILD_PROGRAM_FAILURE
                                     ? report_build(driver, cl, source, error)
                                     : fcl_check_cl(code, "clBuildProgram", error);
    if (status == FOLDCL_OK)
        *built = cl;
    else
        clReleaseProgram(cl);
    return status;
}

foldcl_status fcl_build(fcl_programs *programs, const char *source, const char *options,
                        cl_program *built, foldcl_error *error)
{
    const fcl_driver *driver = &programs->driver;
    const char *folder = programs->cache_folder;
    if (driver->log.wants_sources)
        fcl_log(&driver->log, FOLDCL_LOG_SOURCE, "/* Build options: %s */\n%s", options, source);
    const int64_t start = fcl_milliseconds();
    const fcl_cache_key key = fcl_cache_key_of(driver->info, source, options);
    *built = folder ? fcl_disk_cache_load(driver, folder, key, options) : NULL;
    const bool loaded = *built != NULL;
    if (!loaded) {
        TRY(compile(driver, source, options, built, error));
        if (folder)
            fcl_disk_cache_store(driver, folder, key, *built);
    }
    fcl_lock(programs->mutex);
    ++*(loaded ? &programs->from_disk : &programs->built);
    fcl_unlock(programs->mutex);
    fcl_log(&driver->log, FOLDCL_LOG_INFO, "program %016" PRIx64 ": %s in %" PRId64 " ms",
            key.word[0], loaded ? "disk cache hit" : "built", fcl_milliseconds() - start);
    return FOLDCL_OK;
}

static foldcl_status make_kernel(const fcl_driver *driver, cl_program cl, kernel_t *kernel,
                                 foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    kernel->cl = clCreateKernel(cl, kernel->name, &code);
    TRY(fcl_check_cl(code, "clCreateKernel", error));
    size_t most = 0, required[3] = {0};
    code = clGetKernelWorkGroupInfo(kernel->cl, driver->device, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof most, &most, NULL);
    if (code == CL_SUCCESS && fcl_quirks_of(driver->info, false).understates_groups)
        code =
            clGetKernelWorkGroupInfo(kernel->cl, driver->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof required, required, NULL);
    most = required[0] ? required[0] : most;
    if (code != CL_SUCCESS)
        clReleaseKernel(kernel->cl);
    kernel->max_group = (int)floor_pow2(min64((int64_t)most, 1 << 16));
    return fcl_check_cl(code, "clGetKernelWorkGroupInfo", error);
}

static foldcl_status find_kernel(const fcl_driver *driver, program_t *program, const char *name,
                                 const kernel_t **found, foldcl_error *error)
{
    for (*found = program->kernels; *found; *found = (*found)->next)
        if (strcmp((*found)->name, name) == 0)
            return FOLDCL_OK;
    kernel_t *kernel = malloc(sizeof *kernel + strlen(name) + 1);
    if (!kernel)
        return NO_MEMORY(error);
    kernel->next = program->kernels;
    memcpy(kernel->name, name, strlen(name) + 1);
    const foldcl_status status = make_kernel(driver, program->cl, kernel, error);
    if (status == FOLDCL_OK)
        *found = program->kernels = kernel;
    else
        free(kernel);
    return status;
}

static foldcl_status find_kernels(const fcl_driver *driver, program_t *program,
                                  const fcl_schedule *schedule, fcl_kernels *kernels,
                                  foldcl_error *error)
{
    kernels->mutex = program->mutex;
    kernels->exceeded = 0;
    for (int i = 0; i < schedule->launch_count; i++) {
        const kernel_t *kernel = NULL;
        TRY(find_kernel(driver, program, schedule->launches[i].kernel, &kernel, error));
        kernels->of[i] = kernel->cl;
        if (!kernels->exceeded && schedule->launches[i].group_size > kernel->max_group)
            kernels->exceeded = kernel->max_group;
    }
    return FOLDCL_OK;
}

foldcl_status fcl_kernels_for(fcl_programs *programs, const fcl_request *request,
                              const fcl_schedule *schedule, const fcl_traits *traits,
                              fcl_kernels *kernels, foldcl_error *error)
{
    fcl_text outline = {0}, source = {0};
    fcl_specialise(request, schedule, traits, false, &outline);
    program_t *program = outline.data ? hold(programs, outline.data) : NULL;
    fcl_release_kernels(kernels);
    *kernels = (fcl_kernels){programs, program};
    if (!program)
        return NO_MEMORY(error);
    trim(programs);

    foldcl_status status = FOLDCL_OK;
    fcl_lock(program->mutex);
    if (program->cl) {
        fcl_log(&programs->driver.log, FOLDCL_LOG_DEBUG, "program: memory cache hit");
    } else {
        fcl_specialise(request, schedule, traits, true, &source);
        const fcl_options options = fcl_build_options(request, &schedule->recipe, traits);
        status = source.data ? fcl_build(programs, source.data, options.text, &program->cl, error)
                             : NO_MEMORY(error);
    }
    if (status == FOLDCL_OK)
        status = find_kernels(&programs->driver, program, schedule, kernels, error);
    fcl_unlock(program->mutex);
    free(source.data);
    return status;
}

foldcl_status fcl_is_program_of(const fcl_kernels *held, const fcl_request *request,
                                const fcl_schedule *schedule, const fcl_traits *traits, bool *is,
                                foldcl_error *error)
{
    fcl_text outline = {0};
    fcl_specialise(request, schedule, traits, false, &outline);
    if (!outline.data)
        return NO_MEMORY(error);
    *is = strcmp(outline.data, held->program->outline) == 0;
    free(outline.data);
    return FOLDCL_OK;
}

foldcl_status fcl_share_kernels(const fcl_kernels *held, const fcl_schedule *schedule,
                                fcl_kernels *kernels, foldcl_error *error)
{
    fcl_lock(held->mutex);
    const foldcl_status status =
        find_kernels(&held->owner->driver, held->program, schedule, kernels, error);
    fcl_unlock(held->mutex);
    return status;
}

static foldcl_status list_kernels(const fcl_driver *driver, program_t *program, char *names,
                                  fcl_kernel_list *list, foldcl_error *error)
{
    *list = (fcl_kernel_list){.max_group = INT32_MAX};
    while (*names && (size_t)list->count < COUNT_OF(list->name)) {
        char *name = names;
        names += strcspn(names, ";");
        if (*names)
            *names++ = 0;
        const kernel_t *kernel = NULL;
        /* The caller's helpers may have kernels of their own. */
        if (strncmp(name, "foldcl_", strlen("foldcl_")) == 0)
            continue;
        TRY(find_kernel(driver, program, name, &kernel, error));
        list->name[list->count++] = kernel->name;
        list->max_group = (int)min64(list->max_group, kernel->max_group);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_list_kernels(const fcl_kernels *held, fcl_kernel_list *list, foldcl_error *error)
{
    char names[4096] = "";
    TRY(fcl_check_cl(
        clGetProgramInfo(held->program->cl, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL),
        "clGetProgramInfo", error));
    fcl_lock(held->mutex);
    const foldcl_status status =
        list_kernels(&held->owner->driver, held->program, names, list, error);
    fcl_unlock(held->mutex);
    return status;
}
