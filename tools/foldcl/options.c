#include "options.h"

#include "trial_spec.h"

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
    end += unit ? 1 + (end[1] == 'i') : 0;
    if (!isdigit((unsigned char)*text) || end[*end == 'B'] || !(size >= 1 && size < 0x1p63))
        return USAGE("%s: \"%s\" is not a size in bytes, such as 1000000 or 64M", what, text);
    *bytes = (uint64_t)size;
    return EXIT_OK;
}

typedef struct {
    char text[64];
} word_t;

/* Takes the next item of a comma-separated list, without spaces around it. */
static bool next_item(const char **rest, word_t *word)
{
    if (!*rest)
        return false;
    const char *start = *rest + strspn(*rest, " ");
    size_t length = strcspn(start, ",");
    *rest = start[length] ? start + length + 1 : NULL;
    while (length > 0 && start[length - 1] == ' ')
        length--;
    snprintf(word->text, sizeof word->text, "%.*s", (int)(length < 63 ? length : 63), start);
    return true;
}

bool in_list(const char *list, const char *word)
{
    for (word_t item; next_item(&list, &item);)
        if (strcmp(item.text, word) == 0)
            return true;
    return false;
}

int parse_numbers(const char *what, const char *text, int64_t low, numbers_t *numbers)
{
    numbers->count = 0;
    for (word_t item; next_item(&text, &item);) {
        if (numbers->count == FOLDCL_MAX_RANK)
            return USAGE("%s: more than %d axes", what, FOLDCL_MAX_RANK);
        TRY(parse_integer(what, item.text, low, INT64_MAX, &numbers->item[numbers->count++]));
    }
    return EXIT_OK;
}

int parse_axes(const char *what, const char *text, int rank, uint32_t *axes)
{
    *axes = 0;
    if (strcmp(text, "()") == 0)
        return EXIT_OK;
    /* NumPy's None means all. */
    if (strcmp(text, "none") == 0 || strcmp(text, "None") == 0)
        return USAGE("%s: \"%s\" could mean all axes, which is the default, or no axes, which is "
                     "written '()'",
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

foldcl_form form_named(const char *name)
{
    foldcl_form form = FOLDCL_SOFTMAX;
    while (foldcl_form_name(form) && strcmp(foldcl_form_name(form), name) != 0)
        form++;
    return foldcl_form_name(form) ? form : FOLDCL_FORM_NONE;
}

/* The operator of a scan that NumPy or PyTorch has a name for, or NULL. */
static const char *scan_named(const char *name)
{
    if (strcmp(name, "logcumsumexp") == 0)
        return "logsumexp";
    return in_list("cumsum,cumprod,cummax,cummin", name) ? name + 3 : NULL;
}

int parse_ops(const char *what, const char *text, foldcl_op *ops, int *count)
{
    *count = 0;
    for (word_t item; next_item(&text, &item);) {
        foldcl_op op = FOLDCL_SUM;
        while (foldcl_op_name(op) && strcmp(foldcl_op_name(op), item.text) != 0)
            op++;
        if (form_named(item.text))
            return USAGE("%s: %s gives a result for each element, so it stands alone, as in "
                         "`foldcl apply %s data.npy`",
                         what, item.text, item.text);
        if (scan_named(item.text))
            return USAGE("%s: %s is written `foldcl scan %s data.npy`", what, item.text,
                         scan_named(item.text));
        if (!foldcl_op_name(op))
            return USAGE("%s: unknown operator \"%s\"; `foldcl reduce --help` lists them", what,
                         item.text);
        if (*count == FOLDCL_MAX_RESULTS)
            return USAGE("%s: more than %d operators", what, FOLDCL_MAX_RESULTS);
        ops[(*count)++] = op;
    }
    return EXIT_OK;
}

int parse_dtypes(const char *what, const char *text, foldcl_dtype *dtypes, int most, int *count)
{
    *count = 0;
    for (word_t item; next_item(&text, &item);) {
        foldcl_dtype dtype = FOLDCL_BOOL;
        while (foldcl_dtype_name(dtype) && strcmp(foldcl_dtype_name(dtype), item.text) != 0)
            dtype++;
        if (!foldcl_dtype_name(dtype))
            return USAGE("%s: unknown type \"%s\"; the types are bool, i8 to i64, u8 to u64, f16, "
                         "bf16, f32, f64, f8e4m3, f8e5m2, c64 and c128",
                         what, item.text);
        if (*count == most)
            return USAGE("%s: more than %d type%s", what, most, most == 1 ? "" : "s");
        dtypes[(*count)++] = dtype;
    }
    return EXIT_OK;
}

int parse_method(const char *what, const char *text, foldcl_method *method)
{
    for (*method = FOLDCL_METHOD_LINEAR; trial_method_name(*method); ++*method)
        if (strcmp(trial_method_name(*method), text) == 0)
            return EXIT_OK;
    return USAGE("%s: \"%s\" is not linear, lower, higher, nearest or midpoint", what, text);
}

int parse_range(const char *what, const char *text, double *low, double *high)
{
    const char *rest = text;
    bool is_pair = true;
    for (int i = 0; is_pair && i < 2; i++) {
        word_t item = {""};
        char *end = NULL;
        next_item(&rest, &item);
        const double value = *(i ? high : low) = strtod(item.text, &end);
        is_pair = end != item.text && !*end && isfinite(value);
    }
    if (!is_pair || rest)
        return USAGE("%s: \"%s\" is not two finite numbers, as in 0,255", what, text);
    return *low <= *high ? EXIT_OK
                         : USAGE("%s: the low end of \"%s\" is above the high end", what, text);
}

int parse_quantiles(const char *what, const char *text, double *q, int *count)
{
    *count = 0;
    for (word_t item; next_item(&text, &item);) {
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
    return EXIT_OK;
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
    if (!words) {
        int64_t number = 0;
        TRY(parse_integer(name, text, 1, INT64_MAX, &number));
        const bool power = plan_options[option].power_of_two;
        if (number > plan_options[option].most || (power && (number & (number - 1))))
            return USAGE("%s: %s is not %sfrom 1 to %d", name, text, power ? "a power of two " : "",
                         plan_options[option].most);
        *value = (int)number;
        return EXIT_OK;
    }
    for (word_t item; next_item(&words, &item); ++*value)
        if (strcmp(item.text, text) == 0)
            return EXIT_OK;
    return USAGE("%s: \"%s\" is not one of %s", name, text, plan_options[option].words);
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
    if (strncmp(argument, name, length) != 0)
        return false;
    const char *rest = argument + length;
    *value = *rest == '=' ? rest + 1 : *rest ? rest : NULL;
    return !*rest || *rest == '=' || length == 2;
}

static int add_string(strings_t *strings, const char *text)
{
    if (!strings || strings->count == FOLDCL_MAX_RESULTS)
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

int parse_options(int argc, char **argv, const option_t *table, foldcl_choices *choices,
                  strings_t *operands)
{
    const char *forced[COUNT_OF(plan_options)] = {0};
    bool only_operands = false;
    for (int i = 0; i < argc; i++) {
        const char *argument = argv[i], *value = NULL;
        if (only_operands || argument[0] != '-' || !argument[1]) {
            TRY(add_string(operands, argument));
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
            return USAGE("unknown option \"%s\"; --help lists the options", argument);
        if (!option.flag && !value && i + 1 < argc)
            value = argv[++i];
        TRY(set_option(&option, value));
    }
    return choices ? parse_choices(forced, choices) : EXIT_OK;
}
