#include "request/symbols.h"

#include <string.h>

/* Stands for a name where a token is given by its first character. */
#define NAME 'a'

/* C promises so many levels of #if. */
#define MOST_NESTED 63

typedef struct {
    int depth; /* of all brackets */
    bool in_initialiser, in_enum;
    bool is_unsure; /* an #if has changed the depth, and the compiler may have left that out */
    char previous;
} scope_t;

typedef struct {
    scope_t scope, at_if[MOST_NESTED];
    int ifs;
    fcl_symbol_fn visit;
    void *user;
} reader_t;

/* Each branch starts from where the #if stood. */
static void follow_conditions(reader_t *r, const char *directive)
{
    scope_t *start = r->ifs >= 1 && r->ifs <= MOST_NESTED ? &r->at_if[r->ifs - 1] : NULL;
    if (fcl_is_one_of(directive, "if ifdef ifndef")) {
        if (r->ifs++ < MOST_NESTED)
            r->at_if[r->ifs - 1] = r->scope;
    } else if (fcl_is_one_of(directive, "else elif") && start) {
        r->scope = *start;
    } else if (fcl_is_one_of(directive, "endif") && r->ifs > 0) {
        r->scope.is_unsure |= start && start->depth != r->scope.depth;
        r->ifs--;
    }
}

static const char *read_directive(reader_t *r, const char *at)
{
    at = fcl_skip_space(at + 1, true);
    follow_conditions(r, at);
    if (fcl_is_one_of(at, "define")) {
        at = fcl_skip_space(fcl_skip_token(at), true);
        if (fcl_name_at(at).length)
            r->visit(r->user, fcl_name_at(at), true);
    }
    while (*at && *at != '\n')
        at = fcl_skip_space(fcl_skip_token(at), true);
    return at;
}

/* A function is defined only at file scope. */
static bool starts_function(const scope_t *s, const char *name)
{
    const char *next = fcl_next_token(name);
    return (s->previous == NAME || s->previous == '*') && *next == '(' &&
           !fcl_is_one_of(name, "if for while switch") && *fcl_after_brackets(next) == '{';
}

static bool declares(const scope_t *s, const char *name)
{
    const char next = *fcl_next_token(name);
    if (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z')))
        return false;
    if (s->depth > 0)
        return s->in_enum && s->depth == 1 && (s->previous == '{' || s->previous == ',');
    if (s->in_initialiser || fcl_is_one_of(name, "struct union enum"))
        return false;
    /* A call of a macro has no type before it. */
    if (next == '(')
        return s->previous == NAME || s->previous == '*';
    return s->previous != ';' && next && strchr(";=[,{", next);
}

static void read_token(reader_t *r, const char *at)
{
    scope_t *s = &r->scope;
    const fcl_name name = fcl_name_at(at);
    if (name.length && s->is_unsure && starts_function(s, at))
        *s = (scope_t){.previous = NAME};
    if (name.length && declares(s, at))
        r->visit(r->user, name, false);
    s->depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
    if (s->depth == 0) {
        s->in_initialiser = *at == '=' || (s->in_initialiser && !strchr(",;", *at));
        s->in_enum = fcl_is_one_of(at, "enum") || (s->in_enum && name.length);
    }
    /* What follows these two is a statement. */
    s->previous = (char)(fcl_is_one_of(at, "else return") ? ';' : name.length ? NAME : *at);
}

void fcl_each_symbol(const char *source, fcl_symbol_fn visit, void *user)
{
    reader_t r = {.scope.previous = ';', .visit = visit, .user = user};
    for (const char *at = fcl_skip_space(source, false); *at; at = fcl_skip_space(at, false)) {
        if (*at == '#') {
            at = read_directive(&r, at);
        } else {
            read_token(&r, at);
            at = fcl_skip_token(at);
        }
    }
}

typedef struct {
    fcl_name name;
    bool found;
} search_t;

static void match(void *user, fcl_name name, bool is_macro)
{
    (void)is_macro;
    search_t *search = user;
    search->found |= fcl_same_name(name, search->name);
}

bool fcl_defines(const char *source, fcl_name name)
{
    search_t search = {name, false};
    fcl_each_symbol(source, match, &search);
    return search.found;
}
