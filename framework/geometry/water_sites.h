/* The water at the start: for each body a lattice, without the sites that walls or earlier water have taken. */
#ifndef WEIR_WATER_SITES_H
#define WEIR_WATER_SITES_H

#include "geometry/bodies.h"

typedef struct water_shape {
    face_store *store; /* relative to `low`, so that far water keeps its shape */
    dpoint low, high;  /* relative to the scene's origin */
    double volume;
    bool upright_box; /* it fills its bounds */
} water_shape;

/* One body's lattice: the index of the site in each cell of `kept`, or -1. */
typedef struct water_grid {
    cell_block kept;
    int32_t *sites;
} water_grid;

typedef struct water_build {
    const geometry *shapes;
    water_grid *grids; /* by body */
    LIST(water_site) sites;
    double left_out;
    weir_error *error;
} water_build;

/* Lays the sites, and refuses a case that has none. */
bool water_lay(water_build *build);
bool water_fits(const geometry *shapes, point at);
bool water_may_touch(const geometry *shapes, point at); /* it fits there, or the point lies on a wall */
bool starts_wet(const geometry *shapes, point at);      /* the point lies in the shape of a body of water */
/* The site of one body that is nearest to a point, within `reach` spacings; else -1. */
int32_t water_site_near(const water_build *build, size_t body, point at, float reach);
/* head.c. Sets the heads, the drop and whether the tank is full. */
void water_find_heads(const water_build *build, water_lattice *water);

#endif
