/* What pictures of runs share: the part of space to show, the colour scales, and the walls in a form to draw.
 * Coordinates are upright (results_upright): x to the right, y up, z towards the viewer. */
#ifndef WEIR_VIEW_H
#define WEIR_VIEW_H

#include "shared/report/results.h"

typedef struct field_scale {
    const char *name, *label; /* the label has the unit */
    double low, high;
} field_scale;

typedef struct survey {
    field_scale *scales; /* one for each field, over all runs and times, without the extreme 0.5% at either end */
    size_t scale_count;
    bounds *views; /* one for each run, over all times; runs of one scene share theirs */
    size_t *most_particles;
} survey;

survey survey_runs(const run_results *const *runs, size_t count);       /* from a sample of the frames */
const field_scale *survey_scale(const survey *found, const char *name); /* NULL if there is no such field */
void survey_free(survey *found);

enum { PALETTE_STOPS = 7 };
unsigned palette_colour(double fraction); /* 0xRRGGBB; the fraction is limited to 0 .. 1 */

typedef struct point_list {
    point *points;
    size_t count;
} point_list;

typedef struct wall_sketch {
    point_list edges;        /* two points each: the walls in 2D, and their creases and rims in 3D */
    point_list solids, tank; /* three points each; 3D only */
} wall_sketch;

/* Walls of more than `most_cells` cells are coarsened to that many. */
bool sketch_walls(const run_results *run, double time, size_t most_cells, wall_sketch *sketch, weir_error *error);
void sketch_free(wall_sketch *sketch);
/* A normal for each corner of the faces, which is smooth except across creases. The caller frees them. */
point *sketch_normals(point_list faces);

/* The directions to the right, up and towards a viewer who has turned about the vertical and risen, in degrees. */
typedef struct camera {
    point right, up, back;
} camera;

enum { USUAL_AZIMUTH = 30, USUAL_ELEVATION = 22 };
camera camera_at(double azimuth, double elevation);

#endif
