/* Saving the state. It changes nothing. */
#include "simulation/records.h"

record_name field_record(const char *place, const field *which)
{
    static const char *const stored_as[][2] = {{"host_reference", "host_anchor"},
                                               {"host_reference_support", "host_anchor_support"},
                                               {"host_reference_lookout", "host_anchor_centre"},
                                               {"host_lookout_point", "host_centre"}};
    const char *stored = which->name;
    for (size_t k = 0; k < sizeof stored_as / sizeof *stored_as; k++)
        stored = strcmp(stored, stored_as[k][0]) == 0 ? stored_as[k][1] : stored;
    record_name name;
    snprintf(name.text, sizeof name.text, "%s.%s%s%s", place, which->owner ? which->owner->name : "",
             which->owner ? "." : "", stored);
    return name;
}

record_name settings_record(const instance *plugin)
{
    record_name name;
    snprintf(name.text, sizeof name.text, "settings.%s",
             plugin->plugin->kind == WEIR_EFFECT ? plugin->plugin->name : weir_kind_name(plugin->plugin->kind));
    return name;
}

void carry_state(weir_simulation *sim, saved_state *state, bool saving)
{
    weir_summary *summary = &sim->run.summary;
    weir_scene *scene = &sim->run.scene;
#define CARRY(member, live) (saving ? (void)(state->member = (live)) : (void)((live) = (__typeof__(live))state->member))
    CARRY(particles, summary->particles), CARRY(present, summary->present), CARRY(steps, summary->steps);
    CARRY(rebuilds, summary->rebuilds), CARRY(penetrated, summary->penetrated), CARRY(corrected, summary->corrected);
    CARRY(removed, summary->removed), CARRY(iterations, summary->iterations), CARRY(unconverged, summary->unconverged);
    CARRY(time, summary->time), CARRY(dt, summary->dt), CARRY(particle_steps, summary->particle_steps);
    CARRY(steps, scene->step), CARRY(full_dt, scene->full_dt), CARRY(skin, scene->skin);
    CARRY(top_speed, scene->top_speed), CARRY(sound_speed, scene->sound_speed);
    CARRY(step_iterations, sim->step_iterations), CARRY(window_start, sim->probes.window_start);
    CARRY(drift, sim->walls.drift);
    double *seconds[] = {&summary->setup_seconds,      &summary->stepping_seconds, &summary->output_seconds,
                         &summary->neighbours_seconds, &summary->boundary_seconds, &summary->smoothing_seconds,
                         &summary->solver_seconds};
    for (int k = 0; k < 7; k++)
        *(saving ? &state->seconds[k] : seconds[k]) = state->seconds[k] + *seconds[k];
}

typedef struct saver {
    particle_data *particles;
    record_writer write;
    size_t first[2], total[2]; /* by set: where this rank's particles start in a record, and how many it holds */
} saver;

/* Of what all ranks have alike. */
static void put_record(saver to, const char *name, const void *data, size_t bytes)
{
    if (failed(to.particles->run))
        return;
    to.write.begin(to.write.user, name, bytes);
    if (to.particles->run->ranks->rank == 0)
        to.write.put(to.write.user, 0, data, bytes);
}

/* Column by column, and in each the ranks' shares in the ranks' order. */
static void save_columns(saver to, const char *place, const field *which, const float *values, record_share share)
{
    runtime *run = to.particles->run;
    SCOPED float *stretch = host_memory(run, stretch_from(0, share.count), sizeof *stretch);
    if (!stretch)
        return;
    to.write.begin(to.write.user, field_record(place, which).text, which->columns * share.total * sizeof *values);
    for (size_t column = 0; column < which->columns; column++)
        for (size_t done = 0; done < share.count; done += STRETCH) {
            size_t bytes = stretch_from(done, share.count) * sizeof *values;
            copy_bytes(run, stretch, values + column * share.stride + done, bytes);
            to.write.put(to.write.user, (column * share.total + share.first + done) * sizeof *values, stretch, bytes);
        }
}

static void save_field(saver to, field *which, weir_set set, const void *values)
{
    save_columns(to, set == WEIR_FLUID ? "fluid" : "walls", which, values,
                 (record_share){to.first[set], to.particles->count[set], to.total[set], to.particles->stride[set]});
}

