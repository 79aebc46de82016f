/* For effects that add and remove particles, and for plugins that must know of that. */
#ifndef WEIR_POPULATION_H
#define WEIR_POPULATION_H

#include <weir/fields.h>

/* A particle that is not inside is part of a boundary condition: frames, sums and counts leave it out. When it comes
 * inside it has `entered`, and when it goes out it has `left`. An effect gives a held one its place, velocity and
 * pressure, whatever the solver and the walls have made of them. */
#define WEIR_INSIDE 0.0f
#define WEIR_OUTSIDE 1.0f
#define WEIR_HELD 2.0f
WEIR_FIELD(real, standing, WEIR_STATE);

WEIR_FIELD(real, newborn, WEIR_SHARED); /* after give_birth and in `born`: 1 for the new particles, else 0 */

#endif
