/* series.csv, which grows by whole lines. */
#ifndef WEIR_SERIES_H
#define WEIR_SERIES_H

#include "output/folder.h"

/* How far the file has come. A checkpoint keeps this. */
typedef struct series_mark {
    uint64_t bytes, checksum;
} series_mark;

typedef struct series_writer {
    const output_folder *folder; /* NULL until it is open */
    int descriptor;
    series_mark mark;
} series_writer;

/* Refuses a file that no longer starts with what was written up to the mark. */
bool series_check(const output_folder *folder, series_mark mark, weir_error *error);
/* Cuts the file back to the mark, or starts it with its header if the mark is zero. */
bool series_open(series_writer *series, const output_folder *folder, const weir_simulation *simulation,
                 series_mark mark, weir_error *error);
bool series_add(series_writer *series, weir_simulation *simulation, weir_error *error);
bool series_flush(series_writer *series, weir_error *error); /* to the disk itself */
void series_close(series_writer *series);

typedef LIST(double) series_values;
/* The whole rows that the file holds, one after the other. The caller frees them. */
series_values series_read(const output_folder *folder, const weir_simulation *simulation, weir_error *error);

#endif
