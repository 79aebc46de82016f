/* The cells of one line of a table. */
#ifndef WEIR_INPUT_CELLS_H
#define WEIR_INPUT_CELLS_H

#include "input/text.h"

typedef enum cell_type { CELL_EMPTY, CELL_NUMBER, CELL_TEXT } cell_type;

typedef struct table_cell {
    const char *text; /* without quotes and blanks */
    int length;
    cell_type type;
    double value; /* NaN unless it is a number */
    char mark;    /* a number's decimal mark, or 0 */
} table_cell;

bool cells_is_error(const char *text); /* whether it starts with what a spreadsheet saves for a failed formula */

/* Reads the cell at *rest, which is NULL after the last. The separator ' ' stands for any run of blanks. */
bool cells_next(const char **rest, char separator, table_cell *cell);

typedef struct cell_census {
    size_t width; /* up to the last cell that is not blank */
    size_t numbers, texts;
    bool is_data; /* its first cell that is not empty is a number */
} cell_census;
cell_census cells_count(const char *line, char separator);

/* The separator under which most lines read best as numbers. */
char cells_separator(char *const *lines, size_t count);

/* "phi [deg]", "phi (deg)" or "phi / deg" as its word and its unit. */
typedef struct column_name {
    char word[200], unit[200];
} column_name;
column_name cells_column_name(const char *name);

#endif
