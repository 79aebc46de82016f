/* The state as named records, for checkpoints. docs/output.md describes them. */
#include "engine/engine.h"

/* The record engine.state. A later release may add to its end. */
typedef struct saved_state {
    int64_t ranks, present, steps, rebuilds, penetrated, corrected, removed, iterations, unconverged, step_iterations;
    double time, dt, full_dt, top_speed, sound_speed, anchor_time, load_start, particle_steps;
    double seconds[7];
} saved_state;

typedef struct record_name {
    char text[512];
} record_name;

static record_name name_record(const char *kind, const field *which)
{
    record_name name;
    snprintf(name.text, sizeof name.text, "%s.%s%s%s", kind, which->owner ? which->owner->name : "",
             which->owner ? "." : "", which->name);
    return name;
}

static record_name name_settings(weir_kind kind)
{
    record_name name;
    snprintf(name.text, sizeof name.text, "settings.%s", weir_kind_name(kind));
    return name;
}

static double *timer(weir_summary *summary, int number)
{
    double *timers[] = {&summary->setup_seconds,      &summary->stepping_seconds, &summary->output_seconds,
                        &summary->neighbours_seconds, &summary->boundary_seconds, &summary->smoothing_seconds,
                        &summary->solver_seconds};
    return timers[number];
}

/* The anchors are kept too, so that the lists can be built again just as they were. */
static bool is_saved(const weir_simulation *sim, const field *which)
{
    return which->follows || which == sim->host_anchor || (which == sim->host_anchor_support && sim->scene.adaptive);
}

/* ---- Saving ---- */

typedef struct saver {
    weir_simulation *simulation;
    record_writer *write;
    void *user;
} saver;

static void put_record(saver to, const char *name, const void *data, size_t bytes)
{
    if (to.simulation->ranks->rank == 0 && !failed(to.simulation))
        to.write(to.user, name, data, bytes);
}

static void save_fluid_field(saver to, field *which)
{
    weir_simulation *sim = to.simulation;
    size_t count = sim->count[WEIR_FLUID], total = sim->ranks->rank ? 0 : (size_t)sim->summary.present;
    float *mine = host_memory(sim, count, which->columns * sizeof(float));
    float *all = sim->ranks->size > 1 ? host_memory(sim, total, which->columns * sizeof(float)) : NULL;
    if (mine)
        download_field(sim, which, WEIR_FLUID, mine);
    for (size_t column = 0; all && column < which->columns; column++) {
        size_t gathered;
        float *values = gather_at_root(sim, mine + column * count, count, &gathered);
        if (values)
            memcpy(all + column * total, values, gathered * sizeof(float));
        free(values);
    }
    put_record(to, name_record("fluid", which).text, all ? all : mine, total * which->columns * sizeof(float));
    free(mine);
    free(all);
}

static void save_site_field(saver to, field *which)
{
    weir_simulation *sim = to.simulation;
    size_t bytes = (size_t)sim->site_count * which->columns * sizeof(float);
    void *values = host_memory(sim, bytes, 1);
    copy_bytes(sim, values, which->at_sites.data, bytes);
    put_record(to, name_record("sites", which).text, values, bytes);
    free(values);
}

bool simulation_save(weir_simulation *sim, record_writer *write, void *user, weir_error *error)
{
    saver to = {sim, write, user};
    weir_summary *summary = &sim->summary;
    const weir_scene *scene = &sim->scene;
    saved_state state = {summary->ranks,
                         summary->present,
                         summary->steps,
                         summary->rebuilds,
                         summary->penetrated,
                         summary->corrected,
                         summary->removed,
                         summary->iterations,
                         summary->unconverged,
                         sim->step_iterations,
                         summary->time,
                         summary->dt,
                         scene->full_dt,
                         scene->top_speed,
                         scene->sound_speed,
                         sim->anchor_time,
                         sim->load_start,
                         summary->particle_steps,
                         {0}};
    for (int number = 0; number < 7; number++)
        state.seconds[number] = *timer(summary, number);
    put_record(to, "engine.state", &state, sizeof state);
    if (sim->loads)
        put_record(to, "engine.loads", sim->loads, sim->description->probe_count * sizeof *sim->loads);
    for (weir_kind kind = WEIR_SOLVER; kind < WEIR_SEARCH; kind++)
        put_record(to, name_settings(kind).text, sim->pipeline[kind].settings,
                   sim->pipeline[kind].plugin->settings_size);
    store_at_sites(sim);
    for (field *each = sim->fields; each < sim->fields + sim->field_count; each++) {
        if (is_saved(sim, each) && each->values[WEIR_FLUID].data)
            save_fluid_field(to, each);
        if (each->evolves)
            save_site_field(to, each);
    }
    return outcome(sim, error);
}

/* ---- Restoring ---- */

typedef struct loader {
    weir_simulation *simulation;
    record_reader *read;
    void *user;
} loader;

/* NULL if there is no such record. */
static const void *get_record(loader from, const char *name, size_t bytes, bool needed)
{
    size_t found = 0;
    const void *data = from.read(from.user, name, &found);
    if (data ? found != bytes : needed)
        fail_together(from.simulation, WEIR_BAD_INPUT,
                      "the checkpoint does not fit this case and its plugins: its record %s has %zu bytes, not %zu",
                      name, data ? found : 0, bytes);
    return failed(from.simulation) ? NULL : data;
}

