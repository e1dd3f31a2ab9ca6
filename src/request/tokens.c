#include "request/tokens.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
#define DIGITS "0123456789"

fcl_name fcl_name_at(const char *at)
{
    return (fcl_name){at, strspn(at, DIGITS) ? 0 : (int)strspn(at, LETTERS DIGITS)};
}

bool fcl_same_name(fcl_name a, fcl_name b)
{
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

bool fcl_is_one_of(const char *at, const char *words)
{
    const fcl_name name = fcl_name_at(at);
    for (; *words; words = fcl_next_token(words))
        if (fcl_same_name(name, fcl_name_at(words)))
            return true;
    return false;
}

const char *fcl_skip_space(const char *at, bool in_line)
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

const char *fcl_skip_token(const char *at)
{
    const char quote = *at;
    if (quote != '"' && quote != '\'') {
        const size_t length = strspn(at, strspn(at, DIGITS) ? LETTERS DIGITS "." : LETTERS DIGITS);
        return at + (length ? length : *at != 0);
    }
    for (at++; *at && *at != quote && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == quote);
}

const char *fcl_next_token(const char *at)
{
    return fcl_skip_space(fcl_skip_token(at), false);
}

const char *fcl_after_brackets(const char *at)
{
    int depth = 0;
    do {
        depth += *at ? (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL) : 0;
        at = fcl_next_token(at);
    } while (*at && depth > 0);
    return at;
}
