/* Top-p sampling: draws a token from the fewest likeliest ones whose probabilities add up to p.
 * Top-k sorts the candidates, a scan adds up their probabilities, and two counts do the rest. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>

enum { VOCABULARY = 50000, CANDIDATES = 256, LIKELIEST = 31337 };

static const int64_t vocabulary = VOCABULARY, candidates = CANDIDATES;
static float logits[VOCABULARY], mass[CANDIDATES];
static int32_t tokens[CANDIDATES];

static const foldcl_tensor all = {
    .data = logits, .dtype = FOLDCL_F32, .rank = 1, .shape = &vocabulary};
static const foldcl_tensor best = {
    .data = mass, .dtype = FOLDCL_F32, .rank = 1, .shape = &candidates};

/* Leaves in mass[i] the probability of tokens[0] to tokens[i] together. */
static bool rank_tokens(foldcl_context *context, foldcl_error *error)
{
    const foldcl_apply softmax = {.form = FOLDCL_SOFTMAX, .result = all};
    const foldcl_output topk = {
        .op = FOLDCL_TOPK,
        .k = CANDIDATES,
        .values = best,
        .indices = {.data = tokens, .dtype = FOLDCL_I32, .rank = 1, .shape = &candidates}};
    const foldcl_scan inclusive = {.exclusive = false};
    const foldcl_output sum = {.op = FOLDCL_SUM, .values = best};
    const foldcl_reduction steps[] = {
        {.input = all, .apply = &softmax},
        {.input = all, .outputs = &topk, .output_count = 1},
        {.input = best, .scan = &inclusive, .outputs = &sum, .output_count = 1},
    };
    for (int i = 0; i < 3; i++)
        if (foldcl_reduce_host(context, &steps[i], error))
            return false;
    return true;
}

/* Finds the first candidate at which the mass reaches `level`, or else the last. */
static bool find_level(foldcl_context *context, float level, int32_t *place, foldcl_error *error)
{
    const foldcl_parameter parameter = {.name = "level", .dtype = FOLDCL_F32, .value.f32 = level};
    const foldcl_output size = {.op = FOLDCL_SIZE, .values = {.data = place, .dtype = FOLDCL_I32}};
    const foldcl_reduction below = {.input = best,
                                    .where = "x < level",
                                    .parameters = &parameter,
                                    .parameter_count = 1,
                                    .outputs = &size,
                                    .output_count = 1};
    const bool found = foldcl_reduce_host(context, &below, error) == FOLDCL_OK;
    *place = *place < CANDIDATES ? *place : CANDIDATES - 1;
    return found;
}

int main(void)
{
    /* From the likeliest on, each token is half as likely as the one before. */
    for (int token = 0; token < VOCABULARY; token++)
        logits[token] = 20 - logf(2) * (float)((token - LIKELIEST + VOCABULARY) % VOCABULARY);

    /* A real program would draw the second number at random, from 0 to 1. */
    const float p = 0.9F, draw = 0.85F;
    int32_t last = 0, chosen = 0;
    foldcl_context *context;
    foldcl_error error;
    const bool sampled = !foldcl_context_create(NULL, &context, &error) &&
                         rank_tokens(context, &error) && find_level(context, p, &last, &error) &&
                         find_level(context, draw * mass[last], &chosen, &error);
    foldcl_context_destroy(context);
    if (!sampled) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%d tokens hold %.4f; sampled token %d\n", last + 1, mass[last], tokens[chosen]);
    return !(last == 3 && tokens[chosen] == LIKELIEST + 2);
}
