/* All that an effect includes: the fields through which it meets the host. */
#ifndef WEIR_EFFECT_H
#define WEIR_EFFECT_H

#include <weir/plugin.h>

/* m/s^2: what `accelerate` writes. The host applies it inside the effect's region. */
WEIR_FIELD(vector, effect_acceleration, WEIR_SHARED);

/* The host fills these for the effect whose pass reads them. Without a shape, they are 1 and 0 everywhere. */
WEIR_FIELD(real, in_region, WEIR_SHARED);    /* 1 or 0 */
WEIR_FIELD(real, region_depth, WEIR_SHARED); /* m from the region's sides that face the water; 0 outside */

#endif
