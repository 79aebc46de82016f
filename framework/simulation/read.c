/* What a program may read between steps: a row of the series, and fields by name. */
#include "config/columns.h"
#include "geometry/point.h"
#include "particles/ownership.h"
#include "simulation/arguments.h"
#include "simulation/parts.h"

/* After the probes' columns come the errors against [exact], and the effects' totals. */
const char *weir_series_name(const weir_simulation *sim, size_t column)
{
    if (column < STANDARD_COLUMNS)
        return standard_columns[column];
    if ((column -= STANDARD_COLUMNS) < sim->probes.columns.count)
        return sim->probes.columns.items[column];
    column -= sim->probes.columns.count;
    if (sim->description->exact_velocity.word < 0 && column-- == 0)
        return "velocity_error";
    if (sim->description->exact_pressure.word < 0 && column-- == 0)
        return "pressure_error";
    const effect *totalled = effect_with_total(&sim->effects, column);
    return totalled ? totalled->total : NULL;
}

size_t weir_series_count(const weir_simulation *sim)
{
    size_t count = STANDARD_COLUMNS + sim->probes.columns.count;
    while (weir_series_name(sim, count))
        count++;
    return count;
}

const weir_extremes *weir_series_extremes(const weir_simulation *sim, size_t column)
{
    bool of_probe = column >= STANDARD_COLUMNS && column - STANDARD_COLUMNS < sim->probes.columns.count;
    return of_probe && !isnan(sim->probes.extremes->min) ? &sim->probes.extremes[column - STANDARD_COLUMNS] : NULL;
}

static field *counted_neighbours(weir_simulation *sim)
{
    if (sim->counted_step != sim->run.scene.step + 1)
        RUN_PLAIN(&sim->lists, count_neighbours);
    sim->counted_step = failed(&sim->run) ? 0 : sim->run.scene.step + 1;
    return field_named(&sim->particles, "neighbours");
}

/* m^2/s^2: gravity . position at the lowest floor. */
static double floor_potential(const weir_simulation *sim)
{
    bounds box = sim->description->has_tank ? sim->shapes->tank : sim->shapes->scene;
    const float *gravity = sim->run.scene.hydrostatic_gravity;
    double potential = 0;
    for (int axis = 0; axis < sim->description->dimension; axis++)
        potential += (double)gravity[axis] * coordinate(gravity[axis] > 0 ? box.high : box.low, axis);
    return potential;
}

/* The root mean square of the field's distance from `level` + `exact`. A NaN takes the level that fits best. */
static double error_of(weir_simulation *sim, const char *name, const formula *exact, double level)
{
    weir_values positions = {0}, values = {0};
    weir_error ignored = {0}; /* the simulation keeps it */
    bool read = !failed(&sim->run) && simulation_read_own(sim, WEIR_FLUID, "position", &positions, &ignored) &&
                simulation_read_own(sim, WEIR_FLUID, name, &values, &ignored);
    SCOPED double *at = positions.data;
    SCOPED float *found = values.data;
    double count = (double)values.count, mean = 0, mean_square = 0, right[3];
    sum_over_ranks(&sim->run, &count, 1);
    for (size_t i = 0; read && i < values.count; i++) {
        formula_at(exact, at + 3 * i, sim->run.summary.time, right);
        for (int k = 0; k < values.components; k++) {
            double error = found[i * values.components + k] - right[k] - (isnan(level) ? 0 : level);
            mean += error / count;
            mean_square += error * error / count;
        }
    }
    sum_over_ranks(&sim->run, &mean, 1);
    sum_over_ranks(&sim->run, &mean_square, 1);
    return sqrt(fabs(mean_square - (isnan(level) ? mean * mean : 0)));
}

/* Returns the place after them. */
static double *measure_errors(weir_simulation *sim, double *values)
{
    const weir_case *description = sim->description;
    if (description->exact_velocity.word < 0)
        *values++ = error_of(sim, "velocity", &description->exact_velocity, 0);
    if (description->exact_pressure.word < 0) /* a full tank has no surface to give it a level */
        *values++ = error_of(sim, "pressure", &description->exact_pressure,
                             sim->run.scene.closed ? NAN : description->background_pressure);
    return values;
}

/* The field's integral over the water, in double precision, so that it shows how well that is kept. */
static double total_of(weir_simulation *sim, const char *name)
{
    weir_values values = {0};
    weir_error ignored = {0}; /* the simulation keeps it */
    bool read = !failed(&sim->run) && simulation_read_own(sim, WEIR_FLUID, name, &values, &ignored);
    SCOPED float *found = values.data;
    double sum = 0;
    for (size_t i = 0; read && i < values.count; i++)
        sum += found[i];
    sum_over_ranks(&sim->run, &sum, 1);
    return sum * pow(sim->description->spacing, sim->description->dimension);
}

