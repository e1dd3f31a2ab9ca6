#include "operators.h"

#include "trial_spec.h"

#include <string.h>

/* What other libraries call them. */
static const char *const aliases[] = {
    [FOLDCL_SUM] = "total,add",
    [FOLDCL_PROD] = "product,multiply",
    [FOLDCL_MEAN] = "avg,average",
    [FOLDCL_MIN] = "minimum,amin",
    [FOLDCL_MAX] = "maximum,amax",
    [FOLDCL_MAXABS] = "absmax,abs-max,linf",
    [FOLDCL_COUNT] = "count-nonzero,nonzero,nnz",
    [FOLDCL_VAR] = "variance",
    [FOLDCL_STD] = "stddev,stdev,std-dev,sd",
    [FOLDCL_NORM1] = "l1",
    [FOLDCL_NORM2] = "norm,l2",
    [FOLDCL_LOGSUMEXP] = "lse",
    [FOLDCL_SIZE] = "len,length,numel",
    [FOLDCL_QUANTILE] = "percentile",
};

bool op_named(const char *name, foldcl_op *op)
{
    for (*op = FOLDCL_SUM; foldcl_op_name(*op); ++*op)
        if (same_word(foldcl_op_name(*op), same_word(name, "top-k") ? "topk" : name))
            return true;
    return false;
}

foldcl_form form_named(const char *name)
{
    for (foldcl_form form = FOLDCL_SOFTMAX; foldcl_form_name(form); form++)
        if (same_word(foldcl_form_name(form), name))
            return form;
    return FOLDCL_FORM_NONE;
}

const char *scan_named(const char *name)
{
    if (same_word(name, "logcumsumexp"))
        return "logsumexp";
    return in_list("cumsum,cumprod,cummax,cummin", name) ? name + 3 : NULL;
}

void guess_forms(guess_t *guess)
{
    for (foldcl_form form = FOLDCL_SOFTMAX; foldcl_form_name(form); form++)
        guess_offer(guess, foldcl_form_name(form), NULL);
}

static int refuse_op(const char *what, const char *name)
{
    foldcl_op op;
    if (form_named(name))
        return USAGE("%s: %s gives a result for each element, so it stands alone, as in "
                     "`foldcl apply %s data.npy`",
                     what, name, name);
    if (scan_named(name))
        return USAGE("%s: %s is written `foldcl scan %s data.npy`", what, name, scan_named(name));
    if (in_list("histogram,hist", name))
        return USAGE("%s: %s is written `foldcl histogram data.npy`", what, name);
    if (starts_with(name, "nan") && op_named(name + 3, &op))
        return USAGE("%s: %s is written `%s --skip-nan`", what, name, foldcl_op_name(op));
    guess_t guess = {name};
    for (op = FOLDCL_SUM; foldcl_op_name(op); op++)
        guess_offer(&guess, foldcl_op_name(op),
                    (size_t)op < COUNT_OF(aliases) ? aliases[op] : NULL);
    guess_forms(&guess);
    return USAGE("%s: unknown operator \"%s\"%s", what, name,
                 guess_hint(&guess, "; `foldcl help reduce` lists them").text);
}

int parse_ops(const char *what, const char *text, foldcl_op *ops, int *count)
{
    *count = 0;
    list_t list = list_of(text);
    for (word_t item; next_item(&list, &item);) {
        if (*count == FOLDCL_MAX_RESULTS)
            return USAGE("%s: more than %d operators", what, FOLDCL_MAX_RESULTS);
        if (!op_named(item.text, &ops[(*count)++]))
            return refuse_op(what, item.text);
    }
    return *count ? EXIT_OK : refuse_op(what, text);
}

int parse_method(const char *what, const char *text, foldcl_method *method)
{
    guess_t guess = {text};
    for (*method = FOLDCL_METHOD_LINEAR; trial_method_name(*method); ++*method) {
        if (same_word(trial_method_name(*method), text))
            return EXIT_OK;
        guess_offer(&guess, trial_method_name(*method), NULL);
    }
    return USAGE("%s: \"%s\" is not linear, lower, higher, nearest or midpoint%s", what, text,
                 guess_hint(&guess, "").text);
}
