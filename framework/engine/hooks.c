/* The host as plugins see it. */
#include "engine/engine.h"

static actor *actor_of(weir_host *host)
{
    return (actor *)host;
}

static weir_simulation *simulation_of(weir_host *host)
{
    return actor_of(host)->simulation;
}

static bool allowed(weir_host *host, weir_kind kind, bool in_start, const char *call)
{
    weir_simulation *sim = simulation_of(host);
    const weir_plugin *plugin = actor_of(host)->plugin;
    if (plugin->kind != kind || (in_start && !sim->starting))
        fail_together(sim, WEIR_FAILED, "the plugin %s calls %s, which is for %s plugins%s", plugin->name, call,
                      weir_kind_name(kind), in_start ? ", in `start`" : "");
    return !failed(sim);
}

/* ---- For every kind ---- */

static void host_run(weir_host *host, const weir_pass *pass)
{
    actor *caller = actor_of(host);
    run_pass(caller->simulation, (pass_record){caller->plugin, pass}, caller->settings, sizeof caller->settings);
}

static weir_totals host_totals(weir_host *host, const weir_field *description, weir_set set)
{
    weir_simulation *sim = simulation_of(host);
    weir_totals totals;
    total_field(sim, field_of(sim, actor_of(host)->plugin, description), set, 1, &totals);
    if (!isfinite(totals.sum)) /* a solver would iterate on in vain */
        take_reading(sim);
    return failed(sim) ? (weir_totals){0} : totals;
}

static void host_warn(weir_host *host, const char *text)
{
    say(simulation_of(host)->log, WEIR_WARNING, "%s: %s", actor_of(host)->plugin->name, text);
}

static void host_fail(weir_host *host, const char *text)
{
    weir_simulation *sim = simulation_of(host);
    fail_together(sim, sim->starting ? WEIR_BAD_INPUT : WEIR_FAILED, "%s: %s", actor_of(host)->plugin->name, text);
}

static const void *host_extension(weir_host *host, const char *name)
{
    (void)host, (void)name;
    return NULL;
}

/* ---- For solvers ---- */

void call_boundary(weir_simulation *sim, void (*hook)(weir_host *))
{
    if (!hook || failed(sim))
        return;
    double *stage = enter_stage(sim, &sim->summary.boundary_seconds);
    hook(&sim->pipeline[WEIR_BOUNDARY].host);
    enter_stage(sim, stage);
}

void extend_walls(weir_simulation *sim, unsigned what)
{
    sim->scene.hydrostatic = what & WEIR_INCREMENT ? 0 : 1;
    sim->walls_extended = true;
    if (!sim->boundary->extend || failed(sim))
        return;
    double *stage = enter_stage(sim, &sim->summary.boundary_seconds);
    sim->boundary->extend(&sim->pipeline[WEIR_BOUNDARY].host, what);
    enter_stage(sim, stage);
}

static void host_place_walls(weir_host *host)
{
    if (allowed(host, WEIR_SOLVER, false, "place_walls"))
        place_walls(simulation_of(host));
}

static void host_extend_walls(weir_host *host, unsigned what)
{
    if (allowed(host, WEIR_SOLVER, false, "extend_walls"))
        extend_walls(simulation_of(host), what);
}

static void host_find_wall_forces(weir_host *host)
{
    if (allowed(host, WEIR_SOLVER, false, "find_wall_forces"))
        call_boundary(simulation_of(host), simulation_of(host)->boundary->force);
}

static void host_record_loads(weir_host *host, unsigned what)
{
    record_loads(simulation_of(host), KERNEL_load_by_pairs, what);
}

static void host_set_sound_speed(weir_host *host, float speed)
{
    simulation_of(host)->scene.sound_speed = speed;
}

static void host_count_iterations(weir_host *host, int iterations, int converged)
{
    weir_simulation *sim = simulation_of(host);
    sim->step_iterations += iterations;
    sim->summary.iterations += iterations;
    if (!converged && !failed(sim) && !sim->summary.unconverged++)
        say(sim->log, WEIR_WARNING,
            "%s missed its tolerance in %d iterations at t = %g s; `unconverged` counts such solves",
            actor_of(host)->plugin->name, iterations, sim->scene.time);
}

