/* What the planner's files share. */
#ifndef FCL_PLANNER_H
#define FCL_PLANNER_H

#include "plan.h"

/* Work-items that a GPU's compute unit can hold, roughly. */
#define ITEMS_PER_UNIT 1024

/* The widest load of a GPU's work-item. */
#define GPU_LOAD_BYTES 16

typedef struct {
    const fcl_request *request;
    const fcl_problem *problem;
    const fcl_traits *traits;
    foldcl_choices forced; /* with what they imply filled in */
    fcl_schedule *schedule;
    fcl_recipe *recipe;
    foldcl_error *error;
    int alignment;
    int element_bytes;   /* of the lead input */
    int64_t input_bytes; /* of all, counting broadcast elements each time */

    /* From fcl_plan_access. */
    fcl_aims aims;
    int run_axis;       /* the reduced axis that loads advance along */
    bool kept_is_inner; /* neighbouring workers are neighbours in memory */
    int64_t workers;
    int64_t vectors; /* workers along the first kept axis */
    int64_t runs;    /* per worker */
    int64_t units;   /* loads per run, at most */

    int64_t selection_turns; /* of top-k's loops, for each element at worst */
} fcl_planner;

/* How a group's work-items are shared out. All are powers of two, unless the group
 * is exactly `lanes` rows of `across`. */
typedef struct {
    int64_t group_size, lanes, across;
} fcl_team;

/* Chooses the layout, vector, load and unroll. */
foldcl_status fcl_plan_access(fcl_planner *p);

/* The part of that which chooses each input's load. `dense` is of the lead's units. */
void fcl_plan_loads(fcl_planner *p, bool dense);

/* Fills the geometry, targets and table, for tiles shared by `run_lanes`. */
void fcl_plan_geometry(fcl_planner *p, int64_t run_lanes);

/* Makes the team that the planner wants obey the forced choices and the
 * device, and picks the strategy, merge and exchange. Unless they shuffle,
 * work-items that cooperate need `item_bytes` of local memory each. */
foldcl_status fcl_settle_team(fcl_planner *p, fcl_team *team, int64_t item_bytes);

/* Whether a vector covers several rows of several columns. */
static inline bool fcl_is_folded(const fcl_recipe *recipe)
{
    return recipe->columns > 1 && recipe->rows > 1;
}

bool fcl_uses_local(const fcl_recipe *recipe);

/* Appends a launch that reads `bytes`. */
fcl_launch *fcl_add_launch(fcl_planner *p, fcl_kernel kernel, const fcl_team *team, int64_t workers,
                           int64_t rounds, int64_t splits, int64_t bytes);

/* The local memory that a launch may ask for, and the scratch that splitting may take. */
int64_t fcl_local_budget(const fcl_traits *traits);
int64_t fcl_scratch_budget(const fcl_planner *p);

/* The fewest splits of `steps` with which no work-item runs for long. */
int64_t fcl_least_splits(const fcl_planner *p, int64_t steps);

/* Refuses work-items with more steps than the device lets them finish. */
foldcl_status fcl_check_steps(const fcl_planner *p, int64_t steps);

/* How many jobs to cut the input into on a CPU. */
int64_t fcl_cpu_jobs(const fcl_planner *p);

/* An upper bound on sizeof(fold_t), and the same set in the recipe. */
int fcl_state_bytes(const fcl_planner *p, int width);
void fcl_plan_state(fcl_planner *p);

foldcl_status fcl_plan_segments(fcl_planner *p);
foldcl_status fcl_plan_records(fcl_planner *p);
foldcl_status fcl_plan_fold(fcl_planner *p);
foldcl_status fcl_plan_topk(fcl_planner *p);

#endif
