/* Restoring a saved state into a simulation that has just been opened. */
#include "simulation/records.h"

typedef struct loader {
    weir_simulation *sim;
    particle_data *particles;
    record_reader read;
    saved_state state;
    saved_population population;
    const saved_share *share;  /* this rank's; NULL if the checkpoint is from another number of ranks */
    size_t first[2], total[2]; /* by set: where this rank's particles start in a record, and how many it holds */
} loader;

/* NULL if there is no such record. */
static const void *get_record(const loader *from, const char *name, size_t bytes, bool needed)
{
    size_t found = 0;
    const void *data = from->read.find(from->read.user, name, &found);
    if (data ? found != bytes : needed)
        fail(&from->sim->run.error, WEIR_BAD_INPUT,
             "the checkpoint does not fit this case and its plugins: its record %s has %zu bytes, not %zu", name,
             data ? found : 0, bytes);
    return failed(&from->sim->run) ? NULL : data;
}

/* NULL if there is no such record. */
static const float *saved_values(const loader *from, const field *which, weir_set set, bool needed)
{
    return get_record(from, field_record(set == WEIR_FLUID ? "fluid" : "walls", which).text,
                      from->total[set] * which->columns * sizeof(float), needed);
}

static void load_columns(const loader *from, const field *which, float *to, const float *saved, record_share share)
{
    runtime *run = &from->sim->run;
    for (size_t column = 0; column < which->columns; column++)
        for (size_t done = 0; done < share.count && !failed(run); done += STRETCH) {
            const float *stretch = saved + column * share.total + share.first + done;
            size_t bytes = stretch_from(done, share.count) * sizeof *saved;
            copy_bytes(run, to + column * share.stride + done, stretch, bytes);
            from->read.set_aside(stretch, bytes);
        }
}

static void load_field(const loader *from, field *which, weir_set set, const float *saved)
{
    particle_data *particles = from->particles;
    load_columns(from, which, values_of(particles, which, set), saved,
                 (record_share){from->first[set], particles->count[set], from->total[set], particles->stride[set]});
    which->stale |= set == WEIR_FLUID;
}

static void load_fluid_field(const loader *from, field *to, const field *saved)
{
    particle_data *particles = from->particles;
    bool needed = saved == particles->position || saved == particles->id || saved == particles->support ||
                  saved == particles->reference;
    const float *values = saved_values(from, saved, WEIR_FLUID, needed);
    if (values)
        load_field(from, to, WEIR_FLUID, values);
    else
        fill_bytes(particles->run, to->values[WEIR_FLUID].data, 0, to->values[WEIR_FLUID].bytes);
}

/* Another build of weir or of the plugin may lay them out otherwise. Those that were just made then serve. */
static bool awake_walls_fit(const loader *from)
{
    particle_data *particles = from->particles;
    const wall_sites *sites = &from->sim->walls.sites;
    size_t count = from->share->count[WEIR_WALL];
    const uint32_t *sources = (const void *)saved_values(from, particles->site, WEIR_WALL, false);
    bool fit = sources && from->share->halo == particles->halo_count && from->state.sites == sites->count &&
               (particles->emitted || (sites->homes.numbers && count == particles->count[WEIR_WALL]));
    SCOPED uint32_t *awake = fit && !particles->emitted ? awake_site_numbers(&sites->homes) : NULL;
    for (size_t k = 0; fit && k < count; k++) {
        uint32_t source = sources[from->first[WEIR_WALL] + k];
        fit = awake ? source == awake[k] : source < particles->count[WEIR_FLUID] + particles->halo_count;
    }
    FOR_EACH_FIELD (each, particles)
        fit = fit && (!each->values[WEIR_WALL].data || saved_values(from, each, WEIR_WALL, false));
    return fit;
}

static void load_awake_walls(const loader *from)
{
    particle_data *particles = from->particles;
    resize_walls(&from->sim->lists, from->share->count[WEIR_WALL]);
    particles->walls_referenced = true;
    FOR_EACH_FIELD (each, particles) {
        const float *saved = saved_values(from, each, WEIR_WALL, false);
        if (saved && (each != particles->site || particles->emitted))
            load_field(from, each, WEIR_WALL, saved);
    }
    find_sides(&from->sim->lists, WEIR_WALL);
}

