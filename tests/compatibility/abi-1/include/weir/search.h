/* Small pieces that neighbour searches share. A `real` is a plain float, unless weir/plugin.h was included first. */
#ifndef WEIR_SEARCH_H
#define WEIR_SEARCH_H

#ifndef WEIR_LANES
#define WEIR_ONE_LANE
#endif
#include <weir/plugin.h>

#define LAUNCH(host, kernel, count, arguments) (host)->launch(host, &(kernel), count, &(arguments), sizeof(arguments))

WEIR_INLINE float box_centre(const weir_box *box, int axis)
{
    return 0.5f * (box->low[axis] + box->high[axis]);
}

/* The answer for one box of a query: start_ranges, add_range for each, and then found[item] = count. */
typedef struct range_writer {
    weir_range *ranges;
    uint32_t count, capacity, end;
} range_writer;

WEIR_INLINE range_writer start_ranges(const weir_query *query, uint32_t item)
{
    range_writer writer = {query->ranges + (size_t)item * query->capacity, 0, query->capacity, UINT32_MAX};
    return writer;
}

/* Drops an empty range, joins one that continues the last, and only counts those that there is no room for. */
WEIR_INLINE void add_range(range_writer *writer, uint32_t first, uint32_t end)
{
    if (first == end)
        return;
    if (first != writer->end && writer->count++ < writer->capacity)
        writer->ranges[writer->count - 1].first = first;
    if (writer->count <= writer->capacity)
        writer->ranges[writer->count - 1].end = end;
    writer->end = end;
}

/* The same in one call, and slower: start with found[item] = 0, then name each range. */
WEIR_INLINE void name_range(const weir_query *query, uint32_t item, uint32_t first, uint32_t end)
{
    range_writer writer = start_ranges(query, item);
    writer.count = query->found[item];
    add_range(&writer, first, end);
    query->found[item] = writer.count;
}

/* How many of the sorted keys are under `key`. */
WEIR_INLINE uint32_t keys_under(const uint32_t *keys, uint32_t count, uint32_t key)
{
    uint32_t low = 0;
    while (count) {
        uint32_t half = count / 2;
        bool under = keys[low + half] < key;
        low += under ? half + 1 : 0;
        count = under ? count - half - 1 : half;
    }
    return low;
}

#endif
