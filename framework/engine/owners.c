/* Which rank answers for a wall particle. A rank wakes the sites near its halo too, and lets the halo emit, though it
 * sees only part of the water round those. */
#include "engine/engine.h"
#include "engine/ranks.h"

/* A halo is a box, so the rank whose own box is nearest along every axis sees furthest round a point. */
static int nearest_rank(const weir_simulation *sim, const rank_box *extents, const float *at, size_t stride)
{
    int nearest = 0;
    float least = INFINITY;
    for (int rank = 0; rank < sim->ranks->size; rank++) {
        float gap = 0;
        for (int axis = 0; axis < sim->summary.dimension; axis++) {
            float along = at[axis * stride];
            gap = fmaxf(gap, fmaxf(extents[rank].low[axis] - along, along - extents[rank].high[axis]));
        }
        if (gap < least)
            least = gap, nearest = rank;
    }
    return nearest;
}

/* The caller frees them. */
static void *wall_values(weir_simulation *sim, field *which)
{
    void *values = host_memory(sim, sim->count[WEIR_WALL], which->columns * sizeof(float));
    if (values)
        download_field(sim, which, WEIR_WALL, values);
    return values;
}

uint32_t *owned_walls(weir_simulation *sim, uint32_t *count)
{
    uint32_t awake = sim->count[WEIR_WALL], *owned = wall_values(sim, sim->host_site);
    rank_box *extents = sim->emitted ? NULL : gather_extents(sim, sim->host_anchor);
    float *places = sim->emitted ? NULL : wall_values(sim, sim->walls_anchored ? sim->host_anchor : sim->position);
    *count = 0;
    for (uint32_t index = 0; index < awake && !failed(sim); index++)
        if (sim->emitted ? owned[index] < sim->count[WEIR_FLUID]
                         : nearest_rank(sim, extents, places + index, awake) == sim->ranks->rank)
            owned[(*count)++] = index;
    free(extents);
    free(places);
    return owned;
}

/* Each rank's rows, which are a site's number and its values, padded to one length. */
static uint32_t *gather_rows(weir_simulation *sim, field *which, size_t *rows)
{
    uint32_t count, *owned = owned_walls(sim, &count);
    size_t ranks = (size_t)sim->ranks->size, width = which->columns + 1, awake = sim->count[WEIR_WALL], longest = 0;
    uint32_t *counts = host_memory(sim, ranks, sizeof *counts);
    gather_from_all(sim, &count, counts, sizeof count);
    for (size_t rank = 0; rank < ranks && !failed(sim); rank++)
        longest = counts[rank] > longest ? counts[rank] : longest;
    uint32_t *sites = wall_values(sim, sim->host_site), *values = wall_values(sim, which);
    uint32_t *mine = host_memory(sim, longest, width * sizeof *mine);
    uint32_t *all = host_memory(sim, ranks * longest, width * sizeof *all);
    for (size_t row = 0; all && row < longest; row++) {
        mine[row * width] = row < count ? sites[owned[row]] : UINT32_MAX;
        for (size_t column = 0; row < count && column < which->columns; column++)
            mine[row * width + 1 + column] = values[column * awake + owned[row]];
    }
    gather_from_all(sim, mine, all, longest * width * sizeof *mine);
    *rows = failed(sim) ? 0 : ranks * longest;
    free(owned), free(counts), free(sites), free(values), free(mine);
    return all;
}

void merge_at_sites(weir_simulation *sim, field *which)
{
    size_t rows, width = which->columns + 1, bytes = (size_t)which->columns * sim->site_count * sizeof(float);
    uint32_t *all = gather_rows(sim, which, &rows), *values = host_memory(sim, bytes, 1);
    copy_bytes(sim, values, reserve(sim, &which->at_sites, bytes, false), bytes);
    for (const uint32_t *row = all; values && rows; rows--, row += width)
        for (size_t column = 0; row[0] != UINT32_MAX && column < which->columns; column++)
            values[column * sim->site_count + row[0]] = row[1 + column];
    copy_bytes(sim, which->at_sites.data, values, bytes);
    free(all);
    free(values);
}

void total_owned_walls(weir_simulation *sim, field *which, uint32_t columns, weir_totals *results)
{
    uint32_t count, *owned = owned_walls(sim, &count);
    union {
        float real;
        int32_t whole;
    } *values = wall_values(sim, which);
    memset(results, 0, columns * sizeof *results);
    for (size_t column = 0; values && column < columns; column++)
        for (uint32_t k = 0; k < count; k++) {
            size_t place = column * sim->count[WEIR_WALL] + owned[k];
            double value = which->flags & WEIR_WHOLE ? (double)values[place].whole : (double)values[place].real;
            weir_totals *total = &results[column];
            *total = (weir_totals){total->sum + value, k ? fmin(total->least, value) : value,
                                   k ? fmax(total->most, value) : value, k + 1};
        }
    free(owned);
    free(values);
}
