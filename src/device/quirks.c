#include "device/quirks.h"

#include <string.h>

/* A driver gets the quirks of every row that it matches. A text left out matches any.
 * docs/architecture.md has the cases that show the faults. */
static const struct {
    const char *platform_start;
    const char *name_start, *driver_start, *vendor_start;
    bool cpu_only, gpu_only;
    fcl_quirks quirks;
} table[] = {
    /* llvmpipe runs work-items in the components of vectors, much as a GPU runs them. Its compiler
     * is slow on large blocks. It also leaves loops, without a word, once they have made so many
     * turns. */
    {.name_start = "llvmpipe",
     .quirks = {.acts_as_gpu = true, .small_blocks = true, .most_turns = 65535}},
    /* POCL compiles a kernel's body several times, but a function only once. */
    {"Portable Computing Language", .cpu_only = true, .quirks = {.cheap_calls = true}},
    /* It also compiles every kernel once more when it is asked for a binary. */
    {"Portable Computing Language", .quirks = {.caches_programs = true}},
    /* And it locks a failed command's event after dropping its own reference to that. */
    {"Portable Computing Language", .quirks = {.frees_failed_events = true}},
    /* It makes a group into loops between barriers, and has got that wrong under conditions. */
    {"Portable Computing Language", .cpu_only = true, .quirks = {.breaks_branches = true}},
    /* These releases take inline assembly in a kernel for a call to a function of their own. */
    {"Portable Computing Language", .driver_start = "4.", .cpu_only = true,
     .quirks = {.breaks_assembly = true}},
    {"Portable Computing Language", .driver_start = "5.", .cpu_only = true,
     .quirks = {.breaks_assembly = true}},
    {"Portable Computing Language", .driver_start = "6.", .cpu_only = true,
     .quirks = {.breaks_assembly = true}},
    /* NVIDIA's compiler keeps a padded state in memory, which is up to four times slower. Its
     * driver says that no kernel has more than 256 work-items, even one that is compiled for more.
     */
    {"NVIDIA CUDA", .quirks = {.spills_padding = true, .understates_groups = true}},
    /* In Intel's runtime for CPUs, LLVM's MachineCombiner crashes on a sorting network. It also
     * widens every vector by the work-items of a subgroup, and then runs out of registers. */
    {"Intel(R) OpenCL", .cpu_only = true,
     .quirks = {.breaks_networks = true, .slow_on_transposes = true}},
    /* Intel's driver for GPUs addresses buffers with 32 bits, unless it is told not to. */
    {"Intel(R) OpenCL", .gpu_only = true,
     .quirks = {.counts_execution_units = true, .usual_buffer_bytes = 0xffffe000}},
    {"Apple", .vendor_start = "Intel", .gpu_only = true,
     .quirks = {.counts_execution_units = true}},
    /* Intel's GPUs divide 4 KiB of registers among 8 work-items or more, under any driver. */
    {.vendor_start = "Intel", .gpu_only = true, .quirks = {.few_registers = true}},
    /* Oclgrind 21.10 mishandles several instructions that only an optimiser makes. */
    {"Oclgrind", .quirks = {.unoptimised = true}},
    /* Mesa's drivers share a compiler, whose search for dead stores does not see that a memcpy
     * reads. A struct with padding is always copied so, and in Mesa 25 any struct is at first. On
     * radeonsi it also hangs on a nested struct that is loaded whole. */
    {"rusticl",
     .quirks = {.breaks_padding = true, .drops_copied_stores = true, .breaks_state_loads = true}},
    /* Rusticl 22 finds `(long)i < 0` false for every int. */
    {"rusticl", .driver_start = "22.", .quirks = {.breaks_signs = true}},
};

static bool starts_with(const char *text, const char *start)
{
    return !start || strncmp(text, start, strlen(start)) == 0;
}

static void add(fcl_quirks *all, const fcl_quirks *more)
{
    all->acts_as_gpu |= more->acts_as_gpu;
    all->cheap_calls |= more->cheap_calls;
    all->caches_programs |= more->caches_programs;
    all->unoptimised |= more->unoptimised;
    all->breaks_branches |= more->breaks_branches;
    all->breaks_assembly |= more->breaks_assembly;
    all->breaks_padding |= more->breaks_padding;
    all->breaks_signs |= more->breaks_signs;
    all->spills_padding |= more->spills_padding;
    all->breaks_networks |= more->breaks_networks;
    all->slow_on_transposes |= more->slow_on_transposes;
    all->small_blocks |= more->small_blocks;
    all->frees_failed_events |= more->frees_failed_events;
    all->breaks_state_loads |= more->breaks_state_loads;
    all->drops_copied_stores |= more->drops_copied_stores;
    all->few_registers |= more->few_registers;
    all->counts_execution_units |= more->counts_execution_units;
    all->understates_groups |= more->understates_groups;
    all->usual_buffer_bytes |= more->usual_buffer_bytes;
    all->most_turns = more->most_turns ? more->most_turns : all->most_turns;
}

fcl_quirks fcl_quirks_of(const foldcl_device_info *info, bool cpu)
{
    fcl_quirks quirks = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const bool same_driver = starts_with(info->platform, table[i].platform_start) &&
                                 starts_with(info->driver, table[i].driver_start);
        const bool same_device = starts_with(info->name, table[i].name_start) &&
                                 starts_with(info->vendor, table[i].vendor_start) &&
                                 (cpu ? !table[i].gpu_only : !table[i].cpu_only);
        if (same_driver && same_device)
            add(&quirks, &table[i].quirks);
    }
    return quirks;
}
