#include "validation/cases.h"

#include "validation/bodies.h"
#include "validation/effects.h"
#include "validation/openings.h"
#include "validation/waves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double GRAVITY = 9.81;
static const double SLOSHING_INTERVAL = 0.004; /* s between readings */

/* Unlike fmax it keeps a NaN, so that a missing value cannot pass. */
static double worse(double so_far, double error)
{
    return isnan(so_far) || fabs(so_far) >= fabs(error) ? so_far : error;
}

/* ---- Exact answers ---- */

/* Pressure is sampled over the last quarter of the run. The level is that of the water which the lattice holds: a
 * slope may cut off more or less than its own volume. */
static void score_still_water(trial *run, double solid_area)
{
    enum { SAMPLES = 20 };
    const double depth = 0.5, weight = 1000 * GRAVITY, end = run->summary->duration;
    double area = (double)run->summary->particles * pow(trial_setting(run, "simulation.spacing", NAN), 2) + solid_area;
    double level = area / (trial_setting(run, "water.pool.max", NAN) - trial_setting(run, "water.pool.min", NAN));
    double squares = 0, count = 0, speed = 0;
    for (int sample = 1; sample <= SAMPLES; sample++) {
        trial_advance(run, end * (0.75 + 0.25 * sample / SAMPLES), end);
        snapshot water = trial_snapshot(run);
        for (size_t i = 0; i < water.count; i++, count++) {
            double below = (level - water.position[3 * i + 1]) / depth, pressure = water.pressure[i] / (weight * depth);
            squares += pow(pressure - below, 2);
            speed = fmax(speed, hypotf(water.velocity[3 * i], water.velocity[3 * i + 1]));
            if (sample == SAMPLES)
                trial_plot(run, "error", below, 100 * (pressure - below));
        }
        snapshot_free(&water);
    }
    trial_report(run, "pressure", 100 * sqrt(squares / count));
    trial_report(run, "speed", 100 * speed / sqrt(GRAVITY * depth));
}

static void score_tank(trial *run)
{
    score_still_water(run, 0);
}

static void score_wedge(trial *run)
{
    score_still_water(run, 0.25 * 0.25);
}

/* Both profiles are in top speeds, at y in widths and t in W^2 / nu. */
static double poiseuille_profile(double y, double t)
{
    double speed = 4 * y * (1 - y);
    for (int n = 1; n < 40; n += 2)
        speed -= 32 / pow(n * M_PI, 3) * sin(n * M_PI * y) * exp(-pow(n * M_PI, 2) * t);
    return speed;
}

static double couette_profile(double y, double t)
{
    double speed = y;
    for (int n = 1; n < 40; n++)
        speed -= 2 / (n * M_PI) * sin(n * M_PI * (1 - y)) * exp(-pow(n * M_PI, 2) * t);
    return speed;
}

static void score_channel(trial *run, double (*profile)(double, double))
{
    static const double times[] = {0.025, 0.1, 0.2, 1};
    const double width = 0.1;
    double worst = 0;
    for (size_t k = 0; k < sizeof times / sizeof *times; k++) {
        trial_advance(run, times[k], 1);
        snapshot water = trial_snapshot(run);
        for (size_t i = 0; i < water.count; i++) {
            double y = water.position[3 * i + 1] / width;
            worst = worse(worst, hypot(water.velocity[3 * i] - profile(y, times[k]), water.velocity[3 * i + 1]));
            trial_plot(run, "particles", y, water.velocity[3 * i]);
        }
        snapshot_free(&water);
        for (int point = 0; point <= 51; point++)
            trial_plot(run, "exact", point / 50.0, point <= 50 ? profile(point / 50.0, times[k]) : NAN);
    }
    trial_report(run, "speed", 100 * worst);
}

static void score_poiseuille(trial *run)
{
    score_channel(run, poiseuille_profile);
}

static void score_couette(trial *run)
{
    score_channel(run, couette_profile);
}

