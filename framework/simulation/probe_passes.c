/* What probes read. They do so in every step, so an item here is a run of the fluid's boxes and not a particle, and
 * most boxes are passed over whole. */
#define WEIR_ONE_LANE
#include "geometry/faces.h"
#include "simulation/arguments.h"
#include "walls/region.h"

/* From a point to the probe's line. `along` is how far the point lies along it. */
WEIR_INLINE vector to_probe(const probe_arguments *given, vector from, float *along)
{
    vector r = wrapped(subtract(as_vector(given->at), from), &given->around);
    *along = -dot(r, as_vector(given->direction));
    return add_scaled(r, as_vector(given->direction), *along);
}

/* Where a box's particles of this rank end. That is where they start, if all are out of sight or not past `least`. */
WEIR_INLINE uint32_t end_in_sight(const probe_arguments *given, const weir_box *box, float least)
{
    vector low = uniform(box->low), half = scale(subtract(uniform(box->high), low), 0.5f);
    float along, size = length(half);
    vector aside = to_probe(given, add(low, half), &along);
    if (dot(aside, aside) > square(given->radius + size) || along + size < least)
        return box->first;
    return box->first + box->count < given->particle_count ? box->first + box->count : given->particle_count;
}

/* Makes each of them the pass's own particle in turn. */
#define FOR_PARTICLES_IN_SIGHT(item, least)                                                                            \
    for (uint32_t box = (item)*BOXES_IN_ITEM, end; box < ((item) + 1) * BOXES_IN_ITEM && box < given->box_count;       \
         box++)                                                                                                        \
        for (weir_here.index = given->boxes[box].first, end = end_in_sight(given, &given->boxes[box], least);          \
             end > weir_here.index; weir_here.index++)

/* The terms are the weight and the weighted velocity; or the weight, the weighted pressure and the least pressure. Each
 * particle's pressure is carried to the probe hydrostatically. */
WEIR_PASS(probe_point, WEIR_FLUID, READS(position, velocity, pressure, volume))
{
    GIVEN(probe_arguments);
    uint32_t item = weir_here.index;
    float weights = 0, least = 0, along;
    vector sum = zero_vector;
    FOR_PARTICLES_IN_SIGHT (item, -WALL_FAR) {
        vector r = to_probe(given, own(position), &along);
        if (dot(r, r) >= square(given->radius) || !in_region(&given->region, own(position)) ||
            point_dot(given->side.normal, point_subtract(given->at, as_point(r))) < given->side.offset)
            continue;
        float weight = own(volume) * kernel_at(scene, length(r), given->radius).w;
        float pressure = own(pressure) + scene->density * dot(as_vector(given->gravity), r);
        sum = add_scaled(sum, given->of_velocity ? own(velocity) : make_vector(pressure, 0, 0), weight);
        weights += weight;
        least = min(least, own(pressure));
    }
    float terms[TERMS] = {weights, sum.x, given->of_velocity ? sum.y : least, sum.z};
    for (uint32_t k = 0; k < TERMS; k++)
        given->terms[k * weir_here.launch->count + item] = terms[k];
}

/* How far along the line the furthest particle lies that has enough neighbours. Counting those is dear, so the furthest
 * of all is found first, and only if that one is spray the next. */
WEIR_PASS(probe_line, WEIR_FLUID, READS(position, fate), NEIGHBOURS(position))
{
    GIVEN(probe_arguments);
    uint32_t item = weir_here.index, refused = 0;
    for (float ceiling = given->high;;) {
        float best = given->low, along;
        uint32_t chosen = 0; /* its index plus 1. Of several that are as far, the first comes first. */
        FOR_PARTICLES_IN_SIGHT (item, best) {
            vector aside = to_probe(given, own(position), &along);
            bool untried = along < ceiling || (along == ceiling && weir_here.index >= refused);
            if (along > best && untried && !(own(fate) & FATE_OUTSIDE) && dot(aside, aside) <= square(given->radius) &&
                in_region(&given->region, own(position)))
                best = along, chosen = weir_here.index + 1;
        }
        given->terms[item] = chosen ? best : -WALL_FAR;
        if (!chosen)
            return;
        float neighbours = -1;
        weir_here.index = chosen - 1;
        WEIR_NEIGHBOURS (n)
            if (++neighbours >= given->least_neighbours)
                return;
        ceiling = best, refused = chosen;
    }
}

HOST_MODULE("the host's probes", &probe_point, &probe_line)