static void load_plugins(const loader *from, bool with_fluid)
{
    weir_simulation *sim = from->sim;
    /* A later build of a plugin may have more settings; those keep what its `start` gave them. */
    FOR_EACH_INSTANCE (each, sim) {
        size_t bytes = 0;
        from->read.find(from->read.user, settings_record(each).text, &bytes);
        bytes = bytes < each->plugin->settings_size ? bytes : each->plugin->settings_size;
        const void *settings = get_record(from, settings_record(each).text, bytes, false);
        if (settings)
            memcpy(each->settings, settings, bytes);
    }
    bool same_sites = from->state.sites == sim->walls.sites.count; /* another release may fill a thin wall otherwise */
    FOR_EACH_FIELD (each, from->particles) {
        if (each->follows && with_fluid)
            load_fluid_field(from, each, each);
        size_t bytes = (size_t)sim->walls.sites.count * each->columns * sizeof(float);
        const void *values = same_sites ? get_record(from, field_record("sites", each).text, bytes, false) : NULL;
        if (values) {
            load_columns(from, each, values_at_sites(&sim->walls.sites, each), values,
                         share_of_sites(&sim->walls.sites.homes));
            each->evolves = true;
        }
    }
    load_from_sites(&sim->walls.sites);
}

/* Puts the walls where they were at the last rebuild, or at the checkpoint. Release 0.1.0 saved no states, and had
 * prescribed motions only. */
static void set_time(const loader *from, bool of_rebuild)
{
    weir_simulation *sim = from->sim;
    size_t bytes = sim->description->wall_count * sizeof(body_state);
    const void *states = get_record(from, of_rebuild ? "engine.reference_bodies" : "engine.bodies", bytes, false);
    sim->run.scene.time = of_rebuild ? from->state.reference_time : from->state.time;
    if (states)
        memcpy(sim->shapes->states, states, bytes);
    else
        geometry_pose(sim->shapes, sim->run.scene.time);
    pose_walls(&sim->walls);
}

/* Builds the lists for the reference positions, as the run did, and then moves the particles on to where they were
 * saved. The boundary's hooks run on the way, so whatever they may have changed is loaded again after them. */
static void restore_exactly(const loader *from)
{
    weir_simulation *sim = from->sim;
    load_fluid_field(from, from->particles->position, from->particles->reference);
    if (sim->run.scene.adaptive)
        load_fluid_field(from, from->particles->support, from->particles->reference_support);
    set_time(from, true);
    renew_neighbourhood(&sim->walls);
    set_time(from, false);
    bool walls_saved = awake_walls_fit(from);
    for (int round = 0; round < 2; round++) {
        if (round)
            place_walls(&sim->walls);
        load_plugins(from, true);
        if (walls_saved)
            load_awake_walls(from);
    }
}

static void restore_on_any_ranks(const loader *from)
{
    weir_simulation *sim = from->sim;
    load_fluid_field(from, from->particles->reference, from->particles->reference);
    set_time(from, true);
    geometry_take_reference(sim->shapes);
    set_time(from, false);
    sim->walls.travel = (float)geometry_travel(sim->shapes);
    sim->walls.drift = sim->run.ranks->size > 1 ? INFINITY : 0;
    rebuild(&sim->walls, (diagnostics){0});
    load_plugins(from, false);
}

static bool read_state(loader *from)
{
    runtime *run = &from->sim->run;
    saved_state *state = &from->state;
    size_t bytes = 0;
    from->read.find(from->read.user, "engine.state", &bytes);
    const saved_state *saved = get_record(from, "engine.state", bytes > sizeof *saved ? bytes : sizeof *saved, true);
    if (!saved)
        return false;
    *state = *saved;
    state->skin = fmin(fmax(state->skin, 0), from->sim->lists.widest_skin);
    if (state->particles != run->summary.particles)
        return fail(&run->error, WEIR_BAD_INPUT,
                    "the checkpoint does not fit this case: its run started with %lld particles, and this one has %lld",
                    (long long)state->particles, (long long)run->summary.particles);
    const saved_population *population = get_record(from, "engine.population", sizeof *population, run->scene.open);
    from->population = population ? *population : (saved_population){.next_id = state->particles};
    int64_t ids = from->population.next_id, outside = from->population.outside;
    return (state->present >= 0 && outside >= 0 && ids <= INT32_MAX && outside <= ids &&
            state->present <= ids - outside && state->reference_time >= 0 && state->time >= state->reference_time &&
            isfinite(state->time)) ||
           fail(&run->error, WEIR_BAD_INPUT, "the checkpoint is damaged: it has %lld particles at t = %g s",
                (long long)state->present, state->time);
}