/* The velocity's RMS error at the end, over the RMS of the exact velocity then. */
static void score_vortices(trial *run)
{
    trial_advance(run, run->summary->duration, 0.05);
    size_t error = trial_column(run, "velocity_error");
    for (size_t row = 0; row < run->series.rows; row++) {
        double time = trial_value(run, row, 0), exact = sqrt(0.5) * exp(-0.08 * M_PI * M_PI * time);
        trial_plot(run, "error", time, 100 * trial_value(run, row, error) / exact);
        if (row + 1 == run->series.rows)
            trial_report(run, "speed", 100 * trial_value(run, row, error) / exact);
    }
}

/* The kinetic energy peaks twice in a period, when the water is level and has no other. The 20th peak gives what is
 * left after ten periods, and their length. */
static void score_standing_wave(trial *run)
{
    const double period = 0.8018, interval = 0.01;
    trial_advance(run, 1e-6, interval);
    trial_advance(run, run->summary->duration, interval);
    size_t kinetic = trial_column(run, "kinetic_energy");
    double first = run->series.rows ? trial_value(run, 0, kinetic) : NAN, time = 0, energy = NAN, most = 0;
    for (int peak = 1; peak <= 20; peak++) {
        size_t best = 0;
        for (size_t row = 1; row + 1 < run->series.rows; row++)
            if (fabs(trial_value(run, row, 0) - time - period / 2) < period / 4 &&
                (!best || trial_value(run, row, kinetic) > trial_value(run, best, kinetic)))
                best = row;
        if (!best)
            return;
        double before = trial_value(run, best - 1, kinetic), after = trial_value(run, best + 1, kinetic);
        double top = trial_value(run, best, kinetic), offset = (before - after) / (2 * (before - 2 * top + after));
        time = trial_value(run, best, 0) + interval * fmax(-1, fmin(1, offset));
        energy = top / first;
        most = fmax(most, energy);
    }
    trial_report(run, "energy", 100 * energy);
    trial_report(run, "most", 100 * most);
    trial_report(run, "period", 100 * (time / (10 * period) - 1));
    trial_plot_column(run, "energy", kinetic, period, first);
}

/* A gauge's height is from its lowest to its highest reading in the last two periods. */
static void score_travelling_wave(trial *run)
{
    static const char *const gauges[] = {"one", "two", "three"};
    trial_advance(run, run->summary->duration, 0.02);
    for (size_t k = 0; k < sizeof gauges / sizeof *gauges; k++) {
        size_t gauge = trial_column(run, gauges[k]);
        double low = INFINITY, high = -INFINITY;
        for (size_t row = 0; row < run->series.rows; row++)
            if (trial_value(run, row, 0) > run->summary->duration - 2)
                low = fmin(low, trial_value(run, row, gauge)), high = fmax(high, trial_value(run, row, gauge));
        trial_report(run, gauges[k],
                     100 * ((high - low) / (2 * 1.535 * trial_setting(run, "solid.piston.amplitude", NAN)) - 1));
        trial_plot_column(run, gauges[k], gauge, 1, 1);
    }
}

/* Loads are averaged over the second half of the run. Together they must carry the water's weight. */
static void score_buoyancy(trial *run, double volume)
{
    const double end = run->summary->duration, weight = 1000 * GRAVITY;
    trial_advance(run, end, 0.01);
    size_t on_body = trial_column(run, "lift_y"), on_tank = trial_column(run, "weight_y");
    double lift = trial_mean(run, on_body, end / 2, end), load = trial_mean(run, on_tank, end / 2, end);
    double water = (double)run->summary->particles * pow(trial_setting(run, "simulation.spacing", NAN), 3);
    trial_report(run, "lift", 100 * (lift / (weight * volume) - 1));
    trial_report(run, "balance", 100 * (-(lift + load) / (weight * water) - 1));
    trial_plot_column(run, "lift", on_body, 1, weight * volume);
}

static void score_cube(trial *run)
{
    score_buoyancy(run, 0.2 * 0.2 * 0.2);
}

static void score_sphere(trial *run)
{
    score_buoyancy(run, 4 * M_PI / 3 * 0.1 * 0.1 * 0.1);
}

/* ---- The cavity ---- */

