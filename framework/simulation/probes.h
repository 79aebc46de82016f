/* The probes of a case: their columns in the series, and their extremes over every step. */
#ifndef WEIR_PROBES_H
#define WEIR_PROBES_H

#include "base/pool.h"
#include "bodies/free.h"
#include "simulation/flows.h"

typedef struct probe_impulse {
    double of[LOAD_COMPONENTS]; /* N s and N m s; of a flow, the first is a volume */
} probe_impulse;

typedef struct probe_step {
    size_t load;      /* its index in the loads */
    point arm;        /* from it to its body's centre */
    flow_plane plane; /* of a flow */
} probe_step;

typedef struct probe_set {
    wall_loads *loads;
    const weir_case *description;
    const free_bodies *bodies;
    memory_pool *memory;
    LIST(char *) columns;    /* their names */
    weir_extremes *extremes; /* by column; the first is NaN if they are not known */
    probe_impulse *impulses; /* by probe, since `window_start` */
    probe_step *steps;       /* by probe, as the step begins */
    flow_tally *flows;       /* by probe; NULL if none is a flow */
    double window_start;
    buffer terms, positions; /* the latter as the step begins */
} probe_set;

void probes_open(probe_set *probes, wall_loads *loads, const free_bodies *bodies);
void probes_close(probe_set *probes);
void start_probing(probe_set *probes); /* at t = 0 */
/* Round each step. */
void begin_probing(probe_set *probes);
void count_flows(probe_set *probes); /* after the particles have moved, and before any is sorted, born or removed */
void end_probing(probe_set *probes);
void read_probes(probe_set *probes, double *row); /* a load or a flow is the mean since the series' last row */

#endif
