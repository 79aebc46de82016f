/* What a motion does over the whole run: how far and how fast it takes a wall, and whether another is the same. */
#include "geometry/bodies.h"

/* The extremes of a motion: shift along each axis, then angle. */
typedef struct motion_range {
    double low[4], high[4], speed, angular_speed;
} motion_range;

/* The extremes of one part of a motion, sampled at times that grow from `first` by `growth` and `stride`. */
static motion_range sample(const case_motion *motion, double first, double growth, double stride, int count)
{
    motion_range range = {0};
    double time = first;
    for (int sample = 0; sample < count; sample++, time = time * growth + stride) {
        motion_state state = motion_at(motion, motion->start + time);
        for (int k = 0; k < 4; k++) {
            range.low[k] = fmin(range.low[k], k < 3 ? state.shift[k] : state.angle);
            range.high[k] = fmax(range.high[k], k < 3 ? state.shift[k] : state.angle);
        }
        range.speed = fmax(range.speed, hypot(hypot(state.velocity[0], state.velocity[1]), state.velocity[2]));
        range.angular_speed = fmax(range.angular_speed, fabs(state.angular_velocity));
    }
    return range;
}

/* Away from zero, to six binary digits. */
static double coarsen(double value)
{
    int exponent;
    double digits = 64 * frexp(value * (1 - 1e-6), &exponent);
    return ldexp(copysign(ceil(fabs(digits)), value) / 64, exponent);
}

static void add_range(motion_range *sum, motion_range part, bool coarsely)
{
    for (int k = 0; k < 4; k++) {
        sum->low[k] += coarsely ? coarsen(part.low[k]) : part.low[k];
        sum->high[k] += coarsely ? coarsen(part.high[k]) : part.high[k];
    }
    sum->speed += coarsely ? coarsen(part.speed) : part.speed;
    sum->angular_speed += coarsely ? coarsen(part.angular_speed) : part.angular_speed;
}

static motion_range range_of_paddle(const case_motion *motion)
{
    const case_wave *wave = &motion->wave;
    motion_state back = paddle_state(motion, (double[3]){wave->low}),
                 forth = paddle_state(motion, (double[3]){wave->high});
    motion_state fastest = paddle_state(motion, (double[3]){0, wave->speed});
    return (motion_range){{back.shift[0], 0, 0, forth.angle},
                          {forth.shift[0], 0, 0, back.angle},
                          fastest.velocity[0],
                          fabs(fastest.angular_velocity)};
}

/* A longer run of a bounded motion is to start with the same bytes. So the harmonic and the tabled part do not depend
 * on `horizon`, and the formulas' extremes up to it are rounded. */
static motion_range range_of(const case_motion *motion, double horizon)
{
    if (motion->wave.maker)
        return range_of_paddle(motion);
    const case_motion rest = {.moves = true, .start = motion->start, .stop = motion->stop};
    case_motion constant = rest, harmonic = rest, tabled = rest, formulas = rest;
    memcpy(constant.velocity, motion->velocity, sizeof rest.velocity);
    constant.angular_velocity = motion->angular_velocity;
    memcpy(harmonic.amplitude, motion->amplitude, sizeof rest.amplitude);
    harmonic.angular_amplitude = motion->angular_amplitude;
    harmonic.period = motion->period, harmonic.phase = motion->phase, harmonic.stop = INFINITY;
    tabled.table = motion->table;
    formulas.shift = motion->shift, formulas.turn = motion->turn, formulas.stop = fmin(horizon, motion->stop);
    motion_range range = sample(&constant, 0, 1, fmax(formulas.stop - motion->start, 0) / 2, 3);
    if (motion->period > 0 && isfinite(motion->period))
        add_range(&range, sample(&harmonic, 0, 1, motion->period / 360, 361), false);
    if (motion->table) /* from a microsecond to a day */
        add_range(&range, sample(&tabled, 1e-6, 1.0005, 0, 50400), false);
    add_range(&range, sample(&formulas, 1e-6, 1.001, 0, motion->shift.text || motion->turn.text ? 25200 : 1), true);
    return range;
}

