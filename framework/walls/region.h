/* For device code: whether a point lies in a region. */
#ifndef WEIR_WALLS_REGION_H
#define WEIR_WALLS_REGION_H

#include "particles/host_fields.h"
#include "walls/arguments.h"

WEIR_INLINE mask in_region(const box_region *region, vector at)
{
    vector arm = subtract(wrapped(at, &region->periodic), as_vector(region->origin));
    real beyond = splat(-1.0f);
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        real along = dot(arm, as_vector(region->axes[axis]));
        beyond = max(beyond, max(region->low[axis] - along, along - region->high[axis]));
    }
    return beyond <= 0.0f;
}

#endif
