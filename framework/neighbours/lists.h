/* Verlet lists. They hold the pairs within the support and a skin of each other at the particles' reference positions,
 * and so last until the particles have used up the skin. A list is built when a pass first needs it. */
#ifndef WEIR_LISTS_H
#define WEIR_LISTS_H

#include "neighbours/search.h"
#include "particles/halo.h"
#include "particles/monitor.h"

typedef struct neighbour_lists {
    runtime *run;
    particle_data *particles;
    halo_plan *halo;
    flow_monitor *monitor;
    double reference_time;
    double usual_skin; /* spacings; NaN if the skin is fixed */
    float widest_skin; /* m */

    wall_view screens;      /* of thin walls, on the device */
    const wall_site *sites; /* likewise; NULL without sites */
    buffer sides[2];        /* how each set's particles lie to the screens */

    box_search search;
    boxed_points fluid, walls, lookouts;
    field *lookout_point, *reference_lookout; /* of wall particles */
    struct {
        buffer starts, entries;
        bool built;
    } of[2][2]; /* a set's particles, in a set */
} neighbour_lists;

/* ---- lists.c ---- */

void lists_open(neighbour_lists *lists, halo_plan *halo, flow_monitor *monitor, const instance *search);
void forget_lists(neighbour_lists *lists, weir_set set);
void release_wall_lists(neighbour_lists *lists);
/* Each takes the present positions as those for which the lists are built. */
void reference_fluid(neighbour_lists *lists, float halo_depth);
void reference_walls(neighbour_lists *lists);
void find_sides(neighbour_lists *lists, weir_set set);
float screen_reach(const neighbour_lists *lists); /* m: within this, a particle is told which side it is on */
boxed_points *fluid_boxes(neighbour_lists *lists);
const float *lookout_points(neighbour_lists *lists); /* where the wall particles find their neighbours */
weir_list list_of(neighbour_lists *lists, weir_set own, weir_set others);

/* ---- skin.c ---- */

bool skin_used_up(const neighbour_lists *lists, diagnostics now, float wall_travel);
void choose_skin(neighbour_lists *lists, double wall_speed);

/* ---- run.c ---- */

/* run_pass is the first and then the second, and marks the fields that the pass writes. */
weir_launch prepare_pass(neighbour_lists *lists, device_code code, const void *settings, size_t bytes);
void launch_pass(neighbour_lists *lists, device_code code, weir_launch *launch);
void run_pass(neighbour_lists *lists, device_code code, const void *settings, size_t bytes);
#define RUN(lists, name, arguments) run_pass(lists, host_code((lists)->run, #name), &(arguments), sizeof(arguments))
#define RUN_PLAIN(lists, name) run_pass(lists, host_code((lists)->run, #name), "", 0)

#endif
