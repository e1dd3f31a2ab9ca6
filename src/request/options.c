#include "request/options.h"

#include "request/bins.h"
#include "request/forms.h"
#include "request/quantiles.h"
#include "request/tokens.h"
#include "request/variables.h"

#include <math.h>
#include <string.h>

static foldcl_status read_choices(const foldcl_choices *choices, foldcl_error *error)
{
    TRY(CHECK_RESERVED(choices, "choices", error));
    const struct {
        const char *name;
        int value, most;
        bool pow2;
    } fields[] = {
        {"strategy", (int)choices->strategy, FOLDCL_STRATEGY_WORK_GROUP, false},
        {"layout", (int)choices->layout, FOLDCL_LAYOUT_STRIDED, false},
        {"merge", (int)choices->merge, FOLDCL_MERGE_TREE, false},
        {"exchange", (int)choices->exchange, FOLDCL_EXCHANGE_SUBGROUPS, false},
        {"output_vectors", (int)choices->output_vectors, FOLDCL_OFF, false},
        {"vector", choices->vector, 16, true},
        {"unroll", choices->unroll, MAX_FORCED_UNROLL, false},
        {"group_size", choices->group_size, 1 << 16, true},
        {"lanes", choices->lanes, 1 << 16, true},
        {"splits", choices->splits, 1 << 20, false},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const int value = fields[i].value;
        if (value < 0 || value > fields[i].most || (value && fields[i].pow2 && !is_pow2(value)))
            return INVALID(error, "%s is forced to %d, but must be %sfrom 1 to %d", fields[i].name,
                           value, fields[i].pow2 ? "a power of two " : "", fields[i].most);
    }
    return FOLDCL_OK;
}

static foldcl_status read_input_types(const foldcl_reduction *reduction, fcl_request *request,
                                      foldcl_error *error)
{
    const int more = reduction->map_input_count;
    if (more < 0 || more >= FOLDCL_INPUT_LIMIT)
        return INVALID(error, "map_input_count is %d; the range is 0 to %d", more,
                       FOLDCL_INPUT_LIMIT - 1);
    if (more && !reduction->map_inputs)
        return INVALID(error, "map_input_count is %d but map_inputs is NULL", more);
    if (!reduction->map && reduction->map_dtype)
        return INVALID(error, "map_dtype is set, but there is no map");
    const foldcl_dtype dtype = reduction->map_dtype;
    if (dtype && !foldcl_dtype_name(dtype))
        return INVALID(error, "map_dtype is %d, which is not a type", dtype);
    if (dtype && fcl_is_real(dtype) && foldcl_dtype_size(dtype) < 4)
        return INVALID(error,
                       "map_dtype is %s, but a map gives bool, an integer, f32, f64, c64 or c128",
                       foldcl_dtype_name(dtype));
    request->input_count = request->given_count = request->named_count = 1 + more;
    for (int i = 0; i <= more; i++) {
        fcl_view *view = memset(&request->views[i], 0, sizeof *view);
        view->number = i;
        view->dtype = fcl_tensor_of(reduction, view)->dtype;
        if (!foldcl_dtype_name(view->dtype))
            return INVALID(error, "%s has dtype %d, which is not a type", fcl_label_of(view).text,
                           view->dtype);
    }
    return FOLDCL_OK;
}

static const char keywords[] =
    "auto break case char const continue default do double else enum extern float for goto if "
    "inline int long register restrict return short signed sizeof static struct switch typedef "
    "union unsigned void volatile while bool half uint ulong true false vec_step kernel global "
    "local constant private generic read_only write_only read_write __kernel __global __local "
    "__constant __private __read_only __write_only __read_write image1d_t image1d_array_t "
    "image1d_buffer_t image2d_t image2d_array_t image3d_t _Bool _Complex _Imaginary";

static foldcl_status read_parameters(const foldcl_reduction *reduction, fcl_request *request,
                                     foldcl_error *error)
{
    const int count = request->parameter_count = reduction->parameter_count;
    if (count < 0 || count > FOLDCL_MAX_PARAMETERS)
        return INVALID(error, "parameter_count is %d; the range is 0 to %d", count,
                       FOLDCL_MAX_PARAMETERS);
    if (count && !reduction->parameters)
        return INVALID(error, "parameter_count is %d but parameters is NULL", count);
    for (int i = 0; i < count; i++) {
        const char *name = request->parameter_names[i] = reduction->parameters[i].name;
        const foldcl_dtype dtype = request->parameter_dtypes[i] = reduction->parameters[i].dtype;
        if (!name || !*name || name[fcl_name_at(name).length])
            return INVALID(error, "parameters[%d].name is \"%.64s\", which is not a name in C", i,
                           name ? name : "");
        if (fcl_is_one_of(name, keywords))
            return INVALID(error, "parameters[%d].name is \"%s\", which is a keyword of OpenCL C",
                           i, name);
        bool taken = !name[1] &&
                     memchr("xyzw", *name, (size_t)min64(request->input_count, FOLDCL_MAX_INPUTS));
        for (int other = 0; other < i; other++)
            taken |= strcmp(name, request->parameter_names[other]) == 0;
        if (taken)
            return INVALID(
                error, "parameters[%d].name is \"%.64s\", which an input or another parameter has",
                i, name);
        if (foldcl_dtype_size(dtype) < 4 || fcl_is_complex(dtype))
            return INVALID(error, "the parameter %.64s must be i32, i64, u32, u64, f32 or f64",
                           name);
    }
    return FOLDCL_OK;
}

