/* What the library makes of devices that are not here. This program has its own OpenCL calls, which
 * answer as each driver does by its source, or by the output of clinfo that its users have posted.
 */
#include "device/device.h"
#include "plan/launch.h"
#include "pure.h"

struct _cl_device_id { /* NOLINT(bugprone-reserved-identifier) */
    const char *platform, *vendor, *name, *version, *extensions;
    cl_uint units;
    size_t group;
    cl_bool unified;
    cl_uint subgroups, wavefront, eus_in_subslice, nvidia;
    size_t widths[3], kernel_multiple, parameters;
};
typedef struct _cl_device_id fake_t;

#define NEO "Intel(R) OpenCL HD Graphics", "Intel(R) Corporation"
#define NEO_EXTENSIONS "cl_intel_subgroups cl_intel_required_subgroup_size"
#define ROCM "AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc."
#define ROCM_EXTENSIONS "cl_khr_subgroups cl_amd_device_attribute_query"

/* clang-format off */
static fake_t
    tiger_lake = {NEO, "Iris Xe", "OpenCL 3.0 NEO", NEO_EXTENSIONS " cl_intel_device_attribute_query",
                  96, 512, true, 64, .eus_in_subslice = 16, .widths = {8, 16, 32}},
    skylake = {NEO, "HD 530", "OpenCL 2.1 NEO", NEO_EXTENSIONS, 24, 256, true, .widths = {8, 16, 32}},
    arc_b580 = {"Intel(R) OpenCL Graphics", "Intel(R) Corporation", "Arc B580", "OpenCL 3.0 NEO",
                NEO_EXTENSIONS " cl_intel_device_attribute_query", 160, 1024, false, 64,
                .eus_in_subslice = 8, .widths = {16, 32}},
    iris_on_mesa = {"rusticl", "Intel", "Mesa Intel(R) Xe", "OpenCL 3.0", "", 6, 1024, true, 64},
    iris_on_a_mac = {"Apple", "Intel Inc.", "Iris Plus 655", "OpenCL 1.2", "", 48, 256, true},
    rx_6800_on_mesa = {"rusticl", "AMD", "RX 6800", "OpenCL 3.0", "", 60, 1024, false, 32},
    rx_6800_on_rocm = {ROCM, "gfx1030", "OpenCL 2.0", ROCM_EXTENSIONS, 30, 256, .wavefront = 32},
    mi210 = {ROCM, "gfx90a", "OpenCL 2.0", ROCM_EXTENSIONS, 104, 256, .wavefront = 64},
    gt_1030 = {"NVIDIA CUDA", "NVIDIA", "GT 1030", "OpenCL 3.0 CUDA", "cl_nv_compiler_options", 3,
               1024, .nvidia = 6},
    mali_g52 = {"ARM Platform", "ARM", "Mali-G52", "OpenCL 2.0", "cl_khr_subgroups", 2, 384, true,
                .kernel_multiple = 8},
    mali_g610 = {"ARM Platform", "ARM", "Mali-G610", "OpenCL 3.0", "", 4, 1024, true, 64},
    adreno = {"QUALCOMM Snapdragon(TM)", "QUALCOMM", "Adreno", "OpenCL 2.0", "cl_khr_subgroups", 2,
              1024, true, .kernel_multiple = 128},
    embedded = {"Embedded", "Embedded", "Tiny", "OpenCL 1.2", "", 200, 256, .parameters = 256};
/* clang-format on */

/* Each is its own platform, context, program and kernel. */
static fake_t *present[2];
static int unreleased;

static cl_int answer(const void *data, size_t bytes, size_t size, void *value, size_t *used)
{
    if (value && size < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, bytes);
    if (used)
        *used = bytes;
    return CL_SUCCESS;
}

/* Starts the definition of a function that takes the place of OpenCL's. */
#define FAKE(type, name, parameters)                                                               \
    type fake_##name parameters __asm__(#name);                                                    \
    type fake_##name parameters

#define ANSWER(type, x) answer(&(type){x}, sizeof(type), size, value, used)
#define TEXT(x) answer(x, strlen(x) + 1, size, value, used)
/* A driver refuses a question from an extension that it lacks. */
#define IF_KNOWN(x) ((x) ? ANSWER(cl_uint, x) : CL_INVALID_VALUE)