/* Each rank takes a stretch of the particles. */
static void load_fluid_field(loader from, field *to, const field *saved)
{
    weir_simulation *sim = from.simulation;
    size_t total = (size_t)sim->summary.present, first = total * (size_t)sim->ranks->rank / (size_t)sim->ranks->size;
    bool needed = saved == sim->position || saved == sim->id || saved == sim->support || saved == sim->host_anchor;
    const float *values =
        get_record(from, name_record("fluid", saved).text, total * to->columns * sizeof(float), needed);
    if (values)
        upload_field(sim, to, values + first, total);
    else
        fill_bytes(sim, to->values[WEIR_FLUID].data, 0, to->values[WEIR_FLUID].bytes);
}

static void load_plugins(loader from, bool with_fluid)
{
    weir_simulation *sim = from.simulation;
    for (weir_kind kind = WEIR_SOLVER; kind < WEIR_SEARCH; kind++) {
        /* A later build of a plugin may have more settings; those keep what its `start` gave them. */
        size_t bytes = 0, size = sim->pipeline[kind].plugin->settings_size;
        from.read(from.user, name_settings(kind).text, &bytes);
        bytes = bytes < size ? bytes : size;
        const void *settings = get_record(from, name_settings(kind).text, bytes, false);
        if (settings)
            memcpy(sim->pipeline[kind].settings, settings, bytes);
    }
    for (field *each = sim->fields; each < sim->fields + sim->field_count; each++) {
        if (each->follows && with_fluid)
            load_fluid_field(from, each, each);
        size_t bytes = (size_t)sim->site_count * each->columns * sizeof(float);
        const void *values = get_record(from, name_record("sites", each).text, bytes, false);
        if (values) {
            copy_bytes(sim, reserve(sim, &each->at_sites, bytes, false), values, bytes);
            each->evolves = true;
        }
    }
    load_from_sites(sim);
}

static void set_time(weir_simulation *sim, double time)
{
    sim->scene.time = time;
    pose_walls(sim, time);
}

static void restore_counts(weir_simulation *sim, const saved_state *state)
{
    weir_summary *summary = &sim->summary;
    summary->present = state->present;
    summary->steps = sim->scene.step = state->steps;
    summary->rebuilds = state->rebuilds;
    summary->penetrated = state->penetrated;
    summary->corrected = state->corrected;
    summary->removed = state->removed;
    summary->iterations = state->iterations;
    summary->unconverged = state->unconverged;
    summary->particle_steps = state->particle_steps;
    summary->time = state->time;
    summary->dt = state->dt;
    sim->step_iterations = (int)state->step_iterations;
    sim->load_start = state->load_start;
    sim->scene.dt = (float)state->dt;
    sim->scene.full_dt = (float)state->full_dt;
    sim->scene.top_speed = (float)state->top_speed;
    sim->scene.sound_speed = (float)state->sound_speed;
    for (int number = 0; number < 7; number++)
        *timer(summary, number) += state->seconds[number];
}

/* Builds the lists for the anchors, as the run did, and then moves the particles on to where they were saved. */
static void restore_exactly(loader from, const saved_state *state)
{
    weir_simulation *sim = from.simulation;
    load_fluid_field(from, sim->position, sim->host_anchor);
    if (sim->scene.adaptive)
        load_fluid_field(from, sim->support, sim->host_anchor_support);
    set_time(sim, state->anchor_time);
    build_neighbourhood(sim);
    load_plugins(from, true);
    set_time(sim, state->time);
    place_walls(sim);
    load_plugins(from, true);
}

static void restore_on_any_ranks(loader from, const saved_state *state)
{
    weir_simulation *sim = from.simulation;
    load_fluid_field(from, sim->host_anchor, sim->host_anchor);
    set_time(sim, state->time);
    sim->arguments.travel = (float)geometry_travel(sim->shapes, state->anchor_time, state->time);
    sim->drift = INFINITY;
    rebuild(sim, 0);
    load_plugins(from, false);
}

bool simulation_restore(weir_simulation *sim, record_reader *read, void *user, weir_error *error)
{
    loader from = {sim, read, user};
    const saved_state *state = get_record(from, "engine.state", sizeof *state, true);
    if (state && (state->present < 0 || state->present > sim->summary.particles ||
                  !(state->time >= state->anchor_time) || !(state->anchor_time >= 0) || !isfinite(state->time)))
        fail_together(sim, WEIR_BAD_INPUT, "the checkpoint does not fit this case: it has %lld particles at t = %g s",
                      (long long)state->present, state->time);
    if (!state || failed(sim))
        return outcome(sim, error);
    restore_counts(sim, state);
    size_t load_bytes = sim->description->probe_count * sizeof *sim->loads;
    const void *loads = sim->loads ? get_record(from, "engine.loads", load_bytes, true) : NULL;
    if (loads)
        memcpy(sim->loads, loads, load_bytes);

    int64_t rank = sim->ranks->rank, ranks = sim->ranks->size;
    uint32_t count = (uint32_t)(state->present * (rank + 1) / ranks - state->present * rank / ranks);
    make_room(sim, WEIR_FLUID, count);
    if (!failed(sim))
        sim->count[WEIR_FLUID] = count;
    load_plugins(from, true);
    if (state->ranks == 1 && ranks == 1)
        restore_exactly(from, state);
    else
        restore_on_any_ranks(from, state);
    return outcome(sim, error);
}
