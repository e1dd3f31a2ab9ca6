/* Parses the header of a .npy file: a Python dictionary. Pure. */
#include "npy.h"

#include <string.h>

static size_t prefix_size(const unsigned char *start)
{
    return start[6] == 1 ? 10 : 12;
}

bool npy_starts(const unsigned char *start, size_t available)
{
    return available && memcmp(start, "\x93NUMPY", available < 6 ? available : 6) == 0;
}

size_t npy_header_size(const unsigned char *start, size_t available, array_header *header)
{
    if (!npy_starts(start, available))
        return header_fault(header, "this is not a .npy file: the magic string is missing");
    if (available < NPY_PREFIX)
        return header_fault(header, "the file is truncated in its header");
    if (start[6] < 1 || start[6] > 3)
        return header_fault(header, "format version %d.%d is not supported, only 1 to 3", start[6],
                            start[7]);
    size_t length = 0;
    for (size_t i = prefix_size(start); i-- > 8;)
        length = length << 8 | start[i];
    if (length < 2 || length > NPY_MAX_HEADER)
        return header_fault(header, "the header claims %zu bytes; the limit is %d", length,
                            NPY_MAX_HEADER);
    return prefix_size(start) + length;
}

typedef struct {
    const unsigned char *at, *end;
} scanner_t;

static int peek(scanner_t *s)
{
    while (s->at < s->end && (*s->at == ' ' || *s->at == '\t' || *s->at == '\r' || *s->at == '\n'))
        s->at++;
    return s->at < s->end ? *s->at : -1;
}

static bool accept(scanner_t *s, const char *word)
{
    const size_t length = strlen(word);
    if (peek(s) < 0 || (size_t)(s->end - s->at) < length || memcmp(s->at, word, length) != 0)
        return false;
    s->at += length;
    return true;
}

static bool scan_string(scanner_t *s, char *text, size_t capacity)
{
    accept(s, "u");
    const int quote = peek(s);
    if (quote != '\'' && quote != '"')
        return false;
    size_t length = 0;
    for (s->at++; s->at < s->end && *s->at != quote; s->at++)
        if (length + 1 < capacity)
            text[length++] = (char)(*s->at < ' ' || *s->at > '~' ? '?' : *s->at);
    text[length] = 0;
    return s->at < s->end && *s->at++ == quote;
}

static bool scan_descr(scanner_t *s, array_header *header)
{
    char descr[32];
    if ((header->has_no_numbers = peek(s) == '['))
        return header_fault(header,
                            "structured dtypes are not supported: save one field as an array");
    if (!scan_string(s, descr, sizeof descr))
        return header_fault(header, "the header's descr is not a string");
    if (read_numpy_type(descr, &header->type))
        return true;
    const char kind = descr[strspn(descr, "<>|=")];
    header->has_no_numbers = kind == 'O' || kind == 'U' || kind == 'S';
    return header_fault(
        header,
        "dtype '%s' is not supported, only bool, integers, floats up to 64 bits and pairs "
        "of those%s",
        descr,
        kind == 'O'                  ? " (it holds Python objects)"
        : kind == 'U' || kind == 'S' ? " (it holds text)"
                                     : "");
}

static bool scan_shape(scanner_t *s, array_header *header)
{
    if (!accept(s, "("))
        return header_fault(header, "the header's shape is not a tuple");
    header->count = 1;
    for (header->rank = 0; !accept(s, ")");) {
        if (peek(s) < '0' || peek(s) > '9')
            return header_fault(header, "the header's shape holds something other than sizes");
        int64_t size = 0;
        for (; s->at < s->end && *s->at >= '0' && *s->at <= '9' && size < INT64_MAX / 10; s->at++)
            size = 10 * size + (*s->at - '0');
        if (!header_add_axis(header, size))
            return false;
        /* Python 2 marked long integers. */
        accept(s, "L");
        if (!accept(s, ",") && peek(s) != ')')
            return header_fault(header, "the header's shape holds something other than sizes");
    }
    return true;
}

static bool scan_order(scanner_t *s, array_header *header)
{
    header->fortran = accept(s, "True");
    return header->fortran || accept(s, "False") ||
           header_fault(header, "the header's fortran_order is neither True nor False");
}

bool npy_parse_header(const unsigned char *start, size_t size, array_header *header)
{
    static const struct {
        const char *key;
        bool (*scan)(scanner_t *, array_header *);
    } fields[] = {{"descr", scan_descr}, {"fortran_order", scan_order}, {"shape", scan_shape}};
    bool seen[COUNT_OF(fields)] = {false};
    scanner_t s = {start + prefix_size(start), start + size};
    if (!accept(&s, "{"))
        return header_fault(header, "the header is not a dictionary");
    while (!accept(&s, "}")) {
        char key[32];
        if (!scan_string(&s, key, sizeof key) || !accept(&s, ":"))
            return header_fault(header, "the header is damaged at byte %td", s.at - start);
        size_t f = 0;
        while (f < COUNT_OF(fields) && strcmp(key, fields[f].key) != 0)
            f++;
        if (f == COUNT_OF(fields))
            return header_fault(header, "the header has an unknown key, '%s'", key);
        if (!fields[f].scan(&s, header))
            return false;
        seen[f] = true;
        if (!accept(&s, ",") && peek(&s) != '}')
            return header_fault(header, "the header is damaged at byte %td", s.at - start);
    }
    for (size_t f = 0; f < COUNT_OF(fields); f++)
        if (!seen[f])
            return header_fault(header, "the header has no %s", fields[f].key);
    return true;
}
