/* Free solids: the driver that moves them under gravity, the water's load, contacts and joints. */
#ifndef WEIR_FREE_H
#define WEIR_FREE_H

#include "bodies/constraints.h"
#include "bodies/coupling.h"
#include "bodies/film.h"

typedef struct free_body {
    int wall;
    water_coupling coupling;
    wetted_surface surface;
    double collected[LOAD_COMPONENTS]; /* of this step's load, so far */
} free_body;

typedef struct free_bodies {
    wall_loads *loads;
    LIST(free_body) list;
    double *tensions; /* N, as the case's joints */
    rigid_stepper *step;
    constraint_set constraints;
    water_gathering gathering;
} free_bodies;

void free_bodies_open(free_bodies *bodies, wall_loads *loads); /* before the water is poured */
void free_bodies_close(free_bodies *bodies);
void start_free_bodies(free_bodies *bodies);              /* once the loads at t = 0 are known */
double free_bodies_step_share(const free_bodies *bodies); /* of the solver's step, that the lightest can bear */
void move_free_bodies(free_bodies *bodies);               /* after the solver's step: advances their states */
void collect_loads(free_bodies *bodies);                  /* what the step has added since is owed to them */

#endif
