/* A plugin for testing devices without the engine. */
#include "kernels.h"
#include <weir/plugin.h>

WEIR_KERNEL(add_item, item_arguments)
{
    given->values[item] += given->factor * item;
}

WEIR_KERNEL(lower_least, item_arguments)
{
    weir_lower(given->least, (uint64_t)given->values[item] << 32 | item);
}

WEIR_KERNEL(copy_previous, item_arguments)
{
    given->values[item + 1] = given->values[item] + 1;
}

WEIR_PASS(sum_pairs, WEIR_FLUID, NEIGHBOURS(pressure), WALL_NEIGHBOURS(volume), WRITES(density, velocity))
{
    real sum = zero;
    vector gradient = zero_vector;
    WEIR_NEIGHBOURS (n)
        sum += other(pressure, n) * n.w;
    WEIR_WALL_NEIGHBOURS (n)
        gradient = add_scaled(gradient, n.gradient, wall(volume, n));
    put(density, sum);
    put(velocity, gradient);
}

WEIR_PASS(inherit, WEIR_WALL, PARENT(velocity, id), WRITES(velocity, sibling))
{
    put(velocity, parent(velocity));
    put(sibling, parent(id));
}

WEIR_PASS(invert, WEIR_FLUID, READS(pressure), WRITES(density))
{
    put(density, 1.0f / own(pressure));
}

WEIR_PLUGIN(.name = "test-kernels",
            .hooks = &(const test_kernels){&add_item, &lower_least, &copy_previous, &sum_pairs, &inherit, &invert})
