/* The water at the start: for each body a lattice, without the sites that walls or earlier water have taken.
 * Every rank knows which cells hold a site, by one bit each, and keeps the sites of its own stretch alone. */
#ifndef WEIR_WATER_SITES_H
#define WEIR_WATER_SITES_H

#include "geometry/bodies.h"

typedef struct water_shape {
    face_store *store; /* relative to `low`, so that far water keeps its shape */
    dpoint low, high;  /* relative to the scene's origin */
    double volume;
    bool upright_box; /* it fills its bounds */
} water_shape;

/* One body's lattice. Its sites are numbered in the order in which halving `root` again and again comes to them. */
typedef struct water_grid {
    cell_block root, kept;
    uint64_t *filled; /* a bit for each cell of `kept` */
    int32_t *
        *tiles; /* of 8 cells a side: 1 more than each cell's index among this rank's sites. NULL if it has none. */
    size_t tile_count;
} water_grid;

typedef struct water_cell {
    int32_t body, at[3]; /* the body is -1 if there is no such cell */
} water_cell;

/* A small block, whose sites have consecutive numbers. */
typedef struct water_batch {
    int32_t body;
    cell_block block;
    size_t first, end;
} water_batch;

typedef struct water_build {
    const geometry *shapes;
    const communicator *ranks;
    water_grid *grids; /* by body */
    LIST(water_batch) batches;
    double left_out;
    water_lattice water;
    int64_t *rank_starts; /* where each rank's stretch starts among all cells */
    weir_error *error;
    bool all_failed; /* every rank has that error, and none waits for the others any more */
} water_build;

/* Finds the cells that hold a site, and refuses a case that has none. */
bool water_lay(water_build *build);
bool water_fills(const water_build *build, water_cell cell);
water_site water_site_in(const water_build *build, water_cell cell);
bool water_fits(const geometry *shapes, point at);
bool water_may_touch(const geometry *shapes, point at); /* it fits there, or the point lies on a wall */
bool starts_wet(const geometry *shapes, point at);      /* the point lies in the shape of a body of water */
/* The cell of one body whose site is nearest to a point, within `reach` spacings. */
water_cell water_cell_near(const water_build *build, size_t body, point at, float reach);
/* A quick look for one whose site lies right there. It may miss one, very far from the origin. */
water_cell water_cell_at(const water_build *build, size_t body, point at);

/* water_ranks.c. Every rank calls those that may change `build` alike. */
bool water_take_stretch(water_build *build);
void water_build_close(water_build *build);                         /* frees all but the sites */
int32_t water_own_index(const water_build *build, water_cell cell); /* -1 if its site is another rank's */
double water_most(water_build *build, double mine);                 /* over the ranks */
/* A level that is offered to a site. `source` is the number of the site whose level it is. */
typedef struct level_offer {
    water_cell cell;
    int32_t source;
    float level;
    int rank;
} level_offer;
typedef LIST(level_offer) offer_list;
/* Sends each to the rank that has its site, and leaves those that came to this rank in their place. */
void water_trade_offers(water_build *build, offer_list *offers);

/* head.c. Sets the heads, the drop and whether the tank is full. */
void water_find_heads(water_build *build);

#endif
