/* One step. Before and after it the lists are valid, and the walls are placed for the present time. */
#include "engine/engine.h"

double longest_step(weir_simulation *sim)
{
    const weir_scene *scene = &sim->scene;
    float (*limits[])(weir_host *) = {[WEIR_SOLVER] = sim->solver->max_dt, [WEIR_BOUNDARY] = sim->boundary->max_dt};
    double longest = 0.4 * scene->spacing / fmaxf(scene->reference_speed, scene->top_speed);
    for (weir_kind kind = WEIR_SOLVER; kind <= WEIR_BOUNDARY; kind++) {
        double limit = limits[kind] ? limits[kind](&sim->pipeline[kind].host) : longest;
        if (!(limit > 0) || (kind == WEIR_SOLVER && isinf(limit)))
            fail_together(sim, WEIR_FAILED, "at t = %g s the plugin %s limits the step to %g s", scene->time,
                          sim->pipeline[kind].plugin->name, limit);
        longest = kind == WEIR_SOLVER ? limit : fmin(longest, limit);
    }
    return longest;
}

/* Returns the time after the step. Equal steps lead up to `until`: one short step would jolt an iterative solver. */
static double choose_step(weir_simulation *sim, double until)
{
    double time = sim->scene.time, full = sim->description->time_step, dt = full, end = sim->summary.duration;
    if (isnan(full)) {
        dt = full = longest_step(sim);
        if (until > time && until < end)
            end = until;
        if (end > time && isfinite(end))
            dt = (end - time) / ceil((end - time) / full * (1 - 1e-12));
    }
    bool arrives = end > time && time + dt * (1 + 1e-6) >= end;
    if (arrives && end - time < dt * (1 - 1e-6))
        dt = end - time;
    sim->summary.dt = dt;
    sim->scene.dt = (float)dt;
    sim->scene.full_dt = (float)full;
    return arrives ? end : time + dt;
}

static void open_load_window(weir_simulation *sim)
{
    double interval = sim->description->series_interval, time = sim->scene.time;
    if (sim->loads && (!(interval > 0) || floor(time / interval + 1e-9) > floor(sim->load_start / interval + 1e-9))) {
        memset(sim->loads, 0, sim->description->probe_count * sizeof *sim->loads);
        sim->load_start = time;
    }
}

static void correct_at_walls(weir_simulation *sim)
{
    if (!sim->boundary->correct)
        return;
    measure_nearest_walls(sim);
    if (sim->loads)
        copy_field(sim, sim->host_earlier_velocity, sim->velocity, WEIR_FLUID, sim->count[WEIR_FLUID]);
    call_boundary(sim, sim->boundary->correct);
    record_loads(sim, KERNEL_load_by_correction, 0);
}

static void advance(weir_simulation *sim, double next_time)
{
    weir_summary *summary = &sim->summary;
    pass_arguments arguments = sim->arguments;
    if (sim->scene.adaptive) {
        enter_stage(sim, &summary->smoothing_seconds);
        sim->smoothing->update(&sim->pipeline[WEIR_SMOOTHING].host);
        enter_stage(sim, &summary->solver_seconds);
    }
    sim->solver->step(&sim->pipeline[WEIR_SOLVER].host);
    sim->scene.hydrostatic = 1;
    if (sim->scene.time < sim->description->settle) {
        arguments.amount = (float)exp(-20 * summary->dt / sim->description->settle);
        run_own(sim, KERNEL_damp, &arguments);
    }
    summary->time = sim->scene.time = next_time;

    enter_stage(sim, &summary->boundary_seconds);
    pose_walls(sim, next_time);
    correct_at_walls(sim);
    if (sim->scene.adaptive) {
        enter_stage(sim, &summary->smoothing_seconds);
        arguments.amount = sim->smallest_support;
        run_own(sim, KERNEL_adopt_support, &arguments);
    }
    keep_watch(sim);
}

bool weir_step(weir_simulation *sim, double until, weir_error *error)
{
    weir_summary *summary = &sim->summary;
    enter_stage(sim, &summary->solver_seconds);
    double next_time = failed(sim) ? 0 : choose_step(sim, until);
    if (!failed(sim)) {
        summary->steps = ++sim->scene.step;
        summary->particle_steps += (double)summary->present;
        sim->step_iterations = 0;
        open_load_window(sim);
        advance(sim, next_time);
    }
    enter_stage(sim, NULL);
    return outcome(sim, error);
}
