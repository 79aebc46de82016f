#include "validation/openings.h"

#include <complex.h>
#include <math.h>

static const double GRAVITY = 9.81;

static double percent_off(double value, double reference)
{
    return 100 * (value / reference - 1);
}

static double mean_of(trial *run, const char *column, double from)
{
    return trial_mean(run, trial_column(run, column), from, run->summary->duration);
}

void score_inlet_channel(trial *run)
{
    const double width = 0.1, top_speed = 0.15, drop = 48, end = run->summary->duration;
    trial_advance(run, end, 0.01);
    snapshot water = trial_snapshot(run);
    double largest = 0;
    for (size_t i = 0; i < water.count; i++) {
        double y = water.position[3 * i + 1] / width, u = water.velocity[3 * i] / top_speed;
        largest = fmax(largest, hypot(u - 4 * y * (1 - y), water.velocity[3 * i + 1] / top_speed));
        trial_plot(run, "pressure", water.position[3 * i], water.pressure[i]);
    }
    snapshot_free(&water);
    trial_report(run, "profile", 100 * largest);
    trial_report(run, "drop", percent_off(mean_of(run, "first", end / 2) - mean_of(run, "second", end / 2), drop));
    trial_report(run, "balance", percent_off(mean_of(run, "out", end / 2), mean_of(run, "in", end / 2)));
}

/* ---- Schaefer and Turek 1996, Notes on Numerical Fluid Mechanics 52, 547 ---- */

/* A force over this is its coefficient, in a fluid of density 1. */
static double dynamic_force(double mean_speed)
{
    return 0.5 * mean_speed * mean_speed * 0.1;
}

void score_cylinder(trial *run)
{
    double from = 0.7 * run->summary->duration;
    trial_advance(run, run->summary->duration, 0.02);
    trial_report(run, "drag", percent_off(mean_of(run, "drag_x", from) / dynamic_force(0.2), 5.5795));
    trial_report(run, "pressure", percent_off(mean_of(run, "front", from) - mean_of(run, "back", from), 0.11752));
    trial_plot_column(run, "drag", trial_column(run, "drag_x"), 1, dynamic_force(0.2));
}

/* Of a column at one frequency, from a time on, under Hann's window. */
static double amplitude_at(const trial *run, size_t column, double frequency, double from)
{
    double span = run->summary->duration - from, mean = trial_mean(run, column, from, from + span), weights = 0;
    double complex sum = 0;
    for (size_t row = 0; row < run->series.rows; row++) {
        double time = trial_value(run, row, 0), weight = time > from ? pow(sin(M_PI * (time - from) / span), 2) : 0;
        sum += weight * (trial_value(run, row, column) - mean) * cexp(2 * M_PI * I * frequency * time);
        weights += weight;
    }
    return 2 * cabs(sum) / weights;
}

/* A peak is the mean and the swing at the vortices' frequency, since the particles' noise would raise the maximum. */
void score_vortex_street(trial *run)
{
    double from = run->summary->duration - 1.67, frequency = 2; /* five periods */
    trial_advance(run, run->summary->duration, 0.005);
    size_t drag = trial_column(run, "drag_x"), lift = trial_column(run, "drag_y");
    double swing = 0;
    for (int millihertz = 2000; millihertz < 4000; millihertz++)
        if (amplitude_at(run, lift, 1e-3 * millihertz, from) > swing)
            swing = amplitude_at(run, lift, frequency = 1e-3 * millihertz, from);
    double peak = mean_of(run, "drag_x", from) + amplitude_at(run, drag, frequency, from) +
                  amplitude_at(run, drag, 2 * frequency, from);
    trial_report(run, "strouhal", percent_off(0.1 * frequency, 0.3));
    trial_report(run, "drag", percent_off(peak / dynamic_force(1), 3.23));
    trial_report(run, "lift", percent_off((mean_of(run, "drag_y", from) + swing) / dynamic_force(1), 1));
    trial_plot_column(run, "drag", drag, 1, dynamic_force(1));
    trial_plot_column(run, "lift", lift, 1, dynamic_force(1));
}

/* ---- Free jets ---- */

/* Rehbock 1929, Trans. ASCE 93, 1143. His 1.1 mm on the head stands for surface tension and viscosity. */
static double rehbock(double head, double height)
{
    return (1.782 + 0.24 * (head + 0.0011) / height) * pow(head + 0.0011, 1.5);
}

void score_weir(trial *run)
{
    const double crest = 0.2, from = run->summary->duration / 2;
    trial_advance(run, run->summary->duration, 0.01);
    double head = mean_of(run, "level", from) - crest;
    trial_report(run, "head", 1000 * head);
    trial_report(run, "discharge", percent_off(mean_of(run, "over", from), rehbock(head, crest)));
    snapshot water = trial_snapshot(run);
    for (size_t i = 0; i < water.count; i++)
        trial_plot(run, "particles", water.position[3 * i], water.position[3 * i + 1]);
    snapshot_free(&water);
}

/* By Torricelli's law the root of the depth falls steadily. The first third of the run sets the water going. */
void score_slot(trial *run)
{
    const double slot = 0.06, width = 0.5, depth = 0.4, end = run->summary->duration;
    trial_advance(run, end, 0.005);
    size_t total = trial_column(run, "out_total"), rate = trial_column(run, "out");
    double fall = sqrt(depth - trial_interpolate(run, total, end / 3) / width) -
                  sqrt(depth - trial_interpolate(run, total, end) / width);
    double contraction = 2 * width * fall / (slot * sqrt(2 * GRAVITY) * (end - end / 3));
    trial_report(run, "contraction", contraction);
    trial_report(run, "rate", percent_off(contraction, 0.61));
    for (size_t row = 0; row < run->series.rows; row++)
        trial_plot(run, "contraction", trial_value(run, row, 0),
                   trial_value(run, row, rate) /
                       (slot * sqrt(2 * GRAVITY * (depth - trial_value(run, row, total) / width))));
}
