#include "walls/loads.h"

#include "geometry/point.h"
#include "particles/ownership.h"

#include <float.h>

double pressure_datum(wall_loads *loads)
{
    const weir_scene *scene = &loads->walls->run->scene;
    if (!scene->closed)
        return 0;
    if (scene->open) /* the outlets set the level */
        return scene->hydrostatic * scene->background_pressure;
    weir_totals pressure = total_field(loads->walls->particles, loads->walls->particles->pressure, WEIR_FLUID);
    return pressure.sum / fmax(pressure.count, 1) - scene->hydrostatic * loads->mean_pressure;
}

field *shifted_pressure(wall_loads *loads, weir_set set, double shift)
{
    shift_arguments given = {(float)shift};
    if (set == WEIR_FLUID)
        RUN(loads->walls->lists, shift_pressure, given);
    else
        RUN(loads->walls->lists, shift_wall_pressure, given);
    return field_named(loads->walls->particles, "host_shifted_pressure");
}

/* A hair wider than it is given, so that a flat one holds the points in its plane. */
box_region region_now(const wall_system *walls, int body, const double min[3], const double max[3])
{
    const wall_body *carrier = body >= 0 ? &walls->shapes->view.bodies[body] : &(wall_body){0};
    box_region region = {body_place(carrier, point_of(0, 0, 0)), .periodic = walls->particles->periodic};
    double hair = 1e-2 * walls->description->spacing;
    for (int axis = 0; axis < 3; axis++) {
        region.axes[axis] = body_turn(carrier, point_of(axis == 0, axis == 1, axis == 2));
        region.low[axis] = isinf(min[axis]) ? -FLT_MAX : (float)(min[axis] - walls->shapes->origin[axis] - hair);
        region.high[axis] = isinf(max[axis]) ? FLT_MAX : (float)(max[axis] - walls->shapes->origin[axis] + hair);
    }
    return region;
}

void measure_body(wall_loads *loads, int body)
{
    const weir_case *description = loads->walls->description;
    if (!loads->bodies) {
        loads->bodies =
            host_memory(loads->walls->run, description->wall_count + description->probe_count, sizeof *loads->bodies);
        loads->count = loads->bodies ? description->wall_count : 0;
    }
    if (!loads->bodies || body < 0)
        return;
    bool is_free = wall_motion(description, (size_t)body)->body.is_free;
    loads->bodies[body] = (body_load){true, body, is_free, .by_surface = is_free};
}

size_t measure_for_probe(wall_loads *loads, const case_probe *probe)
{
    bool whole = isinf(probe->min[0]) && isinf(probe->max[0]);
    measure_body(loads, whole ? probe->on : -1);
    if (whole || !loads->bodies)
        return (size_t)probe->on;
    loads->bodies[loads->count] = (body_load){true, probe->on, .part = probe};
    return loads->count++;
}

void clear_loads(wall_loads *loads)
{
    loads->reported = false;
    loads->takers = ALL_LOADS;
    loads->paired = NULL;
    for (size_t k = 0; k < loads->count; k++)
        memset(loads->bodies[k].of, 0, sizeof loads->bodies[k].of);
}

point body_centre(const wall_body *body)
{
    return body_place(body, body->pivot);
}

static bool takes_force(const wall_loads *loads, const body_load *load)
{
    return load->measured && (loads->takers == ALL_LOADS || load->by_surface == (loads->takers == SURFACE_LOADS));
}

static float *fluid_columns(wall_loads *loads, buffer *memory, size_t columns)
{
    return reserve(loads->walls->run, memory, columns * loads->walls->particles->stride[WEIR_FLUID] * sizeof(float));
}

