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

/* The token after this one names a member. */
static bool selects_member(const char *source, const char *at)
{
    return *at == '.' || (*at == '>' && at > source && at[-1] == '-');
}

static bool mentions(const char *source, fcl_name name, bool as_member)
{
    bool is_member = false;
    for (const char *at = source ? fcl_skip_space(source, false) : ""; *at;
         at = fcl_next_token(at)) {
        if ((is_member || !as_member) && fcl_same_name(fcl_name_at(at), name))
            return true;
        is_member = selects_member(source, at);
    }
    return false;
}

static bool is_used_as_member(const fcl_request *request, fcl_name name)
{
    bool used = mentions(request->helpers, name, true) || mentions(request->map, name, true);
    for (int s = 0; !used && s < request->slot_count; s++)
        used = mentions(request->slots[s].own, name, true) ||
               mentions(request->slots[s].map, name, true);
    return used;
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
    const bool may_be_declared_elsewhere =
        is_component(name) || (names->outer && mentions(names->request->helpers, name, false));
    if (may_be_declared_elsewhere && names->count < MOST_REWRITTEN &&
        is_used_as_member(names->request, name))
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

/* Among fields, a name that is followed by another, or by a star or a brace, is a type. */
static bool declares_field(const char *name)
{
    const char *next = fcl_next_token(name);
    return fcl_is_one_of(next, "__attribute__") || (*next && strchr(";,[:)", *next));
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
