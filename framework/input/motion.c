/* Rigid motions: constant, harmonic, and from a table through a cubic smoothing spline (Reinsch 1967).
 * A spline's velocity and acceleration are the exact derivatives of its position, as the wall methods assume. */
#include "input/cells.h"
#include "input/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ANGLE = 3, TIME, CHANNELS }; /* after x, y and z */
#define DEGREE (M_PI / 180)

typedef struct knot {
    double time, measured, value, curvature;
    double diagonal, first, second; /* its row of the factors L D L' */
} knot;

typedef struct spline {
    knot *knots;
    size_t count;
} spline;

struct motion_table {
    spline channels[TIME];
};

/* The time that a knot stands for. */
static double weight_of(const spline *curve, size_t i)
{
    return (curve->knots[i + 1 < curve->count ? i + 1 : i].time - curve->knots[i ? i - 1 : i].time) / 2;
}

/* The matrix Q, which takes second differences: the share of knot i in the one at the inner knot j. */
static double difference(const spline *curve, size_t i, size_t j)
{
    if (j == 0 || j + 1 >= curve->count || i + 1 < j || i > j + 1)
        return 0;
    const knot *at = &curve->knots[j];
    double before = 1 / (at->time - at[-1].time), after = 1 / (at[1].time - at->time);
    return i < j ? before : i > j ? after : -before - after;
}

/* The entry (j, j + offset) of R + stiffness Q' W^-1 Q. */
static double system_entry(const spline *curve, double stiffness, size_t j, size_t offset)
{
    const knot *at = &curve->knots[j];
    double entry = offset == 0 ? (at[1].time - at[-1].time) / 3 : offset == 1 ? (at[1].time - at->time) / 6 : 0;
    for (size_t i = j + offset - 1; i <= j + 1; i++)
        entry += stiffness * difference(curve, i, j) * difference(curve, i, j + offset) / weight_of(curve, i);
    return entry;
}

/* Minimises the integral of (value - measured)^2 + stiffness * curvature^2, which halves a wave whose period is
 * `window`. Returns the root mean square of value - measured. */
static double fit(spline *curve, double window)
{
    double stiffness = pow(window / (2 * M_PI), 4), squares = 0;
    knot *knots = curve->knots;
    size_t last = curve->count - 1;
    for (size_t j = 1; j < last; j++) {
        knot *at = &knots[j];
        const knot *one = at - 1, *two = j > 1 ? at - 2 : one; /* the first knot's factors are zero */
        at->diagonal = system_entry(curve, stiffness, j, 0) - one->first * one->first * one->diagonal -
                       two->second * two->second * two->diagonal;
        at->first = (system_entry(curve, stiffness, j, 1) - one->first * one->second * one->diagonal) / at->diagonal;
        at->second = system_entry(curve, stiffness, j, 2) / at->diagonal;
        at->curvature = -one->first * one->curvature - two->second * two->curvature;
        for (size_t i = j - 1; i <= j + 1; i++)
            at->curvature += difference(curve, i, j) * knots[i].measured;
    }
    for (size_t j = last - 1; j > 0; j--)
        knots[j].curvature = knots[j].curvature / knots[j].diagonal - knots[j].first * knots[j + 1].curvature -
                             knots[j].second * knots[j + 2 < last ? j + 2 : last].curvature;
    for (size_t i = 0; i <= last; i++) {
        double change = 0;
        for (size_t j = i ? i - 1 : 0; j <= i + 1 && j < last; j++)
            change -= stiffness * difference(curve, i, j) * knots[j].curvature / weight_of(curve, i);
        knots[i].value = knots[i].measured + change;
        squares += change * change;
    }
    return sqrt(squares / curve->count);
}

/* The scatter of the measurements, from sixth divided differences, in which a smooth motion all but vanishes. */
static double noise_of(const spline *curve, double interval)
{
    enum { SPAN = 7 };
    double variance = 0;
    for (const knot *run = curve->knots; run + SPAN <= curve->knots + curve->count; run++) {
        double sum = 0, squares = 0;
        for (int i = 0; i < SPAN; i++) {
            double product = 1;
            for (int j = 0; j < SPAN; j++)
                product *= i == j ? 1 : (run[i].time - run[j].time) / interval;
            sum += run[i].measured / product;
            squares += 1 / (product * product);
        }
        variance += sum * sum / squares;
    }
    return sqrt(variance / (curve->count - SPAN + 1));
}

