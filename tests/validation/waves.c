#include "validation/waves.h"

#include <complex.h>
#include <math.h>

#define GRAVITY 9.81
#define DEPTH 0.4
enum { MOST_GAUGES = 16, ROWS_IN_PERIOD = 40 };

/* The wave that was asked for, and the gauges g1, g2, ... that the case has. */
typedef struct flume {
    trial *run;
    double height, period, start, end; /* the times are those that are scored */
    double places[MOST_GAUGES];
    size_t columns[MOST_GAUGES];
    int count;
} flume;

static flume run_flume(trial *run)
{
    flume waves = {run, trial_setting(run, "solid.paddle.wave_height", NAN),
                   trial_setting(run, "solid.paddle.wave_period", 1), trial_setting(run, "report.start", 0),
                   .end = run->summary->duration};
    trial_advance(run, waves.end, waves.period / ROWS_IN_PERIOD);
    for (int k = 1; k <= MOST_GAUGES; k++) {
        char name[8], key[32];
        snprintf(name, sizeof name, "g%d", k);
        snprintf(key, sizeof key, "probe.%s.at", name);
        double place = trial_setting(run, key, NAN);
        if (!isnan(place))
            waves.places[waves.count] = place, waves.columns[waves.count++] = trial_column(run, name);
    }
    return waves;
}

static bool is_between(const trial *run, size_t row, double from, double to)
{
    return trial_value(run, row, 0) > from + 1e-6 && trial_value(run, row, 0) < to + 1e-6;
}

static double linear_number(double frequency)
{
    double k = frequency * frequency / GRAVITY;
    for (int iteration = 0; iteration < 100; iteration++)
        k = sqrt(k * frequency * frequency / (GRAVITY * tanh(k * DEPTH)));
    return k;
}

/* The complex amplitude of exp(i frequency t) in a column. */
static double complex harmonic(const trial *run, size_t column, double frequency, double from, double to)
{
    double complex sum = 0;
    double rows = 0, mean = trial_mean(run, column, from, to);
    for (size_t row = 0; row < run->series.rows; row++)
        if (is_between(run, row, from, to))
            sum += (trial_value(run, row, column) - mean) * cexp(-I * frequency * trial_value(run, row, 0)), rows++;
    return 2 * sum / rows;
}

typedef struct extremes {
    double low, high, when_high;
} extremes;

static extremes extremes_of(const trial *run, size_t column, double from, double to)
{
    extremes found = {INFINITY, -INFINITY, NAN};
    for (size_t row = 0; row < run->series.rows; row++) {
        double level = trial_value(run, row, column);
        if (is_between(run, row, from, to) && level > found.high)
            found.high = level, found.when_high = trial_value(run, row, 0);
        found.low = is_between(run, row, from, to) ? fmin(found.low, level) : found.low;
    }
    return found;
}

/* The amplitudes of two waves that fit the gauges best (Mansard and Funke 1980). */
typedef struct wave_pair {
    double one, other, misfit, number;
} wave_pair;

static wave_pair fit_pair(const flume *waves, const double complex *found, double number, double other_number)
{
    double complex on_one = 0, on_other = 0, overlap = 0;
    double n = waves->count, squares = 0;
    for (int k = 0; k < waves->count; k++) {
        on_one += found[k] * cexp(I * number * waves->places[k]);
        on_other += found[k] * cexp(I * other_number * waves->places[k]);
        overlap += cexp(I * (number - other_number) * waves->places[k]);
        squares += pow(cabs(found[k]), 2);
    }
    double determinant = n * n - pow(cabs(overlap), 2);
    double complex one = (n * on_one - overlap * on_other) / determinant;
    double complex other = (n * on_other - conj(overlap) * on_one) / determinant;
    return (wave_pair){cabs(one), cabs(other), squares - creal(conj(one) * on_one + conj(other) * on_other), number};
}

/* The wave that goes along +x, and its echo. Their length is fitted too, within a tenth of linear theory's. */
static wave_pair part_echo(const flume *waves, double from, double to)
{
    double frequency = 2 * M_PI / waves->period, linear = linear_number(frequency);
    double complex found[MOST_GAUGES];
    for (int k = 0; k < waves->count; k++)
        found[k] = harmonic(waves->run, waves->columns[k], frequency, from, to);
    wave_pair best = {.misfit = INFINITY};
    for (int step = -100; step <= 100; step++) {
        double number = linear * (1 + step / 1000.0);
        wave_pair pair = fit_pair(waves, found, number, -number);
        best = pair.misfit < best.misfit ? pair : best;
    }
    return best;
}

