/* The host's side of an effect: where it acts, and what becomes of its acceleration. */
#include "particles/host_fields.h"
#include "simulation/arguments.h"

#include <weir/effect.h>

WEIR_FIELD(vector, host_wall_share, WEIR_SHARED); /* m/s^2: wall_acceleration, before any effect added to it */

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

WEIR_PASS(begin_effects, WEIR_FLUID, READS(wall_acceleration), WRITES(wall_acceleration, host_wall_share))
{
    GIVEN(int32_t); /* whether the walls have pushed */
    if (*given)
        put(host_wall_share, own(wall_acceleration));
    else
        put(wall_acceleration, zero_vector);
}

WEIR_PASS(add_effect, WEIR_FLUID, READS(wall_acceleration, effect_acceleration, in_region), WRITES(wall_acceleration))
{
    GIVEN(int32_t); /* whether it has a shape */
    put(wall_acceleration,
        add_scaled(own(wall_acceleration), own(effect_acceleration), *given ? own(in_region) : splat(1.0f)));
}

WEIR_PASS(kick_by_effects, WEIR_FLUID, READS(velocity, wall_acceleration), WRITES(velocity))
{
    put(velocity, add_scaled(own(velocity), own(wall_acceleration), scene->dt));
}

HOST_MODULE("the host's side of effects", &locate_in_region, &begin_effects, &add_effect, &kick_by_effects)