bool motion_turns(const case_motion *motion)
{
    motion_range range = motion->moves ? range_of(motion, 0) : (motion_range){0};
    bool is_flap = motion->wave.height > 0 && motion->wave.is_flap;
    return is_flap || motion->angular_velocity != 0 || motion->turn.text || range.high[3] > range.low[3];
}

static bool same_vector(const double one[3], const double another[3])
{
    return one[0] == another[0] && one[1] == another[1] && one[2] == another[2];
}

static bool same_text(const char *one, const char *another)
{
    return strcmp(one ? one : "", another ? another : "") == 0;
}

static bool same_formula(const formula *one, const formula *another)
{
    return same_vector(one->numbers, another->numbers) && same_text(one->text, another->text);
}

bool motions_agree(const case_motion *one, const case_motion *another)
{
    if (!motion_is_foreseen(one) || !motion_is_foreseen(another))
        return one == another;
    if (!one->moves || !another->moves)
        return one->moves == another->moves;
    if (one->wave.height > 0 || another->wave.height > 0) /* each answers its own gauge */
        return one == another;
    bool harmonic = one->angular_amplitude != 0 || !same_vector(one->amplitude, (double[3]){0});
    return same_vector(one->velocity, another->velocity) && same_vector(one->amplitude, another->amplitude) &&
           one->angular_velocity == another->angular_velocity && one->angular_amplitude == another->angular_amplitude &&
           (!harmonic || (one->period == another->period && one->phase == another->phase)) &&
           one->start == another->start && one->stop == another->stop && one->ramp == another->ramp &&
           same_formula(&one->shift, &another->shift) && same_formula(&one->turn, &another->turn) &&
           same_text(one->file, another->file) &&
           (!one->table || fmax(one->smoothing, -1) == fmax(another->smoothing, -1)) /* auto is NaN */ &&
           (!motion_turns(one) || (same_vector(one->pivot, another->pivot) && same_vector(one->axis, another->axis)));
}

/* When the run ends at the latest. With automatic steps, a wall moves by less than a spacing in each. */
static double run_horizon(const weir_case *description, const case_motion *motion)
{
    if (isfinite(description->duration))
        return description->duration;
    if (description->time_step > 0)
        return (double)description->steps * description->time_step;
    double speed = point_length(point_from(motion->velocity));
    return motion->start + (speed > 0 ? (double)description->steps * description->spacing / speed : 1e6);
}

bounds sweep_body(geometry *shapes, int32_t body, bounds stored)
{
    enum { TURNS = 360 };
    const weir_case *description = shapes->description;
    const case_wall *wall = &description->walls[body];
    const case_motion *motion = wall_motion(description, (size_t)body);
    motion_range range = {0};
    if (motion->moves && !motion->body.is_free)
        range = range_of(motion, run_horizon(description, motion));
    wall_body turned = {.moves = motion->moves, .pivot = shapes->bodies[body].pivot};
    point axis = motion_axis(motion, description->dimension);
    double span = range.high[3] - range.low[3], radius = 0;
    bounds swept = stored;
    for (int sample = 0; sample <= (span > 0 ? TURNS : 0); sample++) {
        set_rotation(&turned, axis, span < 2 * M_PI ? range.low[3] + span * sample / TURNS : 2 * M_PI * sample / TURNS);
        for (int k = 0; k < 8; k++) {
            point corner = bounds_corner(stored, k);
            swept = bounds_with(swept, body_place(&turned, corner));
            point arm = point_subtract(corner, turned.pivot);
            radius = fmax(radius, point_length(motion_is_foreseen(motion) ? point_cross(axis, arm) : arm));
        }
    }
    shapes->host_bodies[body].stored = stored;
    shapes->host_bodies[body].reach = (float)radius;
    shapes->host_bodies[body].radius = (float)(radius + DEEPEST_FILL * description->spacing);
    double lid_speed = wall->lid ? point_length(point_from(wall->lid_velocity)) : 0;
    shapes->top_wall_speed = fmax(shapes->top_wall_speed, range.speed + range.angular_speed * radius + lid_speed);
    return (bounds){point_add(swept.low, point_from(range.low)), point_add(swept.high, point_from(range.high))};
}
