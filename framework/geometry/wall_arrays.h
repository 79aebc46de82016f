/* The walls as flat arrays that any device can hold. Coordinates are relative to the scene's origin, with z = 0 in 2D.
 * A body's faces are stored where they lie before any motion; its pose takes them to where they are now. */
#ifndef WEIR_WALL_ARRAYS_H
#define WEIR_WALL_ARRAYS_H

#include <stddef.h>
#include <weir/dialect.h>

typedef struct point {
    float x, y, z;
} point;

typedef struct bounds {
    point low, high;
} bounds;

typedef struct wall_face wall_face; /* a triangle, or a segment in 2D */
typedef struct wall_node wall_node; /* of a body's bounding volume hierarchy */

typedef struct wall_body {
    int32_t screen; /* the first node of the screens of all that move as it does, if it is the first of those; or -1 */
    int32_t no_slip;
    point lid_velocity; /* before any turn */
    /* The pose: a stored point p is now at rotation * (p - pivot) + pivot + shift. */
    int32_t moves;
    point rotation[3]; /* rows */
    point pivot, shift, velocity, acceleration, angular_velocity, angular_acceleration;
} wall_body;

typedef struct wall_view {
    const wall_face *faces;
    const wall_node *nodes;
    const wall_body *bodies; /* as the case's walls */
    int32_t body_count, dimension;
    int32_t index, index_end; /* the nodes that find the parts near a point */
    float spacing;            /* the unit of every tolerance */
    float overhang; /* m past a concave corner for which a particle still has the wall that ends there; may be 0 */
} wall_view;

/* A piece of wall, or of its surface, that a wall particle stands for; as stored, before any motion. */
typedef struct wall_site {
    point position;
    point normal; /* towards the nearest point of the wetted surface */
    float depth;  /* the distance to it */
    float volume; /* m^dimension; for a cover, its area times the spacing */
    int32_t body;
    int32_t screen; /* in a thin wall: the screen's face */
    int8_t side;    /* there, 1 or -1 for the side that it serves; else 0 */
    int8_t lid;     /* whether that surface is a lid */
    /* One rank alone makes them by ascending `copy`, and then `batch`. */
    uint16_t copy;  /* 0 unless it is a periodic copy, or a thin wall's second side */
    uint32_t batch; /* of sites that one rank makes together */
} wall_site;

/* How a particle lies to the nearest screen. */
enum {
    SIDE_OPEN,      /* it is past the screen's edge, or far from any */
    SIDE_SHELTERED, /* it is before the screen, and hidden from those that are before its other side */
    SIDE_ONLY       /* it is a wall particle of one side, and hidden from all behind the plane */
};
typedef struct screen_side {
    point at, normal; /* where it looks from; the plane's normal, towards it */
    float offset;     /* normal . x on the plane */
    int32_t side, kind;
} screen_side;

/* Which walls a particle is near. It is found when the lists are rebuilt, and measured at every step. */
typedef struct wall_contact {
    int32_t face; /* -1 for none */
    int32_t rim;  /* the face beyond the nearest convex edge; -1 for none */
} wall_contact;

typedef struct wall_measure {
    point normal;   /* from the wall to the water */
    float distance; /* negative behind the wall */
    float cover;    /* how much of the solid at the particle's mirror image belongs to this wall, 0 to 1 */
    int32_t body, lid;
} wall_measure;

typedef struct wall_side {
    wall_measure wall; /* the one it is deepest behind, else the nearest; if none is in reach, distance = reach */
    int32_t spilled;   /* it has gone over the rim of an open tank */
} wall_side;

/* An effect's region, at the nodes of a grid: x runs fastest, and there are no cells along z in 2D. */
typedef struct region_node {
    float distance; /* m: negative inside; only its zero matters */
    float depth;    /* m from the sides that face the water; negative outside */
} region_node;

typedef struct region_grid {
    const region_node *nodes;
    float low[3], cell[3];
    int32_t cells[3];
} region_grid;

WEIR_INLINE size_t region_node_count(const region_grid *grid)
{
    return (size_t)(grid->cells[0] + 1) * (size_t)(grid->cells[1] + 1) * (size_t)(grid->cells[2] + 1);
}

#endif
