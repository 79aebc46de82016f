/* VTK's XML formats: an unstructured grid (.vtu), and a collection of them in time (.pvd). */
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

void vtk_write_grid(FILE *file, const vtk_grid *grid, double time);
/* Lists frame i at times[i], unless that is NaN. */
void vtk_write_collection(FILE *file, frame_kind kind, const double *times, size_t count);

#endif
