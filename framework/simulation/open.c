/* Opening and closing a simulation. */
#include "particles/ownership.h"
#include "plugins/catalog.h"
#include "setup/setup.h"
#include "simulation/parts.h"

#include <omp.h>
#include <sys/resource.h>

/* A rank's lists are numbered in 32 bits, and so are the ids of all. */
static const double MOST_ON_RANK = 1e8, MOST_PARTICLES = 2e9;
static const double LEAST_BYTES = 200; /* that a particle needs with the leanest pipeline */

static instance *instance_of(weir_simulation *sim, weir_kind kind)
{
    return &sim->instances[kind - 1];
}

static void join_ranks(runtime *run, bool across_ranks)
{
    const communicator *ranks = across_ranks ? weir_ranks_join(&run->error) : NULL;
    run->ranks = ranks ? ranks : &single_rank;
    run->summary.rank = run->ranks->rank;
    run->summary.ranks = run->ranks->size;
    if (run->ranks->rank)
        run->log.write = NULL;
}

static bool load_code(weir_simulation *sim)
{
    static const char *const modules[] = {HOST_MODULES};
    runtime *run = &sim->run;
    sim->particles.run = run;
    for (size_t k = 0; k < sizeof modules / sizeof *modules; k++) {
        const weir_plugin *module = load_host_code(run, modules[k]);
        if (!module)
            return false;
        declare_fields(&sim->particles, module);
    }
    weir_host host = host_calls(&run->scene);
    FOR_EACH_KIND (kind) {
        case_plugin *chosen = &sim->description->pipeline[kind];
        const weir_plugin *plugin = chosen->entry(run->summary.dimension, run->device->instruction_set);
        instance_open(instance_of(sim, kind), plugin, chosen, &host, sim);
        if (accept_plugin(run, plugin))
            declare_fields(&sim->particles, plugin);
    }
    sim->solver = instance_of(sim, WEIR_SOLVER);
    sim->smoothing = instance_of(sim, WEIR_SMOOTHING);
    effects_load(&sim->effects, &sim->particles, sim->description, &host, sim);
    return !failed(run);
}

/* On a shared machine a process is often allowed far less memory than there is. */
static double usable_bytes(const device *processor)
{
    struct rlimit data, all;
    if (strcmp(processor->name, "cpu") != 0 || getrlimit(RLIMIT_DATA, &data) || getrlimit(RLIMIT_AS, &all))
        return processor->memory_bytes;
    return fmin(processor->memory_bytes, fmin((double)data.rlim_cur, (double)all.rlim_cur));
}

static bool check_size(weir_simulation *sim)
{
    runtime *run = &sim->run;
    double count = geometry_water_estimate(sim->shapes), on_rank = count / run->ranks->size;
    const char *where = water_where(sim->description);
    if (count > MOST_PARTICLES || on_rank > MOST_ON_RANK)
        return fail(&run->error, WEIR_BAD_INPUT,
                    "%s: a spacing of %g m gives about %.3g particles; the limit is %.0e on a rank, and %.0e in all",
                    where, sim->description->spacing, count, MOST_ON_RANK, MOST_PARTICLES);
    if (on_rank * LEAST_BYTES > usable_bytes(run->device))
        return fail(&run->error, WEIR_BAD_INPUT,
                    "%s: a spacing of %g m gives about %.3g particles, which need over %.1f GB; the %s offers %.1f GB",
                    where, sim->description->spacing, count, on_rank * LEAST_BYTES / 1e9, run->device->name,
                    usable_bytes(run->device) / 1e9);
    return true;
}

/* Fields that go into the frames must keep their particles' order, scratch or not. */
static bool keep_output_fields(weir_simulation *sim)
{
    const weir_case *description = sim->description;
    for (size_t k = 0; k < description->field_count; k++) {
        field *wanted =
            public_field(&sim->particles, description->fields[k], description->fields_where, &sim->run.error);
        if (!wanted)
            return false;
        wanted->follows = true;
        wanted->is_watched = wanted->owner != NULL;
    }
    return true;
}

