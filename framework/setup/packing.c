/* The course of the packing: its stages, and when each ends. passes.c has the forces. */
#include "particles/ownership.h"
#include "setup/arguments.h"
#include "setup/setup.h"

#include <weir/kernel.h>

enum {
    MANY_PARTICLES = 50000,
    STEPS_PER_LOOK = 3, /* at which water is calm, and where its surface is */
    ROUGH_STEPS = 12,   /* take many particles most of their way, and so call for new lists */
    LEAST_STEPS = 18    /* settle those beside a wall, however even the whole is */
};
static const float at_rest = 5e-4f; /* spacings in a step */

typedef struct packing_stage {
    int steps;
    shifting_arguments shifting;
    bool is_first; /* of many particles: it ends once the water is even */
} packing_stage;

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

/* Beside a curved wall gaps and crowds make up for each other, and soon. What a flat one leaves has further to go. */
static bool is_even(particle_data *particles)
{
    return total_field(particles, field_named(particles, "host_misfit"), WEIR_FLUID).sum <= 0;
}

static bool are_many(const wall_system *walls)
{
    return walls->run->summary.particles >= MANY_PARTICLES;
}

/* Among many particles there is always one that rattles in a crevice, and would use up the skin in every third step.
 * The others move little, so the pairs that older lists miss lie at the rim of the kernel, and weigh next to nothing.
 */
static void follow_shifts(wall_system *walls, bool renews)
{
    diagnostics now = measure_motion(walls);
    guard_walls(walls, &now);
    if (renews)
        rebuild(walls, now);
    else if (are_many(walls) && !now.lost && now.moved < 1.5 * walls->run->scene.spacing)
        place_walls(walls);
    else
        keep_neighbourhood(walls, now);
}

/* Returns the steps that it took. */
static int slide(wall_system *walls, packing_stage stage)
{
    RUN_PLAIN(walls->lists, end_calm);
    for (int step = 0; step < stage.steps; step++) {
        step_arguments given = {.finds_surface = step % STEPS_PER_LOOK == 0, .first_look = stage.is_first && step == 1};
        if (stage.shifting.least_shift > 0 && step % STEPS_PER_LOOK == 1)
            RUN(walls->lists, find_calm, given);
        RUN(walls->lists, sum_kernel, given);
        if (given.finds_surface)
            RUN_PLAIN(walls->lists, find_air);
        RUN(walls->lists, find_push, stage.shifting);
        RUN(walls->lists, find_shift, stage.shifting);
        if (!still_shifting(walls->particles) || (stage.is_first && step >= LEAST_STEPS && is_even(walls->particles)))
            return step;
        RUN(walls->lists, apply_shift, walls->shapes->inside);
        follow_shifts(walls, stage.is_first && step + 1 == ROUGH_STEPS);
    }
    return stage.steps;
}

/* First the particles find their places. Then the level sinks by what the gaps have taken, which is slow. Last goes the
 * crowding that would kick the water. */
static void pack_few(wall_system *walls)
{
    slide(walls, (packing_stage){60, .shifting = {.background = 0.3f, .momentum = 0.85f, .gain = 1, .cohesion = true}});
    slide(walls,
          (packing_stage){120, .shifting = {.background = 0.04f, .momentum = 0.92f, .gain = 1, .cohesion = true}});
    slide(walls, (packing_stage){15, .shifting = {.momentum = 0.5f, .gain = 1}});
}

/* The same stages in fewer, longer steps, since here a fraction of a spacing in the level does not matter. The least
 * shifts are dropped, which keeps the work near the walls that cause it. A gain of 3.5 is unstable. */
static void pack_many(wall_system *walls)
{
    shifting_arguments shifting = {
        .background = 0.3f, .momentum = 0.78f, .gain = 2.5f, .cohesion = true, .least_shift = 3e-3f};
    int steps = slide(walls, (packing_stage){39, shifting, .is_first = true});
    steps = steps > LEAST_STEPS ? steps : LEAST_STEPS;
    shifting.background = 0.04f, shifting.momentum = 0.85f, shifting.least_shift = 1e-3f;
    slide(walls, (packing_stage){steps - ROUGH_STEPS, .shifting = shifting});
    shifting.background = 0, shifting.momentum = 0.7f, shifting.cohesion = false;
    slide(walls, (packing_stage){steps / 4, .shifting = shifting});
}

void pack_particles(wall_system *walls)
{
    weir_scene *scene = &walls->run->scene, pipeline = *scene;
    scene->skin = (are_many(walls) ? 0.1f : 0.5f) * scene->spacing;
    scene->largest_support = scene->support;
    scene->adaptive = false;
    scene->walls = WEIR_WALLS_NEAREST;
    make_sites(&walls->sites, 0, felt_depth(scene));
    put_sites_to_sleep(&walls->sites);
    rebuild(walls, (diagnostics){0});

    (are_many(walls) ? pack_many : pack_few)(walls);

    drop_sites(&walls->sites);
    const char *const used[] = {"host_fill", "host_surface", "host_submerged", "host_calm",    "host_shift",
                                "host_push", "host_misfit",  "host_contacts",  "nearest_walls"};
    for (size_t k = 0; k < sizeof used / sizeof *used; k++)
        forget_field(walls->particles, field_named(walls->particles, used[k]));
    *scene = pipeline;
}