enum { STATIONS = 128 }; /* Ghia's grid */

/* The sums of a weighted straight-line fit, which unlike a plain mean is unbiased beside a wall. */
typedef struct line_fit {
    double weight, x, xx, y, xy;
} line_fit;

/* Adds the velocity across the centre line that runs along `axis`. */
static void sample_centre_line(const snapshot *water, int axis, double radius, line_fit *fits)
{
    for (size_t i = 0; i < water->count; i++) {
        double aside = water->position[3 * i + 1 - axis] - 0.5, speed = water->velocity[3 * i + 1 - axis];
        for (int station = 0; fabs(aside) < radius && station <= STATIONS; station++) {
            double x = water->position[3 * i + axis] - (double)station / STATIONS;
            double weight = pow(fmax(0, 1 - hypot(x, aside) / radius), 2);
            line_fit *fit = &fits[station];
            fit->weight += weight;
            fit->x += weight * x, fit->xx += weight * x * x;
            fit->y += weight * speed, fit->xy += weight * x * speed;
        }
    }
}

static double fitted(const line_fit *fit)
{
    return (fit->y * fit->xx - fit->x * fit->xy) / (fit->weight * fit->xx - fit->x * fit->x);
}

/* Velocity is sampled over the last quarter of the run. The reference's points on the walls are left out. */
static void compare_cavity(trial *run, const char *const landmarks[2], size_t whole_column)
{
    enum { SAMPLES = 40 };
    static const char *const curves[] = {"v", "u"};
    static const char *const whole[] = {"ghia_v_horizontal_centreline.csv", "ghia_u_vertical_centreline.csv"};
    line_fit fits[2][STATIONS + 1] = {0};
    double end = run->summary->duration, squares = 0, count = 0;
    for (int sample = 1; sample <= SAMPLES; sample++) {
        trial_advance(run, end * (0.75 + 0.25 * sample / SAMPLES), end);
        snapshot water = trial_snapshot(run);
        for (int axis = 0; axis < 2; axis++)
            sample_centre_line(&water, axis, 2 * trial_setting(run, "simulation.spacing", NAN), fits[axis]);
        snapshot_free(&water);
    }
    for (int axis = 0; axis < 2; axis++) {
        for (int station = 1; station < STATIONS; station++)
            trial_plot(run, curves[axis], (double)station / STATIONS, fitted(&fits[axis][station]));
        weir_table *ghia = trial_reference(run, landmarks[axis], whole[axis]);
        if (!ghia)
            return;
        size_t column = run->measured ? whole_column : 1;
        for (size_t row = 0; column < ghia->columns && row < ghia->rows; row++) {
            const double *point = &ghia->values[row * ghia->columns];
            if (point[0] > 0 && point[0] < 1)
                squares += pow(fitted(&fits[axis][lround(point[0] * STATIONS)]) - point[column], 2), count++;
        }
        weir_table_free(ghia);
    }
    trial_report(run, "speed", 100 * sqrt(squares / count));
}

static void score_cavity(trial *run)
{
    compare_cavity(run, (const char *const[]){"cavity-v.csv", "cavity-u.csv"}, 1);
}

static void score_fast_cavity(trial *run)
{
    compare_cavity(run, (const char *const[]){"cavity-1000-v.csv", "cavity-1000-u.csv"}, 3);
}

/* ---- Experiments ---- */

/* A record of a front: its units in s and m, and the span of it that is scored, in its own time. */
typedef struct front_record {
    const char *landmarks, *whole;
    double time_unit, unit, from, to;
} front_record;

/* The front's mean and largest lead, in per cent of the measured value, with the run's clock put back by `delay`. */
static void compare_front(trial *run, const front_record *record, double delay, const char *mean, const char *largest)
{
    size_t front = trial_column(run, "front");
    weir_table *table = trial_reference(run, record->landmarks, record->whole);
    if (!table)
        return;
    double sum = 0, count = 0, worst = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const double *point = &table->values[row * table->columns];
        if (!(point[0] >= record->from && point[0] <= record->to))
            continue;
        double lead =
            trial_interpolate(run, front, (point[0] - delay) * record->time_unit) / record->unit / point[1] - 1;
        sum += lead, count++;
        worst = worse(worst, lead);
    }
    weir_table_free(table);
    trial_report(run, mean, 100 * sum / count);
    trial_report(run, largest, count ? 100 * worst : NAN);
}

