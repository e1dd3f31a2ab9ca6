#include "report.h"

#include "system.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static void check(report_t *report, bool succeeded)
{
    report->cause = report->cause || succeeded ? report->cause : errno;
}

/* A GPU that hangs can take the whole machine with it, so each part is synchronised. */
PRINTS(2, 3) static void add(report_t *report, const char *format, ...)
{
    if (!report->file)
        return;
    va_list args;
    va_start(args, format);
    check(report, vfprintf(report->file, format, args) >= 0 && fflush(report->file) == 0 &&
                      file_sync(report->file));
    va_end(args);
}

int report_open(const char *path, report_t *report)
{
    if (strcmp(path, "-") == 0)
        return USAGE("--report needs a file, since parts of it are rewritten");
    *report = (report_t){fopen(path, "wb"), path};
    if (!report->file)
        return FAILED("cannot write %s: %s", path, strerror(errno));
    if (!file_size(report->file, &report->kept))
        return FAILED("cannot write %s: a report must be a regular file", path);
    add(report,
        "Report of foldcl %s's selftest. Each trial that failed is below, with its kernels.\n"
        "If the last line is not a count of trials, the run was cut short in the last trial.\n\n",
        foldcl_version());
    return EXIT_OK;
}

void report_device(report_t *report, const foldcl_device_info *info)
{
    if (!report->file)
        return;
    add(report, "device: %s\n", info->name);
    print_device(report->file, info);
    add(report, "\n");
}

void report_begin_trial(report_t *report, const char *trial, const char *replay)
{
    if (report->file)
        check(report, file_size(report->file, &report->kept));
    add(report, "==== %s\n---- replay: foldcl selftest %s\n", trial, replay);
}

void report_log(void *user, foldcl_log_level level, const char *message)
{
    if (level == FOLDCL_LOG_SOURCE) {
        add(user, "---- source\n%s\n---- end of source\n", message);
        return;
    }
    if (level <= FOLDCL_LOG_INFO && strncmp(message, "device: ", 8) != 0)
        add(user, "---- %s\n", message);
    print_log(NULL, level, message);
}

void report_end_trial(report_t *report, const char *failure)
{
    if (failure)
        add(report, "---- FAILED: %s\n\n", failure);
    else if (report->file)
        check(report,
              file_resize(report->file, report->kept) && file_seek(report->file, report->kept));
}

int report_close(report_t *report, const char *summary)
{
    if (!report->file)
        return EXIT_OK;
    if (summary)
        add(report, "%s\n", summary);
    check(report, fclose(report->file) == 0);
    return report->cause ? FAILED("cannot write %s: %s", report->path, strerror(report->cause))
                         : EXIT_OK;
}
