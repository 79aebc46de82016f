/* Reads the VTK files that weir writes: collections (.pvd) and frames of particles or walls (.vtu), which may be
 * in pieces (.pvtu). */
#ifndef WEIR_FRAME_H
#define WEIR_FRAME_H

#include "shared/report/vector.h"

#include <weir/weir.h>

typedef struct frame_entry {
    double time;
    const char *path;
} frame_entry;

typedef struct frame_list {
    frame_entry *entries; /* the caller frees them */
    size_t count;
} frame_list;

bool frame_list_read(const char *folder, const char *name, frame_list *list, weir_error *error);
size_t frame_nearest(const frame_list *list, double time); /* of a list that is not empty */

typedef struct frame_field {
    char name[64];
    int components;
    float *values; /* one for each point, or for each cell if `of_cells`; the magnitude of a vector */
    bool of_cells;
    point *vectors; /* likewise; NULL unless it has three components */
} frame_field;

typedef struct frame {
    size_t count, cells; /* each cell has its own count / cells points, in order */
    point *points;
    int64_t *ids; /* of each point: the field `id`, or else its index */
    frame_field *fields;
    size_t field_count;
    bounds extent; /* of the finite points, with those that thinning has left out */
} frame;

/* Whether a particle is among the `fraction` that a thinned picture shows. The choice holds from frame to frame. */
bool is_shown_particle(int64_t id, double fraction);

bool frame_read(const char *path, frame *result, weir_error *error);
/* Only the particles that are shown. The others take no memory. */
bool frame_read_thinned(const char *path, double fraction, frame *result, weir_error *error);
size_t frame_size(const char *path); /* its points, without reading them; 0 if it is damaged */
void frame_free(frame *loaded);
const float *frame_values(const frame *loaded, const char *name, bool of_cells); /* NULL if absent */
const point *frame_vectors(const frame *loaded, const char *name);               /* of the points; likewise */

#endif
