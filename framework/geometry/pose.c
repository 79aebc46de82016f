/* Where the walls are, and how far they have travelled. */
#include "geometry/bodies.h"

point motion_axis(const case_motion *motion, int dimension)
{
    return dimension == 2 ? point_of(0, 0, motion->axis[2] < 0 ? -1 : 1) : point_unit(point_from(motion->axis));
}

/* Rodrigues's formula, a row at a time. */
void set_rotation(wall_body *body, point axis, double angle)
{
    float cosine = (float)cos(angle), sine = (float)sin(angle), versine = (float)(1 - cos(angle));
    for (int row = 0; row < 3; row++) {
        point unit = axis_direction(row);
        point turned = point_along(point_scale(unit, cosine), point_cross(unit, axis), sine);
        body->rotation[row] = point_along(turned, axis, versine * coordinate(axis, row));
    }
}

void state_quaternion(const body_state *state, double quaternion[4])
{
    quaternion[0] = cos(state->angle / 2);
    for (int k = 0; k < 3; k++)
        quaternion[1 + k] = sin(state->angle / 2) * state->axis.at[k] / dpoint_length(state->axis);
}

/* The turn by `first` and then by `second`, times sin(angle / 2) along its axis. Returns cos(angle / 2). */
static double compose(const double first[4], const double second[4], dpoint *along)
{
    dpoint one = dpoint_from(first + 1), another = dpoint_from(second + 1);
    *along = dpoint_along(dpoint_along(dpoint_cross(another, one), one, second[0]), another, first[0]);
    return first[0] * second[0] - dpoint_dot(one, another);
}

void state_turn(body_state *state, dpoint rotation)
{
    double size = dpoint_length(rotation), before[4], further[4];
    if (dpoint_length(dpoint_cross(rotation, state->axis)) <= 1e-12 * size) {
        state->angle += dpoint_dot(rotation, state->axis);
        return;
    }
    dpoint along;
    state_quaternion(state, before);
    state_quaternion(&(body_state){.axis = rotation, .angle = size}, further);
    double cosine = compose(before, further, &along), sine = dpoint_length(along);
    state->angle = 2 * atan2(sine, cosine);
    if (sine > 0)
        state->axis = dpoint_scale(along, 1 / sine);
}

dpoint state_turned(const body_state *state, dpoint direction)
{
    dpoint across = dpoint_cross(state->axis, direction);
    return dpoint_along(dpoint_along(direction, across, sin(state->angle)), dpoint_cross(state->axis, across),
                        1 - cos(state->angle));
}

void geometry_pose(geometry *shapes, double time)
{
    for (size_t k = 0; k < shapes->description->wall_count; k++) {
        const case_motion *motion = &shapes->description->walls[k].motion;
        body_state *state = &shapes->states[k];
        if (motion->body.is_free && state->stage == STAGE_HELD)
            state->axis = (dpoint){{0, 0, 1}};
        if (state->taken_over || motion->body.is_free)
            continue;
        motion_state given = motion_at(motion, time), added = state->correction;
        point axis = motion_axis(motion, shapes->description->dimension);
        state->shift = dpoint_along(dpoint_from(given.shift), dpoint_from(added.shift), 1);
        state->velocity = dpoint_along(dpoint_from(given.velocity), dpoint_from(added.velocity), 1);
        state->acceleration = dpoint_along(dpoint_from(given.acceleration), dpoint_from(added.acceleration), 1);
        state->axis = dpoint_of(axis);
        state->angle = given.angle + added.angle;
        state->angular_velocity =
            dpoint_of(point_scale(axis, (float)(given.angular_velocity + added.angular_velocity)));
        state->angular_acceleration =
            dpoint_of(point_scale(axis, (float)(given.angular_acceleration + added.angular_acceleration)));
    }
    geometry_place(shapes);
}

/* A wall with periodic copies is kept within half a period of its start, where the copies cover the tank. */
static dpoint wrapped_shift(const geometry *shapes, size_t wall, const body_state *states)
{
    dpoint shift = states[shapes->description->walls[wall].carrier].shift;
    for (int axis = 0; axis < 3; axis++)
        if (shapes->host_bodies[wall].wraps >> axis & 1)
            shift.at[axis] = remainder(shift.at[axis], 2 * coordinate(shapes->tank.high, axis));
    return shift;
}

