#include "family/scan/outline.h"

#include "family/scan/detail.h"
#include "plan/kit.h"
#include "plan/slots.h"

static void define_scan(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    const fcl_recipe *r = &o->schedule->recipe;
    bool commutes = true, reads_anywhere = !r->ragged;
    for (int s = 0; s < request->slot_count; s++)
        commutes = commutes && !request->slots[s].own;
    for (int i = 0; i < request->input_count; i++)
        reads_anywhere = reads_anywhere && !r->reader[i]->overreads;
    fcl_define_number(o, "EXCLUSIVE", request->exclusive);
    fcl_define_number(o, "REVERSE", request->reverse);
    fcl_define_number(o, "SEGMENTED", request->aux_count);
    fcl_define(o, "SEGMENT_OFFSET",
               request->aux_count ? fcl_dtype_of(request->views[request->input_count].dtype)->value
                                  : NULL);
    fcl_define_number(o, "HAS_EMPTY_PREFIXES", request->exclusive || request->aux_count);
    fcl_define(o, "KEEPS_IDENTITY", request->exclusive ? "1" : NULL);
    fcl_define_number(o, "COMMUTES", commutes);
    fcl_define_number(o, "READS_ANYWHERE", reads_anywhere);
    fcl_define_results(o);
}

static void add_summaries(const fcl_outline *o, const fcl_scan_program *program)
{
    fcl_define_number(o, "AHEAD", program->ahead);
    fcl_include(o, "family/scan/summarise.cl");
}

static void add_walk(const fcl_outline *o, const fcl_scan_program *program)
{
    add_summaries(o, program);
    fcl_define_number(o, "WORKERS", program->workers);
    fcl_define_number(o, "IN_STEP", program->in_step);
    fcl_include(o, "family/scan/walk.cl");
}

static void add_tiles(const fcl_outline *o, const fcl_scan_program *program)
{
    if (!program->chained)
        add_summaries(o, program);
    fcl_define_number(o, "ITEMS", program->items);
    fcl_define_number(o, "TRAY_PLANES", program->planes);
    fcl_text_printf(o->text, "#define FLAT_STEP %d\n", program->step);
    fcl_define_number(o, "ONE_COLUMN", program->one_column);
    fcl_define_number(o, "CHAINED", program->chained);
    fcl_include(o, "family/scan/tray.cl");
    fcl_include(o, "family/scan/lane.cl");
    if (program->chained)
        fcl_include(o, "family/scan/chain.cl");
    fcl_include(o, "family/scan/tiles.cl");
}

static void add_panels(const fcl_outline *o, const fcl_scan_program *program)
{
    fcl_text_printf(o->text, "#define RUN_STEP %d\n", program->step);
    fcl_define_number(o, "WORKERS", program->workers);
    fcl_define_number(o, "SHORT", program->is_short);
    fcl_define_number(o, "COLLECTS_LINES", program->collects_lines);
    fcl_include(o, "family/scan/lines.cl");
    fcl_include(o, "family/scan/panels.cl");
}

static void add_strips(const fcl_outline *o, const fcl_scan_program *program)
{
    fcl_define_number(o, "ACROSS", program->across);
    fcl_include(o, "family/scan/strips.cl");
}

static void (*const methods[])(const fcl_outline *, const fcl_scan_program *) = {
    [SCAN_PANELS] = add_panels,
    [SCAN_STRIPS] = add_strips,
    [SCAN_WALK] = add_walk,
    [SCAN_TILES] = add_tiles,
};

void fcl_write_scan(const fcl_outline *o)
{
    const fcl_scan_program *program = &DETAIL_OF(const fcl_scan_detail, o->schedule)->program;
    fcl_add_core(o);
    define_scan(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    fcl_define_number(o, "DEPTH", program->depth);
    fcl_define_number(o, "KEPT_RANK", program->kept_rank);
    fcl_define_number(o, "ROLLED", program->rolled);
    fcl_include(o, "family/scan/arguments.h");
    fcl_include(o, "family/scan/position.cl");
    fcl_include(o, "family/scan/step.cl");
    fcl_include(o, "family/scan/team.cl");
    if (!program->chained)
        fcl_include(o, "family/scan/splits.cl");
    methods[program->method](o, program);
}
