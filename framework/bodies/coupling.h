/* What keeps the exchange between a free solid and the water stable, however light the solid. docs/bodies.md has the
 * reasons. */
#ifndef WEIR_COUPLING_H
#define WEIR_COUPLING_H

#include "geometry/body_state.h"
#include "geometry/mass.h"

typedef struct water_coupling {
    int freedoms;
    tensor inertia[2], layer[2]; /* as in body_mass, but the layers are of water, and weigh so much for each metre */
    double lightness;            /* 1/m: the most that such a layer outweighs it, in any of its motions */
} water_coupling;

water_coupling coupling_of(const body_mass *mass, int freedoms, bool is_hinged, double water_density);

/* For a shift (0) or a turn (1). An impulse on the body and a layer of water `depth` thick: returns the body's part. */
dpoint share_of_impulse(const water_coupling *coupling, const body_state *state, int kind, double depth,
                        dpoint impulse);
/* Likewise, what is left of a change of the body's acceleration. */
dpoint share_of_acceleration(const water_coupling *coupling, const body_state *state, int kind, double depth,
                             dpoint change);
dpoint along_freedoms(int freedoms, int kind, dpoint vector); /* without its locked components */

#endif