static bool assemble(weir_simulation *sim)
{
    runtime *run = &sim->run;
    water_lattice water = {0};
    run->all_failed = !geometry_water(sim->shapes, run->ranks, &water, &run->error);
    if (failed(run))
        return false;
    SCOPED __attribute__((unused)) water_site *sites = water.sites;
    run->summary.particles = run->summary.present = (int64_t)water.total;
    run->summary.left_out = (int64_t)water.left_out;
    if (!fit_paddles(run, sim->description, sim->shapes, &water))
        return false;
    sim->particles.next_id = (int64_t)water.total;
    run->scene.closed = water.full;
    memcpy(run->scene.origin, sim->shapes->origin, sizeof run->scene.origin);
    effects_find_regions(&sim->effects, run, sim->shapes);
    set_reference_speed(run, sim->description, sim->shapes, &water, effects_reference_speed(&sim->effects, run));
    sim->particles.periodic = periodic_box_of(sim->description, sim->shapes);
    halo_open(&sim->halo, &sim->particles, sim->description->periodic);
    monitor_open(&sim->monitor, &sim->particles, sim->shapes->origin);
    if (failed(run))
        return false;
    lists_open(&sim->lists, &sim->halo, &sim->monitor, instance_of(sim, WEIR_SEARCH));
    set_margins(&sim->lists, sim->description, sim->solver->hooks.solver.skin, sim->smoothing);
    walls_open(&sim->walls, &sim->lists, sim->description, sim->shapes);
    sim->loads = (wall_loads){&sim->walls, .mean_pressure = water.full ? mean_rest_pressure(run, &water) : 0};
    free_bodies_open(&sim->bodies, &sim->loads);
    probes_open(&sim->probes, &sim->loads, &sim->bodies);
    gauged_solids_open(&sim->gauged, &sim->loads);
    if (!failed(run))
        pour_water(&sim->walls, &water);
    return !failed(run);
}

static void start_boundary(weir_simulation *sim)
{
    wall_system *walls = &sim->walls;
    int32_t *flags = &sim->run.scene.walls;
    walls->method = instance_of(sim, WEIR_BOUNDARY);
    walls->hooks = walls->method->hooks.boundary;
    CALL_BOUNDARY(walls, start);
    if (walls->hooks.force)
        *flags |= WEIR_WALLS_PUSH;
    /* Loads that come from no particle go to the nearest walls, and those show which part of a body has a load. */
    bool has_parts = sim->loads.count > sim->description->wall_count;
    if (sim->loads.bodies && (has_parts || walls->hooks.correct || *flags & (WEIR_WALLS_PUSH | WEIR_WALLS_PAIRED)))
        *flags |= WEIR_WALLS_NEAREST;
    if (sim->bodies.list.count)
        *flags |= WEIR_WALLS_FREE;
    if (sim->effects.accelerates)
        *flags |= WEIR_WALLS_PUSH;
    put_sites_to_sleep(&walls->sites);
    renew_neighbourhood(walls);
    double emitted = sim->particles.emitted ? total_field(&sim->particles, sim->particles.site, WEIR_WALL).count : 0;
    sim->run.summary.boundary_particles = walls->sites.count + (int64_t)emitted;
}

static void start_solver(weir_simulation *sim)
{
    if (sim->solver->hooks.solver.start && !failed(&sim->run))
        CALL_HOOK(sim->solver, solver, start);
    place_walls(&sim->walls);
    /* What the first step would build anyway, so that the memory reported at the start is near what the run needs. */
    list_of(&sim->lists, WEIR_FLUID, WEIR_FLUID);
    list_of(&sim->lists, WEIR_FLUID, WEIR_WALL);
    FOR_EACH_FIELD (each, &sim->particles)
        if (each->owner == sim->solver->plugin && !each->follows)
            values_of(&sim->particles, each, WEIR_FLUID);
    read_diagnostics(&sim->monitor);
}