static foldcl_status read_operator(const foldcl_reduction *reduction, int number, fcl_slot *slot,
                                   foldcl_error *error)
{
    const foldcl_output *output = &reduction->outputs[number];
    TRY(CHECK_RESERVED(output, "an output", error));
    TRY(CHECK_RESERVED_BYTES(output, "an output", error));
    const char *form = foldcl_form_name((foldcl_form)output->op);
    if (form)
        return INVALID(error, "outputs[%d].op is %s, which belongs in apply->form", number, form);
    if (!foldcl_op_name(output->op))
        return INVALID(error, "outputs[%d].op is %d, which is not an operator", number, output->op);
    const fcl_operator *op = fcl_operator_of(output->op);
    const char *name = output->own ? "an own operator" : op->name;
    if (output->own && output->op)
        return INVALID(error, "outputs[%d] has both op %s and an own operator", number, op->name);
    if (!op->takes_k && (output->k || output->smallest))
        return INVALID(error, "k and smallest belong to topk, not to %s", name);
    if (output->correction != 0 && !op->takes_correction)
        return INVALID(error, "correction belongs to var and std, not to %s", name);
    if (!(fabs(output->correction) <= (double)MAX_ELEMENTS))
        return INVALID(error, "the correction of %s is not a number within 2^56 of 0", name);
    if (output->exact && (output->own || !op->takes_exact))
        return INVALID(error, "exact belongs to sum and mean, not to %s", name);
    if (output->last_index && !op->selects)
        return INVALID(error, "last_index belongs to operators that give indices, not to %s", name);
    slot->op = output->op;
    slot->has_of = output->of != NULL;
    slot->of = output->of ? output->of : reduction->map;
    slot->element = output->of       ? FOLDCL_DTYPE_NONE
                    : reduction->map ? reduction->map_dtype
                                     : reduction->input.dtype;
    slot->masked = reduction->where || reduction->bins;
    slot->last_index = output->last_index;
    slot->own = output->own;
    slot->map = output->map;
    slot->smallest = output->smallest;
    slot->skip_nan = output->skip_nan;
    slot->exact = output->exact;
    slot->correction = output->correction;
    slot->depth = output->k;
    return FOLDCL_OK;
}

static foldcl_status read_scan(const foldcl_reduction *reduction, fcl_request *request,
                               foldcl_error *error)
{
    TRY(CHECK_RESERVED(reduction->scan, "the scan", error));
    TRY(CHECK_RESERVED_BYTES(reduction->scan, "the scan", error));
    if (reduction->bins || reduction->apply)
        return INVALID(error, "a scan cannot have %s", reduction->bins ? "bins" : "an apply");
    request->exclusive = reduction->scan->exclusive;
    request->reverse = reduction->scan->reverse;
    return FOLDCL_OK;
}

/* As in NumPy, a literal takes the precision of the data. */
static bool has_narrow_literals(const fcl_request *request)
{
    bool real = false, wide = false;
    for (int s = 0; s < fcl_reading_slots(request); s++)
        wide |= fcl_part_of(request->slots[s].element) == FOLDCL_F64;
    for (int i = 0; i < request->named_count; i++) {
        real |= fcl_is_real(fcl_part_of(request->views[i].dtype));
        wide |= fcl_part_of(request->views[i].dtype) == FOLDCL_F64;
    }
    for (int i = 0; i < request->parameter_count; i++)
        wide |= request->parameter_dtypes[i] == FOLDCL_F64;
    return real && !wide;
}

