/* Measurements against the exact answers of the scenes in scenes.c. */
#include "score/metrics.h"

#include "shared/command/memory.h"

#include <float.h>

static const double GRAVITY = 9.81, DENSITY = 1000;

static bool load(const run_results *run, size_t index, frame *fluid)
{
    *fluid = (frame){0};
    return index < run->fluid.count && frame_read(run->fluid.entries[index].path, fluid, &(weir_error){0}) &&
           frame_values(fluid, "pressure", false) && frame_values(fluid, "velocity", false);
}

static bool load_last(const run_results *run, frame *fluid)
{
    return load(run, run->fluid.count - 1, fluid);
}

/* ---- Still water ---- */

/* A lattice holds a little more or less than a slanted or curved pool does, and its level lies by that much off. */
static double still_level(const run_results *run, trial_id which, size_t particles)
{
    double surface = 0.8, volume = 0.8 * STILL_DEPTH - 0.5 * 0.5 * 0.2;
    if (which == TRIAL_FLAT) {
        surface = 0.6;
        volume = surface * STILL_DEPTH;
    } else if (which == TRIAL_BLOCK) {
        surface = 0.5 * 0.5;
        volume = surface * STILL_DEPTH - 0.2 * 0.2 * 0.16;
    } else if (which == TRIAL_BOWL) {
        double radius = 0.4, above = STILL_DEPTH - radius;
        surface = 2 * sqrt(radius * radius - above * above);
        volume = radius * radius * acos(-above / radius) + above * surface / 2 - M_PI * 0.1 * 0.1;
    }
    return STILL_DEPTH + ((double)particles * pow(run->spacing, run->dimension) - volume) / surface;
}

static double late_mean(const curve *line)
{
    size_t first = line->count * 3 / 4;
    return line->count ? curve_mean(&(curve){line->samples + first, line->count - first}) : NAN;
}

/* Adds a frame's mean error of the pressure head, and its variance. Without walls, only the trial's own depth counts.
 */
static void add_head_errors(const frame *fluid, double time, double surface, bool walled, curve *means,
                            curve *variances)
{
    const float *pressure = frame_values(fluid, "pressure", false);
    double sum = 0, squares = 0, count = 0;
    for (size_t i = 0; i < fluid->count; i++) {
        double error = pressure[i] / (DENSITY * GRAVITY) - fmax(0, surface - fluid->points[i].y);
        if (walled || fluid->points[i].y > 0)
            sum += error, squares += error * error, count++;
    }
    curve_add(means, time, sum / count);
    curve_add(variances, time, squares / count - pow(sum / count, 2));
}

curve still_errors(const run_results *run, trial_id which, bool walled)
{
    curve means = {0}, variances = {0}, errors = {0};
    double surface = STILL_DEPTH;
    for (size_t k = 0; k < run->fluid.count; k++) {
        frame fluid;
        if (load(run, k, &fluid)) {
            surface = walled && k == 0 ? still_level(run, which, fluid.count) : surface;
            add_head_errors(&fluid, run->fluid.entries[k].time, surface, walled, &means, &variances);
        }
        frame_free(&fluid);
    }
    /* Where walls cut the lattice, packing leaves the level up to 0.05 spacings off with any wall method. That would
     * hide their own errors, so a steady offset of up to twice as much is not counted. */
    double allowed = walled && which != TRIAL_FLAT ? 0.1 * run->spacing : 0;
    double offset = fmax(-allowed, fmin(late_mean(&means), allowed));
    for (size_t k = 0; k < means.count && k < variances.count; k++)
        curve_add(&errors, means.samples[k].time,
                  sqrt(fmax(0, variances.samples[k].value) + pow(means.samples[k].value - offset, 2)) / STILL_DEPTH);
    free(means.samples);
    free(variances.samples);
    return errors;
}

static double still_error(const run_results *run, trial_id which, bool walled)
{
    curve errors = still_errors(run, which, walled);
    double mean = late_mean(&errors);
    free(errors.samples);
    return mean;
}

/* Of half the water's density, the disc floats with its centre at the level, which the lattice's volume gives. */
static double draught_error(const run_results *run)
{
    double volume = results_summary(run, "particles") * run->spacing * run->spacing;
    double surface = (volume + M_PI * FLOAT_DIAMETER * FLOAT_DIAMETER / 8) / (3 * FLOAT_DIAMETER), squares = 0,
           count = 0;
    curve heights = results_curve(run, "centre_y");
    for (size_t k = heights.count / 2; k < heights.count; k++, count++)
        squares += pow(heights.samples[k].value - surface, 2);
    free(heights.samples);
    return sqrt(squares / count) / FLOAT_DIAMETER;
}

/* The mean, over stretches of the wall 1.5 spacings long, of the nearest particle's distance. Water is on its left. */
static double gap_along(const frame *fluid, point from, point to, double spacing)
{
    point along = unit(minus(to, from)), normal = {-along.y, along.x, 0};
    double length = norm(minus(to, from)), sum = 0;
    int stretches = (int)fmax(1, length / (1.5 * spacing));
    for (int k = 0; k < stretches; k++) {
        double nearest = INFINITY;
        for (size_t i = 0; i < fluid->count; i++) {
            point offset = minus(fluid->points[i], from);
            if ((int)floor(inner(offset, along) / length * stretches) == k && inner(offset, normal) > -spacing)
                nearest = fmin(nearest, inner(offset, normal));
        }
        sum += nearest;
    }
    return sum / stretches / spacing;
}

