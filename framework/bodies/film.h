/* Gaps between a free solid and another wall that are too narrow for particles to stand for the water in them. */
#ifndef WEIR_FILM_H
#define WEIR_FILM_H

#include "bodies/constraints.h"
#include "bodies/wetting.h"

/* The share of the pressure that does not act in pairs, outside such gaps. */
void add_surface_pressure(const wetted_surface *wet, wall_loads *loads);
/* Real water seeps into such a gap, and brings the pressure round its rim. Without that, a cork would stay on the
 * floor. */
void add_film_pressure(const wetted_surface *wet, wall_loads *loads);
/* Real water also cushions a closing gap. Particles would be crushed or shot out, so the gap waits for them. */
void find_cushions(const wetted_surface *wet, constraint_set *set);

#endif
