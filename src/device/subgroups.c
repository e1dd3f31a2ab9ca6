#include "device/subgroups.h"

#include <stdlib.h>
#include <string.h>

/* From extensions and later versions than the 1.2 that this is compiled for. */
#define DEVICE_MAX_NUM_SUB_GROUPS 0x105C
#define DEVICE_COMPUTE_CAPABILITY_MAJOR_NV 0x4000
#define DEVICE_WAVEFRONT_WIDTH_AMD 0x4043
#define DEVICE_SUB_GROUP_SIZES_INTEL 0x4108

/* A CPU's plans have no teams unless they are forced. */
#define CPU_WIDTH 16
/* A warp. It also serves for subgroups that are emulated, which may have any width. */
#define USUAL_WIDTH 32
/* No GPU has narrower subgroups. A driver that says so has given only a bound. */
#define LEAST_WIDTH 4

int fcl_amd_wavefront(fcl_query *q, const char *extensions)
{
    cl_device_type type = 0;
    cl_uint width = 0;
    if (fcl_has_word(extensions, "cl_amd_device_attribute_query"))
        fcl_ask(q, CL_DEVICE_TYPE, &type, sizeof type);
    if (type & CL_DEVICE_TYPE_GPU)
        fcl_ask(q, DEVICE_WAVEFRONT_WIDTH_AMD, &width, sizeof width);
    return (int)width;
}

/* Intel's compiler picks one of the listed widths for each kernel, and most get the middle one. */
static int64_t listed_width(fcl_query *q, const char *extensions)
{
    size_t widths[16] = {0}, count = 0;
    if (fcl_has_word(extensions, "cl_intel_required_subgroup_size"))
        fcl_ask(q, DEVICE_SUB_GROUP_SIZES_INTEL, widths, sizeof widths);
    while (count < COUNT_OF(widths) && widths[count])
        count++;
    return count ? (int64_t)widths[(count - 1) / 2] : 0;
}

/* The multiple that a kernel's groups should be of is the width that it was compiled for. Gives 0
 * if none can be built, since a device is described all the same. */
static int64_t width_of_a_kernel(const fcl_query *q)
{
    const char *source = "__kernel void width(__global uint *x) { x[get_global_id(0)]++; }";
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)q->platform, 0};
    cl_context cl = clCreateContext(properties, 1, &q->device, NULL, NULL, NULL);
    cl_program program = cl ? clCreateProgramWithSource(cl, 1, &source, NULL, NULL) : NULL;
    const bool built = program && !clBuildProgram(program, 1, &q->device, "", NULL, NULL);
    cl_kernel kernel = built ? clCreateKernel(program, "width", NULL) : NULL;
    size_t width = 0;
    if (kernel) {
        clGetKernelWorkGroupInfo(kernel, q->device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                 sizeof width, &width, NULL);
        clReleaseKernel(kernel);
    }
    if (program)
        clReleaseProgram(program);
    if (cl)
        clReleaseContext(cl);
    return (int64_t)width;
}

/* `subgroups` is the most in a work-group, or 0 if the device does not say. Only speed depends on
 * the answer, since kernels ask for their own width. */
static int64_t native_width(fcl_query *q, const char *extensions, cl_uint subgroups)
{
    size_t group = 0;
    fcl_ask(q, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group);
    int64_t width = listed_width(q, extensions);
    if (width < LEAST_WIDTH && subgroups)
        width = (int64_t)(group / subgroups);
    if (width < LEAST_WIDTH && q->code == CL_SUCCESS)
        width = width_of_a_kernel(q);
    return width < LEAST_WIDTH ? USUAL_WIDTH : width;
}

static int64_t find_width(fcl_query *q, const char *extensions, cl_uint subgroups,
                          const fcl_traits *traits)
{
    if (traits->cpu)
        return CPU_WIDTH;
    const int wavefront = fcl_amd_wavefront(q, extensions);
    if (wavefront)
        return wavefront;
    return traits->exchange == FOLDCL_EXCHANGE_SUBGROUPS ? native_width(q, extensions, subgroups)
                                                         : USUAL_WIDTH;
}

void fcl_find_subgroups(fcl_query *q, const char *extensions, const char *version,
                        fcl_traits *traits)
{
    const long major = strlen(version) > 7 ? strtol(version + 7, NULL, 10) : 1;
    cl_uint subgroups = 0, nvidia_major = 0;
    if (major >= 3)
        fcl_ask(q, DEVICE_MAX_NUM_SUB_GROUPS, &subgroups, sizeof subgroups);
    if (fcl_has_word(extensions, "cl_nv_compiler_options"))
        fcl_ask(q, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &nvidia_major, sizeof nvidia_major);

    const bool intel = fcl_has_word(extensions, "cl_intel_subgroups");
    const bool khr = major >= 2 && (subgroups > 0 || fcl_has_word(extensions, "cl_khr_subgroups"));
    /* Drivers for older cards than Maxwell may predate shfl.sync. */
    traits->nvidia = nvidia_major >= 5 ? (int)nvidia_major : 0;
    traits->exchange = traits->nvidia ? FOLDCL_EXCHANGE_PTX
                       : khr || intel ? FOLDCL_EXCHANGE_SUBGROUPS
                                      : FOLDCL_EXCHANGE_LOCAL;
    traits->shuffle = khr && fcl_has_word(extensions, "cl_khr_subgroup_shuffle") ? SHUFFLE_KHR
                      : intel                                                    ? SHUFFLE_INTEL
                                                                                 : SHUFFLE_NONE;
    traits->c_version = !khr ? 120 : major >= 3 ? 300 : 200;
    const int64_t width = find_width(q, extensions, subgroups, traits);
    traits->subgroup_width = (int)floor_pow2(min64(width, traits->max_group));
}
