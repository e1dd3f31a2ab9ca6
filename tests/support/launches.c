#include "launches.h"

#include "family/apply/detail.h"
#include "family/fold/detail.h"
#include "family/scan/detail.h"

static const geometry_t *geometry_of(const pure_t *p, const fcl_launch *l)
{
    if (strcmp(l->kernel, "merge_deferred") != 0)
        return &p->schedule.geometry;
    return p->request.family->applies
               ? &DETAIL_OF(const fcl_apply_detail, &p->schedule)->merge_geometry
               : &DETAIL_OF(const fcl_fold_detail, &p->schedule)->last_geometry;
}

/* The workers that one of a scan's groups takes. A chain's groups take tiles instead. */
static void check_scan_launch(const pure_t *p, const fcl_launch *l)
{
    const fcl_scan_detail *d = DETAIL_OF(const fcl_scan_detail, &p->schedule);
    const fcl_scan_program *program = &d->program;
    if (program->chained) {
        const int64_t rows = program->items / (int64_t)l->grid.across * program->depth;
        assert_true(strcmp(l->kernel, "clear_chain") == 0
                        ? 8 * l->batches * l->group_size >= p->schedule.scratch_bytes
                        : l->batches == ceil_div(d->argument.rows, rows));
        return;
    }
    const bool has_panels = program->method <= SCAN_STRIPS && strcmp(l->kernel, "scan_splits") != 0;
    const int64_t each = strcmp(l->kernel, "scan_columns") == 0
                             ? l->group_size * (int64_t)program->workers
                         : has_panels ? l->group_size
                                      : (int64_t)l->grid.across;
    assert_true(l->batches * each * l->grid.rounds >= (int64_t)p->schedule.geometry.workers);
    assert_int_equal(ceil_div(p->request.length, (int64_t)l->grid.tiles_per_split), l->grid.splits);
}

void check_launch(const pure_t *p, const fcl_launch *l, const fcl_traits *traits)
{
    assert_in_range(l->group_size, 1, traits->max_group);
    assert_in_range(l->local_bytes, 0, traits->local_bytes);
    assert_in_range(l->grid.across << l->grid.lanes_log2, 1, l->group_size);
    assert_in_range(l->most_splits, 1, 65535);
    assert_in_range(l->most_batches * l->group_size, 1, INT32_MAX);
    if (p->request.family->scans) {
        check_scan_launch(p, l);
        return;
    }
    const stage_t *stage = &p->schedule.stage;
    const bool staged = p->schedule.recipe.stage.items && l == p->schedule.launches;
    const int64_t in_round = staged ? (int)stage->workers : l->group_size >> l->grid.lanes_log2;
    const geometry_t *g = geometry_of(p, l);
    /* Only some launches for bins have a team for each slice. */
    if (!p->request.bins || strcmp(l->kernel, "count_elements") == 0 ||
        strcmp(l->kernel, "fill_tables") == 0)
        assert_true(l->batches * in_round * l->grid.rounds >= (int64_t)g->workers);
    if (staged) {
        assert_true((uint64_t)l->batches * l->grid.rounds >= stage->box_count);
        assert_in_range(stage->pieces, 1, l->group_size * p->schedule.recipe.stage.loads);
        assert_true(p->schedule.geometry.tiles == 1 || stage->workers <= stage->teams);
    }
    if (p->schedule.recipe.whole_slices)
        return;
    if (strcmp(l->kernel, "fold") == 0 || strcmp(l->kernel, "count_elements") == 0 ||
        strcmp(l->kernel, "fill_tables") == 0 || strcmp(l->kernel, "select_values") == 0 ||
        strcmp(l->kernel, "radix_count") == 0 || strcmp(l->kernel, "apply_splits") == 0)
        assert_true((uint64_t)l->splits * l->grid.tiles_per_split >= p->schedule.geometry.tiles);
}
