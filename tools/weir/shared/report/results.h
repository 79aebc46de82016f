/* The output folder of one run, read back. */
#ifndef WEIR_RESULTS_H
#define WEIR_RESULTS_H

#include "shared/command/command.h"
#include "shared/report/curve.h"
#include "shared/report/frame.h"

#include <jansson.h>
#include <weir/table.h>

typedef struct run_results {
    const char *folder;
    weir_config *config; /* as resolved; NULL if the folder could not be opened */
    weir_table *series;  /* NULL, like empty lists of frames, if the run did not get that far */
    json_t *summary;     /* likewise */
    word_list sections;  /* the titles of those in use */
    frame_list fluid, walls;
    int dimension;
    double spacing;
    bool has_tank;
    point axes[3]; /* right, up and towards the viewer; up is the axis that lies most against gravity */
} run_results;

bool results_open(const char *folder, run_results *run, weir_error *error);
/* The same, for a command that has nothing to do without frames. */
bool results_open_frames(const char *folder, run_results *run, weir_error *error);
void results_close(run_results *run); /* whether or not it opened */

bool results_finished(const run_results *run);
double results_setting(const run_results *run, const char *key, double fallback);
/* What is missing, or is a word or a formula, is taken from `otherwise`. The first reads on from `*text`. */
point next_point(const char **text, int dimension, point otherwise);
point results_point(const run_results *run, const char *key, point otherwise);
double results_summary(const run_results *run, const char *key);   /* a number in summary.json, or NaN */
double results_seconds(const run_results *run, const char *stage); /* one of its "seconds", likewise */
curve results_curve(const run_results *run, const char *column);   /* empty if there is no such column */
curve results_energy(const run_results *run);                      /* kinetic and potential, over the initial */
double results_probe(const run_results *run, const char *column, const char *key); /* in its "probes", or NaN */
/* The names of the sections of one kind, such as "probe", in their order. The caller frees the list. */
word_list results_sections(const run_results *run, const char *kind);
/* Those of a probe's column over every step, from summary.json; NaN in a folder of 0.1.0. */
extremes results_extremes(const run_results *run, const char *column);
/* The walls at the time nearest to `time`; an empty frame if the case has none. */
bool results_walls(const run_results *run, double time, frame *walls, weir_error *error);
/* Whether the tank is a box along the axes, as one with open or periodic faces is. Its frames leave those faces out. */
bool results_tank(const run_results *run, bounds *box);
point results_upright(const run_results *run, point position); /* in the `axes` */

#endif
