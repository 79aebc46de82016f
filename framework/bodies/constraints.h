/* What holds the free solids in one step: contacts, springs and hinges, as the rigid-body module wants them. */
#ifndef WEIR_CONSTRAINTS_H
#define WEIR_CONSTRAINTS_H

#include "bodies/rigid.h"
#include "geometry/geometry.h"

/* Water that is caught between two walls, of which the first is free. */
typedef struct cushion {
    int bodies[2];
    dpoint at, normal; /* towards the first */
    double closing;    /* m/s: the most that it allows */
} cushion;

typedef struct constraint_set {
    const geometry *shapes;
    weir_error *error;
    double typical_speed;   /* m/s: the flow's */
    rigid_scene scene;      /* its bodies are the case's walls, which the caller fills in first */
    LIST(cushion) cushions; /* likewise from the caller */
    touch_list touches;
} constraint_set;

void find_constraints(constraint_set *set);
double spring_tension(const constraint_set *set, size_t joint, bool after_step); /* N */
/* The face of the tank with an opening that a point lies beyond, as a bit's number in a face_set; or -1. */
int side_passed(const geometry *shapes, dpoint at, double margin);
bool check_overlaps(constraint_set *set); /* refuses free solids that start inside other walls */

#endif
