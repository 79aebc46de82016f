#include "validation/bodies.h"

#include <math.h>

static const double GRAVITY = 9.81, DENSITY = 1000;

static double spacing_of(const trial *run)
{
    return trial_setting(run, "simulation.spacing", NAN);
}

/* The column's furthest departure from `level` after the time `from`, with its sign. */
static double furthest(const trial *run, size_t column, double level, double from, double to)
{
    double worst = NAN;
    for (size_t row = 0; row < run->series.rows; row++) {
        double time = trial_value(run, row, 0), off = trial_value(run, row, column) - level;
        if (time >= from && time <= to && !(fabs(off) <= fabs(worst)))
            worst = off;
    }
    return worst;
}

/* The level is that of the water which the lattice holds, with what the box must displace. */
void score_floating_box(trial *run)
{
    const double width = 0.3, height = 0.2, tank = 0.8, end = run->summary->duration, spacing = spacing_of(run);
    double draught = height * trial_setting(run, "solid.box.density", NAN) / DENSITY;
    double level = ((double)run->summary->particles * spacing * spacing + width * draught) / tank;
    double centre = level - draught + height / 2;
    trial_advance(run, end, 0.02);
    size_t column = trial_column(run, "centre_y");
    for (size_t row = 0; row < run->series.rows; row++)
        trial_plot(run, "error", trial_value(run, row, 0), (centre - trial_value(run, row, column)) / spacing);
    trial_report(run, "worst", -furthest(run, column, centre, 0, end) / spacing);
    trial_report(run, "mean", (centre - trial_mean(run, column, 0.75 * end, end)) / spacing);
    trial_report(run, "heel", fabs(furthest(run, trial_column(run, "heel"), 0, 0.75 * end, end)));
}

void score_turning_bar(trial *run)
{
    double end = run->summary->duration, start = trial_setting(run, "solid.bar.rotate", 0);
    trial_advance(run, end, 0.02);
    size_t turn = trial_column(run, "turn");
    double mean = trial_mean(run, turn, 0.75 * end, end);
    for (size_t row = 0; row < run->series.rows; row++)
        trial_plot(run, "heel", trial_value(run, row, 0), start + trial_value(run, row, turn));
    trial_report(run, "heel", start + mean);
    trial_report(run, "swing", fabs(furthest(run, turn, mean, 0.75 * end, end)));
}

/* Until sound has crossed the cylinder a few times, the water has not yet got out of its way. */
void score_added_mass(trial *run)
{
    double ratio = trial_setting(run, "solid.cylinder.density", NAN) / DENSITY;
    double exact = GRAVITY * (1 - ratio) / (1 + ratio);
    trial_advance(run, run->summary->duration, 0.002);
    size_t speed = trial_column(run, "speed_y");
    trial_plot_column(run, "speed", speed, 1, exact);
    trial_report(run, "start", 100 * (trial_interpolate(run, speed, 0.03) / (0.03 * exact) - 1));
    trial_report(run, "later", 100 * (trial_interpolate(run, speed, 0.1) / (0.1 * exact) - 1));
}

/* The measured period is from the first to the third time that the sphere passes its balance. */
void score_kramer_sphere(trial *run)
{
    static const char *const names[] = {"first", "second", "third"};
    const double drop = 0.15, unit = 0.7561, period = 0.8246, interval = 0.01;
    weir_table *extremes = trial_reference(&(trial){0}, "kramer-sphere.csv", "");
    size_t heave = trial_column(run, "heave_y"), passes = 0;
    double passed[4] = {NAN, NAN, NAN, INFINITY};
    for (size_t row = 0; run->summary->time < run->summary->duration * (1 - 1e-9); row++) {
        if (!trial_advance(run, fmin((double)(row + 1) * interval, run->summary->duration), interval))
            break;
        double now = trial_value(run, row, heave), before = row ? trial_value(run, row - 1, heave) : drop;
        trial_plot(run, "heave", run->summary->time / unit, now / drop);
        if (now * before < 0 && passes < 4)
            passed[passes++] = run->summary->time - interval * now / (now - before);
    }
    trial_report(run, "period", 100 * ((passed[2] - passed[0]) / period - 1));
    for (size_t k = 0; extremes && k < 3; k++)
        trial_report(run, names[k],
                     furthest(run, heave, 0, passed[k], passed[k + 1]) / drop - extremes->values[2 * k + 1]);
    weir_table_free(extremes);
}

/* The reference has milliseconds, and the speed downwards. */
void score_yettou_wedge(trial *run)
{
    weir_table *measured = trial_reference(run, "yettou-wedge.csv", "yettou2006_wedge_velocity.csv");
    trial_advance(run, 1e-5, 1);
    trial_advance(run, run->summary->duration, 0.0005);
    size_t speed = trial_column(run, "speed_y");
    double largest = 0, mean = 0;
    for (size_t row = 0; measured && row < measured->rows; row++) {
        const double *cells = &measured->values[row * measured->columns];
        double error = 100 * (-trial_interpolate(run, speed, cells[0] / 1000) / cells[1] - 1);
        mean += error / (double)measured->rows;
        largest = fabs(error) <= fabs(largest) ? largest : error;
    }
    trial_plot_column(run, "speed", speed, 1e-3, -1);
    trial_report(run, "mean", mean);
    trial_report(run, "largest", largest);
    weir_table_free(measured);
}

/* The block is a square of 0.1 m, so its lowest corner lies so far under its centre. */
void score_sinking_block(trial *run)
{
    const double side = 0.1, end = run->summary->duration, spacing = spacing_of(run);
    double start = trial_setting(run, "solid.block.rotate", 0), lowest = INFINITY, gap = NAN, slid = 0;
    trial_advance(run, end, 0.002);
    size_t across = trial_column(run, "centre_x"), up = trial_column(run, "centre_y"), turn = trial_column(run, "turn");
    for (size_t row = 0; row < run->series.rows; row++) {
        double angle = (start + trial_value(run, row, turn)) * M_PI / 180, time = trial_value(run, row, 0);
        gap = trial_value(run, row, up) - side / 2 * (fabs(cos(angle)) + fabs(sin(angle)));
        lowest = fmin(lowest, gap);
        trial_plot(run, "gap", time, gap / spacing);
        if (time > 2 * end / 3)
            slid = fmax(slid, hypot(trial_value(run, row, across) - trial_value(run, run->series.rows - 1, across),
                                    trial_value(run, row, up) - trial_value(run, run->series.rows - 1, up)));
    }
    trial_report(run, "gap", gap / spacing);
    trial_report(run, "lowest", lowest / spacing);
    trial_report(run, "moved", slid / spacing);
    trial_report(run, "lift",
                 trial_mean(run, trial_column(run, "load_y"), 2 * end / 3, end) / (DENSITY * GRAVITY * side * side));
}