bool weir_measure(weir_simulation *sim, double *row, weir_error *error)
{
    enum { SQUARED_SPEED, POTENTIAL, COMPRESSION, SQUARED_NEIGHBOURS };
    const weir_summary *summary = &sim->run.summary;
    weir_totals totals[TERMS], neighbours = total_field(&sim->particles, counted_neighbours(sim), WEIR_FLUID);
    uint64_t stride = sim->particles.stride[WEIR_FLUID];
    term_arguments given = {reserve(&sim->run, &sim->probes.terms, TERMS * stride * sizeof(float))};
    RUN(&sim->lists, sum_water, given);
    total_on_all_ranks(&sim->run, given.terms, sim->particles.count[WEIR_FLUID], stride, TERMS, totals);
    double mass = sim->description->density * pow(sim->description->spacing, summary->dimension);
    double count = fmax((double)summary->present, 1), mean = neighbours.sum / count;
    double standard[STANDARD_COLUMNS] = {summary->time,
                                         (double)summary->steps,
                                         summary->dt,
                                         (double)summary->present,
                                         mass * totals[SQUARED_SPEED].sum / 2,
                                         mass *
                                             ((double)summary->present * floor_potential(sim) - totals[POTENTIAL].sum),
                                         sqrt(totals[SQUARED_SPEED].most),
                                         totals[COMPRESSION].sum / count,
                                         mean,
                                         fmax(0, totals[SQUARED_NEIGHBOURS].sum / count - mean * mean),
                                         sim->step_iterations,
                                         (double)summary->penetrated};
    memcpy(row, standard, sizeof standard);
    read_probes(&sim->probes, row + STANDARD_COLUMNS);
    double *rest = measure_errors(sim, row + STANDARD_COLUMNS + sim->probes.columns.count);
    FOR_EACH_EFFECT (each, &sim->effects)
        if (*each->total)
            *rest++ = total_of(sim, each->section->name);
    return runtime_outcome(&sim->run, error);
}

/* ---- Fields ---- */

const char *weir_field_name(weir_simulation *sim, size_t index)
{
    FOR_EACH_FIELD (each, &sim->particles) {
        if (!is_public(each) || index--)
            continue;
        if (each->title)
            return each->title;
        if (field_named(&sim->particles, each->name) == each || !each->owner)
            return each->name;
        return pool_format(&sim->names, NULL, "%s.%s", each->owner->name, each->name);
    }
    return NULL;
}

/* Particle by particle; a vector has three components. With `at_root`, rank 0 gets every rank's values. */
static weir_values collect(particle_data *particles, field *which, weir_set set, bool at_root)
{
    runtime *run = particles->run;
    size_t components = which->columns == 2 && run->summary.dimension == 2 ? 3 : which->columns;
    uint32_t count;
    void *rows = owned_rows(particles, which, set, components, &count);
    size_t bytes = count * components * sizeof(float);
    if (at_root && run->ranks->size > 1) {
        SCOPED void *mine = rows;
        rows = gather_at_root(run, mine, bytes, &bytes);
    }
    return (weir_values){bytes / sizeof(float) / components, (int)components,
                         which->flags & WEIR_WHOLE ? WEIR_INT32 : WEIR_FLOAT32, rows};
}

static void to_user_coordinates(weir_simulation *sim, weir_set set, weir_values *values)
{
    SCOPED float *relative = values->data;
    double *positions = host_memory(&sim->run, 3 * values->count, sizeof *positions);
    for (size_t k = 0; positions && k < 3 * values->count; k++)
        positions[k] = set == WEIR_FLUID ? user_coordinate(&sim->particles, (int)(k % 3), relative[k])
                                         : sim->shapes->origin[k % 3] + relative[k];
    values->data = positions;
    values->type = WEIR_FLOAT64;
}

static bool read_field(weir_simulation *sim, weir_set set, const char *name, bool at_root, weir_values *values,
                       weir_error *error)
{
    runtime *run = &sim->run;
    particle_data *particles = &sim->particles;
    *values = (weir_values){0};
    field *which = public_field(particles, name, "weir_read", error);
    if (!which)
        return false;
    /* What a failed run has left is worth looking at. Its ranks may have stopped at different points, so they trade no
     * halos and call no hooks. */
    weir_error earlier = run->error;
    bool in_step = !failed(run) || run->ranks->size == 1;
    run->error.status = WEIR_OK;
    run->all_failed = false;
    if (!in_step)
        particles->position->stale = particles->support->stale = false;
    if (set == WEIR_FLUID && strcmp(which->name, "neighbours") == 0)
        counted_neighbours(sim);
    if (set == WEIR_WALL && !particles->walls_extended && in_step)
        extend_walls(&sim->walls, WEIR_PRESSURE | WEIR_SLIP_VELOCITY | WEIR_VELOCITY);
    if (which == particles->pressure && run->scene.closed)
        which = shifted_pressure(&sim->loads, set, -pressure_datum(&sim->loads));
    catch_up_order(particles, which);
    *values = collect(particles, which, set, at_root);
    if (which == particles->position)
        to_user_coordinates(sim, set, values);
    bool read = runtime_outcome(run, error);
    if (earlier.status != WEIR_OK) {
        run->error = earlier;
        run->all_failed = true;
    }
    if (!read) {
        free(values->data);
        *values = (weir_values){0};
    }
    return read;
}

bool weir_read(weir_simulation *sim, weir_set set, const char *name, weir_values *values, weir_error *error)
{
    return read_field(sim, set, name, true, values, error);
}

bool simulation_read_own(weir_simulation *sim, weir_set set, const char *name, weir_values *values, weir_error *error)
{
    return read_field(sim, set, name, false, values, error);
}

bool weir_read_surface(const weir_simulation *sim, weir_values *corners, weir_error *error)
{
    double *points = NULL;
    SCOPED int32_t *bodies = NULL;
    size_t faces = 0;
    bool read = geometry_surface(sim->shapes, &points, &bodies, &faces, error);
    if (!read)
        free(points);
    *corners =
        read ? (weir_values){faces * (size_t)sim->description->dimension, 3, WEIR_FLOAT64, points} : (weir_values){0};
    return read;
}
