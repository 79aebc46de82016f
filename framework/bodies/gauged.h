/* Solids that are not free, but whose load a probe measures. With a solver that has no pairs of forces, those that
 * move, or stand clear of other walls, take the pressure from their surface, as free solids do. */
#ifndef WEIR_GAUGED_H
#define WEIR_GAUGED_H

#include "bodies/wetting.h"

typedef struct gauged_solids {
    wall_loads *loads;
    LIST(wetted_surface) surfaces;
    water_gathering gathering;
} gauged_solids;

void gauged_solids_open(gauged_solids *solids, wall_loads *loads); /* once the probes have asked for their loads */
void gauged_solids_close(gauged_solids *solids);
void gauge_solids(gauged_solids *solids); /* after the solver's step, and before the walls move */

#endif
