/* Warns of a command that is valid, but is probably not what was meant. */
#ifndef SURPRISES_H
#define SURPRISES_H

#include "job.h"

void warn_of_surprises(const job_t *job);

#endif
