/* What `grid` and `hash` share. Space is cut into cells that follow the largest box, and boxes are sorted into a table
 * by the cell of their lowest corner. Cells along x are consecutive in the table, so that a row is one range, and
 * they can be four times as short at no cost. The two searches differ in where they put a row: each defines place_row.
 */
#ifndef WEIR_NEIGHBOURS_CELLS_H
#define WEIR_NEIGHBOURS_CELLS_H

#include <weir/search.h>

struct settings {
    float per_metre[3], largest[3];
    float lowest[3], highest[3]; /* the cells that hold boxes. They count from the origin, not from a stray particle */
    int32_t first[3];
    uint32_t length[3], mask[3]; /* of the table along each axis. A mask wraps a longer domain round it */
    uint32_t count;
    uint32_t *keys, *starts;
};

typedef struct arguments {
    struct settings table;
    weir_query query;
} arguments;

/* Cell x of the row is in the bucket base + ((x + shift) & mask[0]). */
typedef struct row {
    uint32_t base, shift;
} row;

WEIR_INLINE row place_row(const struct settings *table, uint32_t y, uint32_t z);

WEIR_INLINE int32_t round_down(float value)
{
    return (int32_t)value - ((float)(int32_t)value > value);
}

WEIR_INLINE uint32_t cell_along(const struct settings *table, int axis, float coordinate)
{
    if (axis >= WEIR_DIMENSION)
        return 0;
    float cell = clamp(coordinate * table->per_metre[axis], table->lowest[axis], table->highest[axis]);
    return (uint32_t)(round_down(cell) - table->first[axis]);
}

WEIR_KERNEL(find_buckets, arguments)
{
    const struct settings *table = &given->table;
    const float *corner = given->query.boxes[item].low;
    row line = place_row(table, cell_along(table, 1, corner[1]), cell_along(table, 2, corner[2]));
    table->keys[item] = line.base + ((cell_along(table, 0, corner[0]) + line.shift) & table->mask[0]);
}

enum { STRETCH = 64 }; /* buckets that share one binary search */

WEIR_KERNEL(find_starts, arguments)
{
    const uint32_t *keys = given->table.keys;
    uint32_t *starts = given->table.starts + (size_t)item * STRETCH, first = item * STRETCH, count = given->table.count;
    uint32_t start = keys_under(keys, count, first), sizes[STRETCH] = {0};
    for (uint32_t box = start; box < count && keys[box] - first < STRETCH; box++)
        sizes[keys[box] - first]++;
    for (int bucket = 0; bucket < STRETCH; start += sizes[bucket++])
        starts[bucket] = start;
}

WEIR_KERNEL(name_rows, arguments)
{
    const struct settings *table = &given->table;
    const weir_box *box = &given->query.boxes[item];
    uint32_t low[3], high[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_along(table, axis, box->low[axis] - table->largest[axis]);
        high[axis] = cell_along(table, axis, box->high[axis]);
    }
    range_writer ranges = start_ranges(&given->query, item);
    if (high[0] - low[0] >= table->length[0] || (uint64_t)(high[1] - low[1]) * (high[2] - low[2] + 1) > table->count)
        add_range(&ranges, 0, table->count);
    else
        for (uint32_t z = low[2]; z <= high[2]; z++)
            for (uint32_t y = low[1]; y <= high[1]; y++) {
                row line = place_row(table, y, z);
                const uint32_t *starts = table->starts + line.base;
                uint32_t first = (low[0] + line.shift) & table->mask[0], last = (high[0] + line.shift) & table->mask[0];
                add_range(&ranges, starts[first <= last ? first : 0], starts[last + 1]);
                if (first > last)
                    add_range(&ranges, starts[first], starts[table->length[0]]);
            }
    given->query.found[item] = ranges.count;
}

/* Leaves a table as large as the domain, which the caller cuts down. */
static struct settings *cut_into_cells(weir_host *host, const weir_index *index)
{
    struct settings *table = SETTINGS(host);
    for (int axis = 0; axis < 3; axis++) {
        float largest = table->largest[axis] = 1.000001f * index->largest[axis]; /* it was rounded */
        float per_metre = table->per_metre[axis] = (axis ? 1.0f : 4.0f) / max(largest, host->scene->spacing);
        table->lowest[axis] = clamp((index->low[axis] - 0.5f * largest) * per_metre, -1e9f, 1e9f);
        table->highest[axis] = clamp(index->high[axis] * per_metre, -1e9f, 1e9f);
        table->first[axis] = round_down(table->lowest[axis]);
        table->length[axis] = cell_along(table, axis, INFINITY) + 1;
        table->mask[axis] = ~0U;
    }
    table->count = index->count;
    return table;
}

static void fill_table(weir_host *host, const weir_index *index, uint32_t buckets)
{
    struct settings *table = SETTINGS(host);
    uint32_t stretches = buckets / STRETCH + 1;
    table->keys = (uint32_t *)host->buffer(host, 0, index->count * sizeof(uint32_t));
    table->starts = (uint32_t *)host->buffer(host, 1, (size_t)stretches * STRETCH * sizeof(uint32_t));
    arguments given = {*table, {0, 0, 0, index->boxes, NULL, NULL}};
    LAUNCH(host, find_buckets, index->count, given);
    host->sort(host, table->keys, index->order, index->count, buckets - 1);
    LAUNCH(host, find_starts, stretches, given);
}

static void find(weir_host *host, const weir_query *query)
{
    arguments given = {*SETTINGS(host), *query};
    LAUNCH(host, name_rows, query->count, given);
}

#endif
