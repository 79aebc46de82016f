/* The order of wall sites. */
#include "geometry/point.h"
#include "walls/sites.h"

typedef struct keyed_site {
    uint64_t key;
    size_t index;
} keyed_site;

static uint64_t cell_of(float along, float width, int bits)
{
    return (uint64_t)(int64_t)floorf(along / width + 0.125f + (float)(1 << (bits - 1))) & ((1U << bits) - 1);
}

/* By body, by the axis that the surface faces, and by strips of the surface, which are walked back and forth. */
static uint64_t key_of(const wall_site *site, int dimension, float spacing)
{
    point foot = point_along(site->position, site->normal, site->depth);
    float at[3] = {foot.x, foot.y, foot.z}, normal[3] = {site->normal.x, site->normal.y, site->normal.z};
    int facing = 0;
    for (int axis = 1; axis < (dimension == 2 ? 2 : 3); axis++)
        if (fabsf(normal[axis]) > 1.001f * fabsf(normal[facing]))
            facing = axis;
    int along = facing == 0 ? 1 : 0, across = 3 - facing - along;
    uint64_t strip = cell_of(at[across], 3 * spacing, 14), step = cell_of(at[along], spacing / 2, 20);
    uint64_t patch = ((uint64_t)site->body * 6 + (uint64_t)facing * 2 + (normal[facing] > 0)) << 12 |
                     cell_of(at[facing] + 3.3f * spacing, 16 * spacing, 12);
    patch |= (uint64_t)(site->side + 1) << 28; /* no group is to straddle a thin wall */
    return (patch << 14 | strip) << 20 | (strip & 1 ? (1U << 20) - 1 - step : step);
}

static int compare_keys(const void *first, const void *second)
{
    const keyed_site *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key ? 1 : -1) : (a->index > b->index) - (a->index < b->index);
}

bool order_sites(wall_site *sites, size_t count, int dimension, float spacing, weir_error *error)
{
    SCOPED keyed_site *sorted = allocate(count, sizeof *sorted, error);
    if (!sorted)
        return false;
    for (size_t index = 0; index < count; index++)
        sorted[index] = (keyed_site){key_of(&sites[index], dimension, spacing), index};
    qsort(sorted, count, sizeof *sorted, compare_keys);
    for (size_t start = 0; start < count; start++) { /* in place, one cycle of the permutation at a time */
        wall_site first = sites[start];
        for (size_t to = start, from; (from = sorted[to].index) != to; to = from) {
            sites[to] = from == start ? first : sites[from];
            sorted[to].index = to;
        }
    }
    return true;
}
