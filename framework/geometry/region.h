/* The region in which an effect acts, sampled on a grid, so that any shape costs a particle one interpolation. */
#ifndef WEIR_REGION_H
#define WEIR_REGION_H

#include "geometry/geometry.h"

/* The caller frees `grid->nodes`, even after a failure. `thickness` is the greatest depth at which water fits. */
bool region_sample(const geometry *shapes, const case_shape *shape, weir_log log, region_grid *grid, float *thickness,
                   weir_error *error);

#endif