static void add_reaction(wall_loads *loads, body_load *load, reaction_arguments given)
{
    wall_system *walls = loads->walls;
    point centre = body_centre(&walls->shapes->view.bodies[load->body]);
    memcpy(given.centre, &centre, sizeof centre);
    given.body = (float)load->body;
    given.ignored = load->is_free ? 0 : FATE_OUTSIDE; /* what stands in a duct is no load, but a solid floats on it */
    given.terms = fluid_columns(loads, &loads->terms, LOAD_COMPONENTS);
    RUN(walls->lists, find_reaction, given);
    if (load->part) {
        part_arguments part = {given.terms, walls->view,
                               region_now(walls, load->body, load->part->min, load->part->max), centre, load->body};
        RUN(walls->lists, keep_part, part);
    }
    weir_totals totals[LOAD_COMPONENTS];
    total_on_all_ranks(walls->run, given.terms, walls->particles->count[WEIR_FLUID],
                       walls->particles->stride[WEIR_FLUID], LOAD_COMPONENTS, totals);
    for (int k = 0; k < LOAD_COMPONENTS; k++)
        load->of[k] += totals[k].sum;
}

/* Runs the pass so that it changes no field, and returns its result. */
static const float *replay(wall_loads *loads, force_pass force, weir_launch launch, buffer *result)
{
    particle_data *particles = loads->walls->particles;
    for (uint32_t slot = 0; slot < force.code.pass->use_count; slot++) {
        field *used = field_of(particles, force.code.plugin, force.code.pass->uses[slot].field);
        if (force.code.pass->uses[slot].access == WEIR_put)
            launch.slots[slot] = used == force.result ? fluid_columns(loads, result, 3) : loads->discarded.data;
    }
    launch.fault = loads->discarded.data; /* with no water round them, its other results may well be infinite */
    launch_pass(loads->walls->lists, force.code, &launch);
    return result->data;
}

/* Makes a pass read other values for a field. Returns whether it reads that field. */
static bool substitute(weir_launch *launch, const weir_pass *pass, const char *name, weir_access access, void *values)
{
    bool found = false;
    for (uint32_t slot = 0; slot < pass->use_count; slot++)
        if (pass->uses[slot].access == access && strcmp(pass->uses[slot].field->name, name) == 0)
            launch->slots[slot] = values, found = true;
    return found;
}

static weir_list body_alone(wall_loads *loads, weir_list list, int body)
{
    particle_data *particles = loads->walls->particles;
    if (loads->walls->description->wall_count == 1)
        return list;
    masking_arguments given = {points_of(particles, particles->position, WEIR_WALL),
                               values_of(particles, field_named(particles, "body"), WEIR_WALL),
                               reserve(particles->run, &loads->masked, particles->position->values[WEIR_WALL].bytes),
                               (float)body};
    LAUNCH(particles->run, mask_bodies, given.points.count, given, 2);
    list.position = given.masked;
    return list;
}

static void add_reactions(wall_loads *loads, reaction_arguments given)
{
    for (size_t k = 0; loads->bodies && k < loads->count; k++)
        if (takes_force(loads, &loads->bodies[k]))
            add_reaction(loads, &loads->bodies[k], given);
}

static void add_response(wall_loads *loads, force_pass force, weir_launch launch, float weight)
{
    weir_list wall_list = launch.lists[WEIR_WALL];
    launch.lists[WEIR_FLUID] = launch.lists[WEIR_WALL] = (weir_list){0};
    const float *bare = replay(loads, force, launch, &loads->without_particles);
    reaction_arguments given = {bare, bare, bare, .scale = weight * force.scale};
    if (launch.scene.walls & (WEIR_WALLS_PAIRED | WEIR_WALLS_PUSH)) {
        weir_launch unwalled = launch;
        substitute(&unwalled, force.code.pass, "pair_gradient", WEIR_own, fluid_columns(loads, &loads->zeros, 3));
        substitute(&unwalled, force.code.pass, "pair_fill", WEIR_own, loads->zeros.data);
        substitute(&unwalled, force.code.pass, "wall_acceleration", WEIR_own, loads->zeros.data);
        given.without_walls = replay(loads, force, unwalled, &loads->without_walls);
    }
    for (body_load *load = loads->bodies; load < loads->bodies + loads->count; load++) {
        if (!takes_force(loads, load))
            continue;
        if (wall_list.starts) {
            launch.lists[WEIR_WALL] = body_alone(loads, wall_list, load->body);
            given.with_body = replay(loads, force, launch, &loads->with_body);
        }
        add_reaction(loads, load, given);
    }
}

