/* Joins an existing OpenCL pipeline. The program owns the context, the queue and
 * the buffers. Its own kernel makes each frame, and foldcl finds the brightest
 * pixel of every row, ordered by events alone. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, COLUMNS = 1000, FRAMES = 3 };

static const char *source =
    "kernel void draw(global float *image, int frame) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    image[y * get_global_size(0) + x] = -(float)abs(x - 7 * y - frame);\n"
    "}\n";

static foldcl_error error;

static void check(foldcl_status status)
{
    if (status != FOLDCL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void check_cl(cl_int code)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(1);
    }
}

int main(void)
{
    /* What the program had before it used foldcl. */
    cl_int code;
    cl_device_id device;
    check(foldcl_device_find(NULL, &device, &error));
    cl_context cl = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check_cl(code);
    cl_command_queue queue =
        clCreateCommandQueue(cl, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        queue = clCreateCommandQueue(cl, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(cl, 1, &source, NULL, NULL);
    check_cl(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel draw = clCreateKernel(program, "draw", NULL);
    cl_mem image =
        clCreateBuffer(cl, CL_MEM_READ_WRITE, sizeof(float) * ROWS * COLUMNS, NULL, NULL);
    cl_mem peaks = clCreateBuffer(cl, CL_MEM_READ_WRITE, sizeof(int32_t) * ROWS, NULL, NULL);
    check_cl(clSetKernelArg(draw, 0, sizeof(cl_mem), &image));

    /* Making the plan builds its kernel, so no frame has to. */
    foldcl_context *context;
    foldcl_plan *plan;
    const int64_t shape[] = {ROWS, COLUMNS};
    const foldcl_output argmax = {.op = FOLDCL_ARGMAX,
                                  .indices = {.dtype = FOLDCL_I32, .rank = 1, .shape = shape}};
    const foldcl_reduction reduction = {.input = {.dtype = FOLDCL_F32, .rank = 2, .shape = shape},
                                        .axes = (int[]){1},
                                        .axis_count = 1,
                                        .outputs = &argmax,
                                        .output_count = 1};
    check(foldcl_context_create(&(foldcl_context_params){.context = cl, .device = device}, &context,
                                &error));
    check(foldcl_plan_create(context, &reduction, &plan, &error));

    int wrong = 0;
    for (cl_int frame = 0; frame < FRAMES; frame++) {
        cl_event drawn, reduced;
        check_cl(clSetKernelArg(draw, 1, sizeof frame, &frame));
        check_cl(clEnqueueNDRangeKernel(queue, draw, 2, NULL, (size_t[]){COLUMNS, ROWS}, NULL, 0,
                                        NULL, &drawn));

        const foldcl_output_binding output = {.indices = {.buffer = peaks}};
        const foldcl_bindings bindings = {.input = {.buffer = image}, .outputs = &output};
        const foldcl_submit submit = {
            .queue = queue, .wait_list = &drawn, .wait_count = 1, .event = &reduced};
        check(foldcl_plan_enqueue(plan, &bindings, &submit, &error));

        int32_t found[ROWS];
        check_cl(
            clEnqueueReadBuffer(queue, peaks, CL_TRUE, 0, sizeof found, found, 1, &reduced, NULL));
        printf("frame %d: the last row peaks at column %d\n", frame, found[ROWS - 1]);
        for (int y = 0; y < ROWS; y++)
            wrong += found[y] != 7 * y + frame;
        clReleaseEvent(drawn);
        clReleaseEvent(reduced);
    }

    foldcl_plan_destroy(plan);
    foldcl_context_destroy(context);
    clReleaseMemObject(peaks);
    clReleaseMemObject(image);
    clReleaseKernel(draw);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(cl);
    return wrong != 0;
}
