#include "device/device.h"

#include "core/arguments.h"
#include "device/query.h"
#include "device/subgroups.h"

#include <stdlib.h>
#include <string.h>

/* From the extension cl_intel_device_attribute_query. */
#define DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL 0x4254

static void find_limits(fcl_query *q, foldcl_device_info *info, fcl_traits *traits)
{
    cl_uint compute_units = 0;
    size_t group = 0, parameters = 0, items[32] = {0};
    cl_device_fp_config single = 0;
    cl_bool unified = CL_FALSE;
    fcl_ask(q, CL_DEVICE_TYPE, &info->type, sizeof info->type);
    fcl_ask(q, CL_DEVICE_GLOBAL_MEM_SIZE, &info->global_bytes, sizeof info->global_bytes);
    fcl_ask(q, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &info->max_alloc_bytes, sizeof info->max_alloc_bytes);
    fcl_ask(q, CL_DEVICE_LOCAL_MEM_SIZE, &info->local_bytes, sizeof info->local_bytes);
    fcl_ask(q, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, &info->cache_bytes, sizeof info->cache_bytes);
    fcl_ask(q, CL_DEVICE_MAX_COMPUTE_UNITS, &compute_units, sizeof compute_units);
    fcl_ask(q, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group);
    fcl_ask(q, CL_DEVICE_MAX_WORK_ITEM_SIZES, items, sizeof items);
    fcl_ask(q, CL_DEVICE_MAX_PARAMETER_SIZE, &parameters, sizeof parameters);
    fcl_ask(q, CL_DEVICE_SINGLE_FP_CONFIG, &single, sizeof single);
    fcl_ask(q, CL_DEVICE_HOST_UNIFIED_MEMORY, &unified, sizeof unified);
    info->compute_units = (int)compute_units;
    info->max_group_size = (int)min64((int64_t)group, INT32_MAX);
    *traits = (fcl_traits){
        .local_bytes = (int64_t)info->local_bytes,
        .max_alloc =
            (int64_t)(info->max_alloc_bytes < SIZE_MAX / 2 ? info->max_alloc_bytes : SIZE_MAX / 2),
        .parameter_bytes = (int64_t)parameters,
        .compute_units = (int)max64(compute_units, 1),
        .max_group = (int)floor_pow2(min64(min64((int64_t)group, (int64_t)items[0]), 1024)),
        .cpu = (info->type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU,
        .exact_divide = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
        .denormals = (single & CL_FP_DENORM) != 0,
        .shares_host_memory = unified,
    };
}

/* Drivers mean different things by a compute unit. The planner means the part of a GPU that has its
 * own local memory, and holds about a thousand work-items. */
static void recount_compute_units(fcl_query *q, const char *extensions, fcl_traits *traits)
{
    if (traits->quirks.counts_execution_units) {
        /* A subslice has 8 on the GPUs whose drivers are too old to say. */
        cl_uint in_subslice = 8;
        if (fcl_has_word(extensions, "cl_intel_device_attribute_query"))
            fcl_ask(q, DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, &in_subslice, sizeof in_subslice);
        traits->compute_units = (int)ceil_div(traits->compute_units, max64(in_subslice, 1));
    }
    /* AMD's own drivers count pairs on RDNA, which is where wavefronts have 32 work-items. */
    if (fcl_amd_wavefront(q, extensions) == 32)
        traits->compute_units *= 2;
}

foldcl_status fcl_device_query(cl_device_id device, foldcl_device_info *info, fcl_traits *traits,
                               foldcl_error *error)
{
    fcl_query q = {.device = device};
    memset(info, 0, sizeof *info);
    fcl_ask(&q, CL_DEVICE_PLATFORM, &q.platform, sizeof(cl_platform_id));
    fcl_ask_name(&q, CL_PLATFORM_NAME, info->platform, sizeof info->platform);
    fcl_ask_name(&q, CL_DEVICE_NAME, info->name, sizeof info->name);
    fcl_ask_name(&q, CL_DEVICE_VENDOR, info->vendor, sizeof info->vendor);
    fcl_ask_name(&q, CL_DEVICE_VERSION, info->version, sizeof info->version);
    fcl_ask_name(&q, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    find_limits(&q, info, traits);
    traits->quirks = fcl_quirks_of(info, traits->cpu);
    traits->cpu &= !traits->quirks.acts_as_gpu;
    char *extensions = fcl_ask_string(&q, CL_DEVICE_EXTENSIONS);
    if (extensions) {
        info->fp16 = fcl_has_word(extensions, "cl_khr_fp16");
        info->fp64 = traits->fp64 = fcl_has_word(extensions, "cl_khr_fp64");
        fcl_find_subgroups(&q, extensions, info->version, traits);
        recount_compute_units(&q, extensions, traits);
    }
    free(extensions);
    info->subgroup_width = traits->subgroup_width;
    info->exchange = traits->exchange;
    return fcl_query_outcome(&q, error);
}

void fcl_make_portable(foldcl_device_info *info, fcl_traits *traits)
{
    if (traits->nvidia)
        info->exchange = traits->exchange = FOLDCL_EXCHANGE_LOCAL;
    traits->nvidia = 0;
}

foldcl_status fcl_check_device(cl_device_id device, const foldcl_device_info *info,
                               const fcl_traits *traits, foldcl_error *error)
{
    fcl_query q = {.device = device};
    cl_bool available = CL_FALSE, compiles = CL_FALSE, little = CL_FALSE;
    char profile[256];
    const cl_device_fp_config ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    cl_device_fp_config single = 0;
    fcl_ask(&q, CL_DEVICE_SINGLE_FP_CONFIG, &single, sizeof single);
    fcl_ask(&q, CL_DEVICE_AVAILABLE, &available, sizeof available);
    fcl_ask(&q, CL_DEVICE_COMPILER_AVAILABLE, &compiles, sizeof compiles);
    fcl_ask(&q, CL_DEVICE_ENDIAN_LITTLE, &little, sizeof little);
    fcl_ask_name(&q, CL_DEVICE_PROFILE, profile, sizeof profile);
    char *extensions = fcl_ask_string(&q, CL_DEVICE_EXTENSIONS);
    const bool has_longs = strcmp(profile, "EMBEDDED_PROFILE") != 0 ||
                           (extensions && fcl_has_word(extensions, "cles_khr_int64"));
    free(extensions);
    TRY(fcl_query_outcome(&q, error));
    const bool old = strncmp(info->version, "OpenCL 1.0", 10) == 0 ||
                     strncmp(info->version, "OpenCL 1.1", 10) == 0;
    const char *fault = !available                ? "it is not available"
                        : old                     ? "it predates OpenCL 1.2"
                        : !compiles               ? "it has no compiler"
                        : !little                 ? "it is big-endian"
                        : !has_longs              ? "it has no 64-bit integers"
                        : (single & ieee) != ieee ? "it lacks NaN, or rounding to nearest"
                                                  : NULL;
    if (fault)
        return UNSUPPORTED(error, "foldcl cannot run on %s: %s", info->name, fault);
    if (traits->parameter_bytes < (int64_t)LEAST_PARAMETER_BYTES)
        return UNSUPPORTED(error,
                           "foldcl cannot run on %s: its kernels take at most %" PRId64
                           " bytes of parameters, and the simplest reduction needs %zu",
                           info->name, traits->parameter_bytes, LEAST_PARAMETER_BYTES);
    return FOLDCL_OK;
}

foldcl_status foldcl_device_describe(cl_device_id device, foldcl_device_info *info,
                                     foldcl_error *error)
{
    if (!device || !info)
        return INVALID(error, "%s is NULL", device ? "info" : "the device");
    fcl_traits traits;
    return fcl_device_query(device, info, &traits, error);
}
