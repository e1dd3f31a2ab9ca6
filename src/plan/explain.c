#include "plan/explain.h"

#include "device/traits.h"

#include <stdio.h>

static const char *const strategies[] = {"", "work-item", "subgroup", "work-group"};
static const char *const layouts[] = {"", "rows", "columns", "strided"};
static const char *const merges[] = {"none", "once at the end", "after every step",
                                     "through subgroups", "a tree in local memory"};
static const char *const exchanges[] = {"", "local memory", "inline PTX", "native subgroups"};

static const char *name_of(const fcl_request *request, int number)
{
    const fcl_slot *slot = &request->slots[number];
    if (request->form)
        return foldcl_form_name(request->form);
    if (slot->exact)
        return slot->op == FOLDCL_SUM ? "exact sum" : "exact mean";
    return slot->own ? "own" : foldcl_op_name(slot->op);
}

/* A form's slots go by one name. */
static int named_slots(const fcl_request *request)
{
    return request->form ? 1 : request->slot_count;
}

fcl_summary fcl_summarise(const fcl_request *request, const fcl_schedule *schedule)
{
    const foldcl_choices *c = &schedule->chosen;
    fcl_summary summary;
    snprintf(summary.text, sizeof summary.text,
             "%s%s of %s, %" PRId64 " slices of %" PRId64
             ": %s, %s, vector %d, %d lanes, groups of %d, %d splits",
             name_of(request, 0), named_slots(request) > 1 ? " and more" : "",
             foldcl_dtype_name(fcl_element(request)), request->outputs, request->length,
             layouts[c->layout], strategies[c->strategy], c->vector, c->lanes, c->group_size,
             c->splits);
    return summary;
}

void fcl_explain_outputs(const fcl_schedule *schedule, fcl_text *text)
{
    fcl_text_printf(text, "outputs    %d for each worker\n", schedule->recipe.columns);
}

void fcl_explain_merge(const fcl_schedule *schedule, fcl_text *text)
{
    const foldcl_choices *c = &schedule->chosen;
    if (c->strategy != FOLDCL_STRATEGY_WORK_ITEM)
        fcl_text_printf(text, "merge      %s; exchange by %s\n", merges[c->merge],
                        exchanges[c->exchange]);
}

static void explain_choices(const fcl_request *request, const fcl_schedule *s, fcl_text *text)
{
    const fcl_recipe *r = &s->recipe;
    const foldcl_choices *c = &s->chosen;
    fcl_text_printf(text, "class      %s\n", fcl_class_name(s->shape_class));
    fcl_text_printf(text, "layout     %s (%s)\n", layouts[c->layout], s->why_layout);
    fcl_text_printf(text, "strategy   %s (%s)\n", strategies[c->strategy], s->why_strategy);
    fcl_text_printf(text, "group      %d work-items, %d for each output\n", c->group_size,
                    c->lanes);
    fcl_text_printf(text, "vector     %d, %s; %d in flight\n", c->vector,
                    r->reader[r->lead]->description, r->unroll);
    static const char *const names[] = {"input x",  "input y",  "input z",  "input w",
                                        "input x4", "input x5", "input x6", "input x7",
                                        "weight",   "bias",     "labels"};
    for (int i = 0; request->given_count > 1 && i < request->given_count; i++)
        fcl_text_printf(text, "%-10s %s\n", names[request->views[i].number],
                        r->reader[i]->description);
    if (request->family->explain) {
        request->family->explain(request, s, text);
    } else {
        fcl_explain_outputs(s, text);
        fcl_explain_merge(s, text);
    }
    fcl_text_printf(text, "splits     %d (%s)\n", c->splits, s->why_splits);
    fcl_text_printf(text, "scratch    %" PRId64 " bytes\n", s->scratch_bytes);
    if (s->takes_tickets)
        fcl_text_add(
            text, "           with pooled scratch, the first launch does the second's work too\n");
    for (const fcl_launch *l = s->launches; l < s->launches + s->launch_count; l++)
        fcl_text_printf(text,
                        "launch     %s: %" PRId64 " x %" PRId64 " groups of %d, %" PRId64
                        " bytes of local memory\n",
                        l->kernel, l->batches, l->splits, l->group_size, l->local_bytes);
    if (s->loop.turns > 1)
        fcl_text_printf(text, "           the launches from %s to %s run %" PRId64 " times\n",
                        s->launches[s->loop.first].kernel, s->launches[s->loop.end - 1].kernel,
                        s->loop.turns);
}

void fcl_explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    fcl_text_add(text, "reduction  ");
    for (int s = 0; s < named_slots(request); s++)
        fcl_text_printf(text, "%s%s", s ? "," : "", name_of(request, s));
    fcl_text_printf(text, " of %s: %" PRId64 " slices of %" PRId64 " elements\n",
                    foldcl_dtype_name(fcl_element(request)), request->outputs, request->length);
    if (schedule->launch_count)
        explain_choices(request, schedule, text);
    else
        fcl_text_add(text, "launch     none (there is no output)\n");
}
