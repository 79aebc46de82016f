/* The host as plugins see it. */
#include "config/keys.h"
#include "particles/ownership.h"
#include "particles/population.h"
#include "simulation/parts.h"

#include <float.h>

static instance *caller(weir_host *host)
{
    return (instance *)host;
}

static weir_simulation *simulation_of(weir_host *host)
{
    return caller(host)->simulation;
}

static runtime *runtime_of(weir_host *host)
{
    return &simulation_of(host)->run;
}

static field *field_for(weir_host *host, const weir_field *description)
{
    return field_of(&simulation_of(host)->particles, caller(host)->plugin, description);
}

static bool allowed(weir_host *host, weir_kind kind, bool in_start, const char *call)
{
    runtime *run = runtime_of(host);
    const weir_plugin *plugin = caller(host)->plugin;
    if (plugin->kind != kind || (in_start && !run->starting))
        fail(&run->error, WEIR_FAILED, "the plugin %s calls %s, which is for %s plugins%s", plugin->name, call,
             weir_kind_name(kind), in_start ? ", in `start`" : "");
    return !failed(run);
}

/* ---- For every kind ---- */

static void host_run(weir_host *host, const weir_pass *pass)
{
    weir_simulation *sim = simulation_of(host);
    if (caller(host)->plugin->kind == WEIR_EFFECT) {
        if (!sim->effects.loads) {
            fail(&sim->run.error, WEIR_FAILED, "%s runs a pass before there are particles", caller(host)->plugin->name);
            return;
        }
        effect_prepare(&sim->effects, (effect *)host, pass);
    }
    run_pass(&sim->lists, (device_code){caller(host)->plugin, pass}, host->settings, WEIR_MOST_SETTINGS_BYTES);
}

static weir_totals host_totals(weir_host *host, const weir_field *description, weir_set set)
{
    weir_simulation *sim = simulation_of(host);
    weir_totals totals = total_field(&sim->particles, field_for(host, description), set);
    if (!isfinite(totals.sum)) /* a solver would iterate on in vain */
        read_diagnostics(&sim->monitor);
    return failed(&sim->run) ? (weir_totals){0} : totals;
}

static void host_warn(weir_host *host, const char *text)
{
    say(runtime_of(host)->log, WEIR_WARNING, "%s: %s", caller(host)->plugin->name, text);
}

static void host_fail(weir_host *host, const char *text)
{
    runtime *run = runtime_of(host);
    fail(&run->error, run->starting ? WEIR_BAD_INPUT : WEIR_FAILED, "%s: %s", caller(host)->plugin->name, text);
}

static const void *host_extension(weir_host *host, const char *name)
{
    (void)host, (void)name;
    return NULL;
}

/* The name of the parameter that holds a formula. */
static const char *formula_name(const weir_plugin *plugin, weir_formula which)
{
    for (size_t i = 0, number = 0; i < plugin->parameter_count; i++)
        if (plugin_parameter(plugin, i)->type >= WEIR_TYPE_FORMULA && number++ == which.number)
            return plugin_parameter(plugin, i)->name;
    return "formula";
}

static void host_evaluate(weir_host *host, weir_formula which, const double at[3], double time, double values[3])
{
    runtime *run = runtime_of(host);
    formula_at(&caller(host)->choice->formulas[which.number % WEIR_MOST_FORMULAS], at, time, values);
    if (fabs(values[0]) + fabs(values[1]) + fabs(values[2]) < FLT_MAX)
        return;
    fail(&run->error, run->starting ? WEIR_BAD_INPUT : WEIR_FAILED,
         "%s.%s is not a finite number at x = %g, y = %g, z = %g, t = %g", caller(host)->plugin->name,
         formula_name(caller(host)->plugin, which), at[0], at[1], at[2], time);
    values[0] = values[1] = values[2] = 0;
}

