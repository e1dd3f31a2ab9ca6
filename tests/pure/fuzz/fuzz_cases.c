#include "cases.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cases_t cases;
    const bool parsed = cases_parse("fuzz", as_text(data, size), &cases) == EXIT_OK;
    for (int i = 0; parsed && i < 2 * cases.count; i++) {
        trial_t trial;
        if (case_to_trial("fuzz", &cases.item[i / 2], i % 2, &trial) != EXIT_OK)
            continue;
        REQUIRE(trial.rank >= 1 && trial.rank <= FOLDCL_MAX_RANK);
        REQUIRE(trial.output_count >= 1 || trial.apply.form);
        REQUIRE(trial_span(&trial) > 0 && trial_span(&trial) <= INT64_C(1) << 46);
        for (const trial_output *o = trial.outputs; o < trial.outputs + trial.output_count; o++) {
            REQUIRE((o->op == FOLDCL_QUANTILE) == (o->q_count > 0));
            for (int j = 0; j < o->q_count; j++)
                REQUIRE(o->q[j] >= 0 && o->q[j] <= 1);
        }
    }
    cases_close(&cases);
    return 0;
}
