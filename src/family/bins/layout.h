/* Says which counters a request's operators need, and where their words lie. See
 * cl/family/bins/counters/board.cl. */
#ifndef FCL_BINS_LAYOUT_H
#define FCL_BINS_LAYOUT_H

#include "plan/outline.h"

typedef enum { COUNTER_COUNT, COUNTER_INTEGER, COUNTER_REAL, COUNTER_PEAK } fcl_counter_kind;

typedef struct {
    fcl_counter_kind kind;
    int variant; /* its TEST or its term; for a peak, a number that tells different ones apart */
    int slot;    /* the first that uses it */
    bool imaginary, is_brief;
    /* A real's marks are one more word, which is near unless the counter is compact. */
    int words, first_near, near_words;
    int far_at, near_at;
} fcl_counter;

typedef struct {
    int count, far_words, near_words;
    int passes, sure_passes; /* the others are needed only if a brief peak is clamped */
    bool has_brief, is_compact;
    fcl_counter of[3 * MAX_PARTS];
    struct {
        int main, size, squares; /* numbers of counters, or -1 */
    } parts[FOLDCL_MAX_RESULTS][2];
} fcl_counters;

/* False if counters cannot serve one of the operators. Compact ones take less local memory, but are
 * slow on reals of extreme sizes. */
bool fcl_lay_out_counters(const fcl_request *request, int index_bits, bool is_compact,
                          fcl_counters *counters);

/* Only a count, of the elements that take part. */
void fcl_lay_out_count(int index_bits, fcl_counters *counters);

/* Adds the board; and after the operators, each counter's code and each slot's state. */
void fcl_add_board(const fcl_outline *o, const fcl_counters *counters);
void fcl_add_counters(const fcl_outline *o, const fcl_counters *counters);

#endif
