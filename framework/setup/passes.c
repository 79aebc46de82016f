/* Particle packing (Colagrossi et al. 2012, Comput. Phys. Commun. 183, 1641): particles slide down the gradient of
 * their kernel sum, walls included. */
#include "device/module.h"
#include "geometry/wall_arrays.h"
#include "setup/arguments.h"

WEIR_FIELD(real, host_fill, WEIR_STATE);      /* the kernel sum */
WEIR_FIELD(real, host_surface, WEIR_STATE);   /* 1 at a free surface, else 0 */
WEIR_FIELD(real, host_submerged, WEIR_STATE); /* the least sum that air explains: 0 at the surface, 1 far off */
WEIR_FIELD(vector, host_shift, WEIR_STATE);
WEIR_FIELD(real, host_push, WEIR_STATE);   /* the crowding or, if negative, the shortfall that air does not explain */
WEIR_FIELD(real, host_misfit, WEIR_STATE); /* by how much that exceeds 0.2%, in water that has been stirred */
WEIR_FIELD(real, host_calm, WEIR_STATE); /* 0 if a neighbour was moving at the last look, 1 if one has before, else 2 */

/* Work that would only repeat itself is left out, so calm water costs little. */
#define is_calm() (!any(own(host_calm) == 0.0f))

/* This loop evaluates no kernel. */
WEIR_PASS(find_calm, WEIR_FLUID, READS(host_shift, host_calm), NEIGHBOURS(host_shift), WRITES(host_calm))
{
    GIVEN(step_arguments);
    bool stirred = any(dot(own(host_shift), own(host_shift)) > 0.0f);
    WEIR_NEIGHBOURS (n)
        if (stirred || (stirred = any(dot(other(host_shift, n), other(host_shift, n)) > 0.0f)))
            break;
    put(host_calm, stirred ? zero : given->first_look ? splat(2.0f) : max(own(host_calm), 1.0f));
}

/* Other forces upset the balance of all but the untouched lattice. */
WEIR_PASS(end_calm, WEIR_FLUID, READS(host_calm), WRITES(host_calm))
{
    put(host_calm, select(own(host_calm) < 2.0f, zero, own(host_calm)));
}

/* Whether a neighbour lies within `reach` spacings, and within 45 degrees of `direction`. */
WEIR_INLINE mask blocks_view(const weir_scene *scene, const weir_pair *n, vector direction, float reach)
{
    return n->apart & (n->distance < reach * scene->spacing) & (dot(n->r, direction) < -0.72f * n->distance);
}

/* The free surface is told from a gap by what lies across it: water or a wall, or nothing. */
WEIR_PASS(sum_kernel, WEIR_FLUID, READS(host_calm), NEIGHBOURS(position), WALL_NEIGHBOURS(volume),
          WRITES(host_fill, host_surface))
{
    GIVEN(step_arguments);
    if (is_calm())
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
WEIR_PASS(find_air, WEIR_FLUID, READS(host_surface, host_calm), NEIGHBOURS(host_surface), WRITES(host_submerged))
{
    if (is_calm())
        return;
    real air = zero;
    WEIR_NEIGHBOURS (n)
        if (any(other(host_surface, n) > 0.0f))
            air += kernel_at(scene, n.distance + 0.9f * scene->spacing, splat(scene->support)).w;
    put(host_submerged, (1.0f - own(host_surface)) * (1.0f - 2.0f * scene->volume * air));
}

/* Crowding pushes and, with cohesion, a shortfall that air does not explain pulls. */
WEIR_PASS(find_push, WEIR_FLUID, READS(host_fill, host_submerged, host_calm), WRITES(host_push, host_misfit))
{
    GIVEN(shifting_arguments);
    real push = own(host_fill) - clamp(own(host_fill), given->cohesion ? own(host_submerged) : zero, 1.0f);
    put(host_push, push);
    put(host_misfit, select(own(host_calm) < 2.0f, absolute(push) - 0.002f, zero));
}

/* Where no air is in reach, a background pressure evens out the arrangement. */
WEIR_PASS(find_shift, WEIR_FLUID, READS(pressure, host_push, host_submerged, host_shift, host_calm, nearest_walls),
          NEIGHBOURS(host_push), WALL_NEIGHBOURS(volume), WRITES(host_shift))
{
    GIVEN(shifting_arguments);
    if (is_calm())
        return;
    real push = own(host_push), background = select(own(host_submerged) < 1.0f, zero, given->background);
    vector sum = zero_vector;
    WEIR_NEIGHBOURS (n) {
        real pair = background + push + other(host_push, n);
        sum = add_scaled(sum, n.gradient, scene->volume * pair);
    }
    WEIR_WALL_NEIGHBOURS (n)
        sum = add_scaled(sum, n.gradient, wall(volume, n) * (background + 2.0f * push));
    vector kept = scale(own(host_shift), given->momentum);
    sum = add_scaled(kept, sum, -0.12f * scene->support * scene->support);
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
    /* A wall undoes an overlap in one step, so across walls there is nothing to gain. */
    vector fresh = subtract(sum, kept), normal = own_wall(0).normal;
    fresh = add_scaled(fresh, normal, select(own_wall(0).distance < scene->spacing, -dot(fresh, normal), zero));
    sum = add_scaled(sum, fresh, select(own_wall(1).distance < scene->spacing, zero, given->gain - 1.0f));
    real size = max(length(sum), tiny);
    put(host_shift,
        scale(sum, select(size < given->least_shift * scene->spacing, zero, min(1.0f, 0.1f * scene->spacing / size))));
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

HOST_MODULE("the host's packing", &find_calm, &end_calm, &sum_kernel, &find_air, &find_push, &find_shift, &apply_shift)
