/* What the host asks of the rigid-body module: the velocities after one step. The module keeps nothing from one step to
 * the next, so a checkpoint needs nothing of it. */
#ifndef WEIR_RIGID_H
#define WEIR_RIGID_H

#include "geometry/body_state.h"
#include "geometry/mass.h"

typedef struct rigid_body {
    double mass;    /* 0 for one that nothing can push */
    tensor inertia; /* before any turn */
    dpoint centre, shift;
    double quaternion[4];
    dpoint force, torque;
    int locked;                        /* bits as in case_body's freedoms */
    dpoint velocity, angular_velocity; /* the step replaces them */
} rigid_body;

/* A push along `normal` on the first body, and back on the second, which makes them part at `speed` or more. */
typedef struct rigid_push {
    int bodies[2]; /* the second may be -1, for a fixed point */
    dpoint at, normal;
    double speed;
    double softness; /* m/s by which each newton lowers that speed */
    double friction;
    dpoint tangent;           /* the first direction of friction */
    bool in_plane;            /* the only one */
    double force;             /* N: what it came to */
    const case_joint *spring; /* that it stands for, or NULL */
} rigid_push;

typedef struct rigid_hinge {
    int bodies[2];
    dpoint at, axis;            /* before any motion */
    double stiffness, softness; /* of its spring and damper, as a push has them; the latter is infinite for none */
} rigid_hinge;

typedef struct rigid_scene {
    LIST(rigid_body) bodies;
    LIST(rigid_push) pushes;
    LIST(rigid_hinge) hinges;
    double dt;
    char reason[256]; /* of a failure */
} rigid_scene;

typedef bool rigid_stepper(rigid_scene *scene);

#endif
