#include "request/symbols.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
#define DIGITS "0123456789"

/* Stands for a name where a token is given by its first character. */
#define NAME 'a'

size_t fcl_name_length(const char *text)
{
    return strspn(text, DIGITS) ? 0 : strspn(text, LETTERS DIGITS);
}

static bool is_word(const char *at, const char *word)
{
    return fcl_name_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

/* Past spaces and comments, and unless it is `in_line` past the ends of lines. */
static const char *skip_space(const char *at, bool in_line)
{
    for (;;) {
        at += strspn(at, in_line ? " \t\r\f\v" : " \t\r\f\v\n");
        if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            at += 2 + (at[1] == '\r');
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static const char *skip_token(const char *at)
{
    const char quote = *at;
    if (quote != '"' && quote != '\'') {
        const size_t length = strspn(at, LETTERS DIGITS);
        return at + (length ? length : 1);
    }
    for (at++; *at && *at != quote && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == quote);
}

static const char *skip_directive(const char *at, fcl_symbol_fn visit, void *user)
{
    at = skip_space(at + 1, true);
    if (is_word(at, "define")) {
        at = skip_space(skip_token(at), true);
        if (fcl_name_length(at))
            visit(user, at, (int)fcl_name_length(at), true);
    }
    while (*at && *at != '\n')
        at = skip_space(skip_token(at), true);
    return at;
}

typedef struct {
    int depth; /* of all brackets */
    bool in_initialiser, in_enum;
    char previous;
} scope_t;

static bool declares(const scope_t *s, const char *name)
{
    const char next = *skip_space(skip_token(name), false);
    if (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z')))
        return false;
    if (s->depth > 0)
        return s->in_enum && s->depth == 1 && (s->previous == '{' || s->previous == ',');
    if (s->in_initialiser || is_word(name, "struct") || is_word(name, "union") ||
        is_word(name, "enum"))
        return false;
    /* A call of a macro has no type before it. */
    if (next == '(')
        return s->previous == NAME || s->previous == '*';
    return s->previous != ';' && next && strchr(";=[,{", next);
}

void fcl_each_symbol(const char *source, fcl_symbol_fn visit, void *user)
{
    scope_t s = {.previous = ';'};
    for (const char *at = skip_space(source, false); *at; at = skip_space(at, false)) {
        if (*at == '#') {
            at = skip_directive(at, visit, user);
            continue;
        }
        const size_t length = fcl_name_length(at);
        if (length && declares(&s, at))
            visit(user, at, (int)length, false);
        s.depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
        if (s.depth == 0) {
            s.in_initialiser = *at == '=' || (s.in_initialiser && !strchr(",;", *at));
            s.in_enum = is_word(at, "enum") || (s.in_enum && length);
        }
        s.previous = (char)(length ? NAME : *at);
        at = skip_token(at);
    }
}