/* The widest window that changes the table by little more than its own noise. A few rows are taken as exact. */
static double automatic_window(spline *curve)
{
    if (curve->count < 30)
        return 0;
    double span = curve->knots[curve->count - 1].time - curve->knots->time, interval = span / (curve->count - 1);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < curve->count; i++)
        least = fmin(least, curve->knots[i].measured), most = fmax(most, curve->knots[i].measured);
    double tolerance = 1.2 * noise_of(curve, interval) + 1e-4 * (most - least) + 1e-12 * fabs(most);
    double window = fmin(500 * interval, span / 4);
    while (window > interval && fit(curve, window) > tolerance)
        window *= 0.7;
    return window > interval ? window : 0;
}

/* Adds the value and its two derivatives. Outside the table the nearest value holds. */
static void add_spline(const spline *curve, double time, double state[3])
{
    size_t low = 0, high = curve->count - 1;
    if (time < curve->knots[low].time || time > curve->knots[high].time) {
        state[0] += curve->knots[time < curve->knots[low].time ? low : high].value;
        return;
    }
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->knots[middle].time <= time ? &low : &high) = middle;
    }
    const knot *left = &curve->knots[low], *right = left + 1;
    double width = right->time - left->time, since = time - left->time;
    double jerk = (right->curvature - left->curvature) / width;
    double slope = (right->value - left->value) / width - width * (2 * left->curvature + right->curvature) / 6;
    state[0] += left->value + since * (slope + since * (left->curvature / 2 + since * jerk / 6));
    state[1] += slope + since * (left->curvature + since * jerk / 2);
    state[2] += left->curvature + since * jerk;
}

motion_state motion_at(const case_motion *motion, double time)
{
    if (!motion->moves)
        return (motion_state){0};
    double elapsed = fmax(motion->start, fmin(time, motion->stop)) - motion->start;
    double frequency = motion->period > 0 ? 2 * M_PI / motion->period : 0, phase = motion->phase * DEGREE;
    double sine = sin(frequency * elapsed + phase), cosine = cos(frequency * elapsed + phase), first = sin(phase);
    double states[TIME][3];
    for (int channel = 0; channel < TIME; channel++) {
        double speed = channel == ANGLE ? motion->angular_velocity * DEGREE : motion->velocity[channel];
        double amplitude = channel == ANGLE ? motion->angular_amplitude * DEGREE : motion->amplitude[channel];
        double *state = states[channel];
        state[0] = speed * elapsed + amplitude * (sine - first);
        state[1] = speed + amplitude * frequency * cosine;
        state[2] = -amplitude * frequency * frequency * sine;
        if (motion->table && motion->table->channels[channel].count)
            add_spline(&motion->table->channels[channel], elapsed, state);
        if (time < motion->start || time >= motion->stop)
            state[1] = state[2] = 0;
    }
    return (motion_state){.shift = {states[0][0], states[1][0], states[2][0]},
                          .velocity = {states[0][1], states[1][1], states[2][1]},
                          .acceleration = {states[0][2], states[1][2], states[2][2]},
                          .angle = states[ANGLE][0],
                          .angular_velocity = states[ANGLE][1],
                          .angular_acceleration = states[ANGLE][2]};
}

/* ---- From a table's columns to splines ---- */

typedef struct motion_column {
    bool is_present;
    size_t index;
    double factor; /* to metres, radians or seconds */
} motion_column;

static double unit_factor(int channel, const char *unit)
{
    if (channel == ANGLE)
        return text_choice(unit, "|deg|degree|degrees|\xc2\xb0|\xb0") >= 0 ? DEGREE
               : text_choice(unit, "rad|radian|radians") >= 0              ? 1
                                                                           : NAN;
    static const double factors[] = {NAN, 1, 1, 1e-3, 1e-2}, seconds[] = {NAN, 1, 1, 1e-3, 1, 1};
    return channel == TIME ? seconds[1 + text_choice(unit, "|s|ms|sec|seconds")]
                           : factors[1 + text_choice(unit, "|m|mm|cm")];
}

static bool has_numbers(const weir_table *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(table->values[row * table->columns + column]))
            return true;
    return false;
}

