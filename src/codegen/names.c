#include "codegen/names.h"

#include "request/symbols.h"

#include <string.h>

static bool is_component(fcl_name name)
{
    const size_t length = (size_t)name.length;
    const bool numbered = (*name.start == 's' || *name.start == 'S') && length > 1 &&
                          strspn(name.start + 1, "0123456789abcdefABCDEF") == length - 1;
    return numbered || strspn(name.start, "xyzw") == length ||
           strspn(name.start, "rgba") == length || fcl_is_one_of(name.start, "lo hi even odd");
}

/* The token after this one names a member. In `i-->b`, it does not. */
static bool selects_member(const char *source, const char *at)
{
    const char *dashes = at;
    while (*at == '>' && dashes > source && dashes[-1] == '-')
        dashes--;
    return *at == '.' || (at - dashes) % 2 == 1;
}

/* Among fields, a name that is followed by another, or by a star or a brace, is a type. */
static bool declares_field(const char *name)
{
    const char *next = fcl_next_token(name);
    return fcl_is_one_of(next, "__attribute__") || (*next && strchr(";,[:)", *next));
}

static void cross_out(void *user, fcl_name name, bool is_macro)
{
    (void)is_macro;
    const char **sought = user;
    *sought = *sought == name.start ? NULL : *sought;
}

static bool may_declare_field(const char *source, const char *name)
{
    if (!declares_field(name))
        return false;
    fcl_each_symbol(source, cross_out, &name);
    return name != NULL; /* it is not declared at file scope */
}

/* The ways in which a text uses a name, and what else it has. */
enum { MENTIONED = 1, SELECTED = 2, MAYBE_A_FIELD = 4, HAS_STRUCTS = 8, HAS_MACROS = 16 };

static int uses_in(const char *source, fcl_name name)
{
    int uses = 0;
    bool is_selected = false;
    for (const char *at = source ? fcl_skip_space(source, false) : ""; *at;
         at = fcl_next_token(at)) {
        const bool is_it = fcl_same_name(fcl_name_at(at), name);
        if (is_it)
            uses |= MENTIONED | (is_selected ? SELECTED : 0);
        if (is_it && !is_selected && !(uses & MAYBE_A_FIELD))
            uses |= may_declare_field(source, at) ? MAYBE_A_FIELD : 0;
        uses |= fcl_is_one_of(at, "struct union") ? HAS_STRUCTS : 0;
        uses |= *at == '#' && fcl_is_one_of(fcl_next_token(at), "define") ? HAS_MACROS : 0;
        is_selected = selects_member(source, at);
    }
    return uses;
}

static int uses_anywhere(const fcl_request *request, fcl_name name)
{
    int uses = uses_in(request->helpers, name) | uses_in(request->where, name) |
               uses_in(request->then, name);
    for (int s = 0; s < fcl_reading_slots(request); s++)
        uses |= uses_in(request->slots[s].own, name) | uses_in(request->slots[s].map, name) |
                uses_in(request->slots[s].of, name);
    return uses;
}

bool fcl_is_mentioned(const fcl_request *request, const char *name)
{
    return uses_anywhere(request, fcl_name_at(name)) & MENTIONED;
}

/* Whether it selects a member that may be declared beyond a macro's reach. But where the caller's
 * macros may hide which tokens are its own fields, only a macro renames all of those alike. */
static bool needs_rewriting(const fcl_names *names, fcl_name name)
{
    const fcl_request *request = names->request;
    if (!is_component(name) && !(names->outer && uses_in(request->helpers, name) & MENTIONED))
        return false;
    const int uses = uses_anywhere(request, name);
    const int in_reach = names->outer ? uses_in(names->sources[1], name) : uses;
    const bool may_hide_fields =
        uses & HAS_MACROS && uses & HAS_STRUCTS && in_reach & MAYBE_A_FIELD;
    return uses & SELECTED && !may_hide_fields;
}

static bool is_rewritten(const fcl_names *names, fcl_name name)
{
    for (int i = 0; i < names->count; i++)
        if (fcl_same_name(names->rewritten[i], name))
            return true;
    return false;
}

typedef struct {
    fcl_names *names;
    fcl_text *text;
} opening_t;

/* A macro is left for the caller's text to define. */
static void open_name(void *user, fcl_name name, bool is_macro)
{
    fcl_names *names = ((opening_t *)user)->names;
    fcl_text *text = ((opening_t *)user)->text;
    fcl_text_printf(text, "#pragma push_macro(\"%.*s\")\n", name.length, name.start);
    if (is_macro || is_rewritten(names, name))
        return;
    if (names->count < MOST_REWRITTEN && needs_rewriting(names, name))
        names->rewritten[names->count++] = name;
    else
        fcl_text_printf(text, "#undef %.*s\n#define %.*s %s%.*s\n", name.length, name.start,
                        name.length, name.start, names->prefix, name.length, name.start);
}

static void close_name(void *text, fcl_name name, bool is_macro)
{
    (void)is_macro;
    fcl_text_printf(text, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", name.length, name.start,
                    name.length, name.start);
}

void fcl_open_names(fcl_names *names, fcl_text *text)
{
    for (size_t i = 0; i < COUNT_OF(names->sources); i++)
        if (names->sources[i])
            fcl_each_symbol(names->sources[i], open_name, &(opening_t){names, text});
}

void fcl_close_names(const fcl_names *names, fcl_text *text)
{
    for (size_t i = 0; i < COUNT_OF(names->sources); i++)
        if (names->sources[i])
            fcl_each_symbol(names->sources[i], close_name, text);
}

/* The end of the fields of a struct or union that starts here, or NULL if none does. */
static const char *end_of_fields(const char *at)
{
    if (!fcl_is_one_of(at, "struct union"))
        return NULL;
    at = fcl_next_token(at);
    while (fcl_is_one_of(at, "__attribute__"))
        at = fcl_after_brackets(fcl_next_token(at));
    at = fcl_name_at(at).length ? fcl_next_token(at) : at;
    return *at == '{' ? fcl_after_brackets(at) : NULL;
}

static const char *prefix_of(const fcl_names *names, fcl_name name)
{
    while (names && !is_rewritten(names, name))
        names = names->outer;
    return names ? names->prefix : NULL;
}

void fcl_add_code(const fcl_names *names, const char *code, fcl_text *text)
{
    const char *copied = code, *fields_end = code;
    bool is_selected = false;
    for (const char *at = fcl_skip_space(code, false); *at; at = fcl_next_token(at)) {
        const char *prefix = prefix_of(names, fcl_name_at(at));
        if (prefix && !is_selected && !(at < fields_end && declares_field(at))) {
            fcl_text_printf(text, "%.*s%s", (int)(at - copied), copied, prefix);
            copied = at;
        }
        const char *end = at < fields_end ? NULL : end_of_fields(at);
        fields_end = end ? end : fields_end;
        is_selected = selects_member(code, at);
    }
    fcl_text_add(text, copied);
}
