/* What the host hands to kernels.c, and what all its device code reports back. */
#ifndef WEIR_PARTICLES_ARGUMENTS_H
#define WEIR_PARTICLES_ARGUMENTS_H

#include "geometry/wall_arrays.h"

#include <weir/abi.h>

/* One small copy of this tells the host all. Every member starts with all its bits set, and goes down: a maximum holds
 * the complement of (a float's bits << 32 | the particle), and a count that of the count. */
typedef struct device_counters {
    uint64_t fault;                 /* as weir_launch says */
    uint64_t spent;                 /* a maximum: of the displacement, and the skin that the particle has waived */
    uint64_t moved, speed, growth;  /* maxima; the first two are squares */
    uint64_t near_wall, first_lost; /* whether any needs the guard; a particle */
    uint64_t ranges, slots;         /* the most that a box lacked room for while a list was built, as complements */
    uint64_t penetrated, corrected, lost; /* counts */
    uint64_t entered, left, dropped;      /* likewise; the dropped are removed from outside */
} device_counters;

enum { FATE_CROSSED = 1, FATE_LOST = 2, FATE_OUTSIDE = 4, FATE_HELD = 8 }; /* bits of the field `fate` */

typedef struct periodic_box {
    float low[3], period[3]; /* m; zero along the other axes */
} periodic_box;

typedef struct point_cloud {
    const float *position, *support; /* support is NULL if it is the same for all */
    uint64_t stride;
    uint32_t count;
} point_cloud;

/* gather: to[item] = from[index[item]]. scatter: to[index[item]] = from[item]. count_up: to[item] = item. */
typedef struct copy_arguments {
    void *to;
    const void *from, *index;
    uint64_t to_stride, from_stride;
    uint32_t columns;
} copy_arguments;

typedef struct key_arguments {
    point_cloud points;
    const int32_t *fate;
    uint32_t *keys, *order;
    float per_cell[3]; /* 1/m */
    int32_t first[3];
    uint32_t cells[3];
    wall_view screens;
    float screen_reach;
} key_arguments;

typedef struct marking_arguments {
    point_cloud points;
    const float *marks;
    uint32_t *starts;
    float *places;
} marking_arguments;

typedef struct halo_entry {
    uint32_t index;
    float shift[3];
} halo_entry;

typedef struct selection_arguments {
    point_cloud points;
    uint32_t *marks;
    halo_entry *entries;
    float low[3], high[3], shift[3];
} selection_arguments;

typedef struct message_arguments {
    float *values, *message;
    const halo_entry *entries;
    uint64_t stride;
    uint32_t columns, width, shifted; /* of the field; of a particle in the message; whether it is the position */
} message_arguments;

#endif
