#include "plan/kit.h"

#include "plan/launch.h"
#include "plan/states.h"

#include <stdio.h>

static bool uses_fp64(const fcl_outline *o)
{
    bool uses = o->request->has_code && o->traits->fp64;
    for (const fcl_slot *slot = o->request->slots;
         slot < o->request->slots + o->request->slot_count; slot++)
        uses |= fcl_real_bits(slot, o->traits) == 64 || fcl_part_of(slot->dtype) == FOLDCL_F64;
    for (int t = 0; t < fcl_tensor_count(o->request); t++)
        uses |= fcl_part_of(o->request->views[t].dtype) == FOLDCL_F64;
    return uses;
}

/* Its operators may see them otherwise. */
static foldcl_dtype held_type(const fcl_slot *slot)
{
    return fcl_part_of(slot->element);
}

void fcl_define_values(const fcl_outline *o, int slot, foldcl_dtype type)
{
    const fcl_dtype *dtype = fcl_dtype_of(type);
    const int channel = fcl_channel_of(o->request, slot);
    char real[16] = "x", imaginary[16];
    if (channel)
        snprintf(real, sizeof real, "x%d", channel);
    snprintf(imaginary, sizeof imaginary, "imaginary%d", channel);
    fcl_define(o, "VALUES", real);
    fcl_define(o, "IMAGINARIES",
               fcl_is_complex(o->request->slots[slot].element) ? imaginary : NULL);
    fcl_define_number(o, "IN_KIND", (int)dtype->kind);
    fcl_define_number(o, "IN_BYTES", dtype->size);
    fcl_define_number(o, "IN_SQUARES_FIT", fcl_squares_fit(type));
    fcl_define(o, "VALUE", dtype->value);
}

void fcl_define_arrays(const fcl_outline *o, const char *name, int slots)
{
    const fcl_request *request = o->request;
    fcl_text_printf(o->text, "#define %s(X)", name);
    for (int s = 0; s < slots; s++) {
        const char *type = fcl_dtype_of(held_type(&request->slots[s]))->value;
        if (fcl_channel_of(request, s) != s)
            continue;
        fcl_text_printf(o->text, " X(%s, x%.0d)", type, s);
        if (fcl_is_complex(request->slots[s].element))
            fcl_text_printf(o->text, " X(%s, imaginary%d)", type, s);
    }
    fcl_text_add(o->text, "\n");
}

/* Lists all the arrays of a block, and the channels. */
static void define_channels(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    fcl_define_arrays(o, "EACH_ARRAY", fcl_reading_slots(request));
    fcl_text_add(o->text, "#define EACH_CHANNEL(X)");
    for (int s = 0; s < fcl_reading_slots(request); s++)
        if (fcl_channel_of(request, s) == s)
            fcl_text_printf(o->text, " X(%d)", s);
    fcl_text_add(o->text, "\n");
}

/* Whether a slot takes in the input's elements as another type. */
static bool converts(const fcl_request *request, int slot)
{
    const fcl_slot *s = &request->slots[slot];
    return !s->of && s->element != request->views[s->input].dtype;
}

/* The first channel comes last, so that its defines stay for the family. */
static void add_maps(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    fcl_include(o, "read/mask.cl");
    for (int s = fcl_reading_slots(request) - 1; s >= 0; s--) {
        if (fcl_channel_of(request, s) != s)
            continue;
        fcl_define_values(o, s, held_type(&request->slots[s]));
        fcl_define_number(o, "CHANNEL", s);
        fcl_define_number(o, "CHANNEL_INPUT", request->slots[s].input);
        fcl_define_number(o, "CHANNEL_MAPS", request->slots[s].of != NULL);
        fcl_define_number(o, "CHANNEL_CONVERTS", converts(request, s));
        fcl_include(o, "read/channel.cl");
    }
    fcl_include(o, "read/map.cl");
}

static void define_inputs(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    fcl_define_number(o, "INPUTS", request->input_count);
    fcl_define_number(o, "PLACES", fcl_places(request));
    fcl_define_list(o, "EACH_INPUT", request->input_count);
    for (int i = 0; i < request->input_count; i++)
        fcl_text_printf(o->text, "#define INPUT_BYTES_%d %d\n", i,
                        fcl_dtype_of(request->views[i].dtype)->size);
    fcl_define_number(o, "LEAD", o->schedule->recipe.lead);
    fcl_define_number(o, "MAPS", fcl_maps(request));
    fcl_define_number(o, "MASKS", fcl_masks(request));
    fcl_define_number(o, "HAS_WHERE", request->where != NULL);
    fcl_define_number(o, "NARROW_LITERALS", request->narrow_literals);
    fcl_define_number(o, "PARAMETER_COUNT", request->parameter_count);
    fcl_text_add(o->text, "#define PARAMETER_VALUES(g)");
    for (int i = 0; i < request->parameter_count; i++) {
        const fcl_dtype *dtype = fcl_dtype_of(request->parameter_dtypes[i]);
        fcl_text_printf(o->text, " , as_%s((%s)(g)->parameter[%d])", dtype->value,
                        dtype->size == 4 ? "uint" : "ulong", i);
    }
    fcl_text_add(o->text, "\n");
}

