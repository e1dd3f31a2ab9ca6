/* Writes users' text so that it stays text: in JSON, in a spreadsheet, and on a terminal. */
#ifndef QUOTE_H
#define QUOTE_H

#include <stdio.h>

void print_json_string(FILE *to, const char *text);

/* One cell. An apostrophe goes before what a spreadsheet would take for a formula, a number, a date
 * or a truth value, and before an apostrophe. */
void print_csv_string(FILE *to, const char *text);

/* A copy to be freed, or NULL. It has \xNN for control characters, and for what is not UTF-8. */
char *printable(const char *text);

#endif
