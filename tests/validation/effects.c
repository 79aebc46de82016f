#include "validation/effects.h"

#include <math.h>
#include <stdlib.h>

static const double DENSITY = 1000, TENSION = 0.072;
static const double HALF_WIDTH = 0.05, FORCE = 8; /* of the channels */

static double volume_of(const trial *run)
{
    return (double)run->summary->particles *
           pow(trial_setting(run, "simulation.spacing", NAN), run->summary->dimension);
}

typedef struct drop_state {
    double centre[3], stretch, pressure;
} drop_state;

/* The stretch is the mean of x^2 - y^2 over R^2, and the pressure the mean within R / 2 of the middle. */
static drop_state look_at_drop(trial *run, double radius)
{
    snapshot water = trial_snapshot(run);
    drop_state drop = {0};
    double inner = 0;
    for (size_t k = 0; k < 3 * water.count; k++)
        drop.centre[k % 3] += water.position[k] / (double)water.count;
    for (size_t i = 0; i < water.count; i++) {
        const double *at = &water.position[3 * i];
        double x = at[0] - drop.centre[0], y = at[1] - drop.centre[1], z = at[2] - drop.centre[2];
        drop.stretch += (x * x - y * y) / (radius * radius * (double)water.count);
        if (hypot(hypot(x, y), z) < radius / 2)
            drop.pressure += water.pressure[i], inner++;
    }
    drop.pressure /= inner;
    snapshot_free(&water);
    return drop;
}

/* The period is taken from the times at which the drop is round, and the pressure is the mean between the first and
 * the last of them. */
void score_drop(trial *run)
{
    enum { SAMPLES = 600 };
    bool flat = run->summary->dimension == 2;
    double radius = flat ? sqrt(volume_of(run) / M_PI) : cbrt(volume_of(run) * 0.75 / M_PI);
    double laplace = (flat ? 1 : 2) * TENSION / radius, interval = run->summary->duration / SAMPLES;
    double rayleigh = 2 * M_PI * sqrt(DENSITY * pow(radius, 3) / ((flat ? 6 : 8) * TENSION));
    double first = NAN, last = NAN, halves = -1, sum = 0, count = 0, pressure = NAN;
    drop_state before = {0}, now = {0};
    for (int sample = 1; sample <= SAMPLES; sample++, before = now) {
        trial_advance(run, sample * interval, INFINITY);
        now = look_at_drop(run, radius);
        trial_plot(run, "stretch", sample * interval / rayleigh, now.stretch);
        if (halves >= 0)
            sum += now.pressure, count++;
        if (now.stretch * before.stretch < 0 && sample * interval > rayleigh / 4) {
            last = (sample - now.stretch / (now.stretch - before.stretch)) * interval;
            first = ++halves > 0 ? first : last;
            pressure = sum / count;
        }
    }
    trial_report(run, "pressure", 100 * (pressure / laplace - 1));
    trial_report(run, "period", 100 * (2 * (last - first) / halves / rayleigh - 1));
    trial_report(run, "drift", 100 * hypot(hypot(now.centre[0], now.centre[1]), now.centre[2]) / radius);
}

/* Of a circular cap: the height of its centre of mass, over the root of its area. */
static double cap_height(double angle)
{
    double area = angle - sin(angle) * cos(angle);
    return (2 * pow(sin(angle), 3) / (3 * area) - cos(angle)) / sqrt(area);
}

/* The angle is that of the cap whose centre of mass is as high as the water's, over the last quarter of the run. */
void score_sessile_drop(trial *run)
{
    enum { SAMPLES = 20 };
    double height = 0, angle = 0.01, asked = trial_setting(run, "effect.skin.contact_angle", NAN) * M_PI / 180;
    drop_state drop;
    for (int sample = 1; sample <= SAMPLES; sample++) {
        trial_advance(run, run->summary->duration * (0.75 + 0.25 * sample / SAMPLES), INFINITY);
        drop = look_at_drop(run, 1);
        height += drop.centre[1] / SAMPLES;
    }
    while (angle < M_PI && cap_height(angle) < height / sqrt(volume_of(run)))
        angle += 1e-3;
    trial_report(run, "angle", angle * 180 / M_PI);
    snapshot water = trial_snapshot(run);
    for (size_t i = 0; i < water.count; i++)
        trial_plot(run, "particles", 1000 * (water.position[3 * i] - drop.centre[0]), 1000 * water.position[3 * i + 1]);
    snapshot_free(&water);
    double radius = 1000 * sqrt(volume_of(run) / (asked - sin(asked) * cos(asked)));
    for (int k = -50; k <= 50; k++)
        trial_plot(run, "exact", radius * sin(asked * k / 50), radius * (cos(asked * k / 50) - cos(asked)));
}

