/* Walls without particles: each nearby wall counts as a half space filled with the starting lattice. */
#ifndef WEIR_PHYSICS_HALF_SPACE_H
#define WEIR_PHYSICS_HALF_SPACE_H

#include <weir/matrix.h>
#include <weir/physics/walls.h>

WEIR_FIELD(vector, pair_drag_velocity, WEIR_SCRATCH); /* m/s^2: the walls' velocities, each times its drag */
WEIR_FIELD(real, pair_drag, WEIR_SCRATCH);            /* 1/s */
WEIR_FIELD(weir_matrix, pair_moment,
           WEIR_SCRATCH); /* -sum V grad W r^T: the walls' share of a linear field's gradient */

/* How much the wall `near` counts. At a blunt corner two half spaces are nearly one, so the nearer wall takes over: the
 * other has faded out by the time that the particle's foot on it passes the corner. At right angles both count in full.
 */
WEIR_INLINE real blunt_corner_weight(near_wall near, near_wall beside, float spacing)
{
    real cosine = dot(near.normal, beside.normal);
    real own_distance = max(near.distance, 0.05f * spacing), distance = max(beside.distance, 0.05f * spacing);
    real width = max(cosine * (1.0f - cosine), 1e-3f) * (own_distance + distance);
    return clamp((distance - cosine * own_distance) / width, zero, 1.0f);
}

/* Fills the private wall pair. Walls that meet combine as 1 - prod(1 - Z). */
WEIR_PASS(sum_half_spaces, WEIR_FLUID, READS(nearest_walls, support),
          WRITES(pair_fill, pair_gradient, pair_velocity, pair_drag, pair_drag_velocity, pair_moment))
{
    real open = splat(1.0f), flux = zero, drag = zero;
    vector gradient = zero_vector, drag_velocity = zero_vector;
    weir_matrix across = zero_matrix; /* what the moment has along the normals, beyond the fill */
    for (int k = 0; k < 3 && any(own_wall(k).distance < WEIR_FAR); k++) {
        if (!any(own_wall(k).distance < own(support)))
            continue;
        near_wall near = own_wall(k);
        real distance = clamp(near.distance, zero, own(support)), fill = zero, slope = zero, moment = zero;
        /* The pair has the particle's own pressure, so close by it must also move as its mirror image does, or its
         * force would do work that no compression stores. A spacing further off, the lattice stands still. */
        real retreat = distance - 0.5f * scene->spacing;
        retreat *= square(clamp(1.0f - retreat / scene->spacing, zero, 1.0f));
        for (int layer = 0; ((float)layer + 0.5f) * scene->spacing < scene->largest_support; layer++) {
            real height = distance + retreat + ((float)layer + 0.5f) * scene->spacing;
            kernel_value sum = kernel_over_layer(scene, height, own(support));
            fill += sum.w;
            slope -= sum.slope * height;
            moment -= sum.slope * square(height);
        }
        for (int j = 0; j < 3 && any(own_wall(1).distance < WEIR_FAR); j++) {
            real weight = j == k ? splat(1.0f) : blunt_corner_weight(near, own_wall(j), scene->spacing);
            fill *= weight;
            slope *= weight;
            moment *= weight;
        }
        gradient = add_scaled(scale(gradient, 1.0f - fill), near.normal, -slope * open);
        across = matrix_add_outer(matrix_scale(across, 1.0f - fill), near.normal,
                                  scale(near.normal, (moment - fill) * open));
        /* Only a wall's motion along its normal compresses: a sliding lid must not seem to move the wall beside it. */
        flux = flux * (1.0f - fill) - slope * open * dot(near.velocity, near.normal);
        open *= 1.0f - fill;
        /* The shear stress nu v / s, spread over the water by |grad Z|, whose integral is one half. */
        real wall_drag = near.no_slip * 2.0f * scene->viscosity * slope / max(distance, 0.25f * scene->spacing);
        drag += wall_drag;
        drag_velocity = add_scaled(drag_velocity, near.velocity, wall_drag);
    }
    put(pair_fill, 1.0f - open);
    put(pair_gradient, gradient);
    put(pair_velocity, scale(gradient, flux / max(dot(gradient, gradient), tiny)));
    put(pair_moment, matrix_blend(across, splat(1.0f), 1.0f - open));
    put(pair_drag, drag);
    put(pair_drag_velocity, drag_velocity);
}

/* What the pair's pressure term leaves out: no-slip friction, and the weight of the water that the wall stands for.
 * The latter fades with the pressure, or drops would hang on dry walls. */
#define HALF_SPACE_FIELDS velocity, pressure, nearest_walls, pair_fill, pair_moment, pair_drag, pair_drag_velocity
#define half_space_acceleration()                                                                                      \
    add(add_scaled(own(pair_drag_velocity), own(velocity), -own(pair_drag)),                                           \
        scale(matrix_times(own(pair_moment), own_wall(0).gravity),                                                     \
              -min(1.0f, own(pressure) / max(scene->density * scene->spacing * length(own_wall(0).gravity), 1e-12f))))

#endif
