/* One run of a config in configs/validation, and the figures and curves that are drawn from it. */
#ifndef WEIR_VALIDATION_TRIAL_H
#define WEIR_VALIDATION_TRIAL_H

#include <stdio.h>
#include <weir/table.h>

enum { MOST_FIGURES = 16, LONGEST_PATH = 4096 };

typedef struct figure {
    const char *name;
    double value;
} figure;

typedef struct trial {
    const char *measured; /* a folder of measured curves, or NULL for the landmarks alone */
    FILE *curves;         /* takes lines of "NAME x y" to plot, or is NULL */
    figure figures[MOST_FIGURES];
    size_t figure_count;
    weir_error error; /* after the first, every call does nothing */

    weir_catalog *catalog;
    weir_config *config;
    weir_simulation *simulation;
    const weir_summary *summary;
    weir_table series; /* without names */
} trial;

/* `settings` are KEY=VALUE overrides, and end with NULL. */
bool trial_open(trial *run, const char *name, const char *const *settings);
void trial_close(trial *run);
double trial_setting(const trial *run, const char *key, double fallback);

/* Steps to the given time, and adds a row to the series at every `interval` seconds on the way. */
bool trial_advance(trial *run, double until, double interval);
double trial_value(const trial *run, size_t row, size_t column);
size_t trial_column(trial *run, const char *name);
double trial_interpolate(const trial *run, size_t column, double time);
double trial_mean(const trial *run, size_t column, double from, double to);
/* When the column first rises through `level` after the time `from`, or NaN. */
double trial_crossing(const trial *run, size_t column, double level, double from);

/* The water now. Vectors have three components. */
typedef struct snapshot {
    size_t count;
    double *position;
    float *velocity, *pressure;
} snapshot;
snapshot trial_snapshot(trial *run);
void snapshot_free(snapshot *water);

/* The file `whole` in the folder of measured curves if there is one, and otherwise the shipped `landmarks`. */
weir_table *trial_reference(trial *run, const char *landmarks, const char *whole);

void trial_report(trial *run, const char *name, double value);
double trial_figure(const trial *run, const char *name); /* NaN if there is none */
void trial_plot(const trial *run, const char *curve, double x, double y);
void trial_plot_column(const trial *run, const char *curve, size_t column, double time_unit, double unit);

#endif
