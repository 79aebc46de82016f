/* Rigid motions: constant, harmonic, from formulas and from a table. Velocity and acceleration are the derivatives of
 * the position, as the wall methods assume. */
#include "base/spline.h"
#include "config/case_read.h"
#include "config/table.h"
#include "waves/wavemaker.h"

#include <math.h>

enum { ANGLE = 3, TIME, CHANNELS }; /* after x, y and z */
#define DEGREE (M_PI / 180)

struct motion_table {
    spline channels[TIME];
};

static double formula_channel(const case_motion *motion, int channel, double time)
{
    double values[3];
    formula_at(channel == ANGLE ? &motion->turn : &motion->shift, (double[3]){0}, time, values);
    return channel == ANGLE ? values[0] * DEGREE : values[channel];
}

/* The derivatives are differences on the smoother side, so that a corner gives no spike of acceleration. */
static void add_formula(const case_motion *motion, int channel, double time, double state[3])
{
    const double step = 0x1p-16; /* s */
    double around[5];
    for (int k = 0; k < 5; k++)
        around[k] = formula_channel(motion, channel, time + (k - 2) * step);
    double before = around[0] - 2 * around[1] + around[2], after = around[2] - 2 * around[3] + around[4];
    bool looks_back = time >= 2 * step && !(fabs(after) <= 2 * fabs(before));
    state[0] += around[2];
    state[1] += (looks_back ? around[2] - around[1] + before / 2 : around[3] - around[2] - after / 2) / step;
    state[2] += (looks_back ? before : after) / (step * step);
}

/* The position, velocity and acceleration of all parts but the constant one. */
static void vary(const case_motion *motion, int channel, double time, double state[3])
{
    double frequency = motion->period > 0 ? 2 * M_PI / motion->period : 0, phase = motion->phase * DEGREE;
    double amplitude = channel == ANGLE ? motion->angular_amplitude * DEGREE : motion->amplitude[channel];
    double sine = sin(frequency * time + phase);
    state[0] = amplitude * (sine - sin(phase));
    state[1] = amplitude * frequency * cos(frequency * time + phase);
    state[2] = -amplitude * frequency * frequency * sine;
    if (motion->table && motion->table->channels[channel].count)
        spline_add(&motion->table->channels[channel], time, state);
    add_formula(motion, channel, time, state);
}

/* Over the ramp, the constant part's speed and the others' distance from their start grow as Perlin's smooth step. */
static void move(const case_motion *motion, int channel, double time, double state[3])
{
    double speed = channel == ANGLE ? motion->angular_velocity * DEGREE : motion->velocity[channel];
    double ramp = motion->ramp, first[3];
    vary(motion, channel, time, state);
    if (time >= ramp) {
        state[0] += speed * (time - ramp / 2);
        state[1] += speed;
        return;
    }
    vary(motion, channel, 0, first);
    double u = time / ramp, distance = state[0] - first[0];
    double grown = u * u * u * (10 - 15 * u + 6 * u * u), integral = ramp * u * u * u * u * (2.5 - 3 * u + u * u);
    double rate = 30 * u * u * (1 - u) * (1 - u) / ramp, bend = 60 * u * (1 - u) * (1 - 2 * u) / (ramp * ramp);
    state[2] = speed * rate + grown * state[2] + 2 * rate * state[1] + bend * distance;
    state[1] = speed * grown + grown * state[1] + rate * distance;
    state[0] = speed * integral + first[0] + grown * distance;
}

/* A flap leans towards +x by turning about -z. */
motion_state paddle_state(const case_motion *motion, const double stroke[3])
{
    if (!motion->wave.is_flap)
        return (motion_state){.shift = {stroke[0]}, .velocity = {stroke[1]}, .acceleration = {stroke[2]}};
    double arm = motion->wave.maker->flume.arm, squared = arm * arm + stroke[0] * stroke[0];
    return (motion_state){.angle = -atan(stroke[0] / arm),
                          .angular_velocity = -arm * stroke[1] / squared,
                          .angular_acceleration =
                              -arm * (stroke[2] - 2 * stroke[0] * stroke[1] * stroke[1] / squared) / squared};
}

motion_state motion_at(const case_motion *motion, double time)
{
    if (motion->wave.maker) {
        wave_signal made = wavemaker_at(motion->wave.maker, time - motion->start);
        return paddle_state(motion, made.stroke);
    }
    double states[TIME][3] = {0};
    for (int channel = 0; motion->moves && channel < TIME; channel++) {
        move(motion, channel, fmax(motion->start, fmin(time, motion->stop)) - motion->start, states[channel]);
        if (time < motion->start || time >= motion->stop)
            states[channel][1] = states[channel][2] = 0;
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
        column_name name = table_column_name(table->names[i]);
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
                        name.word, weir_nearest_name(name.word, names, CHANNELS));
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
    for (int channel = 0; channel < TIME; channel++) {
        spline *curve = &motion->table->channels[channel];
        if (!columns[channel].is_present)
            continue;
        if (!(curve->knots = pool_take(memory, table->rows, sizeof(knot), error)) ||
            !gather(table, columns[TIME], columns[channel], curve, error))
            return false;
        if (!spline_fit(curve, motion->smoothing, columns[channel].factor))
            return fail(error, WEIR_BAD_INPUT, "its numbers are too extreme to smooth");
    }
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
