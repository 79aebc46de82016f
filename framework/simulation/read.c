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
    const weir_summary *summary = &sim->run.summary;
    weir_totals totals[TERMS], neighbours = total_field(&sim->particles, counted_neighbours(sim), WEIR_FLUID);
    term_arguments given = {reserve_counts(&sim->run, &sim->particles.keys, sim->particles.stride[WEIR_FLUID]), 0};
    for (; given.which < TERMS; given.which++) {
        RUN(&sim->lists, sum_water, given);
        total_columns(&sim->run, given.terms, false, sim->particles.count[WEIR_FLUID], 0, 1, &totals[given.which]);
    }
    totals_over_ranks(&sim->run, totals, TERMS);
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

/* Where a field's values go. */
typedef struct delivery {
    values_taker *take; /* NULL if they are only counted */
    void *user;
    bool in_one_piece, at_root; /* into `whole`; with `at_root`, rank 0 gets every rank's there */
} delivery;

/* From the columns of `held` particles to the rows of those that are owned. Positions become the user's. */
static void make_rows(weir_simulation *sim, const field *which, weir_set set, const float *columns, size_t held,
                      const bool *owned, weir_values *rows)
{
    size_t width = (size_t)rows->components;
    for (size_t column = 0; column < width; column++) {
        const float *values = columns + column * held;
        rows->count = 0;
        for (size_t index = 0; index < held; index++) {
            if (owned && !owned[index])
                continue;
            size_t place = rows->count++ * width + column;
            float value = column < which->columns ? values[index] : 0;
            if (rows->type != WEIR_FLOAT64)
                memcpy((float *)rows->data + place, &value, sizeof value);
            else
                ((double *)rows->data)[place] = set == WEIR_FLUID ? user_coordinate(&sim->particles, (int)column, value)
                                                                  : sim->shapes->origin[column] + value;
        }
    }
}

static void hand_over(weir_simulation *sim, field *which, weir_set set, const bool *owned, weir_values whole,
                      delivery to)
{
    runtime *run = &sim->run;
    size_t count = sim->particles.count[set], stride = sim->particles.stride[set];
    weir_values rows = {stretch_from(0, count), whole.components, whole.type, whole.data};
    const float *values = values_of(&sim->particles, which, set);
    SCOPED float *columns = host_memory(run, rows.count, (size_t)rows.components * sizeof *columns);
    SCOPED void *stretch = to.take ? rows.data = host_memory(run, values_bytes(&rows), 1) : NULL;
    for (size_t first = 0; first < count && !failed(run); first += STRETCH) {
        size_t held = stretch_from(first, count);
        for (size_t column = 0; column < which->columns; column++)
            copy_bytes(run, columns + column * held, values + column * stride + first, held * sizeof *values);
        make_rows(sim, which, set, columns, held, owned ? owned + first : NULL, &rows);
        if (stretch)
            to.take(to.user, &rows);
        else
            rows.data = (char *)rows.data + values_bytes(&rows);
    }
}

/* Particle by particle; a vector has three components. */
static weir_values collect(weir_simulation *sim, field *which, weir_set set, delivery to)
{
    runtime *run = &sim->run;
    weir_values whole = {.count = sim->particles.count[set],
                         .components = which->columns == 2 && run->summary.dimension == 2 ? 3 : (int)which->columns,
                         .type = which == sim->particles.position ? WEIR_FLOAT64
                                 : which->flags & WEIR_WHOLE      ? WEIR_INT32
                                                                  : WEIR_FLOAT32};
    SCOPED bool *owned = owned_particles(&sim->particles, set);
    for (size_t index = 0; owned && index < sim->particles.count[set]; index++)
        whole.count -= !owned[index];
    if (to.in_one_piece)
        whole.data = host_memory(run, values_bytes(&whole), 1);
    if (to.take || whole.data)
        hand_over(sim, which, set, owned, whole, to);
    if (to.at_root && run->ranks->size > 1) {
        SCOPED void *mine = whole.data;
        size_t bytes = values_bytes(&whole);
        whole.data = gather_at_root(run, mine, bytes, &bytes);
        whole.count = bytes / values_bytes(&(weir_values){1, whole.components, whole.type, NULL});
    }
    return whole;
}

static bool read_field(weir_simulation *sim, weir_set set, const char *name, delivery to, weir_values *values,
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
    *values = collect(sim, which, set, to);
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
    return read_field(sim, set, name, (delivery){.in_one_piece = true, .at_root = true}, values, error);
}

bool simulation_read_own(weir_simulation *sim, weir_set set, const char *name, weir_values *values, weir_error *error)
{
    return read_field(sim, set, name, (delivery){.in_one_piece = true}, values, error);
}

bool simulation_stream(weir_simulation *sim, weir_set set, const char *name, values_taker *take, void *user,
                       weir_values *whole, weir_error *error)
{
    return read_field(sim, set, name, (delivery){take, .user = user}, whole, error);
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
