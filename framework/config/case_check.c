/* The checks that concern several keys at once. */
#include "config/case_read.h"
#include "config/columns.h"
#include "waves/wavemaker.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* The section that is being checked. */
typedef struct checker {
    weir_case *description;
    const weir_config *config;
    const char *title;
    weir_error *error;
} checker;

static const char *place_of(const checker *check, const char *key)
{
    const config_section *section = config_find_section(check->config, check->title);
    const config_setting *setting = config_find(section, key);
    return setting ? setting->where : section ? section->where : check->config->name;
}

__attribute__((format(printf, 3, 4))) static bool refuse(const checker *check, const char *key, const char *format, ...)
{
    char cause[sizeof check->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fail(check->error, WEIR_BAD_INPUT, "%s: %s%s%s: %s", place_of(check, key), check->title, *key ? "." : "",
                key, cause);
}

static bool is_zero(const double vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

/* A solid may be a plate of no thickness. */
static bool check_shape(checker *check, const case_shape *shape, bool may_be_flat)
{
    int dimension = check->description->dimension, flat_axes = 0;
    check->title = shape->section;
    for (int axis = 0; shape->type == SHAPE_BOX && axis < dimension; axis++) {
        flat_axes += shape->max[axis] == shape->min[axis];
        if (shape->max[axis] < shape->min[axis] || flat_axes > may_be_flat)
            return refuse(check, "max", "must be above min, but along %c it is %g and min is %g", 'x' + axis,
                          shape->max[axis], shape->min[axis]);
    }
    if (shape->type == SHAPE_CYLINDER && shape->from[0] == shape->to[0] && shape->from[1] == shape->to[1] &&
        shape->from[2] == shape->to[2])
        return refuse(check, "to", "is the same point as from");
    if (shape->type == SHAPE_POLYGON && dimension == 3)
        return refuse(check, "shape", "a polygon is for 2D; in 3D use a mesh or a rotated box");
    if (shape->type == SHAPE_POLYGON && shape->point_count < 3 && !may_be_flat)
        return refuse(check, "points", "needs at least three points");
    if (shape->type == SHAPE_MESH && access(shape->file, R_OK) != 0)
        return refuse(check, "file", "cannot read %s: %s", shape->file, strerror(errno));
    return true;
}

bool case_check_region(weir_case *description, const weir_config *config, const case_shape *shape, weir_error *error)
{
    return check_shape(&(checker){description, config, "", error}, shape, false);
}

static bool check_lid(const checker *check, const case_wall *wall)
{
    if (!wall->lid && !is_zero(wall->lid_velocity))
        return refuse(check, "lid_velocity", "needs the faces that slide, as in lid = +y");
    if (wall->lid & wall->open)
        return refuse(check, "lid", "a face that is open cannot be a lid");
    for (int axis = 0; axis < 3 && is_zero(wall->shape.rotate); axis++)
        if (wall->lid >> 2 * axis & 3 && wall->lid_velocity[axis] != 0)
            return refuse(check, "lid_velocity", "a lid slides in its own plane, so its speed along %c must be 0",
                          'x' + axis);
    return true;
}

static bool is_still(const formula *part)
{
    return !part->text && is_zero(part->numbers);
}

/* Room is made for all that a wall will sweep, which for a formula shows only by trying it. */
static bool check_formulas(const checker *check, const case_motion *motion)
{
    enum { SAMPLES = 1000 };
    const char *key = motion->shift.text ? "shift" : "turn";
    double end = fmin(check->description->duration, motion->stop);
    if (isinf(end))
        return refuse(check, key, "a formula needs a duration or a stop");
    for (int k = 0; k <= SAMPLES; k++) {
        double time = fmax(end - motion->start, 0) * k / SAMPLES;
        motion_state state = motion_at(motion, motion->start + time);
        if (!(fabs(state.angle) + fabs(state.shift[0]) + fabs(state.shift[1]) + fabs(state.shift[2]) < FLT_MAX))
            return refuse(check, fabs(state.angle) < FLT_MAX ? key : "turn", "is not a finite number at t = %g", time);
    }
    return true;
}

/* The first key that gives it a motion other than a paddle's, or NULL. */
static const char *moving_key(const case_motion *motion)
{
    const struct {
        const char *key;
        bool moves;
    } parts[] = {{"velocity", !is_zero(motion->velocity)},   {"angular_velocity", motion->angular_velocity != 0},
                 {"amplitude", !is_zero(motion->amplitude)}, {"angular_amplitude", motion->angular_amplitude != 0},
                 {"shift", !is_still(&motion->shift)},       {"turn", !is_still(&motion->turn)},
                 {"motion", motion->file != NULL},           {"steered", motion->steered}};
    for (size_t k = 0; k < COUNT_OF(parts); k++)
        if (parts[k].moves)
            return parts[k].key;
    return NULL;
}

/* What depends on the water is checked when that is in place. */
static bool check_paddle(const checker *check, case_motion *motion)
{
    const weir_case *description = check->description;
    const double *gravity = description->gravity;
    case_wave *wave = &motion->wave;
    bool is_solitary = wave->spectrum == WAVE_SOLITARY;
    if (moving_key(motion))
        return refuse(check, moving_key(motion), "a paddle's motion follows from its wave; remove this or wave_height");
    if (!is_solitary && isinf(wave->period))
        return refuse(check, "wave_height", "needs a wave_period");
    if (is_solitary && wave->is_flap)
        return refuse(check, "wave_paddle", "a solitary wave moves all the water down to the bed; use a piston");
    if (wave->is_flap && !(motion->axis[2] > 0 && motion->axis[0] == 0 && motion->axis[1] == 0))
        return refuse(check, "axis", "a flap sends its wave along +x, so it turns about +z");
    if (!(gravity[1] < 0) || gravity[0] != 0 || gravity[2] != 0)
        return refuse(check, "wave_height", "a paddle needs [simulation] gravity along -y");
    if (description->periodic & 3)
        return refuse(check, "wave_height", "a paddle needs a flume with an end and a bed; only z may be periodic");
    if (isnan(motion->ramp))
        motion->ramp = is_solitary ? 0 : fmin(2 * wave->period, fmax(motion->stop - motion->start, 0) / 2);
    wave->chooses_pivot = wave->is_flap && isnan(motion->pivot[0]);
    return true;
}

/* A variant may switch a paddle off with a height of 0, but a height that was never given is an oversight. */
static bool check_no_paddle(const checker *check, const case_wave *wave)
{
    bool is_meant = (wave->period > 0 && isfinite(wave->period)) || wave->spectrum != WAVE_REGULAR || wave->is_flap;
    return !is_meant || config_find(config_find_section(check->config, check->title), "wave_height") ||
           refuse(check, "", "has the keys of a paddle, but no wave_height");
}

static bool check_motion(const checker *check, case_motion *motion)
{
    bool is_harmonic = !is_zero(motion->amplitude) || motion->angular_amplitude != 0;
    motion->moves = moving_key(motion) || motion->wave.height > 0 || !motion_is_foreseen(motion);
    if (motion->wave.height > 0 ? !check_paddle(check, motion) : !check_no_paddle(check, &motion->wave))
        return false;
    motion->ramp = isnan(motion->ramp) ? 0 : motion->ramp;
    if (is_harmonic && isinf(motion->period))
        return refuse(check, is_zero(motion->amplitude) ? "angular_amplitude" : "amplitude", "needs a period");
    if (motion->stop <= motion->start)
        return refuse(check, "stop", "must be later than start, which is %g", motion->start);
    if ((motion->shift.text || motion->turn.text) && !check_formulas(check, motion))
        return false;
    weir_error cause = {0};
    return !motion->file || motion_load(motion, check->description->dimension, &check->description->memory, &cause) ||
           refuse(check, "motion", "%s", cause.message);
}

/* The index of the wall that a key names, or -1 without a name. */
static bool find_wall(const checker *check, const char *key, const char *name, int *index)
{
    const weir_case *description = check->description;
    name_search search = {.word = name};
    *index = -1;
    for (size_t i = 0; name && i < description->wall_count; i++)
        if (text_same(name, description->walls[i].name) || text_same(name, description->walls[i].shape.section))
            *index = (int)i;
    if (!name || *index >= 0)
        return true;
    for (size_t i = 0; i < description->wall_count; i++)
        consider_name(&search, description->walls[i].name);
    return search.nearest ? refuse(check, key, "there is no wall \"%.150s\"; did you mean %s?", name, search.nearest)
                          : refuse(check, key, "the case has no tank and no solid");
}

/* Follows `on` from solid to solid, up to the one that has the motion. */
static bool find_carrier(checker *check, int index)
{
    case_wall *walls = check->description->walls, *wall = &walls[index];
    check->title = wall->shape.section;
    if (wall->on_name && wall->motion.moves)
        return refuse(check, "on", "a solid that moves with another cannot have a motion of its own");
    wall->carrier = index;
    for (size_t links = 0; walls[wall->carrier].on_name; links++) {
        check->title = walls[wall->carrier].shape.section;
        if (links == check->description->wall_count)
            return refuse(check, "on", "leads back to this solid");
        if (!find_wall(check, "on", walls[wall->carrier].on_name, &wall->carrier))
            return false;
    }
    return true;
}

static const char *key_against_freedom(const case_wall *wall)
{
    case_motion others = wall->motion;
    others.velocity[0] = others.velocity[1] = others.velocity[2] = others.angular_velocity = 0;
    return moving_key(&others)       ? moving_key(&others)
           : others.wave.height > 0  ? "wave_height"
           : others.ramp > 0         ? "ramp"
           : isfinite(others.stop)   ? "stop"
           : !isnan(others.pivot[0]) ? "pivot"
                                     : NULL;
}

/* Of `density` and `mass`, an override replaces the other. One that fixes the solid may leave the rest of its keys. */
static bool check_body(const checker *check, case_wall *wall)
{
    const config_section *section = config_find_section(check->config, check->title);
    const config_setting *density = config_find(section, "density"), *mass = config_find(section, "mass");
    const case_motion *motion = &wall->motion;
    case_body *body = &wall->motion.body;
    int all = check->description->dimension == 3 ? FREE_IN_SPACE : FREE_IN_PLANE;
    if (!density && !mass)
        return (body->freedoms == all && isnan(body->center_of_mass[0]) && isnan(body->inertia[2])) ||
               refuse(check, "", "has the keys of a free solid, but no density or mass");
    if (density && mass && density->layer != mass->layer)
        *(density->layer < mass->layer ? &body->density : &body->mass) = INFINITY;
    if (isfinite(body->density) && isfinite(body->mass))
        return refuse(check, "mass", "follows from the density; give only one of them");
    body->is_free = isfinite(body->density) || isfinite(body->mass);
    if (!body->is_free)
        return true;
    if (wall->on_name)
        return refuse(check, isfinite(body->mass) ? "mass" : "density",
                      "a solid that is on another is part of it. Give that one the whole mass and its center_of_mass, "
                      "or join the two with a [hinge]");
    if (key_against_freedom(wall))
        return refuse(check, key_against_freedom(wall),
                      "does not apply to a solid with a density or mass, which moves by itself; a [hinge] or a "
                      "[spring] can hold it");
    for (int axis = 0; axis < 3; axis++) {
        if (motion->velocity[axis] != 0 && !(body->freedoms >> axis & 1))
            return refuse(check, "velocity", "is along %c, which is not among the axes of `free`", 'x' + axis);
        if (motion->angular_velocity * motion->axis[axis] != 0 && !(body->freedoms >> (3 + axis) & 1))
            return refuse(check, "angular_velocity", "needs r%c among the axes of `free`", 'x' + axis);
    }
    return true;
}

static bool check_joint(checker check, case_joint *joint)
{
    const weir_case *description = check.description;
    check.title = joint->section;
    if (!find_wall(&check, "on", joint->on_name, &joint->on) || !find_wall(&check, "to", joint->to_name, &joint->to))
        return false;
    joint->on = description->walls[joint->on].carrier;
    joint->to = joint->to < 0 ? -1 : description->walls[joint->to].carrier;
    if (joint->on == joint->to)
        return refuse(&check, "to", "moves with %s, so there is nothing to join", joint->on_name);
    if (!description->walls[joint->on].motion.body.is_free)
        return refuse(&check, "on", "[%s] is not free; give it a density or a mass",
                      description->walls[joint->on].shape.section);
    if (isnan(joint->length))
        joint->length = hypot(hypot(joint->at[0] - joint->anchor[0], joint->at[1] - joint->anchor[1]),
                              joint->at[2] - joint->anchor[2]);
    return true;
}

static bool check_walls(checker *check)
{
    for (size_t i = 0; i < check->description->wall_count; i++) {
        case_wall *wall = &check->description->walls[i];
        bool is_solid = i > 0 || !check->description->has_tank;
        if (!check_shape(check, &wall->shape, is_solid) || !check_lid(check, wall) ||
            (is_solid && !check_body(check, wall)) || !check_motion(check, &wall->motion))
            return false;
        if (is_solid && text_same(wall->name, "tank"))
            return refuse(check, "", "probes know [tank] by that name; give the solid another");
        if (!find_carrier(check, (int)i))
            return false;
    }
    return true;
}

static bool check_simulation(checker *check)
{
    const weir_case *description = check->description;
    const case_wall *tank = description->has_tank ? description->walls : NULL;
    check->title = "simulation";
    if (isinf(description->duration) && !description->steps)
        return refuse(check, "", "needs a duration or a number of steps");
    if (description->periodic &&
        (!tank || tank->shape.type != SHAPE_BOX || !is_zero(tank->shape.rotate) || tank->motion.moves))
        return refuse(check, "periodic", "needs a [tank] that is a box, neither rotated nor moving");
    bool has_effects = false; /* which may bring water */
    FOR_EACH_IN (section, check->config)
        has_effects |= section_is_effect(section);
    if (!description->water_count && !has_effects)
        return fail(check->error, WEIR_BAD_INPUT, "%s: there is no water; add a section such as [water.column]",
                    check->config->name);
    for (size_t i = 0; i < description->water_count; i++)
        if (!check_shape(check, &description->waters[i].shape, false))
            return false;
    return true;
}

static bool has_ending(const case_probe *probe, int dimension, const char *ending)
{
    column_endings endings = probe_columns(probe, dimension);
    for (int k = 0; k < endings.count; k++)
        if (text_same(endings.of[k], ending))
            return true;
    return false;
}

/* Only a column of the probe's bare name can collide: with the series' own, or with one of another probe's. */
static bool check_columns(const checker *check, const case_probe *probe)
{
    const weir_case *description = check->description;
    if (!has_ending(probe, description->dimension, ""))
        return true;
    bool taken = (text_same(probe->name, "velocity_error") && description->exact_velocity.word < 0) ||
                 (text_same(probe->name, "pressure_error") && description->exact_pressure.word < 0);
    for (int k = 0; k < STANDARD_COLUMNS; k++)
        taken |= text_same(probe->name, standard_columns[k]);
    if (taken)
        return refuse(check, "", "series.csv already has a column %s; give the probe another name", probe->name);
    const char *ending = strrchr(probe->name, '_');
    if (!ending)
        return true;
    char stem[LONGEST_NAME + 1];
    snprintf(stem, sizeof stem, "%.*s", (int)(ending - probe->name), probe->name);
    for (const case_probe *other = description->probes; other < description->probes + description->probe_count; other++)
        if (text_same(other->name, stem) && has_ending(other, description->dimension, ending))
            return refuse(check, "", "[probe.%s] already has a column %s; give the probe another name", stem,
                          probe->name);
    return true;
}

/* A region may be flat, as a window or a patch of a wall is. One that its probe misses would read 0 for ever. */
static bool check_region(const checker *check, const case_probe *probe)
{
    bool is_at_point = probe->type == PROBE_PRESSURE || probe->type == PROBE_VELOCITY;
    for (int axis = 0; axis < check->description->dimension; axis++) {
        double low = isinf(probe->min[axis]) ? -INFINITY : probe->min[axis], high = probe->max[axis];
        if (high < low)
            return refuse(check, "max", "must not be below min, but along %c it is %g and min is %g", 'x' + axis, high,
                          low);
        bool is_normal = probe->type == PROBE_FLOW && fabs(probe->direction[axis]) == 1;
        if ((is_at_point || is_normal) && (probe->at[axis] < low || probe->at[axis] > high))
            return refuse(check, "at", "lies outside min and max along %c", 'x' + axis);
    }
    return true;
}

static bool check_probe(checker check, case_probe *probe, weir_log log)
{
    char title[LONGEST_NAME + 1];
    snprintf(title, sizeof title, "probe.%s", probe->name);
    check.title = title;
    if (probe->reference && access(probe->reference, R_OK) != 0)
        say(log, WEIR_WARNING, "%s: %s.reference: cannot read %s: %s; the probe will not be scored",
            place_of(&check, "reference"), title, probe->reference, strerror(errno));
    return find_wall(&check, "on", probe->on_name, &probe->on) && check_columns(&check, probe) &&
           check_region(&check, probe);
}

bool case_check(weir_case *description, const weir_config *config, weir_log log, weir_error *error)
{
    checker check = {description, config, "", error};
    if (!check_walls(&check) || !check_simulation(&check))
        return false;
    for (size_t i = 0; i < description->joint_count; i++)
        if (!check_joint(check, &description->joints[i]))
            return false;
    for (size_t i = 0; i < description->probe_count && description->probes[i].type != PROBE_TENSION; i++)
        if (!check_probe(check, &description->probes[i], log))
            return false;
    return true;
}
