#include "families.h"

typedef struct {
    family_t item[MOST_FAMILIES + 1];
    int count;
} list_t;

static family_t *add(list_t *list, const char *name, const char *path, trial_t trial,
                     foldcl_choices choices)
{
    assert_in_range(list->count, 0, MOST_FAMILIES - 1);
    trial.choices = choices;
    /* Ties test the rule for them, and own sums add them up exactly. */
    trial.data = trial.data ? trial.data : DATA_TIES;
    list->item[list->count] = (family_t){name, path, trial};
    return &list->item[list->count++];
}

static const foldcl_choices any, items = {FOLDCL_STRATEGY_WORK_ITEM};

static trial_t pair(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes)
{
    return with(matrix(dtype, rows, columns, axes), {FOLDCL_SUM}, {FOLDCL_ARGMAX});
}

static void add_strategies(list_t *l)
{
    trial_t t = pair(FOLDCL_F32, 3, 701, ALONG_ROWS);
    t.padding = 1;
    add(l, "work-items, with splits", "team/merge_alone.cl fold() merge_splits()", t,
        (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .splits = 3});
    add(l, "subgroups", "STRATEGY=2 MERGE_EACH_STEP=0 team/merge_subgroups.cl", t,
        (foldcl_choices){.merge = FOLDCL_MERGE_AT_END});
    add(l, "subgroups that merge each step", "STRATEGY=2 MERGE_EACH_STEP=1", t,
        (foldcl_choices){.merge = FOLDCL_MERGE_EACH_STEP, .vector = 2});
    add(l, "a group through subgroups", "STRATEGY=3 team/merge_subgroups.cl", t,
        (foldcl_choices){.merge = FOLDCL_MERGE_SUBGROUPS, .splits = 2});
    add(l, "a group by a tree", "STRATEGY=3 team/merge_tree.cl", t,
        (foldcl_choices){.merge = FOLDCL_MERGE_TREE});
}

static void add_layouts(list_t *l)
{
    add(l, "columns", "ROWS=1 !COLUMNS=1 PACKED=0", pair(FOLDCL_I16, 70, 24, DOWN_COLUMNS), any);
    add(l, "a group cut to fit columns", "odd-group", pair(FOLDCL_F32, 900, 17, DOWN_COLUMNS),
        (foldcl_choices){.vector = 2, .splits = 2});
    add(l, "packed rows", "read/packed.cl", pair(FOLDCL_F16, 67, 3, ALONG_ROWS), any);
    add(l, "vectors that span rows", "COLUMNS=3 !ROWS=1", pair(FOLDCL_U8, 301, 3, DOWN_COLUMNS),
        any);
    add(l, "shifted loads", "read/shifted.cl", pair(FOLDCL_BF16, 5, 101, ALONG_ROWS), any);
    const trial_t axes = {
        FOLDCL_I64, 6, {3, 2, 3, 2, 3, 2}, .axes = 21, .results = RESULTS_TRANSPOSED};
    add(l, "a table of axes", "table", with(axes, {FOLDCL_MEAN, FOLDCL_F32}, {FOLDCL_ARGMIN}),
        (foldcl_choices){.vector = 1});
}

/* Each is just large enough for a device of one compute unit to stage it. */
static void add_stages(list_t *l)
{
    trial_t t = pair(FOLDCL_F16, 801, 21, ALONG_ROWS);
    t.padding = 3;
    add(l, "staged rows in words", "read/staged.cl WALK=3 WHOLE_SLICES=1", t, any)->staged = true;
    add(l, "staged rows that lanes share", "WALK=3 WHOLE_SLICES=0 HAS_WORDS=1",
        pair(FOLDCL_I8, 67, 501, ALONG_ROWS), any)
        ->staged = true;
    add(l, "staged columns", "WALK=1 STAGE_IS_FLAT=0 merge_splits()",
        with(matrix(FOLDCL_U8, 1100, 301, DOWN_COLUMNS), {FOLDCL_MAX}), any)
        ->staged = true;
    t = with(((trial_t){FOLDCL_F32, 3, {31, 91, 3}, .axes = 5}), {FOLDCL_SUM});
    t.map = MAP_DOT;
    t.operands[0].broadcast = 1;
    add(l, "staged axes with a broadcast input", "WALK=2 read/unstaged.cl", t, any)->staged = true;
}

