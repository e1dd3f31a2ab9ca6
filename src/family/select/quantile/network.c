#include "family/select/quantile/network.h"

#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

bool fcl_suits_network(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_quirks *quirks = &p->traits->quirks;
    const int most =
        fcl_select_policy_of(p->traits)->network.most_bytes / (quirks->few_registers ? 2 : 1);
    return !fcl_forces_any(request) && !request->aux_count && !quirks->small_blocks &&
           !quirks->breaks_networks && request->length > 0 &&
           request->length <= most / fcl_value_ordinal_bytes(request);
}

/* In a tray, only ABSENT marks what a mask leaves out. */
static bool suits_tray(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    return !p->kept_is_inner && p->problem->kept_rank == 1 && p->problem->reduced_rank == 1 &&
           request->length >= fcl_select_policy_of(p->traits)->network.tray_from &&
           !fcl_mistakes_absent(request);
}

foldcl_status fcl_plan_network(fcl_planner *p, fcl_quantile_detail *detail)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const int64_t length = p->request->length;
    p->forced.vector = p->forced.unroll = 1;
    TRY(fcl_plan_access(p, (fcl_reading){.one_output = true}));
    /* Three significant bits keep the programs few, and waste at most a fifth of the places. */
    const int64_t grain = max64(floor_pow2(length) / 4, 1);
    detail->network = (int)(ceil_div(length, grain) * grain);

    const int64_t row_bytes = (length | 1) * fcl_value_ordinal_bytes(p->request);
    const int64_t rows =
        min64(policy->network.most_tray_bytes, fcl_local_budget(p->traits)) / row_bytes;
    detail->tray = suits_tray(p) && rows >= p->traits->subgroup_width;
    fcl_team team = {min64(policy->network.group_size, detail->tray ? floor_pow2(rows) : INT32_MAX),
                     1, 1};
    p->forced.strategy = FOLDCL_STRATEGY_WORK_ITEM;
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){.no_exchange = true}));
    p->schedule->why_strategy = "a slice fits in registers";
    fcl_plan_geometry(p, 1);
    fcl_start_search(p, &detail->search);
    fcl_add_launch(p, "sort_slices", &team, p->workers, 1, 1, p->input_bytes)->local_bytes =
        detail->tray ? team.group_size * row_bytes : 0;
    fcl_note_launch(p, &detail->search, 0);
    return FOLDCL_OK;
}

/* Batcher's merge exchange, which sorts any number of places. */
static void define_pairs(fcl_text *text, int places)
{
    const int top = (int)ceil_pow2(places) / 2;
    fcl_text_add(text, "#define EACH_PAIR(X)");
    for (int bit = top; bit > 0; bit /= 2) {
        for (int above = 2 * top; above > bit; above /= 2) {
            const bool is_first = above > top;
            const int apart = is_first ? bit : above - bit;
            for (int i = 0; i + apart < places; i++)
                if ((i & bit) == (is_first ? 0 : bit))
                    fcl_text_printf(text, " X(%d, %d)", i, i + apart);
        }
    }
    fcl_text_add(text, "\n");
}

void fcl_add_network(const fcl_outline *o, const fcl_quantile_detail *detail)
{
    fcl_define_number(o, "NETWORK", detail->network);
    fcl_define_number(o, "TRAY", detail->tray);
    define_pairs(o->text, detail->network);
    fcl_include(o, "family/select/quantile/network.cl");
}
