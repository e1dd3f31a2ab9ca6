/* Makes a compiler's messages name the lines of the caller's text. Pure. */
#ifndef FCL_BUILD_LOG_H
#define FCL_BUILD_LOG_H

#include "base/text.h"

/* NVIDIA's compiler takes no notice of #line, and gives "<kernel>:LINE:" in the
 * whole source. This appends the log with those places as #line has them. */
void fcl_translate_log(const char *log, const char *source, fcl_text *text);

#endif
