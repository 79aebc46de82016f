/* For effects that add a stress to the solver's own. A first pass works it out from find_flow(), and hands it to
 * put_stress(); apply_stress() then turns it into the effect's acceleration, and into a load on the walls.
 *
 * The divergence is the adjoint of the corrected gradient. So pairs conserve momentum, a stress that resists the strain
 * only ever takes energy, and a free surface bears no traction. */
#ifndef WEIR_PHYSICS_EXTRA_STRESS_H
#define WEIR_PHYSICS_EXTRA_STRESS_H

#include <weir/effect.h>
#include <weir/matrix.h>

WEIR_FIELD(weir_matrix, corrected_stress, WEIR_SCRATCH); /* m^2/s^2: over the density, times the correction */

typedef struct local_flow {
    weir_matrix strain, spin; /* 1/s: the velocity gradient's symmetric part without its trace, and its other part */
    weir_matrix correction;
} local_flow;

/* The root of a : a / 2. Of a stress in simple shear it is the shear stress, and of a strain rate half of du/dy. */
WEIR_INLINE real intensity(weir_matrix a)
{
    return root(0.5f * (dot(a.x, a.x) + dot(a.y, a.y) + dot(a.z, a.z)));
}

/* All of a vector at a wall without slip, and at any other its part along the normal. */
WEIR_INLINE vector gripped(vector a, vector normal, real no_slip)
{
    return select_vector(no_slip > 0.0f, a, scale(normal, dot(a, normal)));
}

#define pair_no_slip() (scene->walls & WEIR_WALLS_NEAREST ? own_wall(0).no_slip : zero)

/* Declares a pass whose body has `flow`, a local_flow. Its further clauses follow the name. */
#define FLOW_FIELDS                                                                                                    \
    READS(velocity, pair_gradient, pair_velocity, nearest_walls, in_region), NEIGHBOURS(velocity),                     \
        WALL_NEIGHBOURS(volume, slip_velocity), WRITES(corrected_stress)

WEIR_INLINE local_flow weir_local_flow(weir_matrix velocities, weir_matrix moment)
{
    weir_matrix correction = renormalisation(moment), half = matrix_scale(matrix_product(velocities, correction), 0.5f);
    weir_matrix strain = matrix_sum(half, matrix_transpose(half));
    local_flow flow = {matrix_blend(strain, splat(1.0f), matrix_trace(strain) * (-1.0f / WEIR_DIMENSION)),
                       matrix_sum(half, matrix_scale(matrix_transpose(half), -1.0f)), correction};
    return flow;
}

/* Declares `flow`, in a pass that declares FLOW_FIELDS. A private pair counts as the particle's image. */
#define find_flow(flow)                                                                                                \
    weir_matrix flow##_moment = zero_matrix, flow##_sum = zero_matrix;                                                 \
    WEIR_NEIGHBOURS (n) {                                                                                              \
        vector weight = scale(n.gradient, -scene->volume);                                                             \
        flow##_moment = matrix_from_upper(matrix_add_outer(flow##_moment, n.r, weight));                               \
        flow##_sum = matrix_add_outer(flow##_sum, subtract(own(velocity), other(velocity, n)), weight);                \
    }                                                                                                                  \
    WEIR_WALL_NEIGHBOURS (n) {                                                                                         \
        vector weight = scale(n.gradient, -wall(volume, n));                                                           \
        flow##_moment = matrix_from_upper(matrix_add_outer(flow##_moment, n.r, weight));                               \
        flow##_sum = matrix_add_outer(flow##_sum, subtract(own(velocity), wall(slip_velocity, n)), weight);            \
    }                                                                                                                  \
    if (scene->walls & WEIR_WALLS_PAIRED) {                                                                            \
        vector towards = direction_of(own(pair_gradient)), slip = subtract(own(pair_velocity), own(velocity));         \
        flow##_moment = matrix_add_outer(flow##_moment, scale(towards, scene->spacing), own(pair_gradient));           \
        flow##_sum =                                                                                                   \
            matrix_add_outer(flow##_sum, scale(gripped(slip, towards, pair_no_slip()), 2.0f), own(pair_gradient));     \
    }                                                                                                                  \
    local_flow flow = weir_local_flow(flow##_sum, flow##_moment) /* NOLINT(bugprone-macro-parentheses) */

/* `stress` is over the density. The water has it inside the region, and pulls on that outside. */
#define put_stress(flow, stress)                                                                                       \
    put(corrected_stress, matrix_scale(matrix_product(stress, (flow).correction), own(in_region)))

/* A wall has the stress of the water that it acts on. */
WEIR_PASS(sum_stress, WEIR_FLUID, READS(corrected_stress, pair_gradient, nearest_walls), NEIGHBOURS(corrected_stress),
          WALL_NEIGHBOURS(volume, normal, no_slip), WRITES(effect_acceleration))
{
    weir_matrix stress = own(corrected_stress);
    vector sum = zero_vector, inward = zero_vector;
    WEIR_NEIGHBOURS (n) {
        sum = add(sum, matrix_times(other(corrected_stress, n), n.gradient));
        inward = add(inward, n.gradient);
    }
    sum = scale(add(sum, matrix_times(stress, inward)), scene->volume);
    WEIR_WALL_NEIGHBOURS (n)
        sum = add_scaled(sum, gripped(matrix_times(stress, n.gradient), wall(normal, n), wall(no_slip, n)),
                         2.0f * wall(volume, n));
    if (scene->walls & WEIR_WALLS_PAIRED) {
        vector pair = own(pair_gradient);
        sum = add_scaled(sum, gripped(matrix_times(stress, pair), direction_of(pair), pair_no_slip()), 2.0f);
    }
    put(effect_acceleration, sum);
}

WEIR_UNUSED static void apply_stress(weir_host *host)
{
    host->run(host, &sum_stress);
    host->measure_loads(host, &sum_stress, FIELD(effect_acceleration), 1);
}

#endif