/* ---- For boundaries ---- */

static void add_sites(weir_host *host, const char *call, bool valid, float spacing, float depth)
{
    weir_simulation *sim = simulation_of(host);
    if (!allowed(host, WEIR_BOUNDARY, true, call))
        return;
    if (!valid || sim->site_count || sim->boundary->emit)
        fail_together(sim, WEIR_BAD_INPUT, "the plugin %s calls %s %s", actor_of(host)->plugin->name, call,
                      !valid ? "with a length that is not above zero" : "but has wall particles of another kind");
    else
        make_sites(sim, spacing, depth);
}

static void host_fill_walls(weir_host *host, float depth)
{
    add_sites(host, "fill_walls", depth > 0, 0, depth);
}

static void host_cover_walls(weir_host *host, float spacing, float depth)
{
    add_sites(host, "cover_walls", spacing > 0 && depth >= 0, spacing, depth);
}

static void host_declare_walls(weir_host *host, unsigned flags)
{
    if (allowed(host, WEIR_BOUNDARY, true, "declare_walls"))
        simulation_of(host)->scene.walls |= (int32_t)flags;
}

static void host_emit_walls(weir_host *host, const weir_field *count)
{
    weir_simulation *sim = simulation_of(host);
    if (!sim->emitted || sim->walls_anchored || !(count->flags & WEIR_WHOLE))
        fail_together(sim, WEIR_FAILED, "the plugin %s must call emit_walls in `emit`, with a field of type whole",
                      actor_of(host)->plugin->name);
    emit_walls(sim, field_of(sim, actor_of(host)->plugin, count));
}

/* ---- For searches ---- */

static void *host_buffer(weir_host *host, unsigned number, size_t bytes)
{
    if (number < SEARCH_BUFFERS)
        return reserve(simulation_of(host), &actor_of(host)->buffers[number], bytes, false);
    fail(&simulation_of(host)->error, WEIR_FAILED, "the plugin %s asks for buffer %u of %d",
         actor_of(host)->plugin->name, number, SEARCH_BUFFERS);
    return NULL;
}

static void host_launch(weir_host *host, const weir_pass *kernel, uint32_t count, const void *arguments, size_t bytes)
{
    launch_kernel(simulation_of(host), (pass_record){actor_of(host)->plugin, kernel}, count, arguments, bytes, 30);
}

static void host_sort(weir_host *host, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    sort_pairs(simulation_of(host), keys, values, count, largest_key);
}

static uint32_t host_scan(weir_host *host, uint32_t *values, uint32_t count)
{
    return scan_values(simulation_of(host), values, count);
}

void cast_actor(weir_simulation *sim, actor *part, weir_kind kind)
{
    const case_plugin *chosen = &sim->description->pipeline[kind];
    part->simulation = sim;
    part->plugin = chosen->entry(sim->description->dimension, sim->processor->instruction_set);
    memcpy(part->settings, chosen->settings, sizeof part->settings);
    part->host = (weir_host){.size = sizeof(weir_host),
                             .scene = &sim->scene,
                             .settings = part->settings,
                             .run = host_run,
                             .totals = host_totals,
                             .warn = host_warn,
                             .fail = host_fail,
                             .extension = host_extension,
                             .place_walls = host_place_walls,
                             .extend_walls = host_extend_walls,
                             .find_wall_forces = host_find_wall_forces,
                             .record_loads = host_record_loads,
                             .set_sound_speed = host_set_sound_speed,
                             .count_iterations = host_count_iterations,
                             .fill_walls = host_fill_walls,
                             .cover_walls = host_cover_walls,
                             .declare_walls = host_declare_walls,
                             .emit_walls = host_emit_walls,
                             .buffer = host_buffer,
                             .launch = host_launch,
                             .sort = host_sort,
                             .scan = host_scan};
}
