/* Passes that follow the water's motion, and its reaction on the walls. */
#include "particles/host_fields.h"
#include "walls/arguments.h"

/* How much further a particle can go before it may meet a wall. */
#define free_path() (own(host_clearance) - length(subtract(own(position), own(host_reference))) - given->travel)

WEIR_PASS(measure_motion, WEIR_FLUID, READS(position, velocity, host_reference, host_clearance, host_waived))
{
    GIVEN(motion_arguments);
    vector moved = subtract(own(position), own(host_reference));
    raise_maximum(&given->counters->moved, dot(moved, moved), weir_here);
    raise_maximum(&given->counters->spent, length(moved) + own(host_waived), weir_here);
    raise_maximum(&given->counters->speed, dot(own(velocity), own(velocity)), weir_here);
    if (*(volatile uint64_t *)&given->counters->near_wall && any(free_path() <= 0.0f))
        weir_lower(&given->counters->near_wall, 0);
}

/* Before a rebuild: brings particles back along periodic axes, and hands the clearance on. */
WEIR_PASS(wrap_round, WEIR_FLUID, READS(position, host_reference, host_clearance), WRITES(position, host_clearance))
{
    GIVEN(motion_arguments);
    vector inside = wrapped(own(position), &given->periodic), jump = subtract(inside, own(position));
    put(host_clearance, select(dot(jump, jump) > 0.0f, zero, max(free_path(), zero)));
    put(position, inside);
}

WEIR_FIELD(real, host_shifted_pressure, WEIR_SHARED);

WEIR_PASS(shift_pressure, WEIR_FLUID, READS(pressure), WRITES(host_shifted_pressure))
{
    GIVEN(shift_arguments);
    put(host_shifted_pressure, own(pressure) + given->shift);
}

/* A wall particle takes its share of the shift from the water. One with no pressure has none near it. */
WEIR_PASS(shift_wall_pressure, WEIR_WALL, READS(pressure, share), WRITES(host_shifted_pressure))
{
    GIVEN(shift_arguments);
    put(host_shifted_pressure, own(pressure) + select(own(pressure) != 0.0f, (1.0f - own(share)) * given->shift, zero));
}

/* Adds a force that acts along a line through `arm`. */
WEIR_INLINE void add_force(real sum[6], vector arm, vector force)
{
    sum[0] += force.x, sum[1] += force.y, sum[2] += force.z;
    sum[3] += arm.y * force.z - arm.z * force.y;
    sum[4] += arm.z * force.x - arm.x * force.z;
    sum[5] += arm.x * force.y - arm.y * force.x;
}

/* Newton's third law. Of a force that comes from no particle, the further walls take what lies along their normals,
 * and the nearest the rest. */
WEIR_PASS(find_reaction, WEIR_FLUID, READS(position, nearest_walls, fate))
{
    GIVEN(reaction_arguments);
    real sum[6] = {zero, zero, zero, zero, zero, zero}, factor = splat(-scene->density * scene->volume * given->scale);
    vector arm = subtract(own(position), uniform(given->centre));
    vector middle = weir_load_vector(WEIR_OWN_PLACE(given->without_particles));
    add_force(sum, arm, scale(subtract(weir_load_vector(WEIR_OWN_PLACE(given->with_body)), middle), factor));
    vector force = scale(subtract(middle, weir_load_vector(WEIR_OWN_PLACE(given->without_walls))), factor),
           rest = force;
    for (int k = given->without_walls == given->without_particles ? -1 : 2; k >= 0; k--) {
        near_wall near = own_wall(k);
        vector part = rest;
        if (k > 0) {
            vector across = add_scaled(near.normal, own_wall(0).normal, -dot(near.normal, own_wall(0).normal));
            real size = dot(across, across);
            mask felt = (size > 0.1f) & (near.distance + 0.5f * scene->spacing < scene->largest_support);
            part = scale(near.normal, select(felt, dot(force, across) / max(size, 0.1f), zero));
            rest = subtract(rest, part);
        }
        mask counts = (near.body == given->body) & (near.distance < WEIR_FAR);
        add_force(sum, add_scaled(arm, near.normal, -select(counts, near.distance, zero)),
                  select_vector(counts, part, zero_vector));
    }
    mask is_water = (own(fate) & given->ignored) == 0;
    for (int k = 0; k < 6; k++)
        weir_store_real(given->terms, 0, k * weir_here.launch->stride[WEIR_FLUID] + weir_here.index,
                        select(is_water, sum[k], zero));
}

HOST_MODULE("the host's wall passes", &measure_motion, &wrap_round, &shift_pressure, &shift_wall_pressure,
            &find_reaction)
