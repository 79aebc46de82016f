/* Where a paddle meets the water at t = 0. Coordinates are relative to the scene's origin. */
#ifndef WEIR_PADDLE_SITE_H
#define WEIR_PADDLE_SITE_H

#include "geometry/geometry.h"

typedef struct paddle_site {
    double face, lean; /* x of its wet face; and the distance along x over which that is spread */
    double foot, top;  /* y where the face ends */
    double bed, level; /* y where the water before it does */
    double sides[2];   /* z of the wet face's ends */
} paddle_site;

/* Two boxes, of this rank's water alone. The first is round the feet, on the side of the wall that looks along +x, of
 * the first layer of water. The second is round the water before that face. */
bounds paddle_wet_face(const geometry *shapes, int32_t wall, const water_lattice *water);
bounds paddle_column(const geometry *shapes, bounds face, const water_lattice *water);
paddle_site paddle_site_of(const geometry *shapes, int32_t wall, bounds face, bounds column);
/* How far the face can move at this height before it meets another wall, up to `most`, whose sign is the direction. */
double paddle_room(const geometry *shapes, int32_t wall, const paddle_site *site, double height, double most);
/* Takes note of the pivot and the stroke that the wall has been given since the geometry was made. */
void sweep_paddle(geometry *shapes, int32_t wall);

#endif
