#include "runtime/accept.h"

#include "family/families.h"
#include "plan/launch.h"
#include "plan/plan.h"
#include "plan/states.h"
#include "request/forms.h"
#include "request/options.h"
#include "request/symbols.h"
#include "request/validate.h"
#include "runtime/probe.h"

#include <string.h>

#define LARGEST_STATE 1024

static foldcl_status find_element(foldcl_context *context, fcl_request *request, int number,
                                  foldcl_error *error)
{
    fcl_slot *slot = &request->slots[number];
    if (slot->element)
        return FOLDCL_OK;
    fcl_answer answer = {0};
    TRY(fcl_probe(context, request, number, ABOUT_MAP, &answer, error));
    slot->element = answer.dtype;
    if (slot->element)
        return FOLDCL_OK;
    const char *hint = fcl_is_complex(request->views[0].dtype)
                           ? ": to test a complex x, use cabs(x), x.x or x.y"
                       : slot->own ? ", or a float2 or double2"
                                   : "";
    return slot->has_of
               ? INVALID(error, "the value of outputs[%d].of is not one number%s", number, hint)
               : INVALID(error, "the map's value is not one number%s", hint);
}

static foldcl_status bring_to(foldcl_context *context, fcl_request *request, foldcl_error *error)
{
    const fcl_traits traits = fcl_context_traits(context);
    TRY(fcl_check_types(request, &traits, error));
    return fcl_keep_texts(context->memo, request, error);
}

/* The compiler would speak of a missing name as it has been renamed, and far from the caller's
 * text. */