static void score_martin_moyce(trial *run)
{
    const double width = 0.05715;
    front_record record = {
        "martin-moyce-front.csv", "martin_moyce_front_n2_table.csv", sqrt(width / 2 / GRAVITY), width, 1.19, 3.33};
    trial_advance(run, run->summary->duration, 0.002);
    size_t front = trial_column(run, "front");
    double delay = 1.19 - trial_crossing(run, front, 1.44 * width, 0) / record.time_unit;
    compare_front(run, &record, 0, "mean", "largest");
    compare_front(run, &record, delay, "aligned_mean", "aligned_largest");
    trial_report(run, "delay", delay);
    trial_plot_column(run, "front", front, record.time_unit, width);
}

/* Ritter's shallow water holds once the column has slumped. */
static void score_ritter(trial *run)
{
    const double depth = 0.1, exact = 8.0 / 27 * depth * sqrt(GRAVITY * depth), from = 0.6, to = run->summary->duration;
    trial_advance(run, to, 0.005);
    size_t rate = trial_column(run, "discharge"), total = trial_column(run, "discharge_total");
    double mean = trial_mean(run, rate, from, to), squares = 0, rows = 0;
    for (size_t row = 0; row < run->series.rows; row++)
        if (trial_value(run, row, 0) > from)
            squares += pow(trial_value(run, row, rate) / mean - 1, 2), rows++;
    double passed = trial_interpolate(run, total, to) - trial_interpolate(run, total, from);
    trial_report(run, "rate", 100 * (mean / exact - 1));
    trial_report(run, "total", 100 * (passed / (to - from) / exact - 1));
    trial_report(run, "scatter", 100 * sqrt(squares / rows));
    trial_plot_column(run, "discharge", rate, sqrt(depth / GRAVITY), exact);
}

static void score_lobovsky(trial *run)
{
    static const struct {
        const char *probe, *figure;
        double plateau; /* the measured median's mean over 3.5 < T < 5.5, in rho g H */
    } sensors[] = {{"sensor1", "plateau1", 0.704},
                   {"sensor2", "plateau2", 0.590},
                   {"sensor3", "plateau3", 0.533},
                   {"sensor4", "plateau4", 0.673}};
    const double depth = 0.3, time_unit = sqrt(depth / GRAVITY), pressure_unit = 997 * GRAVITY * depth;
    front_record record = {"lobovsky-front.csv", "lobovsky_front_H300.csv", time_unit, depth, 1, 2.25};
    trial_advance(run, run->summary->duration, 0.002);
    compare_front(run, &record, 0, "mean", "largest");
    size_t lowest = trial_column(run, "sensor1");
    trial_report(run, "arrival", trial_crossing(run, lowest, 0.25 * pressure_unit, 0) / time_unit - 2.446);
    for (size_t k = 0; k < sizeof sensors / sizeof *sensors && run->summary->time >= 5.5 * time_unit; k++) {
        double mean = trial_mean(run, trial_column(run, sensors[k].probe), 3.5 * time_unit, 5.5 * time_unit);
        trial_report(run, sensors[k].figure, 100 * (mean / pressure_unit / sensors[k].plateau - 1));
    }
    trial_plot_column(run, "front", trial_column(run, "front"), time_unit, depth);
    trial_plot_column(run, "pressure", lowest, time_unit, pressure_unit);
}

/* The measured peak is 11.24 kPa, and 10.11 kPa when it is smoothed in the same way. */
static void score_kleefsman(trial *run)
{
    const double window = 0.01;
    trial_advance(run, run->summary->duration, 0.001);
    size_t sensor = trial_column(run, "P1");
    double peak = 0;
    for (size_t row = 0; row < run->series.rows; row++) {
        double time = trial_value(run, row, 0), smoothed = trial_mean(run, sensor, time - window, time);
        peak = fmax(peak, smoothed);
        trial_plot(run, "pressure", time - window / 2, smoothed / 1000);
    }
    trial_report(run, "arrival", trial_crossing(run, sensor, 1000, 0) - 0.394);
    trial_report(run, "peak", 100 * (peak / 10110 - 1));
}