double wall_gap(const run_results *run, trial_id which)
{
    frame fluid;
    double gap = NAN, dx = run->spacing;
    if (load_last(run, &fluid))
        gap = which == TRIAL_FLAT ? gap_along(&fluid, (point){0.1, 0, 0}, (point){0.5, 0, 0}, dx)
                                  : 0.5 * (gap_along(&fluid, (point){0.2, 0.04, 0}, (point){0.375, 0.18, 0}, dx) +
                                           gap_along(&fluid, (point){0.425, 0.18, 0}, (point){0.6, 0.04, 0}, dx));
    frame_free(&fluid);
    return gap;
}

/* ---- Moving water ---- */

typedef struct speeds {
    double mean, least;
} speeds;

static speeds last_speeds(const run_results *run)
{
    frame fluid;
    speeds found = {NAN, NAN};
    if (load_last(run, &fluid) && fluid.count) {
        const float *speed = frame_values(&fluid, "velocity", false);
        found = (speeds){0, INFINITY};
        for (size_t i = 0; i < fluid.count; i++)
            found = (speeds){found.mean + speed[i] / (double)fluid.count, fmin(found.least, speed[i])};
    }
    frame_free(&fluid);
    return found;
}

static double sliding_loss(const run_results *run)
{
    return 1 - last_speeds(run).mean; /* it starts at 1 m/s */
}

static double falling_lag(const run_results *run)
{
    return 1 - last_speeds(run).least / (GRAVITY * results_summary(run, "simulated_time"));
}

static double channel_error(const run_results *run, double speed)
{
    curve errors = results_curve(run, "velocity_error");
    double error = curve_last(&errors) / speed;
    free(errors.samples);
    return error;
}

/* Without walls, only the particles of the trial's ring count. */
static double vortex_error(const run_results *run, const vortex *flow, bool walled)
{
    frame fluid;
    double sum = 0, count = 0, time = results_summary(run, "simulated_time");
    const point *velocity = load_last(run, &fluid) ? frame_vectors(&fluid, "velocity") : NULL;
    for (size_t i = 0; velocity && i < fluid.count; i++) {
        point at = fluid.points[i];
        if (walled || (norm(at) >= flow->inner && norm(at) <= flow->outer)) {
            sum += pow(norm(minus(velocity[i], vortex_velocity(flow, at, time))), 2);
            count++;
        }
    }
    frame_free(&fluid);
    return sqrt(sum / count) / flow->speed;
}

/* All of a standing wave's energy is kinetic twice in a period, and none in between. So the swing of the kinetic energy
 * is the wave's, whatever its phase and whatever else stirs. */
static double wave_loss(const run_results *run)
{
    static const double WINDOW = 0.45; /* s: a little over half a period */
    curve energy = results_curve(run, "kinetic_energy");
    size_t first = 0;
    while (first < energy.count && energy.samples[first].time < energy.samples[energy.count - 1].time - WINDOW)
        first++;
    double loss = NAN;
    if (energy.count) {
        extremes swing = curve_extremes(&(curve){energy.samples + first, energy.count - first});
        loss = 1 - (swing.max - swing.min) / energy.samples[0].value;
    }
    free(energy.samples);
    return loss;
}

double trial_error(const run_results *run, trial_id which, bool walled)
{
    switch (which) {
    case TRIAL_FLOAT:
        return draught_error(run);
    case TRIAL_CHANNEL:
        return channel_error(run, CREEPING_SPEED);
    case TRIAL_OFFSET:
    case TRIAL_SLANT:
        return channel_error(run, 1);
    case TRIAL_COUETTE:
    case TRIAL_DRUM:
        return vortex_error(run, vortex_of(which), walled);
    case TRIAL_SLIDE:
        return sliding_loss(run);
    case TRIAL_WAVE:
        return wave_loss(run);
    case TRIAL_CEILING:
        return falling_lag(run);
    case TRIAL_IMPACT:
    case TRIAL_SOLVER_DAM:
        return results_summary(run, "penetrated") / results_summary(run, "particles");
    default:
        return still_error(run, which, walled);
    }
}

/* ---- Two runs ---- */

static double frames_apart(const frame *first, const frame *second, double scale)
{
    size_t ids = 0;
    for (size_t i = 0; i < second->count; i++)
        ids = (size_t)second->ids[i] >= ids ? (size_t)second->ids[i] + 1 : ids;
    size_t *places = new_array(ids, sizeof *places); /* by id, counted from 1 */
    for (size_t i = 0; i < second->count; i++)
        places[second->ids[i]] = i + 1;
    const float *values[2][2] = {{frame_values(first, "velocity", false), frame_values(first, "pressure", false)},
                                 {frame_values(second, "velocity", false), frame_values(second, "pressure", false)}};
    double sum = first->count == second->count ? 0 : INFINITY;
    for (size_t i = 0; i < first->count && isfinite(sum); i++) {
        size_t place = (size_t)first->ids[i] < ids ? places[first->ids[i]] : 0;
        sum += place ? pow(norm(minus(first->points[i], scaled(second->points[place - 1], scale))), 2) : INFINITY;
        if (place && scale == 1 &&
            (values[0][0][i] != values[1][0][place - 1] || values[0][1][i] != values[1][1][place - 1]))
            sum += FLT_MIN;
    }
    free(places);
    return sqrt(sum / fmax(1, (double)first->count));
}

double rms_separation(const run_results *run, const run_results *other, double scale)
{
    frame first, second = {0};
    double apart = load_last(run, &first) && load_last(other, &second) ? frames_apart(&first, &second, scale) : NAN;
    frame_free(&first);
    frame_free(&second);
    return apart / run->spacing;
}
