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

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static uint64_t turn_of(const wall_site *site)
{
    return (uint64_t)site->copy << 32 | site->batch;
}

/* Sites with one key keep the order in which one rank would have made them. */
static int compare_sites(const void *first, const void *second, void *list)
{
    const keyed_site *a = first, *b = second;
    const wall_site *sites = list;
    if (a->key != b->key)
        return compare_numbers(a->key, b->key);
    int turns = compare_numbers(turn_of(&sites[a->index]), turn_of(&sites[b->index]));
    return turns ? turns : compare_numbers(a->index, b->index);
}

static uint64_t key_at(const runtime *run, site_list list, size_t index)
{
    return key_of(&list.items[index], run->summary.dimension, run->scene.spacing);
}

static void sort_sites(runtime *run, site_list list)
{
    wall_site *sites = list.items;
    SCOPED keyed_site *sorted = host_memory(run, list.count, sizeof *sorted);
    if (!sorted)
        return;
    for (size_t index = 0; index < list.count; index++)
        sorted[index] = (keyed_site){key_at(run, list, index), index};
    qsort_r(sorted, list.count, sizeof *sorted, compare_sites, sites);
    for (size_t start = 0; start < list.count; start++) { /* in place, one cycle of the permutation at a time */
        wall_site first = sites[start];
        for (size_t to = start, from; (from = sorted[to].index) != to; to = from) {
            sites[to] = from == start ? first : sites[from];
            sorted[to].index = to;
        }
    }
}

/* ---- Across the ranks: a sample sort ---- */

typedef struct key_sample {
    uint64_t key;
    double sites; /* that it stands for */
} key_sample;

static int compare_samples(const void *first, const void *second)
{
    return compare_numbers(((const key_sample *)first)->key, ((const key_sample *)second)->key);
}

/* Gives each rank a range of the keys, and returns how many of this rank's sorted sites fall in each. */
static size_t *share_keys(runtime *run, site_list list)
{
    enum { SAMPLES = 256 }; /* from each rank */
    size_t ranks = (size_t)run->ranks->size;
    key_sample mine[SAMPLES] = {{0}};
    for (size_t k = 0; list.count && k < SAMPLES; k++)
        mine[k] = (key_sample){key_at(run, list, k * list.count / SAMPLES), (double)list.count / SAMPLES};
    SCOPED key_sample *all = gather_from_all(run, mine, sizeof mine);
    size_t *sent = host_memory(run, ranks, sizeof *sent), next = 0, done = 0;
    if (!sent)
        return NULL;
    qsort(all, ranks * SAMPLES, sizeof *all, compare_samples);
    double total = 0, below = 0;
    for (size_t k = 0; k < ranks * SAMPLES; k++)
        total += all[k].sites;
    for (size_t rank = 0; rank + 1 < ranks; rank++) {
        while (next + 1 < ranks * SAMPLES && below < total * (double)(rank + 1) / (double)ranks)
            below += all[next++].sites;
        for (; done < list.count && key_at(run, list, done) < all[next].key; done++)
            sent[rank]++;
    }
    sent[ranks - 1] = list.count - done;
    return sent;
}

void order_sites(runtime *run, site_list *list)
{
    sort_sites(run, *list);
    if (run->ranks->size == 1)
        return;
    SCOPED size_t *sent = share_keys(run, *list);
    wall_site *made = list->items;
    list->items = trade_items(run, made, sent, sizeof *made, &list->count);
    list->room = list->count;
    free(made);
    sort_sites(run, *list);
}
