/* The smoothing kernels, as functions of q = distance / support radius. */
#ifndef WEIR_KERNEL_H
#define WEIR_KERNEL_H

#include <weir/lanes.h>

typedef struct kernel_value {
    real w;     /* W, in 1 / m^dimension */
    real slope; /* W' / distance, never positive: the gradient is slope times the separation */
} kernel_value;

/* The scene's scales normalise these shapes so that the starting lattice sums W to 1 and gives exact gradients. The
 * slope comes times `factor`, which is negative: taking it in here saves multiplications in every pair. */
WEIR_INLINE kernel_value kernel_shape(int type, real distance, real inverse_support, real factor, real factor_over_q)
{
    real q = distance * inverse_support, outer = max(1.0f - distance * inverse_support, zero), outer2 = outer * outer;
    kernel_value shape;
    if (type == WEIR_WENDLAND) {
        shape.w = outer2 * outer2 * (5.0f - 4.0f * outer);
        shape.slope = outer2 * (outer * factor);
    } else if (type == WEIR_CUBIC) {
        real inner = max(outer + outer - 1.0f, zero);
        shape.w = outer2 * outer - 0.5f * inner * inner * inner;
        shape.slope = (outer - inner) * (outer + inner) * factor_over_q;
    } else if (type == WEIR_QUINTIC) {
        real middle = max(2.0f / 3 - q, zero), inner = max(1.0f / 3 - q, zero);
        real a = outer2 * outer2, b = 6.0f * square(middle * middle), c = 15.0f * square(inner * inner);
        shape.w = a * outer - b * middle + c * inner;
        shape.slope = (a - b + c) * factor_over_q;
    } else { /* Mueller's pair: poly6 for sums, and the spiky kernel's gradient, eased to zero for coincident points */
        real bell = max(1.0f - q * q, zero);
        shape.w = bell * bell * bell;
        shape.slope = outer2 * max(factor_over_q, 20.0f * factor);
    }
    return shape;
}

WEIR_INLINE kernel_value weir_kernel(const weir_scene *scene, int type, real distance, real inverse_distance,
                                     real inverse_support)
{
    real per_volume = dimension_power(inverse_support), per_area = square(inverse_support);
    real steepness = -scene->gradient_scale * per_area * (WEIR_DIMENSION == 2 ? inverse_support : per_area);
    kernel_value value =
        kernel_shape(type, distance, inverse_support, steepness * inverse_support, steepness * inverse_distance);
    value.w *= scene->kernel_scale * per_volume;
    return value;
}

/* The scene's kernel at any distance. Pair loops have it ready, as n.w and n.slope. */
WEIR_INLINE kernel_value kernel_at(const weir_scene *scene, real distance, real support)
{
    return weir_kernel(scene, scene->kernel, distance, 1.0f / max(distance, 1e-6f * support), 1.0f / support);
}

/* m behind a wall's surface. Water keeps over a fifth of a spacing from that, and so feels no particle that lies
 * deeper. */
WEIR_INLINE float felt_depth(const weir_scene *scene)
{
    return scene->largest_support - 0.2f * scene->spacing;
}

/* Sums over one layer of the starting lattice, seen from `height` above one of its sites: w is the sum of V W, and
 * slope that of V W' / distance, so that slope * height is the gradient along the layer's normal. */
WEIR_FUNCTION kernel_value kernel_over_layer(const weir_scene *scene, real height, real support)
{
    kernel_value sum = {zero, zero};
    int reach = (int)(scene->largest_support / scene->spacing);
    for (int i = 0; i <= reach; i++)
        for (int j = 0; j <= (WEIR_DIMENSION == 3 ? reach : 0); j++) {
            float aside = (float)(i * i + j * j) * scene->spacing * scene->spacing;
            float volume = scene->volume * (i ? 2.0f : 1.0f) * (j ? 2.0f : 1.0f);
            kernel_value site = kernel_at(scene, root(height * height + aside), support);
            sum.w += volume * site.w;
            sum.slope += volume * site.slope;
        }
    return sum;
}

#endif