static void host_fill_field(weir_host *host, const weir_field *description, weir_formula which, double time)
{
    weir_simulation *sim = simulation_of(host);
    particle_data *particles = &sim->particles;
    field *filled = field_for(host, description);
    if (filled->columns > 3 || filled->flags & WEIR_WHOLE)
        fail(&sim->run.error, WEIR_FAILED, "the plugin %s calls fill_field with %s, which is not a real or a vector",
             caller(host)->plugin->name, description->name);
    size_t count = particles->count[WEIR_FLUID];
    SCOPED float *position = download_field(particles, particles->position, WEIR_FLUID);
    SCOPED float *values = host_memory(&sim->run, count, filled->columns * sizeof *values);
    for (size_t i = 0; i < count && !failed(&sim->run); i++) {
        double at[3] = {0}, found[3];
        for (size_t axis = 0; axis < particles->position->columns; axis++)
            at[axis] = user_coordinate(particles, (int)axis, position[axis * count + i]);
        host_evaluate(host, which, at, time, found);
        for (size_t k = 0; k < filled->columns; k++)
            values[k * count + i] = (float)found[k];
    }
    upload_field(particles, filled, WEIR_FLUID, values, count);
    mark_written(particles, filled, WEIR_FLUID);
    if (caller(host)->plugin->kind == WEIR_EFFECT)
        effect_writes((effect *)host, description);
}

/* ---- For solvers ---- */

static void host_place_walls(weir_host *host)
{
    if (allowed(host, WEIR_SOLVER, false, "place_walls"))
        place_walls(&simulation_of(host)->walls);
}

static void host_extend_walls(weir_host *host, unsigned what)
{
    if (!allowed(host, WEIR_SOLVER, false, "extend_walls"))
        return;
    impose_at_openings(&simulation_of(host)->effects, what);
    extend_walls(&simulation_of(host)->walls, what);
    simulation_of(host)->effects.extended |= what;
}

static void host_find_wall_forces(weir_host *host)
{
    if (allowed(host, WEIR_SOLVER, false, "find_wall_forces"))
        find_wall_forces(&simulation_of(host)->effects, &simulation_of(host)->walls);
}

static void host_record_loads(weir_host *host, unsigned what)
{
    add_standard_loads(&simulation_of(host)->loads, what);
}

static force_pass checked_force(weir_host *host, const weir_pass *pass, const weir_field *result, float scale)
{
    bool writes = false;
    for (uint32_t slot = 0; slot < pass->use_count; slot++)
        writes |= pass->uses[slot].field == result && pass->uses[slot].access == WEIR_put;
    if (!writes || pass->set != WEIR_FLUID || result->columns != (uint32_t)runtime_of(host)->summary.dimension)
        fail(&runtime_of(host)->error, WEIR_FAILED,
             "the plugin %s calls measure_loads with %s, which is not a pass over the fluid that writes the vector %s",
             caller(host)->plugin->name, pass->name, result->name);
    return (force_pass){{caller(host)->plugin, pass}, host->settings, field_for(host, result), scale};
}

static void host_measure_loads(weir_host *host, const weir_pass *pass, const weir_field *result, float scale)
{
    add_loads(&simulation_of(host)->loads, checked_force(host, pass, result, scale));
}

static void host_measure_surface_loads(weir_host *host, const weir_pass *pass, const weir_field *result,
                                       const weir_field *paired)
{
    add_surface_loads(&simulation_of(host)->loads, checked_force(host, pass, result, 1), field_for(host, paired));
}

static void host_set_sound_speed(weir_host *host, float speed)
{
    runtime_of(host)->scene.sound_speed = speed;
    runtime_of(host)->scene.compressible = true;
}

static void host_set_state_exponent(weir_host *host, unsigned exponent)
{
    if (allowed(host, WEIR_SOLVER, true, "set_state_exponent"))
        runtime_of(host)->scene.state_exponent = exponent;
}

static void host_count_iterations(weir_host *host, int iterations, int converged)
{
    runtime *run = runtime_of(host);
    simulation_of(host)->step_iterations += iterations;
    run->summary.iterations += iterations;
    if (!converged && !failed(run) && !run->summary.unconverged++)
        say(run->log, WEIR_WARNING,
            "%s missed its tolerance in %d iterations at t = %g s; `unconverged` counts such solves",
            caller(host)->plugin->name, iterations, run->scene.time);
}

/* ---- For boundaries ---- */

static void add_sites(weir_host *host, const char *call, bool valid, float spacing, float depth)
{
    wall_system *walls = &simulation_of(host)->walls;
    if (!allowed(host, WEIR_BOUNDARY, true, call))
        return;
    if (!valid || walls->sites.count || walls->hooks.emit)
        fail(&walls->run->error, WEIR_BAD_INPUT, "the plugin %s calls %s %s", caller(host)->plugin->name, call,
             !valid ? "with a length that is not above zero" : "but has wall particles of another kind");
    else
        make_sites(&walls->sites, spacing, depth);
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
        runtime_of(host)->scene.walls |= (int32_t)flags;
}