static void add_jobs(list_t *l)
{
    add(l, "columns in streams", "STREAMS=1 family/fold/columns.cl",
        pair(FOLDCL_F32, 301, 37, DOWN_COLUMNS), (foldcl_choices){.vector = 4})
        ->on_cpu = true;
    const trial_t runs = {FOLDCL_F32, 3, {5, 3, 70}, .axes = 5};
    add(l, "panels", "PANEL_TAKES_RUNS=1 family/fold/panels.cl", with(runs, {FOLDCL_SUM}),
        (foldcl_choices){.vector = 4})
        ->on_cpu = true;
    const trial_t pooling = {FOLDCL_F32, 4, {2, 5, 3, 16}, .axes = 5};
    add(l, "a block of several runs", "SPANS_RUNS=1", with(pooling, {FOLDCL_ARGMAX}), any)->on_cpu =
        true;
}

/* Large enough for a CPU, and for a GPU of one compute unit. */
static void add_deferrals(list_t *l)
{
    const trial_t t = with(((trial_t){FOLDCL_F32, 3, {801, 7, 3}, .axes = 5}), {FOLDCL_SUM});
    const char *path = "family/fold/deferred.cl merge_deferred()";
    add(l, "deferred axes on a CPU", path, t, any)->on_cpu = true;
    add(l, "deferred axes on a GPU", path, t, any)->staged = true;
}

static void add_transposes(list_t *l)
{
    add(l, "transposed rows", "read/transposed.cl PACK=1 family/fold/lines.cl",
        pair(FOLDCL_F32, 37, 29, ALONG_ROWS), any)
        ->on_cpu = true;
    add(l, "transposed rows inside the run", "read/transposed.cl PACK=3",
        with(((trial_t){FOLDCL_I16, 3, {23, 19, 3}, .axes = 5}), {FOLDCL_SUM}), any)
        ->on_cpu = true;
    add(l, "groups of columns", "read/grouped.cl GROUPED=3 WHOLE_SLICES=1",
        with(((trial_t){FOLDCL_F32, 3, {23, 4, 3}, .axes = 2}), {FOLDCL_SUM}, {FOLDCL_ARGMAX}), any)
        ->on_cpu = true;
}

static void add_operators(list_t *l)
{
    const foldcl_choices narrow = {.vector = 2, .unroll = 2};
    trial_t t = matrix(FOLDCL_F32, 3, 150, ALONG_ROWS);
    t.data = DATA_SPECIAL;
    add(l, "reals",
        "ops/variance.cl ops/norm2.cl ops/logsumexp.cl ops/extreme.cl core/formats/half.cl",
        with(t, {FOLDCL_VAR}, {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP}, {FOLDCL_MIN, FOLDCL_F16}),
        narrow);
    add(l, "reals without NaN", "SKIP_NAN=1 COUNTS=1 ops/count.cl core/formats/bfloat.cl",
        with(t, {FOLDCL_STD, .skip_nan = true}, {FOLDCL_MEAN, .skip_nan = true},
             {FOLDCL_MAXABS, FOLDCL_BF16, .skip_nan = true}, {FOLDCL_COUNT}),
        narrow);
    t.dtype = FOLDCL_I8;
    t.data = DATA_FACTORS;
    add(l, "integers", "ops/int_prod.cl ops/int_variance.cl ops/int_sum.cl core/formats/bool.cl",
        with(t, {FOLDCL_PROD}, {FOLDCL_VAR, FOLDCL_F32}, {FOLDCL_SUMSQ}, {FOLDCL_ALL}), narrow);
    t = matrix(FOLDCL_I64, 3, 7, ALONG_ROWS);
    add(l, "64-bit integers with a masked tail", "ops/int_sum.cl ops/int_mean.cl VECTOR=2",
        with(t, {FOLDCL_SUM}, {FOLDCL_MEAN, FOLDCL_F32}, {FOLDCL_ARGMAX}), narrow);
    t = matrix(FOLDCL_F32, 3, 3001, ALONG_ROWS);
    t.data = DATA_CONSTANT;
    add(l, "compensated sums", "ops/sum.cl VECTOR=1 UNROLL=1 !merge_splits()", t,
        (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1, .splits = 1});
}

