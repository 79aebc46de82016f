#include "bodies/free.h"

#include "geometry/point.h"

static runtime *runtime_of(const free_bodies *bodies)
{
    return bodies->loads->walls->run;
}

static geometry *shapes_of(const free_bodies *bodies)
{
    return bodies->loads->walls->shapes;
}

static dpoint *owed(body_state *state, int kind)
{
    return kind ? &state->owed_moment : &state->owed_impulse;
}

static bool is_joined(const weir_case *description, int wall, bool springs_too)
{
    for (const case_joint *joint = description->joints; joint < description->joints + description->joint_count; joint++)
        if ((springs_too || !joint->is_spring) && (joint->on == wall || joint->to == wall))
            return true;
    return false;
}

/* Every wall as the module sees it. One that is held has no mass there, unless `as_if_free`. */
static void describe_walls(free_bodies *bodies, bool as_if_free)
{
    const geometry *shapes = shapes_of(bodies);
    const weir_case *description = shapes->description;
    for (size_t k = 0; k < description->wall_count; k++) {
        const body_state *state = &shapes->states[k];
        const case_body *body = &description->walls[k].motion.body;
        rigid_body *rigid = &bodies->constraints.scene.bodies.items[k];
        *rigid = (rigid_body){
            .mass = body->is_free && (as_if_free || state->stage == STAGE_FREE) ? shapes->masses[k].mass : 0,
            .inertia = shapes->masses[k].inertia[1],
            .centre = dpoint_between(dpoint_from(shapes->origin), dpoint_from(wall_pivot(description, k))),
            .shift = state->shift,
            .locked = (description->dimension == 3 ? FREE_IN_SPACE : FREE_IN_PLANE) & ~body->freedoms,
            .velocity = state->velocity,
            .angular_velocity = state->angular_velocity};
        state_quaternion(state, rigid->quaternion);
    }
}

static void measure_tensions(free_bodies *bodies, bool after_step)
{
    const weir_case *description = shapes_of(bodies)->description;
    for (size_t k = 0; k < description->joint_count && description->joints[k].is_spring; k++)
        bodies->tensions[k] = spring_tension(&bodies->constraints, k, after_step);
}

static void release_bodies(free_bodies *bodies)
{
    geometry *shapes = shapes_of(bodies);
    FOR_ITEMS (body, bodies->list) {
        const case_motion *motion = &shapes->description->walls[body->wall].motion;
        body_state *state = &shapes->states[body->wall];
        if (state->stage != STAGE_HELD || runtime_of(bodies)->scene.time < motion->start * (1 - 1e-12))
            continue;
        state->stage = STAGE_FREE;
        state->velocity = dpoint_from(motion->velocity);
        state->angular_velocity = dpoint_scale(dpoint_from(motion->axis), motion->angular_velocity * M_PI / 180);
    }
}

void free_bodies_open(free_bodies *bodies, wall_loads *loads)
{
    wall_system *walls = loads->walls;
    const weir_case *description = walls->description;
    weir_error *error = &walls->run->error;
    *bodies =
        (free_bodies){loads, .constraints = {walls->shapes, error, .typical_speed = description->reference_speed}};
    for (int k = 0; k < (int)description->wall_count; k++) {
        const case_body *body = &description->walls[k].motion.body;
        const body_mass *mass = &walls->shapes->masses[k];
        list_push(bodies->constraints.scene.bodies, (rigid_body){0}, error);
        if (wall_motion(description, (size_t)k)->body.is_free)
            measure_body(loads, k);
        if (body->is_free)
            list_push(bodies->list,
                      ((free_body){k, .coupling = coupling_of(mass, body->freedoms, is_joined(description, k, false),
                                                              description->density)}),
                      error);
    }
    if (!bodies->list.count || has_failed(error))
        return;
    *(void **)&bodies->step =
        module_symbol("ode", "weir_rigid_step", "ODE (libode-dev), which free solids need", error);
    bodies->tensions = allocate(description->joint_count + 1, sizeof *bodies->tensions, error);
    FOR_ITEMS (body, bodies->list)
        surface_open(&body->surface, walls->shapes, body->wall, error);
    describe_walls(bodies, true);
    if (has_failed(error) || !check_overlaps(&bodies->constraints))
        return;
    measure_tensions(bodies, false);
    release_bodies(bodies);
    pose_walls(walls);
}

