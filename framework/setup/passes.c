/* Particle packing (Colagrossi et al. 2012, Comput. Phys. Commun. 183, 1641): particles slide down the gradient of
 * their kernel sum, walls included. */
#include "device/module.h"
#include "geometry/wall_arrays.h"
#include "setup/arguments.h"

WEIR_FIELD(real, host_fill, WEIR_STATE);      /* the kernel sum */
WEIR_FIELD(real, host_surface, WEIR_STATE);   /* 1 at a free surface, else 0 */
WEIR_FIELD(real, host_submerged, WEIR_STATE); /* the least sum that air explains: 0 at the surface, 1 far off */
WEIR_FIELD(vector, host_shift, WEIR_STATE);
WEIR_FIELD(real, host_calm, WEIR_STATE); /* steps for which no neighbour has moved */

/* Work that would only repeat itself is left out, so calm water costs little. This loop evaluates no kernel. */
#define FIND_NEIGHBOUR(found, condition)                                                                               \
    WEIR_NEIGHBOURS (n)                                                                                                \
        if (((found) = any(condition)))                                                                                \
    break

/* Whether a neighbour lies within `reach` spacings, and within 45 degrees of `direction`. */
WEIR_INLINE mask blocks_view(const weir_scene *scene, const weir_pair *n, vector direction, float reach)
{
    return n->apart & (n->distance < reach * scene->spacing) & (dot(n->r, direction) < -0.72f * n->distance);
}

/* The free surface is told from a gap by what lies across it: water or a wall, or nothing. */
WEIR_PASS(sum_kernel, WEIR_FLUID, READS(host_calm), NEIGHBOURS(host_shift), WALL_NEIGHBOURS(volume),
          WRITES(host_fill, host_surface, host_calm))
{
    GIVEN(summing_arguments);
    bool stirred = false;
    FIND_NEIGHBOUR(stirred, dot(other(host_shift, n), other(host_shift, n)) > 0.0f);
    real calm = stirred ? zero : given->first ? splat(STEPS_PER_SURFACE - 1) : own(host_calm) + 1.0f;
    put(host_calm, calm);
    if (!stirred && !(given->finds_surface && any(calm < (float)STEPS_PER_SURFACE)))
        return;
    real fill = zero;
    WEIR_NEIGHBOURS (n)
        fill += scene->volume * n.w;
    WEIR_WALL_NEIGHBOURS (n)
        fill += wall(volume, n) * n.w;
    put(host_fill, fill);
    if (!given->finds_surface)
        return;
    mask covered = fill > 0.95f;
    if (any(fill <= 0.95f)) {
        vector outward = zero_vector;
        WEIR_NEIGHBOURS (n)
            outward = add_scaled(outward, n.gradient, splat(-scene->volume));
        WEIR_WALL_NEIGHBOURS (n)
            outward = add_scaled(outward, n.gradient, -wall(volume, n));
        outward = scale(outward, 1.0f / max(length(outward), tiny));
        WEIR_NEIGHBOURS (n)
            covered = covered | blocks_view(scene, &n, outward, 1.9f);
        WEIR_WALL_NEIGHBOURS (n)
            covered = covered | blocks_view(scene, &n, outward, 1.7f);
    }
    put(host_surface, select(covered, 0.0f, splat(1.0f)));
}

/* Air begins a spacing past each particle of the surface. Twice its weight on a flat one allows for corners. */
WEIR_PASS(find_air, WEIR_FLUID, READS(host_surface), NEIGHBOURS(host_surface), WRITES(host_submerged))
{
    real air = zero;
    WEIR_NEIGHBOURS (n)
        if (any(other(host_surface, n) > 0.0f))
            air += kernel_at(scene, n.distance + 0.9f * scene->spacing, splat(scene->support)).w;
    put(host_submerged, (1.0f - own(host_surface)) * (1.0f - 2.0f * scene->volume * air));
}

/* Crowding pushes and, with cohesion, a shortfall that air does not explain pulls. Where no air is in reach, a
 * background pressure evens out the arrangement. */
#define PUSH(fill, submerged) ((fill)-clamp(fill, given->cohesion ? (submerged) : zero, 1.0f))
WEIR_PASS(find_shift, WEIR_FLUID, READS(pressure, host_fill, host_submerged, host_shift, nearest_walls),
          NEIGHBOURS(host_fill, host_submerged, host_calm), WALL_NEIGHBOURS(volume), WRITES(host_shift))
{
    GIVEN(shifting_arguments);
    bool stirred = false;
    FIND_NEIGHBOUR(stirred, other(host_calm, n) < (float)STEPS_PER_SURFACE);
    if (!stirred)
        return;
    real push = PUSH(own(host_fill), own(host_submerged)),
         background = select(own(host_submerged) < 1.0f, zero, given->background);
    vector sum = zero_vector;
    WEIR_NEIGHBOURS (n) {
        real pair = background + push + PUSH(other(host_fill, n), other(host_submerged, n));
        sum = add_scaled(sum, n.gradient, scene->volume * pair);
    }
    WEIR_WALL_NEIGHBOURS (n)
        sum = add_scaled(sum, n.gradient, wall(volume, n) * (background + 2.0f * push));
    sum = add_scaled(scale(own(host_shift), given->momentum), sum, -0.12f * scene->support * scene->support);
    for (int k = 0; k < 3; k++) { /* every wall method is at rest with the first particles half a spacing away */
        real gap = own_wall(k).distance - 0.5f * scene->spacing;
        real pull = given->background * own_wall(k).cover * max(zero, min(gap, 0.6f * scene->spacing - gap));
        sum = add_scaled(sum, own_wall(k).normal, max(zero, -gap) - pull);
    }
    /* Resting water is not to be squeezed up a shore: its pressure tells how near it has come to its level. */
    vector gravity = uniform(scene->hydrostatic_gravity);
    real inverse_gravity = 1.0f / max(length(gravity), tiny);
    real head = (own(pressure) - scene->background_pressure) / scene->density * inverse_gravity;
    real rise = select(head > 0.0f, max(zero, 0.4f * scene->spacing - head), zero);
    sum = add_scaled(sum, scale(gravity, inverse_gravity), (given->cohesion ? 0.1f : 0.0f) * rise);
    real size = max(length(sum), tiny);
    put(host_shift, scale(sum, select(size < given->least_shift, zero, min(1.0f, 0.1f * scene->spacing / size))));
}

WEIR_PASS(apply_shift, WEIR_FLUID, READS(position, pressure, host_shift), WRITES(position, pressure))
{
    vector gravity = uniform(scene->hydrostatic_gravity);
    real deeper = scene->density * dot(gravity, own(host_shift));
    GIVEN(bounds); /* the ducts stay empty */
    vector at = add(own(position), own(host_shift));
    float gap = 0.4f * scene->spacing;
    put(position, make_vector(clamp(at.x, given->low.x + gap, given->high.x - gap),
                              clamp(at.y, given->low.y + gap, given->high.y - gap),
                              clamp(at.z, given->low.z + gap, given->high.z - gap)));
    real least = scene->background_pressure + 0.01f * scene->density * scene->spacing * length(gravity);
    put(pressure,
        select(own(pressure) > scene->background_pressure, max(least, own(pressure) + deeper), own(pressure)));
}

HOST_MODULE("the host's packing", &sum_kernel, &find_air, &find_shift, &apply_shift)