static void add_topk(list_t *l)
{
    trial_t t = matrix(FOLDCL_F32, 2, 601, ALONG_ROWS);
    add(l, "top-k in registers", "LIST=4 NETWORK=0 select_entries()",
        with(matrix(FOLDCL_F32, 601, 2, DOWN_COLUMNS), {FOLDCL_TOPK, .k = 3}),
        (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .splits = 2});
    add(l, "top-k in a heap", "LIST=0 RADIX=0 family/select/topk/item.cl merge_lists()",
        with(t, {FOLDCL_TOPK, .k = 70}), (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .splits = 3});
    add(l, "top-k by a network", "family/select/topk/network.cl select_values()",
        with(matrix(FOLDCL_BF16, 5, 77, ALONG_ROWS), {FOLDCL_TOPK, .k = 6, .smallest = true}),
        items);
    t.data = DATA_SPECIAL;
    add(l, "top-k by a team", "family/select/topk/team.cl select_entries()",
        with(t, {FOLDCL_TOPK, .k = 7}), (foldcl_choices){.splits = 2});
    t.data = DATA_ASCENDING;
    add(l, "top-k by a team that sorts", "family/select/topk/team.cl RADIX=0",
        with(matrix(FOLDCL_F32, 2, 151, ALONG_ROWS), {FOLDCL_TOPK, .k = 40}), any);
    add(l, "top-k by a team that merges", "merge_tiles() MERGED=16",
        with(matrix(FOLDCL_F32, 4, 601, ALONG_ROWS), {FOLDCL_TOPK, .k = 256}),
        (foldcl_choices){.splits = 2})
        ->samples = true;
    add(l, "top-k by radix select", "radix_count() radix_gather() merge_lists()",
        with(matrix(FOLDCL_I16, 1, 2300, ALONG_ROWS), {FOLDCL_TOPK, .k = 2100}), items);
    add(l, "top-k by twins", "family/select/topk/twins.cl LIGHT_ENTRIES=1",
        with(matrix(FOLDCL_F16, 21, 51, ALONG_ROWS), {FOLDCL_TOPK, .k = 3}), any);
    t = matrix(FOLDCL_F32, 1, 270001, ALONG_ROWS);
    t.data = DATA_RANDOM;
    add(l, "top-k from a sample", "sift_row()", with(t, {FOLDCL_TOPK, .k = 260}), any)->samples =
        true;
    t = matrix(FOLDCL_F32, 1, 700, ALONG_ROWS);
    add(l, "top-k by a sieve", "family/select/topk/sieve.cl", with(t, {FOLDCL_TOPK, .k = 200}), any)
        ->on_cpu = true;
    t.lengths = LENGTHS_ONE_HUGE;
    t.segments = 9;
    add(l, "top-k of segments", "family/select/topk/gather.cl", with(t, {FOLDCL_TOPK, .k = 40}),
        any);
    add(l, "a median of segments beside a sum", "family/select/quantile/team.cl HOLDS=0",
        with(t, {FOLDCL_MEDIAN}, {FOLDCL_SUM}), (foldcl_choices){.vector = 2, .unroll = 2});
}

