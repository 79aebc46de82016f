/* The standard trials: their scenes, and the spacings at which they run. */
#ifndef WEIR_SCORE_TRIALS_H
#define WEIR_SCORE_TRIALS_H

#include "shared/report/vector.h"

#include <stdbool.h>

typedef enum trial_id {
    TRIAL_FLAT,
    TRIAL_WEDGE,
    TRIAL_BOWL,
    TRIAL_BLOCK,
    TRIAL_FLOAT,
    TRIAL_CHANNEL,
    TRIAL_OFFSET,
    TRIAL_SLANT,
    TRIAL_COUETTE,
    TRIAL_SLIDE,
    TRIAL_DRUM,
    TRIAL_WAVE,
    TRIAL_CEILING,
    TRIAL_IMPACT,
    TRIAL_COST_2D, /* from here on they are checks, with one spacing and no rank */
    TRIAL_COST_3D,
    TRIAL_CONTROL, /* what the next five are compared with */
    TRIAL_NUDGED,  /* shows how far this wall lets rounding grow */
    TRIAL_THREADS,
    TRIAL_RESTART,
    TRIAL_SKIN,
    TRIAL_UNITS,
    TRIAL_SOLVER_STILL, /* these two are run once with each solver */
    TRIAL_SOLVER_DAM,
    TRIAL_COUNT,
    GRADED_TRIALS = TRIAL_COST_2D
} trial_id;

typedef enum level { COARSE, MIDDLE, FINE, LEVELS } level;

enum { USUAL_RESOLUTION = 25, UNITS_SCALE = 64, CONTRACT_STEPS = 60 };

/* A config without its spacing, which is dx. If not `walled`, it is the same flow with water in place of the wall. */
typedef const char *scene_text(double dx, bool walled);

typedef struct trial {
    const char *name, *test; /* of its folder, and for --only */
    scene_text *scene;
    double length;        /* m: divided by a number of particles, it is the spacing */
    int across[LEVELS];   /* those numbers at the usual resolution; 0 leaves a level out, and under 0 holds at any */
    int multiple;         /* of which they must be, for the lattice to fit */
    bool chaotic;         /* its finest level is run with several seeds */
    const char *settings; /* "key=value;..." that --set cannot change; may be NULL */
} trial;

extern const trial trials[TRIAL_COUNT];

/* The particles across its length; 0 if the level is left out, being too coarse or no coarser than the next. */
int trial_particles(trial_id which, level fineness, int resolution);
/* The trial whose twin without walls gives its floor, or TRIAL_COUNT if it has none. */
trial_id trial_floor(trial_id which);

/* ---- What the measurements need to know of the scenes ---- */

#define STILL_DEPTH 0.5     /* m */
#define FLOAT_DIAMETER 0.2  /* m: also the depth of its pool, which is three times as long */
#define CREEPING_SPEED 1e-4 /* m/s: in the middle of `channel`. The other channels have 1 m/s. */

/* The vortex u = speed J1(k r) / J1(k driven) exp(-nu k^2 t), which solves the Navier-Stokes equations in the whole
 * plane. A trial takes the ring of it from `inner` to `outer`. Without walls it goes on to `edge`, a zero of J1. SI
 * units. */
typedef struct vortex {
    double speed, wavenumber, viscosity, driven, inner, outer, edge;
} vortex;

const vortex *vortex_of(trial_id which);
point vortex_velocity(const vortex *flow, point at, double time);

#endif
