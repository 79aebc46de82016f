/* The coarse search. Points are gathered in boxes, and the search plugin names the boxes near each. */
#ifndef WEIR_NEIGHBOURS_SEARCH_H
#define WEIR_NEIGHBOURS_SEARCH_H

#include "device/runtime.h"
#include "neighbours/arguments.h"
#include "plugins/instance.h"

enum { SPARE_LANES = 32 }; /* a vector may start at an array's last item */

/* Points as boxes and, if they are searched, the index over them. */
typedef struct boxed_points {
    point_cloud points;
    float least_skin;    /* m, for boxes that outlast many rebuilds */
    const float *waived; /* as in box_arguments */
    buffer starts, block_waived, boxes, columns, order;
    uint32_t box_count, range_capacity;
    bool boxed, indexed;
    instance search;
} boxed_points;

typedef struct box_search {
    runtime *run;
    device_counters *counters;
    float smallest_support;
    buffer ranges, found, sizes, kept, near;
    uint32_t slots; /* for each box, as in list_arguments */
} box_search;

uint32_t block_count(const runtime *run, uint32_t points);
void make_boxes(runtime *run, boxed_points *cloud);
void release_boxes(runtime *run, boxed_points *cloud);
/* The search of one cloud's boxes in another's. It is still without its batch. */
list_arguments begin_search(box_search *search, boxed_points *asking, boxed_points *indexed);
/* Leaves in `list` the blocks near each of so many groups, from its first_group on. */
void search_batch(box_search *search, boxed_points *asking, boxed_points *indexed, uint32_t groups,
                  list_arguments *list);
/* Returns, on the device, whether each block of `asking` is near any of `indexed`. There is room for a scan's total. */
uint32_t *blocks_near(box_search *search, boxed_points *asking, boxed_points *indexed);

#endif
