#include "parallel.h"

#include <stdbool.h>

#ifdef _WIN32
#include <windows.h>
typedef HANDLE thread_t;
#else
#include <pthread.h>
#include <unistd.h>
typedef pthread_t thread_t;
#endif

#define MOST_THREADS 32

typedef struct {
    range_fn run;
    void *user;
    int64_t begin, end;
    thread_t thread;
    bool started;
} part_t;

static void run_part(const part_t *part)
{
    part->run(part->user, part->begin, part->end);
}

#ifdef _WIN32

static int64_t count_cores(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static DWORD WINAPI run_thread(void *part)
{
    run_part(part);
    return 0;
}

static bool start(part_t *part)
{
    return (part->thread = CreateThread(NULL, 0, run_thread, part, 0, NULL)) != NULL;
}

static void join(part_t *part)
{
    WaitForSingleObject(part->thread, INFINITE);
    CloseHandle(part->thread);
}

#else

static int64_t count_cores(void)
{
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static void *run_thread(void *part)
{
    run_part(part);
    return NULL;
}

static bool start(part_t *part)
{
    return pthread_create(&part->thread, NULL, run_thread, part) == 0;
}

static void join(part_t *part)
{
    pthread_join(part->thread, NULL);
}

#endif

void parallel_for(int64_t count, int64_t work, range_fn run, void *user)
{
    int64_t threads = work < 1 << 20 ? 1 : count_cores();
    threads = threads < 1 ? 1 : threads > MOST_THREADS ? MOST_THREADS : threads;
    part_t parts[MOST_THREADS];
    for (int64_t i = 0; i < threads; i++) {
        parts[i] = (part_t){run, user, count * i / threads, count * (i + 1) / threads};
        parts[i].started = i + 1 < threads && start(&parts[i]);
        if (!parts[i].started)
            run_part(&parts[i]);
    }
    for (int64_t i = 0; i < threads; i++)
        if (parts[i].started)
            join(&parts[i]);
}