/* GPUs have no narrow registers, so there such elements are best fetched as words. */
static bool fetches_words(const fcl_request *request, const fcl_recipe *r, int input)
{
    const int size = fcl_dtype_of(request->views[input].dtype)->size;
    return r->reader[input]->words && size < 4 && r->vector * size >= 4;
}

bool fcl_has_words(const fcl_request *request, const fcl_recipe *recipe)
{
    return (request->input_count == 1 || request->form) && !fcl_maps(request) &&
           !fcl_masks(request) && !converts(request, 0) && fetches_words(request, recipe, 0);
}

static void add_decoder(const fcl_outline *o, int input)
{
    const fcl_recipe *r = &o->schedule->recipe;
    const fcl_reader *reader = r->reader[input];
    const fcl_dtype *dtype = fcl_dtype_of(o->request->views[input].dtype);
    fcl_define_number(o, "INPUT", input);
    fcl_define(o, "SRC_STORAGE", dtype->storage);
    fcl_define(o, "SRC_VALUE", dtype->value);
    fcl_define_number(o, "SRC_BYTES", dtype->size);
    fcl_define_number(o, "SRC_KIND", (int)dtype->kind);
    fcl_define_number(o, "FORMAT_BITS", dtype->precision);
    fcl_define_number(o, "IS_POSITION", reader->counts);
    fcl_define_number(o, "IS_DENSE", reader->dense);
    fcl_define_number(o, "GATHERS", reader->gathers);
    fcl_define_number(o, "OVERREADS", reader->overreads);
    fcl_define_number(o, "COVERS", reader->covers);
    fcl_define_number(o, "FETCHES_WORDS", fetches_words(o->request, r, input));
    fcl_define_number(o, "DECODES", true);
    fcl_include(o, dtype->format);
    fcl_include(o, "read/decode.cl");
}

static void add_reader(const fcl_outline *o, int input)
{
    const fcl_recipe *r = &o->schedule->recipe;
    add_decoder(o, input);
    fcl_include(o, "read/address.cl");
    fcl_include(o, r->reader[input]->file);
    fcl_include(o, "read/fetch.cl");
    fcl_include(o, r->packed ? "read/packed.cl" : "read/spaced.cl");
}

static void add_staging(const fcl_outline *o)
{
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "HAS_WORDS", fcl_has_words(o->request, r));
    fcl_define_number(o, "STAGE_ITEMS", r->stage.items);
    fcl_define_number(o, "LOADS", r->stage.loads);
    fcl_define_number(o, "PIECE_ELEMENTS", r->stage.piece_elements);
    fcl_define_number(o, "WALK", r->stage.walk);
    fcl_define_number(o, "STAGE_IS_FLAT", r->stage.flat);
    fcl_include(o, "core/stage.h");
    fcl_include(o, "read/input.cl");
    fcl_include(o, "read/box.cl");
    for (int i = 0; i < o->request->input_count; i++) {
        add_decoder(o, i);
        if (i == 0)
            fcl_include(o, "read/block.cl");
        fcl_include(o, r->reader[i]->file);
    }
    add_maps(o);
    fcl_include(o, "read/stage.cl");
}

static void add_reading(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "HAS_WORDS", !r->packed && fcl_has_words(request, r));
    fcl_include(o, "read/cursor.cl");
    if (request->from_records) {
        fcl_include(o, "read/block.cl");
        return;
    }
    /* Normalising turns a lone input's strides positive, where the family lets it. */
    fcl_define_number(o, "MAY_REVERSE",
                      request->input_count > 1 || request->family->keeps_direction);
    fcl_define_number(o, "FILLS_BLOCKS", r->fills_blocks);
    fcl_include(o, "read/input.cl");
    for (int i = 0; i < request->input_count; i++)
        add_reader(o, i);
    fcl_include(o, "read/block.cl");
    add_maps(o);
    fcl_include(o, "read/read.cl");
}