foldcl_status fcl_validate_options(const foldcl_reduction *reduction, fcl_request *request,
                                   foldcl_error *error)
{
    if (!reduction)
        return INVALID(error, "the reduction is NULL");
    TRY(CHECK_RESERVED(reduction, "the reduction", error));
    TRY(CHECK_RESERVED_BYTES(reduction, "the reduction", error));
    TRY(read_choices(&reduction->choices, error));
    const int least = !reduction->apply || (reduction->apply->then && !reduction->apply->form);
    if (reduction->output_count < least || reduction->output_count > FOLDCL_MAX_RESULTS)
        return INVALID(error, "output_count is %d; the range is 1 to %d%s", reduction->output_count,
                       FOLDCL_MAX_RESULTS,
                       reduction->output_count ? "" : ", unless there is an apply with a form");
    if (!reduction->outputs && reduction->output_count)
        return INVALID(error, "outputs is NULL");

    memset(request, 0, offsetof(fcl_request, views));
    request->per_slice = 1;
    request->choices = reduction->choices;
    memset(request->choices.reserved, 0, sizeof request->choices.reserved);
    request->map = reduction->map;
    request->where = reduction->where;
    request->helpers = reduction->helpers;
    request->has_code = reduction->helpers || reduction->parameter_count;
    TRY(read_input_types(reduction, request, error));
    TRY(read_parameters(reduction, request, error));
    request->slot_count = reduction->output_count;
    for (int i = 0; i < reduction->output_count; i++) {
        TRY(read_operator(reduction, i, &request->slots[i], error));
        TRY(fcl_read_quantiles(&reduction->outputs[i], i, request, error));
        request->has_code |= request->slots[i].own || request->slots[i].map;
    }
    if (reduction->scan)
        TRY(read_scan(reduction, request, error));
    if (reduction->bins)
        TRY(fcl_read_bins(reduction, request, error));
    if (reduction->apply)
        TRY(fcl_read_apply(reduction, request, error));
    const bool reads_inputs = fcl_maps(request) || request->then;
    if (request->named_count > 1 && !reads_inputs)
        return INVALID(error, "map_inputs is set, but there is no map or mask to read them");
    request->has_code |= reads_inputs;
    request->positions = fcl_find_positions(request);
    request->narrow_literals = request->has_code && has_narrow_literals(request);
    return FOLDCL_OK;
}

foldcl_status fcl_check_element(const fcl_slot *slot, foldcl_error *error)
{
    const fcl_operator *op = fcl_operator_of(slot->op);
    if (!fcl_is_complex(slot->element) || slot->own || op->on_complex != COMPLEX_REFUSED)
        return FOLDCL_OK;
    return INVALID(error, "%s cannot take %s%s: give it a real map, such as cabs(x) or x.x",
                   op->name, foldcl_dtype_name(slot->element),
                   op->selects || op->takes_method ? ", which has no order" : "");
}

static foldcl_status validate_slot(fcl_slot *slot, int number, foldcl_error *error)
{
    TRY(fcl_check_element(slot, error));
    const bool is_stored = slot->values >= 0;
    if (is_stored && fcl_gives_complex(slot) && !fcl_is_complex(slot->dtype) && !slot->map)
        return INVALID(error,
                       "the %s of %s is complex, but outputs[%d].values is %s: store it as c64 or "
                       "c128, or give it a map such as cabs(x)",
                       foldcl_op_name(slot->op), foldcl_dtype_name(slot->element), number,
                       foldcl_dtype_name(slot->dtype));
    const bool real = fcl_is_real(fcl_part_of(slot->element));
    const bool gives_real = !is_stored || fcl_is_real(fcl_part_of(slot->dtype));
    if (slot->exact && (real ? !gives_real : slot->op == FOLDCL_MEAN))
        return INVALID(error, "an exact %s is of reals and gives a real, not of %s%s%s",
                       foldcl_op_name(slot->op), foldcl_dtype_name(slot->element),
                       is_stored ? " into " : "", is_stored ? foldcl_dtype_name(slot->dtype) : "");
    /* Integers have no NaN, and their sums are exact anyway. */
    slot->skip_nan &= real;
    slot->exact &= real;
    slot->last_index &= slot->indexed;
    return FOLDCL_OK;
}

foldcl_status fcl_validate_elements(fcl_request *request, foldcl_error *error)
{
    if (request->form && fcl_is_complex(fcl_element(request)))
        return INVALID(error, "%s cannot take %s: give it a real map, such as cabs(x) or x.x",
                       foldcl_form_name(request->form), foldcl_dtype_name(fcl_element(request)));
    const foldcl_dtype binned = request->slots[request->slot_count].element;
    if (binned && fcl_is_complex(binned))
        return INVALID(error,
                       "a histogram cannot take %s: give it a real map, such as cabs(x) or x.x",
                       foldcl_dtype_name(binned));
    int parts = 0;
    for (int s = 0; s < request->slot_count; s++) {
        if (request->slots[s].element)
            TRY(validate_slot(&request->slots[s], s, error));
        parts += fcl_slot_parts(&request->slots[s]);
    }
    if (parts > MAX_PARTS)
        return INVALID(error,
                       "a reduction has at most %d outputs, where one that adds up complex numbers "
                       "counts twice",
                       MAX_PARTS);
    return FOLDCL_OK;
}
