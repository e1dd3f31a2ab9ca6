#include "explain.h"

#include "prepared.h"
#include "specialise.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const strategies[] = {"", "work-item", "subgroup", "work-group"};
static const char *const layouts[] = {"", "rows", "columns", "strided"};
static const char *const merges[] = {"none", "once at the end", "after every step",
                                     "through subgroups", "a tree in local memory"};
static const char *const exchanges[] = {"", "local memory", "inline PTX", "native subgroups"};
static const char *const loads[] = {"one element at a time", "one element for all lanes",
                                    "unaligned", "aligned, with peeled ends if need be",
                                    "aligned in pairs, and shifted"};

static const char *name_of(const fcl_slot *slot)
{
    if (slot->exact)
        return slot->op == FOLDCL_SUM ? "exact sum" : "exact mean";
    return slot->own ? "own" : foldcl_op_name(slot->op);
}

fcl_summary fcl_summarise(const fcl_request *request, const fcl_schedule *schedule)
{
    const foldcl_choices *c = &schedule->chosen;
    fcl_summary summary;
    snprintf(summary.text, sizeof summary.text,
             "%s%s of %s, %" PRId64 " slices of %" PRId64
             ": %s, %s, vector %d, %d lanes, groups of %d, %d splits",
             name_of(&request->slots[0]), request->slot_count > 1 ? " and more" : "",
             foldcl_dtype_name(request->element), request->outputs, request->length,
             layouts[c->layout], strategies[c->strategy], c->vector, c->lanes, c->group_size,
             c->splits);
    return summary;
}

static const fcl_schedule *typical_schedule(const foldcl_plan *plan)
{
    /* Older compilers take no pointer to const in atomic_load. */
    return &atomic_load(&((foldcl_plan *)plan)->variants[plan->typical])->schedule;
}

void foldcl_plan_describe(const foldcl_plan *plan, foldcl_plan_info *info)
{
    if (!info)
        return;
    *info = (foldcl_plan_info){0};
    if (!plan)
        return;
    const fcl_schedule *schedule = typical_schedule(plan);
    info->chosen = schedule->chosen;
    info->shape_class = fcl_class_name(schedule->shape_class);
    info->launches = schedule->launch_count;
}

static void explain_choices(const foldcl_plan *plan, const fcl_schedule *s, fcl_text *text)
{
    const fcl_recipe *r = &s->recipe;
    const foldcl_choices *c = &s->chosen;
    fcl_text_printf(text, "class      %s\n", fcl_class_name(s->shape_class));
    fcl_text_printf(text, "layout     %s (%s)\n", layouts[c->layout], s->why_layout);
    fcl_text_printf(text, "strategy   %s (%s)\n", strategies[c->strategy], s->why_strategy);
    fcl_text_printf(text, "group      %d work-items, %d for each output\n", c->group_size,
                    c->lanes);
    fcl_text_printf(text, "vector     %d, %s; %d in flight\n", c->vector, loads[r->load[r->lead]],
                    c->unroll);
    for (int i = 0; plan->request.input_count > 1 && i < plan->request.input_count; i++)
        fcl_text_printf(text, "input %c    %s\n", "xyzw"[i], loads[r->load[i]]);
    if (plan->request.segmented)
        fcl_text_printf(text, "segments   %" PRId64 "\n", plan->request.segments);
    fcl_text_printf(text, "outputs    %d for each worker\n", r->columns);
    if (plan->request.k)
        fcl_text_printf(text, "selection  %s\n",
                        r->radix  ? "radix select, then a merge sort"
                        : r->list ? "a sorted list in registers"
                        : c->strategy == FOLDCL_STRATEGY_WORK_ITEM
                            ? "a heap"
                            : "a threshold, and a buffer in local memory");
    else if (c->strategy != FOLDCL_STRATEGY_WORK_ITEM)
        fcl_text_printf(text, "merge      %s; exchange by %s\n", merges[c->merge],
                        exchanges[c->exchange]);
    fcl_text_printf(text, "splits     %d (%s)\n", c->splits, s->why_splits);
    fcl_text_printf(text, "scratch    %" PRId64 " bytes\n", s->scratch_bytes);
    if (s->merges_at_once)
        fcl_text_add(
            text, "           with pooled scratch, the first launch does the second's work too\n");
    for (const fcl_launch *l = s->launches; l < s->launches + s->launch_count; l++)
        fcl_text_printf(text,
                        "launch     %s: %" PRId64 " x %" PRId64 " groups of %d, %" PRId64
                        " bytes of local memory\n",
                        fcl_kernel_name(l->kernel), l->batches, l->splits, l->group_size,
                        l->local_bytes);
}

static size_t hand_over(fcl_text *text, char *out, size_t capacity)
{
    if (out && capacity)
        snprintf(out, capacity, "%s", text->data ? text->data : "");
    free(text->data);
    return text->length;
}

size_t foldcl_plan_explain(const foldcl_plan *plan, char *out, size_t capacity)
{
    fcl_text text = {0};
    if (!plan)
        return hand_over(&text, out, capacity);
    const fcl_request *request = &plan->request;
    const fcl_schedule *schedule = typical_schedule(plan);
    fcl_text_printf(&text, "device     %s\nreduction  ", plan->context->info.name);
    for (int s = 0; s < request->slot_count; s++)
        fcl_text_printf(&text, "%s%s", s ? "," : "", name_of(&request->slots[s]));
    fcl_text_printf(&text, " of %s: %" PRId64 " slices of %" PRId64 " elements\n",
                    foldcl_dtype_name(request->element), request->outputs, request->length);
    if (schedule->launch_count) {
        explain_choices(plan, schedule, &text);
        fcl_text_printf(&text, "options    %s\n\n",
                        fcl_build_options(request, &schedule->recipe, &plan->traits).text);
        fcl_specialise(request, &schedule->recipe, &plan->traits, false, &text);
    } else {
        fcl_text_add(&text, "launch     none (there is no output)\n");
    }
    return hand_over(&text, out, capacity);
}

size_t foldcl_plan_source(const foldcl_plan *plan, char *out, size_t capacity)
{
    fcl_text text = {0};
    if (plan && typical_schedule(plan)->launch_count)
        fcl_specialise(&plan->request, &typical_schedule(plan)->recipe, &plan->traits, true, &text);
    else if (plan)
        fcl_text_add(&text, "/* There is no output, so there is no kernel. */\n");
    return hand_over(&text, out, capacity);
}
