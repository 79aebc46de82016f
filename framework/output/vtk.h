/* VTK's XML formats: an unstructured grid (.vtu), an index of its pieces (.pvtu), and a collection of them in time
 * (.pvd). */
#ifndef WEIR_VTK_H
#define WEIR_VTK_H

#include "output/folder.h"

typedef struct vtk_array {
    const char *name;
    weir_values values;
} vtk_array;

/* Each cell has points of its own: one for a particle, two for a line, three for a triangle. */
typedef struct vtk_grid {
    int corners;
    bool data_on_cells;
    size_t array_count;
    vtk_array *arrays; /* the points, then the data */
} vtk_grid;

/* Writes one of a grid's arrays with vtk_write_values, in as many stretches as it likes. */
typedef void vtk_source(FILE *file, const vtk_array *array, void *user);
void vtk_write_values(void *file, const weir_values *values);
/* Without a `source`, the arrays hold their values. */
void vtk_write_grid(FILE *file, const vtk_grid *grid, double time, vtk_source *source, void *user);
/* Of a grid of particles, of which only the arrays' names and types are read. */
void vtk_write_index(FILE *file, const vtk_grid *grid, frame_kind kind, size_t number, int pieces);
/* Lists frame i at times[i], unless that is NaN. `in_pieces` is NULL if none is. */
void vtk_write_collection(FILE *file, frame_kind kind, const double *times, const bool *in_pieces, size_t count);

#endif
