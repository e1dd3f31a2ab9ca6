/* Which drivers get which quirks. */
#include "support.h"

#include <stdio.h>

/* Padding may follow the last flag. */
static void expect_same(const fcl_quirks *a, const fcl_quirks *b)
{
    assert_memory_equal(a, b, offsetof(fcl_quirks, understates_groups) + sizeof(bool));
    assert_int_equal(a->most_turns, b->most_turns);
    assert_int_equal(a->usual_buffer_bytes, b->usual_buffer_bytes);
}

static const struct {
    const char *platform, *name, *driver;
    bool cpu;
    fcl_quirks quirks;
    const char *vendor;
} cases[] = {
    {"NVIDIA CUDA",
     "NVIDIA H200",
     "580.178.04",
     false,
     {.spills_padding = true, .understates_groups = true}},
    {"Portable Computing Language",
     "pthread",
     "3.1",
     true,
     {.cheap_calls = true,
      .caches_programs = true,
      .frees_failed_events = true,
      .breaks_branches = true}},
    {"Portable Computing Language",
     "cpu",
     "5.0+debian",
     true,
     {.cheap_calls = true,
      .caches_programs = true,
      .frees_failed_events = true,
      .breaks_branches = true,
      .breaks_assembly = true}},
    {"Portable Computing Language",
     "NVIDIA H200",
     "5.0",
     false,
     {.caches_programs = true, .frees_failed_events = true}},
    {"Intel(R) OpenCL",
     "Xeon",
     "2024",
     true,
     {.breaks_networks = true, .slow_on_transposes = true},
     "Intel(R) Corporation"},
    {"Intel(R) OpenCL HD Graphics",
     "Iris",
     "22.43",
     false,
     {.few_registers = true, .counts_execution_units = true, .usual_buffer_bytes = 4294959104},
     "Intel(R) Corporation"},
    {"Apple", "Apple M2", "1.2 1.0", .vendor = "Apple"},
    {"Oclgrind", "Oclgrind Simulator", "21.10", false, {.unoptimised = true}},
    {"rusticl",
     "AMD Radeon",
     "22.3.6",
     false,
     {.breaks_padding = true,
      .breaks_signs = true,
      .drops_copied_stores = true,
      .breaks_state_loads = true}},
    {"rusticl",
     "llvmpipe (LLVM 19)",
     "25.0.7",
     true,
     {.acts_as_gpu = true,
      .breaks_padding = true,
      .small_blocks = true,
      .drops_copied_stores = true,
      .breaks_state_loads = true,
      .most_turns = 65535}},
    {"rusticl",
     "llvmpipe (LLVM 15)",
     "22.3.6",
     true,
     {.acts_as_gpu = true,
      .breaks_padding = true,
      .breaks_signs = true,
      .small_blocks = true,
      .drops_copied_stores = true,
      .breaks_state_loads = true,
      .most_turns = 65535}},
};

static void each_driver_gets_its_rows_and_no_others(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        foldcl_device_info info = {0};
        snprintf(info.platform, sizeof info.platform, "%s", cases[i].platform);
        snprintf(info.name, sizeof info.name, "%s", cases[i].name);
        snprintf(info.driver, sizeof info.driver, "%s", cases[i].driver);
        snprintf(info.vendor, sizeof info.vendor, "%s", cases[i].vendor ? cases[i].vendor : "");
        const fcl_quirks quirks = fcl_quirks_of(&info, cases[i].cpu);
        expect_same(&quirks, &cases[i].quirks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_driver_gets_its_rows_and_no_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
