#include "words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int plain(char c)
{
    return c == '_' ? '-' : tolower((unsigned char)c);
}

bool starts_with(const char *text, const char *start)
{
    while (*start && plain(*text) == plain(*start))
        text++, start++;
    return !*start;
}

bool same_word(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_with(a, b);
}

bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && same_word(text + strlen(text) - strlen(end), end);
}

static void trim(const char **start, const char **end)
{
    while (*start < *end && **start == ' ')
        ++*start;
    while (*start < *end && (*end)[-1] == ' ')
        --*end;
}

list_t list_of(const char *text)
{
    const char *start = text, *end = text + strlen(text);
    trim(&start, &end);
    const bool in_brackets =
        start < end && ((*start == '(' && end[-1] == ')') || (*start == '[' && end[-1] == ']'));
    if (!in_brackets)
        return (list_t){start, end, ","};
    start++, end--;
    trim(&start, &end);
    return (list_t){start < end ? start : NULL, end - (end[-1] == ','), ","};
}

bool next_item(list_t *list, word_t *word)
{
    if (!list->at)
        return false;
    const char *start = list->at, *end = start;
    while (end < list->end && !strchr(list->separators, *end))
        end++;
    list->at = end < list->end ? end + 1 : NULL;
    trim(&start, &end);
    const int room = sizeof word->text - 1;
    snprintf(word->text, sizeof word->text, "%.*s", end - start < room ? (int)(end - start) : room,
             start);
    return true;
}

bool in_list(const char *text, const char *word)
{
    list_t list = list_of(text);
    for (word_t item; next_item(&list, &item);)
        if (same_word(item.text, word))
            return true;
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest letters to add, drop, change or swap with a neighbour. Both fit a word_t. */
static size_t count_slips(const char *a, const char *b)
{
    size_t slips[sizeof(word_t)][sizeof(word_t)] = {{0}};
    const size_t rows = strlen(a), columns = strlen(b);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t *here = &slips[i][j];
            *here = i + j;
            if (i && j)
                *here = least(1 + least(slips[i - 1][j], slips[i][j - 1]),
                              slips[i - 1][j - 1] + (plain(a[i - 1]) != plain(b[j - 1])));
            if (i > 1 && j > 1 && plain(a[i - 1]) == plain(b[j - 2]) &&
                plain(a[i - 2]) == plain(b[j - 1]))
                *here = least(*here, 1 + slips[i - 2][j - 2]);
        }
    }
    return slips[rows][columns];
}

void guess_offer(guess_t *guess, const char *word, const char *aliases)
{
    const char *typed = guess->typed + strspn(guess->typed, "-"), *bare = word + strspn(word, "-");
    const size_t length = strlen(typed);
    if (length >= sizeof(word_t) || strlen(word) >= sizeof(word_t))
        return;
    const size_t slips = aliases && in_list(aliases, typed)        ? 0
                         : length >= 3 && starts_with(bare, typed) ? !same_word(bare, typed)
                                                                   : count_slips(typed, bare);
    /* Of words that are as near, one that starts alike wins. */
    const size_t distance = 2 * slips + (plain(*typed) != plain(*bare));
    const bool is_near = slips <= (length + 2) / 3 && slips < length;
    if (is_near && (!*guess->best.text || distance < guess->distance)) {
        snprintf(guess->best.text, sizeof guess->best.text, "%s", word);
        guess->distance = distance;
    }
}

hint_t guess_hint(const guess_t *guess, const char *otherwise)
{
    hint_t hint;
    if (*guess->best.text)
        snprintf(hint.text, sizeof hint.text, "; did you mean \"%s\"?", guess->best.text);
    else
        snprintf(hint.text, sizeof hint.text, "%s", otherwise);
    return hint;
}
