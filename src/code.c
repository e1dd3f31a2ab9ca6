#include "code.h"

#include "programs.h"
#include "specialise.h"
#include "symbols.h"
#include "validate.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_STATE 1024

/* A text, or a question with its answer. */
typedef struct fcl_known {
    struct fcl_known *next;
    uint64_t hash;
    size_t size;
    atomic_int answer; /* 0 until it is known */
    char bytes[];
} fcl_known;

/* NULL if memory ran out. */
static fcl_known *find_or_add(foldcl_context *context, const void *bytes, size_t size)
{
    const uint64_t hash = fcl_hash(bytes, size, 0);
    fcl_lock(context->mutex);
    fcl_known *known = context->known;
    while (known &&
           (known->hash != hash || known->size != size || memcmp(known->bytes, bytes, size) != 0))
        known = known->next;
    if (!known && (known = malloc(sizeof *known + size))) {
        known->next = context->known;
        known->hash = hash;
        known->size = size;
        atomic_init(&known->answer, 0);
        memcpy(known->bytes, bytes, size);
        context->known = known;
    }
    fcl_unlock(context->mutex);
    return known;
}

void fcl_forget_code(foldcl_context *context)
{
    while (context->known) {
        fcl_known *known = context->known;
        context->known = known->next;
        free(known);
    }
}

static bool keep(foldcl_context *context, const char **text)
{
    if (!*text)
        return true;
    const fcl_known *known = find_or_add(context, *text, strlen(*text) + 1);
    *text = known ? known->bytes : NULL;
    return known != NULL;
}

foldcl_status fcl_keep_texts(foldcl_context *context, fcl_request *request, foldcl_error *error)
{
    bool kept = keep(context, &request->map) && keep(context, &request->helpers);
    for (int i = 0; i < request->parameter_count; i++)
        kept = kept && keep(context, &request->parameter_names[i]);
    for (int s = 0; s < request->slot_count; s++)
        kept =
            kept && keep(context, &request->slots[s].own) && keep(context, &request->slots[s].map);
    return kept ? FOLDCL_OK : NO_MEMORY(error);
}

