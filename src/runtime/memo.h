/* Keeps one copy of each text, and of each question to the compiler with its answer. Any thread
 * may use it. */
#ifndef FCL_MEMO_H
#define FCL_MEMO_H

#include "request/request.h"

#include <stdatomic.h>

typedef struct fcl_memo fcl_memo;

fcl_memo *fcl_memo_create(void);       /* NULL if memory ran out */
void fcl_memo_destroy(fcl_memo *memo); /* takes NULL */

/* Points a request's texts at copies that last as long as the memo. */
foldcl_status fcl_keep_texts(fcl_memo *memo, fcl_request *request, foldcl_error *error);

/* Where the answer to a question is kept: 0 until it is known. NULL if memory ran out. */
atomic_int *fcl_answer_to(fcl_memo *memo, const void *question, size_t size);

#endif
