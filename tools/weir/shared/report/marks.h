/* Where a case's probes, openings and effects are at the start, as lines to draw over the scene. */
#ifndef WEIR_MARKS_H
#define WEIR_MARKS_H

#include "shared/report/view.h"

typedef struct scene_mark {
    const char *kind, *name; /* of its section */
    point place;             /* which its label points to */
    point_list lines;        /* two points each */
} scene_mark;

typedef struct mark_list {
    scene_mark *marks;
    size_t count;
} mark_list;

bool marks_exist(const run_results *run);
mark_list marks_read(const run_results *run, bounds view); /* all is upright, as the view is */
void marks_free(mark_list *list);

#endif