/* A wall particle counts on every rank on which it is awake. */
static void save_shares(saver *to)
{
    const particle_data *particles = to->particles;
    const communicator *ranks = particles->run->ranks;
    saved_share mine = {{particles->count[WEIR_FLUID], particles->count[WEIR_WALL]}, particles->halo_count, 0};
    SCOPED saved_share *all = gather_from_all(particles->run, &mine, sizeof mine);
    put_record(*to, "engine.ranks", all, (size_t)ranks->size * sizeof *all);
    for (int rank = 0; all && rank < ranks->size; rank++)
        for (weir_set set = WEIR_FLUID; set <= WEIR_WALL; set++) {
            to->first[set] += rank < ranks->rank ? all[rank].count[set] : 0;
            to->total[set] += all[rank].count[set];
        }
}

/* Most wall particles follow from the sites and the reference positions. Emitted ones may depend on how the water was
 * when they were made, and each rank has its own rounding of a field that evolves at the sites. */
static void save_awake_walls(saver to, const site_homes *homes)
{
    particle_data *particles = to.particles;
    bool wanted = particles->emitted;
    double holders[MOST_FIELDS];
    for (size_t k = 0; k < particles->field_count; k++) {
        wanted |= particles->fields[k].evolves && particles->run->ranks->size > 1;
        holders[k] = particles->fields[k].values[WEIR_WALL].data != NULL;
    }
    if (!wanted || failed(particles->run))
        return;
    sum_over_ranks(particles->run, holders, particles->field_count);
    SCOPED uint32_t *numbers = particles->emitted ? NULL : awake_site_numbers(homes);
    FOR_EACH_FIELD (each, particles)
        if (holders[each - particles->fields] > 0)
            save_field(to, each, WEIR_WALL,
                       numbers && each == particles->site ? numbers : values_of(particles, each, WEIR_WALL));
}

bool simulation_save(weir_simulation *sim, record_writer write, weir_error *error)
{
    particle_data *particles = &sim->particles;
    saver to = {.particles = particles, .write = write};
    saved_state state = {.sites = sim->walls.sites.count, .reference_time = sim->lists.reference_time};
    carry_state(sim, &state, true);
    put_record(to, "engine.state", &state, sizeof state);
    saved_population population = {sim->run.summary.entered, sim->run.summary.left, particles->outside,
                                   particles->next_id};
    if (sim->run.scene.open)
        put_record(to, "engine.population", &population, sizeof population);
    save_shares(&to);
    if (sim->paddles.absorbing.count)
        put_record(to, "engine.paddles", sim->paddles.absorbing.items,
                   sim->paddles.absorbing.count * sizeof(absorbing_paddle));
    if (sim->description->joint_count)
        put_record(to, "engine.tensions", sim->bodies.tensions, sim->description->joint_count * sizeof(double));
    if (sim->shapes->moves) {
        size_t bytes = sim->description->wall_count * sizeof(body_state);
        put_record(to, "engine.bodies", sim->shapes->states, bytes);
        put_record(to, "engine.reference_bodies", sim->shapes->reference_states, bytes);
    }
    if (sim->loads.bodies || sim->probes.flows)
        put_record(to, "engine.loads", sim->probes.impulses, sim->description->probe_count * sizeof(probe_impulse));
    if (sim->probes.flows)
        put_record(to, "engine.flows", sim->probes.flows, sim->description->probe_count * sizeof(flow_tally));
    put_record(to, "engine.extremes", sim->probes.extremes, sim->probes.columns.count * sizeof(weir_extremes));
    FOR_EACH_INSTANCE (each, sim)
        put_record(to, settings_record(each).text, each->settings, each->plugin->settings_size);
    store_at_sites(&sim->walls.sites);
    FOR_EACH_FIELD (each, particles) {
        /* The reference positions are kept too, so that the lists can be built again just as they were. */
        bool is_saved = each->follows || each == particles->reference || each == particles->reference_support;
        if (is_saved && each->values[WEIR_FLUID].data)
            save_field(to, each, WEIR_FLUID, each->values[WEIR_FLUID].data);
        if (each->evolves)
            save_columns(to, "sites", each, values_at_sites(&sim->walls.sites, each),
                         share_of_sites(&sim->walls.sites.homes));
    }
    save_awake_walls(to, &sim->walls.sites.homes);
    return runtime_outcome(&sim->run, error);
}
