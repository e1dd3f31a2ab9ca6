#include "runtime/probe.h"

#include "codegen/specialise.h"
#include "plan/slots.h"

#include <stdlib.h>
#include <string.h>

static foldcl_status read_answer(const foldcl_context *context, cl_program program, int *answer,
                                 foldcl_error *error)
{
    *answer = 0;
    char name[] = "foldcl_digit5";
    for (char *digit = strchr(name, '5'); *digit >= '0'; --*digit) {
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = clCreateKernel(program, name, &code);
        TRY(fcl_check_cl(code, "clCreateKernel", error));
        size_t size[3] = {0};
        code = clGetKernelWorkGroupInfo(kernel, context->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                        sizeof size, size, NULL);
        clReleaseKernel(kernel);
        TRY(fcl_check_cl(code, "clGetKernelWorkGroupInfo", error));
        if (size[0] < 1 || size[0] > 16)
            return UNSUPPORTED(error, "the driver does not report a kernel's required group size");
        *answer = *answer << 4 | (int)(size[0] - 1);
    }
    return FOLDCL_OK;
}

/* All that a probe's text is made from. */
typedef struct {
    const char *helpers, *text, *names[FOLDCL_MAX_PARAMETERS];
    foldcl_dtype inputs[FOLDCL_INPUT_LIMIT], parameters[FOLDCL_MAX_PARAMETERS], element;
    foldcl_dtype fed[FOLDCL_MAX_RESULTS];
    uint32_t positions;
    fcl_topic topic;
    bool narrow_literals, gives_values, gives_indices;
} question_t;

static foldcl_status ask(foldcl_context *context, const fcl_request *request, int slot,
                         fcl_topic topic, int *answer, foldcl_error *error)
{
    const bool of_own = topic >= ABOUT_OWN;
    const fcl_traits traits = fcl_context_traits(context);
    question_t q;
    memset(&q, 0, sizeof q);
    q.helpers = request->helpers;
    q.text = of_own               ? request->slots[slot].own
             : topic == ABOUT_MAP ? request->slots[slot].of
                                  : request->then;
    for (int s = 0; topic == ABOUT_THEN && s < request->slot_count; s++)
        q.fed[s] = fcl_fed_type(request, s, &traits);
    memcpy(q.names, request->parameter_names, sizeof q.names);
    memcpy(q.parameters, request->parameter_dtypes, sizeof q.parameters);
    for (int i = 0; i < request->named_count; i++)
        q.inputs[i] = request->views[i].dtype;
    q.topic = topic;
    q.positions = request->positions;
    q.element = request->slots[slot].element;
    q.narrow_literals = request->narrow_literals;
    q.gives_values = of_own && fcl_gives_values(&request->slots[slot]);
    q.gives_indices = of_own && request->slots[slot].indexed;
    atomic_int *known = fcl_answer_to(context->memo, &q, sizeof q);
    if (!known)
        return NO_MEMORY(error);
    if ((*answer = atomic_load(known)))
        return FOLDCL_OK;

    fcl_text source = {0};
    cl_program program = NULL;
    fcl_text_add(&source, topic == ABOUT_PACKED_OWN ? "#pragma pack(1)\n" : "");
    fcl_specialise_probe(request, slot, topic, &traits, &source);
    foldcl_status status =
        source.data ? fcl_build(context->programs, source.data,
                                fcl_build_options(request, NULL, &traits).text, &program, error)
                    : NO_MEMORY(error);
    if (status == FOLDCL_OK) {
        status = read_answer(context, program, answer, error);
        clReleaseProgram(program);
    }
    if (status == FOLDCL_OK)
        atomic_store(known, *answer);
    free(source.data);
    return status;
}

foldcl_status fcl_probe(foldcl_context *context, const fcl_request *request, int slot,
                        fcl_topic topic, fcl_answer *answer, foldcl_error *error)
{
    static const foldcl_dtype dtypes[16] = {FOLDCL_DTYPE_NONE, FOLDCL_I32, FOLDCL_U32,
                                            FOLDCL_I64,        FOLDCL_U64, FOLDCL_F32,
                                            FOLDCL_F64,        FOLDCL_C64, FOLDCL_C128};
    int bits = 0;
    TRY(ask(context, request, slot, topic, &bits, error));
    *answer = (fcl_answer){dtypes[bits % 16], bits >> 4 & 2047, 4 * (bits >> 15)};
    return FOLDCL_OK;
}