void score_regular_wave(trial *run)
{
    flume waves = run_flume(run);
    if (run->error.status || !waves.count)
        return;
    double frequency = 2 * M_PI / waves.period, periods = round((waves.end - waves.start) / waves.period), sum = 0;
    double from = waves.end - periods * waves.period, amplitude = waves.height / 2;
    size_t last = waves.columns[waves.count - 1];
    for (int k = 0; k < (int)periods; k++) {
        extremes level = extremes_of(run, last, from + k * waves.period, from + (k + 1) * waves.period);
        sum += level.high - level.low;
    }
    wave_pair first = part_echo(&waves, from, waves.end);
    double complex doubled[MOST_GAUGES];
    for (int k = 0; k < waves.count; k++)
        doubled[k] = harmonic(run, waves.columns[k], 2 * frequency, from, waves.end);
    wave_pair second = fit_pair(&waves, doubled, 2 * first.number, linear_number(2 * frequency));
    double k = linear_number(frequency), kd = k * DEPTH;
    double stokes = k * amplitude * amplitude / 4 * cosh(kd) * (2 + cosh(2 * kd)) / pow(sinh(kd), 3);
    trial_report(run, "height", 100 * (sum / periods / waves.height - 1));
    trial_report(run, "incoming", 100 * (first.one / amplitude - 1));
    trial_report(run, "echo", 100 * first.other / first.one);
    trial_report(run, "bound", 100 * second.one / stokes);
    trial_report(run, "free", 100 * second.other / stokes);

    double phase = carg(harmonic(run, last, frequency, from, waves.end));
    for (size_t row = 0; row < run->series.rows; row++) {
        double time = trial_value(run, row, 0), angle = frequency * time + phase;
        if (time >= from)
            trial_plot(run, "stokes", time, DEPTH + amplitude * cos(angle) + stokes * cos(2 * angle));
    }
    trial_plot_column(run, "level", last, 1, 1);
}

void score_sea_wall(trial *run)
{
    flume waves = run_flume(run);
    double low = INFINITY, high = -INFINITY;
    for (int k = 0; !run->error.status && waves.start + (k + 1) * waves.period < waves.end + 1e-6; k++) {
        double from = waves.start + k * waves.period;
        double error = 100 * (2 * part_echo(&waves, from, from + waves.period).one / waves.height - 1);
        low = fmin(low, error), high = fmax(high, error);
        trial_plot(run, "incoming", k + 1, error);
    }
    wave_pair whole = part_echo(&waves, waves.start, waves.end);
    trial_report(run, "lowest", low);
    trial_report(run, "highest", high);
    trial_report(run, "echo", 100 * whole.other / whole.one);
}

/* When the level rises through half the wave's height. */
static double arrival(const flume *waves, int gauge)
{
    return trial_crossing(waves->run, waves->columns[gauge], DEPTH + waves->height / 2, 0);
}

void score_solitary_wave(trial *run)
{
    flume waves = run_flume(run);
    if (run->error.status || waves.count != 2)
        return;
    double speed = sqrt(GRAVITY * (DEPTH + waves.height)), decay = sqrt(0.75 * waves.height / pow(DEPTH, 3));
    extremes passing = extremes_of(run, waves.columns[1], 0, arrival(&waves, 1) + 1);
    double left = 0, crest = passing.when_high;
    for (int k = 0; k < 2; k++) {
        extremes late = extremes_of(run, waves.columns[k], waves.end - 2.5, waves.end);
        left = fmax(left, fmax(late.high - DEPTH, DEPTH - late.low));
    }
    trial_report(run, "height", 100 * ((passing.high - DEPTH) / waves.height - 1));
    trial_report(run, "speed",
                 100 * ((waves.places[1] - waves.places[0]) / (arrival(&waves, 1) - arrival(&waves, 0)) / speed - 1));
    trial_report(run, "left", 100 * left / waves.height);
    for (int k = -15; k <= 15; k++)
        trial_plot(run, "exact", crest + k / 10.0, DEPTH + waves.height / pow(cosh(decay * speed * k / 10), 2));
    trial_plot_column(run, "level", waves.columns[1], 1, 1);
}

static double jonswap_shape(double ratio)
{
    double width = ratio < 1 ? 0.07 : 0.09;
    return exp(-1.25 / pow(ratio, 4)) / pow(ratio, 5) * pow(3.3, exp(-pow((ratio - 1) / width, 2) / 2));
}

/* The spectrum is the periodogram, in bands of three lines. Its peak is the mean frequency weighted by its fourth power
 * (Young 1995). */
void score_jonswap(trial *run)
{
    flume waves = run_flume(run);
    if (run->error.status || !waves.count)
        return;
    size_t gauge = waves.columns[0];
    double mean = trial_mean(run, gauge, waves.start, waves.end), squares = 0, rows = 0;
    for (size_t row = 0; row < run->series.rows; row++)
        if (is_between(run, row, waves.start, waves.end))
            squares += pow(trial_value(run, row, gauge) - mean, 2), rows++;
    double line = 1 / (waves.end - waves.start), area = 0, weights = 0, weighted = 0;
    for (int k = 30; k < 1000; k++)
        area += jonswap_shape(k / 100.0) / 100;
    for (int middle = 2; middle * line * waves.period < 3; middle += 3) {
        double density = 0, frequency = middle * line;
        for (int k = middle - 1; k <= middle + 1; k++)
            density += pow(cabs(harmonic(run, gauge, 2 * M_PI * k * line, waves.start, waves.end)), 2) / (6 * line);
        weights += pow(density, 4), weighted += pow(density, 4) * frequency;
        trial_plot(run, "spectrum", frequency, 1e4 * density);
    }
    for (int k = 30; k < 300; k++)
        trial_plot(run, "exact", k / (100 * waves.period),
                   1e4 * pow(waves.height / 4, 2) * waves.period * jonswap_shape(k / 100.0) / area);
    trial_report(run, "height", 100 * (4 * sqrt(squares / rows) / waves.height - 1));
    trial_report(run, "period", 100 * (weights / weighted / waves.period - 1));
}
