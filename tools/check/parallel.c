#include "parallel.h"

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

#define MOST_THREADS 32

typedef struct {
    range_fn run;
    void *user;
    int64_t begin, end;
    pthread_t thread;
    bool started;
} part_t;

static void *run_part(void *argument)
{
    const part_t *part = argument;
    part->run(part->user, part->begin, part->end);
    return NULL;
}

void parallel_for(int64_t count, int64_t work, range_fn run, void *user)
{
    int64_t threads = work < 1 << 20 ? 1 : sysconf(_SC_NPROCESSORS_ONLN);
    threads = threads < 1 ? 1 : threads > MOST_THREADS ? MOST_THREADS : threads;
    part_t parts[MOST_THREADS];
    for (int64_t i = 0; i < threads; i++) {
        parts[i] = (part_t){run, user, count * i / threads, count * (i + 1) / threads};
        parts[i].started =
            i + 1 < threads && pthread_create(&parts[i].thread, NULL, run_part, &parts[i]) == 0;
        if (!parts[i].started)
            run_part(&parts[i]);
    }
    for (int64_t i = 0; i < threads; i++)
        if (parts[i].started)
            pthread_join(parts[i].thread, NULL);
}