static bool name_columns(const weir_table *table, int dimension, motion_column columns[CHANNELS], weir_error *error)
{
    static const char *const names[CHANNELS] = {"x", "y", "z", "angle", "time"};
    static const char *const aliases[CHANNELS] = {"x|dx", "y|dy", "z|dz", "angle|phi|theta|roll|roll angle", "time|t"};
    for (size_t i = 0; i < table->columns; i++) {
        column_name name = cells_column_name(table->names[i]);
        int channel = 0;
        while (channel < CHANNELS && text_choice(name.word, aliases[channel]) < 0)
            channel++;
        if (channel == CHANNELS && i == 0)
            channel = TIME;
        if (!has_numbers(table, i) && channel < TIME)
            return fail(error, WEIR_BAD_INPUT, "the column \"%s\" holds no numbers; fill or remove it", name.word);
        if (!has_numbers(table, i))
            continue;
        if (channel == CHANNELS && !*name.word)
            return fail(error, WEIR_BAD_INPUT, "column %zu has no name; add a header such as time,x,angle", i + 1);
        if (channel == CHANNELS)
            return fail(error, WEIR_BAD_INPUT, "the column \"%s\" is none of time, x, y, z and angle; did you mean %s?",
                        name.word, nearest_name(name.word, names, CHANNELS));
        if (columns[channel].is_present)
            return fail(error, WEIR_BAD_INPUT, "the columns %zu and %zu both give %s", columns[channel].index + 1,
                        i + 1, names[channel]);
        columns[channel] = (motion_column){true, i, unit_factor(channel, name.unit)};
        if (isnan(columns[channel].factor))
            return fail(error, WEIR_BAD_INPUT, "the unit of \"%.100s\" is not %s", table->names[i],
                        channel == TIME    ? "s or ms"
                        : channel == ANGLE ? "deg or rad"
                                           : "m, cm or mm");
        for (size_t row = 0; channel == 2 && dimension == 2 && row < table->rows; row++)
            if (fabs(table->values[row * table->columns + i]) > 0)
                return fail(error, WEIR_BAD_INPUT, "it moves along z, but the case is 2D, with y upwards");
    }
    bool moves = columns[0].is_present || columns[1].is_present || columns[2].is_present || columns[ANGLE].is_present;
    return (columns[TIME].is_present && moves) ||
           fail(error, WEIR_BAD_INPUT, "it needs a column of time, and one of x, y, z or angle");
}

static bool gather(const weir_table *table, motion_column times, motion_column values, spline *curve, weir_error *error)
{
    for (size_t row = 0; row < table->rows; row++) {
        const double *cells = &table->values[row * table->columns];
        knot added = {.time = cells[times.index] * times.factor, .measured = cells[values.index] * values.factor};
        if (isnan(added.measured))
            continue;
        if (isnan(added.time))
            return fail(error, WEIR_BAD_INPUT, "row %zu of the numbers has no time", row + 1);
        if (curve->count && added.time <= curve->knots[curve->count - 1].time)
            return fail(error, WEIR_BAD_INPUT, "the times must increase, but row %zu of the numbers has %g", row + 1,
                        cells[times.index]);
        curve->knots[curve->count++] = added;
    }
    return curve->count >= 2 || fail(error, WEIR_BAD_INPUT, "it needs at least two rows of numbers");
}

static bool make_splines(const weir_table *table, case_motion *motion, int dimension, memory_pool **memory,
                         weir_error *error)
{
    motion_column columns[CHANNELS] = {0};
    if (!name_columns(table, dimension, columns, error) ||
        !(motion->table = pool_take(memory, 1, sizeof *motion->table, error)))
        return false;
    spline *curves = motion->table->channels;
    bool is_automatic = isnan(motion->smoothing);
    for (int channel = 0; channel < TIME; channel++) {
        if (!columns[channel].is_present)
            continue;
        if (!(curves[channel].knots = pool_take(memory, table->rows, sizeof(knot), error)) ||
            !gather(table, columns[TIME], columns[channel], &curves[channel], error))
            return false;
        if (is_automatic)
            motion->smoothing = fmin(motion->smoothing, automatic_window(&curves[channel]));
    }
    for (int channel = 0; channel < TIME; channel++)
        if (curves[channel].count && !isfinite(fit(&curves[channel], motion->smoothing)))
            return fail(error, WEIR_BAD_INPUT, "its numbers are too extreme to smooth over %g s", motion->smoothing);
    return true;
}

bool motion_load(case_motion *motion, int dimension, memory_pool **memory, weir_error *error)
{
    weir_error cause = {0};
    weir_table *table = weir_table_read(motion->file, error);
    bool good = table && (make_splines(table, motion, dimension, memory, &cause) ||
                          fail(error, cause.status, "%s: %s", motion->file, cause.message));
    weir_table_free(table);
    return good;
}
