#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int parse_integer(const char *what, const char *text, int64_t low, int64_t high, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || *end)
        return USAGE("%s: \"%s\" is not a whole number", what, text);
    if (*value < low)
        return USAGE("%s: %s is below %" PRId64, what, text, low);
    if (errno || *value > high)
        return USAGE("%s: %s is out of range", what, text);
    return EXIT_OK;
}

int parse_bytes(const char *what, const char *text, uint64_t *bytes)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    for (const char *u = units; unit && u <= unit; u++)
        size *= 1024;
    end += unit ? 1 + (toupper((unsigned char)end[1]) == 'I') : 0;
    if (!isdigit((unsigned char)*text) || end[toupper((unsigned char)*end) == 'B'] ||
        !(size >= 1 && size < 0x1p63))
        return USAGE("%s: \"%s\" is not a size in bytes, such as 1000000 or 64M", what, text);
    *bytes = (uint64_t)size;
    return EXIT_OK;
}

static int parse_list(const char *what, list_t list, int64_t low, numbers_t *numbers)
{
    numbers->count = 0;
    for (word_t item; next_item(&list, &item);) {
        if (numbers->count == FOLDCL_MAX_RANK)
            return USAGE("%s: more than %d axes", what, FOLDCL_MAX_RANK);
        TRY(parse_integer(what, item.text, low, INT64_MAX, &numbers->item[numbers->count++]));
    }
    return EXIT_OK;
}

int parse_numbers(const char *what, const char *text, int64_t low, numbers_t *numbers)
{
    return parse_list(what, list_of(text), low, numbers);
}

int parse_shape(const char *what, const char *text, int64_t low, numbers_t *numbers)
{
    char *plain = strdup(text);
    if (!plain)
        return FAILED("out of memory");
    /* A sign of multiplication, in UTF-8. */
    for (char *sign; (sign = strstr(plain, "\xc3\x97"));)
        sign[0] = 'x', sign[1] = ' ';
    list_t list = list_of(plain);
    list.separators = ",xX";
    const int status = parse_list(what, list, low, numbers);
    free(plain);
    return status;
}

int parse_axes(const char *what, const char *text, int rank, uint32_t *axes)
{
    *axes = same_word(text, "all") ? UINT32_MAX : 0;
    if (*axes)
        return EXIT_OK;
    /* NumPy's None means all. */
    if (same_word(text, "none"))
        return USAGE("%s: \"%s\" could mean all axes, which is the default and is written all, or "
                     "no axes, which is written '()'",
                     what, text);
    numbers_t list;
    TRY(parse_numbers(what, text, -INT64_MAX, &list));
    for (int i = 0; i < list.count; i++) {
        const int64_t given = list.item[i], axis = given < 0 ? given + rank : given;
        if (axis < 0 || axis >= rank)
            return FAILED("%s: axis %" PRId64 " is out of range for an array of rank %d", what,
                          given, rank);
        if (*axes >> axis & 1U)
            return FAILED("%s: axis %" PRId64 " is given twice", what, axis);
        *axes |= UINT32_C(1) << axis;
    }
    return EXIT_OK;
}

int parse_range(const char *what, const char *text, double *low, double *high)
{
    list_t rest = list_of(text);
    bool is_pair = true;
    for (int i = 0; is_pair && i < 2; i++) {
        word_t item = {""};
        char *end = NULL;
        next_item(&rest, &item);
        const double value = *(i ? high : low) = strtod(item.text, &end);
        is_pair = end != item.text && !*end && isfinite(value);
    }
    if (!is_pair || rest.at)
        return USAGE("%s: \"%s\" is not two finite numbers, as in 0,255", what, text);
    return *low <= *high ? EXIT_OK
                         : USAGE("%s: the low end of \"%s\" is above the high end", what, text);
}

int parse_quantiles(const char *what, const char *text, double *q, int *count)
{
    *count = 0;
    list_t list = list_of(text);
    for (word_t item; next_item(&list, &item);) {
        char *end = NULL;
        const double value = strtod(item.text, &end);
        const bool is_number = end != item.text && !*end;
        if (is_number && value > 1 && value <= 100)
            return USAGE("%s: q runs from 0 to 1, so for the percentile %s give %.15g", what,
                         item.text, value / 100);
        if (!is_number || !(value >= 0 && value <= 1))
            return USAGE("%s: q runs from 0 to 1, so it cannot be \"%s\"", what, item.text);
        if (*count == FOLDCL_MAX_QUANTILES)
            return USAGE("%s: more than %d values", what, FOLDCL_MAX_QUANTILES);
        q[(*count)++] = value;
    }
    return *count ? EXIT_OK : USAGE("%s: the list is empty", what);
}

int parse_word(const char *what, const char *text, const char *words, int *number)
{
    list_t list = list_of(words);
    guess_t guess = {text};
    *number = 0;
    for (word_t item; next_item(&list, &item); ++*number) {
        if (same_word(item.text, text))
            return EXIT_OK;
        guess_offer(&guess, item.text, NULL);
    }
    return USAGE("%s: \"%s\" is not one of %s%s", what, text, words, guess_hint(&guess, "").text);
}

