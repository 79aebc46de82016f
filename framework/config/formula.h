/* A value that may vary in space and time. */
#ifndef WEIR_CONFIG_FORMULA_H
#define WEIR_CONFIG_FORMULA_H

#include "base/pool.h"

typedef struct formula {
    double numbers[3]; /* if it was given as plain numbers */
    int word;          /* if it was given as one of its key's words, its position among them; else -1 */
    char *text;        /* otherwise */
    struct formula_parser *parser;
    bool in_time, in_space; /* whether it names t, and any of x, y and z */
} formula;

/* Takes `text`, which must hold `count` expressions. */
bool formula_parse(formula *result, char *text, int count, bool in_time_only, memory_pool **memory, weir_error *error);
/* `at` is in the user's coordinates. The values that it lacks are 0. It is for one thread at a time. */
void formula_at(const formula *given, const double at[3], double time, double values[3]);

#endif
