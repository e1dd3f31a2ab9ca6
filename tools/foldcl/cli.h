/* What the program's commands share. */
#ifndef CLI_H
#define CLI_H

#include "number.h"

#include <inttypes.h>
#include <stdio.h>

enum { EXIT_OK, EXIT_FAILED, EXIT_USAGE };

/* These print "foldcl: ..." to standard error, and evaluate to the exit status. */
void complain(const char *format, ...) PRINTS(1, 2);
#define FAILED(...) (complain(__VA_ARGS__), EXIT_FAILED)
#define USAGE(...) (complain(__VA_ARGS__), EXIT_USAGE)

/* The same for "foldcl: warning: ...", unless FOLDCL_LOG is off. */
void caution(const char *format, ...) PRINTS(1, 2);

/* Has all those messages name what they are about. It must last until it is replaced, as by NULL.
 */
void set_subject(const char *name);

/* Returns early on failure. Only for code that has nothing to clean up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != EXIT_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

/* Overwrites one line of standard error if it is a terminal. */
void show_progress(const char *format, ...) PRINTS(1, 2);
void clear_progress(void);

/* A whole file of at most `limit` bytes with a 0 after it, to be freed, or NULL after a message. */
char *read_text(const char *path, size_t limit);

/* Fails, with a message, unless standard output has taken all that was written to it. */
int flush_output(void);

/* The lines that `foldcl devices` has under a device's name. */
void print_device(FILE *to, const foldcl_device_info *d);

/* Shows a message of the library's, if FOLDCL_LOG asks for its level. */
void print_log(void *user, foldcl_log_level level, const char *message);

/* `params` may be NULL. Its log is print_log by default. */
int open_context(const char *selector, foldcl_context_params *params, foldcl_context **context,
                 foldcl_device_info *info);

/* The arguments follow the command's name. */
int run_devices(int argc, char **argv);
int run_reduce(int argc, char **argv);
int run_apply(int argc, char **argv);
int run_histogram(int argc, char **argv);
int run_scan(int argc, char **argv);
int run_explain(int argc, char **argv);
int run_bench(int argc, char **argv);
int run_tune(int argc, char **argv);
int run_selftest(int argc, char **argv);

#endif
