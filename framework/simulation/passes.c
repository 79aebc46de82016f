/* The step's own passes, and those for the series. */
#include "simulation/arguments.h"
#include "walls/region.h"

WEIR_PASS(damp, WEIR_FLUID, READS(velocity), WRITES(velocity))
{
    GIVEN(damping_arguments);
    put(velocity, scale(own(velocity), given->factor));
}

WEIR_PASS(adopt_support, WEIR_FLUID, READS(next_support, host_reference_support), WRITES(support))
{
    GIVEN(support_arguments);
    real support = clamp(own(next_support), given->smallest, scene->largest_support);
    put(support, support);
    raise_maximum(given->growth, support - own(host_reference_support), weir_here);
}

WEIR_FIELD(whole, neighbours, WEIR_SHARED);

#define inside() ((own(fate) & (int32_t)FATE_OUTSIDE) == 0)

WEIR_PASS(count_neighbours, WEIR_FLUID, READS(fate), NEIGHBOURS(position), WRITES(neighbours))
{
    real count = splat(-1.0f);
    WEIR_NEIGHBOURS (n)
        count += select(n.live, 1.0f, zero);
    put(neighbours, to_whole(select(inside(), count, zero)));
}

#define put_term(k, value)                                                                                             \
    weir_store_real(given->terms, 0, (k)*weir_here.launch->stride[WEIR_FLUID] + weir_here.index, value)

WEIR_PASS(sum_water, WEIR_FLUID, READS(position, velocity, density, neighbours, fate))
{
    GIVEN(term_arguments);
    real term = given->which == SQUARED_SPEED ? dot(own(velocity), own(velocity))
                : given->which == POTENTIAL   ? dot(own(position), uniform(scene->hydrostatic_gravity))
                : given->which == COMPRESSION ? max(zero, own(density) / scene->density - 1.0f)
                                              : square(to_real(own(neighbours)));
    put_term(0, select(inside(), term, zero));
}

/* The base is blurred over three spacings, so that no particle is counted at a stroke. */
WEIR_PASS(weigh_strip, WEIR_FLUID, READS(position))
{
    GIVEN(strip_arguments);
    vector at = own(position);
    real height = at.y - given->base, u = clamp(0.5f + height / (3 * scene->spacing), zero, 1.0f);
    real ahead = at.x - given->face - given->lean * height, q = clamp(ahead / given->width, zero, 1.0f);
    mask seen = (ahead > -0.5f * scene->spacing) & (at.z >= given->sides[0]) & (at.z <= given->sides[1]);
    put_term(0, select(seen, u * u * (3.0f - 2.0f * u) * square(1.0f - q) * (1.0f - q) * (1.0f + 3.0f * q), zero));
}

/* The share of a particle that lies on the other side of a plane than its centre, which is so many spacings past it.
 * It is spread as a cubic B-spline, whose copies on a lattice add up to a constant. */
WEIR_INLINE real spread_share(real past)
{
    real outer = square(max(2.0f - absolute(past), zero)), inner = square(max(1.0f - absolute(past), zero));
    return select(past > 0.0f, -1.0f, splat(1.0f)) * (square(outer) - 4.0f * square(inner)) / 24.0f;
}

WEIR_INLINE real image_shift(real apart, float period)
{
    return select(apart < -period / 2, period, zero) - select(apart >= period / 2, period, zero);
}

WEIR_PASS(find_crossings, WEIR_FLUID, READS(position, velocity))
{
    GIVEN(crossing_arguments);
    vector earlier = given->before ? weir_load_vector(WEIR_OWN_PLACE(given->before))
                                   : add_scaled(own(position), own(velocity), splat(-scene->dt));
    vector from = subtract(earlier, as_vector(given->at[0])), normal = as_vector(given->normal[1]);
    const float *period = given->window.periodic.period;
    vector shift =
        make_vector(image_shift(from.x, period[0]), image_shift(from.y, period[1]), image_shift(from.z, period[2]));
    real before = dot(add(from, shift), as_vector(given->normal[0])) / scene->spacing;
    real after = dot(add(subtract(own(position), as_vector(given->at[1])), shift), normal) / scene->spacing;
    mask seen = in_region(&given->window, add_scaled(own(position), normal, -after * scene->spacing));
    real past = select(after > 0.0f, 1.0f, zero);
    put_term(CROSSED, select(seen, past - select(before > 0.0f, 1.0f, zero), zero));
    put_term(SPREAD_BEFORE, select(seen, spread_share(before), zero));
    put_term(SPREAD_AFTER, select(seen, spread_share(after), zero));
    put_term(CUT, select(seen, clamp(after + 0.5f, 0.0f, 1.0f) - past, zero));
}

HOST_MODULE("the host's step", &damp, &adopt_support, &count_neighbours, &sum_water, &weigh_strip, &find_crossings)