/* Ties flood a shortlist, and special values crowd its buckets. */
static void add_shortlists(list_t *l)
{
    trial_t t = with(matrix(FOLDCL_BF16, 5, 203, ALONG_ROWS), {FOLDCL_TOPK, .k = 6});
    add(l, "top-k by a shortlist of few", "family/select/topk/shortlist/few.cl", t, any);
    t = with(matrix(FOLDCL_F32, 3, 901, ALONG_ROWS), {FOLDCL_TOPK, .k = 70});
    const char *buckets = "family/select/topk/shortlist/buckets.cl";
    add(l, "top-k by a flooded shortlist", buckets, t, any);
    t.data = DATA_SPECIAL;
    add(l, "top-k by crowded buckets", buckets, t, any);
    t.data = DATA_RANDOM;
    add(l, "top-k by buckets", buckets, t, any);
    t.shape[0] = 1;
    t.shape[1] = 400001;
    add(l, "top-k by comparing what a sample leaves", "sift_row() rank_sifted()",
        with(t, {FOLDCL_TOPK, .k = 210}), any)
        ->samples = true;
}

static void add_quantiles(list_t *l)
{
    static const double q[] = {0.3, 0.99};
    const trial_output two = {FOLDCL_QUANTILE, FOLDCL_F32, .q = q, .q_count = 2};
    trial_t t = with_outputs(matrix(FOLDCL_F32, 37, 11, ALONG_ROWS), &two, 1);
    t.data = DATA_SPECIAL;
    add(l, "quantiles by a network", "family/select/quantile/network.cl TRAY=1", t, any);
    add(l, "quantiles by bisecting", "family/select/quantile/bisect.cl", t, any)->on_cpu = true;
    t.shape[0] = 5;
    t.shape[1] = 131;
    add(l, "quantiles by a team, beside a maximum", "family/select/quantile/team.cl",
        with(t, two, {FOLDCL_MAX}), any);
    const foldcl_choices split = {.unroll = 2, .splits = 2};
    add(l, "quantiles in passes", "count_digits() BRACKETS=0 STEERS=0",
        with_outputs(matrix(FOLDCL_I16, 3, 301, ALONG_ROWS), &two, 1), split);
    t = with(matrix(FOLDCL_F32, 1001, 3, DOWN_COLUMNS), {FOLDCL_MEDIAN});
    t.data = DATA_RANDOM;
    add(l, "a median in steered passes", "count_steered()", t, split);
    t = with(matrix(FOLDCL_F32, 1, 200003, ALONG_ROWS), {FOLDCL_MEDIAN});
    t.data = DATA_RANDOM;
    add(l, "a median of a sample's candidates", "sift_input()", t, any)->samples = true;
    t.dtype = FOLDCL_U16;
    add(l, "a median of squeezed counts", "count_squeezed()", with(t, {FOLDCL_MEDIAN, FOLDCL_F32}),
        any)
        ->samples = true;
}

static void add_code(list_t *l)
{
    trial_t t = with(matrix(FOLDCL_F32, 5, 203, ALONG_ROWS), {FOLDCL_SUM, .doubled = true});
    t.map = MAP_MASKED;
    t.operands[0].broadcast = 1;
    t.operands[1] = (trial_operand){FOLDCL_F16, .broadcast = 2};
    t.operands[2] = (trial_operand){FOLDCL_U8, .own_layout = true, .layout = RESULTS_REVERSED};
    add(l, "maps", "INPUTS=4 read/splat.cl read/gather.cl OUT_MAP=foldcl_map_0", t, any);
    /* Rusticl 22 crashes on these two, unless their kernels copy the geometry. */
    t = with(matrix(FOLDCL_F32, 1, 2300, ALONG_ROWS), {FOLDCL_TOPK, .k = 2100});
    t.map = MAP_DOT;
    add(l, "radix select of two inputs", "INPUTS=2 radix_count()", t, items);
    t = with(t, {FOLDCL_SUM});
    t.lengths = LENGTHS_POWER_LAW;
    t.segments = 70;
    add(l, "segments of two inputs", "INPUTS=2 !STRATEGY=1 fold_segments()", t,
        (foldcl_choices){.vector = 1, .splits = 1});
    t = with(matrix(FOLDCL_I32, 5, 203, ALONG_ROWS), {FOLDCL_SUM, .own = OWN_WITH_HELPERS},
             {FOLDCL_ARGMAX, .own = OWN_PLAIN});
    add(l, "own operators", "ops/own.cl ON_CPU=0", t, any);
    /* Mesa 25 gets this wrong if it unrolls the loops over columns. */
    const trial_t columns = matrix(FOLDCL_F32, 9, 24, DOWN_COLUMNS);
    add(l, "own operators side by side", "ops/own.cl COLUMNS=2",
        with(columns, {FOLDCL_ARGMAX, .own = OWN_PLAIN}), (foldcl_choices){.vector = 2});
    add(l, "own operators in components", "ops/own.cl ON_CPU=1 ROWS=4 read/loose.cl", t,
        (foldcl_choices){.vector = 4, .unroll = 2})
        ->on_cpu = true;
}

