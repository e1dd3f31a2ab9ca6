/* Command-line options, and the lists that case files share with them. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cli.h"
#include "words.h"

typedef struct {
    const char *item[FOLDCL_MAX_RESULTS];
    int count;
} strings_t;

/* The arguments that are not options. The caller gives it room for them all. */
typedef struct {
    const char **item;
    int count;
} operands_t;

/* One of `flag`, `text` and `repeated` is set. A table ends with a NULL name. */
typedef struct {
    const char *name;
    bool *flag;
    const char **text;
    strings_t *repeated;
    const char *aliases; /* what people may try in its place; they are told its name */
} option_t;

/* Takes `--name value`, `--name=value` and `-kvalue`. With `choices`, it also takes
 * the options that force a plan. `operands` may be NULL if there should be none. */
int parse_options(int argc, char **argv, const option_t *table, foldcl_choices *choices,
                  operands_t *operands);

typedef struct {
    int64_t item[FOLDCL_MAX_RANK];
    int count;
} numbers_t;

/* `what` names the option or the place in a file, for messages. */
int parse_integer(const char *what, const char *text, int64_t low, int64_t high, int64_t *value);
int parse_numbers(const char *what, const char *text, int64_t low, numbers_t *numbers);

/* The same, but also as in 4x4. */
int parse_shape(const char *what, const char *text, int64_t low, numbers_t *numbers);

/* Gives its place in the list of `words`. */
int parse_word(const char *what, const char *text, const char *words, int *number);

/* Two finite numbers, of which the first is not the larger. */
int parse_range(const char *what, const char *text, double *low, double *high);

/* `q` has room for FOLDCL_MAX_QUANTILES. */
int parse_quantiles(const char *what, const char *text, double *q, int *count);

/* A bit for each axis of the list, which may be "()" or "all". One that the rank lacks is a
 * failure, not wrong usage. */
int parse_axes(const char *what, const char *text, int rank, uint32_t *axes);

/* Takes a suffix such as K, MB or GiB, all powers of 1024. */
int parse_bytes(const char *what, const char *text, uint64_t *bytes);

#endif
