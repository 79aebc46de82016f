/* The volume of water that crosses a probe's plane. */
#ifndef WEIR_FLOWS_H
#define WEIR_FLOWS_H

#include "walls/loads.h"

/* The record engine.flows has one for each probe. Volumes are in m^3 (2D: m^2). */
typedef struct flow_tally {
    double rate, total; /* what the probe reads */
    double crossed;     /* the total, but for the particles that straddle the plane now */
    double straddling;  /* what the rate has counted of the particles near the plane, beyond those that have crossed */
    double owed;        /* what the rate has yet to count */
} flow_tally;

typedef struct flow_plane {
    point at, normal;
} flow_plane;

/* What a step began with. */
typedef struct flow_start {
    bool stepped;           /* false at t = 0, when the velocities give the rate */
    const float *positions; /* on the device */
    flow_plane plane;
} flow_start;

flow_plane plane_of(const geometry *shapes, const case_probe *probe); /* now */
/* After the particles have moved, and before any is sorted, born or removed. `terms` is device memory for the work. */
void count_flow(wall_system *walls, const case_probe *probe, flow_start start, buffer *terms, flow_tally *tally);

#endif