static void name_what_is_missing(const fcl_slot *slot, int number, foldcl_error *error)
{
    const char *const needed[] = {"state_t",
                                  "identity",
                                  "take",
                                  "merge",
                                  fcl_gives_values(slot) ? "finish" : "take",
                                  slot->indexed ? "locate" : "take"};
    for (size_t i = 0; error && i < COUNT_OF(needed); i++) {
        if (fcl_defines(slot->own, fcl_name_at(needed[i])))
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
    fcl_answer answer = {0};
    const foldcl_status status = fcl_probe(context, request, number, ABOUT_OWN, &answer, error);
    if (status == FOLDCL_ERROR_BUILD)
        name_what_is_missing(slot, number, error);
    TRY(status);
    slot->own_result = answer.dtype;
    slot->own_bytes = (int16_t)(4 * max64(ceil_div(answer.bytes, 4), 1));
    slot->own_alignment = (int16_t)answer.alignment;
    if (!slot->own_result || fcl_is_complex(slot->own_result))
        return INVALID(error, "finish in outputs[%d].own does not return one number", number);
    if (slot->own_bytes > LARGEST_STATE)
        return INVALID(error, "state_t in outputs[%d].own has over %d bytes", number,
                       LARGEST_STATE);
    fcl_answer packed = answer;
    if (context->traits.quirks.breaks_padding)
        TRY(fcl_probe(context, request, number, ABOUT_PACKED_OWN, &packed, error));
    if (packed.bytes != answer.bytes)
        return UNSUPPORTED(error,
                           "state_t in outputs[%d].own has %d bytes of padding, which this driver "
                           "miscompiles: fill them with fields",
                           number, answer.bytes - packed.bytes);
    return FOLDCL_OK;
}

static foldcl_status find_types(foldcl_context *context, fcl_request *request, foldcl_error *error)
{
    TRY(bring_to(context, request, error));
    for (int s = 0; s < fcl_reading_slots(request); s++)
        TRY(find_element(context, request, s, error));
    TRY(fcl_validate_elements(request, error));
    for (int s = 0; s < request->slot_count; s++)
        if (request->slots[s].own)
            TRY(find_state(context, request, s, error));
    return FOLDCL_OK;
}

static foldcl_status find_then_type(foldcl_context *context, fcl_request *request,
                                    foldcl_error *error)
{
    fcl_answer answer = {0};
    TRY(fcl_probe(context, request, 0, ABOUT_THEN, &answer, error));
    const foldcl_dtype result = fcl_target(request, 0)->dtype;
    request->then_dtype = answer.dtype;
    if (!answer.dtype)
        return INVALID(error, "the value of `then` is not one number");
    if (fcl_is_complex(answer.dtype) && !fcl_is_complex(result))
        return INVALID(error,
                       "the value of `then` is complex, but apply->result is %s: store it as c64 "
                       "or c128, or take its cabs",
                       foldcl_dtype_name(result));
    return FOLDCL_OK;
}

foldcl_status fcl_accept(foldcl_context *context, const foldcl_reduction *reduction, bool chunk,
                         fcl_request *request, foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    TRY(fcl_validate(reduction, chunk, request, error));
    if (request->has_code)
        TRY(find_types(context, request, error));
    fcl_choose_working_types(request, context->traits.fp64);
    /* A state's kernels have only its records as their target. */
    if (request->family->most_targets && !chunk)
        request->most_targets =
            request->family->most_targets(request, fcl_parameter_budget(&context->traits));
    return request->then ? find_then_type(context, request, error) : FOLDCL_OK;
}

foldcl_status fcl_check_alike(foldcl_context *home, foldcl_context *other,
                              const fcl_request *request, foldcl_error *error)
{
    const fcl_traits first = fcl_context_traits(home), second = fcl_context_traits(other);
    fcl_request there;
    memcpy(&there, request, fcl_request_size(request));
    TRY(bring_to(other, &there, error));
    for (int s = 0; s < request->slot_count; s++) {
        const fcl_slot *slot = &request->slots[s];
        if (slot->own)
            TRY(find_state(other, &there, s, error));
        if (there.slots[s].own_bytes != slot->own_bytes ||
            (fcl_slot_fields(slot, 64).reals &&
             fcl_real_bits(slot, &first) != fcl_real_bits(slot, &second)))
            return UNSUPPORTED(
                error, "%s and %s cannot share outputs[%d], whose state differs between them",
                home->info.name, other->info.name, s);
    }
    return FOLDCL_OK;
}

/* A map on write makes an integer real if its value is, or if it builds only for a real, as sqrt(x)
 * does. It makes a complex number real if its value is. */
static foldcl_status allow_for_map(foldcl_context *context, fcl_request *request, int output,
                                   foldcl_dtype *dtype, foldcl_error *error)
{
    const bool is_complex = fcl_is_complex(*dtype);
    fcl_slot *slot = &request->slots[output];
    slot->of = slot->map;
    slot->element = FOLDCL_DTYPE_NONE;
    request->input_count = request->given_count = request->named_count = 1;
    request->positions = 0;
    request->views[0].dtype = is_complex ? *dtype : FOLDCL_I64;
    fcl_answer answer = {0};
    foldcl_error why;
    const foldcl_status status = fcl_probe(context, request, output, ABOUT_MAP, &answer, &why);
    if (status != FOLDCL_OK && status != FOLDCL_ERROR_BUILD) {
        if (error)
            *error = why;
        return status;
    }
    if (is_complex && status == FOLDCL_OK && !fcl_is_complex(answer.dtype))
        *dtype = fcl_part_of(*dtype);
    else if (!is_complex && (status == FOLDCL_ERROR_BUILD || fcl_is_real(answer.dtype)))
        *dtype = FOLDCL_F64;
    return FOLDCL_OK;
}

foldcl_status fcl_output_dtype(foldcl_context *context, const foldcl_reduction *reduction,
                               int output, foldcl_dtype *dtype, foldcl_error *error)
{
    fcl_request request;
    TRY(fcl_choose_family(reduction, &request, error));
    TRY(fcl_check_output_number(reduction, output, error));
    if (output == FOLDCL_APPLY_RESULT) {
        const foldcl_dtype input = reduction->input.dtype, part = fcl_part_of(input);
        *dtype = !fcl_is_real(part) ? FOLDCL_F32 : request.form ? part : input;
        return FOLDCL_OK;
    }
    TRY(bring_to(context, &request, error));
    TRY(find_element(context, &request, output, error));
    const fcl_slot *slot = &request.slots[output];
    TRY(fcl_check_element(slot, error));
    if (slot->own)
        TRY(find_state(context, &request, output, error));
    *dtype = fcl_default_dtype(slot, slot->element);
    return slot->map && !fcl_is_real(*dtype)
               ? allow_for_map(context, &request, output, dtype, error)
               : FOLDCL_OK;
}
