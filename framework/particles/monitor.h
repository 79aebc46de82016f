/* What the passes report from the device: values that are not finite, the largest speed, and the like. */
#ifndef WEIR_MONITOR_H
#define WEIR_MONITOR_H

#include "particles/fields.h"

typedef struct flow_monitor {
    particle_data *particles;
    const double *origin;      /* of the scene, in the user's coordinates */
    device_counters *counters; /* on the device */
    LIST(device_code) history; /* the passes since the counters were read, so that a fault can be traced */
} flow_monitor;

typedef struct particle_index {
    int rank;
    uint32_t index;
} particle_index;

/* Of all ranks, since the counters were last read. */
typedef struct diagnostics {
    double moved, speed, growth; /* the largest displacement and growth of support since the rebuild, and speed */
    double spent;                /* m: the most that a particle has used or waived of its half of the skin */
    particle_index fastest, first_lost;
    int64_t penetrated, corrected, lost, entered, left, dropped;
    uint32_t lost_here; /* with the dropped */
    bool near_wall;
} diagnostics;

typedef struct particle_name {
    char text[160];
} particle_name;

void monitor_open(flow_monitor *monitor, particle_data *particles, const double origin[3]);
uint64_t number_pass(flow_monitor *monitor, device_code code); /* for weir_launch */
diagnostics read_diagnostics(flow_monitor *monitor); /* fails if a pass has written a value that is not finite */
particle_name name_particle(flow_monitor *monitor, weir_set set, particle_index which); /* on every rank alike */

#endif
