#include "family/bins/layout.h"

#include "family/bins/detail.h"
#include "plan/slots.h"

#include <stdio.h>
#include <string.h>

/* As in counters/count.cl and ops/slot/interface.cl. */
enum { TEST_NONE, TEST_ZERO, TEST_NONZERO };
enum { TERM_VALUE, TERM_SQUARE, TERM_MAGNITUDE };

/* The files of cl/ops whose states can be made from counters. */
typedef enum {
    SIZE,
    COUNT,
    INT_SUM,
    INT_MEAN,
    INT_VARIANCE,
    SUM,
    SCALED_SUM,
    EXACT,
    VARIANCE,
    NORM2,
    EXTREME,
    ARG,
    OTHER
} body_t;
static const char *const bodies[] = {"size",         "count", "int_sum",    "int_mean",
                                     "int_variance", "sum",   "scaled_sum", "exact",
                                     "variance",     "norm2", "extreme",    "arg"};

static body_t body_of(const fcl_slot *slot, int index_bits)
{
    char file[32];
    body_t body = SIZE;
    for (; body < OTHER; body++) {
        snprintf(file, sizeof file, "ops/%s.cl", bodies[body]);
        if (strcmp(fcl_slot_body(slot, index_bits)->file, file) == 0)
            break;
    }
    return body;
}

/* Whether two slots see the same values, and leave out the same. */
static bool see_alike(const fcl_request *request, const fcl_counter *a, const fcl_counter *b)
{
    const fcl_slot *first = &request->slots[a->slot], *second = &request->slots[b->slot];
    const bool counts_all = a->kind == COUNTER_COUNT && a->variant == TEST_NONE;
    if (counts_all && !first->skip_nan && !second->skip_nan)
        return true;
    const bool same_part =
        !fcl_is_complex(first->element) ||
        (fcl_operator_of(first->op)->on_complex == fcl_operator_of(second->op)->on_complex &&
         a->imaginary == b->imaginary && fcl_slot_type(first) == fcl_slot_type(second));
    return fcl_channel_of(request, a->slot) == fcl_channel_of(request, b->slot) &&
           first->skip_nan == second->skip_nan && same_part;
}

static int append(fcl_counters *all, fcl_counter counter)
{
    const bool has_marks = counter.kind == COUNTER_REAL;
    counter.far_at = all->far_words;
    counter.near_at = all->near_words;
    all->far_words += counter.words + has_marks;
    all->near_words += counter.near_words + (has_marks && !all->is_compact);
    const int passes = counter.kind == COUNTER_PEAK ? counter.words : 1;
    all->passes = (int)max64(all->passes, passes);
    all->sure_passes = (int)max64(all->sure_passes, counter.is_brief ? 1 : passes);
    all->has_brief |= counter.is_brief;
    all->of[all->count] = counter;
    return all->count++;
}

/* Gives the number of such a counter, which is new unless one can be shared. */
static int find(const fcl_request *request, fcl_counters *all, fcl_counter wanted)
{
    for (int i = 0; i < all->count; i++) {
        const fcl_counter *c = &all->of[i];
        if (c->kind == wanted.kind && c->variant == wanted.variant && c->words == wanted.words &&
            see_alike(request, c, &wanted))
            return i;
    }
    return append(all, wanted);
}

static fcl_counter count_of(int test, int index_bits, fcl_counter user)
{
    return (fcl_counter){COUNTER_COUNT,   test, user.slot, user.imaginary, false,
                         index_bits / 32, 0,    1};
}

/* A group's sum of small terms seldom leaves one word. */
static fcl_counter integer_of(int term, int words, int bytes, fcl_counter user)
{
    const int near = bytes * (term == TERM_SQUARE ? 2 : 1) <= 2 ? 1
                     : bytes == 8 && words > 2                  ? 3
                                                                : 2;
    return (fcl_counter){COUNTER_INTEGER, term, user.slot, user.imaginary, false, words, 0, near};
}

/* Elements in these ranges stay in local memory: f32 up to 2^82, f64 from 2^-142 to 2^114, and for
 * squares at least those from 2^-46 to 2^50. A compact counter keeps 2^-46 to 2^50, or
 * 2^-30 to 2^34 for squares. */
