/* The walls during a run: their poses, the boundary plugin's particles, and the guard. */
#ifndef WEIR_WALL_SYSTEM_H
#define WEIR_WALL_SYSTEM_H

#include "walls/sites.h"

typedef struct wall_system {
    runtime *run;
    particle_data *particles;
    neighbour_lists *lists;
    const weir_case *description;
    geometry *shapes;
    wall_view view; /* on the device */
    buffer bodies;
    wall_sites sites;
    instance *method;    /* the boundary plugin; NULL until the water is in place */
    weir_boundary hooks; /* its hooks; none until then */
    float guard_reach;   /* m: how far the guard looks for walls */
    float travel;        /* m that any wall may have moved since the rebuild */
    double drift;        /* m that a particle may have moved since the ranks last traded particles, or would have */
} wall_system;

/* ---- walls.c ---- */

void walls_open(wall_system *walls, neighbour_lists *lists, const weir_case *description, geometry *shapes);
void call_boundary(wall_system *walls, void (*hook)(weir_host *), const char *name);
#define CALL_BOUNDARY(walls, hook) call_boundary(walls, (walls)->hooks.hook, #hook)
void extend_walls(wall_system *walls, unsigned what);
void emit_walls(wall_system *walls, field *count);
void pose_walls(wall_system *walls); /* as the geometry's states say */
void measure_nearest_walls(wall_system *walls);
void place_walls(wall_system *walls); /* after particles have moved within the skin */
void renew_walls(wall_system *walls); /* after the fluid has new reference positions */

/* ---- drivers.c ---- */

/* Advances the state of each wall over the step that ends at `time`, and poses the walls. A wall follows its
 * prescribed motion plus its state's `correction`, which is to be set for that time first. */
void move_walls(wall_system *walls, double time);
/* From now on a steered wall reaches these velocities evenly in `seconds`, which may be 0, and then keeps them. */
void steer_wall(wall_system *walls, int wall, dpoint velocity, dpoint angular_velocity, double seconds);

/* ---- guard.c ---- */

/* Finds each particle's clearance. Returns whether any lies against a wall that does not continue its lattice. */
bool survey_walls(wall_system *walls);
diagnostics measure_motion(wall_system *walls);
/* Sees to the particles that may have met a wall, and adds what it finds to `now`. */
void guard_walls(wall_system *walls, diagnostics *now);

/* ---- rebuild.c ---- */

void renew_neighbourhood(wall_system *walls);      /* for the particles as they lie, in the order that they have */
void rebuild(wall_system *walls, diagnostics now); /* sorts them first, and drops those that are lost */
bool rebuild_afresh(wall_system *walls); /* after they were put in new places; returns what survey_walls does */
/* Its two halves, between which particles may be added, and no pass can have neighbours. */
void begin_rebuild(wall_system *walls);
void end_rebuild(wall_system *walls, diagnostics now);
void keep_neighbourhood(wall_system *walls, diagnostics now); /* rebuilds if it must, and places the walls */

#endif
