#include "setup/arguments.h"
#include "setup/setup.h"

enum { MANY_PARTICLES = 50000 };
static const float at_rest = 5e-4f; /* spacings in a step */

static bool still_shifting(particle_data *particles)
{
    runtime *run = particles->run;
    point_cloud shifts = points_of(particles, field_named(particles, "host_shift"), WEIR_FLUID);
    weir_totals totals[3] = {{0}};
    total_on_all_ranks(run, shifts.position, shifts.count, shifts.stride, (uint32_t)run->summary.dimension, totals);
    double largest = 0;
    for (int axis = 0; axis < 3; axis++)
        largest = fmax(largest, fmax(totals[axis].most, -totals[axis].least));
    return !failed(run) && largest > at_rest * run->scene.spacing;
}

static void slide(wall_system *walls, int steps, shifting_arguments shifting)
{
    /* Among many particles the least shifts are dropped, which keeps the work near the walls that cause it. */
    shifting.least_shift = walls->run->summary.particles < MANY_PARTICLES ? 0 : at_rest * walls->run->scene.spacing;
    for (int step = 0; step < steps; step++) {
        summing_arguments summing = {.finds_surface = step % STEPS_PER_SURFACE == 0, .first = step == 0};
        RUN(walls->lists, sum_kernel, summing);
        if (summing.finds_surface)
            RUN_PLAIN(walls->lists, find_air);
        RUN(walls->lists, find_shift, shifting);
        if (!still_shifting(walls->particles))
            return;
        RUN(walls->lists, apply_shift, walls->shapes->inside);
        diagnostics now = measure_motion(walls);
        guard_walls(walls, &now);
        keep_neighbourhood(walls, now);
    }
}

void pack_particles(wall_system *walls)
{
    weir_scene *scene = &walls->run->scene, pipeline = *scene;
    scene->skin = 0.5f * scene->spacing;
    scene->largest_support = scene->support;
    scene->adaptive = false;
    scene->walls = WEIR_WALLS_NEAREST;
    make_sites(&walls->sites, 0, scene->support);
    put_sites_to_sleep(&walls->sites);
    rebuild(walls, (diagnostics){0});

    /* First the particles find their places. Then the level sinks by what the gaps have taken; that is slow, and among
     * many particles a fraction of a spacing does not matter. Last goes the crowding that would kick the water. */
    int sinking_steps = walls->run->summary.particles < MANY_PARTICLES ? 120 : 20;
    slide(walls, 60, (shifting_arguments){.background = 0.3f, .momentum = 0.85f, .cohesion = true});
    slide(walls, sinking_steps, (shifting_arguments){.background = 0.04f, .momentum = 0.92f, .cohesion = true});
    slide(walls, 15, (shifting_arguments){.momentum = 0.5f});

    drop_sites(&walls->sites);
    const char *const used[] = {"host_fill",  "host_surface",  "host_submerged", "host_calm",
                                "host_shift", "host_contacts", "nearest_walls"};
    for (size_t k = 0; k < sizeof used / sizeof *used; k++)
        forget_field(walls->particles, field_named(walls->particles, used[k]));
    *scene = pipeline;
}
