/* Active absorption: a paddle gives way to whatever its gauge reads beyond the wave that it is making. */
#ifndef WEIR_ABSORBER_H
#define WEIR_ABSORBER_H

#include "waves/wavemaker.h"

typedef struct absorber {
    double gain, lag, leak; /* 1/s, s, 1/s */
    double low, high;       /* m: the ends of the whole stroke */
} absorber;

/* Checkpoints hold it. */
typedef struct absorber_state {
    double excess;    /* m: of the level over what is expected, smoothed */
    double stroke[3]; /* what it adds, in m, and its first and second derivative */
} absorber_state;

/* There is room for strokes from `low` to `high`, of which it takes what a wave that comes back whole would need. */
absorber absorber_for(const wavemaker *maker, double low, double high);
/* `made` and the gauge's `level` are those at the end of the step. */
void absorb(const absorber *filter, absorber_state *state, const wave_signal *made, double level, double dt);

#endif
