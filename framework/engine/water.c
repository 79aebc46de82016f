/* The water at t = 0. */
#include "engine/engine.h"

enum { RELAXING_STEPS = 100 };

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

/* Evens out the crowding and the gaps that a lattice leaves at a slanted wall. It is the same for every pipeline. */
static void relax(weir_simulation *sim)
{
    float skin = sim->scene.skin, largest_support = sim->scene.largest_support;
    int32_t adaptive = sim->scene.adaptive;
    sim->scene.skin = 0.5f * sim->scene.spacing;
    sim->scene.largest_support = sim->scene.support;
    sim->scene.adaptive = false;
    make_sites(sim, 0, sim->scene.support);
    put_walls_to_sleep(sim);
    rebuild(sim, 0);
    for (int step = 0; step < RELAXING_STEPS && !failed(sim); step++) {
        run_own(sim, KERNEL_relax_fill, &sim->arguments);
        if (step == 0)
            run_own(sim, KERNEL_relax_pin, &sim->arguments);
        run_own(sim, KERNEL_relax_shift, &sim->arguments);
        run_own(sim, KERNEL_relax_move, &sim->arguments);
        keep_watch(sim);
    }
    drop_sites(sim);
    forget_field(sim, sim->host_fill);
    forget_field(sim, sim->host_submerged);
    forget_field(sim, sim->host_shift);
    sim->scene.skin = skin;
    sim->scene.largest_support = largest_support;
    sim->scene.adaptive = adaptive;
    start_afresh(sim);
}

void pour_water(weir_simulation *sim, const water_lattice *water)
{
    upload_lattice(sim, water);
    sim->drift = INFINITY;
    if (start_afresh(sim))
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
