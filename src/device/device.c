#include "device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From extensions and later versions than the 1.2 that this is compiled for. */
#define DEVICE_MAX_NUM_SUB_GROUPS 0x105C
#define DEVICE_COMPUTE_CAPABILITY_MAJOR_NV 0x4000
#define DEVICE_WAVEFRONT_WIDTH_AMD 0x4043

#define VENDOR_AMD 0x1002
#define VENDOR_QUALCOMM 0x5143
#define VENDOR_ARM 0x13B5
#define VENDOR_INTEL 0x8086

/* Remembers the first failure, so that a run of queries is checked once. */
typedef struct {
    cl_device_id device;
    cl_platform_id platform;
    cl_int code;
} query_t;

static void ask(query_t *q, cl_device_info what, void *value, size_t size)
{
    if (q->code == CL_SUCCESS)
        q->code = clGetDeviceInfo(q->device, what, size, value, NULL);
}

static foldcl_status outcome(const query_t *q, foldcl_error *error)
{
    if (q->code == CL_OUT_OF_HOST_MEMORY)
        return NO_MEMORY(error);
    return fcl_check_cl(q->code, "clGetDeviceInfo or clGetPlatformInfo", error);
}

static cl_int get_string(const query_t *q, cl_uint what, size_t size, char *text, size_t *needed)
{
    return what == CL_PLATFORM_NAME ? clGetPlatformInfo(q->platform, what, size, text, needed)
                                    : clGetDeviceInfo(q->device, what, size, text, needed);
}

/* To be freed; NULL after a failure. */
static char *ask_string(query_t *q, cl_uint what)
{
    size_t size = 0;
    if (q->code == CL_SUCCESS)
        q->code = get_string(q, what, 0, NULL, &size);
    if (q->code != CL_SUCCESS)
        return NULL;
    char *text = calloc(size + 1, 1);
    q->code = text ? get_string(q, what, size, text, NULL) : CL_OUT_OF_HOST_MEMORY;
    return text;
}

/* Names end up in line-based files, so control characters become spaces. */
static void ask_name(query_t *q, cl_uint what, char *name, size_t capacity)
{
    char *text = ask_string(q, what);
    snprintf(name, capacity, "%s", text ? text + strspn(text, " ") : "");
    free(text);
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
        name[end - 1] = 0;
}

static bool has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0))
            return true;
    return false;
}

static void find_subgroups(query_t *q, const char *extensions, const char *version,
                           fcl_traits *traits)
{
    const long major = strlen(version) > 7 ? strtol(version + 7, NULL, 10) : 1;
    cl_uint vendor = 0, subgroups = 0, nvidia_major = 0, wavefront = 64;
    ask(q, CL_DEVICE_VENDOR_ID, &vendor, sizeof vendor);
    if (major >= 3)
        ask(q, DEVICE_MAX_NUM_SUB_GROUPS, &subgroups, sizeof subgroups);
    if (has_word(extensions, "cl_nv_compiler_options"))
        ask(q, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &nvidia_major, sizeof nvidia_major);
    if (!traits->cpu && has_word(extensions, "cl_amd_device_attribute_query"))
        ask(q, DEVICE_WAVEFRONT_WIDTH_AMD, &wavefront, sizeof wavefront);

    const bool intel = has_word(extensions, "cl_intel_subgroups");
    const bool khr = major >= 2 && (subgroups > 0 || has_word(extensions, "cl_khr_subgroups"));
    /* Drivers for older cards than Maxwell may predate shfl.sync. */
    traits->nvidia = nvidia_major >= 5 ? (int)nvidia_major : 0;
    traits->exchange = traits->nvidia ? FOLDCL_EXCHANGE_PTX
                       : khr || intel ? FOLDCL_EXCHANGE_SUBGROUPS
                                      : FOLDCL_EXCHANGE_LOCAL;
    traits->shuffle = khr && has_word(extensions, "cl_khr_subgroup_shuffle") ? SHUFFLE_KHR
                      : intel                                                ? SHUFFLE_INTEL
                                                                             : SHUFFLE_NONE;
    traits->c_version = !khr ? 120 : major >= 3 ? 300 : 200;
    int width = 32;
    if (traits->cpu || vendor == VENDOR_INTEL || vendor == VENDOR_ARM)
        width = 16;
    else if (vendor == VENDOR_AMD || vendor == VENDOR_QUALCOMM)
        width = (int)floor_pow2(wavefront);
    traits->subgroup_width = (int)min64(width, traits->max_group);
}

