#include "request/forms.h"

#include <string.h>

/* Kernels square its root in f32. */
#define LARGEST_EPS 1e30

#define SOFTMAX_FILE "family/apply/softmax.cl"
#define NORMS_FILE "family/apply/norms.cl"

/* In the order of foldcl_form. */
static const fcl_form forms[] = {
    {"softmax", SOFTMAX_FILE, 0, FOLDCL_LOGSUMEXP},
    {"log_softmax", SOFTMAX_FILE, 0, FOLDCL_LOGSUMEXP},
    {"layer_norm", NORMS_FILE, 1e-5, FOLDCL_VAR, .takes_weight = true, .takes_bias = true},
    {"rms_norm", NORMS_FILE, 1e-5, FOLDCL_NORM2, .counts = true, .takes_weight = true},
    {"normalize", NORMS_FILE, 1e-12, FOLDCL_NORM2},
};

const fcl_form *fcl_form_of(foldcl_form form)
{
    return &forms[form - FOLDCL_SOFTMAX];
}

const char *foldcl_form_name(foldcl_form form)
{
    return (size_t)form - FOLDCL_SOFTMAX < COUNT_OF(forms) ? fcl_form_of(form)->name : NULL;
}

static foldcl_status add_input(const foldcl_tensor *tensor, int number, bool allowed,
                               fcl_request *request, foldcl_error *error)
{
    if (fcl_is_absent(tensor))
        return FOLDCL_OK;
    const char *name = number == WEIGHT_NUMBER ? "weight" : "bias";
    if (!allowed)
        return INVALID(error, "%s takes no %s%s",
                       request->form ? foldcl_form_name(request->form) : "an apply with `then`",
                       name, request->form ? "" : ": give it in map_inputs, and name it in `then`");
    if (!foldcl_dtype_name(tensor->dtype))
        return INVALID(error, "apply->%s needs a dtype, but has %d", name, tensor->dtype);
    if (fcl_is_complex(tensor->dtype))
        return INVALID(error, "apply->%s cannot be complex", name);
    if (request->given_count == FOLDCL_INPUT_LIMIT)
        return INVALID(error, "the inputs, the weight and the bias are over %d tensors together",
                       FOLDCL_INPUT_LIMIT);
    fcl_view *view = memset(&request->views[request->given_count], 0, sizeof *view);
    view->number = number;
    view->dtype = tensor->dtype;
    request->input_count = ++request->given_count;
    return FOLDCL_OK;
}

int fcl_input_numbered(const fcl_request *request, int number)
{
    for (int i = request->named_count; i < request->given_count; i++)
        if (request->views[i].number == number)
            return i;
    return -1;
}

static foldcl_status read_eps(double eps, const fcl_form *form, fcl_request *request,
                              foldcl_error *error)
{
    if (eps != 0 && (!form || form->eps == 0))
        return INVALID(error, "eps belongs to layer_norm, rms_norm and normalize");
    if (eps != FOLDCL_NO_EPS && !(eps >= 0 && eps <= LARGEST_EPS))
        return INVALID(error, "eps must be from 0 to 1e30, or FOLDCL_NO_EPS");
    request->eps = !form || eps == FOLDCL_NO_EPS ? 0 : eps == 0 ? form->eps : eps;
    return FOLDCL_OK;
}

static void add_slot(const foldcl_reduction *reduction, foldcl_op op, fcl_request *request)
{
    fcl_slot *slot = &request->slots[request->slot_count++];
    slot->op = op;
    slot->of = reduction->map;
    slot->element = reduction->map ? reduction->map_dtype : reduction->input.dtype;
    slot->masked = reduction->where != NULL;
    slot->skip_nan = reduction->apply->skip_nan;
    slot->values = slot->indices = -1;
}

foldcl_status fcl_read_apply(const foldcl_reduction *reduction, fcl_request *request,
                             foldcl_error *error)
{
    const foldcl_apply *apply = reduction->apply;
    TRY(CHECK_RESERVED(apply, "apply", error));
    TRY(CHECK_RESERVED_BYTES(apply, "apply", error));
    if (!apply->form == !apply->then)
        return INVALID(error, "apply needs either a form or `then`, but has %s",
                       apply->form ? "both" : "neither");
    if (apply->form && !foldcl_form_name(apply->form))
        return INVALID(error, "apply->form is %d, which is not a form", apply->form);
    const fcl_form *form = apply->form ? fcl_form_of(apply->form) : NULL;
    if (form && reduction->output_count)
        return INVALID(error, "%s takes no outputs, but output_count is %d", form->name,
                       reduction->output_count);
    if (!form && apply->skip_nan)
        return INVALID(error, "apply->skip_nan belongs to the forms: set it in the outputs");
    request->form = apply->form;
    request->then = apply->then;
    TRY(read_eps(apply->eps, form, request, error));
    TRY(add_input(&apply->weight, WEIGHT_NUMBER, form && form->takes_weight, request, error));
    TRY(add_input(&apply->bias, BIAS_NUMBER, form && form->takes_bias, request, error));
    if (form && form->counts && (reduction->where || apply->skip_nan))
        add_slot(reduction, FOLDCL_SIZE, request);
    if (form)
        add_slot(reduction, form->op, request);
    return FOLDCL_OK;
}

foldcl_dtype fcl_working_real(const fcl_request *request, const fcl_slot *slot, bool fp64)
{
    const foldcl_dtype element = fcl_part_of(slot->element);
    const foldcl_dtype result = fcl_part_of(fcl_target(request, 0)->dtype);
    /* f32 holds narrow integers exactly, but truncating one into an integer could miss by one. */
    const bool needs_more =
        !fcl_is_real(element) && (foldcl_dtype_size(element) >= 4 || !fcl_is_real(result));
    const bool wide = element == FOLDCL_F64 || result == FOLDCL_F64 || (needs_more && fp64);
    return wide ? FOLDCL_F64 : FOLDCL_F32;
}

static foldcl_dtype usual_type(const fcl_slot *slot)
{
    return fcl_default_dtype(slot, slot->element);
}

bool fcl_feeds_reals(const fcl_request *request, const fcl_slot *slot, bool fp64)
{
    if (slot->own || usual_type(slot) == FOLDCL_BOOL)
        return false;
    const bool holds_elements = foldcl_dtype_size(slot->element) <= (fp64 ? 4 : 2);
    return holds_elements || fcl_is_real(fcl_part_of(fcl_target(request, 0)->dtype));
}

static foldcl_dtype unstored_type(const fcl_request *request, const fcl_slot *slot, bool fp64)
{
    const foldcl_dtype real = fcl_working_real(request, slot, fp64);
    const foldcl_dtype usual = usual_type(slot);
    if (fcl_is_complex(usual))
        return real == FOLDCL_F64 ? FOLDCL_C128 : FOLDCL_C64;
    return fcl_is_real(usual) || fcl_feeds_reals(request, slot, fp64) ? real : usual;
}

void fcl_choose_working_types(fcl_request *request, bool fp64)
{
    for (fcl_slot *slot = request->slots; slot < request->slots + request->slot_count; slot++) {
        if (request->form) {
            const foldcl_dtype real = fcl_working_real(request, slot, fp64);
            slot->element = real == FOLDCL_F32 && fcl_is_real(slot->element) ? slot->element : real;
        } else if (slot->feeds == FEEDS_VALUES && slot->values < 0) {
            slot->dtype = unstored_type(request, slot, fp64);
        }
    }
}
