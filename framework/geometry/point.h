/* Arithmetic on points, and a body's pose, for device and host alike. */
#ifndef WEIR_POINT_H
#define WEIR_POINT_H

#include "geometry/wall_arrays.h"

/* fminf and fmaxf are library calls on the CPU. */
WEIR_INLINE float float_least(float a, float b)
{
    return a < b ? a : b;
}

WEIR_INLINE float float_most(float a, float b)
{
    return a > b ? a : b;
}

WEIR_INLINE float float_within(float value, float low, float high)
{
    return float_least(float_most(value, low), high);
}

WEIR_INLINE point point_of(float x, float y, float z)
{
    point result = {x, y, z};
    return result;
}

WEIR_INLINE float coordinate(point at, int axis)
{
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

WEIR_INLINE point point_from(const double at[3])
{
    return point_of((float)at[0], (float)at[1], (float)at[2]);
}

WEIR_INLINE point point_add(point a, point b)
{
    return point_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

WEIR_INLINE point point_subtract(point a, point b)
{
    return point_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

/* To the nearest of a box's planes; negative outside. */
WEIR_INLINE float room_within(bounds box, point at)
{
    return float_least(
        float_least(float_least(at.x - box.low.x, box.high.x - at.x), float_least(at.y - box.low.y, box.high.y - at.y)),
        float_least(at.z - box.low.z, box.high.z - at.z));
}

WEIR_INLINE point point_scale(point a, float factor)
{
    return point_of(a.x * factor, a.y * factor, a.z * factor);
}

/* from + amount * direction */
WEIR_INLINE point point_along(point from, point direction, float amount)
{
    return point_add(from, point_scale(direction, amount));
}

WEIR_INLINE float point_dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WEIR_INLINE point point_cross(point a, point b)
{
    return point_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

WEIR_INLINE float point_length(point a)
{
    return sqrtf(point_dot(a, a));
}

WEIR_INLINE float point_distance(point a, point b)
{
    return point_length(point_subtract(a, b));
}

/* The null vector stays null. */
WEIR_INLINE point point_unit(point a)
{
    float size = point_length(a);
    return size > 0 ? point_scale(a, 1 / size) : a;
}

/* One of the unit vectors that are at right angles to `normal`; in 2D, one in the plane. */
WEIR_INLINE point point_tangent(point normal)
{
    return point_unit(point_cross(normal, fabsf(normal.z) < 0.7f ? point_of(0, 0, 1) : point_of(1, 0, 0)));
}

/* A ring round `axis` is sampled at so many points; in 2D they are its two in the plane. */
WEIR_INLINE int ring_count(int dimension)
{
    return dimension == 2 ? 2 : 8;
}

WEIR_INLINE point ring_point(point centre, point axis, float radius, int index, int count)
{
    point across = point_tangent(axis);
    float angle = 2 * (float)M_PI * (float)index / (float)count;
    return point_along(point_along(centre, across, radius * cosf(angle)), point_cross(axis, across),
                       radius * sinf(angle));
}

WEIR_INLINE point body_turn(const wall_body *body, point direction)
{
    if (!body->moves)
        return direction;
    return point_of(point_dot(body->rotation[0], direction), point_dot(body->rotation[1], direction),
                    point_dot(body->rotation[2], direction));
}

/* Where a stored point is now. */
WEIR_INLINE point body_place(const wall_body *body, point stored)
{
    if (!body->moves)
        return stored;
    return point_add(body_turn(body, point_subtract(stored, body->pivot)), point_add(body->pivot, body->shift));
}

/* From the pivot, where it is now. */
WEIR_INLINE point body_arm(const wall_body *body, point now)
{
    return point_subtract(now, point_add(body->pivot, body->shift));
}

/* The inverse of body_place. */
WEIR_INLINE point body_stored(const wall_body *body, point now)
{
    if (!body->moves)
        return now;
    point arm = body_arm(body, now), turned = point_scale(body->rotation[0], arm.x);
    turned = point_along(point_along(turned, body->rotation[1], arm.y), body->rotation[2], arm.z);
    return point_add(turned, body->pivot);
}

WEIR_FUNCTION point body_velocity(const wall_body *body, point now, int lid)
{
    point sliding = lid ? body_turn(body, body->lid_velocity) : point_of(0, 0, 0);
    if (!body->moves)
        return sliding;
    return point_add(sliding, point_add(body->velocity, point_cross(body->angular_velocity, body_arm(body, now))));
}

WEIR_FUNCTION point body_acceleration(const wall_body *body, point now)
{
    if (!body->moves)
        return point_of(0, 0, 0);
    point arm = body_arm(body, now);
    point centripetal = point_cross(body->angular_velocity, point_cross(body->angular_velocity, arm));
    return point_add(body->acceleration, point_add(point_cross(body->angular_acceleration, arm), centripetal));
}

#endif