void free_bodies_close(free_bodies *bodies)
{
    FOR_ITEMS (body, bodies->list)
        surface_close(&body->surface);
    free(bodies->gathering.boxes.items);
    free(bodies->constraints.cushions.items);
    free(bodies->list.items);
    free(bodies->tensions);
    free(bodies->constraints.scene.bodies.items);
    free(bodies->constraints.scene.pushes.items);
    free(bodies->constraints.scene.hinges.items);
    free(bodies->constraints.touches.items);
}

/* Whether the water answers a wall's motion within the step. An iterative solver's does, unless the wall is only a
 * force. */
static bool answers_at_once(const free_bodies *bodies)
{
    int32_t walls = runtime_of(bodies)->scene.walls;
    return runtime_of(bodies)->summary.iterations > 0 && (walls & WEIR_WALLS_PAIRED || !(walls & WEIR_WALLS_HIDDEN));
}

double free_bodies_step_share(const free_bodies *bodies)
{
    double share = 1;
    FOR_ITEMS (body, bodies->list)
        if (runtime_of(bodies)->scene.step > 0 && !answers_at_once(bodies))
            share = fmin(share, 0.5 / (body->coupling.lightness * runtime_of(bodies)->scene.spacing));
    return share;
}

/* m: the layer of water that shares the water's own impulses with the body, until it has passed them on. */
static double shared_depth(const free_bodies *bodies, const free_body *body)
{
    const weir_scene *scene = &runtime_of(bodies)->scene;
    return (0.7 * shapes_of(bodies)->masses[body->wall].breadth + scene->support) * scene->full_dt / scene->dt;
}

/* The water's load on the walls that a body carries: a force, and its moment. */
static void sum_load(const free_bodies *bodies, const free_body *body, double load[LOAD_COMPONENTS])
{
    const weir_case *description = shapes_of(bodies)->description;
    memset(load, 0, LOAD_COMPONENTS * sizeof *load);
    for (size_t wall = 0; wall < description->wall_count; wall++)
        for (int k = 0; k < LOAD_COMPONENTS && description->walls[wall].carrier == body->wall; k++)
            load[k] += bodies->loads->bodies[wall].of[k];
}

void collect_loads(free_bodies *bodies)
{
    FOR_ITEMS (body, bodies->list) {
        body_state *state = &shapes_of(bodies)->states[body->wall];
        double load[LOAD_COMPONENTS];
        sum_load(bodies, body, load);
        for (int k = 0; k < LOAD_COMPONENTS; k++) {
            bool counts = state->stage != STAGE_LOST && body->coupling.freedoms >> k & 1;
            owed(state, k / 3)->at[k % 3] += counts * (load[k] - body->collected[k]) * runtime_of(bodies)->summary.dt;
            body->collected[k] = load[k];
        }
    }
}

static dpoint weight_of(const free_bodies *bodies, const free_body *body)
{
    return dpoint_scale(dpoint_from(shapes_of(bodies)->description->gravity),
                        shapes_of(bodies)->masses[body->wall].mass);
}

/* A body in balance would sink while its layer took up the load. So the layer starts with it, as far as it bears the
 * body's weight. The first step shows whether the solver needs a layer. */
void start_free_bodies(free_bodies *bodies)
{
    FOR_ITEMS (body, bodies->list) {
        dpoint weight = weight_of(bodies, body);
        double load[LOAD_COMPONENTS], squared = dpoint_dot(weight, weight);
        sum_load(bodies, body, load);
        double borne = squared > 0 ? fmin(fmax(-dpoint_dot(dpoint_from(load), weight) / squared, 0), 1) : 0;
        dpoint on_layer = tensor_times(body->coupling.layer[0], dpoint_from(shapes_of(bodies)->description->gravity));
        shapes_of(bodies)->states[body->wall].owed_impulse = along_freedoms(
            body->coupling.freedoms, 0,
            dpoint_scale(on_layer, -borne * shared_depth(bodies, body) * runtime_of(bodies)->summary.dt));
    }
}