static void start(weir_simulation *sim)
{
    runtime *run = &sim->run;
    start_boundary(sim);
    start_solver(sim);
    effects_start(&sim->effects, &sim->loads);
    start_population(&sim->effects);
    FOR_EACH_INSTANCE (each, sim) /* with their automatic values */
        memcpy(each->choice->settings, each->settings, sizeof each->settings);
    if (failed(run))
        return;
    double longest = longest_step(sim), fixed = sim->description->time_step;
    run->summary.dt = isnan(fixed) ? longest : fixed;
    run->scene.dt = run->scene.full_dt = (float)run->summary.dt;
    if (fixed > 3 * longest)
        say(run->log, WEIR_WARNING, "time_step is %g s, and the automatic step would be %.3g s; the run may blow up",
            fixed, longest);
    choose_intervals(sim->description, run->summary.dt);
    start_absorbing(&sim->paddles, &sim->walls);
    start_probing(&sim->probes);
    start_free_bodies(&sim->bodies);
}

weir_simulation *weir_open(const weir_config *config, const weir_catalog *catalog, const weir_options *options,
                           weir_error *error)
{
    double began = clock_seconds();
    weir_options known = {0};
    if (options)
        memcpy(&known, options, options->size < sizeof known ? options->size : sizeof known);
    weir_simulation *sim = allocate(1, sizeof *sim, error);
    if (!sim)
        return NULL;
    runtime *run = &sim->run;
    *run = (runtime){.starting = true, .log = known.log};
    join_ranks(run, known.across_ranks);
    sim->description = failed(run) ? NULL : case_create(config, catalog, run->log, &run->error);
    if (sim->description && check_capabilities(sim->description, catalog, &run->error) &&
        runtime_open_device(run, known.device, known.threads)) {
        run->summary.dimension = sim->description->dimension;
        run->summary.duration = sim->description->duration;
        run->summary.step_limit = sim->description->steps;
        set_scene(run, sim->description);
        /* The geometry's loops run in the caller's OpenMP team. That outlives the simulation, so it is not to grow. */
        int callers_threads = omp_get_max_threads();
        omp_set_num_threads(run->summary.threads < callers_threads ? run->summary.threads : callers_threads);
        sim->shapes = load_code(sim) && ask_for_openings(&sim->effects, run, sim->description)
                          ? geometry_create(sim->description, run->log, &run->error)
                          : NULL;
        if (sim->shapes && check_size(sim) && keep_output_fields(sim) && assemble(sim))
            start(sim);
        omp_set_num_threads(callers_threads);
    }
    if (!runtime_outcome(run, error)) {
        weir_close(sim);
        return NULL;
    }
    run->starting = false;
    run->summary.halo_bytes = run->summary.halo_messages = 0;
    run->summary.setup_seconds = clock_seconds() - began;
    return sim;
}

void weir_close(weir_simulation *sim)
{
    if (!sim)
        return;
    probes_close(&sim->probes);
    gauged_solids_close(&sim->gauged);
    free_bodies_close(&sim->bodies);
    free(sim->paddles.absorbing.items);
    pool_free(sim->names);
    free(sim->loads.bodies);
    free(sim->monitor.history.items);
    clear_homes(&sim->walls.sites.homes);
    halo_close(&sim->halo);
    runtime_close(&sim->run);
    free(sim->effects.items);
    free(sim->effects.collected);
    geometry_free(sim->shapes);
    case_free(sim->description);
    free(sim);
}

const weir_summary *weir_summarise(const weir_simulation *sim)
{
    return &sim->run.summary;
}

const weir_scene *weir_scene_of(const weir_simulation *sim)
{
    return &sim->run.scene;
}

weir_case *simulation_case(weir_simulation *sim)
{
    return sim->description;
}

const geometry *simulation_geometry(const weir_simulation *sim)
{
    return sim->shapes;
}

weir_log simulation_log(const weir_simulation *sim)
{
    return sim->run.log;
}

const communicator *simulation_ranks(const weir_simulation *sim)
{
    return sim->run.ranks;
}

void simulation_add_output_seconds(weir_simulation *sim, double seconds)
{
    sim->run.summary.output_seconds += seconds;
}