static bool stays_wet(const trial *run, size_t sensor, double from)
{
    int lead = 0; /* of the wet readings over the dry ones */
    for (size_t row = 0; row < run->series.rows; row++)
        if (trial_value(run, row, 0) > from && trial_value(run, row, 0) <= from + 0.1)
            lead += trial_value(run, row, sensor) > 100 ? 1 : -1;
    return lead >= 0;
}

/* The first rise through 500 Pa after which the sensor is mostly wet. Spray strikes as hard, but leaves it dry. */
static double find_impact(const trial *run, size_t sensor, double from)
{
    double time = trial_crossing(run, sensor, 500, from);
    while (!isnan(time) && !stays_wet(run, sensor, time))
        time = trial_crossing(run, sensor, 500, time + SLOSHING_INTERVAL);
    return time;
}

/* Each period of the roll has one impact but the first, which has only a swell. */
static void score_sloshing(trial *run)
{
    static const figure impacts[] = {{"impact1", 2.375}, {"impact2", 4.067}, {"impact3", 5.671}};
    const double period = 1.6366;
    trial_advance(run, run->summary->duration, SLOSHING_INTERVAL);
    size_t sensor = trial_column(run, "sensor");
    for (int k = 0; k < 3; k++)
        trial_report(run, impacts[k].name, find_impact(run, sensor, (k + 1) * period) - impacts[k].value);
    trial_plot_column(run, "pressure", sensor, 1, 1000);
}

bool score_case(trial *run, const char *name, const char *const *settings)
{
    static const struct {
        const char *name;
        void (*score)(trial *);
    } cases[] = {{"still-tank", score_tank},
                 {"still-wedge", score_wedge},
                 {"drop", score_drop},
                 {"sessile-drop", score_sessile_drop},
                 {"tracer", score_tracer},
                 {"bingham", score_bingham},
                 {"smagorinsky", score_smagorinsky},
                 {"poiseuille", score_poiseuille},
                 {"couette", score_couette},
                 {"buoyancy-cube", score_cube},
                 {"buoyancy-sphere", score_sphere},
                 {"cavity", score_cavity},
                 {"martin-moyce", score_martin_moyce},
                 {"ritter", score_ritter},
                 {"inlet-channel", score_inlet_channel},
                 {"cylinder", score_cylinder},
                 {"vortex-street", score_vortex_street},
                 {"weir", score_weir},
                 {"slot", score_slot},
                 {"lobovsky", score_lobovsky},
                 {"kleefsman", score_kleefsman},
                 {"kleefsman-slice", score_kleefsman},
                 {"sloshing", score_sloshing},
                 {"cavity-1000", score_fast_cavity},
                 {"taylor-green", score_vortices},
                 {"regular-wave", score_regular_wave},
                 {"sea-wall", score_sea_wall},
                 {"solitary-wave", score_solitary_wave},
                 {"jonswap", score_jonswap},
                 {"floating-box", score_floating_box},
                 {"turning-bar", score_turning_bar},
                 {"added-mass", score_added_mass},
                 {"kramer-sphere", score_kramer_sphere},
                 {"yettou-wedge", score_yettou_wedge},
                 {"sinking-block", score_sinking_block},
                 {"standing-wave", score_standing_wave},
                 {"travelling-wave", score_travelling_wave}};
    if (trial_open(run, name, settings)) {
        clock_t start = clock();
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
            if (strcmp(cases[k].name, name) == 0)
                cases[k].score(run);
        trial_report(run, "seconds", (double)(clock() - start) / CLOCKS_PER_SEC);
        trial_report(run, "penetrated", (double)run->summary->penetrated);
    }
    trial_close(run);
    return !run->error.status;
}
