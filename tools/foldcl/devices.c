/* foldcl devices. */
#include "options.h"
#include "quote.h"

#include <stdio.h>

#define MOST_DEVICES 100

static const char *type_name(cl_device_type type)
{
    return type & CL_DEVICE_TYPE_GPU ? "gpu" : type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

void print_device(FILE *to, const foldcl_device_info *d)
{
    static const char *const exchanges[] = {"", "local memory", "inline PTX", "native subgroups"};
    fprintf(to, "   type           %s, by %s\n", type_name(d->type), d->vendor);
    fprintf(to, "   platform       %s\n", d->platform);
    fprintf(to, "   version        %s, driver %s\n", d->version, d->driver);
    fprintf(to, "   compute units  %d, groups of up to %d\n", d->compute_units, d->max_group_size);
    fprintf(to,
            "   memory         %" PRIu64 " MiB, up to %" PRIu64 " MiB a buffer, %" PRIu64
            " KiB local\n",
            d->global_bytes >> 20, d->max_alloc_bytes >> 20, d->local_bytes >> 10);
    fprintf(to, "   f64            %s\n", d->fp64 ? "yes" : "no");
    fprintf(to, "   f16, bf16      yes (%s cl_khr_fp16)\n", d->fp16 ? "has" : "without");
    fprintf(to, "   lane exchange  %s, subgroups of %d\n", exchanges[d->exchange],
            d->subgroup_width);
}

static void print_json(size_t index, const foldcl_device_info *d, bool is_default)
{
    static const char *const exchanges[] = {"", "local", "ptx", "subgroups"};
    const char *const fields[][2] = {
        {"name", d->name},
        {"type", type_name(d->type)},
        {"vendor", d->vendor},
        {"platform", d->platform},
        {"version", d->version},
        {"driver", d->driver},
        {"exchange", exchanges[d->exchange]},
    };
    printf("  {\"index\": %zu, \"default\": %s", index, is_default ? "true" : "false");
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        printf(", \"%s\": ", fields[i][0]);
        print_json_string(stdout, fields[i][1]);
    }
    printf(", \"compute_units\": %d, \"max_group_size\": %d, \"subgroup_width\": %d, "
           "\"global_bytes\": %" PRIu64 ", \"max_alloc_bytes\": %" PRIu64
           ", \"local_bytes\": %" PRIu64 ", \"fp16\": %s, \"fp64\": %s}",
           d->compute_units, d->max_group_size, d->subgroup_width, d->global_bytes,
           d->max_alloc_bytes, d->local_bytes, d->fp16 ? "true" : "false",
           d->fp64 ? "true" : "false");
}

int run_devices(int argc, char **argv)
{
    bool json = false;
    const option_t table[] = {{"--json", .flag = &json}, {NULL}};
    TRY(parse_options(argc, argv, table, NULL, NULL));
    cl_device_id devices[MOST_DEVICES], chosen = NULL;
    size_t count = 0, listed = 0;
    foldcl_error error;
    if (foldcl_device_list(devices, MOST_DEVICES, &count, &error))
        return FAILED("%s", error.message);
    if (foldcl_device_find(NULL, &chosen, &error))
        complain("warning: %s", error.message);

    int status = EXIT_OK;
    fputs(json ? "[" : "", stdout);
    for (size_t i = 0; i < count && i < MOST_DEVICES; i++) {
        foldcl_device_info info;
        if (foldcl_device_describe(devices[i], &info, &error)) {
            status = FAILED("device %zu: %s", i, error.message);
        } else if (json) {
            fputs(listed++ ? ",\n" : "\n", stdout);
            print_json(i, &info, devices[i] == chosen);
        } else {
            printf("%s%zu: %s%s\n", i ? "\n" : "", i, info.name,
                   devices[i] == chosen ? " (default)" : "");
            print_device(stdout, &info);
        }
    }
    fputs(json ? "\n]\n" : "", stdout);
    return status;
}
