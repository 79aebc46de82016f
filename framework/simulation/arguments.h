/* What the host hands to passes.c and probe_passes.c. To measure, each item writes its terms, and the device totals
 * them. */
#ifndef WEIR_SIMULATION_ARGUMENTS_H
#define WEIR_SIMULATION_ARGUMENTS_H

#include "walls/arguments.h"

enum { TERMS = 4, BOXES_IN_ITEM = 64 };

typedef struct passage_arguments {
    device_counters *counters;
    const float *marks; /* of those to remove */
} passage_arguments;

typedef struct damping_arguments {
    float factor;
} damping_arguments;

typedef struct support_arguments {
    uint64_t *growth; /* a counter */
    float smallest;
} support_arguments;

typedef struct effect_arguments {
    int32_t is_first; /* no effect has added to the sum yet */
    int32_t has_shape, walls_push;
} effect_arguments;

typedef struct region_arguments {
    region_grid grid;
    periodic_box periodic;
} region_arguments;

/* One at a time, so that they need no memory of their own. */
enum { SQUARED_SPEED, POTENTIAL, COMPRESSION, SQUARED_NEIGHBOURS };
typedef struct term_arguments {
    void *terms;
    int32_t which;
} term_arguments;

/* The water before a paddle, above a base. At the base the face is at x = `face`, and from there it leans. */
typedef struct strip_arguments {
    float *terms;
    float face, lean, base, width, sides[2];
} strip_arguments;

/* A probe sees the water within `radius` of the line through `at` along `direction`, or of `at` if that is null. */
typedef struct probe_arguments {
    float *terms;
    const weir_box *boxes;
    uint32_t box_count, particle_count;
    periodic_box around; /* centred on zero, so that it wraps a separation to the shortest */
    point at, direction;
    float radius;
    box_region region; /* and none outside this */
    /* At a point. */
    int32_t of_velocity;
    point gravity;
    screen_side side;
    /* Along a line. */
    float low, high, least_neighbours;
} probe_arguments;

/* The terms of a flow, in particles: those that crossed the plane in the step; and what lies past it of those near it,
 * less what their centres say, if each is spread out, or is a cube that the plane cuts. */
enum { CROSSED, SPREAD_BEFORE, SPREAD_AFTER, CUT };

typedef struct crossing_arguments {
    float *terms;
    const float *before;    /* the positions as the step began; NULL takes a step back along the velocity */
    point at[2], normal[2]; /* of the plane, then and now */
    box_region window;
} crossing_arguments;

#endif
