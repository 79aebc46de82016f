/* A narrow tank of still water, and how far its pressure is from hydrostatic. */
#ifndef WEIR_TEST_STILL_H
#define WEIR_TEST_STILL_H

#include "support/flow.h"

#include <stdlib.h>

#define ITERATIVE_SOLVERS LIST_OF("pcisph", "iisph", "dfsph")

static inline flow *open_still(const char *solver, double depth, const char *settings)
{
    return flow_open("[simulation]\ndimension = 2\nspacing = 0.02\nduration = 100\nsettle = 0.5\n"
                     "[tank]\nmin = 0 0\nmax = 0.16 6\n[water.pool]\nmin = 0 0\nmax = 0.16 1\n",
                     formatted("pipeline.solver=%s; water.pool.max=0.16 %g%s", solver, depth, settings));
}

/* RMS over the particles, in units of rho g H. */
static inline double hydrostatic_error(flow *run, double depth)
{
    double *position = flow_read(run, "position"), *pressure = flow_read(run, "pressure"), sum = 0;
    for (int64_t i = 0; i < run->summary->present; i++)
        sum += pow(pressure[i] / (9810 * depth) - (1 - position[3 * i + 1] / depth), 2);
    free(position);
    free(pressure);
    return sqrt(sum / (double)run->summary->present);
}

/* Stops every `interval` up to `end`, and expects still water at each stop in the last half second. */
static inline void expect_still(flow *run, double depth, double interval, double end)
{
    double worst = 0, compression = 0;
    int64_t missed_before = run->summary->unconverged;
    for (int stop = 1; stop * interval <= end; stop++) {
        flow_advance(run, stop * interval);
        if (stop * interval > end - 0.5) {
            worst = fmax(worst, hydrostatic_error(run, depth));
            compression = fmax(compression, flow_measure(run, "density_error"));
        }
    }
    expect_within(run, worst, 0, 0.05);
    expect_within(run, compression, 1e-4, 1e-3);
    expect_within(run, flow_measure(run, "max_speed") / sqrt(9.81 * depth), 0, 0.05);
    expect_within(run, (double)(run->summary->unconverged - missed_before), 0, 0);
    flow_close(run);
}

#endif
