/* A case's shapes, made into walls and water. All of this runs on the host, and needs an `error` that is not NULL.
 * A shape becomes a surface, the surface becomes parts in a store, and the pieces of the walls that water can reach
 * become the wetted store, from which sites are made. */
#ifndef WEIR_GEOMETRY_H
#define WEIR_GEOMETRY_H

#include "base/base.h"
#include "base/ranks.h"
#include "config/case.h"
#include "geometry/body_state.h"
#include "geometry/mass.h"
#include "geometry/wall_arrays.h"

typedef struct geometry {
    double origin[3];  /* the user's coordinates of (0, 0, 0): the middle of the tank, or of the most water */
    wall_view view;    /* in host memory; geometry_place rewrites the bodies */
    wall_view screens; /* of the thin walls; it has no bodies if there are none */
    size_t face_bytes, node_bytes, screen_face_bytes, screen_node_bytes;
    bounds tank;           /* valid if the case has one; before any motion, and not extended along periodic axes */
    bounds inside;         /* endless, but for the tank's faces that have ducts behind them */
    bounds scene;          /* tank, solids and water, and all that the walls' prescribed motions sweep */
    bool moves;            /* whether any wall does */
    double top_wall_speed; /* over the whole run, lids included; the same for any duration if the motion is bounded */
    /* As the case's walls; a wall has the state of its carrier. The references are those at the last rebuild. */
    body_state *states, *reference_states;
    body_mass *masses; /* likewise, for those that are free */

    /* The rest is this folder's own. */
    const weir_case *description;
    struct face_store *walls, *screen_store;
    struct face_store *wetted; /* the `beyond[0]` of each face is the wall's face that it was cut from */
    wall_body *bodies, *starting_bodies;
    struct host_body *host_bodies;
    struct water_shape *waters;
} geometry;

/* `description` must outlive it. Replaces automatic pivots and centres of mass. Refuses walls too thin for the spacing.
 */
geometry *geometry_create(weir_case *description, weir_log log, weir_error *error);
/* False unless the tank is a box along the axes that stands still. The corners are in the user's coordinates. */
bool geometry_upright_tank(const weir_case *description, double low[3], double high[3], weir_error *error);
void geometry_free(geometry *shapes);

/* The driver of prescribed motions: sets their states for that time, and places the walls. */
void geometry_pose(geometry *shapes, double time);
void geometry_place(geometry *shapes);          /* poses the walls of `view` as `states` says */
void geometry_take_reference(geometry *shapes); /* the present states become the references */
double geometry_travel(const geometry *shapes); /* a bound on how far any point of any wall has moved since then */
/* Of the motions that the config does not foretell: the top speed now, and `scene` widened to where those walls are. */
double geometry_unforeseen_speed(const geometry *shapes);
bounds geometry_extent(const geometry *shapes);
bounds geometry_bounds(const geometry *shapes, size_t wall);          /* round it as it lies now */
float geometry_period(const geometry *shapes, size_t wall, int axis); /* of its copies, if it wraps round; else 0 */
/* Fails if such a wall has come to lie across a periodic face in a way that its copies do not follow. */
bool geometry_check_periodic(const geometry *shapes, weir_error *error);

/* The wall, as posed now, that a point lies in or behind; -1 if water may be there. */
int geometry_wall_at(const geometry *shapes, point at);

/* elements.c. A piece of a free solid's surface, about a spacing across, before any motion. The caller frees them. */
typedef struct surface_element {
    point at, normal;
    float area;
    int32_t wall;
} surface_element;
typedef LIST(surface_element) element_list;
element_list geometry_elements(const geometry *shapes, int carrier, weir_error *error);

/* touch.c. The nearest of the walls that `carrier` does not move; `body` is -1 if none is within reach. */
wall_measure geometry_other_wall(const geometry *shapes, int carrier, point at, float reach);
/* A point of one wall's surface that lies near another wall, or in it. */
typedef struct wall_touch {
    point at, normal; /* the normal leads out of the other wall */
    float gap;        /* negative inside it */
    int32_t wall, other;
} wall_touch;
typedef LIST(wall_touch) touch_list;
/* Adds the points of the walls that `carrier` moves, with gaps from -`depth` to `reach` to those of `other_carrier`. */
void geometry_touches(const geometry *shapes, int carrier, int other_carrier, float reach, float depth,
                      touch_list *touches, weir_error *error);

/* The water at t = 0, body by body, in a fixed order. */
typedef struct water_site {
    point position;
    float head; /* the depth below the free surface, along gravity, if it starts at hydrostatic pressure; else 0 */
    int32_t body;
} water_site;

typedef struct water_lattice {
    water_site *sites;   /* this rank's stretch of them, which the caller frees */
    size_t count, first; /* `first` is the number of the first of those */
    size_t total, left_out;
    double drop; /* from the highest water to the lowest floor (or, with no floor, the lowest water), along gravity */
    bool full;   /* a closed tank with no room for air */
} water_lattice;

/* An estimate of the number of water particles, at once and without allocating, so that too many can be refused. */
double geometry_water_estimate(const geometry *shapes);
float geometry_distance(const geometry *shapes, point at, float reach); /* to the walls as they stand now; signed */
/* Every rank calls it. It fails on all or on none. */
bool geometry_water(const geometry *shapes, const communicator *ranks, water_lattice *water, weir_error *error);

/* Sites that fill the walls to `depth`, or that cover their surface `spacing` apart and `depth` behind it. Consecutive
 * sites lie close together, and the order is fixed. They go on past periodic faces by the largest depth that a fill
 * may have, 8 spacings. The ranks take turns at batches of them, and do not communicate. The caller frees them, even
 * after a failure. */
typedef LIST(wall_site) site_list;
site_list geometry_fill(const geometry *shapes, const communicator *ranks, double depth, weir_error *error);
site_list geometry_cover(const geometry *shapes, const communicator *ranks, double spacing, double depth,
                         weir_error *error);

/* The walls as posed now, for pictures: `dimension` corners a face, three coordinates a corner, in the user's
 * coordinates, without open faces or periodic copies. The caller frees both arrays, even after a failure. */
bool geometry_surface(const geometry *shapes, double **corners, int32_t **bodies, size_t *face_count,
                      weir_error *error);

#endif