void geometry_place(geometry *shapes)
{
    for (size_t k = 0; k < shapes->description->wall_count; k++) {
        const body_state *state = &shapes->states[shapes->description->walls[k].carrier];
        wall_body *body = &shapes->bodies[k];
        set_rotation(body, point_from(state->axis.at), state->angle);
        body->shift = point_from(wrapped_shift(shapes, k, shapes->states).at);
        body->velocity = point_from(state->velocity.at);
        body->acceleration = point_from(state->acceleration.at);
        body->angular_velocity = point_from(state->angular_velocity.at);
        body->angular_acceleration = point_from(state->angular_acceleration.at);
    }
}

void geometry_take_reference(geometry *shapes)
{
    memcpy(shapes->reference_states, shapes->states, shapes->description->wall_count * sizeof(body_state));
}

double geometry_travel(const geometry *shapes)
{
    double farthest = 0;
    for (size_t k = 0; k < shapes->description->wall_count; k++) {
        if (!shapes->bodies[k].moves)
            continue;
        int carrier = shapes->description->walls[k].carrier;
        body_state back = shapes->reference_states[carrier];
        double undone[4], now[4];
        dpoint half_chord;
        back.angle = -back.angle;
        state_quaternion(&back, undone);
        state_quaternion(&shapes->states[carrier], now);
        compose(undone, now, &half_chord);
        double shift = dpoint_length(dpoint_between(wrapped_shift(shapes, k, shapes->reference_states),
                                                    wrapped_shift(shapes, k, shapes->states)));
        farthest = fmax(farthest, shift + 2 * dpoint_length(half_chord) * shapes->host_bodies[k].radius);
    }
    return farthest;
}

double geometry_unforeseen_speed(const geometry *shapes)
{
    double top = 0;
    for (size_t k = 0; k < shapes->description->wall_count; k++) {
        const wall_body *body = &shapes->bodies[k];
        if (!motion_is_foreseen(wall_motion(shapes->description, k)))
            top = fmax(top, point_length(body->velocity) +
                                point_length(body->angular_velocity) * shapes->host_bodies[k].reach);
    }
    return top;
}

float geometry_period(const geometry *shapes, size_t wall, int axis)
{
    return shapes->host_bodies[wall].wraps >> axis & 1 ? 2 * coordinate(shapes->tank.high, axis) : 0;
}

bounds geometry_bounds(const geometry *shapes, size_t wall)
{
    bounds box = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        box = bounds_with(box,
                          body_place(&shapes->bodies[wall], bounds_corner(shapes->host_bodies[wall].stored, corner)));
    return box;
}

bounds geometry_extent(const geometry *shapes)
{
    bounds box = shapes->scene;
    for (size_t k = 0; k < shapes->description->wall_count; k++)
        if (!motion_is_foreseen(wall_motion(shapes->description, k)))
            box = bounds_join(box, geometry_bounds(shapes, k));
    return box;
}

bool geometry_check_periodic(const geometry *shapes, weir_error *error)
{
    const weir_case *description = shapes->description;
    for (size_t k = 0; k < description->wall_count; k++)
        for (int axis = 0; axis < 3 && !motion_is_foreseen(wall_motion(description, k)); axis++) {
            bounds box = geometry_bounds(shapes, k);
            float farthest = fmaxf(-coordinate(box.low, axis), coordinate(box.high, axis));
            bool is_followed =
                shapes->host_bodies[k].wraps >> axis & 1
                    ? point_distance(shapes->bodies[k].rotation[axis], axis_direction(axis)) < 1e-5f
                    : farthest + description->support * description->spacing < coordinate(shapes->tank.high, axis);
            if (is_periodic(shapes, axis) && !is_followed)
                return fail(error, WEIR_FAILED,
                            "[%s] is at the periodic faces along %c, and may turn. Only a solid that cannot turn, or "
                            "only about that axis, can cross them; or make the tank longer",
                            description->walls[k].shape.section, 'x' + axis);
        }
    return true;
}
