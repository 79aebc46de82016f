/* Wall particles at fixed sites. Only those near water are awake, and take part in passes. */
#ifndef WEIR_SITES_H
#define WEIR_SITES_H

#include "neighbours/lists.h"
#include "walls/site_homes.h"

typedef struct wall_sites {
    neighbour_lists *lists;
    const geometry *shapes;
    const wall_body *bodies; /* on the device */
    uint32_t count;          /* on all ranks */
    double depth;            /* m, to which they were made */
    site_homes homes;        /* one rank alone uses only their counts */
    uint32_t held; /* in this rank's table, which the field `site` counts in: all, or those that it has borrowed */
    buffer table, places;
    boxed_points boxes;
} wall_sites;

void resize_walls(neighbour_lists *lists, uint32_t count); /* emitted ones too; their values are then undefined */
/* A spacing of 0 fills. Each is then awake on some rank, with the sites round it. */
void make_sites(wall_sites *sites, double cover_spacing, double depth);
void drop_sites(wall_sites *sites);
void pose_sites(wall_sites *sites);
void wake_sites(wall_sites *sites);
void put_sites_to_sleep(wall_sites *sites);
/* Persistent fields, between the awake particles and their sites. */
void store_at_sites(wall_sites *sites);
void load_from_sites(wall_sites *sites);
/* On the device: a field's columns at the sites that `homes` counts. load_from_sites takes up what is written there. */
float *values_at_sites(wall_sites *sites, field *which);

/* site_order.c: sorts them so that any run is a compact patch of one wall, and leaves each rank a stretch. The order is
 * the same for every device and number of ranks. */
void order_sites(runtime *run, site_list *list);

#endif
