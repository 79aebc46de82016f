/* What moves the walls: the case's prescribed motions, or a program. Free solids have a part of their own. */
#include "walls/walls.h"

static void speed_up(body_state *state, double dt)
{
    state->shift = dpoint_along(state->shift, dpoint_along(state->velocity, state->acceleration, dt / 2), dt);
    dpoint mean_spin = dpoint_along(state->angular_velocity, state->angular_acceleration, dt / 2);
    state_turn(state, dpoint_scale(mean_spin, dt));
    state->velocity = dpoint_along(state->velocity, state->acceleration, dt);
    state->angular_velocity = dpoint_along(state->angular_velocity, state->angular_acceleration, dt);
}

static void follow_program(body_state *state, double dt)
{
    double speeding = fmin(dt, state->speeding_left);
    speed_up(state, speeding);
    state->speeding_left -= speeding;
    if (speeding == dt)
        return;
    state->acceleration = state->angular_acceleration = (dpoint){0};
    speed_up(state, dt - speeding);
}

void move_walls(wall_system *walls, double time)
{
    geometry *shapes = walls->shapes;
    if (!shapes->moves)
        return;
    for (size_t k = 0; k < walls->description->wall_count; k++)
        if (shapes->states[k].taken_over)
            follow_program(&shapes->states[k], walls->run->summary.dt);
    geometry_pose(shapes, time);
    if (walls->description->periodic)
        geometry_check_periodic(shapes, &walls->run->error);
    pose_walls(walls);
}

void steer_wall(wall_system *walls, int wall, dpoint velocity, dpoint angular_velocity, double seconds)
{
    body_state *state = &walls->shapes->states[wall];
    double rate = seconds > 0 ? 1 / seconds : 0;
    if (seconds == 0)
        state->velocity = velocity, state->angular_velocity = angular_velocity;
    state->acceleration = dpoint_scale(dpoint_between(state->velocity, velocity), rate);
    state->angular_acceleration = dpoint_scale(dpoint_between(state->angular_velocity, angular_velocity), rate);
    state->taken_over = !walls->description->walls[wall].motion.body.is_free;
    state->speeding_left = seconds;
    pose_walls(walls);
    place_walls(walls);
}
