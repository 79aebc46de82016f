/* A table of results, a row for each variant: for the terminal, as CSV, and in a page. */
#ifndef WEIR_SHEET_H
#define WEIR_SHEET_H

#include "shared/report/folder.h"

typedef struct sheet_column {
    const char *name;                            /* in the CSV file, which holds the values unscaled */
    const char *heading, *subheading;            /* for people: two short lines */
    const char *meaning;                         /* a sentence for the page */
    double factor;                               /* to the unit that the heading states */
    int decimals;                                /* or, if negative, so many significant digits */
    enum { IN_CSV, IN_PAGE, IN_TERMINAL } shown; /* each implies those before it */
} sheet_column;

typedef struct sheet_row {
    const char *folder, *label;
    const char *failure;      /* NULL if it finished */
    double *values, *spreads; /* by column; NaN where there is none */
    size_t colour;            /* the row whose colour it has: at first its own */
    bool refused;             /* the failure is that it would not start */
} sheet_row;

/* sheet_free frees its arrays, the rows' included. */
typedef struct sheet {
    sheet_column *columns;
    sheet_row *rows;
    size_t column_count, row_count;
    const char *subject; /* what a row is in a page; NULL for a variant, which has a colour */
    bool repeated;       /* the values are means, and the spreads standard deviations */
} sheet;

/* Adds a row of NaN, once all columns are there. */
sheet_row *sheet_add_row(sheet *table, const char *folder, const char *label);
const char *sheet_number(const sheet_column *column, double value);
void sheet_print(const sheet *table, FILE *file);
bool sheet_write_csv(const sheet *table, const output_folder *folder, const char *name);
void sheet_write_html(const sheet *table, FILE *file);
void sheet_free(sheet *table);

/* The colour, as 0xRRGGBB, that stands for a row in every figure. Colours repeat after ROW_COLOURS rows. */
enum { ROW_COLOURS = 10 };
unsigned row_colour(size_t row);
void write_row_label(FILE *file, size_t row, const char *label); /* as HTML, after a mark in its colour */

#endif