static void add_parts(list_t *l)
{
    const foldcl_choices lean = {.vector = 2, .unroll = 2, .splits = 2};
    trial_t t = pair(FOLDCL_F32, 1, 2500, ALONG_ROWS);
    t.lengths = LENGTHS_POWER_LAW;
    t.segments = 70;
    add(l, "segments by groups", "!STRATEGY=1 find_cuts() fold_segments() merge_segments()", t,
        (foldcl_choices){.splits = 3});
    t.lengths = LENGTHS_ONE_HUGE;
    t.segments = 900;
    add(l, "segments by work-items", "STRATEGY=1 find_cuts() fold_segments() merge_segments()", t,
        (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .splits = 5});
    t = with(matrix(FOLDCL_F32, 3, 150, ALONG_ROWS), {FOLDCL_MEAN, .exact = true});
    t.data = DATA_WIDE;
    add(l, "exact sums of wide data", "ops/exact.cl", t, any);
    t.data = DATA_OFFSET;
    add(l, "exact sums", "ops/exact.cl", t, any);
    t = with(matrix(FOLDCL_F32, 9, 50, ALONG_ROWS), {FOLDCL_PROD}, {FOLDCL_MEAN}, {FOLDCL_STD});
    t.data = DATA_SWINGS;
    add(l, "scaled states", "ops/prod.cl ops/scaled_sum.cl ops/powers.cl", t, lean);
    t.data = DATA_FAINT;
    add(l, "an element kept apart", "ops/logsumexp.cl", with(t, {FOLDCL_LOGSUMEXP}), lean);
    t = pair(FOLDCL_F32, 3, 300, ALONG_ROWS);
    t.way = BY_STATES;
    add(l, "states", "family/fold/records.cl records()", t,
        (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1});
    add(l, "states of top-k", "family/select/topk/records.cl records()",
        with(t, {FOLDCL_TOPK, .k = 4}), (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1});
}

static void add_masks(list_t *l)
{
    const foldcl_choices lean = {.vector = 2, .unroll = 2};
    trial_t t = with(matrix(FOLDCL_I16, 5, 203, ALONG_ROWS), {FOLDCL_SIZE},
                     {FOLDCL_ARGMAX, .last_index = true}, {FOLDCL_MEAN, .of = MAP_PLACES},
                     {FOLDCL_SUM, .own = OWN_PLAIN, .of = MAP_SQUARE});
    t.where = MASK_INPUT;
    t.operands[0].dtype = FOLDCL_BOOL;
    add(l, "a mask, positions, and maps for each output", "ops/size.cl read/position.cl", t, lean);
    t = with(matrix(FOLDCL_F16, 801, 21, ALONG_ROWS), {FOLDCL_MAX});
    t.where = MASK_CAUSAL;
    /* The input then ends with a word. Oclgrind would take all of a half-staged one as undefined.
     */
    t.padding = 3;
    add(l, "staged rows with positions", "read/staged.cl IS_POSITION=1", t, any)->staged = true;
    t = with(matrix(FOLDCL_F32, 3, 601, ALONG_ROWS), {FOLDCL_TOPK, .k = 5, .last_index = true});
    t.where = MASK_CAUSAL;
    add(l, "top-k with ranks that nothing fills", "family/select/topk/team.cl", t, lean);
}