static fcl_counter real_of(int term, int bytes, bool is_compact, fcl_counter user)
{
    static const int usual[2][2][2] = {{{0, 8}, {6, 8}}, {{28, 10}, {62, 10}}};
    static const int compact[2][2][2] = {{{3, 4}, {7, 6}}, {{31, 5}, {63, 8}}};
    const bool squares = term == TERM_SQUARE;
    const int *window = (is_compact ? compact : usual)[bytes == 8][squares];
    return (fcl_counter){COUNTER_REAL,   term,     user.slot,
                         user.imaginary, false,    (WIDE_LIMBS(bytes) + 1) << squares,
                         window[0],      window[1]};
}

static fcl_counter peak_of(const fcl_slot *slot, bool indexed, int index_bits, fcl_counter user)
{
    const bool smallest = slot->op == FOLDCL_MIN || slot->op == FOLDCL_ARGMIN;
    const bool is_wide = foldcl_dtype_size(fcl_slot_type(slot)) == 8,
               is_brief = is_wide && !indexed && !fcl_is_real(fcl_slot_type(slot));
    const int words = is_brief + 1 + is_wide + (indexed ? index_bits / 32 : 0);
    const int variant =
        smallest | (slot->op == FOLDCL_MAXABS) << 1 | slot->last_index << 2 | indexed << 3;
    return (fcl_counter){COUNTER_PEAK, variant, user.slot, user.imaginary, is_brief, words, 0, 1};
}

static bool lay_out_part(const fcl_request *request, int index_bits, fcl_counter user,
                         fcl_counters *all)
{
    const fcl_slot *slot = &request->slots[user.slot];
    const body_t body = body_of(slot, index_bits);
    const bool is_real = fcl_is_real(fcl_slot_type(slot)),
               squares = slot->op == FOLDCL_SUMSQ || slot->op == FOLDCL_NORM2;
    const int bytes = (int)foldcl_dtype_size(fcl_slot_type(slot));
    const int term = squares ? TERM_SQUARE : slot->op == FOLDCL_NORM1 ? TERM_MAGNITUDE : TERM_VALUE;
    if (body == OTHER || (body >= SUM && body <= NORM2 && !is_real))
        return false;
    const int test = body == SIZE ? TEST_NONE : slot->op == FOLDCL_ALL ? TEST_ZERO : TEST_NONZERO;
    const int words = body == INT_MEAN && (bytes == 8 || index_bits == 64) ? 4 : 2;
    const fcl_counter chief = body <= COUNT          ? count_of(test, index_bits, user)
                              : body <= INT_VARIANCE ? integer_of(term, words, bytes, user)
                              : body <= NORM2        ? real_of(term, bytes, all->is_compact, user)
                                                     : peak_of(slot, body == ARG, index_bits, user);
    /* A peak of 0 stands for no element, unless one can have that rank. */
    const bool needs_size = body == EXTREME
                                ? !is_real && bytes == 4
                                : body > COUNT && body < EXTREME && fcl_slot_counts(slot);
    all->parts[user.slot][user.imaginary].main = find(request, all, chief);
    all->parts[user.slot][user.imaginary].size =
        needs_size ? find(request, all, count_of(TEST_NONE, index_bits, user)) : -1;
    all->parts[user.slot][user.imaginary].squares =
        body == INT_VARIANCE ? find(request, all, integer_of(TERM_SQUARE, 2, bytes, user))
        : body == VARIANCE || (squares && is_real)
            ? find(request, all, real_of(TERM_SQUARE, bytes, all->is_compact, user))
            : -1;
    return true;
}

bool fcl_lay_out_counters(const fcl_request *request, int index_bits, bool is_compact,
                          fcl_counters *counters)
{
    memset(counters, 0, offsetof(fcl_counters, of));
    counters->is_compact = is_compact;
    for (int s = 0; s < request->slot_count; s++)
        for (int part = 0; part < fcl_slot_parts(&request->slots[s]); part++)
            if (!lay_out_part(request, index_bits, (fcl_counter){.slot = s, .imaginary = part},
                              counters))
                return false;
    /* For wants_more_passes. */
    counters->far_words += counters->has_brief;
    return true;
}

void fcl_lay_out_count(int index_bits, fcl_counters *counters)
{
    memset(counters, 0, offsetof(fcl_counters, of));
    append(counters, count_of(TEST_NONE, index_bits, (fcl_counter){0}));
}

