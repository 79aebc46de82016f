/* The names of the columns of series.csv. */
#ifndef WEIR_COLUMNS_H
#define WEIR_COLUMNS_H

#include "config/case.h"

enum { STANDARD_COLUMNS = 12, MOST_PROBE_COLUMNS = 3 };
extern const char *const standard_columns[STANDARD_COLUMNS];

/* A probe's columns are its name with each of these endings. */
typedef struct column_endings {
    int count;
    const char *of[MOST_PROBE_COLUMNS];
} column_endings;
column_endings probe_columns(const case_probe *probe, int dimension);

#endif
