/* A wall particle may be awake on several ranks: each wakes the sites near its halo too, and lets the halo emit. Only
 * the owner is sure to see all the water round it. */
#include "particles/ownership.h"

rank_box extent_of(runtime *run, point_cloud points)
{
    weir_totals totals[3] = {{0}};
    total_columns(run, points.position, false, points.count, points.stride, (uint32_t)run->summary.dimension, totals);
    rank_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = points.count ? (float)totals[axis].least : INFINITY;
        box.high[axis] = points.count ? (float)totals[axis].most : -INFINITY;
    }
    return box;
}

rank_box *gather_extents(particle_data *particles, field *places)
{
    rank_box own = extent_of(particles->run, points_of(particles, places, WEIR_FLUID));
    return gather_from_all(particles->run, &own, sizeof own);
}

static float gap_to(const runtime *run, const rank_box *box, const float *at, size_t stride)
{
    float gap = 0;
    for (int axis = 0; axis < run->summary.dimension; axis++)
        gap = fmaxf(gap, fmaxf(box->low[axis] - at[axis * stride], at[axis * stride] - box->high[axis]));
    return gap;
}

/* A halo is a box, so the rank whose own box is nearest along every axis sees furthest round a point. */
int nearest_rank(const runtime *run, const rank_box *extents, const float *at, size_t stride)
{
    int nearest = 0;
    float least = INFINITY;
    for (int rank = 0; rank < run->ranks->size; rank++) {
        float gap = gap_to(run, &extents[rank], at, stride);
        if (gap < least)
            least = gap, nearest = rank;
    }
    return nearest;
}

static int owner_of_site(const particle_data *particles, const rank_box *extents, const float *at, size_t stride)
{
    int nearest = nearest_rank(particles->run, extents, at, stride);
    bool is_dry = particles->dry_shares && gap_to(particles->run, &extents[nearest], at, stride) > particles->wet_reach;
    return is_dry ? nearest_rank(particles->run, particles->dry_shares, at, stride) : nearest;
}

/* Whether this rank owns each of its wall particles. */
static bool *owned_walls(particle_data *particles)
{
    runtime *run = particles->run;
    uint32_t awake = particles->count[WEIR_WALL];
    field *placed = particles->walls_referenced ? particles->reference : particles->position;
    SCOPED rank_box *extents = particles->emitted ? NULL : gather_extents(particles, particles->reference);
    SCOPED float *places = particles->emitted ? NULL : download_field(particles, placed, WEIR_WALL);
    SCOPED uint32_t *parents = download_field(particles, particles->site, WEIR_WALL);
    bool *owned = host_memory(run, awake, sizeof *owned);
    for (uint32_t index = 0; owned && (particles->emitted || places) && index < awake; index++)
        owned[index] = particles->emitted
                           ? parents[index] < particles->count[WEIR_FLUID]
                           : owner_of_site(particles, extents, places + index, awake) == run->ranks->rank;
    return owned;
}

bool *fluid_inside(particle_data *particles)
{
    SCOPED int32_t *fate = download_field(particles, field_named(particles, "fate"), WEIR_FLUID);
    bool *inside = host_memory(particles->run, particles->count[WEIR_FLUID], sizeof *inside);
    for (uint32_t index = 0; inside && index < particles->count[WEIR_FLUID]; index++)
        inside[index] = !(fate[index] & FATE_OUTSIDE);
    return inside;
}

bool *owned_particles(particle_data *particles, weir_set set)
{
    if (set == WEIR_WALL)
        return particles->run->ranks->size > 1 ? owned_walls(particles) : NULL;
    return particles->outside ? fluid_inside(particles) : NULL;
}

weir_totals total_field(particle_data *particles, field *which, weir_set set)
{
    runtime *run = particles->run;
    bool whole = which->flags & WEIR_WHOLE;
    weir_totals totals = {0};
    if (set == WEIR_WALL && run->ranks->size > 1) {
        SCOPED bool *owned = owned_walls(particles);
        SCOPED void *values = download_field(particles, which, set);
        for (uint32_t k = 0; values && k < particles->count[set]; k++) {
            double value = whole ? (double)((int32_t *)values)[k] : (double)((float *)values)[k];
            if (owned[k])
                totals = totals_joined(totals, (weir_totals){value, value, value, 1});
        }
    } else {
        total_columns(run, values_of(particles, which, set), whole, particles->count[set], 0, 1, &totals);
    }
    totals_over_ranks(run, &totals, 1);
    return totals;
}
