/* Makes and destroys contexts. */
#include "base/text.h"
#include "device/device.h"
#include "device/tuning_file.h"
#include "runtime/recent.h"

#include <stdlib.h>
#include <string.h>

static foldcl_status choose_path(foldcl_context *context, foldcl_error *error)
{
    const char *value = fcl_getenv("FOLDCL_PORTABLE");
    if (!value || strcmp(value, "off") == 0 || strcmp(value, "0") == 0)
        return FOLDCL_OK;
    if (strcmp(value, "on") != 0 && strcmp(value, "1") != 0)
        return INVALID(error, "FOLDCL_PORTABLE is \"%.32s\", but must be on, off, 1 or 0", value);
    fcl_make_portable(&context->info, &context->traits);
    fcl_log(&context->log, FOLDCL_LOG_INFO, "FOLDCL_PORTABLE: NVIDIA's special code is left out");
    return FOLDCL_OK;
}

static foldcl_status first_device(cl_context cl, cl_device_id *device, foldcl_error *error)
{
    cl_device_id devices[256];
    TRY(fcl_check_cl(clGetContextInfo(cl, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL),
                     "clGetContextInfo", error));
    *device = devices[0];
    return FOLDCL_OK;
}

static foldcl_status open_device(foldcl_context *context, const foldcl_context_params *params,
                                 foldcl_error *error)
{
    cl_device_id device = params->device;
    if (!device)
        TRY(params->context ? first_device(params->context, &device, error)
                            : foldcl_device_find(params->device_selector, &device, error));
    TRY(fcl_device_query(device, &context->info, &context->traits, error));
    TRY(choose_path(context, error));
    TRY(fcl_check_device(device, &context->info, &context->traits, error));
    TRY(fcl_check_cl(clRetainDevice(device), "clRetainDevice", error));
    context->device = device;

    cl_int code = CL_SUCCESS;
    if (params->context) {
        TRY(fcl_check_cl(clRetainContext(params->context), "clRetainContext", error));
        context->cl = params->context;
    } else {
        cl_platform_id platform = NULL;
        code = clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
        TRY(fcl_check_cl(code, "clGetDeviceInfo", error));
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)platform, 0};
        context->cl = clCreateContext(properties, 1, &device, NULL, NULL, &code);
        TRY(fcl_check_cl(code, "clCreateContext", error));
    }
    context->queue = clCreateCommandQueue(context->cl, device, 0, &code);
    if (code == CL_INVALID_DEVICE)
        return INVALID(error, "the device %s is not in the given context", context->info.name);
    return fcl_check_cl(code, "clCreateCommandQueue", error);
}

/* The parameter, else the environment variable, else `otherwise`. */
static bool is_on(foldcl_switch given, const char *variable, bool otherwise)
{
    const char *value = fcl_getenv(variable);
    if (given != FOLDCL_AUTO)
        return given == FOLDCL_ON;
    if (!value || strcmp(value, "auto") == 0)
        return otherwise;
    return strcmp(value, "0") != 0 && strcmp(value, "off") != 0;
}

static foldcl_status open_services(foldcl_context *context, const foldcl_context_params *params,
                                   foldcl_error *error)
{
    const fcl_driver driver = {context->cl, context->device, &context->info, context->log};
    const char *dir = params->cache_dir ? params->cache_dir : fcl_getenv("FOLDCL_CACHE_DIR");
    char *folder = NULL;
    if (is_on(params->cache, "FOLDCL_CACHE", dir || !context->traits.quirks.caches_programs)) {
        folder = dir ? fcl_format("%s", dir) : fcl_user_folder(true);
        if (dir && !folder)
            return NO_MEMORY(error);
    }
    context->programs = fcl_programs_create(&driver, folder, MOST_PROGRAMS);
    context->pool = fcl_pool_create(&driver, context->traits.max_alloc);
    context->memo = fcl_memo_create();
    context->recent = fcl_recent_create();
    if (context->traits.quirks.frees_failed_events && !(context->held = fcl_held_create()))
        return NO_MEMORY(error);
    const bool made = context->programs && context->pool && context->memo && context->recent;
    return made ? FOLDCL_OK : NO_MEMORY(error);
}

static foldcl_status open_tuning(foldcl_context *context, const foldcl_context_params *params,
                                 foldcl_error *error)
{
    const char *file = params->tuning_file ? params->tuning_file : fcl_getenv("FOLDCL_TUNING_FILE");
    context->tuning_path = file ? fcl_format("%s", file) : fcl_tuning_default_path(&context->info);
    if (file && !context->tuning_path)
        return NO_MEMORY(error);
    if (context->tuning_path && is_on(params->tuning, "FOLDCL_TUNING", true))
        fcl_tuning_load(context->tuning_path, &context->info, &context->log, context->traits.tuned);
    return FOLDCL_OK;
}

foldcl_status foldcl_context_create(const foldcl_context_params *params, foldcl_context **context,
                                    foldcl_error *error)
{
    static const foldcl_context_params defaults;
    params = params ? params : &defaults;
    if (!context)
        return INVALID(error, "the pointer that should receive the context is NULL");
    *context = NULL;
    TRY(CHECK_RESERVED(params, "the context's parameters", error));
    TRY(CHECK_RESERVED_BYTES(params, "the context's parameters", error));
    foldcl_context *made = calloc(1, sizeof *made);
    if (!made)
        return NO_MEMORY(error);
    made->log = (fcl_logger){params->log, params->log_user, params->log_sources};
    made->mutex = fcl_mutex_create();
    foldcl_status status = made->mutex ? open_device(made, params, error) : NO_MEMORY(error);
    if (status == FOLDCL_OK)
        status = open_services(made, params, error);
    if (status == FOLDCL_OK)
        status = open_tuning(made, params, error);
    if (status != FOLDCL_OK) {
        foldcl_context_destroy(made);
        return status;
    }
    fcl_log(&made->log, FOLDCL_LOG_INFO, "device: %s (%s)", made->info.name, made->info.platform);
    *context = made;
    return FOLDCL_OK;
}

void foldcl_context_destroy(foldcl_context *context)
{
    if (!context)
        return;
    fcl_held_destroy(context->held);
    fcl_recent_destroy(context->recent);
    fcl_pool_destroy(context->pool);
    fcl_programs_destroy(context->programs);
    fcl_memo_destroy(context->memo);
    if (context->queue)
        clReleaseCommandQueue(context->queue);
    if (context->cl)
        clReleaseContext(context->cl);
    if (context->device)
        clReleaseDevice(context->device);
    fcl_mutex_destroy(context->mutex);
    free(context->tuning_path);
    free(context);
}

cl_context foldcl_context_cl(const foldcl_context *context)
{
    return context ? context->cl : NULL;
}

cl_device_id foldcl_context_device(const foldcl_context *context)
{
    return context ? context->device : NULL;
}

cl_command_queue foldcl_context_queue(const foldcl_context *context)
{
    return context ? context->queue : NULL;
}

void foldcl_context_stats(foldcl_context *context, foldcl_stats *stats)
{
    if (!stats)
        return;
    *stats = (foldcl_stats){0};
    if (!context)
        return;
    fcl_programs_count(context->programs, stats);
    fcl_pool_count(context->pool, stats);
}
