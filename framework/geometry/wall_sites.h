/* What the sites of a fill and those of a cover have in common. */
#ifndef WEIR_WALL_SITES_H
#define WEIR_WALL_SITES_H

#include "geometry/bodies.h"

static inline bool is_own_batch(const communicator *ranks, size_t batch)
{
    return batch % (size_t)ranks->size == (size_t)ranks->rank;
}

/* Refuses too many sites, before they are made. Each takes so much of the wetted surface. */
bool sites_affordable(const geometry *shapes, double area_of_each, double spacing, weir_error *error);
/* Whether a body's sites are made for one period and then repeated. */
bool body_repeats(const geometry *shapes, int32_t body);
void site_face_water(wall_site *site, const wall_view *wetted, face_hit nearest, float cell_radius);
/* Adds the periodic copies and the thin walls' second sides. `filled` is the sites' depth, or 0 for a cover. */
site_list sites_finish(const geometry *shapes, site_list list, float filled, weir_error *error);

/* Shows a site to the water on one side of a thin wall alone: that which it faces. False if no screen is near. */
bool site_takes_side(const geometry *shapes, wall_site *site);

#endif
