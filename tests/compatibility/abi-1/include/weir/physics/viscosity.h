/* Viscosity, the same for every solver: Morris's laminar term and Monaghan's artificial one. */
#ifndef WEIR_PHYSICS_VISCOSITY_H
#define WEIR_PHYSICS_VISCOSITY_H

#include <weir/plugin.h>

/* m^2/s: the viscosity that Monaghan's term amounts to, alpha c h / (4 (d + 2)), with c = 10 U and h = R / 2. */
WEIR_INLINE float least_viscosity(const weir_scene *scene)
{
    return scene->artificial_viscosity * scene->reference_speed * scene->support * (1.25f / (WEIR_DIMENSION + 2));
}

/* m^2/s, of Morris's term. It is left out under a hundredth of the least, which Monaghan's term then carries. */
WEIR_INLINE float laminar_viscosity(const weir_scene *scene)
{
    return scene->viscosity < 0.01f * least_viscosity(scene) ? 0 : scene->viscosity;
}

/* alpha c h in m^2/s. It only tops the physical viscosity up, so that a resolved viscous flow has the one that the user
 * gave. */
WEIR_INLINE float artificial_damping(const weir_scene *scene)
{
    float damping = 4.0f * (WEIR_DIMENSION + 2) * (least_viscosity(scene) - laminar_viscosity(scene));
    return damping > 0 ? damping : 0;
}

/* 1/s: how fast a pair closes, or zero if it opens. `closing` is relative velocity . n.r */
WEIR_INLINE real closing_rate(real closing, const weir_pair *n)
{
    return min(closing, zero) * square(n->inverse_distance);
}

/* Monaghan's term, as a factor of the kernel's gradient. */
WEIR_INLINE real artificial_viscosity(const weir_scene *scene, real closing, const weir_pair *n)
{
    return closing_rate(closing, n) * artificial_damping(scene);
}

/* The acceleration per unit of the neighbour's volume. `relative` is own velocity minus the neighbour's. */
WEIR_INLINE vector pair_viscosity(const weir_scene *scene, vector relative, const weir_pair *n)
{
    return add_scaled(scale(n->gradient, artificial_viscosity(scene, dot(relative, n->r), n)), relative,
                      2.0f * laminar_viscosity(scene) * n->slope);
}

/* The longest step at which both terms, taken explicitly, are stable. */
WEIR_INLINE float viscous_max_dt(const weir_scene *scene)
{
    float viscosity = laminar_viscosity(scene) + artificial_damping(scene) / (2.0f * (WEIR_DIMENSION + 2));
    return viscosity > 0 ? 0.025f * scene->support * scene->support / viscosity : INFINITY;
}

#endif
