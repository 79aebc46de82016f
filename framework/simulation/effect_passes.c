/* The host's side of an effect: where it acts, and what becomes of its acceleration. */
#include "particles/host_fields.h"
#include "simulation/arguments.h"

#include <weir/effect.h>

WEIR_FIELD(vector, host_effects, WEIR_SHARED);      /* m/s^2: the sum of their accelerations */
WEIR_FIELD(vector, host_wall_gravity, WEIR_SHARED); /* wall_gravity, before any body force added to it */
WEIR_FIELD(vector, host_wall_share, WEIR_SHARED);   /* m/s^2: wall_acceleration, before any effect added to it */

/* `at` is in cells, and within the grid. */
WEIR_INLINE region_node interpolate(const region_grid *grid, const float at[3])
{
    region_node sum = {0, 0};
    for (int corner = 0; corner < 1 << WEIR_DIMENSION; corner++) {
        float weight = 1;
        int32_t index = 0;
        for (int axis = WEIR_DIMENSION - 1; axis >= 0; axis--) {
            int32_t cell = (int32_t)at[axis], high = corner >> axis & 1;
            weight *= high ? at[axis] - (float)cell : 1 - (at[axis] - (float)cell);
            index = index * (grid->cells[axis] + 1) + cell + high;
        }
        sum.distance += weight * grid->nodes[index].distance;
        sum.depth += weight * grid->nodes[index].depth;
    }
    return sum;
}

WEIR_PASS(locate_in_region, WEIR_FLUID, READS(position), WRITES(in_region, region_depth))
{
    GIVEN(region_arguments);
    const region_grid *grid = &given->grid;
    vector place = wrapped(own(position), &given->periodic);
    real inside = splat(grid->nodes ? 0.0f : 1.0f), depth = zero, cells[3] = {place.x, place.y, place.z};
    mask within = zero == 0.0f;
    for (int axis = 0; grid->nodes && axis < WEIR_DIMENSION; axis++) {
        cells[axis] = (cells[axis] - grid->low[axis]) / grid->cell[axis];
        within &= (cells[axis] >= 0.0f) & (cells[axis] < (float)grid->cells[axis]);
    }
    for (uint32_t lanes = grid->nodes ? lane_bits(within) : 0, lane = 0; lanes >> lane; lane++) {
        float at[3] = {WEIR_LANE(cells[0], lane), WEIR_LANE(cells[1], lane), WEIR_LANE(cells[2], lane)};
        region_node found = {0, 0};
        if (lanes >> lane & 1)
            found = interpolate(grid, at);
        WEIR_LANE(inside, lane) = found.distance < 0 ? 1 : 0;
        WEIR_LANE(depth, lane) = found.distance < 0 ? float_most(found.depth, 0) : 0;
    }
    put(in_region, inside);
    put(region_depth, depth);
}

WEIR_PASS(add_effect, WEIR_FLUID, READS(host_effects, effect_acceleration, in_region), WRITES(host_effects))
{
    GIVEN(effect_arguments);
    put(host_effects, add_scaled(given->is_first ? zero_vector : own(host_effects), own(effect_acceleration),
                                 given->has_shape ? own(in_region) : splat(1.0f)));
}

/* No pressure holds up a force along a periodic axis. */
WEIR_INLINE vector as_weight(vector force, const periodic_box *box)
{
    return make_vector(box->period[0] > 0 ? zero : force.x, box->period[1] > 0 ? zero : force.y,
                       box->period[2] > 0 ? zero : force.z);
}

/* A wall particle takes the mean of the water that it looks at. */
WEIR_PASS(weigh_wall_particles, WEIR_WALL, READS(wall_gravity), NEIGHBOURS(host_effects),
          WRITES(wall_gravity, host_wall_gravity))
{
    GIVEN(periodic_box);
    real weights = zero;
    vector sum = zero_vector;
    WEIR_NEIGHBOURS (n) {
        weights += n.w;
        sum = add_scaled(sum, other(host_effects, n), n.w);
    }
    put(host_wall_gravity, own(wall_gravity));
    put(wall_gravity, add_scaled(own(wall_gravity), as_weight(sum, given), 1.0f / max(weights, tiny)));
}

/* Gravity is the last vector of a near_wall. This field keeps all three as they were. */
WEIR_DESCRIBE_FIELD(host_nearest_gravity, WEIR_SHARED, 3 * WEIR_DIMENSION);
#define put_columns(field, first, value)                                                                               \
    weir_store_vector(weir_slots->put_##field, weir_here.launch->stride[WEIR_FLUID],                                   \
                      (uint64_t)(first)*weir_here.launch->stride[WEIR_FLUID] + weir_here.index, value)
#define put_gravity(k, value) put_columns(nearest_walls, ((k) + 1) * WEIR_NEAR_WALL_COLUMNS - WEIR_DIMENSION, value)

WEIR_PASS(weigh_nearest_walls, WEIR_FLUID, READS(nearest_walls, host_effects),
          WRITES(nearest_walls, host_nearest_gravity))
{
    GIVEN(periodic_box);
    for (int k = 0; k < 3; k++) {
        vector gravity = own_wall(k).gravity;
        put_columns(host_nearest_gravity, k * WEIR_DIMENSION, gravity);
        put_gravity(k, add(gravity, as_weight(own(host_effects), given)));
    }
}

WEIR_PASS(relieve_nearest_walls, WEIR_FLUID, READS(host_nearest_gravity), WRITES(nearest_walls))
{
    for (int k = 0; k < 3; k++)
        put_gravity(k, weir_load_columns(WEIR_OWN_PLACE(weir_slots->own_host_nearest_gravity), k * WEIR_DIMENSION));
}

WEIR_PASS(join_effects, WEIR_FLUID, READS(wall_acceleration, host_effects), WRITES(wall_acceleration, host_wall_share))
{
    GIVEN(effect_arguments);
    vector walls = given->walls_push ? own(wall_acceleration) : zero_vector;
    if (given->walls_push)
        put(host_wall_share, walls);
    put(wall_acceleration, given->is_first ? walls : add(walls, own(host_effects)));
}

WEIR_PASS(kick_by_effects, WEIR_FLUID, READS(velocity, host_effects), WRITES(velocity))
{
    put(velocity, add_scaled(own(velocity), own(host_effects), scene->dt));
}

HOST_MODULE("the host's side of effects", &locate_in_region, &add_effect, &weigh_wall_particles, &weigh_nearest_walls,
            &relieve_nearest_walls, &join_effects, &kick_by_effects)
