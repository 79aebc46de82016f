/* On several ranks each wall site has a home, which keeps it and its persistent fields. The homes are equal stretches
 * of the sites' order. They lend each rank copies of the sites that it may need. Every rank makes the same calls. */
#ifndef WEIR_SITE_HOMES_H
#define WEIR_SITE_HOMES_H

#include "geometry/geometry.h"
#include "particles/ownership.h"

typedef struct site_homes {
    particle_data *particles;
    const geometry *shapes;
    uint32_t total, first, count; /* of the sites; the first that is at home here, and how many are */
    wall_site *sites;
    struct parcel *parcels;
    LIST(uint32_t) lent; /* parcels, to one rank after the other */
    size_t *lent_to;     /* sites, by rank; NULL before the first loan */
    uint32_t *numbers;   /* of the sites that this rank has borrowed; they ascend */
    struct {
        buffer values;  /* on the device, column by column */
        bool is_copied; /* the borrowers have them as they are */
    } of[MOST_FIELDS];
} site_homes;

/* The ranks' lists, one after the other, are all the sites in their order. */
void settle_sites(site_homes *homes, site_list ordered);
void clear_homes(site_homes *homes);
rank_box *share_walls(site_homes *homes); /* a box for each rank, with as many sites in each; the caller frees them */

/* Asks for the sites in two boxes, and gets some more. Returns them, for the caller to free, or NULL if every rank has
 * them already. */
wall_site *borrow_sites(site_homes *homes, const rank_box wanted[2], uint32_t *count);
void borrow_values(site_homes *homes); /* brings each field's `at_sites` up to date */
/* Sends home the values of the awake wall particles that this rank owns. */
void return_values(site_homes *homes, field *which);
float *values_at_home(site_homes *homes, const field *which); /* on the device, to read or write */
uint32_t *awake_site_numbers(const site_homes *homes);        /* the caller frees them */

#endif