static void add_types(list_t *l)
{
    const foldcl_choices lean = {.vector = 2, .unroll = 2};
    trial_t t =
        with(matrix(FOLDCL_C64, 3, 150, ALONG_ROWS), {FOLDCL_PROD}, {FOLDCL_MEAN}, {FOLDCL_NORM2});
    t.data = DATA_FACTORS;
    add(l, "complex numbers", "core/formats/complex.cl ops/complex_prod.cl write/complex.cl", t,
        lean);
    t = with(matrix(FOLDCL_F8E4M3, 3, 301, ALONG_ROWS), {FOLDCL_SUM}, {FOLDCL_MAX, FOLDCL_F8E5M2});
    t.data = DATA_SPECIAL;
    add(l, "8-bit floats", "core/formats/float8.cl", t, (foldcl_choices){.vector = 4, .unroll = 2});
}

static void add_applies(list_t *l)
{
    trial_t t = applying(matrix(FOLDCL_BF16, 5, 120, ALONG_ROWS), FOLDCL_LAYER_NORM, .weight = true,
                         .bias = true, .in_place = true);
    t.data = DATA_OFFSET;
    add(l, "a norm of rows that are held", "family/apply/once.cl family/apply/norms.cl", t,
        (foldcl_choices){.layout = FOLDCL_LAYOUT_ROWS,
                         .merge = FOLDCL_MERGE_SUBGROUPS,
                         .vector = 2,
                         .unroll = 2,
                         .lanes = 32});
    t = applying(matrix(FOLDCL_F16, 37, 7, ALONG_ROWS), FOLDCL_SOFTMAX, .dtype = FOLDCL_F32);
    t.padding = 1;
    t.where = MASK_CAUSAL;
    add(l, "a softmax through a tray", "family/apply/tray.cl family/apply/softmax.cl", t,
        (foldcl_choices){.unroll = 4, .lanes = 2});
    t = applying(with(matrix(FOLDCL_F32, 6, 8, DOWN_COLUMNS), {FOLDCL_MAXABS}),
                 .then = THEN_QUANTISE, .dtype = FOLDCL_F8E4M3);
    add(l, "columns that are held, and quantised", "family/apply/once.cl family/apply/then.cl", t,
        (foldcl_choices){.vector = 4, .unroll = 3, .lanes = 2});
    t = applying(matrix(FOLDCL_F32, 3, 11, ALONG_ROWS), FOLDCL_RMS_NORM, .weight = true);
    add(l, "rows that are held with a tail", "HAS_TAIL=1", t, (foldcl_choices){.vector = 4})
        ->on_cpu = true;
    t = applying(matrix(FOLDCL_BF16, 5, 523, ALONG_ROWS), FOLDCL_RMS_NORM, .weight = true,
                 .in_place = true);
    add(l, "rows that are held with a fringe", "FRINGE=1 MARGIN=4 read/shifted.cl", t,
        (foldcl_choices){.vector = 4, .unroll = 5, .lanes = 32});
    t = applying(((trial_t){FOLDCL_F16, 3, {3, 4, 6}, .axes = 6}), FOLDCL_RMS_NORM, .weight = true);
    t.operands[OPERAND_WEIGHT].broadcast = 5;
    add(l, "a weight that is repeated", "read/repeated.cl COVERS=2", t,
        (foldcl_choices){.layout = FOLDCL_LAYOUT_ROWS, .vector = 4, .unroll = 2, .lanes = 4});
    t = applying(((trial_t){FOLDCL_F32, 3, {801, 8, 3}, .axes = 5}), FOLDCL_NORMALIZE);
    add(l, "an apply with deferred axes",
        "family/apply/deferred.cl merge_deferred() apply_splits()", t, any)
        ->staged = true;
    t = applying(matrix(FOLDCL_F16, 3, 701, ALONG_ROWS), FOLDCL_LOG_SOFTMAX);
    add(l, "rows that are read twice", "family/apply/twice.cl apply()", t,
        (foldcl_choices){.vector = 4, .unroll = 2, .lanes = 4, .splits = 1});
    t = applying(with(matrix(FOLDCL_F32, 203, 6, DOWN_COLUMNS), {FOLDCL_ARGMAX, .no_values = true}),
                 .then = THEN_OFFSET);
    add(l, "an apply in splits", "merge_splits() apply_splits()", t,
        (foldcl_choices){.vector = 2, .unroll = 2, .splits = 3});
    t = applying(matrix(FOLDCL_F32, 1, 1500, ALONG_ROWS), FOLDCL_NORMALIZE);
    t.lengths = LENGTHS_ONE_HUGE;
    t.segments = 40;
    add(l, "an apply to segments", "family/apply/segments.cl apply_rest()", t,
        (foldcl_choices){.vector = 2, .unroll = 1, .splits = 4});
}

