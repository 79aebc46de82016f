/* The walls as bodies: how they move, what of them water can reach, and where they are thin. */
#ifndef WEIR_BODIES_H
#define WEIR_BODIES_H

#include "geometry/geometry.h"
#include "geometry/store.h"

enum {
    DEEPEST_FILL = 8,    /* spacings */
    PERIODIC_MARGIN = 10 /* spacings by which the walls go on past a periodic face */
};

/* What only the host keeps of a body. Bodies that move together are a group, which goes by its first body. */
typedef struct host_body {
    int32_t group;
    float radius;    /* the farthest that its sites may lie from its axis or, if that may change, from its pivot */
    float reach;     /* the same for its surface */
    bounds stored;   /* round it, before any motion */
    int32_t wraps;   /* bit `axis`: its motion is unforeseen, and it has periodic copies along that axis */
    int32_t wetted;  /* for a group: the header of its wetted faces, or -1 */
    part_walk parts; /* for a group: a walk over its parts */
} host_body;

static inline bool is_periodic(const geometry *shapes, int axis)
{
    return shapes->description->periodic >> axis & 1;
}

/* The wetted faces of a free solid bound the union of its parts. But periodic copies would bury a long one's ends. */
static inline const face_store *outer_faces(const geometry *shapes, int carrier)
{
    return shapes->host_bodies[carrier].wraps ? shapes->walls : shapes->wetted;
}

static inline bool is_own_part(const geometry *shapes, const wall_part *part, int carrier)
{
    return !part->copy && shapes->description->walls[part->body].carrier == carrier;
}

/* pose.c */
point motion_axis(const case_motion *motion, int dimension);
void set_rotation(wall_body *body, point axis, double angle);

/* sweep.c */
bool motions_agree(const case_motion *one, const case_motion *another);
bool motion_turns(const case_motion *motion);
/* Widens a body's bounds to all that it sweeps, and notes its speed and radius. */
bounds sweep_body(geometry *shapes, int32_t body, bounds stored);

/* ducts.c */
double duct_length(const weir_case *description, int face); /* m by which the tank goes on past that face */
void lengthen_tank(geometry *shapes, surface *tank, wall_part *model);
bool fill_beside_ducts(geometry *shapes, const surface *tank); /* once the solids are stored */

/* periodic.c. Stores a solid wherever a copy may come near the tank. `swept` holds all the places that it takes. */
bool add_with_copies(geometry *shapes, const surface *mesh, wall_part model, bounds swept, const surface *tank);

bool weigh_bodies(geometry *shapes, weir_case *description, weir_error *error); /* mass.c */
bool wetted_create(geometry *shapes, weir_error *error);                        /* wetted.c */
bool thin_walls_find(geometry *shapes, weir_error *error);                      /* thin.c */

#endif
