/* What the host hands to box_kernels.c and list_kernels.c. Points are in blocks of 2^shift. */
#ifndef WEIR_NEIGHBOURS_ARGUMENTS_H
#define WEIR_NEIGHBOURS_ARGUMENTS_H

#include "particles/arguments.h"

typedef struct box_arguments {
    point_cloud points;
    const float *waived; /* m of skin, by each point; NULL if none does */
    float *block_waived; /* the least of that in each block */
    uint32_t *starts;    /* of each block's boxes */
    weir_box *boxes;
    const uint32_t *order;
    float *columns; /* the boxes' centres and extents; once lined up, their corners and their block */
    uint64_t stride;
    uint32_t shift;
    float longest, margin; /* m */
} box_arguments;

typedef struct side_arguments {
    wall_view screens;
    point_cloud points;
    float reach;
    screen_side *sides;
    const uint32_t *sources; /* of wall particles: each one's site, or its parent */
    const wall_site *sites;  /* NULL if they are emitted */
    const screen_side *parents;
} side_arguments;

/* A particle keeps the share least + per_speed * its speed of its half of the skin. */
typedef struct waiver_arguments {
    float per_speed, least;
} waiver_arguments;

typedef struct lookout_arguments {
    const float *position, *normal, *lookout;
    float *point;
    uint64_t stride;
} lookout_arguments;

/* Lists are built for a batch of groups at a time. Item k is the group first_group + k, and the query holds the boxes
 * from first_box on. Each box brings `slots` places in `blocks` and `members` to its group. */
typedef struct list_arguments {
    const screen_side *own_sides, *other_sides;
    point_cloud own, others;
    const float *own_waived, *others_waived; /* m of the reach, by each block */
    const uint32_t *box_starts;
    weir_query query;
    const float *columns;
    uint64_t stride;
    uint32_t first_group, first_box, first_entry, slots;
    uint32_t *blocks, *members; /* that hold neighbours of a group, ascending; and a bit for each neighbour in them */
    uint32_t *kept, *sizes;     /* of each item: how many blocks, and how many neighbours */
    uint32_t *starts, *entries;
    device_counters *counters;
    uint32_t shift;
    float rounding; /* m: the least reach of any pair, by which the boxes' corners may be rounded off */
    float reach, own_part, other_part; /* pairs are listed within reach + the parts of their supports */
} list_arguments;

#ifdef WEIR_INLINE
WEIR_INLINE size_t first_slot(const list_arguments *given, uint32_t item)
{
    return (size_t)(given->box_starts[given->first_group + item] - given->first_box) * given->slots;
}
#endif

#endif
