#include "shim.h"

#include <foldcl/foldcl.h>

#include <errno.h>
#include <malloc.h>

shim_t shim;

static bool fails(const char *name)
{
    if (shim.countdown <= 0 || --shim.countdown > 0)
        return false;
    shim.failed = name;
    errno = ENOMEM;
    return true;
}

/* Starts the definition of a wrapper, which calls real_NAME. meson.build lists the names. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters

static void *counted(void *memory)
{
    shim.host_bytes += (long)malloc_usable_size(memory);
    return memory;
}

WRAP(void *, malloc, (size_t size))
{
    return fails("malloc") ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails("calloc") ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, realloc, (void *memory, size_t size))
{
    if (fails("realloc"))
        return NULL;
    shim.host_bytes -= (long)malloc_usable_size(memory);
    return counted(real_realloc(memory, size));
}

WRAP(void, free, (void *memory))
{
    shim.host_bytes -= (long)malloc_usable_size(memory);
    real_free(memory);
}

#define CALL(name, parameters, arguments)                                                          \
    WRAP(cl_int, name, parameters)                                                                 \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : real_##name arguments;                         \
    }

#define QUERY(name, object, what)                                                                  \
    CALL(name, (object o, what w, size_t size, void *value, size_t *used),                         \
         (o, w, size, value, used))

static void *refuse(cl_int *code, cl_int cause)
{
    if (code)
        *code = cause;
    return NULL;
}

static void *made(void *object)
{
    shim.objects += object != NULL;
    return object;
}

#define CREATE(type, name, parameters, arguments)                                                  \
    WRAP(type, name, parameters)                                                                   \
    {                                                                                              \
        return fails(#name) ? refuse(code, CL_OUT_OF_HOST_MEMORY) : made(real_##name arguments);   \
    }

#define RETAIN(name, type)                                                                         \
    WRAP(cl_int, name, (type object))                                                              \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : real_##name(made(object));                     \
    }

/* A release has nobody to tell of a failure. */
#define RELEASE(name, type)                                                                        \
    WRAP(cl_int, name, (type object))                                                              \
    {                                                                                              \
        shim.objects--;                                                                            \
        return real_##name(object);                                                                \
    }

static cl_int enqueued(cl_int code, const cl_event *event)
{
    shim.objects += code == CL_SUCCESS && event;
    return code;
}

#define WAITS cl_uint count, const cl_event *list, cl_event *event
#define ENQUEUE(name, parameters, arguments)                                                       \
    WRAP(cl_int, name, parameters)                                                                 \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : enqueued(real_##name arguments, event);        \
    }

/* clang-format off */
QUERY(clGetPlatformInfo, cl_platform_id, cl_platform_info)
QUERY(clGetDeviceInfo, cl_device_id, cl_device_info)
QUERY(clGetContextInfo, cl_context, cl_context_info)
QUERY(clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info)
QUERY(clGetMemObjectInfo, cl_mem, cl_mem_info)
QUERY(clGetProgramInfo, cl_program, cl_program_info)
QUERY(clGetEventInfo, cl_event, cl_event_info)
CALL(clGetPlatformIDs, (cl_uint n, cl_platform_id *p, cl_uint *found), (n, p, found))
CALL(clGetDeviceIDs, (cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *d, cl_uint *found),
     (p, t, n, d, found))
CALL(clGetProgramBuildInfo,
     (cl_program p, cl_device_id d, cl_program_build_info w, size_t size, void *value, size_t *used),
     (p, d, w, size, value, used))
CALL(clBuildProgram,
     (cl_program p, cl_uint n, const cl_device_id *d, const char *options,
      void (*done)(cl_program, void *), void *user),
     (p, n, d, options, done, user))
CALL(clWaitForEvents, (cl_uint n, const cl_event *e), (n, e))
CALL(clFlush, (cl_command_queue q), (q))
CALL(clFinish, (cl_command_queue q), (q))
CREATE(cl_context, clCreateContext,
       (const cl_context_properties *p, cl_uint n, const cl_device_id *d,
        void (*told)(const char *, const void *, size_t, void *), void *user, cl_int *code),
       (p, n, d, told, user, code))
CREATE(cl_command_queue, clCreateCommandQueue,
       (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *code), (c, d, p, code))
