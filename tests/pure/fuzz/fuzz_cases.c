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
        REQUIRE(trial.rank >= 1 && trial.rank <= FOLDCL_MAX_RANK && trial.output_count >= 1);
        REQUIRE(trial_span(&trial) > 0 && trial_span(&trial) <= INT64_C(1) << 46);
    }
    cases_close(&cases);
    return 0;
}