void fcl_add_core(const fcl_outline *o)
{
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "ON_CPU", o->traits->cpu);
    fcl_define_number(o, "BREAKS_ASSEMBLY", o->traits->quirks.breaks_assembly);
    fcl_define_number(o, "BREAKS_BRANCHES", o->traits->quirks.breaks_branches);
    /* POCL 7.1's compiler can crash on a state that is shuffled and passed to calls. */
    fcl_define_number(o, "CALLS_ARE_CHEAP",
                      o->traits->quirks.cheap_calls && r->exchange != FOLDCL_EXCHANGE_SUBGROUPS);
    fcl_define_number(o, "BREAKS_SIGNS", o->traits->quirks.breaks_signs);
    fcl_define_number(o, "ROLLS_CALLS", fcl_rolls_calls(o->request, o->traits));
    fcl_define_number(o, "UNOPTIMISED", o->traits->quirks.unoptimised);
    fcl_define_number(o, "NVIDIA", o->traits->nvidia);
    fcl_define_number(o, "USES_FP64", uses_fp64(o));
    fcl_define_number(o, "READS_RECORDS", o->request->from_records || o->request->from_state);
    fcl_define_number(o, "APPLIES", o->request->family->applies);
    fcl_define_number(o, "WRITES_RECORDS", o->request->to_records);
    define_inputs(o);
    define_channels(o);
    fcl_define_values(o, 0, held_type(&o->request->slots[0]));
    fcl_define(o, "INDEX", r->index_bits == 32 ? "int" : "long");
    fcl_define_number(o, "INDEX_BITS", r->index_bits);
    fcl_define(o, "OFFSET", r->offset_bits == 32 ? "int" : "long");
    fcl_define_number(o, "ONE_RUN", r->one_run);
    fcl_define_number(o, "STREAMS", r->streams);
    fcl_define_number(o, "LOADS_LINES", r->loads_lines);
    fcl_define_number(o, "BACKWARD", r->backward);
    fcl_define_number(o, "VECTOR", r->vector);
    fcl_define_number(o, "COLUMNS", r->columns);
    fcl_define_number(o, "ROWS", r->rows);
    fcl_define_number(o, "WIDTH", r->width);
    fcl_define_number(o, "UNROLL", r->unroll);
    fcl_define_number(o, "SURE", (int)max64(r->sure, 1));
    fcl_define_number(o, "RAGGED", r->ragged);
    /* Aligned rows share the program of those that are peeled: their heads are empty. */
    fcl_define_number(o, "PEELS", r->reader[r->lead]->peels && r->columns == 1);
    fcl_define_number(o, "FRINGE", r->fringe);
    fcl_define_number(o, "PACKED", r->packed);
    fcl_define_number(o, "TRANSPOSES", r->transposed);
    fcl_define_number(o, "SPANS_RUNS", r->spans_runs);
    fcl_define_number(o, "PACK", r->pack ? r->pack : 1);
    fcl_define(o, "PACK_TYPE", !r->pack_bytes ? NULL : r->pack_bytes == 2 ? "ushort" : "uint");
    fcl_define_number(o, "GROUPED", r->grouped ? r->grouped : 1);
    fcl_define_number(o, "STRATEGY", (int)r->strategy);
    fcl_define_number(o, "READS_ALONE", r->reads_alone);
    fcl_define_number(o, "SPLITS_FIRST", r->splits_first);
    fcl_define_number(o, "STAGED", r->stage.items > 0);
    fcl_define_number(o, "WHOLE_SLICES", r->whole_slices);
    fcl_define_number(o, "FLAT_TARGETS", r->flat_targets);
    fcl_define_number(o, "GROUP_TREE", r->merge == FOLDCL_MERGE_TREE);
    fcl_define_number(o, "MERGE_EACH_STEP", r->merge == FOLDCL_MERGE_EACH_STEP);
    fcl_define_number(o, "TARGETS", o->request->target_count);
    fcl_define_list(o, "EACH_TARGET", o->request->target_count);
    static const char *const files[] = {"core/arguments.h", "core/types.cl",      "core/hide.cl",
                                        "core/local.h",     "core/components.cl", "core/walk.cl",
                                        "write/targets.cl", "core/parameters.cl", "team/team.cl"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        fcl_include(o, files[i]);
    if (r->stage.items)
        add_staging(o);
    else
        add_reading(o);
}

void fcl_add_merging(const fcl_outline *o)
{
    static const char *const exchanges[] = {
        [FOLDCL_EXCHANGE_LOCAL] = "team/exchange_local.cl",
        [FOLDCL_EXCHANGE_PTX] = "team/exchange_ptx.cl",
        [FOLDCL_EXCHANGE_SUBGROUPS] = "team/exchange_subgroups.cl",
    };
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "NATIVE_SUBGROUPS", r->exchange == FOLDCL_EXCHANGE_SUBGROUPS);
    fcl_define_number(o, "SHUFFLE", (int)o->traits->shuffle);
    fcl_define_number(o, "BREAKS_STATE_LOADS", o->traits->quirks.breaks_state_loads);
    fcl_include(o, "team/publish.cl");
    fcl_include(o, exchanges[r->exchange]);
    fcl_include(o, r->strategy == FOLDCL_STRATEGY_WORK_ITEM ? "team/merge_alone.cl"
                   : r->merge == FOLDCL_MERGE_TREE          ? "team/merge_tree.cl"
                                                            : "team/merge_subgroups.cl");
    fcl_include(o, "team/merge.cl");
}
