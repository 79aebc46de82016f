#include "geometry/bounds.h"
#include "geometry/paddle_site.h"
#include "setup/setup.h"
#include "waves/absorber.h"

static const double steepest_flap = 0.7; /* the tangent of 35 degrees */

typedef struct paddle_fit {
    runtime *run;
    weir_case *description;
    geometry *shapes;
    int32_t index;
    case_wall *wall;
    paddle_site site;
} paddle_fit;

#define refuse(fit, text, ...)                                                                                         \
    fail(&(fit)->run->error, WEIR_BAD_INPUT, "%s: [%s] " text, (fit)->wall->shape.where, (fit)->wall->shape.section,   \
         ##__VA_ARGS__)
#define warn(fit, text, ...)                                                                                           \
    say((fit)->run->log, WEIR_WARNING, "%s: [%s] " text, (fit)->wall->shape.where, (fit)->wall->shape.section,         \
        ##__VA_ARGS__)

/* A length that was measured in single precision, without the digits that are noise. */
static double tidy(double length, double spacing)
{
    double per_metre = pow(10, ceil(-log10(spacing)) + 2);
    return round(length * per_metre) / per_metre + 0.0;
}

static bool describe_flume(const paddle_fit *fit, wave_flume *flume)
{
    const paddle_site *site = &fit->site;
    const double *origin = fit->shapes->origin, spacing = fit->description->spacing;
    case_motion *motion = &fit->wall->motion;
    double level = origin[1] + site->level;
    if (site->top < site->level + spacing / 2)
        return refuse(fit,
                      "must reach above the water to make a wave, but its top is at y = %.3g and the water's at %.3g",
                      origin[1] + site->top, level);
    if (site->lean > spacing)
        return refuse(fit, "needs a face that is upright and square to x; under water it spreads over %.3g m along x",
                      site->lean);
    if (isnan(motion->wave.depth))
        motion->wave.depth = tidy(site->level - site->bed, spacing);
    if (fabs(log2(motion->wave.depth / (site->level - site->bed))) > 1)
        return refuse(fit, "has wave_depth = %g, but stands in %.3g m of water", motion->wave.depth,
                      site->level - site->bed);
    if (motion->wave.chooses_pivot) {
        motion->pivot[0] = tidy(origin[0] + site->face, spacing);
        motion->pivot[1] = tidy(origin[1] + site->foot, spacing);
    }
    double depth = motion->wave.depth, arm = motion->wave.is_flap ? level - motion->pivot[1] : INFINITY;
    *flume = (wave_flume){-fit->description->gravity[1], depth, depth - (site->foot - site->bed), arm};
    if (flume->draught < 3.5 * spacing)
        return refuse(fit, "stands in %.3g m of water, under 4 spacings; use a finer spacing", flume->draught);
    return arm > 0.6 * flume->draught ||
           refuse(fit, "is a flap, so its pivot must lie near or under its foot at y = %.3g, and not at %.3g",
                  origin[1] + site->foot, motion->pivot[1]);
}

static bool check_wave(const paddle_fit *fit, const wavemaker *maker)
{
    double spacing = fit->description->spacing, length = wavelength(maker), depth = maker->flume.depth;
    if (maker->spectrum != WAVE_SOLITARY && length > 1000 * depth)
        return refuse(fit,
                      "asks for a wave over 1,000 depths long, which is a tide; move the solid with shift instead");
    if (maker->height > breaking_height(maker))
        return refuse(fit,
                      "asks for a wave of %g m, which would break: in %g m of water, and %.3g m long, the limit is "
                      "%.3g m",
                      maker->height, depth, length, breaking_height(maker));
    if (!(length >= 10 * spacing))
        return refuse(
            fit, "asks for a wave %.3g m long, under 10 spacings; use a finer spacing or a longer wave_period", length);
    if (length < 30 * spacing)
        warn(fit, "makes a wave only %.0f spacings long, so its height and length will be rough; use 50 or more",
             length / spacing);
    if (maker->spectrum == WAVE_REGULAR && maker->height > stokes_limit(maker))
        warn(fit,
             "makes a wave that will change its shape as it travels: in %g m of water, second-order theory holds "
             "up to a height of %.3g m",
             depth, stokes_limit(maker));
    double crest = maker->spectrum == WAVE_REGULAR ? 0.6 * maker->height : maker->height;
    if (fit->site.top < fit->site.level + crest)
        warn(fit, "is %.3g m above the water, so crests of %.3g m will spill over it", fit->site.top - fit->site.level,
             crest);
    return true;
}

/* The stroke at which the face, near the surface or halfway down, meets another wall; up to `most`. */
static double room_for_stroke(const paddle_fit *fit, const wave_flume *flume, double most)
{
    double room = fmin(fabs(most), steepest_flap * flume->arm);
    const double depths[] = {fit->description->spacing / 2, (fit->site.level - fit->site.foot) / 2};
    for (int k = 0; k < 2; k++) {
        double share = 1 - depths[k] / flume->arm;
        double free = paddle_room(fit->shapes, fit->index, &fit->site, fit->site.level - depths[k], most * share);
        room = fmin(room, fabs(free) / share);
    }
    return copysign(room, most);
}

static bool fit_stroke(const paddle_fit *fit, const wavemaker *maker)
{
    case_wave *wave = &fit->wall->motion.wave;
    double stroke = maker->high - maker->low, farthest = fmax(maker->high, -maker->low);
    if (farthest > steepest_flap * maker->flume.arm)
        return refuse(
            fit, "would lean by %.0f degrees to make this wave, and 35 is the most; use a piston, or a lower pivot",
            atan(farthest / maker->flume.arm) * 180 / M_PI);
    double back = room_for_stroke(fit, &maker->flume, maker->low - stroke);
    double forth = room_for_stroke(fit, &maker->flume, maker->high + stroke);
    if (back > maker->low)
        return refuse(fit,
                      "has to draw back by %.3g m to make this wave, but there is a wall %.3g m behind its face; "
                      "lengthen the tank there",
                      -maker->low, round(1e5 * fabs(back)) / 1e5);
    if (forth < maker->high)
        return refuse(fit, "has to advance by %.3g m to make this wave, but there is a wall %.3g m before its face",
                      maker->high, forth);
    wave->low = maker->low, wave->high = maker->high, wave->speed = maker->speed;
    if (!wave->absorbs)
        return true;
    absorber filter = absorber_for(maker, back, forth);
    wave->low = filter.low, wave->high = filter.high, wave->speed *= 2;
    if (back > fmax(1.5 * maker->low, -steepest_flap * maker->flume.arm))
        warn(fit, "has %.3g m of room behind its face, and needs %.3g m to absorb a wave that comes back whole",
             fabs(back), -2 * maker->low);
    return true;
}

static bounds bounds_over_ranks(runtime *run, bounds box)
{
    SCOPED bounds *all = gather_from_all(run, &box, sizeof box);
    for (int rank = 0; !failed(run) && rank < run->ranks->size; rank++)
        box = bounds_join(box, all[rank]);
    return box;
}

static bool fit_paddle(paddle_fit *fit, const water_lattice *water)
{
    case_motion *motion = &fit->wall->motion;
    case_wave *wave = &motion->wave;
    bounds face = bounds_over_ranks(fit->run, paddle_wet_face(fit->shapes, fit->index, water));
    bounds column = bounds_over_ranks(fit->run, paddle_column(fit->shapes, face, water));
    fit->site = paddle_site_of(fit->shapes, fit->index, face, column);
    if (failed(fit->run) || face.low.x > face.high.x)
        return refuse(fit, "is a paddle, which sends its wave along +x, but no water lies against that side of it");
    wavemaker *maker = pool_take(&fit->description->memory, 1, sizeof *maker, &fit->run->error);
    if (!maker || !(wave->site = pool_take(&fit->description->memory, 1, sizeof *wave->site, &fit->run->error)))
        return false;
    *wave->site = fit->site;
    *maker = (wavemaker){.spectrum = wave->spectrum,
                         .height = wave->height,
                         .period = wave->period,
                         .gamma = wave->gamma,
                         .order = wave->order,
                         .count = wave->components,
                         .seed = wave->seed,
                         .ramp = motion->ramp,
                         .stop = motion->stop - motion->start};
    if (!describe_flume(fit, &maker->flume) || !check_wave(fit, maker))
        return false;
    maker->gauge_width = fmax(6 * fit->description->spacing, fmin(wavelength(maker) / 12, maker->flume.depth / 2));
    if (!wavemaker_prepare(maker, &fit->description->memory, &fit->run->error) || !fit_stroke(fit, maker))
        return false;
    wave->maker = maker;
    sweep_paddle(fit->shapes, fit->index);
    return true;
}

bool fit_paddles(runtime *run, weir_case *description, geometry *shapes, const water_lattice *water)
{
    for (size_t k = 0; k < description->wall_count; k++) {
        paddle_fit fit = {run, description, shapes, (int32_t)k, .wall = &description->walls[k]};
        if (fit.wall->motion.wave.height > 0 && !fit_paddle(&fit, water))
            return false;
    }
    return true;
}
