/* What weir_run keeps while it writes to a folder. */
#ifndef WEIR_RUN_STATE_H
#define WEIR_RUN_STATE_H

#include "output/advance.h"
#include "output/frames.h"
#include "output/inputs.h"
#include "output/series.h"
#include "output/settings.h"
#include "output/summary.h"

/* How far the files have come. */
typedef struct output_mark {
    uint64_t frames;
    series_mark series;
} output_mark;

/* The output's own record in a checkpoint. A run's last frame and row may fall between the regular times. A longer run
 * would not have them, so an extension goes on from `regular`. */
typedef struct output_state {
    double interval, series_interval;
    int64_t frame_step, row_step; /* at which the latest regular ones were written */
    output_mark regular;
    output_mark closed; /* zero until the run has finished */
} output_state;

typedef struct run_state {
    weir_simulation *simulation;
    const weir_summary *summary;
    weir_case *description;
    const communicator *ranks;
    weir_run_options options;
    output_folder folder;
    frame_writer frames;
    series_writer series;
    output_state output;
    char *settings;
    uint64_t version; /* of the settings */
    uint64_t *input_checksums;
    double next_save;   /* by the wall clock; 0 until the first step of a new run has been saved */
    int64_t first_step; /* of this part of the run */
    halo_traffic halo;  /* as of the latest checkpoint */
    double clock;       /* since when the time spent has not been booked as output */
} run_state;

static inline bool at_end(const run_state *run)
{
    const weir_summary *summary = run->summary;
    return reached(summary->duration, summary->time) || (summary->step_limit && summary->steps >= summary->step_limit);
}

/* write.c */
void book_output_time(run_state *run);
void plan_next_save(run_state *run, double cost);
bool write_config(run_state *run, weir_error *error);
bool write_checkpoint(run_state *run, const double *frame_times, size_t frame_count, weir_error *error);
bool write_regular(run_state *run, bool frame, bool row, weir_error *error);
bool write_last(run_state *run, weir_error *error);
bool save_run(run_state *run, output_mark *mark, weir_error *error);

bool start_run(run_state *run, bool *done, weir_error *error); /* start.c */

#endif
