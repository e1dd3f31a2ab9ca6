#include "family/fold/fold.h"

#include "family/fold/deferred.h"
#include "family/fold/detail.h"
#include "family/fold/plan.h"
#include "plan/kit.h"
#include "plan/records.h"
#include "plan/slots.h"

static void write_outline(const fcl_outline *o)
{
    const fcl_fold_detail *detail = DETAIL_OF(const fcl_fold_detail, o->schedule);
    fcl_add_core(o);
    fcl_add_operators(o);
    fcl_add_merging(o);
    fcl_define_number(o, "DEFERS", detail->defers);
    fcl_define_number(o, "PANEL", detail->panel);
    fcl_define_number(o, "PANEL_TAKES_RUNS", detail->panel_takes_runs);
    fcl_define_number(o, "FIRST_TILE_APART", detail->first_apart);
    fcl_include(o, "family/fold/splits.cl");
    fcl_include(o, "family/fold/deliver.cl");
    if (detail->defers) {
        fcl_include(o, "family/fold/places.cl");
        fcl_include(o, "family/fold/deferred.cl");
    }
    if (o->schedule->recipe.stage.items) {
        fcl_include(o, "family/fold/staged.cl");
        return;
    }
    static const char *const files[][4] = {
        [FOLD_IN_TEAMS] = {"family/fold/tiles.cl", "family/fold/fold.cl"},
        [FOLD_SINGLY] = {"family/fold/tiles.cl", "family/fold/singly.cl", "family/fold/lines.cl",
                         "family/fold/job.cl"},
        [FOLD_COLUMNS] = {"family/fold/columns.cl", "family/fold/lines.cl", "family/fold/job.cl"},
        [FOLD_PANELS] = {"family/fold/tiles.cl", "family/fold/panels.cl", "family/fold/job.cl"},
    };
    for (size_t i = 0; i < COUNT_OF(files[0]) && files[detail->walk][i]; i++)
        fcl_include(o, files[detail->walk][i]);
}

static void bind(const fcl_binder *b)
{
    const fcl_fold_detail *detail = DETAIL_OF(const fcl_fold_detail, b->schedule);
    if (detail->defers && b->launch == b->schedule->launch_count - 1)
        fcl_bind_deferral(b, &detail->last_geometry);
    b->geometry->first_index += b->call->first_index;
}

static void write_records_outline(const fcl_outline *o)
{
    fcl_add_core(o);
    fcl_add_operators(o);
    fcl_include(o, "family/fold/records.cl");
    fcl_include(o, "core/records.cl");
}

const fcl_family fcl_fold_records = {
    .name = "records of a fold",
    .plan = fcl_plan_records,
    .write_outline = write_records_outline,
    .argument_size = fcl_records_argument_size,
    .bind = fcl_bind_records,
};

const fcl_family fcl_fold = {
    .name = "fold",
    .plan = fcl_plan_fold,
    .write_outline = write_outline,
    .bind = bind,
    .records = &fcl_fold_records,
};
