/* The paddles that absorb: each reads the level before it in every step, and corrects its stroke. */
#ifndef WEIR_ABSORPTION_H
#define WEIR_ABSORPTION_H

#include "walls/walls.h"
#include "waves/absorber.h"

/* The record engine.paddles has one for each. */
typedef struct absorbing_paddle {
    int64_t wall;
    absorber filter;
    absorber_state state;
    double level;     /* m: the gauge's last reading */
    double per_metre; /* the weighted number of particles in a metre of level */
} absorbing_paddle;

typedef struct paddle_set {
    wall_system *walls;
    LIST(absorbing_paddle) absorbing;
    buffer terms;
} paddle_set;

void start_absorbing(paddle_set *paddles, wall_system *walls); /* at t = 0, which gives the still water level */
void absorb_waves(paddle_set *paddles);                        /* after the water has moved, and before the walls do */

#endif
