/* How the steps of a trial fail. `error` is never NULL. */
#ifndef CHECK_TRIAL_ERROR_H
#define CHECK_TRIAL_ERROR_H

#include "number.h"

/* A mismatch has this status, which the library does not give for a reduction. */
#define TRIAL_MISMATCH FOLDCL_ERROR_FILE

foldcl_status trial_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
    PRINTS(3, 4);
foldcl_status trial_check_cl(cl_int code, const char *what, foldcl_error *error);

/* Returns early on failure. */
#define TRIAL_TRY(call)                                                                            \
    do {                                                                                           \
        const foldcl_status tried = (call);                                                        \
        if (tried != FOLDCL_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#endif
