/* What the program does when a signal ends it: it removes unfinished files, and it explains the
 * bus error that comes of reading a file that was cut short. */
#ifndef SIGNALS_H
#define SIGNALS_H

#include "mapping.h"

/* Call it once, before any driver is loaded. A signal that the program was started to ignore stays
 * ignored. */
void signals_catch(void);

/* Sets those handlers again, if they were set. A driver's compiler may replace them with ones that
 * work only once, so that a bus error on two threads would end the program in silence. */
void signals_reclaim(void);

/* The path must last until the call is repeated with NULL, before the mapping is closed. */
void signals_name_input(const mapping_t *mapping, const char *path);

/* A signal that comes between these two takes effect at the second. */
void signals_defer(void);
void signals_resume(void);

/* Sets one of FOLDCL_MAX_RESULTS files to remove, or with NULL clears it. Signals must be deferred.
 */
void signals_set_temporary(int number, const char *path);

#endif
