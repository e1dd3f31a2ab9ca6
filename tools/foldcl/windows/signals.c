/* Windows runs a handler on a thread of its own, so a lock defers it. It lets nobody cut a mapped
 * file short, so there is no bus error to explain. */
#include "win32.h"

#include "signals.h"

static const char *temporaries[FOLDCL_MAX_RESULTS];
static SRWLOCK deferring = SRWLOCK_INIT;

/* It keeps the lock, since the next handler ends the program. */
static BOOL WINAPI on_interruption(DWORD kind)
{
    (void)kind;
    signals_defer();
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        if (temporaries[i])
            DeleteFileA(temporaries[i]);
    return FALSE;
}

void signals_catch(void)
{
    SetConsoleCtrlHandler(on_interruption, TRUE);
}

/* A driver's handlers stand beside this one, and do not replace it. */
void signals_reclaim(void)
{
}

void signals_name_input(const mapping_t *mapping, const char *path)
{
    (void)mapping, (void)path;
}

void signals_defer(void)
{
    AcquireSRWLockExclusive(&deferring);
}

void signals_resume(void)
{
    ReleaseSRWLockExclusive(&deferring);
}

void signals_set_temporary(int number, const char *path)
{
    temporaries[number] = path;
}
