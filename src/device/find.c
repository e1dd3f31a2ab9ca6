/* Lists devices, and chooses one. */
#include "base/os.h"
#include "device/device.h"

#include <stdlib.h>
#include <string.h>

/* From the extension cl_khr_icd. */
#define PLATFORM_NOT_FOUND (-1001)

#define MAX_PLATFORMS 64
#define MAX_DEVICES 256

foldcl_status foldcl_device_list(cl_device_id *devices, size_t capacity, size_t *count,
                                 foldcl_error *error)
{
    if (!count || (capacity && !devices))
        return INVALID(error, "%s is NULL", count ? "devices" : "count");
    *count = 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code == PLATFORM_NOT_FOUND || (code == CL_SUCCESS && platform_count == 0))
        return FAIL(error, FOLDCL_ERROR_NO_DEVICE,
                    "no OpenCL platform is installed: install your GPU's OpenCL driver, or POCL "
                    "to run on the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)");
    TRY(fcl_check_cl(code, "clGetPlatformIDs", error));
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_device_id found[MAX_DEVICES];
        cl_uint found_count = 0;
        /* An empty or broken platform must not hide the others. */
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &found_count))
            continue;
        for (cl_uint d = 0; d < found_count && d < MAX_DEVICES; d++, ++*count)
            if (*count < capacity)
                devices[*count] = found[d];
    }
    if (*count == 0)
        return FAIL(error, FOLDCL_ERROR_NO_DEVICE,
                    "none of the %u OpenCL platforms has a device: install your GPU's OpenCL "
                    "driver, or POCL to run on the CPU (on Debian and Ubuntu: apt install "
                    "pocl-opencl-icd)",
                    platform_count);
    return FOLDCL_OK;
}

/* Whatever the locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && lower(text[i]) == lower(part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

/* Any discrete GPU ranks above one that shares the host's memory, and then the larger is better. */
static int64_t rank_of_gpu(const fcl_traits *traits)
{
    return (traits->shares_host_memory ? 2 : INT64_C(1) << 32) + traits->compute_units;
}

/* How well a device suits a selector; 0 is not at all. */
static int64_t suitability(const foldcl_device_info *info, const fcl_traits *traits,
                           const char *selector)
{
    const int64_t gpu = info->type & CL_DEVICE_TYPE_GPU ? rank_of_gpu(traits) : 0;
    if (!selector)
        return gpu ? gpu : 1;
    if (strlen(selector) == 3 && contains(selector, "gpu"))
        return gpu;
    if (strlen(selector) == 3 && contains(selector, "cpu"))
        return (info->type & CL_DEVICE_TYPE_CPU) != 0;
    if (contains(info->name, selector))
        return 2;
    /* POCL's own short name shows only in its versions. */
    return contains(info->platform, selector) || contains(info->version, selector);
}

foldcl_status foldcl_device_find(const char *selector, cl_device_id *device, foldcl_error *error)
{
    if (!device)
        return INVALID(error, "device is NULL");
    const char *source = selector && *selector ? "" : " (from FOLDCL_DEVICE)";
    selector = *source ? fcl_getenv("FOLDCL_DEVICE") : selector;
    cl_device_id devices[MAX_DEVICES];
    size_t count = 0;
    TRY(foldcl_device_list(devices, MAX_DEVICES, &count, error));
    count = count < MAX_DEVICES ? count : MAX_DEVICES;

    /* Longer numbers are parts of names, such as 4090. */
    if (selector && strlen(selector) <= 2 && !selector[strspn(selector, "0123456789")]) {
        const unsigned long index = strtoul(selector, NULL, 10);
        if (index >= count)
            return FAIL(error, FOLDCL_ERROR_NO_DEVICE, "there is no device %lu%s: the last is %zu",
                        index, source, count - 1);
        *device = devices[index];
        return FOLDCL_OK;
    }
    int64_t best = 0;
    foldcl_status failure = FOLDCL_OK;
    foldcl_error why;
    for (size_t i = 0; i < count; i++) {
        foldcl_device_info info;
        fcl_traits traits;
        const foldcl_status status = fcl_device_query(devices[i], &info, &traits, &why);
        int64_t score = status == FOLDCL_OK ? 2 * suitability(&info, &traits, selector) : 0;
        /* One that cannot be used is chosen last, and then says why. */
        if (score && fcl_check_device(devices[i], &info, &traits, NULL) == FOLDCL_ERROR_UNSUPPORTED)
            score = 1;
        failure = status == FOLDCL_OK ? failure : status;
        if (score > best) {
            best = score;
            *device = devices[i];
        }
    }
    if (best)
        return FOLDCL_OK;
    if (failure != FOLDCL_OK && error)
        *error = why;
    return failure != FOLDCL_OK
               ? failure
               : FAIL(error, FOLDCL_ERROR_NO_DEVICE,
                      "no OpenCL device matches \"%s\"%s; `foldcl devices` lists them",
                      selector ? selector : "", source);
}
