#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const char *temporaries[FOLDCL_MAX_RESULTS];
static struct {
    mapping_t mapping;
    const char *path;
} inputs[2 * FOLDCL_INPUT_LIMIT];

/* A handler may run on one of a driver's threads, so a mask would not hold it off. Above 0, this is
 * a signal that has been deferred. */
enum { OPEN = 0, DEFERRING = -1, ENDING = -2 };
static atomic_int phase;

static void remove_temporaries(void)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        if (temporaries[i])
            unlink(temporaries[i]);
}

static void end_by(int number)
{
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interruption(int number)
{
    for (int seen = phase; seen == OPEN || seen == DEFERRING;) {
        const bool now = seen == OPEN;
        if (!atomic_compare_exchange_strong(&phase, &seen, now ? ENDING : number))
            continue;
        if (now)
            end_by(number);
        return;
    }
}

static bool say(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void on_bus_error(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if ((uintptr_t)info->si_addr - (uintptr_t)inputs[i].mapping.base >= inputs[i].mapping.size)
            continue;
        /* Every thread that reads the file comes here. */
        while (atomic_flag_test_and_set(&reported))
            pause();
        (void)(say("foldcl: ") && say(inputs[i].path) &&
               say(": the file was cut short, or could not be read, during the run\n"));
        _exit(EXIT_FAILED);
    }
    end_by(number);
}

static const int interruptions[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                    SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
static bool catching, ignored[COUNT_OF(interruptions)];

void signals_catch(void)
{
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        ignored[i] =
            sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN;
    }
    catching = true;
    signals_reclaim();
}

void signals_reclaim(void)
{
    if (!catching)
        return;
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        const struct sigaction action = {.sa_handler = ignored[i] ? SIG_IGN : on_interruption,
                                         .sa_flags = SA_RESTART};
        sigaction(interruptions[i], &action, NULL);
    }
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

void signals_name_input(const mapping_t *mapping, const char *path)
{
    const char *const base = path ? NULL : mapping->base;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i].mapping.base == base) {
            inputs[i].path = path;
            inputs[i].mapping = path ? *mapping : (mapping_t){0};
            return;
        }
    }
}

void signals_defer(void)
{
    for (int open = OPEN; !atomic_compare_exchange_strong(&phase, &open, DEFERRING); open = OPEN)
        pause();
}

void signals_resume(void)
{
    const int deferred = atomic_exchange(&phase, OPEN);
    if (deferred > 0)
        on_interruption(deferred);
}

void signals_set_temporary(int number, const char *path)
{
    temporaries[number] = path;
}
