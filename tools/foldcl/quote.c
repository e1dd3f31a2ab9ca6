#include "quote.h"

#include "words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The length of the well-formed UTF-8 sequence at `c`, or 0. */
static int sequence_length(const unsigned char *c)
{
    const int length = *c < 0x80   ? 1
                       : *c < 0xc2 ? 0
                       : *c < 0xe0 ? 2
                       : *c < 0xf0 ? 3
                       : *c < 0xf5 ? 4
                                   : 0;
    const unsigned low = *c == 0xe0 ? 0xa0 : *c == 0xf0 ? 0x90 : 0x80;
    const unsigned high = *c == 0xed ? 0x9f : *c == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++)
        if (c[i] < (i == 1 ? low : 0x80) || c[i] > (i == 1 ? high : 0xbf))
            return 0;
    return length;
}

void print_json_string(FILE *to, const char *text)
{
    putc('"', to);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const int length = sequence_length(c);
        if (*c < ' ' || length == 0)
            fprintf(to, "\\u%04x", *c);
        else
            fprintf(to, "%s%.*s", *c == '"' || *c == '\\' ? "\\" : "", length, (const char *)c);
        c += length ? length : 1;
    }
    putc('"', to);
}

/* Whether all its words are such as a number, a date or a time has: 1e5, 3/4, DEC1 or 2 pm. */
static bool could_be_number(const char *text)
{
    static const char words[] =
        "e,t,z,am,pm,jan,feb,mar,apr,may,jun,jul,aug,sep,sept,oct,nov,dec,january,february,march,"
        "april,june,july,august,september,october,november,december";
    for (const char *at = text; *(at += strspn(at, "0123456789 .,:/+-%$()"));) {
        int length = 0;
        while (length < 16 && isalpha((unsigned char)at[length]))
            length++;
        word_t word;
        snprintf(word.text, sizeof word.text, "%.*s", length, at);
        if (!in_list(words, word.text))
            return false;
        at += length;
    }
    return strpbrk(text, "0123456789") != NULL;
}

void print_csv_string(FILE *to, const char *text)
{
    const bool starts_formula = *text && ((unsigned char)*text <= ' ' || strchr("=+-@#'", *text));
    const bool is_marked = starts_formula || could_be_number(text) || in_list("true,false", text);
    /* Some spreadsheets split at semicolons, tabs or spaces. */
    const bool is_quoted = strpbrk(text, ",;\"\t\r\n ") != NULL;
    fprintf(to, "%s%s", is_quoted ? "\"" : "", is_marked ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            putc('"', to);
        putc(*c, to);
    }
    fputs(is_quoted ? "\"" : "", to);
}

char *printable(const char *text)
{
    char *copy = calloc(4 * strlen(text) + 1, 1), *end = copy;
    for (const unsigned char *c = (const unsigned char *)text; copy && *c;) {
        const int length = sequence_length(c);
        const bool is_control = *c < ' ' || *c == 0x7f || (*c == 0xc2 && c[1] < 0xa0);
        const bool stays = length && !is_control;
        end += stays ? snprintf(end, 5, "%.*s", length, (const char *)c)
                     : snprintf(end, 5, "\\x%02x", *c);
        c += stays ? length : 1;
    }
    return copy;
}