void fcl_add_board(const fcl_outline *o, const fcl_counters *counters)
{
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, o->schedule);
    for (int i = 0; i < counters->count; i++) {
        const fcl_counter *c = &counters->of[i];
        fcl_text_printf(o->text, "#define LAYOUT_%d %d, %d, %d, %d, %d\n", i, c->far_at, c->words,
                        c->near_at, c->first_near, c->near_words);
        if (c->kind == COUNTER_REAL)
            fcl_text_printf(o->text, "#define LAYOUT_OF_MARKS_%d %d, 1, %d, 0, %d\n", i,
                            c->far_at + c->words, c->near_at + c->near_words,
                            !counters->is_compact);
    }
    fcl_define_number(o, "NEAR_WORDS", counters->near_words);
    fcl_define_number(o, "FAR_WORDS", counters->far_words);
    fcl_define_number(o, "PASSES", counters->passes);
    fcl_define_number(o, "SURE_PASSES", counters->sure_passes);
    fcl_define_number(o, "STREAMED", o->request->pass.number != 0);
    fcl_define_number(o, "ROLLS_COMPONENTS", o->traits->quirks.drops_copied_stores);
    fcl_define_number(o, "CACHED", detail->is_cached);
    fcl_define_number(o, "FAR_AT_ONCE", detail->far_at_once);
    fcl_define_number(o, "WINDOWS", detail->common.windows > 1);
    fcl_define_number(o, "GATHERS_RUNS", detail->gathers_runs);
    fcl_include(o, "family/bins/counters/board.cl");
    fcl_include(o, "family/bins/counters/taker.cl");
}

static void add_counter(const fcl_outline *o, const fcl_counter *c, int number)
{
    static const char *const files[] = {
        [COUNTER_COUNT] = "family/bins/counters/count.cl",
        [COUNTER_INTEGER] = "family/bins/counters/integer.cl",
        [COUNTER_REAL] = "family/bins/counters/real.cl",
        [COUNTER_PEAK] = "family/bins/counters/peak.cl",
    };
    fcl_define_part(o, c->slot, c->imaginary);
    fcl_define_number(o, "COUNTER", number);
    if (c->kind == COUNTER_COUNT)
        fcl_define_number(o, "TEST", c->variant);
    else if (c->kind == COUNTER_PEAK)
        fcl_define_number(o, "INDEXED",
                          body_of(&o->request->slots[c->slot], o->schedule->recipe.index_bits) ==
                              ARG);
    else
        fcl_define_number(o, "COUNTED_TERM", c->variant);
    if (c->kind == COUNTER_REAL)
        fcl_include(o, "ops/wide.cl");
    fcl_include(o, files[c->kind]);
    fcl_include(o, "family/bins/counters/element.cl");
}

static void add_state(const fcl_outline *o, const fcl_counters *counters, int slot, bool imaginary)
{
    const char *body = bodies[body_of(&o->request->slots[slot], o->schedule->recipe.index_bits)];
    const int chief = counters->parts[slot][imaginary].main;
    fcl_define_part(o, slot, imaginary);
    fcl_define_number(o, "MAIN_COUNTER", chief);
    fcl_define_number(o, "SIZE_COUNTER", counters->parts[slot][imaginary].size);
    fcl_define_number(o, "SQUARES_COUNTER", counters->parts[slot][imaginary].squares);
    if (counters->of[chief].kind == COUNTER_REAL)
        fcl_include(o, "ops/wide.cl");
    fcl_text_printf(o->text, "#define FROM_%s\n", body);
    const bool has_moments =
        counters->of[chief].kind == COUNTER_REAL && counters->parts[slot][imaginary].squares >= 0;
    fcl_include(o,
                has_moments ? "family/bins/counters/moments.cl" : "family/bins/counters/state.cl");
    fcl_text_printf(o->text, "#undef FROM_%s\n", body);
}

void fcl_add_counters(const fcl_outline *o, const fcl_counters *counters)
{
    for (int i = 0; i < counters->count; i++)
        add_counter(o, &counters->of[i], i);
    for (int s = 0; s < o->request->slot_count; s++)
        for (int part = 0; part < fcl_slot_parts(&o->request->slots[s]); part++)
            add_state(o, counters, s, part);
    fcl_define_list(o, "EACH_COUNTER", counters->count);
}
