/* The water at t = 0. */
#include "engine/engine.h"

enum { STEPS_PER_SURFACE = 3, MANY_PARTICLES = 50000 };
static const float at_rest = 5e-4f; /* spacings in a step */

/* Each rank takes a stretch of the lattice. */
static void upload_lattice(weir_simulation *sim, const water_lattice *water)
{
    size_t rank = (size_t)sim->ranks->rank, ranks = (size_t)sim->ranks->size;
    size_t first = water->count * rank / ranks, count = water->count * (rank + 1) / ranks - first;
    const water_site *sites = water->sites + first;
    const weir_scene *scene = &sim->scene;
    make_room(sim, WEIR_FLUID, count);
    make_room(sim, WEIR_WALL, 0);
    sim->count[WEIR_FLUID] = (uint32_t)count;
    float *columns = host_memory(sim, count, 3 * sizeof *columns);
    if (!columns)
        return;
    for (size_t i = 0; i < count; i++) {
        columns[i] = sites[i].position.x;
        columns[count + i] = sites[i].position.y;
        columns[2 * count + i] = sites[i].position.z;
    }
    upload_field(sim, sim->position, columns, count);
    for (size_t i = 0; i < 3 * count; i++)
        columns[i] = (float)sim->description->waters[sites[i % count].body].velocity[i / count];
    upload_field(sim, sim->velocity, columns, count);

    const float *gravity = scene->hydrostatic_gravity;
    float weight = scene->density * hypotf(hypotf(gravity[0], gravity[1]), gravity[2]);
    for (size_t i = 0; i < count; i++)
        columns[i] = scene->background_pressure + weight * sites[i].head;
    upload_field(sim, sim->pressure, columns, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&columns[i], &(int32_t){(int32_t)(first + i)}, sizeof(int32_t));
    upload_field(sim, sim->id, columns, count);

    field *alike[] = {sim->density, sim->volume, sim->support};
    float values[] = {scene->density, scene->volume, scene->support};
    for (size_t k = 0; k < sizeof values / sizeof *values; k++) {
        for (size_t i = 0; i < count; i++)
            columns[i] = values[k];
        upload_field(sim, alike[k], columns, count);
    }
    free(columns);
}

/* Returns whether any water lies against a wall that does not continue its lattice. */
static bool start_afresh(weir_simulation *sim)
{
    run_own(sim, KERNEL_survey, &sim->arguments);
    bool ragged = take_reading(sim).suspects;
    copy_field(sim, sim->host_anchor, sim->position, WEIR_FLUID, sim->count[WEIR_FLUID]);
    rebuild(sim, 0);
    return ragged;
}

static bool still_shifting(weir_simulation *sim)
{
    weir_totals shifts[3];
    total_field(sim, sim->host_shift, WEIR_FLUID, (uint32_t)sim->summary.dimension, shifts);
    double largest = 0;
    for (int axis = 0; axis < sim->summary.dimension; axis++)
        largest = fmax(largest, fmax(shifts[axis].most, -shifts[axis].least));
    return !failed(sim) && largest > at_rest * sim->scene.spacing;
}

typedef struct phase {
    int steps;
    float background, momentum;
    bool cohesion;
} phase;

static void slide(weir_simulation *sim, phase plan)
{
    pass_arguments filling = sim->arguments, shifting = sim->arguments;
    filling.amount = STEPS_PER_SURFACE, shifting.body = STEPS_PER_SURFACE;
    /* Among many particles the least shifts are dropped, which keeps the work near the walls that cause it. */
    shifting.travel = sim->summary.particles < MANY_PARTICLES ? 0 : at_rest * sim->scene.spacing;
    shifting.amount = plan.background, shifting.reach = plan.momentum, shifting.flag = plan.cohesion;
    for (int step = 0; step < plan.steps; step++) {
        filling.flag = step % STEPS_PER_SURFACE == 0, filling.body = step == 0;
        run_own(sim, KERNEL_relax_fill, &filling);
        if (filling.flag)
            run_own(sim, KERNEL_relax_pin, &sim->arguments);
        run_own(sim, KERNEL_relax_shift, &shifting);
        if (!still_shifting(sim))
            return;
        run_own(sim, KERNEL_relax_move, &sim->arguments);
        keep_watch(sim);
    }
}

/* First the particles find their places. Then the level sinks by what the gaps have taken; that is slow, and among many
 * particles a fraction of a spacing does not matter. Last, the crowding that is left is eased, which would kick the
 * water. */
static void slide_to_rest(weir_simulation *sim)
{
    slide(sim, (phase){60, 0.3f, 0.85f, true});
    slide(sim, (phase){sim->summary.particles < MANY_PARTICLES ? 120 : 20, 0.04f, 0.92f, true});
    slide(sim, (phase){15, 0, 0.5f, false});
}

/* Evens out the crowding and the gaps that lattices leave at a slanted wall, and where two of them meet. It is the same
 * for every pipeline, and moves nothing if they are in balance. */
static void relax(weir_simulation *sim)
{
    weir_scene pipeline = sim->scene;
    sim->scene.skin = 0.5f * sim->scene.spacing;
    sim->scene.largest_support = sim->scene.support;
    sim->scene.adaptive = false;
    sim->scene.walls = WEIR_WALLS_NEAREST;
    make_sites(sim, 0, sim->scene.support);
    put_walls_to_sleep(sim);
    rebuild(sim, 0);
    slide_to_rest(sim);
    drop_sites(sim);
    const char *const used[] = {"host_fill",  "host_surface",  "host_submerged", "host_calm",
                                "host_shift", "host_contacts", "nearest_walls"};
    for (size_t k = 0; k < sizeof used / sizeof *used; k++)
        forget_field(sim, field_named(sim, used[k]));
    sim->scene = pipeline;
    start_afresh(sim);
}

void pour_water(weir_simulation *sim, const water_lattice *water)
{
    upload_lattice(sim, water);
    sim->drift = INFINITY;
    if (start_afresh(sim) || sim->description->water_count > 1)
        relax(sim);
    if (sim->description->jitter > 0) {
        pass_arguments arguments = sim->arguments;
        arguments.amount = (float)(sim->description->jitter * sim->description->spacing);
        arguments.seed = (uint32_t)sim->description->seed;
        run_own(sim, KERNEL_jitter, &arguments);
        start_afresh(sim);
    }
    keep_watch(sim);
}