static void add_histograms(list_t *l)
{
    trial_t t = with(matrix(FOLDCL_U8, 22001, 3, DOWN_COLUMNS), {FOLDCL_SIZE});
    t.data = DATA_RANDOM;
    t.padding = 1;
    add(l, "a histogram of each channel's bytes", "count_bytes() CHANNELS=3 BINNING=2",
        in_bins(t, HISTOGRAM_EQUAL, 64, 0, 256), any);
    t = with(matrix(FOLDCL_U16, 1, 6007, ALONG_ROWS), {FOLDCL_SIZE});
    t.data = DATA_RANDOM;
    add(l, "a histogram in windows", "WINDOWS=1 GATHERS_RUNS=0 BINNING=1",
        in_bins(t, HISTOGRAM_EQUAL, 16384, 49152, 65536), any);
    t = with(matrix(FOLDCL_F32, 3, 1001, ALONG_ROWS), {FOLDCL_SIZE},
             {FOLDCL_SUM, .of = MAP_WEIGHT});
    t.data = DATA_SPECIAL;
    add(l, "a histogram with weights", "count_elements() BINNING=3",
        in_bins(t, HISTOGRAM_EQUAL, 40, -2, 2), any);
    add(l, "short histograms with given edges", "fill_tables() LOCAL_TABLES=1 BINNING=4",
        in_bins(with(matrix(FOLDCL_F32, 301, 11, ALONG_ROWS), {FOLDCL_SIZE}), HISTOGRAM_EDGES, 9,
                -2, 2),
        items);
}

static void add_labels(list_t *l)
{
    trial_t t = with(matrix(FOLDCL_F32, 31, 67, 0), {FOLDCL_STD}, {FOLDCL_ARGMAX});
    t.data = DATA_WIDE;
    add(l, "labels in counters", "CACHED=0 PASSES=2 family/bins/counters/moments.cl",
        in_bins(t, LABELS_STRAY, 20), (foldcl_choices){.splits = 2});
    t = with(t, {FOLDCL_MEAN, .of = MAP_COLUMN}, {FOLDCL_MIN, .of = MAP_ROW});
    add(l, "labels in a cache", "CACHED=1 family/bins/counters/integer.cl",
        in_bins(t, LABELS_STRAY, 9001), any);
    t = in_bins(with(t, {FOLDCL_LOGSUMEXP}, {FOLDCL_ARGMAX, .own = OWN_PLAIN}), LABELS_STRAY, 300);
    t.data = DATA_RANDOM;
    add(l, "labels that are sorted", "move_entries() merge_spans()", t,
        (foldcl_choices){.splits = 2});
    add(l, "labels in tables on a CPU", "family/bins/tables/waiting.cl LOCAL_TABLES=0", t,
        (foldcl_choices){.splits = 2})
        ->on_cpu = true;
    add(l, "labels in copies of a table on a CPU", "family/bins/tables/copies.cl COPIES=8",
        in_bins(t, LABELS_STRAY, 5), any)
        ->on_cpu = true;
    t = in_bins(with(t, {FOLDCL_PROD}), LABELS_BLOBS, 3);
    t.data = DATA_FACTORS;
    add(l, "labels in tables", "LOCAL_TABLES=1 merge_tables()", t, any);
    t.data = DATA_TIES;
    add(l, "medians by label", "choose_digits() family/bins/ranks.cl",
        with(t, {FOLDCL_MEDIAN}, {FOLDCL_SIZE}), any);
    t = matrix(FOLDCL_F32, 1, 4001, ALONG_ROWS);
    t.data = DATA_SPECIAL;
    add(l, "labels in compact counters", "CACHED=0 NEAR_WORDS=4",
        in_bins(with(t, {FOLDCL_SUM}), LABELS_RANDOM, 2000), any);
}