static void find_limits(query_t *q, foldcl_device_info *info, fcl_traits *traits)
{
    cl_uint compute_units = 0;
    size_t group = 0, parameters = 0, items[32] = {0};
    cl_device_fp_config single = 0;
    ask(q, CL_DEVICE_TYPE, &info->type, sizeof info->type);
    ask(q, CL_DEVICE_GLOBAL_MEM_SIZE, &info->global_bytes, sizeof info->global_bytes);
    ask(q, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &info->max_alloc_bytes, sizeof info->max_alloc_bytes);
    ask(q, CL_DEVICE_LOCAL_MEM_SIZE, &info->local_bytes, sizeof info->local_bytes);
    ask(q, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, &info->cache_bytes, sizeof info->cache_bytes);
    ask(q, CL_DEVICE_MAX_COMPUTE_UNITS, &compute_units, sizeof compute_units);
    ask(q, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group);
    ask(q, CL_DEVICE_MAX_WORK_ITEM_SIZES, items, sizeof items);
    ask(q, CL_DEVICE_MAX_PARAMETER_SIZE, &parameters, sizeof parameters);
    ask(q, CL_DEVICE_SINGLE_FP_CONFIG, &single, sizeof single);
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
    };
}

foldcl_status fcl_device_query(cl_device_id device, foldcl_device_info *info, fcl_traits *traits,
                               foldcl_error *error)
{
    query_t q = {.device = device};
    memset(info, 0, sizeof *info);
    ask(&q, CL_DEVICE_PLATFORM, &q.platform, sizeof(cl_platform_id));
    ask_name(&q, CL_PLATFORM_NAME, info->platform, sizeof info->platform);
    ask_name(&q, CL_DEVICE_NAME, info->name, sizeof info->name);
    ask_name(&q, CL_DEVICE_VENDOR, info->vendor, sizeof info->vendor);
    ask_name(&q, CL_DEVICE_VERSION, info->version, sizeof info->version);
    ask_name(&q, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    find_limits(&q, info, traits);
    traits->quirks = fcl_quirks_of(info, traits->cpu);
    traits->cpu &= !traits->quirks.acts_as_gpu;
    char *extensions = ask_string(&q, CL_DEVICE_EXTENSIONS);
    if (extensions) {
        info->fp16 = has_word(extensions, "cl_khr_fp16");
        info->fp64 = traits->fp64 = has_word(extensions, "cl_khr_fp64");
        find_subgroups(&q, extensions, info->version, traits);
    }
    free(extensions);
    info->subgroup_width = traits->subgroup_width;
    info->exchange = traits->exchange;
    return outcome(&q, error);
}

void fcl_make_portable(foldcl_device_info *info, fcl_traits *traits)
{
    if (traits->nvidia)
        info->exchange = traits->exchange = FOLDCL_EXCHANGE_LOCAL;
    traits->nvidia = 0;
}

foldcl_status fcl_check_device(cl_device_id device, const foldcl_device_info *info,
                               foldcl_error *error)
{
    query_t q = {.device = device};
    cl_bool available = CL_FALSE, compiles = CL_FALSE, little = CL_FALSE;
    char profile[256];
    const cl_device_fp_config ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    cl_device_fp_config single = 0;
    ask(&q, CL_DEVICE_SINGLE_FP_CONFIG, &single, sizeof single);
    ask(&q, CL_DEVICE_AVAILABLE, &available, sizeof available);
    ask(&q, CL_DEVICE_COMPILER_AVAILABLE, &compiles, sizeof compiles);
    ask(&q, CL_DEVICE_ENDIAN_LITTLE, &little, sizeof little);
    ask_name(&q, CL_DEVICE_PROFILE, profile, sizeof profile);
    char *extensions = ask_string(&q, CL_DEVICE_EXTENSIONS);
    const bool has_longs = strcmp(profile, "EMBEDDED_PROFILE") != 0 ||
                           (extensions && has_word(extensions, "cles_khr_int64"));
    free(extensions);
    TRY(outcome(&q, error));
    const bool old = strncmp(info->version, "OpenCL 1.0", 10) == 0 ||
                     strncmp(info->version, "OpenCL 1.1", 10) == 0;
    const char *fault = !available                ? "it is not available"
                        : old                     ? "it predates OpenCL 1.2"
                        : !compiles               ? "it has no compiler"
                        : !little                 ? "it is big-endian"
                        : !has_longs              ? "it has no 64-bit integers"
                        : (single & ieee) != ieee ? "it lacks NaN, or rounding to nearest"
                                                  : NULL;
    return fault ? UNSUPPORTED(error, "foldcl cannot run on %s: %s", info->name, fault) : FOLDCL_OK;
}

foldcl_status foldcl_device_describe(cl_device_id device, foldcl_device_info *info,
                                     foldcl_error *error)
{
    if (!device || !info)
        return INVALID(error, "%s is NULL", device ? "info" : "the device");
    fcl_traits traits;
    return fcl_device_query(device, info, &traits, error);
}
