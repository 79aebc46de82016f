/* What the host hands to kernels.c and passes.c. `travel` is how far any wall may have moved since the rebuild. */
#ifndef WEIR_WALLS_ARGUMENTS_H
#define WEIR_WALLS_ARGUMENTS_H

#include "particles/arguments.h"

typedef struct site_arguments {
    const wall_site *sites;
    const wall_body *bodies;
    float *places; /* of all `count` sites */
    uint32_t count;
} site_arguments;

typedef struct cover_arguments {
    float spacing;
} cover_arguments;

/* Item k becomes the wall particles from starts[k] up to starts[k + 1]. */
typedef struct expansion_arguments {
    uint32_t *starts, *sources, *siblings;
    uint32_t shift, count; /* of blocks of sites, and of the sites */
} expansion_arguments;

typedef struct contact_arguments {
    wall_view view;
    float reach;
} contact_arguments;

typedef struct motion_arguments {
    device_counters *counters;
    periodic_box periodic;
    float travel;
} motion_arguments;

typedef struct guard_arguments {
    device_counters *counters;
    wall_view view;
    float reach, travel;
    float bottom[3]; /* water under this point is lost */
    int32_t puts_back;
    bounds inside;    /* for the survey: where the tank's ducts begin */
    int32_t in_water; /* no particle lies deep in a solid */
} guard_arguments;

/* A box that may move with a body. Its faces lie so far along its axes from the origin. */
typedef struct box_region {
    point origin, axes[3];
    float low[3], high[3];
    periodic_box periodic;
} box_region;

typedef struct masking_arguments {
    point_cloud points;
    const float *bodies;
    float *masked;
    float body;
} masking_arguments;

typedef struct shift_arguments {
    float shift; /* Pa */
} shift_arguments;

/* The first three are vectors at each fluid particle. Times `scale`, their differences are accelerations. */
typedef struct reaction_arguments {
    const float *with_body, *without_particles, *without_walls;
    float *terms; /* of the force, then of its moment about `centre` */
    float scale, body, centre[3];
    int32_t ignored; /* the bits of `fate` with which a particle does not count */
} reaction_arguments;

typedef struct part_arguments {
    float *terms; /* of the reaction on the whole body; they become those on its part in the region */
    wall_view view;
    box_region region;
    point centre;
    int32_t body;
} part_arguments;

#endif
