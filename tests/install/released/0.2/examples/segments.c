/* The total and the largest purchase of each customer, from one ragged list. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

enum { CUSTOMERS = 3 };

int main(void)
{
    /* The second customer has bought nothing. */
    int32_t cents[] = {250, 1999, 100, 500, 4500}, offsets[CUSTOMERS + 1] = {0, 3, 3, 5};
    int64_t totals[CUSTOMERS] = {0}, largest[CUSTOMERS] = {0};
    const int64_t purchases = 5, customers = CUSTOMERS, bounds = CUSTOMERS + 1;
    const foldcl_output outputs[] = {
        {.op = FOLDCL_SUM,
         .values = {.data = totals, .dtype = FOLDCL_I64, .rank = 1, .shape = &customers}},
        {.op = FOLDCL_ARGMAX,
         .indices = {.data = largest, .dtype = FOLDCL_I64, .rank = 1, .shape = &customers}},
    };
    const foldcl_tensor segments = {
        .data = offsets, .dtype = FOLDCL_I32, .rank = 1, .shape = &bounds};
    const foldcl_reduction reduction = {
        .input = {.data = cents, .dtype = FOLDCL_I32, .rank = 1, .shape = &purchases},
        .outputs = outputs,
        .output_count = 2,
        .segments = &segments,
    };

    foldcl_context *context;
    foldcl_error error;
    if (foldcl_context_create(NULL, &context, &error) ||
        foldcl_reduce_host(context, &reduction, &error))
        fprintf(stderr, "%s\n", error.message);
    foldcl_context_destroy(context);

    for (int i = 0; i < CUSTOMERS; i++)
        printf("%d cents; the largest is purchase %d\n", (int)totals[i], (int)largest[i]);
    return totals[0] == 2349 && totals[2] == 5000 && largest[1] == -1 && largest[2] == 1 ? 0 : 1;
}