FAKE(cl_int, clGetDeviceInfo,
     (cl_device_id d, cl_device_info what, size_t size, void *value, size_t *used))
{
    /* clang-format off */
    switch (what) {
    case CL_DEVICE_PLATFORM: return ANSWER(void *, d);
    case CL_DEVICE_NAME: return TEXT(d->name);
    case CL_DEVICE_VENDOR: return TEXT(d->vendor);
    case CL_DEVICE_VERSION: case CL_DRIVER_VERSION: return TEXT(d->version);
    case CL_DEVICE_EXTENSIONS: return TEXT(d->extensions);
    case CL_DEVICE_PROFILE: return TEXT("FULL_PROFILE");
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_GLOBAL_MEM_SIZE: case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(cl_ulong, 1U << 31);
    case CL_DEVICE_LOCAL_MEM_SIZE: case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ANSWER(cl_ulong, 1U << 15);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(cl_uint, d->units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: case CL_DEVICE_MAX_WORK_ITEM_SIZES: return ANSWER(size_t, d->group);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return ANSWER(size_t, d->parameters ? d->parameters : 1024);
    case CL_DEVICE_SINGLE_FP_CONFIG: return ANSWER(cl_bitfield, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return ANSWER(cl_bool, d->unified);
    case CL_DEVICE_AVAILABLE: case CL_DEVICE_COMPILER_AVAILABLE: case CL_DEVICE_ENDIAN_LITTLE:
        return ANSWER(cl_bool, CL_TRUE);
    case 0x105C: return ANSWER(cl_uint, d->subgroups);
    case 0x4000: return IF_KNOWN(d->nvidia);
    case 0x4043: return IF_KNOWN(d->wavefront);
    case 0x4254: return IF_KNOWN(d->eus_in_subslice);
    case 0x4108: return answer(d->widths, sizeof d->widths, size, value, used);
    default: return CL_INVALID_VALUE;
    }
    /* clang-format on */
}

FAKE(cl_int, clGetPlatformInfo,
     (cl_platform_id platform, cl_platform_info what, size_t size, void *value, size_t *used))
{
    return what == CL_PLATFORM_NAME ? TEXT(((fake_t *)platform)->platform) : CL_INVALID_VALUE;
}

FAKE(cl_int, clGetPlatformIDs, (cl_uint capacity, cl_platform_id *platforms, cl_uint *count))
{
    *count = COUNT_OF(present);
    return answer(present, sizeof present, capacity * sizeof(void *), platforms, NULL);
}

/* Most parameters of these do not matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

FAKE(cl_int, clGetDeviceIDs,
     (cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
      cl_uint *count))
{
    devices[0] = (cl_device_id)platform;
    *count = 1;
    return CL_SUCCESS;
}

static void *made(void *object)
{
    unreleased++;
    return object;
}

FAKE(cl_context, clCreateContext,
     (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
      void (*told)(const char *, const void *, size_t, void *), void *user, cl_int *code))
{
    return made(devices[0]);
}

FAKE(cl_program, clCreateProgramWithSource,
     (cl_context context, cl_uint count, const char **sources, const size_t *sizes, cl_int *code))
{
    return made(context);
}

FAKE(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
      void (*done)(cl_program, void *), void *user))
{
    return devices[0]->kernel_multiple ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

FAKE(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code))
{
    return made(program);
}

FAKE(cl_int, clGetKernelWorkGroupInfo,
     (cl_kernel kernel, cl_device_id d, cl_kernel_work_group_info what, size_t size, void *value,
      size_t *used))
{
    assert_int_equal(what, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    return ANSWER(size_t, d->kernel_multiple);
}

#define RELEASE(name, type)                                                                        \
    FAKE(cl_int, name, (type object))                                                              \
    {                                                                                              \
        return --unreleased < 0 ? CL_INVALID_VALUE : CL_SUCCESS;                                   \
    }
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseContext, cl_context)

static fcl_traits traits_of(fake_t *device)
{
    foldcl_device_info info;
    fcl_traits traits;
    foldcl_error error;
    expect_ok(fcl_device_query(device, &info, &traits, &error), &error);
    assert_int_equal(info.compute_units, device->units);
    assert_int_equal(info.subgroup_width, traits.subgroup_width);
    assert_int_equal(unreleased, 0);
    return traits;
}

static void compute_units_and_widths_mean_the_same_on_every_driver(void **state)
{
    fake_t without_compiler = mali_g52;
    without_compiler.kernel_multiple = 0;
    const struct {
        fake_t *device;
        int units, width;
    } cases[] = {
        {&tiger_lake, 6, 16},       {&skylake, 3, 16},       {&arc_b580, 20, 16},
        {&iris_on_mesa, 6, 16},     {&iris_on_a_mac, 6, 32}, {&rx_6800_on_mesa, 60, 32},
        {&rx_6800_on_rocm, 60, 32}, {&mi210, 104, 64},       {&gt_1030, 3, 32},
        {&mali_g52, 2, 8},          {&mali_g610, 4, 16},     {&adreno, 2, 128},
        {&without_compiler, 2, 32},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fcl_traits traits = traits_of(cases[i].device);
        if (traits.compute_units != cases[i].units || traits.subgroup_width != cases[i].width)
            fail_msg("%s has %d compute units, and subgroups of %d", cases[i].device->name,
                     traits.compute_units, traits.subgroup_width);
    }
}

static void the_largest_discrete_gpu_that_can_be_used_is_chosen(void **state)
{
    fake_t *const winner_and_loser[][2] = {
        {&rx_6800_on_mesa, &tiger_lake}, {&gt_1030, &tiger_lake}, {&rx_6800_on_rocm, &arc_b580},
        {&tiger_lake, &skylake},         {&mali_g52, &embedded},
    };
    unsetenv("FOLDCL_DEVICE");
    for (size_t i = 0; i < 2 * COUNT_OF(winner_and_loser); i++) {
        present[i % 2] = winner_and_loser[i / 2][0];
        present[1 - i % 2] = winner_and_loser[i / 2][1];
        cl_device_id by_default = NULL, gpu = NULL;
        assert_int_equal(foldcl_device_find(NULL, &by_default, NULL), FOLDCL_OK);
        assert_int_equal(foldcl_device_find("gpu", &gpu, NULL), FOLDCL_OK);
        assert_string_equal(by_default->name, winner_and_loser[i / 2][0]->name);
        assert_ptr_equal(gpu, by_default);
    }
}

/* At 10 GB/s, each takes a sixth of a second. */
static void a_small_gpu_gets_short_enqueues(void **state)
{
    const fcl_traits traits = traits_of(&tiger_lake);
    const trial_t trial = matrix(FOLDCL_F32, 3 << 19, 4096, ALONG_ROWS);
    const fcl_launch *launch = &planned(trial, &traits, NULL)->schedule.launches[0];
    assert_int_equal(launch->splits, 1);
    assert_int_equal(ceil_div(launch->batches, launch->most_batches), 16);
}

static void too_few_bytes_of_parameters_are_named_as_the_cause(void **state)
{
    foldcl_context *context = NULL;
    foldcl_error error;
    expect_refusal(
        foldcl_context_create(&(foldcl_context_params){.device = &embedded}, &context, &error),
        &error, FOLDCL_ERROR_UNSUPPORTED, "at most 256 bytes of parameters");
    assert_int_equal(fcl_parameter_bytes(&normalised(matrix(FOLDCL_F32, 2, 2, 0))->request),
                     LEAST_PARAMETER_BYTES);
}

static void every_reserved_byte_of_a_contexts_parameters_must_be_zero(void **state)
{
    for (size_t i = 0; i < sizeof(((foldcl_context_params *)NULL)->reserved_bytes); i++) {
        foldcl_context_params params = {.device = &embedded};
        params.reserved_bytes[i] = 1;
        foldcl_context *context = NULL;
        foldcl_error error;
        expect_refusal(foldcl_context_create(&params, &context, &error), &error,
                       FOLDCL_ERROR_INVALID, "reserved");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compute_units_and_widths_mean_the_same_on_every_driver),
        cmocka_unit_test(the_largest_discrete_gpu_that_can_be_used_is_chosen),
        cmocka_unit_test(a_small_gpu_gets_short_enqueues),
        cmocka_unit_test(too_few_bytes_of_parameters_are_named_as_the_cause),
        cmocka_unit_test(every_reserved_byte_of_a_contexts_parameters_must_be_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
