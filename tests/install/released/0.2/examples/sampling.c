/* Samples a token from logits: top-k finds the candidates, and logsumexp turns
 * their logits into probabilities. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>

enum { VOCABULARY = 50000, K = 4, LIKELIEST = 31337 };

static float logits[VOCABULARY];

static foldcl_status reduce(foldcl_context *context, foldcl_output output, foldcl_error *error)
{
    const int64_t length = VOCABULARY;
    const foldcl_reduction reduction = {
        .input = {.data = logits, .dtype = FOLDCL_F32, .rank = 1, .shape = &length},
        .outputs = &output,
        .output_count = 1,
    };
    return foldcl_reduce_host(context, &reduction, error);
}

int main(void)
{
    /* From the likeliest on, each token is half as likely as the one before. */
    for (int token = 0; token < VOCABULARY; token++)
        logits[token] = 20 - logf(2) * (float)((token - LIKELIEST + VOCABULARY) % VOCABULARY);

    const int64_t k = K;
    float best[K] = {0}, log_total = 0;
    int32_t tokens[K] = {0};
    const foldcl_output topk = {
        .op = FOLDCL_TOPK,
        .k = K,
        .values = {.data = best, .dtype = FOLDCL_F32, .rank = 1, .shape = &k},
        .indices = {.data = tokens, .dtype = FOLDCL_I32, .rank = 1, .shape = &k}};
    const foldcl_output logsumexp = {.op = FOLDCL_LOGSUMEXP,
                                     .values = {.data = &log_total, .dtype = FOLDCL_F32}};

    foldcl_context *context;
    foldcl_error error;
    const bool failed = foldcl_context_create(NULL, &context, &error) ||
                        reduce(context, topk, &error) || reduce(context, logsumexp, &error);
    foldcl_context_destroy(context);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    float probability[K], mass = 0;
    bool right = true;
    for (int i = 0; i < K; i++) {
        mass += probability[i] = expf(best[i] - log_total);
        printf("token %d: %.4f\n", tokens[i], probability[i]);
        right =
            right && tokens[i] == LIKELIEST + i && fabsf(probability[i] - ldexpf(0.5F, -i)) < 1e-5F;
    }

    /* A real program would draw this number at random, from 0 to 1. */
    float draw = 0.7F * mass;
    int chosen = 0;
    while (chosen < K - 1 && (draw -= probability[chosen]) > 0)
        chosen++;
    printf("sampled token %d\n", tokens[chosen]);
    return !(right && chosen == 1);
}
