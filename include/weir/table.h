/* Tables of numbers from CSV files, as people save them: wall motions, measurements, and weir's own series. */
#ifndef WEIR_TABLE_H
#define WEIR_TABLE_H

#include <weir/weir.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct weir_table {
    size_t rows, columns;
    char **names;   /* the header's words, or "" where there is none */
    double *values; /* [row * columns + column]; NaN for an empty cell */
} weir_table;

weir_table *weir_table_read(const char *path, weir_error *error);
void weir_table_free(weir_table *table);
/* Finds a column by its name, whatever its letter case or bracketed unit, or by its number from 1. Returns its index,
 * or -1 and an error (if `error` is not NULL) that offers the nearest name. */
int weir_table_column(const weir_table *table, const char *name, weir_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
