/* The water's load on bodies: the reaction to what the walls did to it.
 *
 * The host knows no force. It runs the solver's own pass again, once with a body's wall particles and once without, and
 * takes the difference. */
#ifndef WEIR_LOADS_H
#define WEIR_LOADS_H

#include "walls/arguments.h"
#include "walls/walls.h"

enum { LOAD_COMPONENTS = 6 };

typedef struct body_load {
    bool measured;
    int body;
    bool is_free;               /* it is the whole load on a free solid, or on one that is part of it */
    bool by_surface;            /* it takes the pressure from its surface, if the solver asks for that */
    const case_probe *part;     /* whose region limits it; NULL for the whole body */
    double of[LOAD_COMPONENTS]; /* in this step: the force in N, then its moment about the body's pivot in N m */
} body_load;

typedef enum load_takers { ALL_LOADS, SURFACE_LOADS, OTHER_LOADS } load_takers;

typedef struct wall_loads {
    wall_system *walls;
    body_load *bodies; /* as the case's walls, and then parts of them; NULL if none is measured */
    size_t count;
    bool reported;        /* whether the solver has told of a force since they were cleared */
    load_takers takers;   /* those that a force pass adds to */
    field *paired;        /* in this step: the share of the pressure that loads by surface hold so far; NULL for all */
    double mean_pressure; /* Pa: that of a full tank at rest, with none at its top */
    field *wall_share;    /* the walls' part of wall_acceleration, once effects have added to it; else NULL */
    buffer with_body, without_particles, without_walls, masked, discarded, zeros, terms;
} wall_loads;

/* A pass over the fluid, and the vector that it writes. Times `scale`, that is an acceleration. */
typedef struct force_pass {
    device_code code;
    const void *settings;
    field *result;
    float scale;
} force_pass;

/* Nothing fixes the level of pressure in a full tank, and solvers raise it so that the water does not tear. What is
 * reported is the pressure over this datum. With a free surface it is zero. */
double pressure_datum(wall_loads *loads);
field *shifted_pressure(wall_loads *loads, weir_set set, double shift);

/* A box as it lies now, which moves with the body unless that is -1. An infinite corner is none. */
box_region region_now(const wall_system *walls, int body, const double min[3], const double max[3]);

void measure_body(wall_loads *loads, int body);
size_t measure_for_probe(wall_loads *loads, const case_probe *probe); /* returns its load's index in `bodies` */
void clear_loads(wall_loads *loads);
void add_loads(wall_loads *loads, force_pass force);
/* To the loads by surface, in place of add_loads. */
void add_surface_loads(wall_loads *loads, force_pass force, field *paired);
void add_standard_loads(wall_loads *loads, unsigned what); /* by the terms of weir/physics/walls.h */
void correct_at_walls(wall_loads *loads);                  /* calls the boundary's `correct`, and adds its impulse */
point body_centre(const wall_body *body);                  /* that its moment is taken about */

#endif
