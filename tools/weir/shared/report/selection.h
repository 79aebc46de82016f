/* What render and surface both do first: open a run, and choose its frames. */
#ifndef WEIR_SELECTION_H
#define WEIR_SELECTION_H

#include "shared/command/command.h"
#include "shared/report/results.h"

typedef struct frame_selection {
    size_t first, count, step;
} frame_selection;

#define FRAMES_OPTION(target)                                                                                          \
    {                                                                                                                  \
        "frames", "FIRST:LAST:STEP", "frames by number, such as 12, 0:40, ::5 or last (default: all)",                 \
            .text = (target)                                                                                           \
    }

bool select_frames(const char *text, size_t available, frame_selection *chosen, weir_error *error);
/* The folder given by -o, or else `name` in the run's own. */
const char *product_folder(const command_line *line, const char *name);
/* Removes the pictures and surfaces that were made of a run's frames. */
void clear_products(const char *run);

/* A run's report and figures. It takes the second name where a comparison or the user has a report.html. */
#define RUN_REPORT_RECORD ".weir-probes"
#define SECOND_REPORT "run-report.html"

#endif