/* The particles that this rank had or, with another number of ranks, an equal stretch. Returns how many. */
static uint32_t take_share(loader *from)
{
    size_t bytes, rank = (size_t)from->sim->run.ranks->rank, ranks = (size_t)from->sim->run.ranks->size;
    size_t present = (size_t)(from->state.present + from->population.outside);
    const saved_share *shares = from->read.find(from->read.user, "engine.ranks", &bytes);
    for (size_t k = 0; shares && bytes == ranks * sizeof *shares && k < ranks; k++)
        for (weir_set set = WEIR_FLUID; set <= WEIR_WALL; set++) {
            from->first[set] += k < rank ? shares[k].count[set] : 0;
            from->total[set] += shares[k].count[set];
        }
    if (shares && bytes == ranks * sizeof *shares && from->total[WEIR_FLUID] == present) {
        from->share = &shares[rank];
        return from->share->count[WEIR_FLUID];
    }
    from->first[WEIR_FLUID] = present * rank / ranks;
    from->total[WEIR_FLUID] = present;
    return (uint32_t)(present * (rank + 1) / ranks - from->first[WEIR_FLUID]);
}

static bool load_record(const loader *from, const char *name, void *place, size_t bytes, bool needed)
{
    const void *saved = get_record(from, name, bytes, needed);
    return saved && memcpy(place, saved, bytes);
}

static void load_probes(const loader *from)
{
    probe_set *probes = &from->sim->probes;
    size_t count = probes->description->probe_count;
    if (from->sim->loads.bodies || probes->flows)
        load_record(from, "engine.loads", probes->impulses, count * sizeof *probes->impulses, true);
    if (probes->flows)
        load_record(from, "engine.flows", probes->flows, count * sizeof *probes->flows, true);
    /* Release 0.1.0 kept none, and the rest of a run does not tell them. */
    if (!load_record(from, "engine.extremes", probes->extremes, probes->columns.count * sizeof(weir_extremes), false))
        probes->extremes->min = NAN;
}

bool simulation_restore(weir_simulation *sim, record_reader read, weir_error *error)
{
    runtime *run = &sim->run;
    loader from = {.sim = sim, .particles = &sim->particles, .read = read};
    if (!read_state(&from))
        return runtime_outcome(run, error);
    carry_state(sim, &from.state, false);
    run->scene.dt = (float)from.state.dt;
    run->summary.entered = from.population.entered, run->summary.left = from.population.left;
    sim->particles.outside = from.population.outside, sim->particles.next_id = from.population.next_id;
    load_probes(&from);
    size_t tension_bytes = sim->description->joint_count * sizeof(double);
    const void *tensions = tension_bytes ? get_record(&from, "engine.tensions", tension_bytes, true) : NULL;
    if (tensions)
        memcpy(sim->bodies.tensions, tensions, tension_bytes);
    size_t paddle_bytes = sim->paddles.absorbing.count * sizeof(absorbing_paddle);
    const absorbing_paddle *paddles = paddle_bytes ? get_record(&from, "engine.paddles", paddle_bytes, true) : NULL;
    for (size_t k = 0; paddles && k < sim->paddles.absorbing.count; k++)
        memcpy(&sim->paddles.absorbing.items[k], &paddles[k], sizeof *paddles);

    uint32_t count = take_share(&from);
    make_room(&sim->particles, WEIR_FLUID, count);
    if (!failed(run))
        sim->particles.count[WEIR_FLUID] = count;
    load_plugins(&from, true);
    (from.share ? restore_exactly : restore_on_any_ranks)(&from);
    sim->counted_step = 0;
    run->summary.rebuilds = from.state.rebuilds;
    run->summary.halo_bytes = run->summary.halo_messages = 0;
    return runtime_outcome(run, error);
}
