/* The tank and the solids, as a program reads and steers them. */
#include "config/text.h"
#include "simulation/parts.h"

#define DEGREE (M_PI / 180)

/* The index of the wall, or -1. */
static int wall_named(const weir_case *description, const char *name, weir_error *error)
{
    name_search search = {.word = name};
    for (size_t k = 0; k < description->wall_count; k++) {
        if (text_same(name, description->walls[k].name))
            return (int)k;
        consider_name(&search, description->walls[k].name);
    }
    if (search.nearest)
        fail(error, WEIR_BAD_INPUT, "there is no wall \"%.150s\"; did you mean %s?", name, search.nearest);
    fail(error, WEIR_BAD_INPUT, "the case has no tank and no solid");
    return -1;
}

bool weir_read_body(const weir_simulation *sim, const char *name, weir_body *body, weir_error *error)
{
    int wall = wall_named(sim->description, name, error);
    if (wall < 0)
        return false;
    const body_state *state = &sim->shapes->states[sim->description->walls[wall].carrier];
    for (int k = 0; k < 3; k++) {
        body->position[k] = wall_pivot(sim->description, (size_t)wall)[k] + state->shift.at[k];
        body->turn[k] = state->axis.at[k] * state->angle / DEGREE;
        body->velocity[k] = state->velocity.at[k];
        body->angular_velocity[k] = state->angular_velocity.at[k] / DEGREE;
        body->acceleration[k] = state->acceleration.at[k];
        body->angular_acceleration[k] = state->angular_acceleration.at[k] / DEGREE;
    }
    return true;
}

bool weir_steer(weir_simulation *sim, const char *name, const double velocity[3], const double angular_velocity[3],
                double seconds, weir_error *error)
{
    int index = wall_named(sim->description, name, error);
    if (index < 0)
        return false;
    const case_wall *wall = &sim->description->walls[index];
    if (wall->carrier != index)
        return fail(error, WEIR_BAD_INPUT, "[%s] moves with [%s]; steer that", wall->shape.section,
                    sim->description->walls[wall->carrier].shape.section);
    const case_body *body = &wall->motion.body;
    if (!wall->motion.steered && !body->is_free)
        return fail(error, WEIR_BAD_INPUT, "[%s] needs steered = on to be steered", wall->shape.section);
    dpoint linear = velocity ? dpoint_from(velocity) : (dpoint){0};
    dpoint angular = angular_velocity ? dpoint_scale(dpoint_from(angular_velocity), DEGREE) : (dpoint){0};
    if (!(dpoint_length(linear) + dpoint_length(angular) < 1e9 && seconds >= 0 && isfinite(seconds)))
        return fail(error, WEIR_BAD_INPUT, "steering [%s] needs finite velocities, and a time that is not negative",
                    wall->shape.section);
    if (sim->description->dimension == 2 && (linear.at[2] != 0 || angular.at[0] != 0 || angular.at[1] != 0))
        return fail(error, WEIR_BAD_INPUT, "in 2D [%s] moves along x and y, and turns about z", wall->shape.section);
    for (int k = 0; body->is_free && k < 6; k++)
        if (seconds > 0 || sim->shapes->states[index].stage != STAGE_FREE ||
            ((k < 3 ? linear : angular).at[k % 3] != 0 && !(body->freedoms >> k & 1)))
            return fail(error, WEIR_BAD_INPUT,
                        "[%s] is free: it takes new velocities only at once, along the axes of `free`, and from its "
                        "`start` on",
                        wall->shape.section);
    if (!failed(&sim->run))
        steer_wall(&sim->walls, index, linear, angular, seconds);
    return runtime_outcome(&sim->run, error);
}
