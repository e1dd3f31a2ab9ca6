/* Words as people type them: in any case, in lists, and with mistakes. Pure. */
#ifndef WORDS_H
#define WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* These take a capital for its small letter, and '_' for '-'. */
bool same_word(const char *a, const char *b);
bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);

typedef struct {
    char text[64];
} word_t;

/* The items that lie between separators. */
typedef struct {
    const char *at, *end; /* `at` is NULL after the last */
    const char *separators;
} list_t;

/* Of items between commas. It may stand in brackets, as in "(0, 1)", "[0, 1]" or "(0,)". */
list_t list_of(const char *text);

/* Takes the next item, without spaces around it. */
bool next_item(list_t *list, word_t *word);

bool in_list(const char *list, const char *word);

/* Looks for what a wrong word was meant to be. Set only `typed` at first. */
typedef struct {
    const char *typed;
    word_t best; /* empty unless a word was near enough */
    size_t distance;
} guess_t;

/* Offers a right word. `aliases` lists what other programs call it, or is NULL. */
void guess_offer(guess_t *guess, const char *word, const char *aliases);

/* What follows a message: the best word as a question, or else `otherwise`. */
typedef struct {
    char text[256];
} hint_t;
hint_t guess_hint(const guess_t *guess, const char *otherwise);

#endif
