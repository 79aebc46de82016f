/* From the lattice to the particles at t = 0. */
#include "geometry/point.h"
#include "setup/setup.h"

static void upload_alike(particle_data *particles, const char *name, float value, float *column)
{
    for (size_t i = 0; i < particles->count[WEIR_FLUID]; i++)
        column[i] = value;
    upload_field(particles, field_named(particles, name), WEIR_FLUID, column, 0);
}

static void upload_lattice(particle_data *particles, const water_lattice *water)
{
    runtime *run = particles->run;
    size_t first = water->first, count = water->count;
    const water_site *sites = water->sites;
    const weir_scene *scene = &run->scene;
    make_room(particles, WEIR_FLUID, count);
    make_room(particles, WEIR_WALL, 0);
    particles->count[WEIR_FLUID] = (uint32_t)count;
    SCOPED float *columns = host_memory(run, count, 3 * sizeof *columns);
    if (!columns)
        return;
    for (size_t i = 0; i < 3 * count; i++)
        columns[i] = coordinate(sites[i % count].position, (int)(i / count));
    upload_field(particles, particles->position, WEIR_FLUID, columns, count);
    upload_alike(particles, "velocity", 0, columns);

    const float *gravity = scene->hydrostatic_gravity;
    float weight = scene->density * hypotf(hypotf(gravity[0], gravity[1]), gravity[2]);
    for (size_t i = 0; i < count; i++)
        columns[i] = scene->background_pressure + weight * sites[i].head;
    upload_field(particles, particles->pressure, WEIR_FLUID, columns, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&columns[i], &(int32_t){(int32_t)(first + i)}, sizeof(int32_t));
    upload_field(particles, particles->id, WEIR_FLUID, columns, count);
    upload_alike(particles, "density", scene->density, columns);
    upload_alike(particles, "volume", scene->volume, columns);
    upload_alike(particles, "support", scene->support, columns);
}

/* From -1 to 1, by Stafford's 64-bit mixer. */
static float random_shift(uint32_t seed, int32_t particle, uint64_t axis)
{
    uint64_t bits = (((uint64_t)seed << 34) + (uint64_t)particle * 4 + axis + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (float)(bits >> 40) / 8388608.0f - 1;
}

static void jitter(particle_data *particles, float largest, uint32_t seed)
{
    size_t count = particles->count[WEIR_FLUID];
    SCOPED int32_t *id = download_field(particles, particles->id, WEIR_FLUID);
    SCOPED float *position = download_field(particles, particles->position, WEIR_FLUID);
    for (size_t k = 0; position && k < particles->position->columns * count; k++)
        position[k] += random_shift(seed, id[k % count], k / count) * largest;
    upload_field(particles, particles->position, WEIR_FLUID, position, count);
}

/* For each body of water, the id that follows its last particle's. */
static double *find_body_ends(wall_system *walls, const water_lattice *water)
{
    size_t bodies = walls->description->water_count;
    double *ends = host_memory(walls->run, bodies, sizeof *ends);
    for (size_t i = 0; ends && i < water->count; i++)
        ends[water->sites[i].body]++;
    sum_over_ranks(walls->run, ends, bodies);
    for (size_t body = 1; ends && body < bodies; body++)
        ends[body] += ends[body - 1];
    return ends;
}

/* Sets the velocity or the pressure that the case gives, where each particle now is. */
static void apply_formulas(wall_system *walls, const water_lattice *water, field *which)
{
    particle_data *particles = walls->particles;
    size_t count = particles->count[WEIR_FLUID];
    bool is_pressure = which == particles->pressure;
    SCOPED double *ends = find_body_ends(walls, water);
    SCOPED int32_t *id = download_field(particles, particles->id, WEIR_FLUID);
    SCOPED float *position = download_field(particles, particles->position, WEIR_FLUID);
    SCOPED float *values = download_field(particles, which, WEIR_FLUID);
    for (size_t i = 0; i < count && !failed(walls->run); i++) {
        const case_water *body = walls->description->waters;
        for (const double *end = ends; id[i] >= *end; end++)
            body++;
        const formula *given = is_pressure ? &body->pressure : &body->velocity;
        double at[3] = {0}, found[3];
        for (size_t axis = 0; axis < particles->position->columns; axis++)
            at[axis] = walls->shapes->origin[axis] + position[axis * count + i];
        formula_at(given, at, 0, found);
        for (size_t k = 0; given->word < 0 && k < which->columns; k++) {
            values[k * count + i] = (float)found[k] + (is_pressure ? walls->run->scene.background_pressure : 0);
            if (!isfinite(values[k * count + i]))
                fail(&walls->run->error, WEIR_BAD_INPUT, "%s: %s.%s is not a finite number at x = %g, y = %g, z = %g",
                     body->shape.where, body->shape.section, which->name, at[0], at[1], at[2]);
        }
    }
    upload_field(particles, which, WEIR_FLUID, values, count);
}

static bool gives_pressure(const weir_case *description)
{
    for (size_t k = 0; k < description->water_count; k++)
        if (description->waters[k].pressure.word < 0)
            return true;
    return false;
}

/* In a tank that starts to rise or sink, water at rest weighs more or less. */
static void weigh_in_tank(particle_data *particles, const wall_body *tank)
{
    const weir_scene *scene = &particles->run->scene;
    point gravity = {scene->hydrostatic_gravity[0], scene->hydrostatic_gravity[1], scene->hydrostatic_gravity[2]};
    float along = point_dot(body_acceleration(tank, body_place(tank, point_of(0, 0, 0))), gravity);
    if (along == 0)
        return;
    float ratio = fmaxf(0, 1 - along / point_dot(gravity, gravity));
    SCOPED float *pressure = download_field(particles, particles->pressure, WEIR_FLUID);
    for (size_t k = 0; pressure && k < particles->count[WEIR_FLUID]; k++)
        pressure[k] = scene->background_pressure + ratio * (pressure[k] - scene->background_pressure);
    upload_field(particles, particles->pressure, WEIR_FLUID, pressure, 0);
}

void pour_water(wall_system *walls, const water_lattice *water)
{
    const weir_case *description = walls->description;
    upload_lattice(walls->particles, water);
    walls->drift = INFINITY;
    if (rebuild_afresh(walls) || description->water_count > 1) {
        pack_particles(walls);
        rebuild(walls, (diagnostics){0});
    }
    if (description->has_tank)
        weigh_in_tank(walls->particles, walls->shapes->view.bodies);
    if (description->jitter > 0) {
        jitter(walls->particles, (float)(description->jitter * description->spacing), (uint32_t)description->seed);
        rebuild_afresh(walls);
    }
    apply_formulas(walls, water, walls->particles->velocity);
    if (gives_pressure(description))
        apply_formulas(walls, water, walls->particles->pressure);
    diagnostics now = measure_motion(walls);
    guard_walls(walls, &now);
    keep_neighbourhood(walls, now);
}