/* In the order of foldcl_choices. The words of each are in the order of its enum. */
static const struct {
    const char *name, *words;
    int most;
    bool power_of_two;
} plan_options[] = {
    {"--strategy", "auto,work-item,subgroup,work-group"},
    {"--layout", "auto,rows,columns,strided"},
    {"--merge", "auto,at-end,each-step,subgroups,tree"},
    {"--exchange", "auto,local,ptx,subgroups"},
    {"--output-vectors", "auto,on,off"},
    {"--vector", NULL, 16, true},
    {"--unroll", NULL, 16},
    {"--group-size", NULL, 1 << 16, true},
    {"--lanes", NULL, 1 << 16, true},
    {"--splits", NULL, 1 << 20},
};

static int parse_choice(size_t option, const char *text, int *value)
{
    const char *name = plan_options[option].name, *words = plan_options[option].words;
    if (words)
        return parse_word(name, text, words, value);
    int64_t number = 0;
    TRY(parse_integer(name, text, 1, INT64_MAX, &number));
    const bool power = plan_options[option].power_of_two;
    if (number > plan_options[option].most || (power && (number & (number - 1))))
        return USAGE("%s: %s is not %sfrom 1 to %d", name, text, power ? "a power of two " : "",
                     plan_options[option].most);
    *value = (int)number;
    return EXIT_OK;
}

static int parse_choices(const char *const *given, foldcl_choices *choices)
{
    int v[COUNT_OF(plan_options)] = {0};
    for (size_t i = 0; i < COUNT_OF(plan_options); i++)
        if (given[i])
            TRY(parse_choice(i, given[i], &v[i]));
    *choices = (foldcl_choices){(foldcl_strategy)v[0],
                                (foldcl_layout)v[1],
                                (foldcl_merge)v[2],
                                (foldcl_exchange)v[3],
                                (foldcl_switch)v[4],
                                v[5],
                                v[6],
                                v[7],
                                v[8],
                                v[9]};
    return EXIT_OK;
}

/* Whether the argument is this option; `*value` is what is attached to it, or NULL. */
static bool matches(const char *argument, const char *name, const char **value)
{
    const size_t length = strlen(name);
    if (!starts_with(argument, name))
        return false;
    const char *rest = argument + length;
    *value = *rest == '=' ? rest + 1 : *rest ? rest : NULL;
    return !*rest || *rest == '=' || length == 2;
}

static int add_string(strings_t *strings, const char *text)
{
    if (strings->count == FOLDCL_MAX_RESULTS)
        return USAGE("unexpected argument \"%s\"", text);
    strings->item[strings->count++] = text;
    return EXIT_OK;
}

static int set_option(const option_t *option, const char *value)
{
    if (option->flag && value)
        return USAGE("%s takes no value", option->name);
    if (!option->flag && !value)
        return USAGE("%s needs a value", option->name);
    if (option->text && *option->text)
        return USAGE("%s is given twice", option->name);
    if (option->flag)
        *option->flag = true;
    if (option->text)
        *option->text = value;
    return option->repeated ? add_string(option->repeated, value) : EXIT_OK;
}

static int refuse_option(const char *argument, const option_t *table, bool has_choices)
{
    word_t name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(argument, "="), argument);
    guess_t guess = {name.text};
    for (const option_t *o = table; o->name; o++)
        guess_offer(&guess, o->name, o->aliases);
    for (size_t p = 0; has_choices && p < COUNT_OF(plan_options); p++)
        guess_offer(&guess, plan_options[p].name, NULL);
    guess_offer(&guess, "--help", NULL);
    return USAGE("unknown option \"%s\"%s", argument,
                 guess_hint(&guess, "; --help lists the options").text);
}

int parse_options(int argc, char **argv, const option_t *table, foldcl_choices *choices,
                  operands_t *operands)
{
    const char *forced[COUNT_OF(plan_options)] = {0};
    bool only_operands = false;
    for (int i = 0; i < argc; i++) {
        const char *argument = argv[i], *value = NULL;
        if (only_operands || argument[0] != '-' || !argument[1]) {
            if (!operands)
                return USAGE("unexpected argument \"%s\"", argument);
            operands->item[operands->count++] = argument;
            continue;
        }
        if ((only_operands = strcmp(argument, "--") == 0))
            continue;
        option_t option = {0};
        for (const option_t *o = table; !option.name && o->name; o++)
            if (matches(argument, o->name, &value))
                option = *o;
        for (size_t p = 0; choices && !option.name && p < COUNT_OF(plan_options); p++)
            if (matches(argument, plan_options[p].name, &value))
                option = (option_t){plan_options[p].name, .text = &forced[p]};
        if (!option.name)
            return refuse_option(argument, table, choices != NULL);
        if (!option.flag && !value && i + 1 < argc)
            value = argv[++i];
        TRY(set_option(&option, value));
    }
    return choices ? parse_choices(forced, choices) : EXIT_OK;
}
