/* A wall particle may be awake on several ranks: each wakes the sites near its halo too, and lets the halo emit. Only
 * the owner is sure to see all the water round it. */
#include "particles/ownership.h"

rank_box *gather_extents(particle_data *particles, field *places)
{
    runtime *run = particles->run;
    point_cloud points = points_of(particles, places, WEIR_FLUID);
    weir_totals totals[3] = {{0}};
    total_columns(run, points.position, false, points.count, points.stride, (uint32_t)run->summary.dimension, totals);
    rank_box own;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] = points.count ? (float)totals[axis].least : INFINITY;
        own.high[axis] = points.count ? (float)totals[axis].most : -INFINITY;
    }
    return gather_from_all(run, &own, sizeof own);
}

/* A halo is a box, so the rank whose own box is nearest along every axis sees furthest round a point. */
int nearest_rank(const runtime *run, const rank_box *extents, const float *at, size_t stride)
{
    int nearest = 0;
    float least = INFINITY;
    for (int rank = 0; rank < run->ranks->size; rank++) {
        float gap = 0;
        for (int axis = 0; axis < run->summary.dimension; axis++) {
            float along = at[axis * stride];
            gap = fmaxf(gap, fmaxf(extents[rank].low[axis] - along, along - extents[rank].high[axis]));
        }
        if (gap < least)
            least = gap, nearest = rank;
    }
    return nearest;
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
        owned[index] = particles->emitted ? parents[index] < particles->count[WEIR_FLUID]
                                          : nearest_rank(run, extents, places + index, awake) == run->ranks->rank;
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

uint32_t *owned_rows(particle_data *particles, field *which, weir_set set, size_t width, uint32_t *count)
{
    size_t held = particles->count[set];
    SCOPED bool *owned = set == WEIR_WALL && particles->run->ranks->size > 1 ? owned_walls(particles)
                         : set == WEIR_FLUID && particles->outside           ? fluid_inside(particles)
                                                                             : NULL;
    SCOPED uint32_t *columns = download_field(particles, which, set);
    uint32_t *rows = host_memory(particles->run, held, width * sizeof *rows);
    *count = 0;
    for (size_t index = 0; rows && index < held; index++) {
        for (size_t column = 0; column < which->columns && column < width; column++)
            rows[*count * width + column] = columns[column * held + index];
        *count += !owned || owned[index];
    }
    return rows;
}

weir_totals total_field(particle_data *particles, field *which, weir_set set)
{
    runtime *run = particles->run;
    bool whole = which->flags & WEIR_WHOLE;
    weir_totals totals = {0};
    if (set == WEIR_WALL && run->ranks->size > 1) {
        uint32_t count;
        SCOPED void *values = owned_rows(particles, which, set, 1, &count);
        for (uint32_t k = 0; k < count; k++) {
            double value = whole ? (double)((int32_t *)values)[k] : (double)((float *)values)[k];
            totals = totals_joined(totals, (weir_totals){value, value, value, 1});
        }
    } else {
        total_columns(run, values_of(particles, which, set), whole, particles->count[set], 0, 1, &totals);
    }
    totals_over_ranks(run, &totals, 1);
    return totals;
}