static void add_scans(list_t *l)
{
    const foldcl_choices small_tiles = {.unroll = 3, .group_size = 32, .lanes = 32};
    trial_t t =
        scanning(with(matrix(FOLDCL_F32, 41, 33, ALONG_ROWS), {FOLDCL_SUM}), .in_place = true);
    add(l, "a scan of short rows", "scan_tiles() FLAT_STEP=1 ONE_COLUMN=1 !summarise()", t, any);
    t = scanning(with(matrix(FOLDCL_F16, 3, 1101, ALONG_ROWS), {FOLDCL_SUM}), .exclusive = true,
                 .reverse = true);
    add(l, "a scan of long rows, which NVIDIA chains", "scan_tiles() FLAT_STEP=-1", t, small_tiles);
    t = scanning(with(matrix(FOLDCL_F32, 1001, 3, DOWN_COLUMNS), {FOLDCL_ARGMAX, .own = OWN_PLAIN},
                      {FOLDCL_VAR}),
                 .reverse = true);
    t.lengths = LENGTHS_ONE_HUGE;
    t.segments = 40;
    t.where = MASK_CAUSAL;
    add(l, "a scan of segments in splits",
        "summarise() scan_splits() FLAT_STEP=0 SEGMENTED=1 COMMUTES=0", t,
        (foldcl_choices){FOLDCL_STRATEGY_WORK_GROUP, .unroll = 3, .splits = 5});
    t = scanning(with(matrix(FOLDCL_C64, 37, 70, DOWN_COLUMNS), {FOLDCL_SUM}), .exclusive = true);
    add(l, "a scan down columns", "scan_columns() summarise() write/parts.cl", t,
        (foldcl_choices){.vector = 2, .unroll = 2, .splits = 3});
    t = scanning(with(matrix(FOLDCL_F32, 5, 300, DOWN_COLUMNS), {FOLDCL_SUM}));
    t.varies = true;
    t.spare[0] = 3;
    add(l, "a scan whose shape varies, and which has kernels to spare",
        "scan_columns() IN_STEP=1 !summarise()", t, any);
    t = scanning(with(matrix(FOLDCL_F32, 331, 3, DOWN_COLUMNS), {FOLDCL_SUM}), .exclusive = true);
    add(l, "a scan in a CPU's vectors", "scan_strips() ACROSS=3 ops/slot/shift.cl", t, any)
        ->on_cpu = true;
    t = scanning(
        with(matrix(FOLDCL_I16, 101, 7, DOWN_COLUMNS), {FOLDCL_MAX, .indices = FOLDCL_I32}),
        .exclusive = true);
    add(l, "a scan on a CPU", "scan_panels() summarise() RAGGED=1", t,
        (foldcl_choices){.vector = 2, .splits = 3})
        ->on_cpu = true;
    t = scanning(with(matrix(FOLDCL_F32, 1, 3001, ALONG_ROWS), {FOLDCL_MEAN}), .reverse = true);
    t.way = BY_HOST;
    t.stream.max_memory = 32768;
    add(l, "a scan in a stream", "scan_columns() READS_RECORDS=1", t, any);
}

const family_t *families(void)
{
    static list_t list;
    list.count = 0;
    add_strategies(&list);
    add_layouts(&list);
    add_stages(&list);
    add_jobs(&list);
    add_deferrals(&list);
    add_transposes(&list);
    add_operators(&list);
    add_topk(&list);
    add_shortlists(&list);
    add_quantiles(&list);
    add_code(&list);
    add_parts(&list);
    add_masks(&list);
    add_types(&list);
    add_applies(&list);
    add_histograms(&list);
    add_labels(&list);
    add_scans(&list);
    return list.item;
}