CREATE(cl_program, clCreateProgramWithBinary,
       (cl_context c, cl_uint n, const cl_device_id *d, const size_t *sizes,
        const unsigned char **binaries, cl_int *each, cl_int *code),
       (c, n, d, sizes, binaries, each, code))
CREATE(cl_kernel, clCreateKernel, (cl_program p, const char *name, cl_int *code), (p, name, code))
CREATE(cl_event, clCreateUserEvent, (cl_context c, cl_int *code), (c, code))
RETAIN(clRetainDevice, cl_device_id)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainCommandQueue, cl_command_queue)
RETAIN(clRetainEvent, cl_event)
RELEASE(clReleaseDevice, cl_device_id)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)
ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue q, WAITS), (q, count, list, event))
ENQUEUE(clEnqueueReadBuffer,
        (cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t size, void *to, WAITS),
        (q, m, blocks, at, size, to, count, list, event))
ENQUEUE(clEnqueueWriteBuffer,
        (cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t size, const void *from, WAITS),
        (q, m, blocks, at, size, from, count, list, event))
/* clang-format on */

WRAP(cl_program, clCreateProgramWithSource,
     (cl_context c, cl_uint n, const char **sources, const size_t *sizes, cl_int *code))
{
    if (shim.on_source)
        shim.on_source(sources[0]);
    return fails("clCreateProgramWithSource")
               ? refuse(code, CL_OUT_OF_HOST_MEMORY)
               : made(real_clCreateProgramWithSource(c, n, sources, sizes, code));
}

WRAP(cl_mem, clCreateBuffer,
     (cl_context c, cl_mem_flags flags, size_t size, void *host, cl_int *code))
{
    if (fails("clCreateBuffer"))
        return refuse(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (shim.buffer_bytes && size > shim.buffer_bytes)
        return refuse(code, CL_INVALID_BUFFER_SIZE);
    cl_mem buffer = made(real_clCreateBuffer(c, flags, size, host, code));
    shim.device_bytes += buffer ? (long)size : 0;
    shim.peak_device_bytes =
        shim.device_bytes > shim.peak_device_bytes ? shim.device_bytes : shim.peak_device_bytes;
    return buffer;
}

WRAP(cl_int, clReleaseMemObject, (cl_mem buffer))
{
    size_t size = 0;
    real_clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    shim.device_bytes -= (long)size;
    shim.objects--;
    return real_clReleaseMemObject(buffer);
}

WRAP(cl_int, clGetKernelWorkGroupInfo,
     (cl_kernel k, cl_device_id d, cl_kernel_work_group_info what, size_t size, void *value,
      size_t *used))
{
    if (fails("clGetKernelWorkGroupInfo"))
        return CL_OUT_OF_RESOURCES;
    const cl_int code = real_clGetKernelWorkGroupInfo(k, d, what, size, value, used);
    if (what == CL_KERNEL_WORK_GROUP_SIZE && shim.kernel_group)
        *(size_t *)value = shim.kernel_group;
    return code;
}

WRAP(cl_int, clSetKernelArg, (cl_kernel k, cl_uint number, size_t size, const void *value))
{
    if (fails("clSetKernelArg") || (!value && shim.local_bytes && size > shim.local_bytes))
        return CL_OUT_OF_RESOURCES;
    return real_clSetKernelArg(k, number, size, value);
}

WRAP(cl_int, clEnqueueNDRangeKernel,
     (cl_command_queue q, cl_kernel k, cl_uint rank, const size_t *offset, const size_t *grid,
      const size_t *group, WAITS))
{
    if (fails("clEnqueueNDRangeKernel"))
        return CL_OUT_OF_RESOURCES;
    if (shim.kernel_group && group[0] > shim.kernel_group)
        return CL_INVALID_WORK_GROUP_SIZE;
    shim.launches++;
    return enqueued(
        real_clEnqueueNDRangeKernel(q, k, rank, offset, grid, group, count, list, event), event);
}

/* The event is set even when the call is to fail: NVIDIA's driver would wait for it for ever. */
WRAP(cl_int, clSetUserEventStatus, (cl_event e, cl_int status))
{
    const cl_int code = real_clSetUserEventStatus(e, status);
    return fails("clSetUserEventStatus") ? CL_OUT_OF_RESOURCES : code;
}