/* See cl/probe.cl. */
static foldcl_status read_answer(const foldcl_context *context, cl_program program, int *answer,
                                 foldcl_error *error)
{
    *answer = 0;
    for (char name[] = "digit4"; name[5] >= '0'; name[5]--) {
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
    foldcl_dtype inputs[FOLDCL_MAX_INPUTS], parameters[FOLDCL_MAX_PARAMETERS], element;
    bool narrow_literals, gives_values, gives_indices, packed;
} question_t;

static foldcl_status probe(foldcl_context *context, const fcl_request *request, int slot,
                           bool packed, int *answer, foldcl_error *error)
{
    question_t q;
    memset(&q, 0, sizeof q);
    q.helpers = request->helpers;
    q.text = slot < 0 ? request->map : request->slots[slot].own;
    memcpy(q.names, request->parameter_names, sizeof q.names);
    memcpy(q.parameters, request->parameter_dtypes, sizeof q.parameters);
    for (int i = 0; i < request->input_count; i++)
        q.inputs[i] = request->views[i].dtype;
    q.packed = packed;
    q.element = request->element;
    q.narrow_literals = request->narrow_literals;
    q.gives_values = slot >= 0 && request->slots[slot].values >= 0;
    q.gives_indices = slot >= 0 && request->slots[slot].indexed;
    fcl_known *known = find_or_add(context, &q, sizeof q);
    if (!known)
        return NO_MEMORY(error);
    if ((*answer = atomic_load(&known->answer)))
        return FOLDCL_OK;

    const fcl_traits traits = fcl_context_traits(context);
    fcl_text source = {0};
    cl_program program = NULL;
    fcl_text_add(&source, packed ? "#pragma pack(1)\n" : "");
    fcl_specialise_probe(request, slot, &traits, &source);
    foldcl_status status =
        source.data ? fcl_build(context, source.data,
                                fcl_build_options(request, NULL, &traits).text, &program, error)
                    : NO_MEMORY(error);
    if (status == FOLDCL_OK) {
        status = read_answer(context, program, answer, error);
        clReleaseProgram(program);
    }
    if (status == FOLDCL_OK)
        atomic_store(&known->answer, *answer);
    free(source.data);
    return status;
}

static foldcl_dtype answered_dtype(int answer)
{
    static const foldcl_dtype dtypes[8] = {FOLDCL_DTYPE_NONE, FOLDCL_I32, FOLDCL_U32, FOLDCL_I64,
                                           FOLDCL_U64,        FOLDCL_F32, FOLDCL_F64};
    return dtypes[answer % 8];
}

static int answered_bytes(int answer)
{
    return answer >> 3 & 2047;
}

static foldcl_status find_element(foldcl_context *context, fcl_request *request,
                                  foldcl_error *error)
{
    const fcl_traits traits = fcl_context_traits(context);
    TRY(fcl_check_types(request, &traits, error));
    TRY(fcl_keep_texts(context, request, error));
    if (request->element)
        return FOLDCL_OK;
    int answer = 0;
    TRY(probe(context, request, -1, false, &answer, error));
    request->element = answered_dtype(answer);
    return request->element ? FOLDCL_OK : INVALID(error, "the map's value is not one number");
}

typedef struct {
    const char *name;
    bool found;
} search_t;

static void match_symbol(void *user, const char *name, int length, bool is_macro)
{
    (void)is_macro;
    search_t *search = user;
    search->found |=
        strlen(search->name) == (size_t)length && strncmp(search->name, name, (size_t)length) == 0;
}

/* The compiler would speak of a missing name as it has been renamed, and far from the caller's
 * text. */
static void name_what_is_missing(const fcl_slot *slot, int number, foldcl_error *error)
{
    const char *const needed[] = {"state_t",
                                  "identity",
                                  "take",
                                  "merge",
                                  slot->values >= 0 ? "finish" : "take",
                                  slot->indexed ? "locate" : "take"};
    for (size_t i = 0; error && i < COUNT_OF(needed); i++) {
        search_t search = {needed[i], false};
        fcl_each_symbol(slot->own, match_symbol, &search);
        if (search.found)
            continue;
        const foldcl_error built = *error;
        fcl_report(error, built.status, "outputs[%d].own does not define %s, so %.600s", number,
                   needed[i], built.message);
        error->cl_status = built.cl_status;
        return;
    }
}

static foldcl_status find_state(foldcl_context *context, fcl_request *request, int number,
                                foldcl_error *error)
{
    fcl_slot *slot = &request->slots[number];
    int answer = 0;
    const foldcl_status status = probe(context, request, number, false, &answer, error);
    if (status == FOLDCL_ERROR_BUILD)
        name_what_is_missing(slot, number, error);
    TRY(status);
    slot->own_result = answered_dtype(answer);
    slot->own_bytes = (int16_t)(4 * max64(ceil_div(answered_bytes(answer), 4), 1));
    slot->own_alignment = (int16_t)(4 * (answer >> 14));
    if (!slot->own_result)
        return INVALID(error, "finish in outputs[%d].own does not return one number", number);
    if (slot->own_bytes > LARGEST_STATE)
        return INVALID(error, "state_t in outputs[%d].own has over %d bytes", number,
                       LARGEST_STATE);
    int packed = answer;
    if (context->traits.fears_padding)
        TRY(probe(context, request, number, true, &packed, error));
    if (answered_bytes(packed) != answered_bytes(answer))
        return UNSUPPORTED(error,
                           "state_t in outputs[%d].own has %d bytes of padding, which this driver "
                           "miscompiles: fill them with fields",
                           number, answered_bytes(answer) - answered_bytes(packed));
    return FOLDCL_OK;
}

foldcl_status fcl_accept(foldcl_context *context, const foldcl_reduction *reduction, bool chunk,
                         fcl_request *request, foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    TRY(fcl_validate(reduction, chunk, request, error));
    if (!request->has_code)
        return FOLDCL_OK;
    TRY(find_element(context, request, error));
    TRY(fcl_validate_element(request, error));
    for (int s = 0; s < request->slot_count; s++)
        if (request->slots[s].own)
            TRY(find_state(context, request, s, error));
    return FOLDCL_OK;
}

foldcl_status fcl_check_alike(foldcl_context *own, foldcl_context *other,
                              const fcl_request *request, foldcl_error *error)
{
    const fcl_traits first = fcl_context_traits(own), second = fcl_context_traits(other);
    fcl_request there;
    memcpy(&there, request, fcl_request_size(request));
    TRY(find_element(other, &there, error));
    for (int s = 0; s < request->slot_count && !request->k; s++) {
        const fcl_slot *slot = &request->slots[s];
        if (slot->own)
            TRY(find_state(other, &there, s, error));
        if (there.slots[s].own_bytes != slot->own_bytes ||
            (fcl_slot_body(request, slot, 64).reals &&
             fcl_real_bits(request, slot, &first) != fcl_real_bits(request, slot, &second)))
            return UNSUPPORTED(
                error, "%s and %s cannot share outputs[%d], whose state differs between them",
                own->info.name, other->info.name, s);
    }
    return FOLDCL_OK;
}

foldcl_status foldcl_output_dtype(foldcl_context *context, const foldcl_reduction *reduction,
                                  int output, foldcl_dtype *dtype, foldcl_error *error)
{
    if (!context || !dtype)
        return INVALID(error, "%s is NULL", context ? "dtype" : "the context");
    fcl_request request;
    TRY(fcl_validate_options(reduction, &request, error));
    if (output < 0 || output >= request.slot_count)
        return INVALID(error, "there is no outputs[%d]", output);
    TRY(find_element(context, &request, error));
    const fcl_slot *slot = &request.slots[output];
    if (slot->own)
        TRY(find_state(context, &request, output, error));
    *dtype = slot->own ? slot->own_result : foldcl_op_default_dtype(slot->op, request.element);
    if (!slot->map || fcl_is_real(*dtype))
        return FOLDCL_OK;

    /* A map makes an integer real if its value is, or if it builds only for a real, as sqrt(x)
     * does. */
    request.map = slot->map;
    request.input_count = 1;
    request.views[0].dtype = FOLDCL_I64;
    request.element = FOLDCL_DTYPE_NONE;
    int answer = 0;
    foldcl_error why;
    const foldcl_status status = probe(context, &request, -1, false, &answer, &why);
    if (status == FOLDCL_ERROR_BUILD ||
        (status == FOLDCL_OK && fcl_is_real(answered_dtype(answer))))
        *dtype = FOLDCL_F64;
    else if (status != FOLDCL_OK && error)
        *error = why;
    return status == FOLDCL_ERROR_BUILD ? FOLDCL_OK : status;
}