static void host_emit_walls(weir_host *host, const weir_field *count)
{
    weir_simulation *sim = simulation_of(host);
    if (!sim->particles.emitted || sim->particles.walls_referenced || !(count->flags & WEIR_WHOLE))
        fail(&sim->run.error, WEIR_FAILED, "the plugin %s must call emit_walls in `emit`, with a field of type whole",
             caller(host)->plugin->name);
    emit_walls(&sim->walls, field_for(host, count));
}

/* ---- For effects ---- */

static void host_allow_suction(weir_host *host, float pressure)
{
    weir_scene *scene = &runtime_of(host)->scene;
    if (allowed(host, WEIR_EFFECT, true, "allow_suction"))
        scene->surface_suction = fmaxf(scene->surface_suction, pressure);
}

/* ---- For searches ---- */

static void *host_buffer(weir_host *host, unsigned number, size_t bytes)
{
    if (number < PLUGIN_BUFFERS)
        return reserve(runtime_of(host), &caller(host)->buffers[number], bytes);
    fail(&runtime_of(host)->error, WEIR_FAILED, "the plugin %s asks for buffer %u of %d", caller(host)->plugin->name,
         number, PLUGIN_BUFFERS);
    return NULL;
}

static void host_launch(weir_host *host, const weir_pass *kernel, uint32_t count, const void *arguments, size_t bytes)
{
    launch_kernel(runtime_of(host), (device_code){caller(host)->plugin, kernel}, count, arguments, bytes, 30);
}

static void host_sort(weir_host *host, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    sort_pairs(runtime_of(host), keys, values, count, largest_key);
}

static uint32_t host_scan(weir_host *host, uint32_t *values, uint32_t count)
{
    return scan_values(runtime_of(host), values, count);
}

static void *host_upload(weir_host *host, unsigned number, const void *data, size_t bytes)
{
    void *copy = host_buffer(host, number, bytes);
    copy_bytes(runtime_of(host), copy, data, bytes);
    return copy;
}

/* ---- For effects that add and remove particles ---- */

static bool may_populate(weir_host *host, const char *call, const weir_field *marks)
{
    weir_simulation *sim = simulation_of(host);
    if (!sim->effects.populating)
        fail(&sim->run.error, WEIR_FAILED, "the plugin %s calls %s, which is for effects, in `populate`",
             caller(host)->plugin->name, call);
    if (marks && (marks->columns != 1 || marks->flags & WEIR_WHOLE))
        fail(&sim->run.error, WEIR_FAILED, "the plugin %s calls %s with %s, which is not a real",
             caller(host)->plugin->name, call, marks->name);
    return !failed(&sim->run);
}

static void host_give_birth(weir_host *host, const weir_position *places, size_t count)
{
    if (may_populate(host, "give_birth", NULL))
        give_birth(&simulation_of(host)->effects, caller(host)->plugin->name, places, count);
}

static void host_remove(weir_host *host, const weir_field *marks)
{
    if (may_populate(host, "remove", marks))
        remove_marked(&simulation_of(host)->effects, field_for(host, marks));
}

static const weir_position *host_collect(weir_host *host, const weir_field *marks, size_t *count)
{
    weir_simulation *sim = simulation_of(host);
    *count = 0;
    free(sim->effects.collected);
    return sim->effects.collected = may_populate(host, "collect", marks)
                                        ? marked_positions(&sim->particles, field_for(host, marks), count)
                                        : NULL;
}

static void host_call_populate(weir_host *host)
{
    simulation_of(host)->effects.called = true;
}

static float host_wall_distance(weir_host *host, weir_position place)
{
    const geometry *shapes = simulation_of(host)->shapes;
    float reach = host->scene->support;
    return shapes ? geometry_distance(shapes, (point){place.at[0], place.at[1], place.at[2]}, reach) : reach;
}

weir_host host_calls(const weir_scene *scene)
{
    return (weir_host){.size = sizeof(weir_host),
                       .scene = scene,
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
                       .scan = host_scan,
                       .measure_loads = host_measure_loads,
                       .set_state_exponent = host_set_state_exponent,
                       .evaluate = host_evaluate,
                       .fill_field = host_fill_field,
                       .give_birth = host_give_birth,
                       .remove = host_remove,
                       .collect = host_collect,
                       .call_populate = host_call_populate,
                       .wall_distance = host_wall_distance,
                       .upload = host_upload,
                       .allow_suction = host_allow_suction,
                       .measure_surface_loads = host_measure_surface_loads};
}
