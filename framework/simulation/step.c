/* One step. Before and after it the lists are valid, and the walls are placed for the present time. */
#include "simulation/arguments.h"
#include "simulation/parts.h"

static double limit_of(instance *plugin, float (*max_dt)(weir_host *), double otherwise)
{
    runtime *run = &plugin->simulation->run;
    ACTIVITY(plugin->plugin, "max_dt", NULL);
    double limit = max_dt ? max_dt(&plugin->host) : otherwise;
    if (!(limit > 0) || (plugin->plugin->kind == WEIR_SOLVER && isinf(limit)))
        fail(&run->error, WEIR_FAILED, "at t = %g s the plugin %s limits the step to %g s", run->scene.time,
             plugin->plugin->name, limit);
    return limit;
}

double longest_step(weir_simulation *sim)
{
    const weir_scene *scene = &sim->run.scene;
    double advective = 0.4 * scene->spacing / fmaxf(scene->reference_speed, scene->top_speed);
    double longest = limit_of(sim->solver, sim->solver->hooks.solver.max_dt, advective);
    longest = fmin(longest * free_bodies_step_share(&sim->bodies),
                   0.4 * scene->spacing / geometry_unforeseen_speed(sim->shapes));
    FOR_EACH_EFFECT (each, &sim->effects) {
        each->located = false;
        longest = fmin(longest, limit_of(&each->instance, each->instance.hooks.effect.max_dt, longest));
    }
    return fmin(longest, limit_of(sim->walls.method, sim->walls.hooks.max_dt, longest));
}

/* Returns the time after the step. Equal steps lead up to `until`: one short step would jolt an iterative solver. */
static double choose_step(weir_simulation *sim, double until)
{
    runtime *run = &sim->run;
    double time = run->scene.time, full = sim->description->time_step, dt = full, end = run->summary.duration;
    if (isnan(full)) {
        dt = full = longest_step(sim);
        if (until > time && (until < end || end <= time))
            end = until;
        if (end > time && isfinite(end))
            dt = (end - time) / ceil((end - time) / full * (1 - 1e-12));
    }
    bool arrives = end > time && time + dt * (1 + 1e-6) >= end;
    if (arrives && end - time < dt * (1 - 1e-6))
        dt = end - time;
    run->summary.dt = dt;
    run->scene.dt = (float)dt;
    run->scene.full_dt = (float)full;
    return arrives ? end : time + dt;
}

static void propose_supports(weir_simulation *sim)
{
    if (!sim->run.scene.adaptive)
        return;
    double *stage = enter_stage(&sim->run, &sim->run.summary.smoothing_seconds);
    CALL_HOOK(sim->smoothing, smoothing, update);
    enter_stage(&sim->run, stage);
}

static void adopt_supports(weir_simulation *sim)
{
    if (!sim->run.scene.adaptive)
        return;
    enter_stage(&sim->run, &sim->run.summary.smoothing_seconds);
    support_arguments given = {&sim->monitor.counters->growth, sim->lists.search.smallest_support};
    RUN(&sim->lists, adopt_support, given);
}

static void settle(weir_simulation *sim)
{
    damping_arguments given = {(float)exp(-20 * sim->run.summary.dt / sim->description->settle)};
    RUN(&sim->lists, damp, given);
}

static void stop_if_blown_up(weir_simulation *sim, diagnostics now)
{
    const weir_case *description = sim->description;
    const weir_scene *scene = &sim->run.scene;
    const double *gravity = description->gravity;
    double possible = fmax(scene->reference_speed, geometry_unforeseen_speed(sim->shapes));
    if (!description->has_tank || description->periodic) /* water may fall for ever */
        possible += hypot(hypot(gravity[0], gravity[1]), gravity[2]) * scene->time;
    bool too_fast = now.speed > 30 * possible, too_far = now.speed * scene->dt > 1.5 * scene->support;
    if (too_fast || too_far)
        fail(&sim->run.error, WEIR_FAILED, "the run blew up at step %lld, t = %g s: %s moves at %.3g m/s, %s. %s",
             (long long)scene->step, scene->time, name_particle(&sim->monitor, WEIR_FLUID, now.fastest).text, now.speed,
             too_fast ? "over 30 times what the scene can give it" : "which is past all its neighbours in one step",
             isnan(description->time_step) ? "Try a shorter time_step, or more artificial_viscosity"
                                           : "Try time_step = auto");
}

static void advance(weir_simulation *sim, double next_time)
{
    runtime *run = &sim->run;
    run->summary.steps = ++run->scene.step;
    run->summary.particle_steps += (double)run->summary.present;
    sim->step_iterations = 0;
    begin_probing(&sim->probes);

    /* The water moves. The solver asks for the walls' values as it goes. */
    propose_supports(sim);
    prepare_openings(&sim->effects);
    CALL_HOOK(sim->solver, solver, step);
    effects_after_solver(&sim->effects);
    run->scene.hydrostatic = 1;
    if (run->scene.time < sim->description->settle)
        settle(sim);
    run->summary.time = run->scene.time = next_time;

    /* The walls move, and may correct the water. Effects move the particles that they hold. */
    enter_stage(run, &run->summary.boundary_seconds);
    absorb_waves(&sim->paddles);
    gauge_solids(&sim->gauged);
    move_free_bodies(&sim->bodies);
    move_walls(&sim->walls, next_time);
    correct_at_walls(&sim->loads);
    collect_loads(&sim->bodies);
    lead_held_particles(&sim->effects);
    adopt_supports(sim);

    /* Strays are put back, and the lists are rebuilt if the skin is used up. Particles are born and removed then. */
    enter_stage(run, &run->summary.neighbours_seconds);
    diagnostics now = measure_motion(&sim->walls);
    stop_if_blown_up(sim, now);
    guard_walls(&sim->walls, &now);
    count_flows(&sim->probes);
    if (!renew_population(&sim->effects, now))
        keep_neighbourhood(&sim->walls, now);

    enter_stage(run, &run->summary.solver_seconds);
    effects_after_step(&sim->effects);
    end_probing(&sim->probes);
}

bool weir_step(weir_simulation *sim, double until, weir_error *error)
{
    enter_stage(&sim->run, &sim->run.summary.solver_seconds);
    double next_time = failed(&sim->run) ? 0 : choose_step(sim, until);
    if (!failed(&sim->run))
        advance(sim, next_time);
    enter_stage(&sim->run, NULL);
    return runtime_outcome(&sim->run, error);
}
