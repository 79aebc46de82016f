/* The total counts particles, by their displacement and not their velocity, so that shifting is in it. A count would
 * make a ragged rate. For that, each particle is spread over four spacings along the normal, and crosses by degrees. */
#include "simulation/flows.h"

#include "geometry/point.h"
#include "simulation/arguments.h"
#include "simulation/gauges.h"

#include <float.h>

flow_plane plane_of(const geometry *shapes, const case_probe *probe)
{
    point normal = point_from(probe->direction);
    return (flow_plane){probe_place(shapes, probe),
                        probe->on >= 0 ? body_turn(&shapes->view.bodies[probe->on], normal) : normal};
}

void count_flow(wall_system *walls, const case_probe *probe, flow_start start, buffer *terms, flow_tally *tally)
{
    runtime *run = walls->run;
    particle_data *particles = walls->particles;
    double dt = run->summary.dt, volume = pow(walls->description->spacing, run->summary.dimension);
    flow_plane now = plane_of(walls->shapes, probe);
    if (!start.stepped && probe->on >= 0)
        start.plane.at =
            point_along(now.at, body_velocity(&walls->shapes->view.bodies[probe->on], now.at, 0), (float)-dt);
    crossing_arguments given = {reserve(run, terms, TERMS * particles->stride[WEIR_FLUID] * sizeof(float)),
                                start.stepped ? start.positions : NULL,
                                {start.plane.at, now.at},
                                {start.plane.normal, now.normal},
                                region_now(walls, probe->on, probe->min, probe->max)};
    for (int axis = 0; axis < 3; axis++) /* so that a window on a periodic face is not wrapped out of its own box */
        if (fabs(probe->direction[axis]) == 1)
            given.window.low[axis] = -FLT_MAX, given.window.high[axis] = FLT_MAX;
    RUN(walls->lists, find_crossings, given);
    weir_totals totals[TERMS];
    total_on_all_ranks(run, given.terms, particles->count[WEIR_FLUID], particles->stride[WEIR_FLUID], TERMS, totals);
    if (failed(run))
        return;
    double crossed = volume * totals[CROSSED].sum, cut = volume * totals[CUT].sum;
    double before = volume * totals[SPREAD_BEFORE].sum, after = volume * totals[SPREAD_AFTER].sum;

    /* A particle near the plane may enter the window from the side, or be born or removed. The rate makes up for the
     * part that it missed, while the water passes a few spacings. */
    tally->owed += start.stepped ? before - tally->straddling : 0;
    double paid = -tally->owed * expm1(-dt * run->scene.reference_speed / (4 * run->scene.spacing));
    tally->owed -= paid;
    tally->straddling = after;
    tally->rate = (crossed + after - before + paid) / dt;
    tally->crossed += start.stepped ? crossed : -cut;
    tally->total = tally->crossed + cut;
}
