#include "codegen/specialise.h"

#include "kernel_sources.h"
#include "plan/outline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Oclgrind reports a copy of padding as a use of undefined values. */
#define UNPADDED "#pragma pack(4)\n"

#define INCLUDE "#include \""
#define DEFINE "#define "

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Adds the file whose name ends at a quote. False if cl/ has none such. */
static bool add_file(const char *name, fcl_text *text)
{
    for (size_t i = 0; i < COUNT_OF(kernel_sources); i++) {
        if (!starts_with(name, kernel_sources[i].name) ||
            name[strlen(kernel_sources[i].name)] != '"')
            continue;
        fcl_text_printf(text, "#line 1 \"%s\"\n", kernel_sources[i].name);
        fcl_text_add(text, (const char *)kernel_sources[i].text);
        return true;
    }
    return false;
}

/* Puts the files of cl/ in their places, and undefines each name before it is defined. */
static void expand(const char *outline, fcl_text *text)
{
    for (const char *line = outline; *line;) {
        const int length = (int)strcspn(line, "\n");
        if (starts_with(line, DEFINE)) {
            const char *name = line + strlen(DEFINE);
            fcl_text_printf(text, "#undef %.*s\n", (int)strcspn(name, " (\n"), name);
        }
        if (!starts_with(line, INCLUDE) || !add_file(line + strlen(INCLUDE), text))
            fcl_text_printf(text, "%.*s\n", length, line);
        line += length + (line[length] != 0);
    }
}

void fcl_specialise(const fcl_request *request, const fcl_schedule *schedule,
                    const fcl_traits *traits, bool whole, fcl_text *text)
{
    fcl_text outline = {0};
    fcl_text_add(text, traits->quirks.unoptimised ? UNPADDED : "");
    /* Programs are told apart by their outlines, so this build option has to show there. */
    fcl_text_add(text, traits->huge_buffers ? "/* For buffers of over 4 GB. */\n" : "");
    if (request->has_code)
        fcl_write_caller(request, traits, text);
    request->family->write_outline(
        &(fcl_outline){request, schedule, traits, whole ? &outline : text});
    if (outline.data)
        expand(outline.data, text);
    else if (whole)
        fcl_text_fail(text);
    free(outline.data);
}

void fcl_specialise_probe(const fcl_request *request, int slot, fcl_topic topic,
                          const fcl_traits *traits, fcl_text *text)
{
    fcl_text_add(text, traits->quirks.unoptimised ? UNPADDED : "");
    fcl_write_probe(request, slot, topic, traits, text);
    expand(INCLUDE "core/probe.cl\"", text);
}

fcl_options fcl_build_options(const fcl_request *request, const fcl_recipe *recipe,
                              const fcl_traits *traits)
{
    const int version =
        recipe && recipe->exchange == FOLDCL_EXCHANGE_SUBGROUPS ? traits->c_version : 120;
    char registers[48] = "";
    if (recipe && recipe->registers && traits->nvidia)
        snprintf(registers, sizeof registers, " -cl-nv-maxrregcount=%d", recipe->registers);
    fcl_options options;
    /* Without -w, some drivers print a count of warnings to standard error. */
    snprintf(options.text, sizeof options.text, "-w -cl-std=CL%d.%d%s%s%s%s%s", version / 100,
             version / 10 % 10,
             traits->exact_divide ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             request->narrow_literals ? " -cl-single-precision-constant" : "",
             traits->quirks.unoptimised ? " -cl-opt-disable" : "", registers,
             traits->huge_buffers ? " -cl-intel-greater-than-4GB-buffer-required" : "");
    return options;
}