static void apply_loads(free_bodies *bodies, const free_body *body)
{
    body_state *state = &shapes_of(bodies)->states[body->wall];
    rigid_body *rigid = &bodies->constraints.scene.bodies.items[body->wall];
    for (int kind = 0; kind < 2; kind++) {
        dpoint paid = *owed(state, kind);
        if (answers_at_once(bodies))
            paid = share_of_impulse(&body->coupling, state, kind, shared_depth(bodies, body), paid);
        *owed(state, kind) = dpoint_between(paid, *owed(state, kind));
        *(kind ? &rigid->torque : &rigid->force) =
            dpoint_along(kind ? (dpoint){0} : weight_of(bodies, body), paid, 1 / runtime_of(bodies)->summary.dt);
    }
}

static void advance_body(free_bodies *bodies, const free_body *body)
{
    const runtime *run = runtime_of(bodies);
    const weir_case *description = shapes_of(bodies)->description;
    const rigid_body *rigid = &bodies->constraints.scene.bodies.items[body->wall];
    body_state *state = &shapes_of(bodies)->states[body->wall];
    double dt = run->summary.dt,
           kept = run->scene.time - dt < description->settle ? exp(-20 * dt / description->settle) : 1;
    for (int kind = 0; kind < 2; kind++) {
        dpoint *velocity = kind ? &state->angular_velocity : &state->velocity;
        dpoint *acceleration = kind ? &state->angular_acceleration : &state->acceleration;
        dpoint next = along_freedoms(body->coupling.freedoms, kind, kind ? rigid->angular_velocity : rigid->velocity);
        next = dpoint_scale(next, kept);
        /* Wall methods put the acceleration into their pressure, which acts on the body as a layer's inertia does. */
        dpoint change = dpoint_between(*acceleration, dpoint_scale(dpoint_between(*velocity, next), 1 / dt));
        double depth = run->scene.largest_support * run->scene.full_dt / dt;
        *acceleration =
            dpoint_along(*acceleration, share_of_acceleration(&body->coupling, state, kind, depth, change), 1);
        *velocity = next;
    }
    state->shift = dpoint_along(state->shift, state->velocity, dt);
    state_turn(state, dpoint_scale(state->angular_velocity, dt));
}

/* Once its centre has passed an opening, a body glides on until it is clear of the duct, and so leaves no hole. */
static void let_leave(free_bodies *bodies, const free_body *body)
{
    const runtime *run = runtime_of(bodies);
    geometry *shapes = shapes_of(bodies);
    body_state *state = &shapes->states[body->wall];
    dpoint centre = bodies->constraints.scene.bodies.items[body->wall].centre;
    int side = side_passed(shapes, dpoint_along(centre, state->shift, 1), 0);
    if (side < 0 || is_joined(shapes->description, body->wall, true))
        return;
    if (state->stage == STAGE_FREE) {
        dpoint outward = dpoint_of(side_direction(side));
        double speed = fmax(dpoint_dot(state->velocity, outward), 0.1 * run->scene.reference_speed);
        say(run->log, WEIR_WARNING, "[%s] left the tank through an opening at t = %g s",
            shapes->description->walls[body->wall].shape.section, run->scene.time);
        *state =
            (body_state){state->shift, state->axis, state->angle, dpoint_scale(outward, speed), .stage = STAGE_LOST};
        return;
    }
    state->shift = dpoint_along(state->shift, state->velocity, run->summary.dt);
    double clear = shapes->masses[body->wall].reach + 4 * run->scene.largest_support;
    if (side_passed(shapes, dpoint_along(centre, state->shift, 1), clear) >= 0)
        state->velocity = (dpoint){0};
}

