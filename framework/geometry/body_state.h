/* How a rigid body lies and moves. A driver advances it in each step, and checkpoints keep it. */
#ifndef WEIR_BODY_STATE_H
#define WEIR_BODY_STATE_H

#include "geometry/surface.h"

/* The body has turned by `angle` about `axis` through its pivot, and the pivot has then moved by `shift`. Angles are in
 * radians, and vectors along the scene's axes. */
typedef struct body_state {
    dpoint shift, axis;
    double angle;
    dpoint velocity, angular_velocity, acceleration, angular_acceleration;
    /* The drivers' own. */
    motion_state correction; /* is added to a prescribed motion: by a paddle that absorbs waves */
    double taken_over;       /* 1 once a program steers it */
    double speeding_left;    /* s for which the program's accelerations still hold */
    /* Of a free solid: */
    dpoint owed_impulse, owed_moment; /* that the water has lost, and it is yet to gain; N s and N m s */
    double stage;                     /* a body_stage */
} body_state;

typedef enum body_stage { STAGE_HELD, STAGE_FREE, STAGE_LOST } body_stage;

/* Turns it further by a rotation vector. About one axis, the angle counts whole turns too. */
void state_turn(body_state *state, dpoint rotation);
dpoint state_turned(const body_state *state, dpoint direction);
void state_quaternion(const body_state *state, double quaternion[4]); /* the real part first */

#endif
