/* The gauge weighs the water in a strip before the paddle, from a little under the surface up. Unlike the highest
 * particle, that changes smoothly, and in 3D it is the mean across the paddle. */
#include "simulation/absorption.h"

#include "geometry/paddle_site.h"
#include "simulation/arguments.h"

static const case_motion *motion_of(const paddle_set *paddles, const absorbing_paddle *paddle)
{
    return &paddles->walls->description->walls[paddle->wall].motion;
}

/* The weighted number of particles above `base`, a height over the still water level that follows the surface. */
static double weigh_water(paddle_set *paddles, const absorbing_paddle *paddle, double stroke, double *base)
{
    wall_system *walls = paddles->walls;
    const case_wave *wave = &motion_of(paddles, paddle)->wave;
    const paddle_site *site = wave->site;
    double spacing = walls->description->spacing, width = wave->maker->gauge_width;
    *base = fmax(paddle->level - 1.5 * spacing - 0.4 * width, site->foot - site->level + 1.5 * spacing);
    uint64_t stride = walls->particles->stride[WEIR_FLUID];
    strip_arguments given = {.terms = reserve(walls->run, &paddles->terms, stride * sizeof(float)),
                             .face = (float)(site->face + stroke * (1 + *base / wave->maker->flume.arm)),
                             .lean = (float)(stroke / wave->maker->flume.arm),
                             .base = (float)(site->level + *base),
                             .width = (float)width,
                             .sides = {(float)site->sides[0], (float)site->sides[1]}};
    weir_totals totals;
    RUN(walls->lists, weigh_strip, given);
    total_on_all_ranks(walls->run, given.terms, walls->particles->count[WEIR_FLUID], stride, 1, &totals);
    return totals.sum;
}

void start_absorbing(paddle_set *paddles, wall_system *walls)
{
    paddles->walls = walls;
    for (size_t k = 0; k < walls->description->wall_count; k++) {
        const case_wave *wave = &walls->description->walls[k].motion.wave;
        if (!wave->maker || !wave->absorbs)
            continue;
        absorbing_paddle paddle = {(int64_t)k, .filter = absorber_for(wave->maker, wave->low, wave->high)};
        double base, count = weigh_water(paddles, &paddle, 0, &base);
        paddle.per_metre = count / -base;
        list_push(paddles->absorbing, paddle, &walls->run->error);
    }
}

static motion_state difference(motion_state one, motion_state another)
{
    return (motion_state){.shift = {one.shift[0] - another.shift[0]},
                          .velocity = {one.velocity[0] - another.velocity[0]},
                          .acceleration = {one.acceleration[0] - another.acceleration[0]},
                          .angle = one.angle - another.angle,
                          .angular_velocity = one.angular_velocity - another.angular_velocity,
                          .angular_acceleration = one.angular_acceleration - another.angular_acceleration};
}

void absorb_waves(paddle_set *paddles)
{
    FOR_ITEMS (paddle, paddles->absorbing) {
        const runtime *run = paddles->walls->run;
        const case_motion *motion = motion_of(paddles, paddle);
        wave_signal made = wavemaker_at(motion->wave.maker, run->scene.time - motion->start);
        double *added = paddle->state.stroke, dt = run->summary.dt, base, whole[3];
        double count = weigh_water(paddles, paddle, made.stroke[0] + added[0] + added[1] * dt, &base);
        if (failed(run))
            return;
        paddle->level = base + count / paddle->per_metre;
        absorb(&paddle->filter, &paddle->state, &made, paddle->level, dt);
        for (int k = 0; k < 3; k++)
            whole[k] = made.stroke[k] + added[k];
        paddles->walls->shapes->states[paddle->wall].correction =
            difference(paddle_state(motion, whole), paddle_state(motion, made.stroke));
    }
}
