/* Parses the header of a .npy file: a Python dictionary. Pure. */
#include "npy.h"

#include <stdarg.h>
#include <string.h>

static bool fault(npy_header *header, const char *format, ...) PRINTS(2, 3);
static bool fault(npy_header *header, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(header->fault, sizeof header->fault, format, args);
    va_end(args);
    return false;
}

static size_t prefix_size(const unsigned char *start)
{
    return start[6] == 1 ? 10 : 12;
}

size_t npy_header_size(const unsigned char *start, size_t available, npy_header *header)
{
    if (available == 0)
        return fault(header, "the file is empty");
    if (available >= 4 && memcmp(start, "PK\3\4", 4) == 0)
        return fault(header, "this is a zip archive (.npz), not a .npy file: unzip it first");
    if (memcmp(start, "\x93NUMPY", available < 6 ? available : 6) != 0)
        return fault(header, "this is not a .npy file: the magic string is missing");
    if (available < NPY_PREFIX)
        return fault(header, "the file is truncated in its header");
    if (start[6] < 1 || start[6] > 3)
        return fault(header, "format version %d.%d is not supported, only 1 to 3", start[6],
                     start[7]);
    size_t length = 0;
    for (size_t i = prefix_size(start); i-- > 8;)
        length = length << 8 | start[i];
    if (length < 2 || length > NPY_MAX_HEADER)
        return fault(header, "the header claims %zu bytes; the limit is %d", length,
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

static bool scan_descr(scanner_t *s, npy_header *header)
{
    static const struct {
        const char *code;
        foldcl_dtype dtype;
    } types[] = {
        {"b1", FOLDCL_BOOL},
        {"?", FOLDCL_BOOL},
        {"i1", FOLDCL_I8},
        {"i2", FOLDCL_I16},
        {"i4", FOLDCL_I32},
        {"i8", FOLDCL_I64},
        {"u1", FOLDCL_U8},
        {"u2", FOLDCL_U16},
        {"u4", FOLDCL_U32},
        {"u8", FOLDCL_U64},
        {"f2", FOLDCL_F16},
        {"f4", FOLDCL_F32},
        {"f8", FOLDCL_F64},
        {"V2", FOLDCL_BF16},
        {"bfloat16", FOLDCL_BF16},
        {"c8", FOLDCL_C64},
        {"c16", FOLDCL_C128},
        {"V1", FOLDCL_F8E4M3},
        {"f1", FOLDCL_F8E5M2},
        {"float8_e4m3fn", FOLDCL_F8E4M3},
        {"float8_e5m2", FOLDCL_F8E5M2},
    };
    char descr[32];
    if (peek(s) == '[')
        return fault(header, "structured dtypes are not supported: save one field as an array");
    if (!scan_string(s, descr, sizeof descr))
        return fault(header, "the header's descr is not a string");
    const uint16_t one = 1;
    const char *code = descr + (descr[0] && strchr("<>|=", descr[0]));
    header->swapped = descr[0] == (*(const unsigned char *)&one ? '>' : '<');
    header->raw = code[0] == 'V';
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        header->dtype = types[i].dtype;
        if (strcmp(code, types[i].code) == 0)
            return true;
    }
    return fault(header,
                 "dtype '%s' is not supported, only bool, integers, floats up to 64 bits and pairs "
                 "of those%s",
                 descr, code[0] == 'O' ? " (it holds Python objects)" : "");
}

static bool scan_shape(scanner_t *s, npy_header *header)
{
    const int64_t most = INT64_C(1) << 56;
    if (!accept(s, "("))
        return fault(header, "the header's shape is not a tuple");
    int64_t room = most;
    header->count = 1;
    for (header->rank = 0; !accept(s, ")");) {
        if (header->rank == FOLDCL_MAX_RANK)
            return fault(header, "the shape's rank is above the limit of %d", FOLDCL_MAX_RANK);
        if (peek(s) < '0' || peek(s) > '9')
            return fault(header, "the header's shape holds something other than sizes");
        int64_t size = 0;
        for (; s->at < s->end && *s->at >= '0' && *s->at <= '9' && size <= most; s->at++)
            size = 10 * size + (*s->at - '0');
        if (size > room)
            return fault(header, "the shape is too large: over 2^56 elements");
        room /= size ? size : 1;
        header->count *= header->shape[header->rank++] = size;
        /* Python 2 marked long integers. */
        accept(s, "L");
        if (!accept(s, ",") && peek(s) != ')')
            return fault(header, "the header's shape holds something other than sizes");
    }
    return true;
}

static bool scan_order(scanner_t *s, npy_header *header)
{
    header->fortran = accept(s, "True");
    return header->fortran || accept(s, "False") ||
           fault(header, "the header's fortran_order is neither True nor False");
}

bool npy_parse_header(const unsigned char *start, size_t size, npy_header *header)
{
    static const struct {
        const char *key;
        bool (*scan)(scanner_t *, npy_header *);
    } fields[] = {{"descr", scan_descr}, {"fortran_order", scan_order}, {"shape", scan_shape}};
    bool seen[COUNT_OF(fields)] = {false};
    scanner_t s = {start + prefix_size(start), start + size};
    if (!accept(&s, "{"))
        return fault(header, "the header is not a dictionary");
    while (!accept(&s, "}")) {
        char key[32];
        if (!scan_string(&s, key, sizeof key) || !accept(&s, ":"))
            return fault(header, "the header is damaged at byte %td", s.at - start);
        size_t f = 0;
        while (f < COUNT_OF(fields) && strcmp(key, fields[f].key) != 0)
            f++;
        if (f == COUNT_OF(fields))
            return fault(header, "the header has an unknown key, '%s'", key);
        if (!fields[f].scan(&s, header))
            return false;
        seen[f] = true;
        if (!accept(&s, ",") && peek(&s) != '}')
            return fault(header, "the header is damaged at byte %td", s.at - start);
    }
    for (size_t f = 0; f < COUNT_OF(fields); f++)
        if (!seen[f])
            return fault(header, "the header has no %s", fields[f].key);
    return true;
}
