/* A simulation is its parts. Each is handed only those before it. */
#ifndef WEIR_PARTS_H
#define WEIR_PARTS_H

#include "bodies/gauged.h"
#include "simulation/absorption.h"
#include "simulation/openings.h"
#include "simulation/probes.h"
#include "simulation/simulation.h"

enum { STRETCH = 32768 }; /* particles: fields go to and from files so many at a time, which takes little memory */

static inline size_t stretch_from(size_t first, size_t count)
{
    return count - first < STRETCH ? count - first : STRETCH;
}

struct weir_simulation {
    runtime run;
    weir_case *description;
    geometry *shapes;
    instance instances[KIND_COUNT]; /* in the order of the kinds */
    instance *solver, *smoothing;
    particle_data particles;
    halo_plan halo;
    flow_monitor monitor;
    neighbour_lists lists;
    wall_system walls;
    wall_loads loads;
    free_bodies bodies;
    gauged_solids gauged;
    effect_set effects;
    paddle_set paddles;
    probe_set probes;
    memory_pool *names; /* that weir_field_name has made */
    int step_iterations;
    int64_t counted_step; /* 1 more than that for which the field `neighbours` holds */
};

/* The pipeline's, then the effects', and then NULL. */
static inline instance *instance_at(weir_simulation *sim, size_t index)
{
    return index < KIND_COUNT                        ? &sim->instances[index]
           : index - KIND_COUNT < sim->effects.count ? &sim->effects.items[index - KIND_COUNT].instance
                                                     : NULL;
}

#define FOR_EACH_INSTANCE(each, sim)                                                                                   \
    for (size_t each##_index = 0; instance_at(sim, each##_index); each##_index++)                                      \
        for (__auto_type(each) = instance_at(sim, each##_index); (each); (each) = NULL)

weir_host host_calls(const weir_scene *scene); /* calls.c */
double longest_step(weir_simulation *sim);     /* step.c */

#endif
