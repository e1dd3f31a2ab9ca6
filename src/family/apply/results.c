#include "family/apply/results.h"

#include "family/apply/vectors.h"
#include "plan/kit.h"
#include "plan/slots.h"
#include "plan/states.h"
#include "request/forms.h"

#include <math.h>
#include <stdio.h>

/* As its bits, which needs no locale. */
static void define_floor(const fcl_outline *o, double value, bool wide)
{
    const foldcl_scalar bits =
        wide ? (foldcl_scalar){.f64 = value} : (foldcl_scalar){.f32 = (float)value};
    char text[40];
    if (wide)
        snprintf(text, sizeof text, "as_double(0x%" PRIx64 "ul)", bits.u64);
    else
        snprintf(text, sizeof text, "as_float(0x%" PRIx32 "u)", bits.u32);
    fcl_define(o, "FLOOR", text);
}

static void add_form(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    const bool wide = fcl_real_bits(request->slots, o->traits) == 64;
    const bool averages = request->form != FOLDCL_NORMALIZE;
    fcl_add_applied_writer(o, wide ? FOLDCL_F64 : FOLDCL_F32);
    fcl_define_number(o, "LOGARITHM", request->form == FOLDCL_LOG_SOFTMAX);
    fcl_define_number(o, "CENTRES", request->form == FOLDCL_LAYER_NORM);
    fcl_define_number(o, "AVERAGES", averages);
    fcl_define_number(o, "HAS_EPS", request->eps > 0);
    define_floor(o, averages ? sqrt(request->eps) : request->eps, wide);
    fcl_define_number(o, "WEIGHT_INPUT", fcl_input_numbered(request, WEIGHT_NUMBER));
    fcl_define_number(o, "BIAS_INPUT", fcl_input_numbered(request, BIAS_NUMBER));
    fcl_include(o, fcl_form_of(request->form)->file);
}

static void add_then(const fcl_outline *o)
{
    fcl_add_applied_writer(o, fcl_part_of(o->request->then_dtype));
    fcl_define_number(o, "THEN_PARTS", 1 + fcl_is_complex(o->request->then_dtype));
    fcl_include(o, "family/apply/then.cl");
}

void fcl_add_results(const fcl_outline *o, const fcl_apply_detail *d)
{
    const bool holds_slices = d->method != APPLY_TWICE;
    fcl_add_core(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    fcl_define_number(o, "HOLDS_SLICES", holds_slices);
    fcl_define_number(o, "HAS_FORM", o->request->form != FOLDCL_FORM_NONE);
    fcl_define_number(o, "HOLDS_WORDS", d->holds_words);
    fcl_define_number(o, "READS_AGAIN", d->takes_slices);
    if (holds_slices) {
        fcl_define_number(o, "BRANCHES_AS_ONE",
                          d->lanes == d->items && !o->traits->quirks.breaks_branches);
        fcl_include(o, "team/totals.cl");
        fcl_include(o, "family/apply/words.cl");
    }
    if (o->request->form)
        add_form(o);
    else
        add_then(o);
    fcl_define_number(o, "FULL_BLOCKS_APART",
                      o->traits->cpu || fcl_any_overreads(o->request, &o->schedule->recipe));
    fcl_include(o, "family/apply/put.cl");
}