/* Like the water, a body is lost once it has fallen well below all that could catch it. */
static void watch_body(free_bodies *bodies, const free_body *body)
{
    runtime *run = runtime_of(bodies);
    geometry *shapes = shapes_of(bodies);
    body_state *state = &shapes->states[body->wall];
    const char *name = shapes->description->walls[body->wall].shape.section;
    const rigid_body *rigid = &bodies->constraints.scene.bodies.items[body->wall];
    double reach = shapes->masses[body->wall].reach, gravity = dpoint_length(dpoint_from(shapes->description->gravity));
    double speed = dpoint_length(state->velocity) + dpoint_length(state->angular_velocity) * reach;
    if (!(speed < 30 * (run->scene.reference_speed + run->scene.top_speed) + gravity * run->scene.time))
        fail(&run->error, WEIR_FAILED, "the run blew up at step %lld, t = %g s: [%s] moves at %.3g m/s. %s",
             (long long)run->scene.step, run->scene.time, name, speed,
             isnan(shapes->description->time_step) ? "See whether a moving wall crushes it, or a joint cannot be met"
                                                   : "A light solid needs short steps; try time_step = auto");
    dpoint down = dpoint_of(point_unit(point_of(run->scene.hydrostatic_gravity[0], run->scene.hydrostatic_gravity[1],
                                                run->scene.hydrostatic_gravity[2])));
    dpoint middle = dpoint_of(point_scale(point_add(shapes->scene.low, shapes->scene.high), 0.5f));
    double below = dpoint_dot(down, dpoint_between(middle, dpoint_along(rigid->centre, state->shift, 1)));
    if (below < 2 * (point_distance(shapes->scene.low, shapes->scene.high) + reach) ||
        is_joined(shapes->description, body->wall, true))
        return;
    say(run->log, WEIR_WARNING, "[%s] had fallen out of the scene by t = %g s, and is left where it was then", name,
        run->scene.time);
    *state = (body_state){state->shift, state->axis, state->angle, .stage = STAGE_LOST};
}

/* Adds what the solver's passes leave out of the loads, and finds where water is caught between walls. */
static void survey_surfaces(free_bodies *bodies)
{
    bodies->constraints.cushions.count = bodies->gathering.boxes.count = 0;
    FOR_ITEMS (body, bodies->list) {
        find_gaps(&body->surface);
        if (body->surface.is_near_wall || bodies->loads->paired)
            want_water_near(&bodies->gathering, &body->surface, &runtime_of(bodies)->error);
    }
    SCOPED sample_list water = gather_water(&bodies->gathering, bodies->loads);
    FOR_ITEMS (body, bodies->list) {
        if (!body->surface.is_near_wall && !bodies->loads->paired)
            continue;
        wet_surface(&body->surface, bodies->loads, water);
        if (bodies->loads->paired)
            add_surface_pressure(&body->surface, bodies->loads);
        add_film_pressure(&body->surface, bodies->loads);
        find_cushions(&body->surface, &bodies->constraints);
    }
}

void move_free_bodies(free_bodies *bodies)
{
    if (!bodies->list.count || failed(runtime_of(bodies)))
        return;
    runtime *run = runtime_of(bodies);
    const geometry *shapes = shapes_of(bodies);
    rigid_scene *scene = &bodies->constraints.scene;
    if (!bodies->loads->reported)
        fail(&run->error, WEIR_FAILED,
             "the solver calls neither measure_loads nor record_loads, so free solids would not feel the water");
    describe_walls(bodies, false);
    bool any_free = false;
    FOR_ITEMS (body, bodies->list) {
        if (run->scene.step == 1 && !answers_at_once(bodies))
            shapes->states[body->wall].owed_impulse = (dpoint){0};
        memset(body->collected, 0, sizeof body->collected);
        any_free |= shapes->states[body->wall].stage == STAGE_FREE;
    }
    survey_surfaces(bodies);
    collect_loads(bodies);
    FOR_ITEMS (body, bodies->list)
        apply_loads(bodies, body);
    scene->dt = run->summary.dt;
    find_constraints(&bodies->constraints);
    if (any_free && !failed(run) && !bodies->step(scene))
        fail(&run->error, WEIR_FAILED, "at t = %g s the free solids' step failed in ODE: %s", run->scene.time,
             scene->reason);
    if (failed(run))
        return;
    measure_tensions(bodies, true);
    FOR_ITEMS (body, bodies->list)
        if (shapes->states[body->wall].stage == STAGE_FREE) {
            advance_body(bodies, body);
            watch_body(bodies, body);
        }
    FOR_ITEMS (body, bodies->list)
        if (shapes->states[body->wall].stage != STAGE_HELD)
            let_leave(bodies, body);
    release_bodies(bodies);
}