void score_tracer(trial *run)
{
    double worst = 0, change = 0, width = 2 * sqrt(0.004 * run->summary->duration);
    weir_values ink = {0};
    trial_advance(run, run->summary->duration, 0.05);
    size_t total = trial_column(run, "ink_total");
    snapshot water = trial_snapshot(run);
    if (water.count && weir_read(run->simulation, WEIR_FLUID, "ink", &ink, &run->error))
        for (size_t i = 0; i < water.count; i++) {
            double x = water.position[3 * i], value = ((float *)ink.data)[i];
            worst = fmax(worst, fabs(value - erfc((x - 0.5) / width) / 2));
            trial_plot(run, "particles", x, value);
        }
    for (size_t row = 0; row < run->series.rows; row++)
        change = fmax(change, fabs(trial_value(run, row, total) / trial_value(run, 0, total) - 1));
    trial_report(run, "profile", 100 * worst);
    trial_report(run, "total", change);
    snapshot_free(&water);
    free(ink.data);
}

/* Both profiles are at y from the middle. */
static double bingham_profile(double y, double viscosity, double yield)
{
    double plug = yield / (DENSITY * FORCE);
    return FORCE / (2 * viscosity) * (pow(HALF_WIDTH - plug, 2) - pow(fmax(y - plug, 0), 2));
}

static double eddy_profile(double y, double viscosity, double length)
{
    double a = viscosity * viscosity, b = 4 * length * length * FORCE;
    return (2 / (3 * b) * (pow(a + b * HALF_WIDTH, 1.5) - pow(a + b * y, 1.5)) - viscosity * (HALF_WIDTH - y)) /
           (2 * length * length);
}

/* The walls must bear the whole of the body force. */
static void score_channel(trial *run, double (*profile)(double, double, double), double parameter)
{
    double viscosity = trial_setting(run, "fluid.viscosity", NAN), top = profile(0, viscosity, parameter), worst = 0;
    double end = run->summary->duration;
    trial_advance(run, end, end / 100);
    snapshot water = trial_snapshot(run);
    for (size_t i = 0; i < water.count; i++) {
        double y = water.position[3 * i + 1];
        worst = fmax(worst, fabs(water.velocity[3 * i] - profile(fabs(y - HALF_WIDTH), viscosity, parameter)));
        trial_plot(run, "particles", y / (2 * HALF_WIDTH), water.velocity[3 * i]);
    }
    snapshot_free(&water);
    for (int k = 0; k <= 100; k++)
        trial_plot(run, "exact", k / 100.0, profile(fabs(k / 50.0 - 1) * HALF_WIDTH, viscosity, parameter));
    double load = trial_mean(run, trial_column(run, "walls_x"), 0.8 * end, end);
    trial_report(run, "middle", 100 * (trial_mean(run, trial_column(run, "centre_x"), 0.8 * end, end) / top - 1));
    trial_report(run, "profile", 100 * worst / top);
    trial_report(run, "load", 100 * (load / (DENSITY * FORCE * volume_of(run)) - 1));
}

void score_bingham(trial *run)
{
    score_channel(run, bingham_profile, trial_setting(run, "effect.mud.yield_stress", NAN));
}

void score_smagorinsky(trial *run)
{
    score_channel(run, eddy_profile,
                  trial_setting(run, "effect.eddies.coefficient", NAN) * trial_setting(run, "simulation.spacing", NAN));
}