/* A factor on the solver's sums also changes the forces between particles, and that change is the walls' doing too. */
static void add_scaling(wall_loads *loads, force_pass force, weir_launch *launch)
{
    const float *scaled = replay(loads, force, *launch, &loads->with_body);
    launch->scene.walls &= ~WEIR_WALLS_SCALED;
    reaction_arguments given = {scaled, scaled, replay(loads, force, *launch, &loads->without_walls),
                                .scale = force.scale};
    add_reactions(loads, given);
}

/* The datum's part of a force is what the force gains when the pressure rises by as much again. Lowering the pressure
 * instead would run into the walls' cut-off at zero. */
void add_loads(wall_loads *loads, force_pass force)
{
    particle_data *particles = loads->walls->particles;
    const weir_pass *pass = force.code.pass;
    bool is_wanted = false;
    for (size_t k = 0; k < loads->count; k++)
        is_wanted |= takes_force(loads, &loads->bodies[k]);
    loads->reported = true;
    if (!is_wanted)
        return;
    weir_launch launch = prepare_pass(loads->walls->lists, force.code, force.settings, WEIR_MOST_SETTINGS_BYTES);
    for (uint32_t slot = 0; !failed(particles->run) && slot < pass->use_count; slot++)
        if (pass->uses[slot].access == WEIR_put)
            fluid_columns(loads, &loads->discarded, pass->uses[slot].field->columns);
    if (!loads->walls->hooks.force) /* what effects do is no load */
        launch.scene.walls &= ~WEIR_WALLS_PUSH;
    else if (loads->wall_share)
        substitute(&launch, pass, "wall_acceleration", WEIR_own, values_of(particles, loads->wall_share, WEIR_FLUID));
    if (launch.scene.walls & WEIR_WALLS_SCALED && !failed(particles->run))
        add_scaling(loads, force, &launch);
    weir_launch raised = launch;
    bool has_datum = launch.scene.closed && substitute(&raised, pass, "pressure", WEIR_own, NULL);
    if (has_datum) {
        double datum = pressure_datum(loads);
        for (weir_set set = WEIR_FLUID; set <= WEIR_WALL; set++)
            substitute(&raised, pass, "pressure", set == WEIR_FLUID ? WEIR_own : WEIR_wall,
                       values_of(particles, shifted_pressure(loads, set, datum), set));
        add_response(loads, force, raised, -1);
    }
    if (!failed(particles->run))
        add_response(loads, force, launch, has_datum ? 2 : 1);
}

void add_surface_loads(wall_loads *loads, force_pass force, field *paired)
{
    loads->paired = paired;
    loads->takers = SURFACE_LOADS;
    add_loads(loads, force);
    loads->takers = OTHER_LOADS;
}

void add_standard_loads(wall_loads *loads, unsigned what)
{
    unsigned settings[WEIR_MOST_SETTINGS_BYTES / sizeof what] = {what};
    if (loads->bodies)
        add_loads(loads, (force_pass){host_code(loads->walls->run, "standard_force"), settings,
                                      field_named(loads->walls->particles, "host_standard_force"), 1});
}

void correct_at_walls(wall_loads *loads)
{
    wall_system *walls = loads->walls;
    if (!walls->hooks.correct)
        return;
    measure_nearest_walls(walls);
    buffer *velocity = &walls->particles->velocity->values[WEIR_FLUID];
    const float *before =
        loads->bodies ? upload(walls->run, &loads->without_walls, velocity->data, velocity->bytes) : NULL;
    CALL_BOUNDARY(walls, correct);
    loads->takers = ALL_LOADS;
    reaction_arguments given = {velocity->data, velocity->data, before, .scale = 1 / walls->run->scene.dt};
    add_reactions(loads, given);
}
